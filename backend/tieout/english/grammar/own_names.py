"""Which of a question's words may be a company's own: the name of a part of it, or of a line in its documents."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tieout.english import directory
from tieout.english.grammar.tokens import NOTHING, Token, holds
from tieout.english.words import data_file

WELL_KNOWN = 300  # a rank in the directory
LONGEST_NAME = 7  # tokens
_MARKS = "STOP|OPEN|CLOSE|OWNER|TIME|GUIDANCE|END_OF_RANGE"
_OPERATORS = "PLUS|MINUS|DIVIDED|VERSUS|SHARE|PERCENT_WORD|PORTION|SIDE|than|AND|COMMA"
_NAMING = "UNKNOWN|NAME|PART|VALUE|CLASS|CLASSES|THING|QUALIFIER|NAMED|PLAIN|MARKET|DIVISION"


def may_be_no_search(tokens: Sequence[Token]) -> bool:
    """Though it names a filing or the media, as "notes payable, from the 10-Q" and "digital media ARR" do."""
    is_a_search = holds(tokens, "#search|#why|about|news|headline|headlines|risk|risks|item|summarize|summary|mention")
    return not is_a_search and any(map(_is_own, tokens))


def may_be_no_return(tokens: Sequence[Token]) -> bool:
    """It was taken for a question about prices only because it names nothing else."""
    is_bare = not holds(tokens, "VALUE|HAS_HINTS|HAS_VIEWS|HAS_STEPS|HAS_TEST|HAS_RANK|HAS_TERMS|#stock")
    return is_bare and any(before.has("NAMED|OWNER") and _is_own(each) for before, each in pairwise(tokens))


def may_hold_jargon(tokens: Sequence[Token]) -> bool:
    """A small company's ticker straight after a name may be that company's own short form, as in "Google TAC"."""
    pairs = pairwise(each for each in tokens if not each.has("OWNER|TIME"))
    return (
        any(
            one.has("NAMED") and other.has("NAMED") and directory.rank_of(other.meaning.subjects[0]) > WELL_KNOWN
            for one, other in pairs
        )
        and sum(each.has("NAMED") for each in tokens) == 2
    )


def owners_of_brands(tokens: Sequence[Token]) -> list[str]:
    """ "AWS" names its company."""
    said = f" {' '.join(each.word for each in tokens)} "
    brands = data_file("nicknames.toml")["brands"]
    return [
        symbol
        for symbol, names in brands.items()
        if any(f" {each.strip()} " in said for each in names.lower().split("|"))
    ]


def _is_its_owner(token: Token, owner: str) -> bool:
    return token.has("NAMED") and owner in token.meaning.subjects


def of_parts(tokens: Sequence[Token], owner: str) -> Iterator[Sequence[Token]]:
    """The runs that could name one, the longest first. The last is all that was not understood, wherever it stands."""
    is_apart = [each.has(_MARKS, "=revenue|MOVE|GROWTH|#sum") or _is_its_owner(each, owner) for each in tokens]
    is_apart = [
        apart and not (each.has("OWNER") and before.has("NAME|UNKNOWN"))
        for apart, each, before in zip(is_apart, tokens, [NOTHING, *tokens], strict=False)
    ]
    for length in range(LONGEST_NAME, 0, -1):
        for first in range(len(tokens) - length + 1):
            run = tokens[first : first + length]
            has_plain_ends = not any(each.has("LINK|AND|OR|COMMA|HYPHEN|DIVISION") for each in (run[0], run[-1]))
            if (
                has_plain_ends
                and not any(is_apart[first : first + length])
                and any(_is_own(each) or each.has("NAMED|PEERS|HAS_VIEWS") for each in run)
            ):
                yield run
    if len(unknown := [each for each in tokens if _is_own(each) and not each.has("DIVISION")]) > 1:
        yield unknown


def _is_own(token: Token) -> bool:
    return token.has("UNKNOWN|NAME|PART|CLASS|CLASSES|THING|QUALIFIER") or "refuse" in token.meaning.terms


def of_lines(tokens: Sequence[Token], owners: Sequence[str]) -> list[list[Token]]:
    """All of the question's words as one name, and then each side of an operator that has a word of the company's."""
    kept = [
        each
        for each in tokens
        if not (each.has(_MARKS, "FUTURE|UNIT|#it|END_OF") and not each.has("per|current"))
        and not any(_is_its_owner(each, owner) for owner in owners)
        if "filings" not in each.meaning.views and "kinds" not in each.meaning.terms
    ]
    sides = [list(run) for is_between, run in groupby(kept, lambda each: each.has(_OPERATORS)) if not is_between]
    return [kept, *(each for each in sides if len(sides) > 1 and any(map(_is_own, each)))]


def is_needed(token: Token) -> bool:
    """It must be in the line's label. Any other word may be, or else keeps its usual meaning."""
    is_a_view = (bool(token.meaning.views) and not token.has("#reports|PEERS")) or token.has("comps|comp")
    return bool(
        (token.has(_NAMING) and not token.has("DIVISION|COUNT"))
        or "refuse" in token.meaning.terms
        or is_a_view
        or token.has("#not")
    )


def units_asked(tokens: Sequence[Token], starts: tuple[int, ...]) -> list[str]:
    """Those that a line may have, the likeliest first. The "portion" of its own name asks for no percentage."""
    is_a_count = holds(tokens, "#how_many|number|count|headcount")
    if holds(tokens, "#per_share|=eps_diluted|eps"):
        return ["price"]
    if holds(tokens, "GROWTH|MOVE"):
        return ["number", "fraction"] if is_a_count else ["money", "number", "price", "fraction"]
    if holds(tokens, "PERCENT_WORD|#percent") and not holds(
        (each for each in tokens if each.start in starts), "portion"
    ):
        return ["fraction"]
    return ["money", "price"] if holds(tokens, "#dollars") else ["number"] if is_a_count else []
