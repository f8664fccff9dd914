"""A PostgreSQL and a Redis of one's own, each on a free loopback port with its files in a temporary folder.

with Postgres() as postgres:    # or .start() and .stop()
    url = postgres.new_database()
"""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from support.loopback import free_port

START_SECONDS = 60


def required(program, name):
    """The program's path. Without one the test is skipped, or fails where TEST_REQUIRE_SERVERS is 1."""
    import pytest

    if not program and os.environ.get("TEST_REQUIRE_SERVERS") == "1":
        pytest.fail(f"{name} is not installed, and TEST_REQUIRE_SERVERS=1 forbids skipping its tests.", pytrace=False)
    return program or pytest.skip(f"{name} is not installed.")


class _Server:
    """Subclasses give `program()`, which is null where it is not installed, `_command()` and `_is_ready()`."""

    stop_signal = signal.SIGTERM

    def __init__(self):
        self.port = free_port()
        self._folder = None
        self._process = None
        self._account = {}

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    def start(self):
        """Returns once it takes connections. After `kill`, it comes back on the same port."""
        if self._process:
            return self
        if not self.program():
            raise RuntimeError(f"{type(self).__name__} is not installed.")
        if not self._folder:
            self._folder = Path(tempfile.mkdtemp(prefix=f"tieout-{type(self).__name__.lower()}-"))
            self._prepare()
        log = self._folder / "log"
        with log.open("ab") as out:
            self._process = subprocess.Popen(
                self._command(), stdin=subprocess.DEVNULL, stdout=out, stderr=out, cwd=self._folder, **self._account
            )
        deadline = time.monotonic() + START_SECONDS
        while not self._is_ready():
            if self._process.poll() is not None or time.monotonic() > deadline:
                said = log.read_text(errors="replace")[-2000:]
                self.stop()
                raise RuntimeError(f"{type(self).__name__} did not start:\n{said}")
            time.sleep(0.02)
        return self

    def kill(self):
        """As in a crash: SIGKILL for each of its processes. Its files are kept."""
        if process := self._process:
            self._process = None
            if process.poll() is None:
                process.send_signal(signal.SIGSTOP)  # so that it starts no child while they are listed
                children = _children(process.pid)
                for child in children:
                    with suppress(ProcessLookupError):
                        os.kill(child, signal.SIGKILL)
                process.kill()
                while any(map(_is_running, children)):  # PostgreSQL will not start beside one of them
                    time.sleep(0.01)
            process.wait()

    def stop(self):
        """Ends it, and deletes its files."""
        if self._process:
            self._process.send_signal(self.stop_signal)
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(10)
            self.kill()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder = None

    def _prepare(self):
        pass


class Postgres(_Server):
    """What was committed survives `kill`."""

    stop_signal = getattr(signal, "SIGQUIT", signal.SIGTERM)  # waits for no client

    def __init__(self):
        super().__init__()
        self.url = self._url("postgres")
        self._numbers = itertools.count(1)

    @staticmethod
    def program():
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/postgres"), key=lambda path: float(path.parts[-3]))
        return str(debian[-1]) if debian else shutil.which("postgres")

    def new_database(self):
        """The URL of an empty database."""
        import psycopg

        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def _url(self, database):
        return f"postgresql://tieout@127.0.0.1:{self.port}/{database}"

    def _prepare(self):
        if os.name == "posix" and os.geteuid() == 0:  # PostgreSQL refuses to run as root
            import pwd

            nobody = pwd.getpwnam("nobody")
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
            os.chown(self._folder, nobody.pw_uid, nobody.pw_gid)
        initdb = Path(self.program()).resolve().with_name("initdb")
        options = ["--username=tieout", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        done = subprocess.run(
            [initdb, *options, "data"], cwd=self._folder, capture_output=True, text=True, **self._account
        )
        if done.returncode:
            self.stop()
            raise RuntimeError(f"initdb failed:\n{done.stderr}")

    def _command(self):
        settings = {
            "listen_addresses": "127.0.0.1",
            "port": self.port,
            "unix_socket_directories": "",
            "fsync": "off",
            "shared_buffers": "32MB",
            "dynamic_shared_memory_type": "mmap",  # in its own folder, so that a kill leaves nothing in /dev/shm
        }
        return [self.program(), "-D", "data", *(f"--{name}={value}" for name, value in settings.items())]

    def _is_ready(self):
        import psycopg

        try:
            psycopg.connect(self.url, connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True


class Redis(_Server):
    """Saves nothing, so it comes back from `kill` empty."""

    def __init__(self):
        super().__init__()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    @staticmethod
    def program():
        return shutil.which("redis-server")

    def _command(self):
        return [self.program(), "--bind", "127.0.0.1", "--port", str(self.port), "--save", "", "--appendonly", "no"]

    def _is_ready(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port), timeout=5) as connection:
            connection.sendall(b"PING\r\n")
            return connection.recv(16).startswith(b"+PONG")
        return False


def _children(parent):
    """By parent and not by process group: each of PostgreSQL's children leads a group of its own."""
    return [int(pid) for pid, ppid in map(str.split, _ps("-A", "-o", "pid=", "-o", "ppid=")) if int(ppid) == parent]


def _is_running(pid):
    return any(not state.strip().startswith("Z") for state in _ps("-o", "stat=", "-p", str(pid)))


def _ps(*options):
    return subprocess.run(["ps", *options], capture_output=True, text=True).stdout.splitlines()
