"""Report dates, estimates and surprises, analysts' views, holders and short interest."""

from contextlib import suppress
from datetime import date
from typing import Literal

from tieout.domain import catalogue, periods
from tieout.domain.errors import Withheld
from tieout.domain.facts import Fact
from tieout.domain.replies import Quotation, Reply
from tieout.domain.symbols import whole_currency
from tieout.engine.company.releases import add_report_dates
from tieout.engine.evaluator import computed, day_scopes, gather, stated
from tieout.engine.inputs import Scope
from tieout.engine.market import Call
from tieout.sources.profile import Profile, day_of

Part = Literal["earnings", "analysts", "holders"]
MOST_CHANGES = MOST_HOLDERS = 10
_FROM_THE_PROFILE: dict[Part, list[str]] = {
    "earnings": ["next_report_date"],
    "analysts": [
        "target_mean", "target_median", "target_low", "target_high", "target_gap", "analyst_count",
        "ratings_strong_buy", "ratings_buy", "ratings_hold", "ratings_sell", "ratings_strong_sell",
    ],
    "holders": [
        "institutional_share", "insider_share", "short_float", "shares_short", "days_to_cover", "short_interest_date",
    ],
}  # fmt: skip
_ACTIONS = {"up": "upgraded to", "down": "downgraded to", "init": "started at"}


def estimates(call: Call, written: list[str], parts: list[Part], fiscal_periods: list[str]) -> Reply:
    symbols = call.symbols(written)
    if "earnings" in parts:
        call.each(lambda symbol: add_report_dates(call, call.listing(symbol), fiscal_periods), symbols)
    if not call.market.source.remote or call.as_of < date.today():
        for symbol in symbols:
            _withhold_all(call, symbol, parts)
        return call.reply(Reply)
    for scope in day_scopes(call, call.histories(symbols), periods.LATEST):
        gather(scope, ["close", *(name for part in parts for name in _FROM_THE_PROFILE[part])])
        with suppress(Withheld):
            profile = call.profile(scope.history.symbol)
            for part in parts:
                {"earnings": _earnings, "analysts": _rating_changes, "holders": _holders}[part](scope, profile)
    return call.reply(Reply)


def _withhold_all(call: Call, symbol: str, parts: list[Part]) -> None:
    call.named[symbol] = call.listing(symbol)
    try:
        call.profile(symbol)
    except Withheld as reason:
        for part in parts:
            call.withhold(symbol, _FROM_THE_PROFILE[part][0], str(reason))


def _of_today(scope: Scope, profile: Profile, name: str, value: float, label: str, currency: str | None = None) -> Fact:
    metric = catalogue.metric(name)
    kind = "estimate" if metric.estimated else "reported"
    return stated(
        scope, metric, value, kind, end=scope.days.last, published=profile.day, params={"of": label}, currency=currency
    )


def _earnings(scope: Scope, profile: Profile) -> None:
    """Estimates are in the currency of the accounts, which need not be that of the price."""
    own = whole_currency(profile.text("financialData.financialCurrency"))
    if profile.at("calendarEvents.earnings.isEarningsDateEstimate") and "next_report_date" in scope.facts:
        scope.call.warn(
            f"{scope.history.symbol}: the next report date is Yahoo's guess, and not yet confirmed.", "unconfirmed_date"
        )
    for row in profile.rows("earningsTrend.trend"):
        if (ends := _iso(row.text("endDate"))) and (
            span := {"q": "quarter", "y": "year"}.get((row.text("period") or " ")[-1])
        ):
            for name, key in (("eps_estimate", "earnings"), ("revenue_estimate", "revenue")):
                # With no analysts, Yahoo gives zero.
                if (value := row.number(f"{key}Estimate.avg")) and row.number(f"{key}Estimate.numberOfAnalysts") != 0:
                    currency = row.text(f"{key}Estimate.{key}Currency") or own
                    _of_today(scope, profile, name, value, f"for the {span} to {periods.long_date(ends)}", currency)
    for row in reversed(profile.rows("earningsHistory.history")):
        ends, actual, expected = day_of(row.at("quarter")), row.number("epsActual"), row.number("epsEstimate")
        if ends and actual is not None and expected is not None:
            label, currency = f"for the quarter to {periods.long_date(ends)}", row.text("currency") or own
            pair = [
                _of_today(scope, profile, name, value, label, currency)
                for name, value in (("eps_actual", actual), ("eps_estimate", expected))
            ]
            with suppress(Withheld):
                computed(scope, "eps_surprise", pair, {"of": label}, start=None)


def _iso(text: str | None) -> date | None:
    try:
        return date.fromisoformat(text or "")
    except ValueError:
        return None


def _rating_changes(scope: Scope, profile: Profile) -> None:
    changes = []
    for row in profile.rows("upgradeDowngradeHistory.history"):
        day, firm, grade, before = (
            day_of(row.at("epochGradeDate")),
            row.text("firm"),
            row.text("toGrade"),
            row.text("fromGrade"),
        )
        if day and firm and grade and (action := _ACTIONS.get(row.text("action") or "")):
            text = f"{action} {grade}" + (f" from {before}" if before and before != grade else "")
            changes.append(Quotation(symbol=scope.history.symbol, kind="rating", text=text, source=firm, day=day))
    scope.call.quotations += sorted(changes, key=lambda each: str(each.day), reverse=True)[:MOST_CHANGES]


def _holders(scope: Scope, profile: Profile) -> None:
    for row in profile.rows("institutionOwnership.ownershipList")[:MOST_HOLDERS]:
        name, stake, day = row.text("organization"), row.number("pctHeld"), day_of(row.at("reportDate"))
        if name and stake and day:
            _of_today(scope, profile, "holder_stake", stake, f"{name}, as of {periods.long_date(day)}")
