"""The quarter's lines and margins, against the quarter before and a year ago."""

from tieout.domain import catalogue
from tieout.domain.errors import Withheld
from tieout.domain.formula.nodes import call
from tieout.domain.recaps import Recap, ResultLine
from tieout.engine.recap.subject import Subject

LINES = [
    "revenue", "net_interest_income", "operating_income", "net_income", "eps_diluted", "free_cash_flow",
    "gross_margin", "operating_margin", "net_margin",
]  # fmt: skip


def add(subject: Subject, recap: Recap) -> None:
    is_a_bank = subject.company.newest_books().financial_kind == "bank"
    for name in LINES:
        now, move = subject.measure(name), "change" if catalogue.metric(name).unit == "fraction" else "growth"
        if (is_a_bank or name != "net_interest_income") and (key := subject.id_of(now)):
            recap.results[name] = ResultLine(
                now=key,
                quarter_before=subject.id_of(call("before", now, quarters=1)),
                year_before=subject.id_of(call("before", now)),
                on_the_quarter=subject.id_of(call(move, now, quarters=1)),
                on_the_year=subject.id_of(call(move, now)),
            )
    if not recap.results:
        raise Withheld("its reports at hand give no results for that quarter")
