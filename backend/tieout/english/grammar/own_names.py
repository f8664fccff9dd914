"""Which of a question's words may be a company's own: the name of a part of it, or of a line in its documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from tieout.domain import catalogue
from tieout.english import directory
from tieout.english.grammar.lexicon import word_lists
from tieout.english.grammar.names import brands, is_whole
from tieout.english.grammar.narrowing import OF_PARTS
from tieout.english.grammar.tokens import NOTHING, Token, holds
from tieout.english.words import lexicon

MOST_OWNERS = 3
LONGEST_NAME = 7  # tokens
_MARKS = "STOP|OPEN|CLOSE|OWNER|TIME|#dollars|#guidance|IDLE_ASSUMPTION"
_NOUNS = "gain|gains|loss|losses|lose|lost"  # of a line, and no move of it
_HEADS = "ratio|margin|yield|rate"
_FALLS_DUE = "due|mature|matures|maturing|maturities|maturity"
_OPERATORS = "PLUS|MINUS|DIVIDED|VERSUS|SHARE|PERCENT_WORD|PORTION|SIDE|than|AND|COMMA"
_NAMING = "UNKNOWN|NAME|PART|VALUE|CLASS|CLASSES|THING|QUALIFIER|NAMED|PLAIN|MARKET|DIVISION"


def may_be_no_search(tokens: Sequence[Token]) -> bool:
    """Though it names a filing or the media, as "notes payable, from the 10-Q" and "digital media ARR" do."""
    is_a_search = holds(tokens, "#search|#why|about|news|headline|headlines|risk|risks|item|summarize|summary|mention")
    return not is_a_search and any(map(_is_own, tokens))


def may_name_a_part(tokens: Sequence[Token]) -> bool:
    return holds(tokens, OF_PARTS, "DIVISION|PART|=margin|=earnings")


def may_be_no_return(tokens: Sequence[Token]) -> bool:
    """It was taken for a question about prices only because it names nothing else."""
    is_bare = not holds(tokens, "VALUE|HAS_HINTS|HAS_VIEWS|HAS_STEPS|HAS_TEST|HAS_RANK|HAS_TERMS|#stock")
    return is_bare and any(before.has("NAMED|OWNER") and _is_own(each) for before, each in pairwise(tokens))


def doubtful(tokens: Sequence[Token]) -> list[Token]:
    """Words that a plan may pass over, and that may make a longer name of a line: "the face value of its debt"."""
    found = [each for each in tokens if each.has("CHATTER") and not each.has("COURTESY") and not _is_a_verb(each)]
    for place, token in enumerate(tokens):
        if (metric := catalogue.find(token.meaning.measure or "")) and metric.item:
            before = [*reversed(tokens[max(place - 3, 0) : place]), NOTHING]
            after = [*tokens[place + 1 : place + 4], NOTHING]
            for side, links in ((before, "of|on|from|HYPHEN"), (after, "to|at|on|from|for|and|COMMA")):
                near = next(each for each in side if not each.has(links))
                is_joined = near is side[0] or near.has("VALUE") == (side is after and side[0].has("to|and"))
                found += [near] if is_joined and _may_narrow(near, near is side[0]) else []
    return found


def _may_narrow(token: Token, is_direct: bool) -> bool:
    if token.has("other|gains|losses|cost|current|proceeds") or (
        token.has("VALUE|income") and not token.has("HAS_TEST")
    ):
        return True
    is_idle = token.has("COURTESY|PERSON|POINTER|REQUEST|REPORTS") or token.word.endswith(("ly", "ing"))
    is_plain = {token.word, token.word.removesuffix("s")} & (word_lists()["modifiers"] | word_lists()["getting"])
    return is_direct and token.has("FILLER") and not (is_idle or is_plain)


def _is_a_verb(token: Token) -> bool:
    return not token.has("THING") and not token.word.endswith("s")


def may_hold_jargon(tokens: Sequence[Token]) -> bool:
    """A name straight after a company's may be its own word, as in "Google TAC" and "Apple Americas"; and so may a
    plain word that only begins a company's name, as in "Community & State".
    """
    names, pairs = (
        [each for each in tokens if each.has("NAMED")],
        pairwise(each for each in tokens if not each.has("TIME")),
    )
    others = [other for one, other in pairs if one.has("NAMED|OWNER") and other.has("NAMED")]
    others += [
        each for each in names if names[1:] and lexicon().english.issuperset(each.word.split()) and not is_whole(each)
    ]
    return len(names) <= MOST_OWNERS and not all(map(_is_well_known, others))


def _is_well_known(name: Token) -> bool:
    is_large = directory.rank_of(name.meaning.subjects[0]) <= directory.CURATED_RANK
    return is_large and is_whole(name) and not name.has("GUESSED")


def owners_of_brands(tokens: Sequence[Token]) -> list[str]:
    """ "AWS" names its company."""
    said = f" {' '.join(each.word for each in tokens)} "
    return list({symbol: None for name, symbol in brands().items() if f" {name} " in said or f" {name}s " in said})


def _is_its_owner(token: Token, owner: str) -> bool:
    return token.has("NAMED") and owner in token.meaning.subjects


def of_parts(tokens: Sequence[Token], owner: str) -> Iterator[Sequence[Token]]:
    """The runs that could name one, the longest first. The last is all that was not understood, wherever it stands."""
    is_apart = [
        each.has(_MARKS, "=revenue|MOVE|GROWTH|#sum|OR|VERSUS") or _is_its_owner(each, owner) for each in tokens
    ]
    is_apart = [
        apart and not (each.has("OWNER") and before.has("NAME|UNKNOWN"))
        for apart, each, before in zip(is_apart, tokens, [NOTHING, *tokens], strict=False)
    ]
    for length in range(LONGEST_NAME, 0, -1):
        for first in range(len(tokens) - length + 1):
            run = tokens[first : first + length]
            has_plain_ends = not any(each.has("LINK|AND|OR|COMMA|HYPHEN|DIVISION|the") for each in (run[0], run[-1]))
            if (
                has_plain_ends
                and not any(is_apart[first : first + length])
                and any(_is_own(each) or _may_be_a_noun(each) or each.has("NAMED|PEERS|HAS_VIEWS") for each in run)
            ):
                yield run
    if not asks_for_all_parts(tokens):  # a segment may be called Business
        yield from ([each] for each in tokens if each.has("DIVISION") and " " in each.word)
    unknown = [each for each in tokens if _is_own(each) and not each.has("DIVISION")]
    if unknown[1:] and not holds(
        (each for each in tokens if unknown[0].start < each.start < unknown[-1].start), _OPERATORS
    ):
        yield unknown


def asks_for_all_parts(tokens: Sequence[Token]) -> bool:
    """As "by segment" and "which region" do, and "its business segment" does not."""
    divisions = [(before, each) for before, each in pairwise([NOTHING, *tokens]) if each.has("DIVISION")]
    is_one = all(before.has("OWNER") and each.word.endswith(" segment") for before, each in divisions)
    return bool(divisions) and (not is_one or holds(tokens, "HAS_RANK|#which"))


def are_listed(names: Sequence[tuple[int, ...]], tokens: Sequence[Token]) -> bool:
    """Two parts are two subjects only where a word joins or compares them. Else one narrows the other."""
    gaps = pairwise(sorted(names))
    between = ([each for each in tokens if one[-1] < each.start < other[0]] for one, other in gaps)
    return all(holds(each, _OPERATORS, "OR|SLASH|STOP|HAS_RANK|of") for each in between)


def _is_own(token: Token) -> bool:
    return token.has("UNKNOWN|NAME|PART|CLASS|CLASSES|THING|QUALIFIER") or "refuse" in token.meaning.terms


def _may_be_a_noun(token: Token) -> bool:
    return token.has("FILLER") and not token.has("COURTESY|PERSON|POINTER|REQUEST|REPORTS") and len(token.word) > 3


def of_lines(tokens: Sequence[Token], owners: Sequence[str]) -> list[list[Token]]:
    """All of the question's words as one name, and then each side of an operator that has a word of the company's."""
    if holds(tokens, "#how_many"):
        tokens = [_as_additions(each) for each in tokens]
    pairs = pairwise([NOTHING, *tokens])
    tokens = [_unknown(each) if _is_within_a_name(before, each) else each for before, each in pairs]
    tokens = [_as_a_word(each) for each in tokens] if holds(tokens, _FALLS_DUE) else tokens
    kept = [
        each
        for each in tokens
        if not (each.has(_MARKS, "FUTURE|UNIT|#it|END_OF") and not each.has("per|current|daily|weekly|monthly"))
        and not any(_is_its_owner(each, owner) for owner in owners)
        if ("filings" not in each.meaning.views or each.has("search")) and "kinds" not in each.meaning.terms
    ]
    sides = [list(run) for is_between, run in groupby(kept, lambda each: each.has(_OPERATORS)) if not is_between]
    return [kept, *(each for each in sides if len(sides) > 1 and any(map(_is_own, each)))]


def _is_within_a_name(before: Token, token: Token) -> bool:
    """ "Multi-year" names no period, and "supplier advances" no rise."""
    is_a_noun = token.has("advance|advances|before") and before.has("UNKNOWN|income|=earnings")
    return is_a_noun or (before.has("HYPHEN") and token.has("UNIT"))


def _unknown(token: Token) -> Token:
    return Token(token.start, token.end, token.word, frozenset({"UNKNOWN"}))


def _as_additions(token: Token) -> Token:
    is_added = token.word.partition(" ")[0] in ("add", "added", "gain", "gained")
    return replace(_unknown(token), word="additions") if is_added else token


def _as_a_word(token: Token) -> Token:
    """The year in which something falls due is part of its line's name."""
    is_a_year = (token.has("TIME") and token.meaning.times[0].meant(True).form == "fiscal_year") or token.has("a_year")
    return _unknown(token) if is_a_year else token


