"""The phrases that the rules left, gathered into clauses."""

from itertools import takewhile

from tieout.domain.meaning import Phrase
from tieout.english.grammar import values
from tieout.english.grammar.rules import join
from tieout.english.grammar.tokens import Token, holds

_PUNCTUATION = "STOP|COMMA|OPEN|CLOSE|BREAK|LINK|SLASH|DEFINES|start_with|starting_with"
_LEVELS = "=high|=low|=high_52w|=low_52w|FIGURE"
_SIGNS = {"SHARE|PORTION_OF": "share", "DIVIDED": "/", "MINUS": "-", "PLUS": "+"}
_OPERATORS = "|".join(_SIGNS)


def gathered(tokens: list[Token]) -> tuple[list[Phrase], list[Token]]:
    """Parts that ask nothing by themselves, such as "in 2024," join their neighbour."""
    found, left, between = list[Phrase](), list[Token](), list[Token]()
    operator = None  # one whose left side is what was asked before
    for token in tokens:
        is_apart = any(not each.has("LINK") for each in between)
        if token.has("OF_THAT"):
            operator = token
        elif token.has("PLUS") and found:
            between.append(token)
        elif token.has("SIDE") and token.has("#ever|#cover"):
            pass
        elif token.has(_OPERATORS) and operator is None and (is_apart or not (found and found[-1].has_value)):
            operator = token
        elif token.has("SIDE|VERSUS") and token.meaning.terms.get("side") in ("better", "worse"):
            ranked = token.meaning.without("side").but(rank=str(token.meaning.terms["side"]))
            found[-1:] = [whole] if found and (whole := join(found[-1], ranked)) else [*found[-1:], ranked]
        elif operator and token.phrase is not None and not token.phrase.slots:
            pass  # "how much of it, in percent, went on ..."
        elif (token.phrase is not None and not token.has("SIDE")) or (operator and token.amount):
            phrase = _on_what_came_before(operator, values.operand(token)) if operator else values.operand(token)
            is_apart = is_apart or bool(operator)
            phrase = phrase.marked("after_or") if not found and holds(between[:1], "OR") else phrase
            whole = join(found[-1], phrase) if found and not _are_two(found[-1], phrase, token, is_apart) else None
            found[-1:] = (
                [whole] if whole else [*found[-1:], phrase.marked(*_link(between, is_apart)) if found else phrase]
            )
            operator, between = None, []
        elif token.amount and _corrects_an_earlier_figure(token, tokens):
            found.append(Phrase(terms={"figure": token.figure}, said={"figure": token.word}))
        elif token.has(_PUNCTUATION) or (token.has("off|near") and not holds(tokens, _LEVELS)):
            between.append(token)
        else:
            left.append(token)
    return found, [*left, *filter(None, [operator])]


def _on_what_came_before(operator: Token, phrase: Phrase) -> Phrase:
    before = Phrase(marks=frozenset({"previous"}))
    if operator.has("OF_THAT"):
        return values.operation("share", phrase, before)
    return values.operation(next(sign for tags, sign in _SIGNS.items() if operator.has(tags)), before, phrase)


def _link(between: list[Token], is_apart: bool) -> list[str]:
    """The marks that say how a clause is joined to the one before it."""
    if not is_apart:
        return ["run_on"]
    since_a_stop = list(takewhile(lambda each: not each.has("STOP"), reversed(between)))
    if holds(since_a_stop, "AND|OR|but"):
        return ["after_or" if holds(since_a_stop, "OR") else "after_and"]
    return [] if holds(between, "AND|OR|PLUS|STOP|also|then|while|whereas|but") else ["unjoined"]


def _corrects_an_earlier_figure(figure: Token, tokens: list[Token]) -> bool:
    """As in "sorry, it was $8,000", where nothing else could take it."""
    if holds(tokens, "VALUE") or (holds(tokens, "HAS_HINTS") and not figure.has("SHARES")):
        return False
    return not (figure.has("PLAIN") and holds(tokens, "NAMED"))


def _are_two(first: Phrase, second: Phrase, token: Token, is_apart: bool) -> bool:
    def asks(phrase: Phrase) -> bool:
        return bool(
            phrase.has_value or phrase.views or phrase.rank or phrase.test or (phrase.hints and phrase.has_subject)
        )

    if is_apart and first.rank and second.times and second.times == first.times and not asks(second):
        return True  # the period is said again for the other clause
    if first.has_value and "whichever" in second.marks:
        return True
    if (
        "previous" in second.marks
        or (token.has("OPENS") and asks(first))
        or ("relative" in first.marks and asks(first) and asks(second))
    ):
        return True
    points_back = second.marks & {"it", "them", "then"} and (
        second.has_value or second.steps == {"ratio"} or second.hints or second.rank or second.test
    )
    views = {*first.views, *second.views}
    if (
        is_apart
        and "return" in first.hints
        and not first.has_value
        and ("it" in second.marks or second.views)
        and asks(second)
        and "versus" not in first.marks
        and views not in ({"performance"}, {"portfolio"})
    ):
        return True
    is_of_a_set = (
        views <= {"portfolio", "performance"}
        or (views == {"peers"} and not second.views)
        or (views == {"filings"} and (first.terms.get("forms") or second.terms.get("forms")))
    )
    has_two_views = (
        is_apart
        and not is_of_a_set
        and (asks(first) or first.marks & {"reports"})
        and (asks(second) or second.hints)
        and first.views != second.views
    )
    if is_apart and "close" in first.hints and not first.has_value and second.has_value and "it" in second.marks:
        return True
    return bool(
        ((first.rank or first.test) and points_back)
        or has_two_views
        or (first.rank and second.test)
        or (first.test and second.rank)
        or (first.test and second.has_value and "which" in first.marks)
    )
