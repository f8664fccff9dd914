"""A price file's header and columns, found from its content."""

import re
import tomllib
from functools import cache
from pathlib import Path
from zoneinfo import ZoneInfo

import numpy as np

from tieout.domain.limits import MAX_PRICE_ROWS
from tieout.engine.maths.series import Days, Values
from tieout.sources.files.dates import date_column, looks_like_a_date
from tieout.sources.files.numbers import BLANKS, decimal_mark, is_number, number_column
from tieout.sources.files.table import BadFile, Row, Sheet, plain, read_file

HEADER_SEARCH_ROWS = 100
_EVENT_ROW = re.compile(r"dividend|split", re.I)
# What a header may carry beside its name: a unit, a currency or a running number.
_TRIMMINGS = re.compile(r"\(.*?\)|\[.*?\]|\b(?:in )?(?:USD|EUR|GB[PpX]|CHF|JPY|[SDN][EKO]K|PLN|INR|CAD|AUD)\b|^\d\. ")


def read_prices(path: Path, zone: ZoneInfo | None = None) -> tuple[Days, dict[str, Values]]:
    """Days, oldest first, and the columns found, under the names that History uses."""
    failures = []
    for sheet in read_file(path, MAX_PRICE_ROWS):
        if sheet.is_cut:
            cause = f"it is over the limit of {MAX_PRICE_ROWS:,} rows. Keep one row a day, for one symbol."
            raise BadFile(sheet.name, cause)
        try:
            rows, places = _layout(sheet)
        except BadFile as failure:
            failures.append(failure)
            continue
        return _read(sheet, rows, places, zone)
    raise failures[0]


@cache
def header_words(table: str) -> dict[str, list[str]]:
    tables = tomllib.loads(Path(__file__).with_name("headers.toml").read_text(encoding="utf-8"))
    return {role: [plain(word) for word in words] for role, words in tables[table].items()}


def named_columns(cells: list[str], table: str) -> dict[str, list[int]]:
    """For each role, the columns that bear its best header."""
    known = {word for words in header_words(table).values() for word in words}
    # Whole where that is known, since "Close (adjusted)" is not the close.
    names = [whole if (whole := plain(cell[:80])) in known else plain(_TRIMMINGS.sub(" ", cell[:80])) for cell in cells]
    found = {}
    for role, words in header_words(table).items():
        if best := next((word for word in words if word in names), None):
            found[role] = [column for column, name in enumerate(names) if name == best]
    return found


def _layout(sheet: Sheet) -> tuple[list[Row], dict[str, int]]:
    """The rows under the header, and the column of each role."""
    top = sheet.rows[:HEADER_SEARCH_ROWS]
    headers = [(named_columns(_without_symbol(row.cells), "prices"), place) for place, row in enumerate(top)]
    headers = [(named, place) for named, place in headers if not any(map(looks_like_a_date, top[place].cells))]
    named, place = max(headers, key=lambda header: len(header[0]), default=({}, 0))
    if "close" not in named and "adjusted" not in named:
        return _unnamed_layout(sheet)
    header, rows = top[place], sheet.rows[place + 1 :]
    dated = _date_place(sheet, rows, named.get("date", []))
    places = {role: [column for column in columns if column != dated] for role, columns in named.items()}
    if len(places.get("close") or places.get("adjusted") or []) != 1:
        if not places.get("close") and not places.get("adjusted"):
            return _unnamed_layout(sheet)
        raise BadFile(sheet.name, "it has several close columns. Keep one symbol a file.", header.line)
    rows = _data_rows(sheet, rows, dated, header)
    return rows, {role: columns[0] for role, columns in places.items() if columns} | {"date": dated}


def _without_symbol(cells: list[str]) -> list[str]:
    """Headers such as AAPL.Open, AAPL.Close, or ('Close', 'AAPL'), without the word that they all share."""
    words = [re.findall(r"[^\W_]+", cell[:80]) for cell in cells]
    shared = set.intersection(*(set(each) for each in words[1:])) if len(words) > 3 else set()
    return [" ".join(word for word in each if word not in shared) for each in words] if shared else cells


def _date_place(sheet: Sheet, rows: list[Row], named: list[int]) -> int:
    if not (sample := rows[:HEADER_SEARCH_ROWS]):
        raise BadFile(sheet.name, "it has a header but no rows of prices. Export it again.")
    for column in [*named, *range(max((len(row.cells) for row in sample), default=0))]:
        texts = [row.cell(column) for row in sample]
        # A bare number is a date only under a date's header or in the first column: elsewhere it is a volume.
        dates = sum(looks_like_a_date(text) and (column in (0, *named) or not is_number(text)) for text in texts)
        if dates and dates >= sum(any(c.isdigit() for c in text) for text in texts) / 2:
            return column
    raise BadFile(sheet.name, "no column of dates was found. Add one headed Date, written as YYYY-MM-DD.")


