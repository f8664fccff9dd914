"""XHTML and inline XBRL, laid out as filing agents do it: signs in cells of their own, and contexts in a header."""

from collections.abc import Sequence
from datetime import date
from html import escape
from typing import NamedTuple

from invented.ledger import MILLION
from invented.spec import Company

Members = tuple[tuple[str, str], ...]  # each axis with its member
NAMESPACES = {
    "ix": "http://www.xbrl.org/2013/inlineXBRL",
    "ixt": "http://www.xbrl.org/inlineXBRL/transformation/2020-02-12",
    "xbrli": "http://www.xbrl.org/2003/instance",
    "xbrldi": "http://xbrl.org/2006/xbrldi",
    "iso4217": "http://www.xbrl.org/2003/iso4217",
    "dei": "http://xbrl.sec.gov/dei/2023",
    "country": "http://xbrl.sec.gov/country/2023",
    "srt": "http://fasb.org/srt/2023",
    "us-gaap": "http://fasb.org/us-gaap/2023",
}
_MEASURE = "<xbrli:measure>{}</xbrli:measure>".format
UNITS = {
    "USD": _MEASURE("iso4217:USD"),
    "shares": _MEASURE("xbrli:shares"),
    "pure": _MEASURE("xbrli:pure"),
    "USD/shares": f"<xbrli:divide><xbrli:unitNumerator>{_MEASURE('iso4217:USD')}</xbrli:unitNumerator>"
    f"<xbrli:unitDenominator>{_MEASURE('xbrli:shares')}</xbrli:unitDenominator></xbrli:divide>",
}
WRITTEN = {"USD": (6, 1), "shares": (6, 3), "USD/shares": (0, 2), "pure": (-2, 0)}  # the scale and the decimal places


class Period(NamedTuple):
    start: date | None
    end: date


class Figure(NamedTuple):
    tag: str
    value: float
    period: Period
    unit: str = "USD"
    members: Members = ()


class Page:
    """A document whose figures are printed and not tagged, as a release's are."""

    def __init__(self, company: Company, title: str) -> None:
        self.company, self._title = company, f"{company.legal_name} {title} (invented)"

    def number(self, figure: Figure, written: tuple[int, int] | None = None) -> str:
        """Without its sign."""
        scale, places = written or WRITTEN[figure.unit]
        return f"{abs(figure.value) / 10**scale:,.{places}f}"

    def cells(self, figure: Figure, has_a_dollar: bool, is_negated: bool = False) -> str:
        is_bracketed = figure.value > 0 if is_negated else figure.value < 0
        digits = f"({self.number(figure)})" if is_bracketed else self.number(figure)
        has_a_dollar = figure.unit == "USD/shares" or (has_a_dollar and figure.unit == "USD")
        return f"<td>$</td><td>{digits}</td>" if has_a_dollar else wide(digits)

    def html(self, body: str) -> str:
        return f"<html>{self._head()}<body>\n{body}</body></html>\n"

    def _head(self) -> str:
        return f'<head><meta charset="utf-8"/><title>{self._title}</title></head>'


class TaggedPage(Page):
    def __init__(self, company: Company, title: str, period: Period) -> None:
        super().__init__(company, title)
        self._contexts: dict[tuple[Period, Members], str] = {(period, ()): "c-1"}
        self._count = 0

    def number(self, figure: Figure, written: tuple[int, int] | None = None) -> str:
        scale, places = written or WRITTEN[figure.unit]
        context = self._contexts.setdefault((figure.period, figure.members), f"c-{len(self._contexts) + 1}")
        tag = figure.tag if ":" in figure.tag else f"us-gaap:{figure.tag}"
        sign = ' sign="-"' if figure.value < 0 else ""
        shown = super().number(figure, written) if figure.value else "&#8212;"
        self._count += 1
        return (
            f'<ix:nonFraction unitRef="{_unit_id(figure.unit)}" contextRef="{context}" decimals="{places - scale}" '
            f'name="{tag}" format="ixt:{"num-dot-decimal" if figure.value else "fixed-zero"}" scale="{scale}"{sign} '
            f'id="f-{self._count}">{shown}</ix:nonFraction>'
        )

    def field(self, name: str, value: object, written_as: str = "") -> str:
        """One of the cover's."""
        rule = f' format="ixt:{written_as}"' if written_as else ""
        return f'<ix:nonNumeric contextRef="c-1" name="dei:{name}"{rule}>{value}</ix:nonNumeric>'

    def html(self, body: str, hidden: str = "") -> str:
        own = {self.company.symbol.lower(): f"http://{self.company.name.lower()}.example/xbrl"}
        bound = "".join(f' xmlns:{prefix}="{uri}"' for prefix, uri in (NAMESPACES | own).items())
        resources = [self._context(name, *key) for key, name in self._contexts.items()]
        resources += [f'<xbrli:unit id="{_unit_id(unit)}">{measures}</xbrli:unit>' for unit, measures in UNITS.items()]
        return (
            f'<?xml version="1.0" encoding="utf-8"?>\n<html xmlns="http://www.w3.org/1999/xhtml"{bound}>{self._head()}'
            f'<body>\n<div style="display:none"><ix:header><ix:hidden>{hidden}</ix:hidden>'
            f"<ix:resources>{''.join(resources)}</ix:resources></ix:header></div>\n{body}</body></html>\n"
        )

    def _context(self, name: str, period: Period, members: Members) -> str:
        listed = "".join(
            f'<xbrldi:explicitMember dimension="{axis}">{member}</xbrldi:explicitMember>' for axis, member in members
        )
        days = (
            f"<xbrli:startDate>{period.start}</xbrli:startDate><xbrli:endDate>{period.end}</xbrli:endDate>"
            if period.start
            else f"<xbrli:instant>{period.end}</xbrli:instant>"
        )
        return (
            f'<xbrli:context id="{name}"><xbrli:entity><xbrli:identifier scheme="http://www.sec.gov/CIK">'
            f"{self.company.cik}</xbrli:identifier>{f'<xbrli:segment>{listed}</xbrli:segment>' if listed else ''}"
            f"</xbrli:entity><xbrli:period>{days}</xbrli:period></xbrli:context>"
        )


def _unit_id(unit: str) -> str:
    return unit.lower().replace("/", "Per")


def long_date(day: date) -> str:
    return f"{day:%B} {day.day}, {day.year}"


def millions(dollars: float) -> str:
    return f"${dollars / MILLION:,.0f} million"


def text(words: str) -> str:
    return escape(" ".join(words.split()), quote=False)


def bold(words: str) -> str:
    return f"<p><b>{text(words)}</b></p>\n"


def paragraphs(prose: str, fields: dict[str, object]) -> str:
    """The fields may hold tags. They are filled twice, since a year's own passage may name figures too."""
    filled = escape(prose, quote=False).format(**fields).format(**fields)
    return "".join(f"<p>{' '.join(each.split())}</p>\n" for each in filled.split("\n\n"))


def wide(content: str, columns: int = 1) -> str:
    """A column of figures is two cells wide, one being for the dollar sign."""
    return f'<td colspan="{2 * columns}">{content}</td>'


def row(label: str, cells: Sequence[str] = ()) -> str:
    return f"<tr><td>{text(label)}</td>{''.join(cells)}</tr>\n"


def table(rows: Sequence[str]) -> str:
    return f"<table>\n{''.join(rows)}</table>\n"
