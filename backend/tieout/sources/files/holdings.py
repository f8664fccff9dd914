"""A holdings file as a broker or a spreadsheet saves it: its sizes, and the rows that are no holding."""

import math
import re
from contextlib import suppress
from itertools import accumulate
from pathlib import Path

from tieout.domain import symbols
from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import MAX_HOLDINGS, MAX_HOLDINGS_ROWS
from tieout.domain.request import Holding, Portfolio
from tieout.english import directory
from tieout.sources.files.holdings_tables import Table, has_word, holdings_table
from tieout.sources.files.numbers import currency_in, decimal_mark, is_blank, is_number, number, number_column
from tieout.sources.files.prices import header_words
from tieout.sources.files.securities import ISIN, Security, by_name, symbol_for
from tieout.sources.files.table import BadFile, Number, Row, plain, read_bytes, read_file

Found = list[tuple[Row, str]]  # rows, each with its symbol or with why it is left out


def read_holdings(source: Path | bytes, name: str = "holdings") -> Portfolio:
    try:
        most = MAX_HOLDINGS_ROWS
        sheets = read_file(source, most) if isinstance(source, Path) else read_bytes(name, source, most)
        return _read(*holdings_table(sheets))
    except BadFile as error:
        raise InvalidRequest(error.code, error.message) from None


def _read(table: Table, other_tables: list[str]) -> Portfolio:
    found, omitted = _sorted_rows(table)
    role = max(table.sizes, key=lambda each: sum(not is_blank(table.cell(row, each)) for row, _ in found), default="")
    sized = [(row, symbol) for row, symbol in found if not role or not is_blank(table.cell(row, role))]
    omitted += [(row, "has no size") for row, _ in found if role and is_blank(table.cell(row, role))]
    left_out = [_note(table, row, why) for row, why in sorted(omitted, key=lambda each: each[0].line)]
    if not sized:
        remedy = "Give Yahoo's symbols under Symbol, and save a workbook's formulas with their results."
        raise BadFile(table.sheet.name, " ".join(["it holds no listed security with a size.", *left_out[:3], remedy]))
    holdings = (
        _holdings_with_sizes(table, sized, role)
        if role
        else [Holding(symbol=s) for s in dict.fromkeys(s for _, s in sized)]
    )
    if len(holdings) > MAX_HOLDINGS:
        cause = f"it has {len(holdings):,} holdings, and the limit is {MAX_HOLDINGS} holdings. Leave out the smallest."
        raise BadFile(table.sheet.name, cause)
    if len(left_out) > MAX_HOLDINGS:
        left_out[MAX_HOLDINGS:] = [f"{len(left_out) - MAX_HOLDINGS:,} more rows are left out."]
    return Portfolio(holdings=holdings, left_out=left_out + other_tables)


def _note(table: Table, row: Row, why: str) -> str:
    return f'Line {row.line}: "{symbols.tidy_name(_label(table, row) or "no name")[:40]}" {why}, and is left out.'


def _text(table: Table, row: Row, role: str) -> str:
    cell = table.cell(row, role)
    return "" if is_blank(cell) and cell != "NA" else cell  # NA is a ticker too


def _label(table: Table, row: Row) -> str:
    words = (cell for cell in row.cells if not is_blank(cell) and not is_number(cell))
    return _text(table, row, "symbol") or _text(table, row, "name") or next(words, "")


def _sorted_rows(table: Table) -> tuple[Found, Found]:
    """The securities, and the rows to be named as left out. Titles, totals and footers are neither."""
    found: Found = []
    omitted: Found = []
    above: list[Row] = []
    for row in table.rows:
        security = _security(table, row)
        has_a_size = not table.sizes or any(is_number(table.cell(row, role)) for role in table.sizes)
        if _is_a_total(table, row, above):
            continue
        above.append(row)
        why = _why_no_security(table, row, security)
        symbol = None if why else symbol_for(security)
        if symbol and (has_a_size or security.written.isupper() or directory.entry(symbol)):
            found.append((row, symbol))
        elif has_a_size or (why and any(map(is_number, row.cells))):
            omitted.append((row, why or "cannot be matched to one listing (give Yahoo's symbol)"))
    return found, omitted


def _security(table: Table, row: Row) -> Security:
    written, name, exchange = (_text(table, row, role) for role in ("symbol", "name", "exchange"))
    isin = next((cell for cell in row.cells if ISIN.fullmatch(cell)), "")
    price = table.cell(row, "price")
    currency = currency_in(table.cell(row, "currency").upper()) or currency_in(table.cell(table.header, "price"))
    currency = currency or (currency_in(price) if "$" not in price else None)
    in_dollars = any("$" in cell for cell in (*row.cells, *table.header.cells))
    is_a_coin = has_word(f"{table.cell(row, 'kind')} {table.cell(row, 'type')}", "coin") and not has_word(name, "fund")
    return Security(written, name, exchange, isin, currency, in_dollars, is_a_coin)


