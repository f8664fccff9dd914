"""A question that the rules declined is read again in its company's own words, which a tool looks up."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from tieout.domain import parts
from tieout.domain.catalogue import LABELLED
from tieout.domain.display import listed
from tieout.domain.limits import MAX_PHRASES
from tieout.domain.parts import Division
from tieout.domain.replies import Label, LabelsReply
from tieout.domain.request import AnalysisRequest
from tieout.english.directory import KnownListings
from tieout.english.grammar import own_words, understand
from tieout.english.grammar.guidance import with_guidance
from tieout.english.grammar.own_words import OwnLine, OwnPart, OwnWords
from tieout.english.grammar.tokens import Token, holds
from tieout.mcp.client import ToolClient
from tieout.trace import Trace

MOST_OWNERS = 3
# Refusals that a word of the company's own could be the cause of.
_OF_WORDS = frozenset(
    {"segments", "not_understood", "not_used", "not_computed", "no_measure", "which_measure", "two_things", "unknown_name",
     "ambiguous_name", "no_subject", "off_topic", "no_sense", "which_by_what", "no_holdings", "unknown_class", "by_report",
     "one_period", "yes_or_no", "options", "nothing_new"}
)  # fmt: skip
Plan = Callable[[OwnWords], AnalysisRequest]


async def in_its_own_words(
    refusal: AnalysisRequest, earlier: Sequence[str], held: KnownListings, plan: Plan, client: ToolClient, trace: Trace
) -> AnalysisRequest:
    """The refusal stands unless one reading accounts for every word. `earlier` are the conversation's companies."""
    is_a_search = refusal.outcome == "answer" and set(refusal.topics) <= {"filings", "news", "performance", "quote"}
    if not (refusal.reason in _OF_WORDS or is_a_search) or not refusal.as_of:
        return refusal
    understood = understand(refusal.question, refusal.as_of, held)
    if is_a_search and not own_words.may_want_a_figure(
        understood.asking, is_of_prices=not {"filings", "news"} & set(refusal.topics)
    ):
        return refusal
    asking = {each.start for each in understood.asking}
    tokens = [each for each in understood.tokens if each.start in asking or each.has("GUIDANCE")]
    named = [each for each in refusal.tickers if held.listing_of(each).kind == "equity"]
    unnamed = [each for each in own_words.owners_of_brands(tokens) if each not in named] or (
        [] if named else list(earlier)
    )
    owners = [*named, *unnamed]
    if not 0 < len(owners) <= MOST_OWNERS or understood.is_too_long:
        return refusal
    question = _Question(understood.text, tokens, owners)
    replies = {owner: await question.look_up(owner, str(refusal.as_of), client, trace) for owner in owners}
    for reading in question.readings(replies):
        request = plan(reading._replace(owners=() if named or earlier else tuple(unnamed)))
        if request.outcome == "answer" and set(request.topics) & {"fundamentals"}:
            return request
    return _explained(refusal, replies, held)


