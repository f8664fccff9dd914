"""Run the tests, setting up the virtual environment first if need be. Arguments go to pytest."""

import os
import sys

from environment import ROOT, run_python

if __name__ == "__main__":
    os.chdir(ROOT)
    # Reordered, the files with the fewest tests would start last, and those are the slowest.
    side_by_side = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile", "--no-loadscope-reorder"]
    run_python(["-m", "pytest", *side_by_side, *sys.argv[1:]])
