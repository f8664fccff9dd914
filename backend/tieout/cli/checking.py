"""The command check."""

import sys
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from tieout.cli import common
from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import MAX_TEXT_BYTES, checked_text

if TYPE_CHECKING:
    from tieout.domain.checks import Check

# A sign as well as a colour, so that it reads without one.
MARKS = {
    "supported": ("✓", "green"),
    "contradicted": ("✗", "bold red"),
    "unchecked": ("?", "yellow"),
    "flag": ("!", "magenta"),
}
_NOT_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a Word or other zipped document",
    b"{\\rtf": "RTF",
    b"\xd0\xcf\x11\xe0": "an Office document",
}


def check(arguments: Namespace) -> int:
    if arguments.fix and arguments.json:
        raise InvalidRequest("bad_flags", "Give --fix or --json, and not both. The JSON holds each correction.")
    text, settings = _text_of(arguments.file), common.settings_of(arguments)
    shown, as_of = checked_text(text), common.as_of(arguments)
    result = common.with_engine(settings, lambda engine: engine.check(text, as_of))
    if arguments.json:
        common.print_json(result)
    elif arguments.fix:
        from tieout.checker.corrections import fixed

        sys.stdout.write(fixed(shown if sys.stdout.isatty() else text, result.claims))
        print(_tally(result), file=sys.stderr)
    else:
        _print(shown, result)
    return 0 if result.passed else 1


def _text_of(name: str) -> str:
    most = MAX_TEXT_BYTES * 4 + 8  # as UTF-32; any more is over the limit in every encoding
    try:
        if name == "-":
            content = sys.stdin.buffer.read(most)
        else:
            with Path(name).expanduser().open("rb") as file:
                content = file.read(most)
    except OSError as error:
        raise InvalidRequest(
            "bad_file", f"{name} cannot be read ({error.strerror}). Give a text file, or - for standard input."
        ) from None
    kind = next((kind for start, kind in _NOT_TEXT.items() if content.startswith(start)), None)
    if not kind:
        from tieout.sources.files.table import decoded

        if "\0" not in (text := decoded(content)):
            return text
    raise InvalidRequest("bad_file", f"{name} is {kind or 'not text'}. Save it as plain text or Markdown.")


def _tally(result: "Check") -> str:
    counts = Counter(claim.verdict for claim in result.claims)
    parts = [f"{counts[verdict]} {verdict}" for verdict in ("supported", "contradicted", "unchecked")]
    parts += [f"{len(result.flags)} flagged"] * bool(result.flags)
    return "No claims were found." if result.status == "no_claims" else f"Check {result.status}: {', '.join(parts)}."


def _print(text: str, result: "Check") -> None:
    from rich.text import Text

    from tieout.cli import terminal

    out, marked, place = terminal.console(), Text(), 0
    found = [(each.span, str(each.verdict), each.text, each.reason) for each in result.claims]
    found += [((each.span[1], each.span[1]), "flag", each.text, each.reason) for each in result.flags]
    found.sort()
    for number, ((start, end), verdict, _, _) in enumerate(found, 1):
        sign, style = MARKS[verdict]
        marked.append(text[place:start]).append(f"{text[max(start, place) : end]}[{sign}{number}]", style)
        place = max(place, end)
    out.print(marked.append(text[place:].rstrip()), soft_wrap=True)
    out.print()
    for number, (_, verdict, words, reason) in enumerate(found, 1):
        sign, style = MARKS[verdict]
        terminal.say(out, f"{words[:80]}: {reason}", style, f"{sign}{number} ")
    for warning in result.warnings:
        terminal.say(out, warning, "yellow", "Note: ")
    terminal.say(out, _tally(result), "bold green" if result.passed else "bold red")
