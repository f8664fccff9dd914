"""The clauses that tell how a screen or a ranking divided a set."""

from tieout.domain.display import listed, show
from tieout.domain.facts import CONSTANT, Fact
from tieout.domain.formula.naming import comparative, extreme, nth
from tieout.domain.replies import Selection
from tieout.render.text.sentences import MOST_TOLD, Wording, digits_that_tell, owned, spaced

MOST_RUNNERS_UP = 4
Clauses = tuple[list[str], list[str]]  # those that say who was chosen, and those that tell of the rest


def told(wording: Wording, selection: Selection, is_of_all: bool) -> Clauses:
    """`is_of_all`: no member was left out for lack of data."""
    chosen, others = ([wording.facts[key] for key in keys] for keys in (selection.chosen, selection.others))
    if selection.ranking:
        return _ranking(wording, wording.facts[selection.ranking], chosen, others, selection.of == "periods")
    if not chosen:
        return [_none_passed(wording, others, selection.of == "subjects", is_of_all)], []
    passed, failed = wording.screened(chosen, "had"), wording.screened(others, "did not have")
    titles = list(map(wording.title, (*chosen, *others)))
    if titles[0].measure.startswith("no "):  # after "had no net loss", "did not" would be a double negative
        failed = []
    elif len(passed) == len(failed) == 1 and len({each.words(subject=False) for each in titles}) == 1:
        failed = [f"{listed([wording.title(each).subject for each in others])} did not"]
    return ["; ".join(passed)], failed if len(others) <= MOST_TOLD else []


def _none_passed(wording: Wording, tests: list[Fact], of_subjects: bool, is_of_all: bool) -> str:
    if not of_subjects or len({wording.title(each).measure for each in tests}) > 1:
        return "; ".join(wording.screened(tests, "did not have"))
    who = "them" if is_of_all else "those that could be judged"
    measure = wording.title(tests[0]).measure
    verb = "passed the test of" if measure.startswith("no ") else "had"
    return spaced("none of", who, verb, measure, wording.shared_period(tests))


def _ranking(wording: Wording, ranking: Fact, chosen: list[Fact], others: list[Fact], of_periods: bool) -> Clauses:
    first, everyone = chosen[0], [*chosen, *others]
    titles = list(map(wording.title, everyone))
    if len(everyone) == 1 or len({each.measure for each in titles}) > 1 or not titles[0].subject:
        rest = [each for each in others[:MOST_TOLD] if each.metric != CONSTANT]
        return list(map(wording.one, chosen[:MOST_TOLD])), wording.state(rest)
    tie = "joint " if any(each.value == first.value for each in everyone[1:]) else ""
    end, digits = extreme(first, str(ranking.params["first"])), digits_that_tell(first, everyone[1])
    title, place = wording.spoken(first), f"{tie}{nth(int(ranking.number))}{end}"
    if of_periods and len({each.subject for each in titles}) == 1:
        lead = f"{spaced(owned(title), wording.verb(title, first), place, title.when)}, at {show(first, digits)}"
        return [_followed(lead, [f"{show(each)} {wording.title(each).when}" for each in chosen[1:MOST_TOLD]])], []
    is_dated, is_of_two = bool(wording.shared_period(everyone)), len(everyone) == 2 and place == end
    lead = spaced(title.subject, "had the", comparative(end) if is_of_two else place, title.measure, title.when)
    lead = f"{lead}, at {show(first, digits)}"
    if is_of_two:
        return [f"{lead}, against {wording.by_company(everyone[1:], is_dated, digits)}"], []
    following = [
        spaced(wording.title(each).subject, "at", show(each), "" if is_dated else wording.title(each).when)
        for each in chosen[1:MOST_TOLD]
    ]
    runners_up = wording.by_company(others[:MOST_RUNNERS_UP], is_dated, digits if len(others) == 1 else 0)
    rest_told = f"{'they were' if title.is_plural else 'it was'} {runners_up}"
    return [_followed(lead, following)], [rest_told] if others and len(chosen) <= MOST_TOLD else []


def _followed(lead: str, following: list[str]) -> str:
    return f"{lead}, followed by {listed(following)}" if following else lead
