"""Makes the project's virtual environment when it is missing or out of date. Needs only the standard library."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed-from"


def run_python(arguments: list[str]) -> NoReturn:
    """Run the environment's Python, and exit as it does."""
    ensure()
    if sys.dont_write_bytecode:  # or each process would compile every file that has changed
        _succeeds(str(PYTHON), "-m", "compileall", "-q", "backend", "frontend")
    command = [str(PYTHON), *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    try:  # Windows has no true exec
        sys.exit(subprocess.call(command))
    except KeyboardInterrupt:
        sys.exit(130)


def ensure() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this is the one file that an older Python runs
        sys.exit(f"Tieout needs Python 3.11 or newer, and this is {sys.version.split()[0]}. Install a newer one.")
    wanted = _fingerprint()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_text() == wanted:
        return
    print(f"Setting up {VENV} (first run, or the requirements changed)...", file=sys.stderr)
    if not (_install_with_uv() or _install_with_pip()):
        sys.exit(
            "The packages could not be installed; the messages above say why. Check the network connection "
            "(on Debian and Ubuntu, also install python3-venv), then run this again."
        )
    STAMP.write_text(wanted)


def _fingerprint() -> str:
    # The folder counts because an editable install points at it.
    files = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    return hashlib.sha256(files + os.fsencode(ROOT)).hexdigest()


def _install_with_uv() -> bool:
    if uv_path := shutil.which("uv"):
        uv = [uv_path]
        ready = PYTHON.exists() or _succeeds(*uv, "venv", "-q", "--clear", "--python", sys.executable, str(VENV))
    else:
        uv = [str(PYTHON), "-m", "uv"]
        ready = _make_venv_with_pip() and _succeeds(str(PYTHON), "-m", "pip", "install", "-q", "uv")
    # Where Python may not cache bytecode, every start would compile the libraries again.
    compiled = ["--compile-bytecode"] if sys.dont_write_bytecode else []
    return ready and _succeeds(
        *uv, "pip", "install", "-q", "--python", str(PYTHON), *compiled, "-r", "requirements.txt", "-e", "."
    )


def _install_with_pip() -> bool:
    """Slower than uv, but it follows pip's own settings, such as a company mirror."""
    install = ("-m", "pip", "install", "-q", "-r", "requirements.txt", "-e", ".")
    return _make_venv_with_pip() and _succeeds(str(PYTHON), *install)


def _make_venv_with_pip() -> bool:
    if PYTHON.exists():
        return any(VENV.glob("*/pip*")) or _succeeds(str(PYTHON), "-m", "ensurepip")
    return _succeeds(sys.executable, "-m", "venv", "--clear", str(VENV))


def _succeeds(*command: str) -> bool:
    # Nothing may touch stdin or stdout: they can be carrying JSON or MCP.
    return subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0