class _Question:
    def __init__(self, text: str, tokens: list[Token], owners: list[str]) -> None:
        self._text, self._tokens, self._owners = text, tokens, owners
        whole, *sides = own_words.names_of_lines(tokens, owners)
        # A short ticker may be jargon, as CP is for commercial paper.
        wholes = [whole, *(own_words.names_of_lines(tokens, [each])[0] for each in owners if owners[1:])]
        self._wholes, self._sides = ([self._phrase(each) for each in runs] for runs in (wholes, sides))
        self._lines = {self._phrase(each): each for each in (*wholes, *sides)}

    def _phrase(self, run: Sequence[Token]) -> str:
        return " ".join(word for word, _ in self._words(run))

    def _said(self, run: Sequence[Token]) -> str:
        return " ".join(self._text[each.start : each.end] for each in run)

    def _words(self, run: Sequence[Token]) -> list[tuple[str, Token]]:
        return [
            (word.strip("?") + ("" if own_words.is_needed(each) else "?"), each)
            for each in run
            for word in self._said([each]).split()
        ]

    def _runs(self, owner: str) -> dict[str, Sequence[Token]]:
        return dict(
            list({self._said(each)[:300]: each for each in own_words.names_of_parts(self._tokens, owner)}.items())[
                -MAX_PHRASES:
            ]
        )

    async def look_up(self, owner: str, as_of: str, client: ToolClient, trace: Trace) -> LabelsReply:
        is_guidance = holds(with_guidance(self._tokens), "#guidance") and not holds(
            with_guidance(self._tokens), "#against_guidance"
        )
        lines = [each for each in self._lines if len(each) <= 300]
        arguments = {"symbol": owner, "parts": list(self._runs(owner)), "lines": lines, "guidance": is_guidance}
        return (
            await client.call("look_up_labels", arguments | {"as_of": as_of, "detail": "full"}, LabelsReply, trace)
        ).reply

    def readings(self, replies: dict[str, LabelsReply]) -> Iterator[OwnWords]:
        named = self._parts(replies)
        wholes = self._wholes if all(each.read for each in replies.values()) else self._wholes[::-1]
        whole = next(filter(None, (self._line(each, replies, is_whole=True) for each in wholes)), ())
        sides = [self._line(each, replies, is_whole=False) for each in self._sides]
        beyond = [each for each in self._tokens if not any(each.start in part.starts for part in named)]
        # "Spend on advertising" is a line, though advertising be a part as well.
        says_more = whole and any(
            each.start in whole[0].starts and not each.has("LINK|FILLER|DIVISION") for each in beyond
        )
        line_first = says_more and not holds(beyond, "VALUE|GROWTH|MOVE|PORTION|PERCENT_WORD")
        readings = [OwnWords(parts=named) if named else None, whole and OwnWords(lines=whole)]
        yield from filter(None, reversed(readings) if line_first else readings)
        if sides and all(sides):
            yield OwnWords(lines=tuple(line for each in sides for line in each))

    def _parts(self, replies: dict[str, LabelsReply]) -> tuple[OwnPart, ...]:
        found: dict[tuple[int, ...], OwnPart] = {}
        runs = [
            (self._runs(owner)[each.said], owner, each)
            for owner, reply in replies.items()
            for each in reply.found
            if not each.unit
        ]
        for run, owner, label in sorted(runs, key=lambda each: -len(each[0])):
            starts = tuple(each.start for each in run)
            if starts in found or not any(set(starts) & set(each) for each in found):
                symbols = (*(found[starts].symbols if starts in found else ()), parts.symbol_of(owner, label.name))
                found[starts] = OwnPart(starts, symbols, tuple(label.measures))
        return tuple(found.values()) or self._all_parts(replies)

    def _all_parts(self, replies: dict[str, LabelsReply]) -> tuple[OwnPart, ...]:
        """As in "by segment"."""
        token = next((each for each in self._tokens if each.has("DIVISION")), None)
        if not token or len(replies) > 1:
            return ()
        ((owner, reply),) = replies.items()
        division = cast(Division, token.meaning.terms["division"])
        names = reply.parts.get(division) or (reply.parts.get("products") if division == "segments" else None)
        return (
            (OwnPart((token.start,), tuple(parts.symbol_of(owner, each) for each in names), tuple(reply.measures)),)
            if names
            else ()
        )

    def _line(self, said: str, replies: dict[str, LabelsReply], is_whole: bool) -> tuple[OwnLine, ...]:
        found = [each for reply in replies.values() for each in reply.found if each.unit and each.said == said]
        ranked = []
        for label in found:
            line = self._placed(label, self._words(self._lines[said]))
            units = own_words.units_asked(self._tokens if is_whole else self._lines[said], line.starts)
            if not units or label.unit in units:
                ranked.append((not label.is_plain, units.index(str(label.unit)) if units else 0, line))
        return (min(ranked, key=lambda each: each[:2])[2],) if ranked else ()

    @staticmethod
    def _placed(label: Label, words: list[tuple[str, Token]]) -> OwnLine:
        starts = tuple(dict.fromkeys(words[each][1].start for each in label.used))
        return OwnLine(
            starts, f"{LABELLED[str(label.unit)]}:{' '.join(words[each][0].rstrip('?') for each in label.used)}"
        )


def _explained(refusal: AnalysisRequest, replies: dict[str, LabelsReply], held: KnownListings) -> AnalysisRequest:
    """With the parts that the company does report, or the reason why its documents could not be asked."""
    owner, reply = next(iter(replies.items()))
    if (
        refusal.reason not in ("segments", "not_understood", "not_computed")
        or any(each.found for each in replies.values())
        and refusal.reason != "segments"
    ):
        return refusal
    lists = {tuple(names): division for division, names in reversed(reply.parts.items())}
    told = [
        f"its {division} are {listed([f'“{each}”' for each in names])}" for names, division in reversed(lists.items())
    ]
    more = [each.message for each in reply.errors[:1]]
    if reply.read:
        more.append(
            f"No line of {held.name_of(owner)}'s {listed(reply.read, 'or')} fits the question{': ' if told else ''}{'; '.join(told)}."
        )
    if refusal.reason == "segments" or reply.read:
        first, mark, offers = (refusal.message or "").partition(" You could ask:")
        refusal.message = " ".join([first, *more]) + mark + offers
    return refusal
