"""What an aside may hold, and what the question takes from one."""

from collections.abc import Iterator

from tieout.english.grammar.tokens import NOTHING, Token, holds

EDGES = "STOP|COMMA|OPEN|CLOSE"
STRANGE = "UNKNOWN|CHATTER"
NAMES_A_FIGURE = "VALUE|HAS_VIEWS|HAS_HINTS|HAS_STEPS|HAS_RANK|HAS_TEST|SIDE"
ASKING = "what|how|#which|#how_much|#how_many|#when|ASKS|PORTION|HOW_MANY_TIMES"
_STILL_COUNTS = (
    "NAMED|TIME|#cagr|#annualized|#per_share|#percent|#points|#basis_points|#leaving|#correcting|#supposing|#add"
)
_WEEKDAYS = "monday|tuesday|wednesday|thursday|friday|saturday|sunday"
_OF_ANY_VIEW = frozenset({"refuse", "forms", "kinds", "as_reported", "item", "side", "place"})


def names_a_figure(tokens: list[Token]) -> bool:
    return any(each.has(NAMES_A_FIGURE) and not each.has("SOURCE") for each in tokens)


def sets_a_term(aside: list[Token], others: list[Token]) -> bool:
    """Whether the question, whose other tokens are given, could mean something else without it."""
    has_its_figure = holds(others, "VALUE|HAS_HINTS|HAS_TEST") or any(
        each.has("HAS_VIEWS") and not each.has("SOURCE") for each in others
    )
    is_left_out = holds(aside, "EXCEPT") and not (holds(others, "DEFINED") and not holds(aside, "NAMED|TIME"))
    if (
        is_left_out
        or holds(aside, "PART|DEFINED|NO_PERIOD|#mean|#median")
        or any(_counts(each, aside) for each in aside)
    ):
        return True
    if holds(aside, "#gap") and holds(others, "between"):
        return True
    if holds(aside, "#supposing") and holds(aside, "VALUE|MOVE") and not holds(aside, "#gordon|you"):
        return True
    if not has_its_figure and _gives_the_figure(aside, others):
        return True
    if any(each.meaning.terms.keys() - _OF_ANY_VIEW for each in aside):
        return True
    if holds(aside, "VALUE") and holds(aside, "DEFINES|DEFINE|MINUS|DIVIDED|SHARE|PLUS|TIMES"):
        return True
    if holds(aside, "NARROWING") and (holds(aside, "UNKNOWN") or names_a_figure(aside)):
        return True
    stands_alone = holds(others, "NAMED|DEFINED") and has_its_figure and not holds(others, "#then")
    if not stands_alone and any(each.meaning.terms.get("refuse") not in (None, "forecast") for each in aside):
        return True
    if holds(aside, "VAGUE") and (holds(others, "#then") or not holds(others, "TIME")):
        return True
    picks = holds(aside, "HAS_RANK|HAS_TEST|SIDE|#superlative")
    if picks and holds(others, "#it") and sum(each.has("NAMED") for each in aside) > 1:
        return True
    if holds(others, "#then") and (picks or holds(aside, "MOVE|=high|=low")):
        return True
    is_a_condition = picks and holds(others, "#which|#any|#them") and holds(aside, "VALUE|HAS_TEST")
    is_a_condition = is_a_condition and not (holds(others, "FIGURE") and holds(others, "VALUE"))  # it has its own
    named = [{symbol for each in side for symbol in each.meaning.subjects} for side in (aside, others)]
    return is_a_condition or bool(len(named[0]) > 1 and named[1] and not named[0] <= named[1])


def _counts(figure: Token, aside: list[Token]) -> bool:
    """Any figure does, but a bare number that stands with no company or measure: "my son turns 18"."""
    is_bare = figure.has("PLAIN") and not holds(aside, "NAMED|#stock|#many|#them|sh|shs|units", NAMES_A_FIGURE)
    return figure.has("FIGURE") and not is_bare


