"""Politeness, chatter and instructions on rounding: the clauses of a question that ask nothing."""

from collections.abc import Iterator

from tieout.english.grammar.tokens import Token

_EDGES = ("STOP", "COMMA", "OPEN", "CLOSE")
_LEADS_A_REMARK = ("for", "because", "before", "so", "since", "as", "to", "and", "but", "if", "on", "in")
_REQUESTS = ("need", "needs", "want", "wants", "wondering", "wondered", "asks", "asked", "know", "curious", "i_d_like", "would_like", "check")
# A remark holds none of these, and what it holds of the second kind still counts.
_ASKS = ("VALUE", "HAS_VIEWS", "FIGURE", "SIDE", "MINUS", "DIVIDED", "NAME", "NO_PERIOD", "VAGUE", "PART", "HAS_TERMS")
_STILL_COUNTS = ("NAMED", "TIME", "#percent", "#points", "#basis_points", "#leaving", "#correcting", "#supposing")


def without_remarks(tokens: list[Token]) -> list[Token]:
    sentences = list(_split(tokens, ("STOP",)))
    asking = [any(map(_names_a_figure, each)) and not _is_a_statement(each) for each in sentences]
    kept: list[Token] = []
    for sentence, asks in zip(sentences, asking, strict=True):
        if any(asking) and not asks and _is_a_statement(sentence):
            others = [token for each, own in zip(sentences, asking, strict=True) if own for token in each]
            kept += [each for each in sentence if each.has("STOP") or (each.has("NAMED", "TIME") and not any(other.has("NAMED" if each.has("NAMED") else "TIME") for other in others))]
            continue
        for clause in _split(sentence, _EDGES):
            kept += _asked_in(clause, is_first=not any(each.has("NAMED", "VALUE") for each in kept), has_more=any(each.has("VALUE") for each in tokens))
    return kept


def _split(tokens: list[Token], edges: tuple[str, ...]) -> Iterator[list[Token]]:
    """Each part ends with its own edge."""
    start = 0
    for place, token in enumerate(tokens):
        if token.has(*edges) or place == len(tokens) - 1:
            yield tokens[start : place + 1]
            start = place + 1


def _names_a_figure(token: Token) -> bool:
    return token.has("VALUE", "HAS_VIEWS", "HAS_HINTS", "HAS_STEPS", "HAS_RANK", "HAS_TEST", "SIDE") and not token.has("SOURCE")


def _is_a_statement(sentence: list[Token]) -> bool:
    """The user tells of themselves, in words that are not ours, and gives no figure and no condition."""
    words = [each for each in sentence if not each.has(*_EDGES)]
    if not words or sentence[-1].word == "?" or any(each.has("FIGURE", "NARROWING", "DEFINES", "DEFINE", "EXCEPT", "BOUGHT", "#which", "#how_much", "what", "how") or "refuse" in each.meaning.terms for each in words):
        return False
    is_a_request = any(each.word in ("need", "want", "wants", "needs", "like", "give", "show", "get", "tell", "asks", "know", "find", "pull") for each in words) and any(map(_names_a_figure, words)) and any(each.has("NAMED") for each in words)
    return not is_a_request and any(each.has("PERSON") for each in words) and any(each.has("UNKNOWN") for each in words)


def _asked_in(clause: list[Token], is_first: bool, has_more: bool) -> list[Token]:
    if _is_an_instruction(clause) and has_more:
        return [each for each in clause if each.has(*_EDGES, *_STILL_COUNTS)]
    other_way = next((n for n, each in enumerate(clause) if each.has("rather_than", "instead_of")), None)
    if other_way and not any(each.has("NAMED", "TIME", "VALUE") for each in clause[other_way:]):
        clause = [*clause[:other_way], *(each for each in clause[-1:] if each.has(*_EDGES))]  # it names what is not wanted
    if not any(each.has("UNKNOWN") for each in clause):
        return clause
    if _is_a_remark(clause, is_first):
        return [each for each in clause if each.has(*_EDGES, *_STILL_COUNTS)]
    for place, token in enumerate(clause):  # "... for my class", "... before I enter a trade"
        rest = clause[place:]
        is_led = token.has(*_LEADS_A_REMARK) and any(each.has("PERSON", "INSTRUCTION") or (token.has("for") and each.has("a", "an")) for each in rest[1:4])
        if is_led and not any(each.has("NAMED", "TIME") for each in rest) and (_is_an_instruction(rest) or not any(each.has(*_ASKS, "NARROWING") for each in rest)):
            return [*_asked_in(clause[:place], is_first, has_more), *(each for each in rest if each.has(*_EDGES, *_STILL_COUNTS))]
    for place, token in enumerate(clause):  # "for a school project I need ..."
        lead = clause[:place]
        if token.has(*_REQUESTS) and any(each.has("PERSON") for each in lead) and not any(each.has(*_ASKS, "NAMED", "NARROWING") for each in lead):
            return _asked_in([*(each for each in lead if each.has(*_STILL_COUNTS)), *clause[place + 1 :]], is_first, has_more)
    for place, token in enumerate(clause):  # "my professor wants to know ..."
        if not token.has("UNKNOWN", "FILLER", "LINK", "PERSON"):
            lead = clause[:place]
            is_a_lead = lead and any(each.has("PERSON") for each in lead[:2]) and not lead[-1].has("UNKNOWN") and not any(each.has(*_ASKS) for each in lead)
            return [*(each for each in lead if not each.has("UNKNOWN")), *clause[place:]] if is_a_lead and sum(each.has("UNKNOWN") for each in lead[-3:]) < 2 else clause
    return clause


def _is_an_instruction(clause: list[Token]) -> bool:
    """It says how to give the answer, or from which statement to take it."""
    asks = [each for each in clause if each.has("VALUE", "NAMED", "PART", "SIDE") or (each.has("HAS_VIEWS") and not each.has("SOURCE", "REPORT")) or "refuse" in each.meaning.terms]
    is_of_a_source = any(each.has("SOURCE", "REPORT") for each in clause) and not any(each.has("#which", "what", "AND") for each in clause[:1])
    return not asks and (is_of_a_source and any(each.has("from", "using", "use", "per", "on", "in", "within", "to", "at") for each in clause) or any(each.has("INSTRUCTION") for each in clause))


def _is_a_remark(clause: list[Token], is_first: bool) -> bool:
    words = [each for each in clause if not each.has(*_EDGES)]
    if any(each.has(*_ASKS, "NARROWING", "EXCEPT", "#correcting") and not (each.has("NAME") and len(words) > 2 and (each is words[0] or any(one.has("my", "our") for one in words))) for each in words):
        return False
    if any(each.has("NAMED") for each in words) and (clause[-1].word == "?" or not is_first or not clause[-1].has(*_EDGES)):
        return False
    if any(each.has("PERSON") for each in words):
        return not any(each.has("#how_much", "#how_many", "#which", "what", "how") for each in words) or not any(each.has("NAMED", "#it", "#them") for each in words)
    # An opener such as "Late night here,". A bare noun may name a part of the company: "In footwear, ...".
    is_a_bare_noun = all(each.has("UNKNOWN", "in", "for", "within", "at", "on", "from", "of") for each in words) and len(words) < 4
    return is_first and clause[-1].has(*_EDGES) and clause[-1].word != "?" and not is_a_bare_noun and not any(each.has("NAMED") for each in words)
