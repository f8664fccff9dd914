"""Draws theses, a look and a diff in the terminal."""

import sys
import textwrap
from itertools import groupby

from rich.console import Console

from tieout.cli import terminal
from tieout.cli.terminal import console, print_table
from tieout.domain.changes import Change, Diff, Look, Shown, SymbolChanges, Watched
from tieout.domain.display import capitalized, listed, named
from tieout.domain.periods import long_date
from tieout.domain.replies import Quotation
from tieout.domain.report import Cell, Table
from tieout.domain.theses import Scorecard, Thesis

# A sign as well as a colour, so that it reads without one.
_MARKS = {"held": ("✓ held", "green"), "failed": ("✗ failed", "red"), "open": ("? open", "yellow")}
MOST_ROWS, MOST_NAMED = 20, 8


def say(out: Console, text: str, style: str = "", label: str = "") -> None:
    """In a terminal, an indented line stays indented where it wraps."""
    lines = [label + text]
    if out.is_terminal and lines[0].startswith("  ") and len(label) < out.width // 2:
        lines = textwrap.wrap(lines[0], out.width, subsequent_indent="    ", break_on_hyphens=False)
    terminal.say(out, lines[0][len(label) :], style, label)
    for line in lines[1:]:
        terminal.say(out, line, "" if label else style)


def print_theses(result: Thesis | Scorecard) -> None:
    out = console()
    if isinstance(result, Thesis):
        say(out, f"Recorded thesis {result.id[:8]}.", "bold")
        _print_thesis(out, result, result.notes)
        return
    hint = "" if result.theses else ' Record one with: tieout thesis add "STATEMENT"'
    say(out, result.summary + hint, "bold")
    for thesis in result.theses:
        out.print()
        _print_thesis(out, thesis, [])
    _print_notes(out, result.warnings)
    for problem in result.errors:
        print(f"tieout: {problem.message}", file=sys.stderr)


def _print_thesis(out: Console, thesis: Thesis, notes: list[str]) -> None:
    mark, colour = _MARKS[thesis.score.status]
    say(out, thesis.statement, colour, f"{mark}: ")
    say(out, thesis.reading, label="  Read as: ")
    say(out, thesis.score.reason, label="  Waiting: " if thesis.score.status == "open" else "  Figures: ")
    for note in (*notes, *thesis.score.notes):
        say(out, note, "yellow", "  Note: ")
    about = [
        f"Id {thesis.id[:8]}",
        f"recorded {long_date(thesis.recorded.astimezone().date())}",
        f"due {thesis.due_text}",
    ]
    if thesis.probability is not None:
        about.append(f"probability {thesis.probability * 100:g}%")
    if thesis.hindsight:
        about.append("hindsight, so not in the Brier score")
    say(out, f"  {'; '.join(about)}.", "dim")


def print_watched(watched: list[Watched]) -> None:
    out = console()
    for each in watched:
        last = f"last look as of {long_date(each.last_look)}" if each.last_look else "not looked at yet"
        say(out, last, label=f"{each.symbol:<10} ")
    if not watched:
        say(out, "The watchlist of this source of data is empty. Add to it with: tieout watch add SYMBOL")


def print_look(look: Look, quiet: bool) -> None:
    """Failures go to stderr, whatever else is printed."""
    for each in look.symbols:
        for problem in each.errors:
            print(f"tieout: {each.symbol}: {problem.message}", file=sys.stderr)
    if quiet and not look.changed:
        return
    out = console()
    hint = "" if look.symbols else " Add to it with: tieout watch add SYMBOL"
    say(out, look.summary + hint, "bold")
    for each in look.symbols:
        if each.changed or not quiet:
            out.print()
            _print_changes(out, each)
    if look.next_reports:
        out.print()
        say(out, "Who reports next", "bold")
    for report in look.next_reports:
        say(out, f"  {report.symbol}: {report.text}")
    _print_notes(out, look.warnings)


