"""A portfolio as a question states it: sizes, cash, rebalancing and a benchmark."""

import re

from tieout.domain import catalogue
from tieout.domain.request import AnalysisRequest, Holding, Rebalancing
from tieout.english.spans import Figure, Term
from tieout.planner import sums
from tieout.planner.outcomes import clarify
from tieout.planner.question import Question
from tieout.planner.subjects import THE_MARKET, Subjects

_BEFORE_A_BENCHMARK = re.compile(
    r"\b(?:vs\.?|versus|against|than|beat(?:s|en|ing)?|(?:out|under)perform\w*|trail\w*|lag\w*"
    r"|benchmark(?:ed)?(?: of| is| to|:)?"
    r"|compared? (?:\w+ ){0,3}?(?:to|with)|relative to|next to|(?:beta|correlat\w+) (?:to|with))"
    r"(?: just| simply| holding| buying| owning| the)* $",
    re.I,
)
_TO_ITS_SHARES = re.compile(r" (?:(?:shares?|units?) )?(?:(?:of|in) )?(?:the )?", re.I)
_FREQUENCIES: dict[Rebalancing, str] = {
    "half-yearly": r"semi-?annual|twice a year|half[- ]year|(?:six|6) months",
    "daily": r"daily|(?:every|each) day",
    "weekly": r"weekly|(?:every|each|a) week",
    "quarterly": r"quarterly|(?:every|each|a) quarter|every (?:three|3) months",
    "monthly": r"monthly|(?:every|each|a) month",
    "yearly": r"annual|yearly|(?:every|each|a) year|year[- ]end",
}
EQUAL_WEIGHTS = "No weights were given, so the holdings are weighted equally."
TWO_PORTFOLIOS = 1.5  # weights that add up to more are not one portfolio's


def benchmark_among(question: Question, subjects: Subjects) -> str | None:
    for mention in subjects.mentions:
        if _BEFORE_A_BENCHMARK.search(question.text, max(0, mention.start - 60), mention.start):
            return mention.symbol
    return THE_MARKET if THE_MARKET in subjects.symbols and question.has("market") else None


def share_counts(question: Question, subjects: Subjects) -> dict[str, Figure]:
    """As in "10 shares of Apple and 5 of Microsoft"."""
    counts: dict[str, Figure] = {}
    for mention in subjects.mentions:
        before = [span for span in question.spans if span.end <= mention.start and not isinstance(span, Term)][-1:]
        if before and isinstance(figure := before[0], Figure) and figure.unit == "plain" and 0 < figure.value < 1e12:
            gap = question.text[figure.end : mention.start]
            is_counted = question.has("shares", "owns", "topic:portfolio") and (
                "in" not in gap.split() or "share" in gap
            )
            counts |= {mention.symbol: figure} if is_counted and _TO_ITS_SHARES.fullmatch(gap) else {}
    is_a_split = not question.has("shares") and sum(figure.value for figure in counts.values()) == 100
    is_held = len(counts) > 1 or (
        question.has("shares") and re.search(r"\b(?:worth|income|dividends?|own|hold|have)\b", question.text, re.I)
    )
    return (
        counts
        if is_held and len(counts) >= len(subjects.symbols) - 1 and not is_a_split and "bought" not in question.text
        else {}
    )


def cash_of(question: Question) -> Figure | None:
    for term in (term for term in question.terms if term.metric == "cash"):
        figure, gap = question.before(term)
        if isinstance(figure, Figure) and figure.unit == "percent" and 0 < figure.value < 1 and gap in (" ", " in "):
            return figure
    return None


def add_portfolio(request: AnalysisRequest, question: Question, subjects: Subjects) -> list[Figure]:
    """Returns the figures that it used."""
    if "portfolio" not in request.topics:
        return []
    request.rebalancing = _rebalancing(request, question)
    _add_standing(request, question)
    if request.from_holdings:
        return []
    counts, cash = share_counts(question, subjects), cash_of(question)
    sizes, figures = sums.holdings(question, subjects)
    if counts and not sizes:
        request.holdings = [Holding(symbol=symbol, shares=figure.value) for symbol, figure in counts.items()]
    elif len({figure.currency for figure in figures} - {None}) > 1:
        request.holdings = [
            Holding(symbol=symbol, value=figure.value, currency=figure.currency)
            for symbol, figure in zip(sizes, figures, strict=False)
        ]
        request.weights, request.amount, request.amount_currency = {}, None, None
    elif cash and len(request.tickers) == 1:
        request.weights = {request.tickers[0]: 1 - cash.value}
    request.cash_weight = cash.value if cash else None
    _settle_members(request, question, subjects)
    alone = [figure for figure in question.reading.all(Figure) if cash and figure.value in request.weights.values()]
    return [*counts.values(), *filter(None, [cash]), *alone]


def _add_standing(request: AnalysisRequest, question: Question) -> None:
    """What it is worth, what it pays, and how it is spread."""
    found = [name for name in request.metrics if catalogue.metric(name).topic != "dividends"]
    if question.has("topic:dividends") or found != request.metrics:
        found.insert(0, "dividend_income" if re.search(r"\bhow much\b", question.text, re.I) else "portfolio_yield")
    elif re.search(r"\b(?:worth|value)\b", question.text, re.I) and not request.amount and not request.periods:
        found = ["holding_value", *(name for name in found if catalogue.metric(name).topic == "portfolio")]
    request.metrics = list(dict.fromkeys([*found, *["largest_weight", "sector_weight"] * question.has("diversified")]))


def _settle_members(request: AnalysisRequest, question: Question, subjects: Subjects) -> None:
    sized = [*request.weights, *(each.symbol for each in request.holdings)]
    benchmark = benchmark_among(question, subjects)
    if benchmark in sized and len(sized) > 2 and question.has("equal"):
        sized.remove(benchmark)
        request.weights = dict.fromkeys(sized, 1 / len(sized))
    if any(weight < 0 for weight in request.weights.values()):
        raise clarify("short_position")
    if sized and sum(each.value for each in question.reading.all(Figure) if each.unit == "percent") > TWO_PORTFOLIOS:
        raise clarify("two_portfolios")
    if sized and (unsized := [symbol for symbol in request.tickers if symbol not in sized and symbol != benchmark]):
        raise clarify("no_weight", question.held.name_of(unsized[0]))
    request.benchmark = benchmark
    if not sized and len(members := [symbol for symbol in request.tickers if symbol != benchmark]) > 1:
        if (
            any(figure.unit == "percent" for figure in question.reading.all(Figure))
            and not request.cash_weight
            and request.threshold is None
        ):
            raise clarify("no_weight", question.held.name_of(members[0]))
        request.notes.append(EQUAL_WEIGHTS)


def _rebalancing(request: AnalysisRequest, question: Question) -> Rebalancing | None:
    if not (term := question.first("rebalance")):
        return None
    near = question.text[max(0, term.start - 16) : term.end + 24]
    stated = next((name for name, words in _FREQUENCIES.items() if re.search(words, near, re.I)), None)
    request.notes += [] if stated else ["How often to rebalance was not said, so it is done quarterly."]
    return stated or "quarterly"
