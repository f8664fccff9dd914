"""Words that say what an answer is for, who is to give it, how to round it and from which statement to take it."""

from itertools import pairwise

from tieout.english.grammar.asides import ASKING, EDGES, emptied, less, parted
from tieout.english.grammar.tokens import NOTHING, Token, holds

_CITING = "using|from|per|with|based|working|going_by|drawing|relying|taking|citing|referring|refer|according|looking"


def without_instructions(tokens: list[Token]) -> list[Token]:
    return _without_directions(_without_roles(_without_purposes(tokens)))


def _without_purposes(tokens: list[Token]) -> list[Token]:
    """ "For the comps page" and "for tomorrow's lecture" say what the answer is for."""
    idle: set[int] = set()
    for start, (token, lead, third) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        is_a_days = (lead.word.endswith((" s", "'s")) or third.has("OWNER")) and not lead.has("NAMED")
        if not (token.has("for") and (lead.has("the|a|an|our|my") or is_a_days)):
            continue
        for end, word in enumerate(tokens[start + 2 : start + 6], start + 2):
            is_a_company = word.has("NAMED") and not word.has("GUESSED|comp")
            if is_a_company or word.has("FIGURE|TIME|BREAK", EDGES) or (word.has("LINK") and not word.has("OWNER")):
                break
            is_its_noun = word.has("THING|PERSON|model|issue|note|valuation|review|weekly") and not word.has("i|we|you")
            if is_its_noun and not holds(tokens[end + 1 : end + 2], "VALUE|HAS_STEPS"):
                idle |= set(range(start, end + 1 + _length_of_a_topic(tokens[end + 1 : end + 6])))
            elif (
                end - 1 in idle
                and holds(tokens[end + 1 : end + 2] or [word], "COMMA|STOP|tomorrow")
                and not word.has("VALUE")
            ):
                idle.add(end)
    return [each for place, each in enumerate(tokens) if place not in idle]


def _length_of_a_topic(rest: list[Token]) -> int:
    """Of "on defensive stocks" in "for my essay on defensive stocks, ..."."""
    comma = next((n for n, each in enumerate(rest) if each.has("COMMA")), 0)
    return comma if holds(rest[:1], "on|about") and not holds(rest[:comma], "NAMED|TIME|FIGURE") else 0


def _without_roles(tokens: list[Token]) -> list[Token]:
    """ "Act as a credit analyst" runs to the end of its clause."""
    kept: list[Token] = []
    for clause in parted(tokens, EDGES):
        is_its_setting = (
            (not kept or kept[-1].has("STOP")) and _is_a_setting(clause) and holds(less(tokens, clause), "VALUE")
        )
        start = 0 if is_its_setting else next((n for n, each in enumerate(clause) if each.has("ROLE")), len(clause))
        end = next((n for n, each in enumerate(clause) if n > start and each.has(ASKING, "REQUEST")), len(clause))
        end = len(clause) if clause[-1].word == "." and not holds(clause[end:], "VALUE") else end
        kept += [*clause[:start], *(each for each in clause[start:end] if each.has(EDGES, "NAMED|TIME")), *clause[end:]]
    return kept


def _is_a_setting(clause: list[Token]) -> bool:
    """As in "In your capacity as a bank analyst,"."""
    is_led = holds(clause[:1], "as|for|from|in|acting") and holds(clause[1:6], "a|an") and clause[-1].has("COMMA")
    sets_the_basis = holds(
        clause, "FIGURE|TIME|UNIT|NAMED|HAS_STEPS|PERCENT_WORD|SHARE|NARROWING|DEFINED|PART|VAGUE|basis"
    )
    return is_led and not sets_the_basis and holds(clause, "THING|PERSON|analyst")


def _without_directions(tokens: list[Token]) -> list[Token]:
    if not holds(tokens, "VALUE|HAS_HINTS|BEFORE"):
        return tokens
    is_spelt_out = holds(tokens, "DEFINED")
    tokens = [token for each in parted(tokens, "STOP") if not _is_about_the_sign(each) for token in each]
    clauses = [(each, is_an_instruction(each, is_spelt_out)) for each in parted(tokens, EDGES)]
    asking, kept = [token for each, instructs in clauses if not instructs for token in each], list[Token]()
    for clause, instructs in clauses:
        kept += emptied(clause, [*kept, *asking]) if instructs else clause
    return kept


def _is_about_the_sign(sentence: list[Token]) -> bool:
    """As in "Show an outflow as a negative number."."""
    is_shown = any(
        one.has("negative|minus") and other.has("number|sign|value|PERCENT_WORD") for one, other in pairwise(sentence)
    )
    return (
        (is_shown or (holds(sentence, "sign") and not holds(sentence, "FIGURE")))
        and sentence[-1].word == "."
        and not holds(sentence, "NAMED|TIME|DEFINED")
    )


def is_an_instruction(clause: list[Token], is_spelt_out: bool = False) -> bool:
    """It says how to give the answer, or from which statement to take it.

    Where the question spells out its formula, so does any clause that names a statement and no figure.
    """
    first = next((each for each in clause if not each.has("AND")), NOTHING)
    is_of_an_average = holds(clause, "#mean") and holds(clause, "#opening|=close|=open|END_OF|closing|beginning|ends")
    if is_spelt_out and is_of_an_average and not holds(clause, "NAMED|DEFINED|DURATION|give|report"):
        return True  # it says what an average balance is
    cites = holds(clause, "SOURCE") and (is_spelt_out or first.has(_CITING))
    asks = any(
        each.has("VALUE|PART|SIDE")
        or (each.has("NAMED") and not cites)
        or (each.has("HAS_VIEWS") and not each.has("SOURCE|REPORT") and not is_spelt_out)
        or "refuse" in each.meaning.terms
        for each in clause
    )
    asks = asks or (holds(clause, "#mean|#median") and holds(clause, "TIME|DURATION"))
    is_of_a_source = holds(clause, "SOURCE|REPORT") and not clause[0].has("#which|what|AND")
    has_a_link = holds(clause, "from|using|use|per|on|in|within|to|at")
    return not asks and (cites or (is_of_a_source and has_a_link) or holds(clause, "INSTRUCTION"))
