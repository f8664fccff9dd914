"""Politeness and chatter: the parts of a question that ask nothing.

Among the words that ask, every one has to be understood. An aside stands apart from them, as a sentence that only
tells, a label, a lead-in or a purpose. It may hold any word but one that sets a term of the question.
"""

from tieout.english.grammar.asides import (
    ASKING,
    EDGES,
    NAMES_A_FIGURE,
    STRANGE,
    emptied,
    lent_by,
    less,
    names_a_figure,
    parted,
    sets_a_term,
)
from tieout.english.grammar.instructions import is_an_instruction, without_instructions
from tieout.english.grammar.tokens import NOTHING, Token, holds

_AUXILIARIES = "is|are|was|were|did|does|do|has|have"
_LEADS_A_PURPOSE = "for|because|before|so|since|as|to|and|but|if|on|in"


def without_remarks(tokens: list[Token]) -> list[Token]:
    tokens = without_instructions(tokens)
    sentences = list(parted(tokens, "STOP"))
    telling = [
        each
        for each, following in zip(sentences, [*sentences[1:], []], strict=False)
        if _only_tells(each, is_last=not following) or _is_put_again(each, following)
    ]
    asking = [token for each in sentences if each not in telling or sets_a_term(each, tokens) for token in each]
    kept: list[Token] = []
    for sentence in sentences:
        others = less(asking, sentence)
        if sentence in telling and holds(others, "PHRASE") and not sets_a_term(sentence, others):
            kept += lent_by(sentence, others)
        elif not _says_the_definition_is_whole(sentence, others):
            kept += _asked_in(sentence, tokens, has_begun=holds(kept, NAMES_A_FIGURE))
    return kept


def _only_tells(sentence: list[Token], is_last: bool) -> bool:
    """As "My club meets on Monday." does, and "I need its revenue." does not."""
    first = next((each for each in sentence if not each.has("FILLER|COMMA|AND|but") or each.has("PERSON")), NOTHING)
    if sentence[-1].word == "?" or first.has(ASKING, _AUXILIARIES):
        return False
    verb = next((n for n, each in enumerate(sentence) if each.has("REQUEST|COLON", ASKING)), len(sentence))
    if names_a_figure(sentence[verb:]) and (is_last or holds(sentence[verb:], "VALUE|NAMED|TIME")):
        return False
    if holds(sentence, STRANGE) and (holds(sentence, "PERSON") or holds(sentence, "feels|seems|looks|sounds")):
        return True
    is_a_fragment = holds(sentence, "NAMED") and holds(sentence, "VALUE") and not holds(sentence, "THING")
    if sentence[-1].word == ";" or (
        is_a_fragment and holds(sentence, "TIME") and not holds(sentence, "PERSON|is|was|has|had")
    ):
        return False
    has_a_verb = holds(sentence, "PERSON|had", _AUXILIARIES)
    return not is_last and (has_a_verb or (holds(sentence, STRANGE) and not is_a_fragment))


def _is_put_again(sentence: list[Token], following: list[Token]) -> bool:
    """As in "How much is on its shelves? I mean inventory."."""
    return (
        holds(following[:1], "i_mean")
        and holds(following, "VALUE")
        and not holds(sentence, "VALUE|HAS_RANK|HAS_TEST|SIDE")
    )


def _says_the_definition_is_whole(sentence: list[Token], others: list[Token]) -> bool:
    """As in "No adjustment is made for leases."."""
    is_a_denial = sentence[0].has("no|make_no") and not holds(sentence, "NAMED|TIME|DEFINED|FIGURE")
    return is_a_denial and holds(others, "DEFINED")


def _asked_in(sentence: list[Token], text: list[Token], has_begun: bool) -> list[Token]:
    kept: list[Token] = []
    for clause in parted(sentence, EDGES):
        others, is_late = less(text, clause), has_begun or holds(kept, NAMES_A_FIGURE)
        if _is_a_label(clause, others) or (not is_late and _is_a_lead_in(clause, others)):
            kept += lent_by(clause, others)
        elif _is_a_remark(clause, others, is_late, is_a_sentence=clause == sentence):
            kept += emptied(clause, others)
        else:
            kept += _trimmed(_without_its_heading(clause, others), others)
    return kept


