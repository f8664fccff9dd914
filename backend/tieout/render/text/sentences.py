"""The sentences that state facts, whatever formula gave them. Answers, briefs and tracking all use these."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date

from tieout.domain import catalogue
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import CONSTANT, STEP, Fact, Listing
from tieout.domain.formula import steps
from tieout.domain.formula.naming import Namer, Title, as_of_a_flow, event_in, guidance_words, possessive
from tieout.domain.formula.relations import Sides, ends_of, identity, range_of, short_names, sides_of

MOST_TOLD = 8
MOST_TESTS = MOST_MOVES = 4
_OF_SEVERAL = {"its data": "their data", "statements for it": "statements for them"}


class Wording:
    """Its methods give clauses, of which `sentence` makes sentences. checker/named_clauses.py must read each form."""

    def __init__(self, facts: Iterable[Fact], listings: Sequence[Listing], as_of: date, shortens: bool = False) -> None:
        """`shortens`: long formulas go by short names, so the text must also have their `definitions`."""
        self.facts = {fact.id: fact for fact in facts}
        self.title = Namer(listings, as_of)
        self._as_of = as_of
        self._short_names = short_names(self.facts, self.title) if shortens else {}
        self._shortened: dict[str, list[Title]] = {}  # by measure, those that have been called by a short name

    def inputs(self, fact: Fact) -> list[Fact]:
        return [self.facts[key] for key in fact.inputs if key in self.facts]

    def spoken(self, fact: Fact) -> Title:
        """Its title as a sentence has it."""
        title = self.title(fact)
        if title.measure not in self._short_names:
            return title
        self._shortened.setdefault(title.measure, []).append(title)
        return replace(title, measure=self._short_names[title.measure], is_compound=False)

    def definitions(self) -> list[str]:
        """Of the short names used so far. A value per share needs none beside that of the whole."""
        found = []
        for measure, titles in self._shortened.items():
            if not any(measure.startswith(other) for other in self._shortened if other != measure):
                title = titles[0] if len({each.subject for each in titles}) == 1 else replace(titles[0], subject="")
                found.append(f"that {self._short_names[measure]} is {owned(title).removesuffix(',')}")
        return found

    def sentence(self, clause: str) -> str:
        """With a capital, unless it opens with a name such as eBay, and a full stop."""
        is_a_name = clause.startswith(tuple(name for name in self.title.names.values() if not name.startswith("the ")))
        return f"{clause if is_a_name else capitalized(clause)}."

    def state(self, facts: Sequence[Fact]) -> list[str]:
        """Clauses, each of which holds as many of the facts as read well together."""
        told = self._by_their_parts(facts)
        said = {identity(each) for group in told for each in (*group, *self._parts(group[0]))}
        rest = [each for each in facts if identity(each) not in said]
        # Among many figures, a growth is one more figure.
        is_few = len(told) <= (MOST_MOVES if len({each.symbol for each in facts}) == 1 else 2)
        if not is_few or (rest and any(ends_of(each, self.facts) for each in facts)):
            told, rest = [], list(facts)
        titles = list(map(self.spoken, rest))
        is_of_one_company = len({each.subject for each in titles}) == 1
        plain = [self._together(each, is_of_one_company) for each in _grouped(rest, titles, is_of_one_company)]
        related = [self._related(each) for each in told]
        return [*plain, *related] if rest and facts[0] == rest[0] else [*related, *plain]

    def _parts(self, fact: Fact) -> tuple[Fact, ...]:
        """The two figures by which a move or a gap is told."""
        sides = sides_of(fact, self.facts, self.title)
        return sides[:2] if sides else ends_of(fact, self.facts) or ()

    def _by_their_parts(self, facts: Sequence[Fact]) -> list[list[Fact]]:
        """The moves and gaps among them. A change goes with its growth, since they are one move in two units."""
        groups: dict[object, list[Fact]] = {}
        for fact in facts:
            if parts := self._parts(fact):
                is_a_move, is_a_multiple = bool(ends_of(fact, self.facts)), fact.params.get("operation") == "/"
                key = (*map(identity, parts), is_a_move, is_a_multiple, is_a_move and fact.number > 0)
                groups.setdefault(key, []).append(fact)
        return list(groups.values())

    def _related(self, facts: list[Fact], digits: int = 0) -> str:
        sizes = list(dict.fromkeys(_size(each, digits) for each in facts))
        if sides := sides_of(facts[0], self.facts, self.title):
            return self._gap(sides, " or ".join(sizes))
        return self._move(facts[0], sizes)

    def _gap(self, sides: Sides, size: str) -> str:
        link = "times" if sides.kind == "times" else steps.side_of(sides.figure, sides.base)
        return f"{self._level(sides.figure)}, {size} {link} {self._beside(sides.base, sides.figure)}"

    def _move(self, move: Fact, sizes: list[str]) -> str:
        earlier, later = self._parts(move)
        title, when = self.spoken(later), self.title(move).when
        if not move.number:
            return spaced(owned(title), self.verb(title, later), "unchanged", f"{when}, at", show(later))
        verb = "rose" if move.number > 0 else "fell"
        verb = {"rose": "would rise", "fell": "would fall"}[verb] if "supposed" in move.params else verb
        lead = f"{owned(title)} {verb} by {', or '.join(sizes)}"
        first, last = self.title(earlier).own_period, title.own_period
        year = as_of_a_flow(last)
        # A year is plainly against the year before. Any other two periods are each named.
        is_a_year = not when.startswith("from ") and year.startswith(("in fiscal ", "in the twelve months"))
        if is_a_year or not (first and last):
            when = year if is_a_year else when
            return f"{spaced(lead + ',' if sizes[1:] else lead, when)}, from {show(earlier)} to {show(later)}"
        return f"{lead}, from {show(earlier)} {first} to {show(later)} {last}"

    def _together(self, facts: list[Fact], dated: bool) -> str:
        if len(facts) == 1:
            return self.one(facts[0], dated)
        titles = list(map(self.spoken, facts))
        first, verb = titles[0], self.verb(titles[0], facts[0])
        if len({each.measure for each in titles}) > 1:
            return self._by_measure(facts[:MOST_TOLD], dated)
        if len({each.subject for each in titles}) == 1:
            told = facts if len(facts) <= MOST_TOLD else [facts[0], facts[-1]]
            return f"{owned(first)} {verb} {listed([f'{show(each)} {self.title(each).when}' for each in told])}"
        shared = self.shared_period(facts)
        return _led(shared, f"{owned(replace(first, subject=''))} {verb} {self.by_company(facts, bool(shared))}")

    def _by_measure(self, facts: list[Fact], dated: bool) -> str:
        """Of one company and one period."""
        first, said = self.title(facts[0]), list[str]()
        for fact in facts:
            title = self.spoken(fact)
            whose = replace(title, subject="it") if said and title.subject else title
            said.append(f"{owned(whose)} {self._was(title, fact)}")
        return _led(first.dated if dated else first.when, listed(said))

    def by_company(self, facts: Sequence[Fact], is_dated: bool, digits: int = 0) -> str:
        return listed(
            [
                spaced(show(fact, digits), "for", self.title(fact).subject, "" if is_dated else self.title(fact).when)
                for fact in facts[:MOST_TOLD]
            ]
        )

    def one(self, fact: Fact, dated: bool = True, digits: int = 0) -> str:
        """`digits` are shown beyond the usual ones."""
        if fact.metric == CONSTANT:
            return f"it comes to {show(fact)}"
        if self._parts(fact):
            return self._related([fact], digits)
        title = self.spoken(fact)
        if fact.params.get("end") == "middle" and (ends := range_of(fact, self.facts)):
            whole = owned(replace(title, measure=guidance_words(str(fact.params["label"]), "")))
            return f"{whole} was {show(ends[0])} to {show(ends[1])} {title.when}, with a midpoint of {midpoint(fact)}"
        if fact.unit == "date":
            when = "" if steps.is_timeless(fact) else title.when
            event = replace(title, measure=event_in(title.measure), when=when)
            return spaced(
                event.words(), self.verb(title, fact), "on" if event.measure != title.measure else "", show(fact)
            )
        return f"{owned(title)} {self._was(title, fact, digits, title.dated if dated else title.when)}"

    def _level(self, fact: Fact, digits: int = 0) -> str:
        """Under its own name, so that the clause ends with it and "above" can follow."""
        title = self.spoken(fact)
        return f"{owned(title)} {self._was(title, fact, digits, title.when)}"

    def _was(self, title: Title, fact: Fact, digits: int = 0, when: str = "") -> str:
        said = spaced(self.verb(title, fact), show(fact, digits), "" if steps.is_timeless(fact) else when)
        day = steps.day_of(fact, self.facts.values())
        return f"{said}, dated {show(day)}" if day else said

    def verb(self, title: Title, fact: Fact) -> str:
        if "supposed" in fact.params:
            return "would be"
        if not fact.end or (isinstance(fact.value, date) and fact.value >= self._as_of):
            return "is"
        return "were" if title.is_plural else "was"

    def refusal(self, metric: str, symbols: Sequence[str], reason: str) -> str:
        label = (
            "figure"
            if metric == STEP or catalogue.metric(metric).is_labelled
            else f"figure for the {catalogue.metric(metric).label}"
        )
        names = [self.title.names.get(symbol, symbol) for symbol in dict.fromkeys(symbols) if symbol]
        who = listed([*names[:MOST_TOLD], *(["others"] if names[MOST_TOLD:] else [])], "or")
        for one, several in _OF_SEVERAL.items() if names[1:] else ():
            reason = reason.replace(one, several)
        return f"no {label} is given{f' for {who}' if who else ''}: {reason}"

    def verdict(self, truth: Fact) -> list[str]:
        """The Yes or No, and then the figures that decide it."""
        tests, answer = self._tests(truth), "yes" if truth.value else "no"
        tests = self._tests(truth, deciding=True) if len(tests) > MOST_TESTS else tests
        if len(tests) <= MOST_TESTS or not all(self.title(each).subject for each in tests):
            return [answer, "; ".join(self._test(each, len(tests) == 1) for each in tests[:MOST_TOLD])]
        passed, failed = [each for each in tests if each.value], [each for each in tests if not each.value]
        return [answer, "; ".join([*self.screened(passed, "had"), *self.screened(failed, "did not have")])]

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
        side = steps.side_of(left, right)
        if is_a_level and not right.number:
            return self.one(left, is_alone, digits)
        is_plain = is_a_level and not self._parts(left)
        clause = self.one(left, is_alone, digits) if is_plain or left.metric == CONSTANT else self._level(left, digits)
        return f"{clause}, {side} {self._beside(right, left, digits)}"

    def _beside(self, fact: Fact, first: Fact, digits: int = 0) -> str:
        """The second figure of a comparison, with only so much of its name as differs from the first's."""
        if fact.metric == CONSTANT:
            return show(fact)
        own, other, value = self.spoken(fact), self.spoken(first), show(fact, digits)
        when = own.when if own.when != other.when else ""
        if own.is_constant and own.opens_with_a_figure:
            return f"the {value} for {own.measure}"
        if own.measure == other.measure and own.subject:
            return spaced("the" if own.subject == other.subject else possessive(own.subject), value, when)
        whose = replace(own, subject="it") if own.subject == other.subject != "" else own
        return spaced(owned(whose), "of", value, when)

    def shared_period(self, facts: Sequence[Fact]) -> str:
        whens = {self.title(each).when for each in facts}
        return whens.pop() if len(whens) == 1 else ""

    def screened(self, tests: list[Fact], verb: str) -> list[str]:
        """Companies that stand once each are named together. One that stands for several periods has its own clause."""
        titles, groups = list(map(self.title, tests)), dict[tuple[str, str], list[Title]]()
        is_once_each = len({each.subject for each in titles}) == len(titles)
        for title in titles:
            groups.setdefault((title.measure, title.when if is_once_each else title.subject), []).append(title)
        found = []
        for (measure, _), group in groups.items():
            subjects = list(dict.fromkeys(each.subject for each in group))
            whens = listed(list(dict.fromkeys(each.when for each in group)), "and" if verb == "had" else "or")
            is_twice_denied = verb != "had" and measure.startswith("no ")
            found.append(spaced(listed(subjects), "failed the test of" if is_twice_denied else verb, measure, whens))
        return found


def midpoint(fact: Fact, digits: int = 0) -> str:
    """That of $2.65 and $2.70 is neither $2.67 nor $2.68."""
    finer = show(fact, digits + 1)
    return finer if re.search(r"5\D*$", finer) else show(fact, digits)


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


def owned(title: Title) -> str:
    """Whose it is and what it measures, as a clause's subject."""
    words = title.words(when=False) if title.subject or title.opens_with_a_figure else f"the {title.measure}"
    has_an_open_comma = title.is_compound and ", " in title.measure and not title.measure.endswith(")")
    return f"{words}," if has_an_open_comma else words


def _size(move: Fact, digits: int = 0) -> str:
    return show(move, digits).lstrip("+-") + (" a year" if steps.is_yearly(move) else "")


def _led(when: str, clause: str) -> str:
    return f"{when}, {clause}" if when else clause


def spaced(*words: str) -> str:
    return " ".join(filter(None, words))