def _unnamed_layout(sheet: Sheet) -> tuple[list[Row], dict[str, int]]:
    """With no header that names the close, only a lone column of numbers can be taken for it."""
    dated = _date_place(sheet, sheet.rows, [])
    start = next(place for place, row in enumerate(sheet.rows) if looks_like_a_date(row.cell(dated)))
    header = sheet.rows[start - 1] if start else None
    rows = _data_rows(sheet, sheet.rows[start:], dated, None)
    numeric = {column for row in rows[:20] for column, text in enumerate(row.cells) if is_number(text)} - {dated}
    if len(numeric) == 1:
        column = numeric.pop()
        if not header or not named_columns([header.cell(column)], "prices"):
            return rows, {"date": dated, "close": column}
    seen = f"among {', '.join(cell for cell in header.cells if cell)[:120]!r}" if header else "because it has no header"
    raise BadFile(
        sheet.name,
        f"no close column was found {seen}. Head the column of closing prices Close.",
        header.line if header else None,
    )


def _data_rows(sheet: Sheet, rows: list[Row], dated: int, header: Row | None) -> list[Row]:
    """Without titles, totals, repeated headers and notices of dividends. A price with no date is an error."""
    data: list[Row] = []
    stray = None
    for row in rows:
        is_a_footer = sum(map(bool, row.cells)) == 1 and row.cell(dated)[:1].isalpha()
        if looks_like_a_date(row.cell(dated)) and not is_a_footer:
            if stray:
                cause = f"{stray.cell(dated)[:40]!r} is not a date. Write it as YYYY-MM-DD, or remove the line."
                raise BadFile(sheet.name, cause, stray.line)
            others = row.cells[:dated] + row.cells[dated + 1 :]
            if sum(map(bool, others)) > 2 or not _EVENT_ROW.search(" ".join(others)):
                data.append(row)
        elif data and sum(map(is_number, row.cells)) >= min(2, len(data[0].cells) - 1):
            stray = stray or (None if re.match(r"[^\W\d]{3}\D*$", row.cell(dated)) else row)
    if not data:
        raise BadFile(sheet.name, "none of its dated rows holds a price. Export the price history.")
    _check_widths(sheet, data, header)
    return data


def _check_widths(sheet: Sheet, rows: list[Row], header: Row | None) -> None:
    """A separator inside a number shifts every later column, and a cut-off line may end inside its close."""
    if header and (wide := next((row for row in rows if any(row.cells[len(header.cells) :])), None)):
        cause = f"it has {len(wide.cells)} cells under {len(header.cells)} headers. Put quotes round any number"
        raise BadFile(sheet.name, f"{cause} that holds a {sheet.separator!r}, or head every column.", wide.line)
    if sheet.separator and len(rows) > 2 and len(rows[-1].cells) < min(len(row.cells) for row in rows[:-1]):
        raise BadFile(sheet.name, "the line is cut off. Download the file again, or remove the line.", rows[-1].line)


def _read(
    sheet: Sheet, rows: list[Row], places: dict[str, int], zone: ZoneInfo | None
) -> tuple[Days, dict[str, Values]]:
    days = date_column(sheet, rows, places.pop("date"), zone)
    prices_first = sorted(places, key=lambda role: role not in ("close", "adjusted"))
    mark = decimal_mark(sheet, rows, [places[role] for role in prices_first])
    columns = {}
    for role, column in places.items():
        if any(row.cell(column).casefold() not in BLANKS for row in rows) or role in ("close", "splits"):
            columns[role] = (
                _split_column(sheet, rows, column, mark)
                if role == "splits"
                else _column(sheet, rows, column, mark, role)
            )
    if "close" not in columns:
        raise BadFile(
            sheet.name,
            "it has an adjusted close but no close, and the one is not a price. Export it with its Close column.",
        )
    order = np.argsort(days, kind="stable")
    kept = order[_first_of_each_day(sheet, [rows[place] for place in order], days[order], columns["close"][order])]
    return days[kept], {role: values[kept] for role, values in columns.items()}


def _column(sheet: Sheet, rows: list[Row], column: int, mark: str, role: str) -> Values:
    try:
        return number_column(sheet, rows, column, mark)
    except BadFile:
        if role != "volume":
            raise
        # Volumes are whole, so their marks are separators even where the prices use the same one for decimals.
        return number_column(sheet, rows, column, "," if mark == "." else ".")


def _split_column(sheet: Sheet, rows: list[Row], column: int, mark: str) -> Values:
    """A ratio may be written 4:1 or 4/1."""
    ratios = [re.fullmatch(r"(\d+) ?[:/] ?([1-9]\d*)", row.cell(column)) for row in rows]
    plain_rows = [Row(row.line, []) if ratio else row for row, ratio in zip(rows, ratios, strict=True)]
    values = number_column(sheet, plain_rows, column, mark)
    for position, ratio in enumerate(ratios):
        if ratio:
            values[position] = int(ratio[1]) / int(ratio[2])
    return values


def _first_of_each_day(sheet: Sheet, rows: list[Row], days: Days, closes: Values) -> np.ndarray:
    repeats = np.flatnonzero(days[1:] == days[:-1]) + 1
    for place in repeats:
        if not np.isclose(closes[place], closes[place - 1], rtol=1e-7, atol=0, equal_nan=True):
            raise BadFile(
                sheet.name,
                f"{days[place]} also stands on line {rows[place - 1].line}, with another close. "
                "Keep one row a day, for one symbol.",
                rows[place].line,
            )
    return np.setdiff1d(np.arange(len(days)), repeats)
