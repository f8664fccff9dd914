"""The facts of one period, laid out for the templates to draw on."""

from collections.abc import Callable, Iterable
from datetime import date

from tieout.domain import catalogue, fiscal, periods
from tieout.domain.display import capitalized, in_currency, named, show, with_article
from tieout.domain.facts import Fact, Listing
from tieout.domain.formula.naming import basis_of, spoken_name
from tieout.domain.replies import Reply
from tieout.domain.symbols import UNLISTED


class Sheet:
    def __init__(self, replies: Iterable[Reply], tickers: list[str], as_of: date) -> None:
        self.as_of, self._replies, self._tickers = as_of, list(replies), tickers
        self.facts: list[Fact] = []
        self.headers: dict[str, str] = {}
        self.names: dict[str, str] = {}  # as they stand in a sentence
        self.kinds: dict[str, str] = {}
        self.reasons: dict[tuple[str, str], str] = {}
        for reply in self._replies:
            self.facts += reply.facts
            self.headers |= {each.symbol: _header(each) for each in reply.listings}
            self.names |= {each.symbol: spoken_name(each, with_symbol=True) for each in reply.listings}
            self.kinds |= {each.symbol: each.kind for each in reply.listings}
            self.reasons |= {(gap.symbol, gap.metric): gap.reason for gap in reply.withheld}
        self._first = {(fact.symbol, fact.metric): fact for fact in reversed(self.facts)}
        answered = {fact.symbol for fact in self.facts}
        self.symbols = [symbol for symbol in tickers if symbol in answered]

    @classmethod
    def merged(cls, sheets: list["Sheet"]) -> "Sheet":
        return cls([reply for sheet in sheets for reply in sheet._replies], sheets[0]._tickers, sheets[0].as_of)

    def about(self, tickers: list[str]) -> "Sheet":
        return Sheet(self._replies, tickers, self.as_of)

    def only(self, keeps: Callable[[Fact], object]) -> "Sheet":
        """With some of its facts, and all of its symbols."""
        replies = [reply.model_copy(update={"facts": list(filter(keeps, reply.facts))}) for reply in self._replies]
        sheet = Sheet(replies, self._tickers, self.as_of)
        sheet.symbols = self.symbols
        return sheet

    def with_the_unanswered(self) -> "Sheet":
        """A symbol whose every figure is withheld still has its reasons told."""
        self.symbols = [symbol for symbol in self._tickers if symbol in self.names]
        return self

    def get(self, symbol: str, metric: str) -> Fact | None:
        return self._first.get((symbol, metric))

    def across(self, metric: str, symbols: list[str] | None = None) -> list[Fact]:
        return [fact for symbol in symbols or self.symbols if (fact := self.get(symbol, metric))]

    def short(self, symbol: str) -> str:
        return self.names[symbol] if self.kinds[symbol] in UNLISTED else symbol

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

    def phrase(self, fact: Fact) -> str:
        """As it follows "had": "a beta of 1.20 against SPY"."""
        metric = catalogue.metric(fact.metric)
        if level := self.level_of(fact):
            close = self.get(fact.symbol, "close")
            return f"a close{f' of {show(close)},' if close else ''} {self.distance(fact, level)}"
        if fact.metric.endswith("_count") and (event := catalogue.metrics().get(fact.metric.removesuffix("_count"))):
            counted = f"{show(fact) if fact.number else 'no'} {event.label if fact.number == 1 else event.plural}"
            return f"{counted} {fact.params.get('of', '')}".strip()
        is_a_sum = metric.is_filed and fact.unit in ("money", "price") and not metric.name.endswith("_change")
        text = (metric.phrase or f"{label_of(fact) if is_a_sum else with_article(label_of(fact))} of {{}}").format(
            show(fact)
        )
        if metric.dated_by and (day := self.get(fact.symbol, metric.dated_by)):
            # Beside the day asked about, a second "on" would read as if it were that day.
            text += f" {'dated' if metric.scope == 'day' and not metric.distance else 'on'} {show(day)}"
        return " ".join(filter(None, [text, self.against(fact), basis_of(fact)]))

    def level_of(self, fact: Fact) -> Fact | None:
        """The level from which this is the close's distance."""
        name = next(iter(catalogue.metric(fact.metric).inputs), "")
        level = self.get(fact.symbol, name)
        return level if level and catalogue.metric(name).distance == fact.metric else None

    def distance(self, fact: Fact, level: Fact) -> str:
        """As in "4.2% below its 50-day simple moving average of $261.30"."""
        side = "below" if fact.number < 0 or catalogue.metric(fact.metric).by_size else "above"
        return f"{show(fact).lstrip('+-')} {side} its {self.phrase(level).partition(' ')[2]}"

    def against(self, fact: Fact, in_full: bool = True) -> str:
        benchmark = str(fact.params.get("benchmark", ""))
        name = self.names.get(benchmark, benchmark) if in_full else benchmark
        return f"{'with' if fact.metric == 'correlation' else 'against'} {name}" if benchmark else ""

    def label(self, fact: Fact) -> str:
        """For a table's header."""
        label = " ".join(filter(None, [label_of(fact), self.against(fact, in_full=False)]))
        return capitalized(", ".join(filter(None, [label, basis_of(fact)])))

    def sentence(self, text: str) -> str:
        """With a capital, unless it opens with a name such as eBay, and a full stop."""
        return f"{text if text.startswith(tuple(self.headers.values())) else capitalized(text)}."


def label_of(fact: Fact) -> str:
    return f"{catalogue.metric(fact.metric).label} {fact.params.get('of', '')}".strip()


def _header(listing: Listing) -> str:
    return listing.name if listing.kind in UNLISTED else named(listing.name, listing.symbol)
