"""Parses the command line and turns errors into messages and exit statuses."""

import argparse
import gc
import importlib
import io
import json
import os
import sys
from typing import NoReturn

from tieout import __version__
from tieout.domain.errors import InvalidRequest, TieoutError

NO_ANSWER, WRONG_CALL, INTERRUPTED = 1, 2, 130


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="tieout",
        description="Stock research in plain English, with every figure tied out to its source.",
        epilog='Try `tieout demo`, or: tieout ask "Compare Apple with Microsoft during 2024"',
        allow_abbrev=False,
    )
    root.add_argument("--version", action="version", version=f"tieout {__version__}")
    commands = root.add_subparsers(metavar="COMMAND", required=True)

    def command(name: str, module: str, summary: str, *flags: str) -> argparse.ArgumentParser:
        each = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        each.set_defaults(module=module, function=name, data=None, demo=False, json=False)
        for flag in flags:
            each.add_argument(flag, **_FLAGS[flag])  # type: ignore[arg-type]
        return each

    asking = ("--as-of", "--provider", "--json", "--holdings")
    command("ask", "questions", "Answer a question.", *asking, "--data", "--trace").add_argument(
        "question", nargs="+", metavar="QUESTION"
    )
    command("plan", "questions", "Show how a question is understood.", *asking, "--data").add_argument(
        "question", nargs="+", metavar="QUESTION"
    )
    command(
        "demo", "questions", "Answer from the old sample data, with no network and no key.", *asking, "--trace"
    ).add_argument("question", nargs="*", metavar="QUESTION")
    check = command("check", "checking", "Check the figures in anyone's text.", "--as-of", "--data", "--json")
    check.add_argument("file", metavar="FILE", help="prose or Markdown; - reads standard input")
    check.add_argument("--fix", action="store_true", help="print the text with its wrong figures corrected")
    command("doctor", "doctor", "Try each source and provider, and say what to mend.", "--data", "--provider", "--json")
    ui = command("ui", "servers", "Open the web app.", "--data", "--demo", "--as-of", "--provider")
    ui.add_argument(
        "--port", type=_port, default=None, metavar="N", help="the app's port (default: 8501, or a free one)"
    )
    serve = command("serve", "servers", "Serve the REST API.", "--data", "--as-of", "--provider")
    serve.add_argument("--host", default="127.0.0.1", metavar="H", help="a loopback address (default: 127.0.0.1)")
    serve.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000")
    command("mcp", "servers", "Serve the MCP tools over stdio.", "--data", "--as-of")
    return root


_FLAGS = {
    "--as-of": {"metavar": "DATE", "help": "the cutoff, as YYYY-MM-DD: nothing later is used (default: today)"},
    "--data": {"metavar": "DIR", "help": "a data folder to use in place of the network"},
    "--demo": {"action": "store_true", "help": "use the old sample data"},
    "--provider": {
        "metavar": "NAME",
        "help": "mock, openai, anthropic, gemini or local (default: LLM_PROVIDER, else mock)",
    },
    "--holdings": {"metavar": "FILE", "help": "a CSV or xlsx file of symbols with weights, shares or values"},
    "--json": {"action": "store_true", "help": "print JSON, and nothing else, on stdout"},
    "--trace": {"action": "store_true", "help": "also print each call, with its time and outcome"},
}


def _port(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 65_536):
        raise argparse.ArgumentTypeError("give a number from 1 to 65535")
    return int(text)


def main(argv: list[str] | None = None) -> int:
    root = parser()
    if not (sys.argv[1:] if argv is None else argv):
        root.print_help()
        return WRONG_CALL
    arguments = root.parse_args(argv)
    try:
        status: int = getattr(importlib.import_module(f"tieout.cli.{arguments.module}"), arguments.function)(arguments)
    except TieoutError as error:
        if arguments.json:
            print(json.dumps({"success": False, "errors": [{"code": error.code, "message": error.message}]}))
        print(f"tieout: {error}", file=sys.stderr)
        return WRONG_CALL if isinstance(error, InvalidRequest) else NO_ANSWER
    return status


def run() -> NoReturn:
    # Collecting garbage among the libraries' imports costs a fifth of a command's time. The servers turn it on again.
    gc.disable()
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
    gc.freeze()
    sys.exit(status)
