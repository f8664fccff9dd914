"""A question is read again in its company's own words, which a tool looks up, where the rules may have lacked them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import cast

from tieout.domain import catalogue, parts
from tieout.domain.catalogue import LABELLED
from tieout.domain.display import listed
from tieout.domain.limits import MAX_PHRASE_CHARACTERS, MAX_PHRASES
from tieout.domain.parts import Division
from tieout.domain.replies import Label, LabelsReply
from tieout.domain.request import AnalysisRequest
from tieout.english.directory import KnownListings
from tieout.english.grammar import own_names, understand
from tieout.english.grammar.guidance import with_guidance
from tieout.english.grammar.own_words import OwnLine, OwnPart, OwnWords
from tieout.english.grammar.tokens import Token, holds
from tieout.mcp.client import ToolClient
from tieout.trace import Trace

# Refusals that a word of the company's own could be the cause of.
_OF_WORDS = frozenset({
    "segments", "not_understood", "not_used", "not_computed", "no_measure", "which_measure", "two_things",
    "unknown_name", "ambiguous_name", "no_subject", "off_topic", "no_sense", "which_by_what", "no_holdings",
    "unknown_class", "by_report", "one_period", "yes_or_no", "options", "nothing_new",
})  # fmt: skip
_EXPLAINED = ("segments", "not_understood", "not_computed")
Replies = dict[str, LabelsReply]  # by company


@dataclass(frozen=True)
class Rereader:
    today: date
    held: KnownListings
    client: ToolClient
    trace: Trace
    plan: Callable[[OwnWords], AnalysisRequest]
    follows: AnalysisRequest | None
    has_prices: Callable[[str], bool]

    @property
    def earlier(self) -> list[str]:
        return self.follows.tickers if self.follows else []

    async def read(self, first: AnalysisRequest) -> AnalysisRequest:
        """The first plan stands, unless a reading with the company's words accounts for all of the question."""
        if first.outcome != "answer" and first.reason not in _OF_WORDS:
            return first
        understood = understand(first.question, self.today, self.held)
        asking = {each.start for each in understood.asking}
        tokens = [each for each in with_guidance(understood.tokens) if each.start in asking]
        named = [each for each in first.tickers if self.held.listing_of(each).kind == "equity"]
        brands = [each for each in own_names.owners_of_brands(tokens) if each not in named]
        owners = [*named, *(brands or ([] if named else self.earlier))]
        if (
            not 0 < len(owners) <= own_names.MOST_OWNERS
            or understood.is_too_long
            or not self._is_in_doubt(first, tokens)
        ):
            return first
        question = _Question(understood.text, tokens, owners, self._carried(tokens))
        replies = {each: await self._look_up(each, question) for each in owners}
        known = {owner: reply for owner, reply in replies.items() if reply.read}
        unnamed = () if known.keys() & {*named, *self.earlier} else tuple(known)
        is_a_figure = (
            "fundamentals" in first.topics and len(first.tickers) == 1 and not own_names.may_hold_jargon(tokens)
        )
        doubts = {each.start for each in own_names.doubtful(tokens)}
        for reading in question.readings(known, is_plain=is_a_figure or bool({"filings", "news"} & set(first.topics))):
            if is_a_figure and doubts.isdisjoint(reading.starts):
                continue
            request = self.plan(reading._replace(owners=unnamed, follows=bool(self.earlier) and not named))
            if "fundamentals" in request.topics:
                return request
        return self._explained(first, known or replies, own_names.may_name_a_part(tokens))

    def _carried(self, tokens: list[Token]) -> str:
        """The measure that "and adjusted?" is asked of."""
        asked = self.follows.thread.asked if self.follows and self.follows.thread else []
        name, _, label = (asked[0].measure or "").partition(":") if len(asked) == 1 else ("", "", "")
        metric = catalogue.find(name) if own_names.says_only_adjusted(tokens) else None
        return (label or metric.label) if metric else ""

    def _is_in_doubt(self, first: AnalysisRequest, tokens: list[Token]) -> bool:
        if first.outcome != "answer":
            return True
        topics = set(first.topics)
        if topics <= {"filings", "news"}:
            return own_names.may_be_no_search(tokens)
        if topics & {"fundamentals", "filings", "news", "brief", "macro"}:
            return own_names.may_hold_jargon(tokens) or (len(first.tickers) == 1 and bool(own_names.doubtful(tokens)))
        lacks_prices = not any(map(self.has_prices, first.tickers))  # a release gives its dividend and its book value
        return lacks_prices or own_names.may_hold_jargon(tokens) or own_names.may_be_no_return(tokens)

    async def _look_up(self, owner: str, question: "_Question") -> LabelsReply:
        arguments = question.arguments(owner) | {"symbol": owner, "as_of": str(self.today), "detail": "full"}
        return (await self.client.call("look_up_labels", arguments, LabelsReply, self.trace)).reply

    def _explained(self, refusal: AnalysisRequest, replies: Replies, may_be_a_part: bool) -> AnalysisRequest:
        """With the parts that the company does report, or the reason why its documents could not be asked."""
        owner, reply = next(iter(replies.items()))
        if refusal.reason not in _EXPLAINED or not (reply.read or refusal.reason == "segments"):
            return refusal
        more = [each.message for each in reply.errors[:1]]
        if reply.read:
            more.append(f"No part or line in the {listed(reply.read, 'or')} fits the whole question.")
        if reply.nearest:
            more.append(f"The nearest lines are {listed([f'“{each}”' for each in reply.nearest])}.")
        if reply.parts and may_be_a_part:
            more.append(f"{self.held.name_of(owner)} reports these {parts.in_words(reply.parts)}.")
        lead, mark, offers = (refusal.message or "").partition(" You could ask:")
        refusal.message = " ".join([lead, *more]) + mark + offers
        return refusal


