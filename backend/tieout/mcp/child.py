"""The MCP server as a child process.

The SDK's own transport could start it only once the SDK was imported. This module needs only the standard library, so
a command starts the child first and both processes import side by side. Its settings follow, as its stdin's first line.

The child exits when its stdin closes, which the system sees to however this process ends.
"""

import json
import os
import subprocess
import sys
import threading
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING

from tieout import telemetry
from tieout.domain.errors import ToolServerDown
from tieout.environment import PARENT_VARIABLE, without_keys

if TYPE_CHECKING:
    from tieout.settings import Settings

COMMAND = (sys.executable, "-P", "-m", "tieout", "mcp")


def take_settings() -> None:
    """In the child: puts what `Child.configure` sent into the environment."""
    if PARENT_VARIABLE not in os.environ:
        return
    with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as stdin:  # a buffer would take messages too
        line = stdin.readline()
    if not line:
        sys.exit()
    os.environ |= json.loads(line)


class Child:
    def __init__(self, command: tuple[str, ...] = COMMAND) -> None:
        try:
            # In a group of its own, so that Ctrl-C reaches only the parent, which then closes it.
            self.process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=without_keys() | {PARENT_VARIABLE: str(os.getpid())},
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise ToolServerDown("tool_server_down", f"The tool server could not be started ({error}).") from error
        assert self.process.stdin and self.process.stdout
        self.stdin, self.stdout = self.process.stdin, self.process.stdout
        self._stderr_lines: deque[bytes] = deque(maxlen=20)
        self._stderr_reader = threading.Thread(target=self._read_stderr, daemon=True)
        self._stderr_reader.start()

    def configure(self, settings: "Settings") -> "Child":
        """Once, before any message."""
        with suppress(OSError):  # the connection reports a child that has died
            self.stdin.write(json.dumps(settings.for_child()).encode() + b"\n")
            self.stdin.flush()
        return self

    def _read_stderr(self) -> None:
        if self.process.stderr:
            with self.process.stderr as lines:
                self._stderr_lines.extend(line for line in lines if line.strip())

    def stderr_tail(self) -> str:
        self._stderr_reader.join(0.2)
        return self._stderr_lines[-1].decode(errors="replace").strip()[:300] if self._stderr_lines else ""

    def stop(self) -> None:
        """Kills it: it keeps nothing in memory that matters, and its cache writes are atomic."""
        if telemetry.is_on():  # it sends its spans when its stdin closes
            with suppress(OSError, subprocess.TimeoutExpired):
                self.stdin.close()
                self.process.wait(3)
        self.process.kill()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(5)
        with suppress(OSError):
            self.stdin.close()
