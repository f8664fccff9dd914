"""A company's filings: the list, a search of one, a section of one, and how its risk factors changed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING, Any

from tieout.domain import periods
from tieout.domain.errors import InvalidRequest, MissingData, SourceUnavailable
from tieout.domain.facts import Fact, Listing
from tieout.domain.replies import FilingsReply, Quotation
from tieout.domain.request import FilingsAsk
from tieout.engine.company.periods import lies_in
from tieout.engine.market import Call

if TYPE_CHECKING:
    from tieout.sources.documents import Document, Passage
    from tieout.sources.sec import Filing

REPORTS = ("10-K", "10-Q")
ANNUAL, FOREIGN_ANNUAL = "10-K", "20-F"
# Ownership notices and offering supplements are most of a list, so they are given only when asked for by form.
ROUTINE = re.compile(r"[345](?:/A)?|144(?:/A)?|424B\d|FWP|(?:SC|SCHEDULE) 13G(?:/A)?|PX14A6G")
# A word of an 8-K's subject, and how people ask for it.
ASKED_AS = {
    "officers": "exec|ceo|cfo|depart|resign|board|appoint|leader|manage",
    "financial results": "earning",
    "assets completed": "acqui|merg|divest",
    "debt": "bond|borrow|loan|notes",
    "restructuring": "layoff|cuts",
    "vote": "meeting",
    "cybersecurity": "breach|hack",
    "relied": "restate",
}
LISTED, FOUND, MENTIONS, OPENING = 15, 5, 1, 4
MOST_REWORDED, NEW_SENTENCES = 5, 2
LONGEST_QUOTATION = 900


def filings(
    call: Call, written: list[str], ask: FilingsAsk, period: str | None, fiscal_periods: list[str]
) -> FilingsReply:
    if ask.action in ("search", "mention") and not (ask.query or "").strip():
        raise InvalidRequest("bad_query", "A search needs `query`: a question, or some words.")
    if ask.action == "section" and not ask.item:
        raise InvalidRequest("bad_query", 'A section needs `item`, such as "1A" or "risk factors".')
    window = periods.resolve(period, call.as_of) if period else None
    read: list[str] = []
    for symbol in call.symbols(written):
        try:
            reader = _Reader(call, call.listing(symbol), ask, window, fiscal_periods)
            actions = {"list": reader.list_them, "search": reader.search, "mention": reader.mention}
            (actions | {"section": reader.section, "compare": reader.compare})[ask.action]()
            call.named[symbol] = reader.listing
            read += reader.read
        except (MissingData, SourceUnavailable) as error:
            call.fail(error)
    reply = call.reply(FilingsReply)
    is_invented = bool(reply.listings) and all(each.invented for each in reply.listings)
    reply.read, reply.source = read, "invented data" if is_invented else "SEC EDGAR" if reply.listings else ""
    return reply


def with_its_counterpart(forms: list[str]) -> list[str]:
    """A foreign company's annual report is a 20-F."""
    return list(dict.fromkeys([*forms, FOREIGN_ANNUAL])) if ANNUAL in forms else forms


def link(listing: Listing, filing: "Filing") -> str | None:
    return None if listing.invented else filing.url


def as_quotation(listing: Listing, filing: "Filing") -> Quotation:
    ended = f" for the period to {periods.long_date(filing.period_end)}" if filing.period_end else ""
    undated = f"{ended}, filed in {filing.filed.year} on a day that the data does not give"
    return Quotation(
        symbol=listing.symbol,
        kind="filing",
        text=filing.about if filing.is_dated else filing.about + undated,
        source=f"Form {filing.form}",
        day=filing.filed if filing.is_dated else None,
        trading_day=filing.trading_day,
        url=link(listing, filing),
    )


def _about(found: list["Filing"], query: str) -> list["Filing"]:
    words = [word for word in re.findall(r"[a-z]{3,}", query.lower()) if word not in ("the", "and", "its", "from")]
    stems = {word[:5] for word in words if len(word) > 3}
    stems |= {stem for stem, pattern in ASKED_AS.items() if any(re.match(pattern, word) for word in words)}
    scores = [sum(stem in each.about for stem in stems) for each in found]
    return [each for each, score in zip(found, scores, strict=True) if score == max([*scores, 1])]


def _opening(text: str) -> str:
    """Whole sentences, and at least one."""
    from tieout.sources.documents.sentences import sentence_spans

    ends = [end for _, end in sentence_spans(text)]
    return text[: max([ends[0], *(end for end in ends if end <= LONGEST_QUOTATION)])]


