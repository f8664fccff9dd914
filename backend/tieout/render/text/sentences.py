"""The sentences that state facts, whatever formula gave them. Answers, briefs and tracking all use these."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import groupby

from tieout.domain import catalogue
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import CONSTANT, Fact, Listing
from tieout.domain.formula import steps
from tieout.domain.formula.naming import ORDINALS, Namer, Title, base_of, extreme, possessive
from tieout.domain.replies import Selection

MOST_TOLD = 8
MOST_TESTS = 4
_PLURAL = re.compile(r"[a-z &-]*[a-rt-z]s")


class Wording:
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
        if (
            len(facts) == 2
            and base_of(facts[0], self.facts)
            and self._values(facts[0]) == self._values(facts[1])
            and facts[1].number
        ):
            return [f"{self.one(facts[0])}, or by {self._size(facts[1])}"]
        if len(facts) == 1 or (len(facts) <= 2 and all(base_of(each, self.facts) for each in facts)):
            return list(map(self.one, facts))
        titles = {fact.id: self.title(fact) for fact in facts}
        subjects, measures = ({getattr(each, part) for each in titles.values()} for part in ("subject", "measure"))
        groups: dict[object, list[Fact]] = {}
        for fact in facts:
            title = titles[fact.id]
            several_periods = (
                len({each.when for each in titles.values() if each.words(when=False) == title.words(when=False)}) > 1
            )
            key = (title.subject, title.measure) if several_periods else (title.subject, title.when)
            groups.setdefault(title.measure if len(subjects) > 1 and not several_periods else key, []).append(fact)
        return [self._together(each, len(subjects) == 1 and len(measures) > 1) for each in groups.values()]

    def _together(self, facts: list[Fact], dated: bool) -> str:
        titles = list(map(self.title, facts))
        first, pairs = titles[0], list(zip(titles, facts, strict=True))
        if len(facts) == 1:
            return self.one(facts[0], dated)
        if len({each.measure for each in titles}) > 1:
            rest = [
                f"{'its' if title.subject else 'the'} {title.measure} {self._was(title, fact)}"
                for title, fact in pairs[1:MOST_TOLD]
            ]
            lead = f"{first.dated if dated else first.when}, " if first.when else ""
            return lead + listed([f"{_owned(first)} {self._was(first, facts[0])}", *rest])
        if len({each.subject for each in titles}) == 1:
            told = pairs if len(pairs) <= MOST_TOLD else [pairs[0], pairs[-1]]
            return f"{_owned(first)} {self._verb(first, facts[0])} {listed([f'{show(fact)} {title.when}' for title, fact in told])}"
        shared = first.when if len({each.when for each in titles}) == 1 else ""
        lead = f"{shared}, " if shared else ""
        return f"{lead}the {first.measure} {self._verb(first, facts[0])} {self._by_company(facts, bool(shared))}"

    def _by_company(self, facts: Sequence[Fact], is_dated: bool) -> str:
        titles = ((self.title(fact), fact) for fact in facts[:MOST_TOLD])
        return listed(
            [f"{show(fact)} for {title.subject} {'' if is_dated else title.when}".strip() for title, fact in titles]
        )

    def one(self, fact: Fact, dated: bool = True, digits: int = 0) -> str:
        title = self.title(fact)
        when = title.dated if dated else title.when
        if (later := base_of(fact, self.facts)) and fact.number:
            earlier, moved = self.inputs(fact)[0], self.title(later)
            verb = "rose" if fact.number > 0 else "fell"
            return f"{_owned(moved)} {verb} by {self._size(fact, digits)} {title.when}, from {show(earlier)} to {show(later)}"
        comma = "," if title.is_compound and ", " in title.measure and "(" not in title.measure else ""
        return f"{_owned(title)}{comma} {self._was(title, fact, digits, when)}"

    def _values(self, move: Fact) -> list[tuple[object, ...]]:
        return [(each.symbol, each.end, each.value) for each in self.inputs(move)]

    @staticmethod
    def _size(move: Fact, digits: int = 0) -> str:
        return show(move, digits).lstrip("+-") + (" a year" if steps.is_yearly(move) else "")

    def _was(self, title: Title, fact: Fact, digits: int = 0, when: str = "") -> str:
        metric = catalogue.metric(fact.metric)
        if fact.unit == "date" and metric.scope != "window":
            when = ""
        days = (
            each
            for each in self.facts.values()
            if (each.metric, each.symbol, each.period) == (metric.dated_by, fact.symbol, fact.period)
        )
        day = next(days, None) if metric.dated_by else None
        return f"{self._verb(title, fact)} {show(fact, digits)} {when}".strip() + (
            f", dated {show(day)}" if day else ""
        )

    def _verb(self, title: Title, fact: Fact) -> str:
        if "supposed" in fact.params:
            return "would be"
        if isinstance(fact.value, date) and fact.value >= self._as_of:
            return "is"
        return "were" if _PLURAL.fullmatch(title.measure) and catalogue.metric(fact.metric).item else "was"

    def verdict(self, truth: Fact) -> list[str]:
        """The Yes or No, and then the figures that decide it."""
        tests = self._tests(truth)
        if len(tests) > MOST_TESTS:
            tests = [each for each in tests if each.value == truth.value][:MOST_TESTS] or tests[:MOST_TESTS]
        return ["yes" if truth.value else "no", "; ".join(self._test(each, len(tests) == 1) for each in tests)]

    def _tests(self, truth: Fact) -> list[Fact]:
        inputs = self.inputs(truth)
        return [truth] if inputs[0].unit != "truth" else [test for each in inputs for test in self._tests(each)]

    def _test(self, test: Fact, is_alone: bool) -> str:
        left, right = sorted(self.inputs(test), key=lambda each: each.metric == CONSTANT)
        digits = digits_that_tell(left, right)
        clause = self.one(left, is_alone and right.metric == CONSTANT, digits)
        if right.metric == CONSTANT and not right.number:
            return clause
        side = steps.side_of(left, right)
        if base_of(left, self.facts):  # "above" would seem to be said of the level that the clause ends with
            clause = f"{_owned(self.title(left))} {self._was(self.title(left), left, digits, self.title(left).when)}"
        if right.metric == CONSTANT:
            return f"{clause}, {side} {show(right)}"
        own, other = self.title(left), self.title(right)
        whose = "its" if other.subject == own.subject != "" else possessive(other.subject) if other.subject else "the"
        what = "" if other.measure == own.measure and whose not in ("its", "the") else f"{other.measure} of "
        return f"{clause}, {side} {whose} {what}{show(right, digits)} {other.when if other.when != own.when else ''}".strip()

    def selection(self, selection: Selection, is_of_all: bool) -> tuple[list[str], list[str]]:
        """The clauses that say who was chosen, and those that tell of the rest."""
        chosen, others = ([self.facts[key] for key in keys] for keys in (selection.chosen, selection.others))
        if selection.ranking:
            return self._ranking(self.facts[selection.ranking], chosen, others, selection.of == "periods")
        if not chosen and len({self.title(each).measure for each in others}) == 1 and selection.of == "subjects":
            title = self.title(others[0])
            return [
                f"none of {'them' if is_of_all else 'those that could be judged'} had {title.measure} {self._shared(others)}".strip()
            ], []
        passed, failed = self._screened(chosen, "had"), self._screened(others, "did not have")
        if len(passed) == len(failed) == 1 and self.title(chosen[0]).words(False) == self.title(others[0]).words(False):
            failed = [f"{listed([self.title(each).subject for each in others])} did not"]
        return (
            (["; ".join(passed)], failed if len(others) <= MOST_TOLD else []) if chosen else (["; ".join(failed)], [])
        )

    def _shared(self, facts: Sequence[Fact]) -> str:
        whens = {self.title(each).when for each in facts}
        return whens.pop() if len(whens) == 1 else ""

    def _screened(self, truths: list[Fact], verb: str) -> list[str]:
        found = []
        for measure, alike in groupby(
            sorted(truths, key=lambda each: self.title(each).measure), lambda each: self.title(each).measure
        ):
            titles = list(map(self.title, facts := list(alike)))
            subjects = list(dict.fromkeys(each.subject for each in titles))
            whens = listed([each.when for each in titles]) if len(subjects) == 1 else self._shared(facts)
            found.append(f"{listed(subjects)} {verb} {measure} {whens}".strip())
        return found

    def _ranking(
        self, ranking: Fact, chosen: list[Fact], others: list[Fact], of_periods: bool
    ) -> tuple[list[str], list[str]]:
        first, title, place = chosen[0], self.title(chosen[0]), int(ranking.number)
        if (
            len(chosen) + len(others) == 1
            or place > len(ORDINALS)
            or len({self.title(each).measure for each in (*chosen, *others)}) > 1
        ):
            return self.state(chosen), self.state(others[:MOST_TOLD]) if others else []
        digits = next((n for n in range(3) if show(first, n) != show([*chosen, *others][1], n)), 0)
        word, shared = (
            ORDINALS[place - 1] + extreme(first, str(ranking.params["first"])),
            self._shared([*chosen, *others]),
        )
        if of_periods:
            lead = f"{_owned(title)} {self._verb(title, first)} {word} {title.when}, at {show(first, digits)}"
            rest = [f"{show(each)} {self.title(each).when}" for each in chosen[1:MOST_TOLD]]
        else:
            lead = (
                f"{title.subject} had the {word} {title.measure} {title.when}".strip() + f", at {show(first, digits)}"
            )
            rest = [
                f"{self.title(each).subject} at {show(each)} {'' if shared else self.title(each).when}".strip()
                for each in chosen[1:MOST_TOLD]
            ]
        told = [f"it was {self._by_company(others[:4], bool(shared))}"] if others and not of_periods else []
        if told and len(others) == 1:
            told = [
                f"it was {show(others[0], digits)} for {self.title(others[0]).subject} {'' if shared else self.title(others[0]).when}".strip()
            ]
        return [f"{lead}, followed by {listed(rest)}" if rest else lead], told


def digits_that_tell(figure: Fact, other: Fact) -> int:
    """The extra digits with which two differ: one that misses 70% by a hair is not printed as 70.0%."""
    like = figure.model_copy(update={"value": other.value}) if other.metric == CONSTANT else other
    return next((extra for extra in range(4) if show(figure, extra) != show(like, extra)), 0)


def _owned(title: Title) -> str:
    return title.words(when=False) if title.subject else f"the {title.measure}"