class _Question:
    def __init__(self, text: str, tokens: list[Token], owners: list[str], carried: str) -> None:
        self._text, self._tokens, self._owners, self._carried = text, tokens, owners, carried

    def arguments(self, owner: str) -> dict[str, object]:
        lines = [self._phrase(run) for owners in (self._owners, [owner]) for run in self._lines(owners)]
        return {
            "parts": list(self._runs(owner)),
            "lines": [each for each in dict.fromkeys(lines) if len(each) <= MAX_PHRASE_CHARACTERS][:MAX_PHRASES],
            "guidance": holds(self._tokens, "#guidance") and not holds(self._tokens, "#against_guidance"),
        }

    def readings(self, replies: Replies, is_plain: bool) -> Iterator[OwnWords]:
        """A name whose company has no documents may be jargon, as CP is for commercial paper."""
        named, (all_words, *sides) = self._parts(replies), self._lines(list(replies))
        wholes = [all_words, *(self._lines([each])[0] for each in replies)]
        whole = next(filter(None, (self._line(each, self._tokens, replies, is_plain) for each in wholes)), None)
        are_listed = own_names.are_listed([each.starts for each in named], self._tokens)
        readings = [OwnWords(parts=named)] if named and are_listed else []
        if whole:
            readings.insert(0 if self._is_rather_a_line(whole, named, replies) else 1, OwnWords(lines=(whole,)))
        yield from readings
        lines = [self._line(each, each, replies, is_plain=True) for each in sides]
        if lines and all(lines):
            yield OwnWords(lines=tuple(filter(None, lines)))

    def _is_rather_a_line(self, line: OwnLine, named: tuple[OwnPart, ...], replies: Replies) -> bool:
        """ "Spend on advertising" is, though advertising be a part; and so are words that only resemble a part."""
        taken = OwnWords(parts=named).starts
        labels = [each for reply in replies.values() for each in reply.found]
        are_loose = {each.is_plain for each in labels if not each.unit} == {False}
        beyond = [each for each in self._tokens if each.start not in taken]
        is_nearer = (
            are_loose and len(line.starts) > 1 and taken <= set(line.starts) and any(each.is_plain for each in labels)
        )
        if is_nearer and not holds(
            (each for each in beyond if each.start not in line.starts), "VALUE|GROWTH|MOVE|HAS_HINTS"
        ):
            return True
        says_more = any(each.start in line.starts and not each.has("LINK|FILLER|DIVISION") for each in beyond)
        return says_more and not holds(beyond, "VALUE|GROWTH|MOVE|PORTION|PERCENT_WORD")

    def _said(self, run: Sequence[Token]) -> str:
        return " ".join(self._text[each.start : each.end] for each in run)

    def _runs(self, owner: str) -> dict[str, Sequence[Token]]:
        runs = [(self._said(each)[:MAX_PHRASE_CHARACTERS], each) for each in own_names.of_parts(self._tokens, owner)]
        return dict(runs[-MAX_PHRASES:])

    def _lines(self, owners: list[str]) -> list[list[Token]]:
        return own_names.of_lines(self._tokens, owners)

    def _words(self, run: Sequence[Token]) -> list[tuple[str, Token]]:
        """With a question mark after each that the label may lack."""
        return [
            (word.strip("?") + ("" if is_needed else "?"), each)
            for each, is_needed in zip(run, own_names.needed_in(run), strict=True)
            for word in [*own_names.words_of(each, self._said([each])), *(self._carried.split() if is_needed else ())]
        ]

    def _phrase(self, run: Sequence[Token]) -> str:
        return " ".join(word for word, _ in self._words(run))

    def _parts(self, replies: Replies) -> tuple[OwnPart, ...]:
        """The longest names first. One name may be a part of two companies."""
        found: dict[tuple[int, ...], OwnPart] = {}
        labels = [(owner, each) for owner, reply in replies.items() for each in reply.found if not each.unit]
        runs = [(self._runs(owner)[each.said], owner, each) for owner, each in labels]
        for run, owner, label in sorted(runs, key=lambda each: -len(each[0])):
            starts = tuple(each.start for each in run)
            if starts in found or not any(set(starts) & set(each) for each in found):
                symbols = (*(found[starts].symbols if starts in found else ()), parts.symbol_of(owner, label.name))
                found[starts] = OwnPart(starts, symbols, tuple(label.measures))
        return tuple(found.values()) or self._all_parts(replies)

    def _all_parts(self, replies: Replies) -> tuple[OwnPart, ...]:
        """As in "by segment"."""
        token = next((each for each in self._tokens if each.has("DIVISION")), None)
        if not token or len(replies) != 1 or not own_names.asks_for_all_parts(self._tokens):
            return ()
        ((owner, reply),) = replies.items()
        division = cast(Division, token.meaning.terms["division"])
        names = reply.parts.get(division) or (reply.parts.get("products", []) if division == "segments" else [])
        symbols = tuple(parts.symbol_of(owner, each) for each in names)
        return (OwnPart((token.start,), symbols, tuple(reply.measures)),) if symbols else ()

    def _line(self, run: list[Token], around: list[Token], replies: Replies, is_plain: bool) -> OwnLine | None:
        said, words, ranked = self._phrase(run), self._words(run), list[tuple[bool, int, OwnLine]]()
        for label in (each for reply in replies.values() for each in reply.found if each.unit and each.said == said):
            line = _placed(label, words)
            units = own_names.units_asked(around, line.starts)
            if (not units or label.unit in units) and (label.is_plain or not is_plain):
                ranked.append(
                    (not label.is_plain, units.index(str(label.unit)) if units else int(label.unit == "fraction"), line)
                )
        return min(ranked, key=lambda each: each[:2])[2] if ranked else None


def _placed(label: Label, words: list[tuple[str, Token]]) -> OwnLine:
    starts = tuple(dict.fromkeys(words[each][1].start for each in label.used))
    return OwnLine(starts, f"{LABELLED[str(label.unit)]}:{' '.join(words[each][0].rstrip('?') for each in label.used)}")
