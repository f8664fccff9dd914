"""Clauses that ask nothing, such as "in 2024," and "among KO and PEP", join one that does."""

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase
from tieout.domain.period import LATEST
from tieout.english.grammar.senses import says
from tieout.planner.conversation.clauses import OF_SEVERAL, asks, names_a_period, names_a_subject
from tieout.planner.outcomes import clarify, unused


def without_loose_parts(clauses: list[Phrase]) -> list[Phrase]:
    """A clause that names only companies or a period adds them to the nearest that asks something."""
    if any(each.has_value for each in clauses):  # "comparing 2025 with 2022, ..." asks for no return
        clauses = [each.but(hints=()) if "versus" in each.marks and each.slots <= {"hints", "times", "subjects"} and says(each, "a_comparison") else each for each in clauses]
    clauses = [each for n, each in enumerate(clauses) if not (each.slots == {"steps"} and any(each.steps <= other.steps for other in clauses[:n]))]  # it only repeats a word
    found = [each for each in clauses if asks(each)] or clauses[:1]
    for place, loose in enumerate(clauses):
        if asks(loose) or loose is found[0]:
            continue
        nearest = max(sum(map(asks, clauses[:place])) - 1, 0)
        lacking = [n for n, each in enumerate(found) if not (names_a_subject(each) and loose.has_subject or names_a_period(each) and loose.has_period)]
        target = nearest if nearest in lacking or not lacking else lacking[0]
        own = found[target]
        if loose.subjects and loose.times and own.subjects and own.times and loose.subjects != own.subjects:
            found.insert(target + 1, own.but(subjects=loose.subjects, times=loose.times).without("run_on"))  # "Apple in 2023 and IBM in 2024"
            continue
        if loose.subjects and own.subjects and set(loose.subjects) != set(own.subjects):
            if "run_on" in loose.marks and "owner" in own.marks and len(own.subjects) == 1 and not (own.rank or own.test or "versus" in own.marks | loose.marks or own.steps & OF_SEVERAL or "owner" in loose.marks or (metric := catalogue.find(own.measure or "")) and metric.relative):
                raise clarify("two_things", loose.subjects[0])  # "Morgan Stanley's price target for Nike"
            is_its_place = own.rank and len(own.subjects) == 1 and len(loose.subjects) > 1
            terms = {"own": own.subjects[0]} if is_its_place else {}
            subjects = tuple(dict.fromkeys([*own.subjects, *loose.subjects]))
            own, loose = (own.but(subjects=subjects, terms=own.terms | terms).marked(*([] if "sizes" in own.terms and "versus" not in loose.marks else [f"against {(own if len(loose.subjects) > len(own.subjects) == 1 and 'owner' not in own.marks else loose).subjects[0]}"])), loose.but(subjects=()))
        if "rates" in own.terms and loose.times and (year := loose.times[0].meant(True).year) and own.times and (base := own.times[0].meant(True).year) and year > base and own.terms["years"] == (0,):
            own, loose = own.but(terms=own.terms | {"years": (year - base,)}), loose.but(times=())  # "from 2025 ... in 2028"
        if loose.times and own.times and loose.times != own.times:
            times = [*own.times, *loose.times]
            is_now = [each for each in times if each.calendar != LATEST]
            if "size" in own.terms | loose.terms or "bought" in own.marks | loose.marks:
                own, times = own.marked("until_now"), is_now
            elif "run_on" in loose.marks and len(is_now) == 1:
                times = is_now  # "so far this year now"
            elif "run_on" in loose.marks and own.rank and "return" in own.hints and len(own.subjects) > 1 and "which" not in own.marks:
                found[target] = Phrase(hints=("return",), among=own, times=loose.times)  # "how did the best of 2022 do in 2023?"
                continue
            elif "run_on" in loose.marks:
                raise clarify("unknown_period", loose.said.get("times", ""))
            own, loose = own.but(times=tuple(times)), loose.but(times=())
        if not (whole := own.joined(loose.without("run_on", "unjoined").but(subjects=() if own.subjects else loose.subjects))):
            raise unused(loose, next(iter(loose.slots), "times"))
        found[target] = whole
    return found
