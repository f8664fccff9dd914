"""Headlines about a company, within the cutoff."""

from datetime import date, time, timedelta

from tieout.domain import periods
from tieout.domain.errors import MissingData, SourceUnavailable
from tieout.domain.facts import Listing
from tieout.domain.replies import Quotation, Reply
from tieout.engine.market import Call

MOST_FETCHED = 250
CLOSE = time(16)


def news(call: Call, written: list[str], period: str, about: list[str], limit: int) -> Reply:
    window = periods.resolve(period, call.as_of)
    stems = [word.lower()[:6] for word in about]

    def fetch(symbol: str) -> list[Quotation]:
        try:
            found = headlines(
                call, listing := call.listing(symbol), window.start, window.end, MOST_FETCHED if stems else limit
            )
        except (MissingData, SourceUnavailable) as error:
            call.fail(error)
            return []
        call.named[symbol] = listing
        matching = [each for each in found if any(stem in each.text.lower() for stem in stems)]
        if stems and not matching:
            call.warn(
                f"No headline about {symbol} in this period holds {' or '.join(map(repr, about[:5]))}, so "
                "these are the latest."
            )
        return (matching or found)[:limit]

    call.quotations += [each for found in call.each(fetch, call.symbols(written)) for each in found]
    return call.reply(Reply)


def headlines(call: Call, listing: Listing, first: date, last: date, limit: int) -> list[Quotation]:
    """Newest first, dated by the exchange's clock. `trading_day` is that day, or after the close the next one."""
    from tieout.sources.news import exchange_zone

    fetched = call.market.library.news.headlines(listing, first, last, limit)
    call.warnings += fetched.warnings
    found = []
    for each in fetched.value:
        moment = each.published.astimezone(exchange_zone(listing.symbol))
        is_late = moment.time() >= CLOSE and listing.kind != "crypto"
        source = f"{each.publisher}, through GDELT" if each.feed == "GDELT" else each.publisher
        about = {"day": moment.date(), "trading_day": moment.date() + timedelta(days=is_late), "url": each.url}
        found.append(
            Quotation.model_validate(
                {"symbol": listing.symbol, "kind": "headline", "text": each.title, "source": source} | about
            )
        )
    return found
