"""The comps view: one table with a row a company, on trailing figures, and their medians."""

from collections import defaultdict
from datetime import date

from tieout.domain import catalogue, fiscal
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.periods import long_date
from tieout.domain.report import Table
from tieout.domain.symbols import COMPS_MEDIAN
from tieout.domain.views import View
from tieout.render.text import calculations, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

LEADS = [
    "pe_ratio", "ev_to_ebitda", "price_to_tangible_book", "revenue_growth", "operating_margin",
    "return_on_tangible_equity", "efficiency_ratio",
]  # fmt: skip
MOST_LEADS = 5
BASIS = (
    "Each company's figures are of its own trailing twelve months. A median is of those that have the figure, and is "
    "not given for one alone."
)


def calls(view: View) -> list[ToolCall]:
    return [ToolCall("get_comps", given(symbols=view.tickers, metrics=view.metrics, period=view.period))]


def write(view: View, results: Results) -> Draft:
    draft, reply = Draft(), results[0][1]
    sheet = Sheet([reply], view.tickers, reply.as_of)
    names = view.metrics or list(dict.fromkeys([*catalogue.COMPS, *catalogue.BANK_COMPS]))
    if not view.metrics and not sheet.among(set(catalogue.COMPS) - set(catalogue.BANK_COMPS)):
        names = catalogue.BANK_COMPS
    # A margin's revenue is among the facts too, and beside a multiple it may be of an earlier report.
    sheet = sheet.only(lambda fact: fact.metric in names and (fact.symbol, fact.metric) not in sheet.reasons)
    rows = sheet.symbols = [symbol for symbol in view.tickers if sheet.among(names, [symbol])]
    left_out = _left_out(sheet, [symbol for symbol in view.tickers if symbol not in rows])
    if not rows:
        draft.unanswered = Problem(code="withheld", message=" ".join(left_out)) if left_out else None
        return draft
    draft.summary = [*_opening(sheet, view.metrics or LEADS), *left_out]
    draft.blocks.append(_table(sheet, names))
    draft.asides += [BASIS, *_gaps(sheet, names), *calculations.asides_of(sheet.facts, [])]
    draft.found = rows
    return draft


def _opening(sheet: Sheet, leads: list[str]) -> list[str]:
    who = listed([sheet.names[symbol] for symbol in sheet.symbols])
    by_period = defaultdict(list)
    for fact in sheet.among(leads, [COMPS_MEDIAN])[:MOST_LEADS]:
        by_period[_when(sheet, fact)].append(f"{catalogue.metric(fact.metric).label} was {show(fact)}")
    if not by_period:
        return [f"No median is given, as too few have the same figure. The table has {who}."]
    clauses = [f"{when}, the group median {listed(each)}" for when, each in by_period.items()]
    return [*sheet.sentences("; ".join(clauses)), f"The group is {who}."]


def _table(sheet: Sheet, names: list[str]) -> Table:
    def header(fact: Fact) -> str:
        return f"{sheet.label(fact)}, TTM" if fact.period == fiscal.TRAILING else sheet.label(fact)

    own = sheet.among(names)
    dated = next((fact for fact in own if not catalogue.metric(fact.metric).is_filed), own[0])
    facts = [fact for symbol in (*sheet.symbols, COMPS_MEDIAN) for fact in sheet.among(names, [symbol])]
    columns = list(dict.fromkeys(map(header, own)))
    return tables.grid(
        f"Comps {_when(sheet, dated)}", "", facts, lambda fact: sheet.headers[fact.symbol], header, columns
    )


def _when(sheet: Sheet, fact: Fact) -> str:
    """In words that fit every row."""
    if not catalogue.metric(fact.metric).is_filed:
        return f"on {long_date(max(each.end or date.min for each in sheet.across(fact.metric)))}"
    return "over the trailing twelve months" if fact.period == fiscal.TRAILING else fiscal.describe(fact, False)


def _gaps(sheet: Sheet, names: list[str]) -> list[str]:
    """Why each cell is empty."""
    grouped = defaultdict(list)
    for (symbol, name), reason in sheet.reasons.items():
        if symbol in sheet.symbols and name in names:
            grouped[symbol, reason].append(catalogue.metric(name).label)
    return [
        f"No figure for the {listed(labels, 'or')} is given for {sheet.names[symbol]}: {reason}."
        for (symbol, reason), labels in grouped.items()
    ]


def _left_out(sheet: Sheet, symbols: list[str]) -> list[str]:
    """A company with no figure has no row. Its last reason is that of its statements."""
    reasons = {symbol: reason for (symbol, _), reason in sheet.reasons.items() if symbol in symbols}
    grouped = defaultdict(list)
    for symbol, reason in reasons.items():
        grouped[reason].append(sheet.names.get(symbol, symbol))
    return [
        f"There is no row for {listed(names, 'or')}: {reason.replace('its ', 'their ') if names[1:] else reason}."
        for reason, names in grouped.items()
    ]
