"""Run `tieout ARGS`, setting up the virtual environment first if need be."""

import sys

from environment import run_module

if __name__ == "__main__":
    run_module("tieout", sys.argv[1:])
