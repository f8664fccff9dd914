"""Run the tests, setting up the virtual environment first if need be. Arguments go to pytest."""

import os
import sys

from environment import ROOT, run_module

if __name__ == "__main__":
    os.chdir(ROOT)
    run_module("pytest", sys.argv[1:])
