"""A spreadsheet's formula together with its value, so that a viewer which does not calculate still shows figures."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from xml.sax.saxutils import escape

Value = float | str
_REFERENCE = re.compile(r"('[^']+'!)([A-Z]+)(\d+)")
_UNCALCULATED = re.compile(r'<c r="([A-Z]+\d+)"((?: s="\d+")?)>(<f>[^<]*</f>)<v(?: ?/>|></v>)')


@dataclass(frozen=True)
class Formula:
    """Its text has no equals sign, and names the sheet of every cell. No filer's word ever goes into one."""

    text: str
    value: float
    is_a_sum: bool = False  # it needs brackets inside a product

    @property
    def bracketed(self) -> str:
        return f"({self.text})" if self.is_a_sum else self.text

    def __neg__(self) -> "Formula":
        is_negated = self.text.startswith("-") and not self.is_a_sum
        return Formula(self.text[1:] if is_negated else f"-{self.bracketed}", -self.value)

    def __add__(self, other: "Formula") -> "Formula":
        return Formula(f"{self.text}{'' if other.text[0] == '-' else '+'}{other.text}", self.value + other.value, True)

    def __sub__(self, other: "Formula") -> "Formula":
        return self + -other

    def __mul__(self, other: "Formula") -> "Formula":
        return Formula(f"{self.bracketed}*{other.bracketed}", self.value * other.value)

    def __truediv__(self, other: "Formula") -> "Formula":
        return Formula(f"{self.bracketed}/{other.alone}", self.value / other.value)

    def __pow__(self, other: "Formula") -> "Formula":
        return Formula(f"{self.alone}^{other.alone}", self.value**other.value)

    @property
    def alone(self) -> str:
        """As a divisor, a base or a power."""
        return f"({self.text})" if self.is_a_sum or re.search(r"[*/]", self.text) else self.text

    def fixed(self) -> "Formula":
        """A reference that stays as it is when the formula is copied."""
        return Formula(_REFERENCE.sub(r"\1$\2$\3", self.text), self.value)


def number(value: float) -> Formula:
    return Formula(f"{value:.15g}", value)


ONE = number(1)


def total(terms: Sequence[Formula]) -> Formula:
    """SUM of a range, where they are cells that follow one another down a column."""
    cells = [found.groups() for each in terms if (found := _REFERENCE.fullmatch(each.text))]
    is_a_run = all(one[:2] == other[:2] and int(one[2]) + 1 == int(other[2]) for one, other in pairwise(cells))
    if len(cells) == len(terms) > 1 and is_a_run:
        return Formula(f"SUM({terms[0].text}:{''.join(cells[-1][1:])})", sum(each.value for each in terms))
    return sum(terms[1:], terms[0])


def mean(one: Formula, other: Formula) -> Formula:
    return Formula(f"AVERAGE({one.text},{other.text})", (one.value + other.value) / 2)


def rounded(formula: Formula, digits: int) -> Formula:
    return Formula(f"ROUND({formula.text},{digits})", round(formula.value, digits) + 0.0)


def with_values(workbook: bytes, values: Sequence[dict[str, Value]]) -> bytes:
    """openpyxl writes a formula with no value. `values` has them by cell, for each sheet in its order."""
    by_file = {f"xl/worksheets/sheet{count}.xml": each for count, each in enumerate(values, 1)}
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, _filled(content.decode(), by_file[name]) if name in by_file else content)
    return file.getvalue()


def _filled(sheet: str, values: dict[str, Value]) -> str:
    def cell(found: re.Match[str]) -> str:
        value = values[found[1]]
        kind = ' t="str"' if isinstance(value, str) else ""
        return f'<c r="{found[1]}"{found[2]}{kind}>{found[3]}<v>{escape(str(value))}</v>'

    return _UNCALCULATED.sub(cell, sheet)