class _Reader:
    def __init__(
        self, call: Call, listing: Listing, ask: FilingsAsk, window: periods.Window | None, fiscal_periods: list[str]
    ) -> None:
        self._call, self.listing, self._ask, self._window, self._fiscal = call, listing, ask, window, fiscal_periods
        self._library = call.market.library
        self.read: list[str] = []
        self._is_whole = True

    def _listed(self, forms: list[str], limit: int | None) -> list["Filing"]:
        window = self._window
        last, since = (
            (window.end, window.start if window.start < window.end or self._ask.action == "list" else None)
            if window
            else (self._call.as_of, None)
        )
        fetched = self._library.filings(self.listing.symbol, last, forms, since, limit)
        self._is_whole = not fetched.warnings
        # That older pages are missing does not matter where the report that is wanted is among the newer.
        is_found = (self._fiscal or self._ask.action != "list") and any(map(self._is_of_the_period, fetched.value))
        self._call.warnings += [
            each for each in fetched.warnings if not (is_found and each.code == "older_filings_missing")
        ]
        return fetched.value

    def list_them(self) -> None:
        ask, limit = self._ask, self._ask.limit or LISTED
        forms = [form.upper() for form in ask.forms]
        is_narrowed = ask.query or self._fiscal or not forms
        most = None if self._window or self._fiscal or ask.which else 1_000 if is_narrowed else limit + 1
        try:
            found = self._listed(forms, most)
        except MissingData as error:
            if error.code != "no_filings" or not (found := self._in_place_of_a_10_k(forms, most)):
                raise
        found = [each for each in found if (forms or not ROUTINE.fullmatch(each.form)) and self._is_of_the_period(each)]
        if ask.query and not (found := _about(found, ask.query)):
            self._call.warn("A list tells only each filing's general subject, so one may be on yours all the same.")
        if (self._window or self._fiscal) and found and self._is_whole and all(each.is_dated for each in found):
            self._count(found[0], "filing_count", len(found), "the filings that fit, in the SEC's list")
        found = self._from_the_one_wanted(found)
        self._call.quotations += [as_quotation(self.listing, each) for each in found[:limit]]
        if len(found) > limit and not ask.limit:
            self._call.warn(
                f"Only {limit} filings of {self.listing.symbol} are listed. Name a form or dates for others."
            )
        if not forms:
            self._call.warn(
                "Ownership notices (Forms 3, 4, 5, 144 and 13G) and offering supplements are listed only "
                "when asked for.",
                "routine_filings_hidden",
            )

    def _in_place_of_a_10_k(self, forms: list[str], limit: int | None) -> list["Filing"]:
        if ANNUAL in forms:
            with suppress(MissingData):
                found = self._listed([FOREIGN_ANNUAL], limit)
                self._call.warn(f"The annual reports of {self.listing.symbol} are on Form 20-F, and not Form 10-K.")
                return found
        return []

    def _from_the_one_wanted(self, found: list["Filing"]) -> list["Filing"]:
        return {"oldest": found[::-1], "previous": found[1:], None: found}[self._ask.which]

    def _is_of_the_period(self, filing: "Filing") -> bool:
        end = filing.period_end or filing.filed
        return not self._fiscal or lies_in(self._call, self.listing.symbol, end, self._fiscal)

    def _reports(self, forms: list[str]) -> Iterator[tuple["Filing", "Document"]]:
        """Newest first. A data folder may list a report that it does not hold, and then the next is taken."""
        if wrong := [form for form in forms if form not in (*REPORTS, FOREIGN_ANNUAL)]:
            raise MissingData(
                "unsupported_form",
                f"Only the text of a 10-K, a 10-Q or a 20-F is read, and not that of a {wrong[0]}. Ask for the "
                "list, which links to each.",
            )
        found = [
            each
            for each in self._listed(with_its_counterpart(forms), None if self._fiscal or self._ask.which else 8)
            if self._is_of_the_period(each)
        ]
        found = self._from_the_one_wanted(found)
        first_error = None
        for filing in found:
            try:
                document = self._library.document(filing)
            except MissingData as error:
                if error.code != "not_in_folder":
                    raise
                first_error = first_error or error
                continue
            if first_error and not self.read:
                self._call.warn(
                    f"The {found[0].form} that {self.listing.symbol} filed on {found[0].filed} is not "
                    "in the data folder."
                )
            self._call.warnings += document.warnings
            self.read.append(self._name(filing))
            yield filing, document.value
        if not self.read:
            raise first_error or MissingData(
                "no_filings", f"{self.listing.symbol} filed no {' or '.join(forms)} for that period by the cutoff."
            )

    def _name(self, filing: "Filing") -> str:
        ended = f" for the period to {periods.long_date(filing.period_end)}" if filing.period_end else ""
        return f"{filing.form} of {self.listing.symbol}{ended}" + (
            f", filed on {periods.long_date(filing.filed)}" if filing.is_dated else ""
        )

    def _quote(self, filing: "Filing", kind: Any, text: str, label: str) -> None:
        source = ", ".join(filter(None, [self._name(filing), label]))
        day = filing.filed if filing.is_dated else None
        self._call.quotations.append(
            Quotation(
                symbol=self.listing.symbol, kind=kind, text=text, source=source, day=day, url=link(self.listing, filing)
            )
        )

    def _count(self, filing: "Filing", metric: str, count: int, formula: str) -> None:
        url = link(self.listing, filing)
        about = {"source": f"SEC EDGAR: {url}" if url else "invented data", "kind": "reported" if url else "invented"}
        fact = Fact.about(
            symbol=self.listing.symbol,
            metric=metric,
            period=periods.LATEST,
            value=count,
            unit="number",
            end=filing.filed,
            published=filing.filed if filing.is_dated else None,
            formula=formula,
            **about,
        )
        self._call.facts[fact.id] = fact

    def search(self) -> None:
        filing, _ = next(self._reports(self._ask.forms or [ANNUAL]))
        self._quote_passages(filing, "passage", self._nearest(filing, self._ask.limit or FOUND))

    def mention(self) -> None:
        """The places that hold the very words. Where there is none, the nearest passage, which is of another kind."""
        from tieout.sources.documents.mentions import mentions, with_the_words_apart

        filing, document = next(self._reports(self._ask.forms or [ANNUAL]))
        sections = [document.section(self._ask.item)] if self._ask.item else document.sections
        words = self._ask.query or ""
        if found := mentions(sections, words):
            self._quote_passages(filing, "mention", found[: self._ask.limit or MENTIONS])
        elif (near := with_the_words_apart(sections, words)[:1]) or not self._ask.keywords_only:
            self._quote_passages(filing, "passage", near or self._nearest(filing, 1))

    def _nearest(self, filing: "Filing", limit: int) -> list["Passage"]:
        index = self._library.index(filing, by_meaning=not self._ask.keywords_only)
        self._call.warnings += index.warnings
        return index.value.search(
            self._ask.query or "", limit, self._ask.item, [self.listing.name, self.listing.symbol]
        )

    def _quote_passages(self, filing: "Filing", kind: str, passages: list["Passage"]) -> None:
        for each in passages:
            label = ", ".join(filter(None, [each.label, "part of a sentence" if each.partial else ""]))
            self._quote(filing, kind, each.text, label)

    def section(self) -> None:
        from tieout.sources.documents import risk_factors

        filing, document = next(self._reports(self._ask.forms or [ANNUAL]))
        section = document.section(self._ask.item or "")
        if document.is_risk_factors(section):
            risks = risk_factors(document)
            counted = f"the risk factors under {section.label}, each known by its heading"
            self._count(filing, "risk_count", len(risks), counted)
            for risk in risks[: self._ask.limit]:
                self._quote(filing, "risk", risk.heading, section.label)
            return
        prose = (_opening(each.text) for each in section.paragraphs if each.kind == "text")
        for text in islice(prose, self._ask.limit or OPENING):
            self._quote(filing, "passage", text, section.label)

    def compare(self) -> None:
        from tieout.sources.documents import compare_risks

        pair = list(islice(self._reports([ANNUAL]), 2))
        if len(pair) == 1 and (self._fiscal or self._window):
            self._fiscal, self._window = [], periods.Window(date(1993, 1, 1), pair[0][0].filed - periods.DAY)
            pair += islice(self._reports([ANNUAL]), 1)
        if len(pair) < 2:
            raise MissingData(
                "no_filings",
                f"Only one {pair[0][0].form} of {self.listing.symbol} is at hand (the {self.read[0]}), and a "
                "comparison needs two.",
            )
        (newer, new), (older, old) = pair
        if (newer.filed - older.filed).days > 550:
            self._call.warn(
                f"The two reports of {self.listing.symbol} are not consecutive, so this covers more than one "
                "year's changes."
            )
        changes, label = compare_risks(old, new), new.section("risk factors").label
        for kind in ("added", "dropped", "reworded", "unchanged"):
            self._count(newer, f"risks_{kind}", len(getattr(changes, kind)), f"against the {self._name(older)}")
        for filing, kind, risks in ((newer, "added", changes.added), (older, "dropped", changes.dropped)):
            for risk in risks:
                self._quote(filing, kind, risk.heading, label)
        by_novelty = sorted(changes.reworded, key=lambda each: -len(each.new_sentences))
        for place, each in enumerate(by_novelty[: self._ask.limit]):
            self._quote(newer, "reworded", each.new.heading, label)
            sentences = [
                text for text in each.new_sentences if text != each.new.heading and len(text) <= LONGEST_QUOTATION
            ]
            for text in sentences[:NEW_SENTENCES] if place < MOST_REWORDED else ():
                self._quote(newer, "new_sentence", text, label)
