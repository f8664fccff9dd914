"""Clauses that only say where a figure comes from, and ask for nothing more."""

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase
from tieout.planner.measures import DEFINED, is_of_filings, settled
from tieout.planner.outcomes import unused
from tieout.planner.scenarios import is_a_scenario


def without_sources(clauses: list[Phrase]) -> list[Phrase]:
    """Beside a formula, a clause that names only a statement says where its figures stand."""
    is_worked_on = any(each.operator or each.test for each in clauses)
    is_a_second_request = any("kinds" in each.terms and "after_and" in each.marks for each in clauses)
    if not is_worked_on and (is_a_second_request or not any(is_of_filings(settled(each)) for each in clauses[:1])):
        return clauses
    return [
        each.without("kinds", "as_reported", "query").but(views=())
        if "kinds" in each.terms and not each.has_value
        else each
        for each in clauses
    ]


def without_inputs(clauses: list[Phrase]) -> list[Phrase]:
    """ "Its payout ratio, using dividends paid and net income" names what the ratio is made of anyway."""
    given = [each for each in clauses[1:] if "using" in each.marks and each.operator in (None, "list")]
    if not given or is_a_scenario(clauses):
        return clauses
    name = settled(clauses[0]).measure or ""
    definition = DEFINED.get(name) or ((metric := catalogue.find(name)) and metric.definition) or name
    for part in (part for each in given for part in each.parts or (each,)):
        if str(settled(part, True).measure) not in definition or part.has_period:
            raise unused(part, "measure")
    return [each for each in clauses if each not in given]
