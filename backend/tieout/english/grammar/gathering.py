"""The phrases that the rules left, gathered into clauses."""

from dataclasses import replace

from tieout.domain.meaning import Phrase
from tieout.english.grammar import values
from tieout.english.grammar.rules import join
from tieout.english.grammar.tokens import Token, holds

_PUNCTUATION = ("start_with", "starting_with", "STOP", "COMMA", "OPEN", "CLOSE", "BREAK", "LINK", "SLASH", "DEFINES")


def gathered(tokens: list[Token]) -> tuple[list[Phrase], list[Token]]:
    """Parts that ask nothing by themselves, such as "in 2024," join their neighbour."""
    found, left, is_apart, operator = list[Phrase](), list[Token](), False, None
    is_joined = is_added = False
    for token in tokens:
        is_added = token.has("AND", "but") or (is_added and not token.has("STOP"))
        is_joined |= token.has("AND", "OR", "PLUS", "STOP", "also", "then", "while", "whereas", "but")
        if token.has("OF_THAT"):
            operator = token
        elif (token.has("PLUS") and found) or (token.has("SIDE") and token.has("#ever", "#cover")):
            is_apart = is_apart or token.has("PLUS")
        elif (
            token.has("SHARE", "DIVIDED", "MINUS", "PLUS", "PORTION_OF")
            and not (found and found[-1].has_value and not is_apart)
            and operator is None
        ):
            operator = token  # its left side is what was asked before
        elif token.has("SIDE", "VERSUS") and token.meaning.terms.get("side") in ("better", "worse"):
            token = replace(token, phrase=token.meaning.without("side").but(rank=str(token.meaning.terms["side"])))
            found[-1:] = [whole] if found and (whole := join(found[-1], token)) else [*found[-1:], token.meaning]
        elif operator and token.phrase is not None and not token.phrase.slots:
            pass  # "how much of it, in percent, went on ..."
        elif (token.phrase is not None and not token.has("SIDE")) or (operator and token.amount):
            phrase = values.operand(token)
            if operator:
                sign = (
                    "share"
                    if operator.has("SHARE", "PORTION_OF")
                    else "/"
                    if operator.has("DIVIDED")
                    else "-"
                    if operator.has("MINUS")
                    else "+"
                )
                sides = [Phrase(marks=frozenset({"previous"})), phrase]
                phrase = (
                    values.operation("share", *sides[::-1])
                    if operator.has("OF_THAT")
                    else values.operation(sign, *sides)
                )
                operator, is_apart = None, True
            whole = join(found[-1], phrase) if found and not _are_two(found[-1], phrase, token, is_apart) else None
            link = (
                []
                if not found
                else ["run_on"]
                if not is_apart
                else ["after_and"]
                if is_added
                else []
                if is_joined
                else ["unjoined"]
            )
            found[-1:] = [whole] if whole else [*found[-1:], phrase.marked(*link)]
            is_apart = is_joined = is_added = False
        elif token.amount and not any(
            each.has("VALUE")
            or (each.has("HAS_HINTS") and not token.has("SHARES"))
            or (token.has("PLAIN") and each.has("NAMED"))
            for each in tokens
        ):
            found.append(
                Phrase(terms={"figure": token.figure}, said={"figure": token.word})
            )  # it corrects an earlier one
        elif token.has(*_PUNCTUATION) or (
            token.has("off", "near") and not holds(tokens, "=high", "=low", "=high_52w", "=low_52w", "FIGURE")
        ):
            is_apart = is_apart or not token.has("LINK")
        else:
            left.append(token)
    return found, [*left, *filter(None, [operator])]


def _are_two(first: Phrase, second: Phrase, token: Token, is_apart: bool) -> bool:
    def asks(phrase: Phrase) -> bool:
        return bool(
            phrase.has_value or phrase.views or phrase.rank or phrase.test or (phrase.hints and phrase.has_subject)
        )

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