def _gives_the_figure(aside: list[Token], others: list[Token]) -> bool:
    """In more words than a measure's name, or in words that are not known."""
    words = [each for each in aside if each.has(NAMES_A_FIGURE, "DISTANCE") and not each.has("SOURCE")]
    if names_a_figure(others) or (holds(others, "how") and holds(others, "do")):
        return len(words) > 1 and holds(words, "VALUE")
    return not holds(others, "NAMED|#leaving") and holds(aside, "NAMED") and (bool(words) or holds(aside, "UNKNOWN"))


def lent_by(aside: list[Token], others: list[Token]) -> list[Token]:
    """The company, period and measure that the question lacks, each with any unknown word that could narrow it."""
    wanted = ["#leaving|#correcting|#gordon", *([EDGES] if holds(aside[-1:], EDGES) else [])]
    if (
        not holds(others, "NAMED")
        or not holds(aside, "PERSON")
        or (holds(others, "#it") and sum(each.has("NAMED") for each in others) < 2)
    ):
        wanted.append("NAMED")
    is_of_now = holds(others, "is|are|whats|does|NOW") and holds(aside, "PERSON") and not holds(others, "#then")
    is_the_companys = holds(aside, "NAMED") and not holds(aside, "PERSON") and not holds(others, "NAMED")
    if is_the_companys or (not holds(others, "TIME") and not is_of_now):
        wanted.append("TIME")
    if not holds(others, "VALUE|HAS_HINTS|HAS_TEST|HAS_VIEWS"):
        wanted.append("VALUE|OWNER|#annualized|#cagr|#per_share")
    wanted += ["#stock"] if any("money" in each.meaning.hints for each in others) else []  # whose money it is
    is_projected = holds(others, "#supposing") and holds(others, "A_YEAR") and not holds(others, "DURATION")
    wanted += ["DURATION"] if is_projected else []
    lent = {
        n for n, each in enumerate(aside) if each.has(*wanted) and (is_projected or not is_the_speakers(each, aside))
    }
    return [each for n, each in enumerate(aside) if n in lent or _bears_on(aside, n, lent, "NAMED" in wanted)]


def is_the_speakers(time: Token, aside: list[Token]) -> bool:
    """In chatter a weekday or a length of time dates the speaker's own plans."""
    return time.has(_WEEKDAYS) or (time.has("DURATION|NOW") and holds(aside, "PERSON|#leaving"))


def _bears_on(aside: list[Token], place: int, lent: set[int], needs_a_company: bool) -> bool:
    def near(step: int, tags: str) -> bool:
        return (aside[place + step] if 0 <= place + step < len(aside) else NOTHING).has(tags)

    if aside[place].has("NAME"):
        is_listed = near(-1, "AND|OR|VERSUS") or near(1, "AND|OR|VERSUS")
        return needs_a_company and (is_listed or not (holds(aside, "NAMED") or near(-1, "PERSON|THING|the")))
    if not aside[place].has("UNKNOWN") and "refuse" not in aside[place].meaning.terms:
        return False
    is_owned = (place - 2 in lent and near(-1, "OWNER")) or (
        place - 1 in lent and near(-1, "NAMED") and near(1, EDGES) and not near(0, "THING")
    )
    is_its_source = place - 2 in lent and near(-2, "VALUE") and near(-1, "from|in|on|of")
    return is_owned or is_its_source or (place + 1 in lent and near(1, "VALUE"))


def parted(tokens: list[Token], edges: str) -> Iterator[list[Token]]:
    """Each part ends with its own edge."""
    start = 0
    for place, token in enumerate(tokens, 1):
        if token.has(edges) or place == len(tokens):
            yield tokens[start:place]
            start = place


def less(tokens: list[Token], part: list[Token]) -> list[Token]:
    return [each for each in tokens if not part[0].start <= each.start <= part[-1].start]


def emptied(remark: list[Token], others: list[Token]) -> list[Token]:
    def is_idle(token: Token) -> bool:
        is_the_askeds = holds(remark, "NAMED") and not holds(others, "NAMED")
        return token.has("TIME") and ((holds(others, "TIME") and not is_the_askeds) or is_the_speakers(token, remark))

    return [each for each in remark if each.has(EDGES, _STILL_COUNTS) and not is_idle(each)]
