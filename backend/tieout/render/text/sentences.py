"""The sentences that state facts, whatever formula gave them. Answers, briefs and tracking all use these."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from tieout.domain import catalogue
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import CONSTANT, STEP, Fact, Listing
from tieout.domain.formula import steps
from tieout.domain.formula.naming import Namer, Title, ends_of, event_in, extreme, nth, possessive
from tieout.domain.replies import Selection

MOST_TOLD = 8
MOST_TESTS = MOST_RUNNERS_UP = 4
_PLURAL = re.compile(r"[a-z &-]*[a-rt-z]s")
Clauses = tuple[list[str], list[str]]  # those that say who was chosen, and those that tell of the rest


class Wording:
    """Its methods give clauses, of which `sentence` makes sentences. checker/named_facts.py must read each form."""

    def __init__(self, facts: Iterable[Fact], listings: Sequence[Listing], as_of: date) -> None:
        self.facts = {fact.id: fact for fact in facts}
        self.title = Namer(listings, as_of)
        self._as_of = as_of

    def inputs(self, fact: Fact) -> list[Fact]:
        return [self.facts[key] for key in fact.inputs if key in self.facts]

    def sentence(self, clause: str) -> str:
        """With a capital, unless it opens with a name such as eBay, and a full stop."""
        is_a_name = clause.startswith(tuple(name for name in self.title.names.values() if not name.startswith("the ")))
        return f"{clause if is_a_name else capitalized(clause)}."

    def state(self, facts: Sequence[Fact]) -> list[str]:
        """Clauses, each of which holds as many of the facts as read well together."""
        if len(facts) == 2 and self._are_one_move(*facts):
            return [f"{self.one(facts[0])}, or by {_size(facts[1])}"]
        if len(facts) <= 2 and all(ends_of(each, self.facts) for each in facts):
            return list(map(self.one, facts))
        titles = list(map(self.title, facts))
        is_of_one_company = len({each.subject for each in titles}) == 1
        return [self._together(each, is_of_one_company) for each in _grouped(facts, titles, is_of_one_company)]

    def _are_one_move(self, one: Fact, other: Fact) -> bool:
        """In two units, as a change and its growth are."""
        ends = [[(end.symbol, end.end, end.value) for end in ends_of(each, self.facts) or ()] for each in (one, other)]
        return bool(ends[0]) and ends[0] == ends[1] and one.number * other.number > 0

    def _together(self, facts: list[Fact], dated: bool) -> str:
        if len(facts) == 1:
            return self.one(facts[0], dated)
        titles = list(map(self.title, facts))
        first, verb = titles[0], self._verb(titles[0], facts[0])
        if len({each.measure for each in titles}) > 1:
            return self._by_measure(facts[:MOST_TOLD], dated)
        if len({each.subject for each in titles}) == 1:
            told = facts if len(facts) <= MOST_TOLD else [facts[0], facts[-1]]
            return f"{_owned(first)} {verb} {listed([f'{show(each)} {self.title(each).when}' for each in told])}"
        shared = self._shared(facts)
        return _led(shared, f"{_owned(replace(first, subject=''))} {verb} {self._by_company(facts, bool(shared))}")

    def _by_measure(self, facts: list[Fact], dated: bool) -> str:
        """Of one company and one period."""
        first, said = self.title(facts[0]), list[str]()
        for fact in facts:
            title = self.title(fact)
            owned = _owned(replace(title, subject="it") if said and title.subject else title)
            said.append(f"{owned} {self._was(title, fact)}")
        return _led(first.dated if dated else first.when, listed(said))

    def _by_company(self, facts: Sequence[Fact], is_dated: bool, digits: int = 0) -> str:
        return listed(
            [
                _spaced(show(fact, digits), "for", self.title(fact).subject, "" if is_dated else self.title(fact).when)
                for fact in facts[:MOST_TOLD]
            ]
        )

    def one(self, fact: Fact, dated: bool = True, digits: int = 0) -> str:
        """`digits` are shown beyond the usual ones."""
        if fact.metric == CONSTANT:
            return f"it comes to {show(fact)}"
        title = self.title(fact)
        if fact.unit == "date":
            when = "" if steps.is_timeless(fact) else title.when
            event = replace(title, measure=event_in(title.measure), when=when)
            return _spaced(
                event.words(), self._verb(title, fact), "on" if event.measure != title.measure else "", show(fact)
            )
        if (ends := ends_of(fact, self.facts)) and fact.number:
            verb = "rose" if fact.number > 0 else "fell"
            verb = {"rose": "would rise", "fell": "would fall"}[verb] if "supposed" in fact.params else verb
            move = _spaced(_owned(self.title(ends[1])), verb, "by", _size(fact, digits), title.when)
            return f"{move}, from {show(ends[0])} to {show(ends[1])}"
        return f"{_owned(title)} {self._was(title, fact, digits, title.dated if dated else title.when)}"

    def _was(self, title: Title, fact: Fact, digits: int = 0, when: str = "") -> str:
        said = _spaced(self._verb(title, fact), show(fact, digits), "" if steps.is_timeless(fact) else when)
        day = steps.day_of(fact, self.facts.values())
        return f"{said}, dated {show(day)}" if day else said

    def _verb(self, title: Title, fact: Fact) -> str:
        if "supposed" in fact.params:
            return "would be"
        if not fact.end or (isinstance(fact.value, date) and fact.value >= self._as_of):
            return "is"
        own = self.inputs(fact)[0] if steps.operation_of(fact) in ("sum", "mean", "median") else fact
        is_a_sum = catalogue.metric(own.metric).item or own.metric in catalogue.KINDS_OF_DIVIDEND
        is_plural = _PLURAL.fullmatch(title.measure) and is_a_sum and not title.is_compound
        return "were" if is_plural else "was"

    def refusal(self, metric: str, symbols: Sequence[str], reason: str) -> str:
        label = "figure" if metric == STEP else f"figure for the {catalogue.metric(metric).label}"
        names = [self.title.names.get(symbol, symbol) for symbol in dict.fromkeys(symbols) if symbol]
        who = listed([*names[:MOST_TOLD], *(["others"] if names[MOST_TOLD:] else [])], "or")
        return f"no {label} is given{f' for {who}' if who else ''}: {reason}"

    def verdict(self, truth: Fact) -> list[str]:
        """The Yes or No, and then the figures that decide it."""
        tests, answer = self._tests(truth), "yes" if truth.value else "no"
        tests = self._tests(truth, deciding=True) if len(tests) > MOST_TESTS else tests
        if len(tests) <= MOST_TESTS or not all(self.title(each).subject for each in tests):
            return [answer, "; ".join(self._test(each, len(tests) == 1) for each in tests[:MOST_TOLD])]
        passed, failed = [each for each in tests if each.value], [each for each in tests if not each.value]
        return [answer, "; ".join([*self._screened(passed, "had"), *self._screened(failed, "did not have")])]

    def _tests(self, truth: Fact, deciding: bool = False) -> list[Fact]:
        inputs = self.inputs(truth)
        if inputs[0].unit != "truth":
            return [truth]
        if deciding and steps.operation_of(truth) != "not":
            inputs = [each for each in inputs if each.value == truth.value]
        return [test for each in inputs for test in self._tests(each, deciding)]

    def _test(self, test: Fact, is_alone: bool) -> str:
        left, right = sorted(self.inputs(test), key=lambda each: each.metric == CONSTANT)
        digits, is_a_level = digits_that_tell(left, right), right.metric == CONSTANT
        clause, own, side = (
            self.one(left, is_alone and is_a_level, digits),
            self.title(left),
            steps.side_of(left, right),
        )
        if is_a_level and not right.number:
            return clause
        if ends_of(left, self.facts):  # "above" would seem to be said of the level that the clause ends with
            clause = f"{_owned(own)} {self._was(own, left, digits, own.when)}"
        if is_a_level:
            return f"{clause}, {side} {show(right)}"
        other = self.title(right)
        if other.measure == own.measure and other.subject not in ("", own.subject):
            whose = possessive(other.subject)
        else:
            whose = f"{_owned(replace(other, subject='it') if other.subject == own.subject != '' else other)} of"
        return _spaced(f"{clause},", side, whose, show(right, digits), other.when if other.when != own.when else "")

    def selection(self, selection: Selection, is_of_all: bool) -> Clauses:
        """`is_of_all`: no member was left out for lack of data."""
        chosen, others = ([self.facts[key] for key in keys] for keys in (selection.chosen, selection.others))
        if selection.ranking:
            return self._ranking(self.facts[selection.ranking], chosen, others, selection.of == "periods")
        if not chosen:
            return [self._none_passed(others, selection.of == "subjects", is_of_all)], []
        passed, failed = self._screened(chosen, "had"), self._screened(others, "did not have")
        if len(passed) == len(failed) == 1 and len({self.title(each).words(False) for each in (*chosen, *others)}) == 1:
            failed = [f"{listed([self.title(each).subject for each in others])} did not"]
        return ["; ".join(passed)], failed if len(others) <= MOST_TOLD else []

    def _none_passed(self, tests: list[Fact], of_subjects: bool, is_of_all: bool) -> str:
        if not of_subjects or len({self.title(each).measure for each in tests}) > 1:
            return "; ".join(self._screened(tests, "did not have"))
        who = "them" if is_of_all else "those that could be judged"
        return _spaced("none of", who, "had", self.title(tests[0]).measure, self._shared(tests))

    def _shared(self, facts: Sequence[Fact]) -> str:
        whens = {self.title(each).when for each in facts}
        return whens.pop() if len(whens) == 1 else ""

    def _screened(self, tests: list[Fact], verb: str) -> list[str]:
        """Companies that stand once each are named together. One that stands for several periods has its own clause."""
        titles, groups = list(map(self.title, tests)), dict[tuple[str, str], list[Title]]()
        is_once_each = len({each.subject for each in titles}) == len(titles)
        for title in titles:
            groups.setdefault((title.measure, "" if is_once_each else title.subject), []).append(title)
        found = []
        for (measure, _), group in groups.items():
            subjects, whens = (
                list(dict.fromkeys(getattr(each, part) for each in group)) for part in ("subject", "when")
            )
            found.append(_spaced(listed(subjects), verb, measure, "" if subjects[1:] and whens[1:] else listed(whens)))
        return found

    def _ranking(self, ranking: Fact, chosen: list[Fact], others: list[Fact], of_periods: bool) -> Clauses:
        first, everyone = chosen[0], [*chosen, *others]
        titles = list(map(self.title, everyone))
        if len(everyone) == 1 or len({each.measure for each in titles}) > 1 or not titles[0].subject:
            rest = [each for each in others[:MOST_TOLD] if each.metric != CONSTANT]
            return list(map(self.one, chosen[:MOST_TOLD])), self.state(rest)
        is_tied = any(each.value == first.value for each in everyone[1:])
        place = f"{'joint ' if is_tied else ''}{nth(int(ranking.number))}{extreme(first, str(ranking.params['first']))}"
        title, digits, is_dated = titles[0], digits_that_tell(first, everyone[1]), bool(self._shared(everyone))
        if of_periods and len({each.subject for each in titles}) == 1:
            lead = _spaced(_owned(title), self._verb(title, first), place, title.when)
            following = [f"{show(each)} {self.title(each).when}" for each in chosen[1:MOST_TOLD]]
            rest_told = []
        else:
            lead = _spaced(title.subject, "had the", place, title.measure, title.when)
            following = [
                _spaced(self.title(each).subject, "at", show(each), "" if is_dated else self.title(each).when)
                for each in chosen[1:MOST_TOLD]
            ]
            runners_up = self._by_company(others[:MOST_RUNNERS_UP], is_dated, digits if len(others) == 1 else 0)
            rest_told = [f"it was {runners_up}"] if others and len(chosen) <= MOST_TOLD else []
        lead = f"{lead}, at {show(first, digits)}"
        return [f"{lead}, followed by {listed(following)}" if following else lead], rest_told


def digits_that_tell(figure: Fact, other: Fact) -> int:
    """The extra digits with which two differ: one that misses 70% by a hair is not printed as 70.0%."""
    like = figure.model_copy(update={"value": other.value}) if other.metric == CONSTANT else other
    return next((extra for extra in range(4) if show(figure, extra) != show(like, extra)), 0)


def _grouped(facts: Sequence[Fact], titles: list[Title], is_of_one_company: bool) -> list[list[Fact]]:
    """One figure through time goes together; else one measure across companies, or one company's period."""
    whens: dict[tuple[str, str], set[str]] = {}
    for title in titles:
        whens.setdefault((title.subject, title.measure), set()).add(title.when)
    groups: dict[object, list[Fact]] = {}
    for fact, title in zip(facts, titles, strict=True):
        key: object = title.measure
        if title.is_constant or not title.when:
            key = title.measure if title.subject and not is_of_one_company else fact.id
        elif len(whens[title.subject, title.measure]) > 1:
            key = (title.subject, title.measure)
        elif is_of_one_company:
            key = fact.id if fact.unit == "date" else ("", title.when)
        groups.setdefault(key, []).append(fact)
    return list(groups.values())


def _owned(title: Title) -> str:
    """Whose it is and what it measures, as a clause's subject."""
    words = title.words(when=False) if title.subject or title.opens_with_a_figure else f"the {title.measure}"
    has_an_open_comma = title.is_compound and ", " in title.measure and not title.measure.endswith(")")
    return f"{words}," if has_an_open_comma else words


def _size(move: Fact, digits: int = 0) -> str:
    return show(move, digits).lstrip("+-") + (" a year" if steps.is_yearly(move) else "")


def _led(when: str, clause: str) -> str:
    return f"{when}, {clause}" if when else clause


def _spaced(*words: str) -> str:
    return " ".join(filter(None, words))
