"""From a text to its clauses. Whatever no rule took is handed back, and is never passed over."""

from dataclasses import dataclass, field, replace
from datetime import date
from types import ModuleType

from tieout.domain.limits import MAX_QUESTION_MEASURES, MAX_QUESTION_WORDS
from tieout.domain.meaning import Phrase
from tieout.english.directory import KnownListings
from tieout.english.grammar import (
    amounts,
    apart,
    arithmetic,
    clauses,
    deadlines,
    definitions,
    holdings,
    levels,
    lists,
    modifiers,
    own_words,
    periods,
    phrases,
    places,
    pointing,
    ranks,
    ratios,
    remarks,
    scenarios,
)
from tieout.english.grammar.gathering import gathered
from tieout.english.grammar.guidance import with_guidance
from tieout.english.grammar.mentions import with_the_words_sought
from tieout.english.grammar.moods import with_moods
from tieout.english.grammar.recaps import with_recaps
from tieout.english.grammar.retractions import without_slips
from tieout.english.grammar.scanning import tokens_of
from tieout.english.grammar.statements import with_statements
from tieout.english.grammar.supposing import is_supposing
from tieout.english.grammar.tokens import Token, holds
from tieout.english.spans import Mention, When
from tieout.english.spoken import as_typed

# Words that a rule may want, and that mean nothing where none does.
_SPARE = ("FILLER", "IDLE_ASSUMPTION", "DEFINE")
_NEEDED_BY_RULES = (
    "beginning|book|calendar|data|divide|each|earlier|every|exchange|first|going|got|held|hold|holds|last|later|latest|leave|leaving|like"
    "|listed|listing|made|makes|next|old|once|one|operating|own|owns|part|past|prior|recent|start|take|taking|pull|using|as_reported|as_filed"
)


@dataclass
class Understood:
    clauses: list[Phrase]
    left: list[Token]  # what no rule took
    text: str  # as the tokens' places count it
    tokens: list[Token]  # all of the text's, as they were read
    notes: list[str] = field(default_factory=list)
    cutoff: When | None = None
    asking: list[Token] = field(default_factory=list)  # the tokens less the remarks
    pointers: list[Token] = field(default_factory=list)  # words that were passed over, and may point to an earlier turn
    is_too_long: bool = False

    def said(self, token: Token) -> str:
        return self.text[token.start : token.end]


def understand(
    text: str,
    today: date,
    held: KnownListings,
    is_a_statement: bool = False,
    in_a_scenario: bool = False,
    own: own_words.OwnWords | None = None,
) -> Understood:
    text = as_typed(text)
    read, reading = tokens_of(text, today, held)
    if len(read) > MAX_QUESTION_WORDS or sum(each.has("VALUE") for each in read) > MAX_QUESTION_MEASURES:
        return Understood([], read[:1], text, read[:1], is_too_long=True)
    read = own_words.placed(read, own) if own else read
    if is_a_statement:
        tokens = read = deadlines.as_stated(read, reading, today)
    else:
        read = with_the_words_sought(read, text)
        tokens = _that_ask(read)
    asking = tokens
    tokens = _placed(holdings.held_until_now(holdings.rules.apply(_without_filler(tokens, keep=True))))
    if is_supposing(tokens) or (in_a_scenario and any(each.amount for each in tokens)):
        tokens = scenarios.rules.apply(tokens)
    pointers = _passed_over(read, asking, tokens)
    tokens = clauses.rules.apply(_composed(tokens))
    found, left = gathered(tokens)
    notes = [span.note for span in reading.spans if isinstance(span, Mention | When) and span.note]
    cutoff = next((span for span in reading.all(When) if span.role == "cutoff"), None)
    return Understood(found, left, text, read, notes, cutoff, asking, pointers)


def _that_ask(tokens: list[Token]) -> list[Token]:
    tokens = with_statements(with_recaps(with_guidance(tokens)))
    tokens = places.with_the_market_placed(apart.without_the_cutoff(without_slips(tokens)))
    return with_moods(remarks.without_remarks(definitions.with_definitions(tokens, _composed)))


def _passed_over(read: list[Token], asking: list[Token], composed: list[Token]) -> list[Token]:
    """The filler that could change what a follow-up means."""
    taken = {each.start for each in asking if each.has(_NEEDED_BY_RULES)} - {
        each.start for each in composed if each.word
    }
    opener = read[0].start if holds(read[1:2], "COMMA") else None  # "Next, ..."
    found = [each for each in read if each.has("POINTER") and each.start != opener]
    if not holds(asking, "VALUE|HAS_VIEWS|HAS_HINTS") and not holds(read, "#correcting|sorry|apologies|PERSON"):
        found += [each for each in asking if not each.has("COURTESY|PERSON|POINTER") and " " not in each.word]
    meant = {each.start for each in composed if "kind" in each.meaning.terms}
    return [each for each in found if each.has("FILLER") and each.start not in taken | meant]


