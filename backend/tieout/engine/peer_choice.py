"""Chooses peers by rule: the same industry, nearest in size, one listing an issuer; the sector only to make three."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from tieout.domain.display import listed
from tieout.domain.errors import MissingData, TieoutError, Withheld
from tieout.domain.facts import Listing
from tieout.domain.replies import Peer, PeerGroup
from tieout.domain.symbols import whole_currency
from tieout.engine.currency import converted
from tieout.engine.evaluator import evaluate, on_day
from tieout.engine.inputs import Scope
from tieout.engine.market import Call
from tieout.engine.windows import covers
from tieout.english import industries
from tieout.english.directory import listing_of, rank_of
from tieout.sources.web import in_background

FEWEST, MOST = 3, 6
MOST_DOWNLOADS = 16  # of an industry or a sector, where sizes have to be worked out from prices
Foresee = Callable[[list[str]], None]  # hears of the likely peers before their prices are fetched


@dataclass(frozen=True)
class Choice:
    group: PeerGroup
    market_caps: dict[str, float]  # Yahoo's, in dollars, where they gave the sizes


@dataclass(frozen=True)
class _Pool:
    industry: str
    sector: str | None
    origin: str
    members: Callable[[bool], list[str]]  # of the industry, or with True of the sector
    market_caps: dict[str, float]  # filled as members are fetched


def look_ahead(call: Call, symbol: str) -> None:
    """Yahoo is asked for the industry and its members while the subject's prices are on their way."""
    if call.market.source.remote and (listing := listing_of(symbol)).kind == "equity":
        in_background(lambda: _from_yahoo(call.apart(), listing))


def choose(subject: Scope, excluded: list[str], foresee: Foresee = lambda _: None) -> Choice:
    listing = subject.history.listing
    if listing.kind != "equity":
        raise MissingData(
            "no_peers", f"{listing.symbol} is no company, so it has no industry. Name those to compare it with."
        )
    pool = _from_yahoo(subject.call, listing) or _from_table(subject.call, listing)
    chooser = _Chooser(subject, pool, excluded, foresee)
    chooser.take(widened=False, until=MOST)
    if len(chooser.peers) < FEWEST and pool.sector:
        chooser.take(widened=True, until=FEWEST)
    if chooser.passed_over:
        subject.call.warn(
            f"Passed over as peers, for lack of prices in this window: {listed(chooser.passed_over[:8])}."
        )
    if not chooser.peers:
        raise MissingData(
            "no_peers",
            f"No other company of {listing.symbol}'s industry ({pool.industry}) or sector has prices here for this "
            f'window. Add some, or name them, as in "compare {listing.symbol} with its peers X and Y".',
        )
    size = "Yahoo's market value" if chooser.by_market_cap else "the median value traded a day"
    group = PeerGroup(
        subject=listing.symbol,
        industry=pool.industry,
        sector=pool.sector,
        chosen_by=f"industries are from {pool.origin}, and size is {size}",
        peers=chooser.peers,
    )
    return Choice(group, pool.market_caps if chooser.by_market_cap else {})


def _from_yahoo(call: Call, listing: Listing) -> _Pool | None:
    """For a past cutoff the table comes first, and Yahoo gives only names: today's sizes would be later data."""
    source, is_past = call.market.source, call.as_of < date.today()
    if not source.remote or (is_past and industries.placing_of(listing)):
        return None
    caps: dict[str, float] = {}

    def members(widened: bool) -> list[str]:
        key = profile.text(f"assetProfile.{'sectorKey' if widened else 'industryKey'}")
        found = source.members("sectors" if widened else "industries", key) if key else []
        caps.update({each.symbol: each.market_cap for each in found if each.market_cap and not is_past} | caps)
        return [each.symbol for each in found]

    try:
        profile = source.profile(listing.symbol)
        industry = profile.text("assetProfile.industry")
        if not industry or not members(False):
            return None
    except TieoutError as error:
        call.warn(f"Yahoo's industries were not available, so the built-in table was used. {error}")
        return None
    if not is_past and listing.currency == "USD" and (own := profile.number("summaryDetail.marketCap")):
        caps.setdefault(listing.symbol, own)
    return _Pool(industry, profile.text("assetProfile.sector"), "Yahoo, as of today", members, caps)


