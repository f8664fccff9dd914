"""Turns of phrase that several sections share."""

from collections.abc import Iterable
from itertools import groupby

from tieout.domain import catalogue
from tieout.domain.display import show, with_article
from tieout.domain.facts import Fact
from tieout.domain.formula.naming import possessive
from tieout.research.briefs.dossier import YEAR, Dossier

IT, ITS, NAME = "<it>", "<its>", "<name>"
IN_LINE = 0.05  # a multiple within a twentieth of its median is neither above nor below it


class Paragraph:
    """Names the company once, and a period only where it changes.

    In a clause, IT and ITS stand for the company. So does NAME, for a sentence that names another beside it.
    """

    def __init__(self, dossier: Dossier, name: str | None = None) -> None:
        self.sentences: list[str] = []
        self._dossier, self._name, self._when = dossier, name or dossier.name, ""
        self._is_named = False

    def add(self, fact: Fact | None, clause: str, lead: str = "") -> None:
        """Adds a sentence, which opens with the period of `fact` if that differs from the last."""
        when = self._dossier.when(fact) if fact else self._when
        text = clause if when == self._when else f"{when}, {clause}"
        text = f"{lead}: {text}" if lead else text
        if NAME in text:
            text, self._name = (
                text.replace(NAME, self._dossier.name if self._is_named else self._name),
                self._dossier.name,
            )
            self._is_named = False  # "it" could next mean either
        elif not self._is_named and (IT in text or ITS in text):
            is_possessive = ITS in text.partition(IT)[0]
            name = f"{self._name}'s" if is_possessive else self._name
            text, self._is_named = text.replace(ITS if is_possessive else IT, name, 1), True
        text = text.replace(ITS, "its").replace(IT, "it")
        self.sentences.append(
            f"{text}."
            if text.startswith(self._name) and self._name[:3] != "the"
            else self._dossier.sheet.wording.sentence(text)
        )
        self._when = "" if "; " in clause else when  # what follows a semicolon has a period of its own

    def add_whole(self, clause: str, lead: str = "") -> None:
        """Adds a sentence that names its own subject and period, after which the company is named again."""
        self.sentences.append(self._dossier.sheet.wording.sentence(f"{lead}: {clause}" if lead else clause))
        self._is_named, self._when, self._name = False, "", self._dossier.name

    def state(self, facts: Iterable[Fact | None], lead: str = "") -> None:
        """Plain facts, in the words that an answer gives them. Those that are missing are passed over."""
        for _, alike in groupby(filter(None, facts), self._dossier.when):
            first, *others = alike
            title, clause = self._dossier.sheet.wording.title(first), self._dossier.sheet.stated([first, *others])
            # The paragraph names the company and the period itself, and only where they change.
            clause = clause.replace(possessive(title.subject), ITS)
            if title.dated:
                clause = clause.removeprefix(f"{title.dated}, ").replace(f" {title.dated}", "")
            is_timeless = first.unit == "date" or catalogue.metric(first.metric).estimated
            self.add(None if is_timeless else first, clause, lead)
            lead = ""


def size(fact: Fact) -> str:
    return show(fact).lstrip("+-")


def grew(growth: Fact) -> str:
    return f"{'fell' if growth.number < 0 else 'grew'} {size(growth)}"


def label(fact: Fact) -> str:
    return catalogue.metric(fact.metric).label


def figure(fact: Fact) -> str:
    """As in "a P/E of 18.9"."""
    return f"{with_article(label(fact))} of {show(fact)}"


def counted(fact: Fact, noun: str) -> str:
    return f"{show(fact) if fact.number else 'no'} {noun}{'' if fact.number == 1 else 's'}"


def sales(revenue: Fact, growth: Fact | None) -> str:
    return f"{ITS} revenue {f'{grew(growth)} to' if growth else 'was'} {show(revenue)}"


def profit(income: Fact) -> str:
    return f"a net loss of {size(income)}" if income.number < 0 else f"net income of {show(income)}"


def return_and_benchmark(dossier: Dossier) -> tuple[Fact, Fact] | None:
    """The past year's return, and the market's over the same days. Against a price index, both are price returns."""
    benchmark = dossier.benchmark or ""
    for metric in ("price_return",) if benchmark.startswith("^") else ("total_return", "price_return"):
        if market := benchmark and dossier.get(metric, YEAR, benchmark):
            days = (market.start, market.end)
            return next(((own, market) for own in dossier.all(metric) if (own.start, own.end) == days), None)
    return None


def against_the_market(dossier: Dossier, own: Fact, market: Fact) -> str:
    other = dossier.sheet.names[market.symbol] if market.symbol.startswith("^") else market.symbol
    verb = "trailed" if own.number < market.number else "beat"
    return f"{NAME} {verb} {other}, with a {label(own)} of {show(own)} against {show(market)}"


def add_year_return(dossier: Dossier, paragraph: Paragraph) -> None:
    if pair := return_and_benchmark(dossier):
        paragraph.add(pair[0], against_the_market(dossier, *pair))
    else:
        paragraph.state([dossier.get("total_return") or dossier.get("price_return")])


def lead_multiple(dossier: Dossier) -> tuple[Fact, Fact | None] | None:
    """The first multiple that applies, with its five-year median."""
    facts = filter(None, map(dossier.get, ("pe_ratio", "ps_ratio", "pb_ratio")))
    return next(((fact, dossier.get(f"{fact.metric}_median")) for fact in facts), None)


def multiple_against_median(multiple: Fact, median: Fact | None) -> str:
    own = figure(multiple)
    if not median:
        return own
    gap = multiple.number / median.number - 1
    side = "close to" if abs(gap) < IN_LINE else "above" if gap > 0 else "below"
    return f"{own}, {side} its {label(median)} of {show(median)}"
