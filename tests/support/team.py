"""Tieout's servers and workers as real processes, each with a home of its own, as on separate machines."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from support.loopback import free_port, wait_for

_THE_USERS_OWN = ("TIEOUT_", "LLM_", "CRITIC_", "OPENAI_", "ANTHROPIC_", "OTEL_", "CELERY_")


def environment(folder, settings):
    """This process's, with none of the user's own settings or keys."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(_THE_USERS_OWN) and not name.endswith("_API_KEY")
    }
    return kept | {"TIEOUT_HOME": str(folder / "home"), "TIEOUT_OUTPUT": str(folder / "output")} | settings


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Still waiting after {seconds} seconds.")
        time.sleep(0.05)
    return result


def running(pids):
    return [pid for pid, _ in _processes() if pid in pids]


def _processes():
    lines = subprocess.run(["ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "stat="], capture_output=True, text=True)
    return [
        (int(pid), int(parent)) for pid, parent, state in map(str.split, lines.stdout.splitlines()) if state[0] != "Z"
    ]


class Member:
    """Subclasses give `arguments` and `ready()`. It can be started again after it has ended."""

    program = ("-m", "tieout")

    def __init__(self, folder, settings):
        self.folder, self.settings, self.process = folder, settings, None

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "log").open("ab") as log:
            self._log_start = log.tell()
            self.process = subprocess.Popen(
                [sys.executable, *self.program, *self.arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env=environment(self.folder, self.settings),
            )
        return self

    @property
    def log(self):
        """Since it was last started."""
        return (self.folder / "log").read_bytes()[self._log_start :].decode(errors="replace")

    def children(self):
        return [pid for pid, parent in _processes() if parent == self.process.pid]

    def kill_children(self):
        for child in self.children():
            with suppress(ProcessLookupError):
                os.kill(child, signal.SIGKILL)

    def kill(self):
        """Its tool server is left to notice."""
        if self.process:
            self.process.kill()
            self.process.wait()

    def _wait_until_it_says(self, words):
        until(lambda: words in self.log or self.process.poll() is not None, 120)
        if words not in self.log:
            raise RuntimeError(f"tieout {self.arguments[0]} did not start:\n{self.log[-2000:]}")


class Api(Member):
    def __init__(self, folder, settings):
        super().__init__(folder, settings)
        self.port = free_port()
        self.url, self.arguments = f"http://127.0.0.1:{self.port}", ("serve", "--port", str(self.port))

    def ready(self):
        self._wait_until_it_says("API is at")
        wait_for(f"{self.url}/health")
        return self


class Worker(Member):
    arguments = ("worker",)

    def ready(self):
        self._wait_until_it_says("worker is ready")
        return self
