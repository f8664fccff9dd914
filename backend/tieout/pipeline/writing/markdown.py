"""A report's text as Markdown. Names from users and vendors stay text."""

import re

from tieout.domain.report import Section, Table, Text

_MARKUP = re.compile(r"[\\`*_\[\]<>|#~!]")


def escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def as_markdown(summary: str, sections: list[Section]) -> str:
    parts = [escaped(summary)]
    for section in sections:
        parts += [f"## {escaped(section.title)}"] if section.title else []
        for block in section.blocks:
            if isinstance(block, Text):
                parts.append(escaped(block.text))
            elif isinstance(block, Table):
                rows = [map(escaped, block.columns), ["---", *["---:"] * (len(block.columns) - 1)]]
                rows += [[escaped(cell.text) for cell in row] for row in block.rows]
                parts += [f"### {escaped(block.title)}", "\n".join(f"| {' | '.join(row)} |" for row in rows)]
    return "\n\n".join(parts) + "\n"
