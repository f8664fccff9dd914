"""Runs a team on loopback, loads it and breaks it, and prints what held. docs/team.md explains each figure.

.venv/bin/python scripts/faults.py [PART ...]

It needs Linux, PostgreSQL and Redis, and no network. Exit status: 0 all held; 1 a miss; 2 it cannot run here.
"""

import argparse
import signal
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import faults_jobs
import faults_load
from faults_rig import Rig, missing_programs

# In this order, since the outages leave sources resting, and the last stops the workers.
PARTS = {
    "crowd": faults_load.crowd,
    "soak": faults_load.soak,
    "outages": faults_jobs.outages,
    "capacity": faults_load.capacity,
}


def count(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError("give a whole number above zero")
    return int(text)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}; by default all")
    parser.add_argument("--briefs", type=count, default=100, help="taken during the outages (100)")
    parser.add_argument("--clients", type=count, default=50, help="in the crowd (50)")
    parser.add_argument("--requests", type=count, default=2_000, help="in the soak (2000)")
    parser.add_argument("--minutes", type=count, default=20, help="after which it gives up, as a miss (20)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy the processes' logs to this folder")
    arguments = parser.parse_args()
    if set(arguments.parts) - set(PARTS):
        parser.error(f"the parts are {', '.join(PARTS)}")
    if not (arguments.briefs <= 150 and 2 <= arguments.clients <= 100 and arguments.requests >= 100):
        parser.error("give at most 150 briefs, from 2 to 100 clients, and at least 100 requests")
    if missing := missing_programs():
        parser.error(f"it needs {' and '.join(missing)}")
    return arguments


def main() -> int:
    arguments, missed = parse(), 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    signal.signal(signal.SIGALRM, lambda *_: sys.exit(f"MISSED: it was not over in {arguments.minutes} minutes."))
    signal.alarm(arguments.minutes * 60)
    with ExitStack() as started:
        folder = Path(started.enter_context(tempfile.TemporaryDirectory(prefix="tieout-faults-")))
        rig = Rig(started, folder, arguments)
        started.callback(signal.alarm, 0)  # so that nothing cuts the cleaning short
        for name in (name for name in PARTS if name in (arguments.parts or PARTS)):
            began = time.monotonic()
            print(name, flush=True)
            for label, value, held in PARTS[name](rig):
                print(f"  {'' if held is None else 'ok' if held else 'MISSED':<8}{label}: {value}", flush=True)
                missed += held is False
            print(f"  {'':<8}seconds: {time.monotonic() - began:.0f}", flush=True)
    print(f"{missed} missed." if missed else "All held.")
    return int(missed > 0)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
