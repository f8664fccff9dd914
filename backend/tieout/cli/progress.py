"""A brief's sections as they finish, on stderr. The whole brief follows on stdout, in reading order."""

import sys

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from tieout.cli.terminal import printable
from tieout.domain.report import Report
from tieout.domain.runs import SectionPlan
from tieout.research.briefs.observer import Observer


class Progress(Observer):
    def __init__(self) -> None:
        self._out = Console(stderr=True, highlight=False, markup=False, emoji=False)
        self._run = ""
        self._titles: dict[str, str] = {}
        self._texts: dict[str, str] = {}
        self._spinners: dict[str, Spinner] = {}
        self._live = Live(console=self._out, transient=True, get_renderable=self._screen, redirect_stdout=False)

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        self._live.stop()
        if self._run and kind and not issubclass(kind, Exception):  # Ctrl-C
            print(f"The brief is paused. To go on: tieout runs resume {self._run}", file=sys.stderr)

    def began(self, run_id: str, sections: list[SectionPlan]) -> None:
        self._titles, self._texts, self._run = {each.id: each.title for each in sections}, {}, run_id[:8]
        if self._out.is_terminal:
            self._live.start(refresh=True)
        else:
            noun = "section" if len(sections) == 1 else "sections"
            print(f"Run {self._run}: {len(sections)} {noun}.", file=sys.stderr, flush=True)

    def finished(self, part: Report) -> None:
        section = part.sections[0]
        self._texts[section.id or ""] = printable(part.summary) or "It does not apply."
        if not self._out.is_terminal:
            print(f"[{len(self._texts)}/{len(self._titles)}] {section.title}", file=sys.stderr, flush=True)

    def _screen(self) -> RenderableType:
        """The live view, in which each section gets an equal share of the terminal's lines."""
        if not self._run:
            return ""
        room = max((self._out.height - 2) // len(self._titles), 1) * self._out.width * 9 // 10
        rows: list[RenderableType] = [
            Text(f"Run {self._run}: {len(self._texts)} of {len(self._titles)} sections", "bold")
        ]
        for name, title in self._titles.items():
            if name in self._texts:
                row = Text.assemble(("✓ ", "green"), (f"{title}  ", "bold"), self._texts[name])
                if len(row) > room:  # at a word, so that no figure is cut short
                    row = row[: row.plain.rfind(" ", 0, room - 2)] + " …"
                rows.append(row)
            else:
                rows.append(self._spinners.setdefault(name, Spinner("dots", Text(title, "dim"))))
        return Group(*rows)
