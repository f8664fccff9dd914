"""Takes a statement apart into claims, with the grammar, and refuses it unless all of its words went into one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from tieout.domain.meaning import Amount, Phrase, Test
from tieout.english.directory import KnownListings
from tieout.english.grammar import Understood, understand
from tieout.english.grammar.tokens import Token
from tieout.planner.formulas import as_asked, is_a_test, parts_of
from tieout.planner.measures import settled
from tieout.planner.subjects import Subjects
from tieout.research.tracking.refusals import refusal, unread

MOST_CLAIMS = 10
# A word that is only some other mark asks, supposes or points elsewhere, and a claim has no place for it.
_MARKS = frozenset({
    "not", "ever", "always", "it", "them", "all", "stock", "percent", "points", "basis_points", "dollars", "a_year",
    "versus", "spend",
})  # fmt: skip


@dataclass(frozen=True)
class Statement:
    claims: list[Phrase]  # each holds one test, of one company and period
    joined_by: str  # "and" or "or"
    symbols: set[str]  # all that it names
    notes: list[str]


def read_statement(text: str, today: date, subjects: Subjects, held: KnownListings) -> Statement:
    if text.endswith("?"):
        raise refusal("That is a question, and a thesis is a statement.")
    understood = understand(text, today, held, is_a_statement=True)
    tokens, clauses = understood.tokens, understood.clauses
    if any(each.has("COUNTRY") for each in tokens):
        raise refusal("Macro figures are revised for years, so they cannot be scored.")
    if words := [text[each.start : each.end] or each.word for each in _without_a_place(understood)]:
        raise unread(words)
    if not any(each.has("NAMED") for each in tokens):
        raise refusal("It is not clear which company this is about.", "Give its symbol, such as KO.")
    if any("run_on" in each.marks for each in clauses):
        raise refusal("Its parts do not fit together.")
    whole = clauses[0] if len(clauses) == 1 else Phrase(operator="and", parts=tuple(clauses))
    claims = list(islice(_claims(whole, subjects), MOST_CLAIMS + 1))
    if len(claims) > MOST_CLAIMS:
        raise refusal(f"That makes more than {MOST_CLAIMS} claims.", "Record them as several theses.")
    has_or, has_and = (any(each.has(tag) for each in tokens) for tag in ("OR", "AND"))
    if has_or and (has_and or len(clauses) > 1 or len(claims) == 1):
        raise refusal('It is not clear what "or" joins.', 'Join all of its claims with "or", or all with "and".')
    if sum("not" in each.marks for each in claims) > sum(each.has("#not") for each in tokens):
        raise refusal("It is not clear whether all of its parts are denied, or one.", "Deny each claim by itself.")
    if sum("not" in each.marks for each in claims) < sum(each.has("#not") for each in tokens):
        raise refusal("It is not clear what is denied.", 'Say "above" or "below" a level.')
    symbols = {symbol for each in tokens for symbol in each.meaning.subjects}
    return Statement(claims, "or" if has_or else "and", symbols, understood.notes)


def _without_a_place(understood: Understood) -> list[Token]:
    odd = [
        each
        for each in understood.tokens
        if (each.meaning.marks - _MARKS and not each.meaning.slots)
        or each.meaning.terms.keys() & {"refuse", "shift"}
        or each.has("CUTOFF")
    ]
    return sorted([*understood.left, *odd], key=lambda each: each.start)


def _claims(phrase: Phrase, subjects: Subjects) -> Iterator[Phrase]:
    """What is said of several companies or periods is said of each."""
    if phrase.operator in ("and", "or") and not phrase.test:
        for part in parts_of(phrase.but(parts=tuple(map(_with_its_own_measure, phrase.parts)))):
            yield from _claims(part, subjects)
        return
    phrase = _as_a_test(subjects.placed(phrase.marked("yes_no")))
    assert phrase.test
    test, other = phrase.test, phrase.test.other
    if len(phrase.subjects) > 1 and not phrase.steps & {"sum", "mean", "median", "gap", "ratio"}:
        ones = [phrase.but(subjects=(each,)) for each in phrase.subjects]
    elif len(phrase.times) > 1 and not phrase.marks & {"from_to", "versus"}:
        ones = [phrase.but(times=(each,)) for each in phrase.times]
    elif len(other.subjects) > 1 and not other.steps & {"sum", "mean", "median"}:
        ones = [phrase.but(test=replace(test, other=other.but(subjects=(each,)))) for each in other.subjects]
    elif len(other.times) > 1:
        ones = [phrase.but(test=replace(test, other=other.but(times=(each,)))) for each in other.times]
    elif other.subjects == phrase.subjects != () and not (other.has_value or (other.times and phrase.times)):
        raise refusal(f"That sets {phrase.subjects[0]} against itself.", "Name another.", "unfalsifiable_thesis")
    else:
        yield phrase
        return
    for one in ones:
        yield from _claims(one, subjects)


def _with_its_own_measure(part: Phrase) -> Phrase:
    """In "its revenue grows and its stock rises", the second part does not take the first one's measure."""
    is_of_the_shares = "stock" in part.marks or (part.sign and part.subjects and "owner" not in part.marks)
    return part.but(measure=settled(part).measure) if is_of_the_shares and not part.has_value else part


def _as_a_test(phrase: Phrase) -> Phrase:
    margin = phrase.terms.get("by")
    if not phrase.test and phrase.sign and isinstance(margin, Amount):  # "raises its dividend by 5%"
        phrase = phrase.without("by", "by_side").but(test=Test(str(phrase.terms["by_side"]), Phrase(number=margin)))
    phrase = as_asked(phrase.marked("verb") if phrase.sign else phrase)
    if not (is_a_test(phrase) and phrase.test):
        raise refusal("That makes no claim that a figure could show to be false.")
    return phrase
