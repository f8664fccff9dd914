"""Yearly figures of economies, from the World Bank."""

from datetime import date

from tieout.domain import catalogue, periods
from tieout.domain.display import capitalized
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable
from tieout.domain.facts import Fact, Listing
from tieout.domain.period import Period
from tieout.domain.replies import AnalysisReply, Chart, Grid
from tieout.engine.market import Call
from tieout.english import countries

INDICATORS = [name for name, entry in catalogue.metrics().items() if entry.topic == "macro"]
RECENT_YEARS = 6
SOURCE = "World Bank, World Development Indicators (CC BY 4.0)"


def macro(call: Call, written: list[str], indicators: list[str], period: str | None, chart: bool) -> AnalysisReply:
    if wrong := [name for name in indicators if name not in INDICATORS]:
        raise InvalidRequest(
            "bad_metric", f"{wrong[0]!a:.40} is not an indicator. Use any of: {', '.join(INDICATORS)}."
        )
    codes = list(dict.fromkeys(map(countries.code_of, written)))
    window = periods.resolve(period, call.as_of) if period else None
    first, last = (window.start.year, window.end.year) if window else (call.as_of.year - RECENT_YEARS, call.as_of.year)
    # The running year has no figure yet, so a window inside it gets the latest that there are.
    first = min(first, last - 2) if last == call.as_of.year else first
    bank = call.market.library.world_bank

    def fetch(name: str) -> list[Fact]:
        try:
            fetched = bank.series(codes, name, first, last)
        except (MissingData, SourceUnavailable) as error:
            call.fail(error)
            return []
        series, metric = fetched.value, catalogue.metric(name)
        call.warnings += fetched.warnings
        if call.as_of < min(series.last_updated or date.today(), date.today()):
            for code in codes:
                call.withhold(
                    code, name, "the World Bank gives only today's vintage, which was revised after the cutoff"
                )
            return []
        call.warn(
            f"The World Bank's figures are today's vintage, last updated on {series.last_updated}, and may "
            "since have been revised from what was first published."
        )
        about = {
            "metric": name,
            "unit": metric.unit,
            "currency": "USD" if metric.unit == "money" else None,
            "kind": "reported",
        }
        origin = {"source": f"{SOURCE}: {series.url}", "published": series.last_updated, "params": {"vintage": "today"}}
        return [
            Fact.about(
                symbol=code,
                period=f"year:{year}",
                value=value,
                start=date(year, 1, 1),
                end=date(year, 12, 31),
                **about | origin,
            )
            for code, values in series.values.items()
            for year, value in sorted(values.items(), reverse=True)
        ]

    found = call.each(fetch, indicators)
    call.facts |= {fact.id: fact for facts in found for fact in facts}
    call.named |= {
        code: Listing(symbol=code, name=countries.name_of(code), kind="economy")
        for code in codes
        if call.facts or not call.errors
    }
    reply = call.reply(AnalysisReply)
    reply.charts = [_bars(found[0])] if chart and 3 <= len(found[0]) <= 60 and len(codes) <= 7 else []
    return reply


def _bars(facts: list[Fact]) -> Chart:
    codes, years = (
        list(dict.fromkeys(fact.symbol for fact in facts)),
        sorted({Period(fact.period).value for fact in facts}),
    )
    values, first = {(fact.symbol, Period(fact.period).value): fact.number for fact in facts}, facts[0]
    label = catalogue.metric(first.metric).label
    return Chart(
        kind="bars",
        title=f"{countries.name_of(codes[0])}: {label}" if len(codes) == 1 else capitalized(label),
        subtitle="By calendar year, in today's vintage",
        footer=f"Source: {SOURCE}.",
        unit="money" if first.unit == "money" else "fraction",
        currency=first.currency,
        grid=Grid(
            rows=list(map(countries.name_of, codes)),
            columns=years,
            values=[[values.get((code, year)) for year in years] for code in codes],
        ),
    )
