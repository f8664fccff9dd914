"""Examples that work on the data at hand."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from tieout_ui import visitor
from tieout_ui.api import ApiError, Json

FAMILIAR = {"AAPL": "Apple", "MSFT": "Microsoft", "IBM": "IBM", "NVDA": "Nvidia"}


@dataclass
class Material:
    """Companies as a question can name them, by symbol."""

    priced: dict[str, str] = field(default_factory=dict)
    filers: dict[str, str] = field(default_factory=dict)
    year: int | None = None  # the last whole one in the data
    is_current: bool = True  # the data reaches the cutoff
    invented: list[str] = field(default_factory=list)  # of the filers

    @property
    def during(self) -> str:
        return f"during {self.year}" if self.year else "over all time"


def material() -> Material:
    with suppress(ApiError):
        return visitor.remembered(f"examples {visitor.cutoff()}", _survey)
    return Material()


def _survey() -> Material:
    listings = visitor.source()["listings"]
    if not listings:
        today = date.fromisoformat(visitor.cutoff() or visitor.source()["as_of"] or str(date.today()))
        return Material(FAMILIAR, {"NVDA": "Nvidia"}, today.year - 1)
    ranked = sorted(listings, key=lambda each: (each["symbol"] not in FAMILIAR, not each["invented"], each["kind"]))[:8]
    names = {each["symbol"]: _name(each) for each in ranked}
    found = _facts(list(names), ["close", "revenue"])
    spans = {each["symbol"]: each for each in found.get("listings", ()) if each.get("last")}
    priced = sorted((each for each in names if each in spans), key=lambda each: [*FAMILIAR, each].index(each))
    if not priced:
        return Material()
    first, last = max(spans[each]["first"] for each in priced[:2]), min(spans[each]["last"] for each in priced[:2])
    year = int(last[:4]) - (last[5:] < "12-28")
    filers = {fact["symbol"] for fact in found.get("facts", ()) if fact["metric"] == "revenue"}
    filers = filers & set(FAMILIAR) or filers
    return Material(
        {each: names[each] for each in priced},
        {each: names[each] for each in priced if each in filers},
        year if int(first[:4]) < year else None,
        (date.fromisoformat(found["as_of"]) - date.fromisoformat(last)).days < 10,
        [names[each["symbol"]] for each in ranked if each["invented"] and each["symbol"] in filers],
    )


def _name(listing: Json) -> str:
    if listing["invented"] and listing["name"] != listing["symbol"]:
        return str(listing["name"])
    return FAMILIAR.get(listing["symbol"], f"ticker {listing['symbol']}")


def _facts(symbols: list[str], metrics: list[str], **more: str) -> Json:
    arguments = {"symbols": symbols, "metrics": metrics, "as_of": visitor.cutoff()} | more
    return dict(visitor.api().post("/tools/get_facts", arguments)["result"])


def questions() -> dict[str, str]:
    """By topic."""
    held = material()
    names, filers = list(held.priced.values()), list(held.filers.values())
    if not names:
        return {}
    found = {"Returns": f"How did {names[0]} do {held.during}?"}
    if len(names) > 1:
        found["Returns"] = f"Compare {names[0]} with {names[1]} {held.during}"
        found["Risk"] = f"Drawdown chart of {names[0]} and {names[1]} {held.during}"
    if held.year:
        found["A sum"] = f"What did $10,000 in {names[0]} become {held.during}?"
        found["Technicals"] = f"Candlestick chart of {names[:2][-1]} for {held.year}, with RSI"
    if filers:
        found["Financials"] = f"Revenue and margins of {filers[-1]} over the last 4 years"
    if held.invented and not visitor.cutoff():  # only of these, and of their last quarters, are documents sure
        found["Segments"] = f"{held.invented[-1]}'s revenue by segment"
        found["Guidance"] = f"What is {held.invented[-1]}'s revenue guidance?"
    if filers and held.is_current:
        found["Valuation"] = f"How does {filers[0]}'s P/E compare with its history?"
    return found


def portfolio_questions() -> dict[str, str]:
    during = material().during
    return {
        "Returns": f"How did my portfolio do {during}?",
        "Risk": f"How risky was my portfolio {during}?",
        "Ranking": f"Which of my holdings did best {during}?",
        "Correlation": f"Correlation of my holdings {during}",
    }


def holdings() -> str:
    symbols = list(material().priced)[:3]
    weights = {1: [100], 2: [60, 40], 3: [50, 30, 20]}.get(len(symbols), [])
    return "\n".join(f"{symbol} {weight}" for symbol, weight in zip(symbols, weights, strict=True))


def thesis() -> str | None:
    held = material()
    names = list(held.priced.values())
    return f"{names[0]} beats {names[1]} in {held.year + 1}" if len(names) > 1 and held.year else None


def paragraph() -> str:
    """True but for one figure, which is five points out."""
    held = material()
    period, names = f"year:{held.year}" if held.year else "max", dict(list(held.priced.items())[:2])
    reply = _facts(list(names), ["total_return", "annualized_volatility"], period=period) if names else {}
    facts = [fact for fact in reply.get("facts", ()) if isinstance(fact["value"], float)]
    if not facts:
        raise ApiError("There is no data to make an example from. Paste a text of your own.")
    labels = {"total_return": "a total return", "annualized_volatility": "annualized volatility"}
    sentences = []
    for symbol, name in names.items():
        own = [fact for fact in facts if fact["symbol"] == symbol]
        said = [f"{labels[each['metric']]} of {each['value'] + (0.05 if each is facts[-1] else 0):.1%}" for each in own]
        if said:
            sentences.append(f"{held.during.capitalize()}, {name} had {' and '.join(said)}.")
    return " ".join(sentences)
