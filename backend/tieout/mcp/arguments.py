"""The arguments that several tools share."""

from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import MAX_SYMBOLS
from tieout.domain.periods import PERIOD_FORMS
from tieout.domain.replies import Detail
from tieout.domain.request import Topic
from tieout.domain.symbols import MINOR_CURRENCIES, canonical_symbol
from tieout.engine.inputs import Terms


def names_of(*topics: Topic) -> str:
    entries = [entry for entry in map(catalogue.metric, catalogue.computed(*topics)) if not entry.follows]
    names = ", ".join((f"{entry.family}_N" if entry.length else entry.name) + _marks(entry) for entry in entries)
    keys = {"*": "NAME_growth and NAME_cagr_N", "+": "NAME_median, NAME_low and NAME_high", "#": "NAME_count"}
    return names + "".join(f". One marked {mark} also has {forms}" for mark, forms in keys.items() if mark in names)


def _marks(entry: catalogue.Metric) -> str:
    variants = {"*": entry.grows, "+": entry.has_a_history, "#": entry.plural}
    return "".join(mark for mark, applies in variants.items() if applies)


Symbols = Annotated[
    list[str],
    Field(
        min_length=1, max_length=MAX_SYMBOLS, description="Yahoo symbols, such as AAPL, BRK-B, VOD.L, ^GSPC, BTC-USD."
    ),
]
Period = Annotated[str, Field(max_length=60, description=f"One of: {PERIOD_FORMS}.")]
AsOf = Annotated[date | None, Field(description="The cutoff: nothing later is used. By default, today.")]
Level = Annotated[Detail, Field(description="compact stays under 20 kB; full adds provenance and leaves nothing out.")]
Benchmark = Annotated[
    str | None, Field(description="For beta, correlation and excess_return. By default SPY, else ^GSPC.")
]
Amount = Annotated[float | None, Field(gt=0, lt=1e15, description="A sum invested at the window's start.")]
Currency = Annotated[
    str | None, Field(min_length=3, max_length=3, description="The sum's currency; by default the listing's.")
]
Metrics = Annotated[list[str], Field(min_length=1, max_length=300, description="Any that get_facts lists.")]
AllMetrics = Annotated[Metrics, Field(description=f"N is a length, as in sma_50. Any of: {names_of()}.")]
ConvertTo = Annotated[
    str | None,
    Field(pattern="^[A-Za-z]{3}$", description="A currency, such as EUR: prices are converted at each day's rate."),
]
Drawn = Annotated[bool, Field(description="Also return PNG charts.")]
Dividends = Annotated[bool, Field(description="False leaves them out of CAGR, sums, drawdown, volatility and charts.")]
Column = Literal["open", "high", "low", "close", "volume"]


def terms(benchmark: str | None, amount: float | None, currency: str | None, dividends: bool) -> Terms:
    if currency and (amount is None or currency in MINOR_CURRENCIES or not currency.isalpha()):
        raise InvalidRequest(
            "bad_currency",
            "`currency` is the code of `amount`, such as USD or GBP. Figures are not converted without `convert_to`.",
        )
    return Terms(
        benchmark=canonical_symbol(benchmark) if benchmark else None,
        amount=amount,
        currency=currency and currency.upper(),
        dividends=dividends,
    )
