"""What a chart calls its subjects and lines. The tools write these words, and `verify` holds a file to them."""

from tieout.domain import catalogue
from tieout.domain.display import listed, named
from tieout.domain.facts import Listing

OVERLAYS = {
    "sma": "SMA {}", "ema": "EMA {}", "bollinger": "Middle band {}", "bollinger_upper": "Upper band",
    "bollinger_lower": "Lower band",
}  # fmt: skip
PANELS = {"rsi": "RSI {}", "macd": "MACD", "macd_signal": "Signal"}


def subjects(listings: list[Listing]) -> str:
    if len(listings) == 1 and listings[0].kind != "composite":
        return named(listings[0].name, listings[0].symbol)
    for names in ([each.name for each in listings], [each.symbol for each in listings]):
        if len(set(names)) == len(names) and len(listed(names)) <= 56:
            return listed(names)
    return f"{len(listings)} symbols"


def measure(kind: str, column: str) -> str:
    basis = "total" if column == "adjusted" else "price"
    return {"price": "closing price", "drawdown": "drawdown"}.get(kind, f"{kind.partition('_')[0]} {basis} return")


def line_label(listing: Listing) -> str | None:
    return listing.name if listing.kind == "composite" else None


def indicator_label(name: str) -> str:
    metric = catalogue.metric(name)
    return (OVERLAYS | PANELS)[metric.family].format(metric.length)