def _is_a_label(clause: list[Token], others: list[Token]) -> bool:
    """As in "Peer slide: ..." and "For our income fund, ..."."""
    is_a_purpose = (
        clause[0].has("for") and holds(clause[1:2], "our|my|a|an|tomorrow") and not holds(clause, "NAMED|TIME")
    )
    if (
        clause[0].has("to")
        and clause[-1].has("COMMA")
        and holds(others, "DEFINED")
        and not holds(clause, "VALUE|FIGURE")
    ):
        return True  # "To judge whether ..., compute ..."
    is_a_title = clause[-1].has("COLON|DASH|—") and (
        holds(
            clause, "request|query|question|THING|PERSON|test|exercise|turning_to|moving_to|switching_to|moving_on_to"
        )
        or (holds(clause, "filter|screen|screener|check") and holds(others, "FIGURE") and not holds(clause, "TIME"))
        or (holds(clause, "UNKNOWN|PLAIN") and not _is_a_bare_noun(clause) and not holds(clause, "NAMED|VALUE"))
    )
    is_a_title |= clause[-1].has("COLON") and holds(clause, "stories|coverage") and holds(others, "VALUE|HAS_HINTS|do")
    is_the_speakers = holds(clause, "PERSON") or (holds(clause[-2:], "THING") and holds(others, "HAS_RANK"))
    is_worked_on = holds(clause, "HAS_RANK|HAS_TEST|SIDE|HAS_STEPS") and not is_the_speakers
    is_idle = not is_worked_on and not sets_a_term(clause, others)
    return (is_a_purpose or is_a_title) and is_idle and holds(others, "VALUE|HAS_HINTS|HAS_TEST|SIDE|do")


def _is_a_lead_in(clause: list[Token], others: list[Token]) -> bool:
    """Words before a question that has its own measure: "My nephew swears by Nvidia, so what is its P/E?"."""
    if not (holds(clause, "UNKNOWN|NAME") or (holds(clause, "PERSON") and holds(clause, STRANGE))):
        return False
    if (
        not clause[-1].has("COMMA")
        or holds(clause, "VALUE|HAS_RANK|HAS_TEST|SIDE|HAS_VIEWS|HAS_STEPS")
        or sets_a_term(clause, others)
    ):
        return False
    following = [each for each in others if each.start > clause[-1].start]
    if holds(clause[-2:], "NAMED") and holds(following[:1], "NAMED|AND"):
        return False  # its comma is that of a list
    has_its_own = holds(others, "VALUE|HAS_HINTS") or (holds(others, "MOVE") and holds(others, "FIGURE"))
    if holds(clause, "PERSON"):
        return has_its_own and not (holds(clause, ASKING, "REQUEST") and names_a_figure(clause))
    return has_its_own and holds(clause, "NAMED") and not _is_a_bare_noun(clause) and not holds(clause, "NAME")


def _is_a_bare_noun(clause: list[Token]) -> bool:
    """It could narrow the question: "In footwear, ...", "Ignoring write-offs, ..."."""
    words = [each for each in clause if not each.has(EDGES, "the|its|just|and|TIME")]
    first = next(iter(words), NOTHING)
    is_led = first.has("in|for|within|at|on|from|of|by|after|before") and len(words) < 7
    is_led = is_led or (first.has("UNKNOWN") and first.word.endswith(("ing", "ed")))
    is_short = len(words) < 4 and all(each.has("UNKNOWN|THING|of") for each in words)
    is_led = is_led and not holds(words[1:2], "a|an")
    return is_short or (is_led and not words[-1].has("THING"))


def _is_a_remark(clause: list[Token], others: list[Token], is_late: bool, is_a_sentence: bool) -> bool:
    """A clause among those that ask, which names no company and no figure."""
    words = [each for each in clause if not each.has(EDGES)]
    if holds(words[:1], "call") and holds(words[1:2], "#it|that|this") and holds(others, "VALUE"):
        return True  # it only names what was spelt out
    is_personal, is_a_question = holds(words, "PERSON"), clause[-1].word == "?"
    if not holds(others, "PHRASE") or sets_a_term(clause, others) or holds(words, "NAMED|VALUE"):
        return False
    if holds(others, "DEFINED") and holds(words, "UNKNOWN") and not holds(words, "TIME|HAS_STEPS|HAS_RANK|SIDE|OWNER"):
        return not _is_a_bare_noun(clause)  # the formula is spelt out, so the rest can only describe it
    if holds(words, "HAS_VIEWS|HAS_TERMS"):
        return False
    if not holds(words, "UNKNOWN") and not (is_personal and holds(words, STRANGE)):
        return False
    if is_a_question and holds(words, ASKING, "#spend|#dollars|#percent|HAS_RANK|HAS_STEPS|HAS_TEST"):
        return False
    if is_personal:
        return True
    if holds(words, ASKING, "NAME|HAS_RANK|HAS_STEPS|HAS_TEST") or _is_a_bare_noun(clause):
        return False
    return not is_late or (is_a_sentence and not is_a_question) or holds(words[:1], "call|wanna|trying|curious|just")