def needed_in(run: Sequence[Token]) -> list[bool]:
    """With the nouns that end a name: "medical loss ratio"."""
    if not any(map(is_needed, run)) and not holds(run, "ratio"):
        return [each.has("CHATTER") and not each.has("COURTESY") for each in run]
    found = list[bool]()
    for before, token, after in zip([NOTHING, *run], run, [*run[1:], NOTHING], strict=False):
        ends_a_name = token.has(_HEADS, "expense|expenses|costs") or (token.has(_NOUNS) and after.has(_HEADS))
        is_loose = token.has("other") and before.has("AND")  # "bitcoin and other digital assets"
        begins_a_ratio = after.has("ratio") and not token.has("LINK|the|OWNER")  # "combined ratio"
        found.append((is_needed(token) and not is_loose) or (ends_a_name and found[-1:] == [True]) or begins_a_ratio)
    return found


def before_a_measure(tokens: Sequence[Token]) -> Token | None:
    """In a name that the measure ends, as "Waymo" is in "Waymo revenue", and no word is in "revenue recognition"."""
    for before, each, after in zip(tokens, tokens[1:], [*tokens[2:], NOTHING], strict=False):
        if _is_own(before) and each.has("VALUE") and (after is NOTHING or after.has("LINK|COMMA|STOP|TIME")):
            return before
    return None