def _print_changes(out: Console, changes: SymbolChanges) -> None:
    say(out, changes.summary, label=f"{named(changes.name, changes.symbol)}: ")
    for period, group in groupby(changes.restated, key=lambda each: each.new.period):
        phrases = [f"{_mid_sentence(each.label)} from {each.old.text} to {each.new.text}" for each in group]
        say(out, f"{listed(phrases)}.", "yellow", f"  Restated, {period}: ")
    _print_figures(out, changes.new_figures)
    for action in changes.actions:
        say(out, f"  {action.text}")
    _print_filings(out, changes.new_filings, "Filed ")
    for event in changes.events:
        say(out, f"  {event.text}")
    for note in changes.notes:
        say(out, note, "yellow", "  Note: ")


def _mid_sentence(label: str) -> str:
    """Lowers the first letter of a label, unless it is an acronym such as "EBITDA"."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def _print_figures(out: Console, figures: list[Shown]) -> None:
    for period in dict.fromkeys(each.period for each in figures):
        phrases = [f"{_mid_sentence(each.label)} {each.text}" for each in figures if each.period == period]
        say(out, f"{', '.join(phrases)}.", label=f"  {capitalized(period)}: ")


def _print_filings(out: Console, filings: list[Quotation], lead: str = "") -> None:
    for filing in filings:
        line = f"  {lead}{long_date(filing.day) if filing.day else 'undated'}: {filing.source}, {filing.text}"
        if filing.url and out.is_terminal:
            say(out, line, f"link {filing.url}")
        else:
            say(out, f"{line} {filing.url or ''}".rstrip())


def _print_notes(out: Console, notes: list[str]) -> None:
    if notes:
        out.print()
    for note in notes:
        say(out, note, "yellow", "Note: ")


def print_diff(diff: Diff, in_full: bool) -> None:
    out, most = console(), None if in_full else MOST_ROWS
    days = [long_date(side.as_of) for side in (diff.old, diff.new)]
    say(out, diff.summary, "bold")
    restated = [(f"{each.label}, {each.new.period}", each) for each in diff.restated]
    _print_changed(out, "Restated", ["Figure", "Was", "Is"], restated, most)
    _print_changed(out, "Moved", ["Figure", *days], [(each.label, each) for each in diff.moved], most)
    if _print_heading_if_any(out, "Newly reported", diff.new_figures):
        _print_figures(out, diff.new_figures)
    if _print_heading_if_any(out, "New risk factors", diff.new_risks):
        for source, risks in groupby(diff.new_risks, key=lambda each: each.source):
            for risk in risks:
                say(out, f"  “{risk.text}”")
            say(out, f"  From the {source}.", "dim")
    if _print_heading_if_any(out, "New filings", diff.new_filings):
        _print_filings(out, diff.new_filings)
    for which, sections, figures in (
        ("old", diff.sections_only_old, diff.only_old),
        ("new", diff.sections_only_new, diff.only_new),
    ):
        if _print_heading_if_any(out, f"Only in the {which} brief", [*sections, *figures]) and sections:
            say(out, f"{listed(sections)}.", label="  Sections: ")
        _print_figures(out, figures[: None if in_full else MOST_NAMED])
        _print_omitted_count(out, len(figures), None if in_full else MOST_NAMED)
    _print_notes(out, diff.notes)
    out.print()
    say(out, f"Runs {diff.old.run_id[:8]} and {diff.new.run_id[:8]}. Figures alike in both: {diff.unchanged}.", "dim")


def _print_heading_if_any(out: Console, title: str, items: object) -> bool:
    if items:
        out.print()
        say(out, title, "bold")
    return bool(items)


def _print_changed(
    out: Console, title: str, columns: list[str], rows: list[tuple[str, Change]], most: int | None
) -> None:
    cells = [
        [
            Cell(text=label),
            *(Cell(text=side.text, fact_id=side.fact_id) for side in (each.old, each.new)),
            Cell(text=each.change_text, fact_id=each.new.fact_id),
        ]
        for label, each in rows[:most]
    ]
    if cells:
        out.print()
        print_table(out, Table(title=title, columns=[*columns, "Change"], rows=cells))
    _print_omitted_count(out, len(rows), most)


def _print_omitted_count(out: Console, count: int, most: int | None) -> None:
    if most and count > most:
        say(out, f"  And {count - most} more, which --all shows.", "dim")
