"""Words of a follow-up that have a sense only beside the question before: "the latter", "and net?", "its best?"."""

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase, Test, Thread
from tieout.english.grammar.senses import says
from tieout.planner.asking import is_a_test
from tieout.planner.conversation.clauses import OF_SEVERAL, as_a_figure, asks, picks_subjects, subjects_of, times_of
from tieout.planner.measures import BUNDLES, MOVES, MULTIPLES, is_of_filings, settled
from tieout.planner.outcomes import clarify, unused

_OF_ONE_KIND = (BUNDLES["margin"], ("gross_profit", "operating_income", "net_income"))
_OTHER_ENDS = {"better": "best_day", "worse": "worst_day", "highest": "high", "lowest": "low"}


def with_the_one_meant(phrase: Phrase, thread: Thread) -> Phrase:
    """ "The former", "the latter" or "the other one", of the companies that were asked about."""
    which = next(iter(phrase.marks & {"former", "latter", "other"}), None)
    last = subjects_of(thread.asked[-1]) if thread.asked else ()
    both = last if len(last) > 1 else subjects_of(thread.before[-1]) if thread.before else ()
    both = both if len(both) > 1 else tuple(thread.subjects)
    if not which or len(both) < 2 or phrase.has_subject:
        return phrase
    found = [each for each in both if each not in last] if which == "other" else [both[which == "latter"]]
    if len(found) != 1:
        raise clarify("no_subject")
    return phrase.without(which).but(subjects=tuple(found)).marked("continuing")


def with_the_period_before(clauses: list[Phrase], thread: Thread) -> list[Phrase]:
    """After 2025 "the prior year" is 2024, whatever today is."""
    if len(clauses) == 1 and thread.asked and _is_against_a_year_ago(clauses[0], thread.asked[-1]):
        return [clauses[0].but(times=()).marked("yearly", "then")]
    if not (
        clauses and thread.asked and says(new := clauses[0], "the_one_before") and (times := times_of(thread.asked[-1]))
    ):
        return clauses
    if len(clauses) == 1 and "no_year" in new.marks:
        new = new.but(times=(), terms=new.terms | {"shift": f"-{new.times[0].meant(False).form}"})
        return [new.marked("versus") if new.steps & MOVES else new]
    if any(each.meant(True).year for each in times) and any(each.meant(False).form == "trailing" for each in new.times):
        raise clarify("unknown_period", new.said["times"])  # before today, or before that year?
    return clauses


def _is_against_a_year_ago(new: Phrase, earlier: Phrase) -> bool:
    """Of a filed figure it is the same period a year before, and no day."""
    is_a_move = bool(new.steps & MOVES) and not new.has_value and says(new, "a_year_ago")
    return is_a_move and is_of_filings(settled(earlier))


def in_the_light_of(earlier: Phrase, new: Phrase, is_alone: bool) -> Phrase:
    """A follow-up's first clause, with the measure that its words mean after that question."""
    plain = settled(earlier)
    if "correcting" in new.marks and new.times and new.views == ("filings",) and is_of_filings(plain):
        new = new.without("query", "forms", "about").but(views=())  # the report is only where the figure stands
    if "in_parts" in new.marks and earlier.measure and not (new.has_value or new.has_subject):
        new = new.but(measure=earlier.measure, hints=(), steps=earlier.steps)  # "give me a breakdown"
    if kind := new.terms.get("kind"):  # "and net?"
        if not (family := next((each for each in _OF_ONE_KIND if plain.measure in each), None)):
            raise clarify("not_understood", kind)
        return (
            new.without("kind").but(measure=next(each for each in family if each.startswith(kind))).marked("correcting")
        )
    if "on" in new.marks and earlier.operator == "given":
        raise unused(new, "measure")  # the multiple that was supposed is of another figure
    if "on" in new.marks and new.measure in MULTIPLES and plain.measure in MULTIPLES.values():  # "and on sales?"
        return new.but(measure=MULTIPLES[new.measure or ""]).marked("correcting")
    if new.terms.get("dividends") == "with" and not new.has_value and is_of_filings(plain):
        return new.without("dividends").but(measure="dividends").marked("add")  # beside buybacks they are a sum paid
    if (figure := new.terms.get("figure")) and figure.unit == "shares" and asks(new):
        new = new.without("figure", "mine", "them")
        return new.but(terms=new.terms | {"size": figure})
    is_only_a_measure = is_alone and new.slots == {"measure"} and not new.marks & {"it", "them", "present"}
    if is_only_a_measure and picks_subjects(earlier) and (earlier.rank or new.measure in BUNDLES["margin"]):
        return new.marked("correcting")  # "which has the highest ROE? What about ROA?"
    return new


def with_its_measure(earlier: Phrase, new: Phrase, thread: Thread) -> Phrase:
    """The measure that a vague word stands for, or none where it only points to the earlier one."""
    is_filed = is_of_filings(settled(earlier))
    if new.operator == "given" and not new.parts[0].has_value:  # "suppose it had been 25%"
        return new.but(parts=(new.parts[0].measured_like(earlier),))
    is_of_those = "them" in new.marks and new.steps and new.measure == earlier.measure and len(thread.times) > 1
    if is_of_those or (earlier.measure in BUNDLES.get(new.measure or "", ()) and not says(new, "every_margin")):
        new = new.but(measure=None)  # "the change between those two prices", "at what margin?"
    if not new.has_value and _is_its_other_end(earlier, new, thread):
        return new.but(measure=_OTHER_ENDS[new.rank or ""], rank=None, unit=None).without("then")
    if "money" in new.hints and not is_filed:
        return new.marked("stock")  # after returns, "which lost money?" is of their holders
    if "size" in earlier.terms and new.measure == "net_income" and not new.marks & {"it", "owner"}:
        return new.but(measure=None, hints=("return",)).marked("gain")  # "what was the profit?"
    if says(new, "losing") and not new.has_value and "stock" not in new.marks and is_filed:
        return new.without(*MOVES).but(measure="net_income", sign=0)  # "how much did they lose?"
    return new


