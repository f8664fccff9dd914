"""Run `tieout ARGS`, setting up the virtual environment first if need be."""

import sys

from environment import run_python

if __name__ == "__main__":
    run_python(["-P", "-m", "tieout", *sys.argv[1:]])