def _without_its_heading(clause: list[Token], others: list[Token]) -> list[Token]:
    """The words that only introduce a list of companies: "my candidates are KO, PEP and WMT"."""
    place = next((n for n, each in enumerate(clause) if each.has("NAMED")), 0)
    heading, names = clause[:place], clause[place:]
    is_idle = holds(heading[-1:], "is|are|include|includes|has|holds|owns|covers") and not holds(
        heading, "TIME|FIGURE|VALUE|HAS_RANK|HAS_TEST", ASKING
    )
    is_listed = all(each.has("NAMED|AND", EDGES) for each in names)
    return names if is_idle and is_listed and names_a_figure(others) else clause


def _trimmed(clause: list[Token], others: list[Token]) -> list[Token]:
    """Less a purpose at its end, and the speaker's own words at its start."""
    edge = [each for each in clause[-1:] if each.has(EDGES)]
    for place, token in enumerate(clause):
        rest = clause[place:]
        if place and token.has("rather_than|instead_of") and not holds(rest, "NAMED|TIME|VALUE"):
            return [*_trimmed(clause[:place], others), *edge]  # it names what is not wanted
        if _is_a_purpose(rest, others):
            return [*_trimmed(clause[:place], others), *emptied(rest, others)]
    clause = _without_personal_phrases(clause)
    for place in reversed(range(1, len(clause))):
        lead, rest = clause[:place], clause[place:]
        if _leads_in(lead, rest) and not sets_a_term(lead, [*rest, *others]):
            return [*lent_by(lead, [*rest, *others]), *rest]
    return clause


def _without_personal_phrases(clause: list[Token]) -> list[Token]:
    """As in "when my grandson graduates"."""
    for place in range(len(clause) - 3):
        link, owner, person, verb = clause[place : place + 4]
        if (
            link.has("when|before|once")
            and owner.has("my|our|the")
            and person.has("PERSON|THING")
            and verb.has(STRANGE)
        ):
            return [*clause[:place], *clause[place + 4 :]]
    return clause


def _is_a_purpose(rest: list[Token], others: list[Token]) -> bool:
    """As in "... for my class" and "... before I enter a trade"."""
    is_for_something = rest[0].has("for") and holds(rest[1:4], "a|an")
    if not (rest[0].has(_LEADS_A_PURPOSE) and (is_for_something or holds(rest[1:4], "PERSON|INSTRUCTION"))):
        return False
    if holds(rest, "NAMED|TIME"):
        return False
    if holds(rest, STRANGE) and is_an_instruction(rest):
        return True
    if holds(rest, "VALUE|HAS_TERMS") or sets_a_term(rest, others):
        return False
    is_mine = rest[0].has("for") and holds(rest[1:2], "my|our")
    return is_mine or (holds(rest, STRANGE) and not holds(rest, "HAS_VIEWS|SIDE|NAME"))


def _leads_in(lead: list[Token], rest: list[Token]) -> bool:
    """As in "the desk wants ...", "for a project I need ..." and "I'd like to tell the Smiths how much ..."."""
    if not holds(lead, STRANGE, "NAME|PLAIN|PERSON") or not names_a_figure(rest):
        return False
    if rest[0].has("REQUEST|REPORTS") or (rest[0].has("say|claim|think|reckon") and holds(lead[-1:], "THING|PERSON")):
        has_a_speaker = holds(lead, "PERSON") or not rest[0].has("REQUEST") or rest[0].has("REPORTS|wants|needs|asked")
        is_apart = holds(lead[-3:], "AND|so") and holds(rest, "VALUE")  # "I follow its margins and want ..."
        is_apart = is_apart and not (holds(lead, "REQUEST") or (holds(lead, "NAMED") and holds(lead, "VALUE")))
        return is_apart or (
            has_a_speaker
            and holds(lead, STRANGE, "NAME|PLAIN")
            and not holds(lead, "VALUE|HAS_VIEWS|SIDE|HAS_RANK|HAS_TEST")
        )
    is_personal = holds(lead, "REQUEST|REPORTS|i|im|we|my|our|me") and not holds(lead, ASKING, "#supposing")
    return rest[0].has(ASKING) and is_personal and holds(lead, STRANGE, "NAME") and not names_a_figure(lead)