def _is_its_other_end(earlier: Phrase, new: Phrase, thread: Thread) -> bool:
    """As in "its worst day? And its best?"."""
    if earlier.measure in ("best_day", "worst_day"):
        return new.rank in ("better", "worse") and len(earlier.subjects) == 1
    is_of_one = "it" in new.marks or len({*earlier.subjects, *thread.subjects}) < 2
    return earlier.measure in ("high", "low") and new.rank in ("highest", "lowest") and is_of_one


def as_a_distance(earlier: Phrase, new: Phrase) -> Phrase | None:
    """After a level, "how far is it from there?"."""
    level = catalogue.find(earlier.measure or "")
    name = {"high": "below_high", "low": "above_low"}.get(earlier.measure or "") or (level and level.distance)
    if "from_there" in new.marks and not new.has_value:
        is_asked = earlier.measure in ("high", "low", "high_52w", "low_52w")
    else:
        is_how_far = not new.has_value and (says(new, "a_distance") or "percent" in new.marks)
        is_against_it = "against_it" in new.marks and new.measure in (None, "close")
        is_asked = bool(level and level.distance) and (is_how_far or is_against_it)
    return earlier.but(measure=name, marks=frozenset()) if is_asked else None


def as_a_comparison(earlier: Phrase, new: Phrase) -> Phrase | None:
    """ "Is Pepsi's bigger?" and "was it lower in 2023?" are held against the figure just given."""
    if not (says(new, "a_comparative") and "yes_no" in new.marks) or new.has_value or new.test:
        return None
    if "ever" in new.marks:
        raise unused(new, "ever")
    is_of_one = len(subjects_of(earlier)) == 1 and earlier.has_value and not (earlier.rank or earlier.test)
    if not is_of_one or new.steps or not (new.subjects or (new.times and times_of(earlier))):
        return None
    other = Phrase(subjects=subjects_of(earlier), times=times_of(earlier))
    own = as_a_figure(earlier).but(subjects=new.subjects or other.subjects, times=new.times or other.times, views=())
    return own.but(test=Test(str(new.rank), other)).marked("yes_no") if not earlier.parts else None


def as_a_pair(earlier: Phrase, new: Phrase, thread: Thread) -> Phrase | None:
    """ "The two combined" are the last two figures, and "add the buybacks" makes a second."""
    differ_alike = len(thread.subjects) < 3 and (len(thread.subjects) < 2) == (len(thread.times) < 2)
    if (
        new.steps & OF_SEVERAL
        and "them" in new.marks
        and not new.has_value
        and differ_alike
        and len(subjects_of(earlier)) < 2
    ):
        if earlier.operator == "list" and len(earlier.parts) == 2:
            return new.measured_like(earlier)
        if not (thread.before and thread.before[-1].has_value and earlier.has_value):
            raise clarify("no_measure")
        return new.but(operator="list", parts=(as_a_figure(thread.before[-1]), as_a_figure(earlier)))
    is_another = new.measure and earlier.measure not in (None, new.measure)
    if "add" in new.marks and is_another and not (new.has_subject or earlier.rank or earlier.test):
        parts = (as_a_figure(earlier), new.without("add", *OF_SEVERAL).but(subjects=earlier.subjects))
        steps = frozenset() if {"all", "weak_sum"} <= new.marks else new.steps & OF_SEVERAL  # "both numbers together"
        return Phrase(operator="list", parts=parts, steps=steps, subjects=earlier.subjects, said=new.said)
    return None


def is_a_part_of_all(phrase: Phrase) -> bool:
    """As "Nike's share of the total" is, which leaves unsaid who the others are."""
    if phrase.operator != "share":
        return False
    part, total = phrase.parts
    return len(part.subjects) == 1 and not part.has_value and "sum" in total.steps and not total.has_subject


def as_a_part_of_all(earlier: Phrase, new: Phrase, subjects: tuple[str, ...]) -> Phrase | None:
    if not is_a_part_of_all(new) or not set(new.parts[0].subjects) < set(subjects) or earlier.steps - OF_SEVERAL:
        return None
    part, total = new.parts
    total = total if total.has_value else total.measured_like(earlier)
    if not total.has_value or settled(total).measure in catalogue.RETURNS:
        return None
    total = total.without("weak_sum").but(subjects=subjects, times=total.times or part.times or times_of(earlier))
    return new.but(parts=(part, total))


def as_another_test(earlier: Phrase, new: Phrase) -> Phrase | None:
    """After a screen, "or a yield over 3%" lets more through."""
    if "after_or" not in new.marks or not new.test or new.has_subject or not is_a_test(earlier):
        return None
    if not (new.has_value and new.measure != earlier.measure):
        return None  # "or under 15?" tries another level
    return Phrase(operator="or", parts=(earlier, new.without("after_or")), marks=earlier.marks)
