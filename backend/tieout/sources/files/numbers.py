"""Numbers as people write them. The decimal mark is settled once for a file, from its own evidence."""

import math
import re
from collections.abc import Iterable

import numpy as np

from tieout.domain.display import CURRENCY_SIGNS
from tieout.domain.symbols import EXCHANGES, whole_currency
from tieout.engine.maths.series import Values
from tieout.sources.files.table import BadFile, Number, Row, Sheet

BLANKS = frozenset({"", "-", "--", "–", "—", ".", "?", "n/a", "#n/a", "na", "n.a.", "nan", "null", "none"})
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_SCALES = {"K": 1e3, "M": 1e6, "B": 1e9, "T": 1e12}
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₪₺]|[A-Z]{3}|GBp|kr\.?|zł|Fr\.|Kč|Ft|Rs\.?)"
_DRESSED = re.compile(
    rf"(?P<minus>[-(])?\+?{_CURRENCY}?(?P<inner>[-(])?(?P<body>[\d.,]*\d[.,]?)(?P<exponent>[eE][-+]?\d{{1,3}})?"
    rf"(?:(?P<scale>[KkMBT])|{_CURRENCY}|p|%)?\)?(?P<trailing>-)?"
)
_FULL_WIDTH = {chr(code + 0xFEE0): chr(code) for code in b"0123456789.,-"}
_PADDING = str.maketrans({"−": "-", "–": "-"} | _FULL_WIDTH | dict.fromkeys(" \xa0\u202f\u2009'’\"=*"))
_BODIES = {
    ".": re.compile(r"(?:\d*|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|\d{1,3}(?:\.\d{3})+)(?:,\d*)?"),
}
_CODES = {"USD", *(whole_currency(currency) for currency, _ in EXCHANGES.values())}
_SIGNS = {
    "US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "HK$": "HKD", "NZ$": "NZD", "S$": "SGD",
    "R$": "BRL", "GBX": "GBP", "GBp": "GBP", "pence": "GBP", "(p)": "GBP", "zł": "PLN",
} | {sign: code for code, sign in CURRENCY_SIGNS.items()}  # fmt: skip


def is_blank(text: str) -> bool:
    return text.casefold() in BLANKS or _SPREADSHEET_ERROR.fullmatch(text) is not None


def currency_in(text: str) -> str | None:
    """A bare dollar sign is taken for US dollars."""
    codes = (code for code in re.findall(r"(?<![A-Z])[A-Z]{3}(?![A-Z])", text) if code in _CODES)
    return next(codes, None) or next((code for sign, code in _SIGNS.items() if sign in text), None)


def is_number(text: str) -> bool:
    return _DRESSED.fullmatch(text.translate(_PADDING)) is not None


def decimal_mark(sheet: Sheet, rows: list[Row], columns: Iterable[int]) -> str:
    doubtful = None
    for column in columns:
        for row in rows:
            text = row.cell(column)
            if isinstance(text, Number) or not (match := _DRESSED.fullmatch(text.translate(_PADDING))):
                continue
            body = match["body"]
            possible = [mark for mark, shape in _BODIES.items() if shape.fullmatch(body)]
            if len(possible) == 1:
                return possible[0]
            if possible and not body.isdigit():
                if body.startswith("0"):
                    return body.lstrip("0123456789")[0]
                doubtful = doubtful or (row.line, text, column)
    if doubtful is None or (sheet.separator == "," and "," not in doubtful[1]):
        return "."
    if mark := _guess_decimal_mark([row.cell(doubtful[2]) for row in rows]):
        return mark
    raise BadFile(
        sheet.name,
        f"{doubtful[1]!r} could hold a decimal mark or a thousands separator, and no other number settles it. "
        "Save the numbers without thousands separators and with two or four decimals.",
        doubtful[0],
    )


def _guess_decimal_mark(texts: list[str]) -> str | None:
    """Guesses the decimal mark of a column in which every mark is followed by three digits."""
    if any(re.match(r"(?:US)?[$£] ?\d+,\d", text) for text in texts):
        return "."
    # A program that writes 50 with no decimals would not pad 1.2 to 1.200.
    padded = next((match[1] for text in texts if (match := re.search(r"\d([.,])\d\d0\b", text))), None)
    if padded and any(is_number(text) and not re.search("[.,]", text) and text != "0" for text in texts):
        return "," if padded == "." else "."
    return None


def number(text: str, mark: str) -> float:
    """NaN for a blank. Raises ValueError for anything else that is not a number."""
    if isinstance(text, Number):
        return float(text)
    if is_blank(text):
        return math.nan
    match = _DRESSED.fullmatch(text.translate(_PADDING))
    if not match or not _BODIES[mark].fullmatch(match["body"]):
        raise ValueError(text)
    digits = match["body"].replace("," if mark == "." else ".", "").replace(",", ".")
    sign = -1 if match["minus"] or match["inner"] or match["trailing"] else 1
    return sign * float(digits + (match["exponent"] or "")) * _SCALES.get((match["scale"] or "").upper(), 1)


def number_column(sheet: Sheet, rows: list[Row], column: int, mark: str) -> Values:
    texts = [row.cell(column) for row in rows]
    if mark == ".":
        try:
            return np.array(texts, dtype=float)
        except ValueError:
            pass
    values = np.empty(len(rows))
    for position, text in enumerate(texts):
        try:
            values[position] = number(text, mark)
        except ValueError:
            other = f" with the decimal mark {mark!r} that the rest of the file uses" if is_number(text) else ""
            cause = f"{text[:40]!r} is not a number{other}. Correct it, or leave the cell empty."
            raise BadFile(sheet.name, cause, rows[position].line) from None
    return values