def says_only_adjusted(tokens: Sequence[Token]) -> bool:
    named = [each for each in tokens if is_needed(each)]
    return bool(named) and all(each.has("adjusted|adj|non_gaap") for each in named)


def is_needed(token: Token) -> bool:
    """It must be in the line's label. Any other word may be, or else keeps its usual meaning."""
    if token.word in word_lists()["getting"]:
        return False
    is_a_view = (bool(token.meaning.views) and not token.has("#reports|PEERS")) or token.has("comps|comp")
    return bool(
        (token.has(_NAMING) and not token.has("DIVISION|COUNT"))
        or "refuse" in token.meaning.terms
        or is_a_view
        or token.has("#not|other|gains|losses|ex|excl|excluding")
    )


def units_asked(tokens: Sequence[Token], starts: tuple[int, ...]) -> list[str]:
    """Those that a line may have, the likeliest first. The "portion" of its own name asks for no percentage."""
    is_a_count = holds(tokens, "#how_many|number|count|headcount")
    if holds(tokens, "#per_share|=eps_diluted") or any(each.word.endswith("eps") for each in tokens):
        return ["price"]
    if holds([each for each in tokens if each.start in starts][-1:], _HEADS):
        return ["fraction", "number"]
    if any(each.start in starts and each.has("GROWTH|MOVE") and not each.has(_NOUNS) for each in tokens):
        return ["money"] if holds(tokens, "#dollars") else ["fraction"]
    if holds((each for each in tokens if not each.has(_NOUNS)), "GROWTH|MOVE"):
        return ["number", "fraction"] if is_a_count else ["money", "number", "price", "fraction"]
    if holds(tokens, "PERCENT_WORD|#percent") and not holds(
        (each for each in tokens if each.start in starts), "portion"
    ):
        return ["fraction"]
    is_of_money = holds(
        [each for each in tokens if each.start in starts][-1:], "=revenue|=operating_income|=net_income"
    )
    return (
        ["money", "price"]
        if holds(tokens, "#dollars") or (is_of_money and not is_a_count)
        else ["number"]
        if is_a_count
        else []
    )


def words_of(token: Token, written: str) -> list[str]:
    if token.has("sell|sells") and not token.has("UNKNOWN"):
        return ["sales"]
    if token.has("plus|additions"):
        return [token.word]
    return ["growth"] if token.has("MOVE|GROWTH") and not token.has(_NOUNS) else written.split()
