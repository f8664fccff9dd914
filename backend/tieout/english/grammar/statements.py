"""Whole statements: several in a list, and those that are wanted as their company reports them."""

from dataclasses import replace

from tieout.domain.meaning import Phrase
from tieout.english.grammar.rules import Made, Rules
from tieout.english.grammar.tokens import Token, holds

AS_REPORTED = {"as_reported": 1}
_REPORTS = ("10-K", "10-Q")
rules = Rules()


@rules("every|each|all|all_of|all_the ^the|its? ^line|lines ^item|items?", "line ^HYPHEN? ^by ^HYPHEN? ^line")
def every_line(*_: Token | None) -> Made:
    return Token(0, 0, "every line", frozenset({"FILLER", "AS_REPORTED"}))


@rules(
    "SOURCE ^COMMA? ^AND? ^the|its|their? ^SOURCE|=cash_flow",
    "=cash_flow ^COMMA? ^AND? ^the|its|their? ^SOURCE",
    tags="SOURCE",
)
def in_a_list(first: Token, *rest: Token | None) -> Made:
    """Among statements, "cash flow" is one too."""
    kinds = [kind for each in (first, rest[-1]) if each for kind in each.meaning.terms.get("kinds", ("cash_flow",))]
    return Phrase(views=("statements",), terms={"kinds": tuple(dict.fromkeys(kinds))}) if any(rest[:2]) else None


@rules("<SOURCE ^AS_REPORTED? ^in|from ^the|its|their? ^latest|last|most_recent? ^TIME? ^REPORT")
def in_its_report(*tokens: Token | None) -> Made:
    """A statement in a 10-K is that report's own."""
    *_, time, report = tokens
    if not report or (form := report.meaning.terms.get("forms")) not in _REPORTS:
        return None
    made = replace(report, word="", own_tags=frozenset({"AS_REPORTED"}), phrase=Phrase(terms={"forms": form}))
    return [time, made] if time else made


def with_statements(tokens: list[Token]) -> list[Token]:
    """Beside a figure, "as reported" changes nothing, and stays filler."""
    if not any(map(_is_of_statements, tokens)):
        if not holds(tokens, "VALUE|HAS_VIEWS|HAS_HINTS|NAMED"):  # it follows an earlier question
            return [_as_reported(each) if each.has("AS_REPORTED") else each for each in tokens]
        return tokens
    made = tokens if holds(tokens, "HAS_STEPS") else rules.apply(tokens)  # as in "cash flow growth"
    if not holds(made, "AS_REPORTED"):
        return made
    return [_as_reported(each) if _is_of_statements(each) else each for each in made]


def _is_of_statements(token: Token) -> bool:
    return token.has("SOURCE|financials") and token.meaning.views == ("statements",)


def _as_reported(token: Token) -> Token:
    phrase = token.meaning.but(terms=token.meaning.terms | AS_REPORTED, said={"as_reported": "as reported"})
    return replace(token, own_tags=token.own_tags - {"FILLER"}, phrase=phrase)
