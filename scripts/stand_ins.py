"""The tests' servers and stand-ins, for the scripts that run a team."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.servers import Postgres, Redis
from support.team import Api, Worker, environment, running, until
from support.world import INDUSTRY_SIZE, ORIGINALS, World

__all__ = [
    "INDUSTRY_SIZE",
    "ORIGINALS",
    "Api",
    "Postgres",
    "Redis",
    "Worker",
    "World",
    "environment",
    "running",
    "until",
]
