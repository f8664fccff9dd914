"""The table of holdings among a file's titles, summaries and trades, and the role of each of its columns."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace

from tieout.domain.limits import MAX_HOLDINGS, MAX_HOLDINGS_ROWS
from tieout.english import directory
from tieout.sources.files.numbers import currency_in, decimal_mark, is_number, number, number_column
from tieout.sources.files.prices import header_words, named_columns
from tieout.sources.files.table import BadFile, Row, Sheet, plain

SIZES = ("shares", "weight", "value")  # in order of preference: a count of shares does not go stale
LEAST_SUM = 1_000  # bare amounts that are all smaller may as well be shares
Places = dict[str, int]


@dataclass(frozen=True, eq=False)
class Table:
    sheet: Sheet
    header: Row
    rows: list[Row]
    places: Places

    @property
    def sizes(self) -> list[str]:
        return [role for role in SIZES if role in self.places]

    def cell(self, row: Row, role: str) -> str:
        return row.cell(self.places[role]) if role in self.places else ""

    def column(self, role: str) -> list[str]:
        return [self.cell(row, role) for row in self.rows]


def holdings_table(sheets: list[Sheet]) -> tuple[Table, list[str]]:
    """The likeliest table of holdings, and a note for each other table that may list some."""
    tables = [table for sheet in sheets for table in _tables(sheet)]
    best = max(tables, key=_table_score, default=None)
    if (sheet := best.sheet if best else sheets[0]).is_cut:
        cause = f"it is over the limit of {MAX_HOLDINGS_ROWS:,} rows, for at most {MAX_HOLDINGS} holdings."
        raise BadFile(sheet.name, f"{cause} Leave out the smallest.")
    if not best:
        return _table_without_header(sheet), []
    # The same header again is another account's. On another sheet it may as well be another day's.
    alike = [table for table in tables if table.sheet is best.sheet and table.places == best.places]
    others = [table for table in tables if table not in alike and _table_score(table)[:2] == (True, True)]
    best = _without_lots(replace(best, rows=[row for table in alike for row in table.rows]))
    _check(best)
    notes = [
        f"{f'Sheet {place}, line' if len(sheets) > 1 else 'Line'} {other.header.line}: "
        "another table begins here, and is left out."
        for place, sheet in enumerate(sheets, 1)
        for other in others
        if other.sheet is sheet
    ]
    return _with_corrected_roles(best), notes


def has_word(text: str, kind: str) -> bool:
    words = f" {plain(text)} "
    return any(f" {word} " in words for word in header_words("rows")[kind])


def _places(row: Row) -> Places:
    if any(map(is_number, row.cells)):
        return {}
    places = {role: columns[0] for role, columns in named_columns(row.cells, "holdings").items()}
    return places if {"symbol", "name", "isin"} & set(places) else {}


def _tables(sheet: Sheet) -> list[Table]:
    found = [(start, places) for start, row in enumerate(sheet.rows) if (places := _places(row))]
    headers = [each for each in found if len(set(each[1].values())) > 1] or found[:1]
    ends = [*(start for start, _ in headers[1:]), len(sheet.rows)]
    return [
        Table(sheet, sheet.rows[start], _of_section(sheet.rows[start], sheet.rows[start + 1 : end]), places)
        for (start, places), end in zip(headers, ends, strict=False)
    ]


def _of_section(header: Row, rows: list[Row]) -> list[Row]:
    """In a statement, each line begins with its section and with Header, Data or Total."""
    if plain(header.cell(1)) != "header":
        return rows
    return [row for row in rows if row.cell(0) == header.cell(0) and plain(row.cell(1)) == "data"]


def _table_score(table: Table) -> tuple[bool, bool, bool, int]:
    """Higher for a table that is more likely to list the holdings."""
    is_sized = any(is_number(cell) for role in (*SIZES, "amount") for cell in table.column(role))
    is_a_ledger = "trade" in table.places or _lists_trades(table)
    return is_sized, not is_a_ledger, bool({"symbol", "isin"} & set(table.places)), len(table.places)


def _lists_trades(table: Table) -> bool:
    """Whether it lists sales or income. Purchases alone would still add up to the holdings."""
    return any(has_word(cell, "sale") for cell in (*table.column("action"), *table.column("type"))) or any(
        has_word(cell, "income") for cell in table.column("action")
    )


def _without_lots(table: Table) -> Table:
    """Drops lots that are listed under their own sum, which would count twice."""
    if "summary" not in map(plain, table.column("detail")):
        return table
    return replace(table, rows=[row for row in table.rows if plain(table.cell(row, "detail")) != "lot"])


def _check(table: Table) -> None:
    name, header = table.sheet.name, table.header
    numbered = [row for row in table.rows if any(map(is_number, row.cells))]
    if _lists_trades(table):
        raise BadFile(name, "it lists trades, not holdings. Export the positions instead.", header.line)
    if len({table.cell(row, "as_of") for row in numbered} - {""}) > 1:
        raise BadFile(name, "it lists the holdings of several days. Keep those of one.", header.line)
    if numbered and not table.sizes and "amount" not in table.places:
        cause = f"no column of sizes was found among {', '.join(filter(None, header.cells))[:120]!r}"
        raise BadFile(name, f"{cause}. Head one Weight, Shares or Value.", header.line)
    if wide := next((row for row in numbered if any(row.cells[len(header.cells) :])), None):
        cause = f"it has {len(wide.cells)} cells under {len(header.cells)} headers. Put quotes round any cell"
        raise BadFile(name, f"{cause} that holds a {table.sheet.separator!r}.", wide.line)


def _with_corrected_roles(table: Table) -> Table:
    """Reassigns vague headers, such as Position or Amount, by the % and currency signs in their columns."""
    places = {role: column for role, column in table.places.items() if role not in (*SIZES, "amount")}
    signed = {role: _signed_role(table, role) for role in (*SIZES, "amount") if role in table.places}
    for role in sorted(signed, key=lambda role: (signed[role] or role) != role):
        places.setdefault(signed[role] or (_amount_role(table) if role == "amount" else role), table.places[role])
    if "symbol" not in places and (column := _ticker_column(table)) is not None:
        places["symbol"] = column
    return replace(table, places=places)


def _signed_role(table: Table, role: str) -> str | None:
    header, cells = table.cell(table.header, role), [cell for cell in table.column(role) if is_number(cell)]
    if "%" in header or (cells and all("%" in cell for cell in cells)):
        return "weight"
    if currency_in(header) or sum(bool(currency_in(cell)) for cell in cells) > len(cells) / 2:
        return "value"
    return None


def _amount_role(table: Table) -> str:
    """An amount counts shares where, times the price, it gives another cell of its row."""
    rows = [row for row in table.rows if all(is_number(table.cell(row, role)) for role in ("amount", "price"))]
    if sum(_is_multiplied(table, row) for row in rows) > len(rows) / 2:
        return "shares"
    sizes = [size for cell in table.column("amount") for mark in ".," for size in _numbers([cell], mark)]
    if not table.sizes and "currency" not in table.places and max(sizes, default=LEAST_SUM) < LEAST_SUM:
        cause = f"{table.cell(table.header, 'amount')!r} could be shares or money. Head it Shares, Value or Weight."
        raise BadFile(table.sheet.name, cause, table.header.line)
    return "value"


def _is_multiplied(table: Table, row: Row) -> bool:
    factors = [table.places["amount"], table.places["price"]]
    others = [cell for column, cell in enumerate(row.cells) if column not in factors]
    return any(
        math.isclose(math.prod(_numbers([row.cell(column) for column in factors], mark)), other, rel_tol=0.005)
        for mark in ".,"
        for other in _numbers(others, mark)
    )


def _numbers(cells: list[str], mark: str) -> list[float]:
    found = []
    for cell in filter(is_number, cells):
        with suppress(ValueError):
            found.append(number(cell, mark))
    return found


def _ticker_column(table: Table) -> int | None:
    """Tickers under a header such as Stock, beside a column of names."""
    for column, heading in enumerate(table.header.cells):
        is_another_name = column != table.places.get("name") and plain(heading) in header_words("holdings")["name"]
        if is_another_name and sum(bool(directory.entry(row.cell(column))) for row in table.rows) > len(table.rows) / 2:
            return column
    return None


def _table_without_header(sheet: Sheet) -> Table:
    """Reads symbols and one column of numbers, where % or currency signs tell what those are."""
    sizes = [cell for row in sheet.rows for cell in row.cells[1:] if cell]
    table = Table(sheet, Row(0, []), sheet.rows, {"symbol": 0})
    if not sizes:
        return table
    if len(sizes) == len(sheet.rows) and all(map(is_number, sizes)):
        total = number_column(sheet, sheet.rows, 1, decimal_mark(sheet, sheet.rows, [1])).sum()
        if all("%" in size for size in sizes) or abs(total - 1) < 0.011:
            return replace(table, places={"symbol": 0, "weight": 1})
        if all(map(currency_in, sizes)):
            return replace(table, places={"symbol": 0, "value": 1})
    raise BadFile(
        sheet.name,
        "no header says which column holds the symbols, and whether the numbers are weights, shares or values. "
        'Begin with a line such as "Symbol,Weight", "Symbol,Shares" or "Symbol,Value".',
        sheet.rows[0].line,
    )
