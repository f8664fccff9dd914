"""The facts of one period, laid out for the views to draw on."""

from collections.abc import Callable, Iterable
from copy import copy
from datetime import date

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.display import capitalized, in_currency, named
from tieout.domain.facts import Fact
from tieout.domain.formula.naming import basis_of, spoken_name
from tieout.domain.replies import Reply
from tieout.domain.symbols import UNLISTED
from tieout.render.text.sentences import Wording


class Sheet:
    def __init__(self, replies: Iterable[Reply], tickers: list[str], as_of: date) -> None:
        replies = list(replies)
        listings = list({each.symbol: each for reply in replies for each in reply.listings}.values())
        self.as_of, self._tickers = as_of, tickers
        self.headers = {
            each.symbol: each.name if each.kind in UNLISTED else named(each.name, each.symbol) for each in listings
        }
        # With their symbols, by which the checker knows them in a view's own sentences.
        self.names = {each.symbol: spoken_name(each, with_symbol=True) for each in listings}
        self.kinds = {each.symbol: each.kind for each in listings}
        self.reasons = {(gap.symbol, gap.metric): gap.reason for reply in replies for gap in reply.withheld}
        self._hold([fact for reply in replies for fact in reply.facts])
        self.wording = Wording(self.facts, listings, as_of)
        answered = {fact.symbol for fact in self.facts}
        self.symbols = [symbol for symbol in tickers if symbol in answered]

    def _hold(self, facts: list[Fact]) -> None:
        self.facts = facts
        self._first = {(fact.symbol, fact.metric): fact for fact in reversed(facts)}

    def only(self, keeps: Callable[[Fact], object]) -> "Sheet":
        """With some of its facts, and all of its symbols."""
        sheet = copy(self)
        sheet._hold(list(filter(keeps, self.facts)))
        return sheet

    def with_the_unanswered(self) -> "Sheet":
        """A symbol whose every figure is withheld still has its reasons told."""
        self.symbols = [symbol for symbol in self._tickers if symbol in self.names]
        return self

    def get(self, symbol: str, metric: str) -> Fact | None:
        return self._first.get((symbol, metric))

    def across(self, metric: str, symbols: list[str] | None = None) -> list[Fact]:
        return [fact for symbol in symbols or self.symbols if (fact := self.get(symbol, metric))]

    def among(self, metrics: Iterable[str], symbols: list[str] | None = None) -> list[Fact]:
        return [fact for metric in metrics for fact in self.across(metric, symbols)]

    def when(self, fact: Fact, as_asked: bool = False) -> str:
        """The period as it was asked for, or the real dates where the data fell short of it; and any currency."""
        if catalogue.metric(fact.metric).is_filed:
            return fiscal.describe(fact, in_full=len(self.symbols) == 1 and not as_asked)
        if fact.end and not as_asked and (catalogue.metric(fact.metric).scope == "day" or periods.is_day(fact.period)):
            words = f"on {periods.long_date(fact.end)}"
        elif fact.start and fact.end and not fact.fills_its_period(self.as_of):
            words = periods.between(fact.start, fact.end)
        else:
            words = periods.describe(fact.period, self.as_of)
        return f"{words} {in_currency(str(fact.params['in']))}" if "in" in fact.params else words

    def label(self, fact: Fact) -> str:
        """For a table's header."""
        benchmark = fact.params.get("benchmark")
        against = f" {'with' if fact.metric == 'correlation' else 'against'} {benchmark}" if benchmark else ""
        return capitalized(", ".join(filter(None, [label_of(fact) + against, basis_of(fact)])))

    def stated(self, facts: list[Fact]) -> str:
        """As the clauses of one sentence, with a period that they share said once. Empty where there are no facts."""
        if not facts:
            return ""
        first, *others = self.wording.state(facts)
        whens = {self.wording.title(fact).when for fact in facts}
        shared = f"{whens.pop()}, " if len(whens) == 1 else ""
        return "; ".join([first, *(each.removeprefix(shared) for each in others)])

    def sentences(self, *clauses: str) -> list[str]:
        return [self.wording.sentence(clause) for clause in clauses if clause]


def label_of(fact: Fact) -> str:
    return f"{catalogue.metric(fact.metric).label} {fact.params.get('of', '')}".strip()
