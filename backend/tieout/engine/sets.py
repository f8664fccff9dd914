"""The sets of symbols that a formula can name."""

from collections.abc import Sequence

from tieout.domain.errors import InvalidRequest
from tieout.domain.limits import MAX_SCREENED
from tieout.engine.market import Call
from tieout.english import industries


def named(call: Call, name: str, holdings: Sequence[str] = ()) -> list[str]:
    """`stocks` and `symbols` are a data folder's."""
    if name == "holdings":
        if not holdings:
            raise InvalidRequest("no_holdings", "No holdings came with the formula. Give a file, or name the symbols.")
        return list(holdings)
    kinds = ("equity",) if name == "stocks" else ("equity", "fund", "index", "crypto", "commodity")
    held = [each.symbol for each in call.market.source.info().listings if each.kind in kinds]
    if not held:
        raise InvalidRequest("no_symbols", "There is no data folder of stocks to screen. Name the symbols.")
    if len(held) > MAX_SCREENED:
        raise InvalidRequest("no_symbols", f"The data folder holds over {MAX_SCREENED:,} symbols. Name the symbols.")
    return held


def industry(call: Call, words: str) -> list[str]:
    if not (members := industries.members_of(words, call.market.source.info().listings)):
        raise InvalidRequest(
            "unknown_class", f"No companies are known as {words!a:.40}. Name them, or an industry such as banks."
        )
    return members
