"""Runs a command, and turns errors into messages and exit statuses."""

import importlib
import io
import json
import os
import sys
from typing import NoReturn

from tieout import telemetry
from tieout.cli import garbage
from tieout.cli.parser import parser
from tieout.domain.errors import InvalidRequest, TieoutError

NO_ANSWER, WRONG_CALL, INTERRUPTED = 1, 2, 130


def main(argv: list[str] | None = None) -> int:
    root = parser()
    if not (sys.argv[1:] if argv is None else argv):
        root.print_help()
        return WRONG_CALL
    arguments = root.parse_args(argv)
    try:
        telemetry.start(is_a_child=arguments.function == "mcp")
        status: int = getattr(importlib.import_module(f"tieout.cli.{arguments.module}"), arguments.function)(arguments)
    except TieoutError as error:
        if arguments.json:
            print(json.dumps({"success": False, "errors": [{"code": error.code, "message": error.message}]}))
        print(f"tieout: {error}", file=sys.stderr)
        return WRONG_CALL if isinstance(error, InvalidRequest) else NO_ANSWER
    return status


def run() -> NoReturn:
    garbage.pause()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = main()
        sys.stdout.flush()
    except KeyboardInterrupt:
        status = INTERRUPTED
    except BrokenPipeError:  # piped into `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = NO_ANSWER
    telemetry.flush()
    garbage.resume()
    sys.exit(status)