def _from_table(call: Call, listing: Listing) -> _Pool:
    if not (own := industries.placing_of(listing)):
        raise MissingData(
            "no_peers",
            f'The industry of {listing.symbol} is not known. Name its peers, as in "compare {listing.symbol} with its '
            'peers X and Y", or give "industry" in a data folder\'s prices/manifest.json.',
        )
    source = call.market.source
    known = list(map(listing_of, industries.listed_symbols())) if source.remote else source.info().listings

    def members(widened: bool) -> list[str]:
        placed = [
            (each.symbol, placing)
            for each in known
            if (placing := industries.placing_of(each)) and each.invented == listing.invented
        ]
        return [symbol for symbol, placing in placed if placing[widened] == own[widened]]

    origin = "the data folder" if listing.industry else "the built-in, model-labelled table"
    return _Pool(own.industry, own.sector, origin, members, {})


class _Chooser:
    def __init__(self, subject: Scope, pool: _Pool, excluded: list[str], foresee: Foresee) -> None:
        self._subject, self._call, self._pool, self._foresee = subject, subject.call, pool, foresee
        self._issuers = set(map(industries.issuer_of, [subject.history.listing, *map(listing_of, excluded)]))
        self.by_market_cap = subject.history.symbol in pool.market_caps
        self.peers: list[Peer] = []
        self.passed_over: list[str] = []

    def take(self, widened: bool, until: int) -> None:
        symbols = self._nearest_first(widened)
        others = [each for each in symbols if industries.issuer_of(listing_of(each)) not in self._issuers]
        self._foresee(others[: until - len(self.peers)])
        self._call.fetch(symbols[: MOST + 1])
        for symbol in symbols:
            if len(self.peers) >= until:
                return
            try:
                history = self._call.history(symbol)
            except TieoutError:
                history = None
            issuer = industries.issuer_of(history.listing if history else listing_of(symbol))
            if issuer in self._issuers or symbol in self.passed_over:
                continue
            if not history or not covers(history, self._subject.days):
                self.passed_over.append(symbol)
                continue
            self._issuers.add(issuer)
            placing = industries.placing_of(history.listing)
            industry = (placing.industry if placing else None) if widened else self._pool.industry
            self.peers.append(Peer(symbol=symbol, reason="sector" if widened else "industry", industry=industry))

    def _nearest_first(self, widened: bool) -> list[str]:
        own = self._subject.history.symbol
        try:
            symbols = [symbol for symbol in self._pool.members(widened) if symbol != own]
        except TieoutError as error:
            self._call.warn(f"The sector's companies were not available. {error}")
            return []
        if self.by_market_cap:
            sizes: dict[str, float | None] = dict(self._pool.market_caps)
        else:
            if self._call.market.source.remote:
                symbols = sorted(symbols, key=lambda each: abs(math.log((rank_of(each) + 5) / (rank_of(own) + 5))))
                self._call.fetch(symbols := symbols[:MOST_DOWNLOADS])
            sizes = {symbol: self._value_traded(symbol) for symbol in (own, *symbols)}

        def distance(symbol: str) -> tuple[float, int]:
            size, own_size = sizes.get(symbol), sizes[own]
            return abs(math.log(size / own_size)) if size and own_size else math.inf, rank_of(symbol)

        # Of one issuer's listings the main one stands, whichever is nearer in size.
        issuers = {symbol: industries.issuer_of(listing_of(symbol)) for symbol in symbols}
        nearest: dict[str, tuple[float, int]] = {}
        for symbol in sorted(symbols, key=lambda each: (not sizes.get(each), rank_of(each))):
            nearest.setdefault(issuers[symbol], distance(symbol))
        symbols.sort(key=lambda each: (nearest[issuers[each]], not sizes.get(each), rank_of(each)))
        return symbols

    def _value_traded(self, symbol: str) -> float | None:
        """In the subject's currency; null where that cannot be told."""
        subject, currency = self._subject, whole_currency(self._subject.history.listing.currency)
        try:
            history = self._call.history(symbol)
            if currency and history.listing.currency:
                history = converted(history, currency, self._call.native)
            if history.position(subject.days.last) < 0:
                return None
            apart = Scope(self._call.apart(), history, subject.period, subject.window, subject.days)
            return evaluate(on_day(apart, subject.days.last), "dollar_volume").number
        except (TieoutError, Withheld):
            return None
