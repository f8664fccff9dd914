"""Runs a command, and turns errors into messages and exit statuses."""

import importlib
import io
import json
import os
import sys
from typing import NoReturn

from tieout import telemetry
from tieout.cli import startup
from tieout.cli.parser import parser
from tieout.domain.errors import InvalidRequest, TieoutError

NO_ANSWER, WRONG_CALL, INTERRUPTED = 1, 2, 130
ALWAYS_USE_TOOLS = ("ask", "calc", "check", "demo")


def main(argv: list[str] | None = None) -> int:
    root = parser()
    if not (sys.argv[1:] if argv is None else argv):
        root.print_help()
        return WRONG_CALL
    arguments = root.parse_args(argv)
    arguments.child = None
    try:
        if arguments.function in ALWAYS_USE_TOOLS:
            arguments.child = startup.early_tool_server()
        elif arguments.function == "mcp" and not arguments.http:
            startup.defer_validators()
        telemetry.start(is_a_child=arguments.function == "mcp")
        status: int = getattr(importlib.import_module(f"tieout.cli.{arguments.module}"), arguments.function)(arguments)
    except TieoutError as error:
        if arguments.json:
            print(json.dumps({"success": False, "errors": [{"code": error.code, "message": error.message}]}))
        print(f"tieout: {error}", file=sys.stderr)
        return WRONG_CALL if isinstance(error, InvalidRequest) else NO_ANSWER
    finally:
        if arguments.child:  # unused, if the call was wrong or `.env` names another server
            arguments.child.stop()
    return status


def run() -> NoReturn:
    startup.pause_collector()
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
    startup.resume_collector()
    sys.exit(status)