def _without_filler(tokens: list[Token], keep: bool = False) -> list[Token]:
    """With `keep`, the few that a rule looks for stay, as links."""
    return [
        replace(each, own_tags=each.own_tags | {"LINK"}) if each.has(*_SPARE) else each
        for each in tokens
        if not each.has(*_SPARE) or (keep and each.has(_NEEDED_BY_RULES, "IDLE_ASSUMPTION"))
    ]


def _through(tokens: list[Token], *stages: ModuleType) -> list[Token]:
    for stage in stages:
        tokens = stage.rules.apply(tokens)
    return tokens


def _placed(tokens: list[Token]) -> list[Token]:
    return _through(tokens, amounts, pointing, places, periods)


def _composed(tokens: list[Token]) -> list[Token]:
    tokens = _without_filler(apart.with_lengths_placed(_placed(tokens)))
    tokens = _through(tokens, modifiers, ratios, ranks, lists, levels)
    opened: list[list[Token]] = [[]]
    for token in (_by_its_neighbours(tokens, place) for place in range(len(tokens))):  # brackets first, innermost out
        if token.has("OPEN"):
            opened.append([token])
        elif token.has("CLOSE") and len(opened) > 1:
            first, *inner = opened.pop()
            opened[-1] += _bracketed(first, _arithmetic(inner), token)
        else:
            opened[-1].append(token)
    return _arithmetic([token for each in opened for token in each])


def _bracketed(opening: Token, inner: list[Token], closing: Token) -> list[Token]:
    """One phrase stands for the whole. Several keep their brackets."""
    made = [each for each in inner if not each.has("LINK")]
    if len(made) != 1 or not (phrase := made[0].phrase):
        return [opening, *inner, closing] if made else []
    return [replace(made[0], phrase=phrase.marked("bracketed") if phrase.operator else phrase)]


def _arithmetic(tokens: list[Token]) -> list[Token]:
    return _through(tokens, phrases, arithmetic, phrases)


def _by_its_neighbours(tokens: list[Token], place: int) -> Token:
    """A few words are of two kinds: "less" subtracts or ranks, and "over" divides, compares or only links."""
    token, before, after = tokens[place], tokens[max(place - 4, 0) : place], tokens[place + 1 : place + 8]
    if token.has("since") and (not after or after[0].has("STOP|COMMA")):
        return replace(token, own_tags=frozenset(), phrase=Phrase(marks=frozenset({"then", "from_there"})))
    if (token.has("before|after|since|until|till") and not holds(after[:1], "#until_now")) or (
        token.has("through") and holds(after[:1], "NOW")
    ):
        return replace(token, own_tags=frozenset())  # no rule for periods took it, so it may not be passed over
    if (
        token.has("LESS")
        and (holds(before, "VALUE|CLOSE") or (holds(before[-1:], "SUBJECT") and holds(after[:1], "SUBJECT")))
        and not holds(tokens, "than|#which|#how_much|#yes_no")
    ):
        return replace(token, own_tags=frozenset({"MINUS"}), phrase=None)
    if token.has("OVER"):
        named = next(
            (each for each in after if not each.has("LINK|#mean|#it|their|TIME|SUBJECT|#weak_sum|END_OF")), None
        )
        is_of_values = (
            named
            and named.has("VALUE|OPEN")
            and not after[0].has("DURATION")
            and "last" not in after[0].word
            and "past" not in after[0].word
        )
        is_a_test = holds(tokens, "#yes_no|#which") and not holds(tokens, "HAS_RANK|HAS_TEST")
        is_of_values = is_of_values and not (after[0].has("TIME") and named and named.has("OPEN"))
        if is_of_values and is_a_test and sum(each.has("SIDE") for each in tokens) == 1:
            return replace(token, own_tags=frozenset({"SIDE"}))
        if is_of_values or (holds(after[:1], "SUBJECT") and holds(tokens[:place], "HAS_SUBJECTS|#it")):
            return (
                token
                if is_a_test
                else replace(token, own_tags=frozenset({"DIVIDED"} if is_of_values else {"VERSUS"}), phrase=None)
            )
        return replace(token, own_tags=frozenset({"LINK"}), phrase=None)
    return token