def _why_no_security(table: Table, row: Row, security: Security) -> str | None:
    if _is_cash(table, row, security):
        return "is cash"
    kinds = (plain(table.cell(row, role)) for role in ("kind", "type"))
    if any(kind in header_words("rows")["contract"] for kind in kinds):
        return "is no share or fund"
    if plain(security.written) in ("total", "sum") and not security.name:
        return "is no total of the rows above it"
    return None


def _is_cash(table: Table, row: Row, security: Security) -> bool:
    """Whether a row is cash. CASH and USD are also tickers, and "Cash" under Type is often the kind of account."""
    written, name = security.written, security.name
    is_a_money_fund = "money market" in plain(name) or re.fullmatch(r"[A-Z]{3}XX|.*\*\*", written)
    if is_a_money_fund or plain(table.cell(row, "kind")).startswith("cash"):
        return True
    if "=" in written or re.fullmatch(r"[A-Z]+[.-][A-Z]+", written):
        return False
    if plain(written) in header_words("rows")["cash"]:
        is_counted = is_number(shares := table.cell(row, "shares")) and shares != table.cell(row, "value")
        return not by_name(name) and not (written.isupper() and name and is_counted and not has_word(name, "cash"))
    label = _label(table, row)
    return has_word(label, "cash") and not by_name(label) and not has_word(label, "fund")


def _is_a_total(table: Table, row: Row, above: list[Row]) -> bool:
    """Whether a row is a total. Total, Sum and All may be companies, so the figures must add up too."""
    label = _label(table, row)
    words = plain(label).split()
    if directory.entry(label.upper()) and not label.istitle():
        return False
    if plain(row.cell(0)) in header_words("rows")["total"] and table.places.get("shares") == 0:
        return True
    if len(words) > 1 and (words[-1] in ("total", "totals") or " ".join(words) in header_words("rows")["total"]):
        return True
    is_nameless = not _text(table, row, "symbol") and not _text(table, row, "name")
    if not is_nameless and not (len(words) <= 2 and has_word(" ".join(words[:1]), "total")):
        return False
    role = next((role for role in table.sizes if is_number(table.cell(row, role))), None)
    if role is None:
        return not by_name(label)
    is_cash = has_word(label, "cash")
    return not is_cash and any(_adds_up(table, row, above, role, mark) for mark in ".,")


def _adds_up(table: Table, row: Row, above: list[Row], role: str, mark: str) -> bool:
    with suppress(ValueError):
        total = number(table.cell(row, role), mark)
        sizes = (number(cell, mark) for each in reversed(above) if is_number(cell := table.cell(each, role)))
        sums = list(accumulate(sizes))
        return any(math.isclose(each, total, rel_tol=0.005) for each in sums[1:] or sums)
    return False


def _holdings_with_sizes(table: Table, found: Found, role: str) -> list[Holding]:
    """Lots of one symbol are added up."""
    totals: dict[tuple[str, str | None], float] = {}
    for (row, symbol), amount in zip(found, _amounts(table, [row for row, _ in found], role), strict=True):
        if amount < 0 or plain(table.cell(row, "action")) == "short":
            cause = f"{symbol} is a short position, and those are not supported. Correct it, or remove the line."
            raise BadFile(table.sheet.name, cause, row.line)
        key = symbol, _value_currency(table, row) if role == "value" else None
        totals[key] = totals.get(key, 0) + amount
        if not totals[key] < 1e15:
            cause = f"{symbol} has a size of {table.cell(row, role)[:20]}. Correct it, or remove the line."
            raise BadFile(table.sheet.name, cause, row.line)
    if not any(totals.values()):
        raise BadFile(table.sheet.name, "every size in it is zero. Export the open positions.")
    return [
        Holding(symbol=symbol, currency=currency, **{role: size}) for (symbol, currency), size in totals.items() if size
    ]


def _amounts(table: Table, rows: list[Row], role: str) -> list[float]:
    column = table.places[role]
    texts = {table.places.get(each) for each in ("symbol", "name", "isin")}
    others = [each for each in range(len(table.header.cells)) if each not in texts]
    amounts = number_column(table.sheet, rows, column, decimal_mark(table.sheet, rows, [column, *others]))
    in_percent = ["%" in row.cell(column) and not isinstance(row.cell(column), Number) for row in rows]
    if not any(in_percent):
        return [float(amount) for amount in amounts]
    # Beside "30%", a bare number may be 20 or 0.2: the weights' sum tells which.
    readings = [
        [float(amount) / (100 if signed else scale) for amount, signed in zip(amounts, in_percent, strict=True)]
        for scale in (1, 100)
    ]
    return min(readings, key=lambda weights: abs(sum(weights) - 1))


def _value_currency(table: Table, row: Row) -> str | None:
    """A column of currencies may be that of the prices, so the value's own cell and header come first."""
    stated = currency_in(table.cell(row, "currency").upper())
    cell, header = table.cell(row, "value"), table.cell(table.header, "value")
    own = currency_in(cell) or currency_in(header)
    is_another_dollar = own == "USD" and "US" not in cell + header and stated in ("CAD", "AUD", "NZD", "SGD", "HKD")
    return stated if is_another_dollar else own or stated
