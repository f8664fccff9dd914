"""The statements view with `as_reported`: each statement in its company's order and words."""

from tieout.domain import fiscal, reported
from tieout.domain.display import listed
from tieout.domain.period import Period
from tieout.domain.replies import FinancialsReply
from tieout.domain.report import Cell, Table
from tieout.domain.reported import NAMES, ReportedStatement
from tieout.domain.views import View
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sheet import Sheet

AS_FILED = (
    "Figures have the signs that the report prints, and those per share are not adjusted for later splits. "
    'Leave out "as reported" for the standard lines.'
)


def calls(view: View) -> list[ToolCall]:
    arguments = given(symbols=view.tickers, statement=view.statements, periods=view.fiscal_periods, as_reported=True)
    return [ToolCall("get_financials", arguments, FinancialsReply)]


def write(view: View, results: Results) -> Draft:
    draft, reply = Draft(), results[0][1]
    assert isinstance(reply, FinancialsReply)
    if not reply.reported:
        return draft
    sheet = Sheet([reply], view.tickers, reply.as_of)
    for symbol in sheet.symbols:
        own = [each for each in reply.reported if each.symbol == symbol]
        names, forms = (list(dict.fromkeys(each)) for each in ([NAMES[s.kind] for s in own], [s.form for s in own]))
        reports = f"its {forms[0]}" if len({each.filed for each in own}) == 1 else "its reports"
        draft.summary.append(
            f"Here {'is' if len(names) == 1 else 'are'} the {listed(names)} of {sheet.names[symbol]} as reported "
            f"in {reports}, with every line in the company's own order and words."
        )
    draft.summary += [*_footing(reply.reported), *_other_periods(view, reply.reported)]
    if reply.errors:
        draft.summary.append("Some of the statements that were asked for are not at hand.")
    draft.blocks += map(_table, reply.reported)
    draft.asides.append(AS_FILED)
    return draft


def _footing(statements: list[ReportedStatement]) -> list[str]:
    lines, balances = [line for each in statements for line in each.lines], {each.is_balanced for each in statements}
    if any(line.unfooted for line in lines):
        found = ["Not every total foots, so do not rely on those that a table marks in its last column."]
    else:
        found = ["Every total foots."] if any(line.terms for line in lines) else ["No total was found to foot."]
    if balances - {None}:
        found.append(f"The balance sheet {'does not balance' if False in balances else 'balances'}.")
    return found


def _other_periods(view: View, statements: list[ReportedStatement]) -> list[str]:
    """A report has no column for some of the periods that can be asked for."""
    flows, asked = [each for each in statements if each.kind != "balance"], list(map(Period, view.fiscal_periods))
    found = []
    if fiscal.TRAILING in asked and any(not each.columns[0].startswith("Year") for each in flows):
        found.append("No report has a column for the trailing twelve months, so this is the latest one.")
    is_by_quarter = any(
        each.is_a_quarter or each.form == "latest_quarter" or "quarter" in each or "-Q" in each for each in asked
    )
    if is_by_quarter and any(not any(map(reported.is_a_quarter, each.columns)) for each in flows):
        found.append("Where a report has no column for the quarter alone, it gives the year up to the quarter's end.")
    return found


def _table(statement: ReportedStatement) -> Table:
    has_faults, rows = any(line.unfooted for line in statement.lines), []
    for line in statement.lines:
        figures = [Cell(text=text, fact_id=key) for text, key in zip(line.figures, line.fact_ids, strict=True)]
        row = [Cell(text=line.label), *(figures or [Cell(text="") for _ in statement.columns])]
        rows.append([*row, Cell(text="; ".join(line.unfooted))] if has_faults else row)
    return Table(
        title=reported.table_title(statement.symbol, statement.kind, statement.form, statement.filed),
        columns=[statement.scale, *statement.columns, *([reported.UNFOOTED] if has_faults else [])],
        rows=rows,
    )
