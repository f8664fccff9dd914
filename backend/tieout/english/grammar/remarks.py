"""Politeness, chatter and instructions on rounding: the clauses of a question that ask nothing."""

from collections.abc import Iterator

from tieout.english.grammar.tokens import Token, holds

_STRANGE = ("UNKNOWN", "CHATTER")
_EDGES = ("STOP", "COMMA", "OPEN", "CLOSE")
_LEADS_A_REMARK = ("for", "because", "before", "so", "since", "as", "to", "and", "but", "if", "on", "in")
_REQUESTS = (
    "need",
    "needs",
    "want",
    "wants",
    "wondering",
    "wondered",
    "asks",
    "asked",
    "asking",
    "know",
    "curious",
    "i_d_like",
    "would_like",
    "check",
)
_COMMANDS = ("give", "show", "get", "tell", "calculate", "compute", "find", "list", "pull")
_LENT = {
    "NAMED": ("NAMED",),
    "TIME": ("TIME",),
    "VALUE": ("VALUE", "HAS_HINTS", "HAS_VIEWS", "HAS_STEPS", "HAS_TEST"),
}  # by a preface, where the question lacks them
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_REPORTS = ("says", "said", "claims", "thinks", "reckons", "told", "asks")
# A remark holds none of these, and what it holds of the second kind still counts.
_ASKS = ("VALUE", "HAS_VIEWS", "FIGURE", "SIDE", "MINUS", "DIVIDED", "NAME", "NO_PERIOD", "VAGUE", "PART", "HAS_TERMS")
_STILL_COUNTS = (
    "NAMED",
    "TIME",
    "#percent",
    "#points",
    "#basis_points",
    "#leaving",
    "#correcting",
    "#supposing",
    "#add",
)


def without_remarks(tokens: list[Token]) -> list[Token]:
    tokens = _without_purposes(tokens)
    sentences = list(_split(tokens, ("STOP",)))
    asking = [
        (any(map(_names_a_figure, each)) or holds(each, "how", "what")) and not _is_a_statement(each)
        for each in sentences
    ]
    kept: list[Token] = []
    for sentence, asks in zip(sentences, asking, strict=True):
        if (
            sentence[0].has("no", "make_no")
            and holds(tokens, "DEFINED")
            and not holds(sentence, "NAMED", "TIME", "DEFINED", "FIGURE")
        ):
            continue  # "No adjustment is made" says only that the definition is whole
        is_a_preface = sentence is not sentences[-1] and _is_a_preface(
            sentence, tokens[tokens.index(sentence[-1]) + 1 :]
        )
        if is_a_preface or (any(asking) and not asks and _is_a_statement(sentence)):
            others = [
                token
                for each, own in zip(sentences, asking, strict=True)
                if own and each is not sentence
                for token in each
            ]
            lent = ("STOP", "NAMED") if holds(others, "#it") else ("STOP",)
            kept += [
                each
                for each in sentence
                if each.has(*lent) or any(each.has(tag) and not holds(others, *like) for tag, like in _LENT.items())
            ]
            continue
        for clause in _split(sentence, _EDGES):
            rest = tokens[tokens.index(clause[-1]) + 1 :]
            if _is_a_label(clause, rest):
                clause = [each for each in clause if each.has(*_EDGES, *_STILL_COUNTS)]
            clause = _without_its_heading(
                clause, [each for each in tokens if not clause[0].start <= each.start <= clause[-1].start]
            )
            kept += _asked_in(
                clause,
                is_first=not holds(kept, "NAMED", "VALUE"),
                has_more=holds(tokens, "VALUE", "HAS_HINTS", "BEFORE"),
                is_last=not rest,
                has_a_period=holds(kept, "TIME"),
            )
    return kept


def _without_purposes(tokens: list[Token]) -> list[Token]:
    """ "For the comps page" and "for tomorrow's lecture" say what the answer is for."""
    idle: set[int] = set()
    for start, token in enumerate(tokens[:-2]):
        is_a_days = tokens[start + 1].word.endswith((" s", "'s")) or tokens[start + 2].has("OWNER")
        if not token.has("for") or not (
            tokens[start + 1].has("the", "a", "an", "our", "my") or (is_a_days and not tokens[start + 1].has("NAMED"))
        ):
            continue
        for end in range(start + 2, min(start + 6, len(tokens))):
            if (
                tokens[end].has("FIGURE", "TIME", "BREAK", *_EDGES)
                or (tokens[end].has("LINK") and not tokens[end].has("OWNER"))
                or (tokens[end].has("NAMED") and not tokens[end].has("GUESSED", "comp"))
            ):
                break
            if (
                tokens[end].has("THING", "PERSON", "model", "issue", "note", "valuation", "review", "weekly")
                and not tokens[end].has("i", "we", "you")
                and not holds(tokens[end + 1 : end + 2], "VALUE", "HAS_STEPS")
            ):
                idle |= set(range(start, end + 1))
    return [each for place, each in enumerate(tokens) if place not in idle]


def _split(tokens: list[Token], edges: tuple[str, ...]) -> Iterator[list[Token]]:
    """Each part ends with its own edge."""
    start = 0
    for place, token in enumerate(tokens):
        if token.has(*edges) or place == len(tokens) - 1:
            yield tokens[start : place + 1]
            start = place + 1


def _names_a_figure(token: Token) -> bool:
    return token.has("VALUE", "HAS_VIEWS", "HAS_HINTS", "HAS_STEPS", "HAS_RANK", "HAS_TEST", "SIDE") and not token.has(
        "SOURCE"
    )


def _is_a_statement(sentence: list[Token]) -> bool:
    """The user tells of themselves, in words that are not ours, and gives no figure and no condition."""
    words = [each for each in sentence if not each.has(*_EDGES)]
    if (
        not words
        or sentence[-1].word == "?"
        or any(
            each.has(
                "FIGURE",
                "NARROWING",
                "DEFINED",
                "DEFINES",
                "DEFINE",
                "EXCEPT",
                "BOUGHT",
                "#which",
                "#how_much",
                "what",
                "how",
            )
            or each.meaning.terms.get("refuse") not in (None, "order")
            for each in words
        )
    ):
        return False
    is_a_request = (
        any(
            each.word
            in ("need", "want", "wants", "needs", "like", "give", "show", "get", "tell", "asks", "know", "find", "pull")
            for each in words
        )
        and any(map(_names_a_figure, words))
        and holds(words, "NAMED")
    )
    return not is_a_request and holds(words, "PERSON") and holds(words, *_STRANGE)


def _is_a_preface(sentence: list[Token], rest: list[Token]) -> bool:
    """It tells and does not ask, and what follows asks for a figure of its own."""
    sets_terms = holds(
        sentence,
        "FIGURE",
        "DEFINED",
        "DEFINES",
        "DEFINE",
        "EXCEPT",
        "NARROWING",
        "MINUS",
        "DIVIDED",
        "PART",
        "#supposing",
        "#how_much",
        "#mean",
        "#median",
        "what",
        "how",
        *_REQUESTS,
        *_COMMANDS,
    )
    has_a_verb = holds(sentence, "PERSON", "had", "has", "have", "was", "were", "is", "are")
    is_of_a_figure = holds(sentence, "NAMED") and holds(sentence, "VALUE")
    is_telling = (
        sentence[-1].word in ".!"
        and not sentence[0].has("#which", "is", "did", "was", "has", "does")
        and (has_a_verb or (holds(sentence, *_STRANGE) and (not is_of_a_figure or holds(sentence, "THING"))))
    )
    points_back = holds(rest, "#then") and holds(
        sentence, "HAS_RANK", "HAS_TEST", "MOVE", "=high", "=low", "#superlative"
    )
    lists = sum(each.has("NAMED") for each in sentence) > 1 and holds(rest, "NAMED")
    return is_telling and not (sets_terms or points_back or lists) and holds(rest, "VALUE", "HAS_HINTS")


def _is_a_label(clause: list[Token], rest: list[Token]) -> bool:
    """As in "Peer slide: ..." and "the universe is JPM, ..."."""
    asks = any(
        each.has("FIGURE", "NARROWING", "PART", "EXCEPT", "HAS_RANK", "HAS_TEST", "SIDE", "HAS_STEPS", "DEFINES")
        or "refuse" in each.meaning.terms
        for each in clause
    )
    is_a_purpose = (
        len(clause) > 2
        and clause[0].has("for")
        and clause[1].has("our", "my", "a", "an")
        and not holds(clause, "NAMED", "TIME")
    )
    return (
        (
            is_a_purpose
            or (
                clause[-1].has("COLON")
                and holds(clause, "THING", "PERSON", "turning_to", "moving_to", "switching_to", "moving_on_to")
            )
        )
        and not asks
        and holds(rest, "VALUE")
    )


def _without_its_heading(clause: list[Token], others: list[Token]) -> list[Token]:
    """The words that only introduce a list of companies: "my candidates are KO, PEP and WMT"."""
    place = next(
        (
            n
            for n, each in enumerate(clause[:-1])
            if each.has("is", "are", "include", "includes") and clause[n + 1].has("NAMED")
        ),
        0,
    )
    is_idle = not holds(
        clause[:place],
        "NAMED",
        "TIME",
        "FIGURE",
        "VALUE",
        "HAS_RANK",
        "HAS_TEST",
        "#which",
        "#how_much",
        "what",
        "how",
        "PORTION",
    )
    is_listed = all(each.has("NAMED", "AND", *_EDGES) for each in clause[place + 1 :])
    return clause[place + 1 :] if place and is_idle and is_listed and any(map(_names_a_figure, others)) else clause


def _asked_in(
    clause: list[Token], is_first: bool, has_more: bool, has_a_period: bool = False, is_last: bool = False
) -> list[Token]:
    def emptied(tokens: list[Token]) -> list[Token]:
        tokens = [each for each in tokens if not each.has(*_WEEKDAYS)]  # in chatter it dates the speaker's plans
        return [
            each
            for each in tokens
            if each.has(*_EDGES, *_STILL_COUNTS)
            and not (has_a_period and each.has("TIME"))
            and not (each.has("DURATION") and holds(tokens, "PERSON"))
        ]

    if (_is_an_instruction(clause) and has_more) or (
        not (is_first and is_last) and _is_a_remark(clause, is_first, has_more)
    ):
        return emptied(clause)
    other_way = next((n for n, each in enumerate(clause) if each.has("rather_than", "instead_of")), None)
    if other_way and not holds(clause[other_way:], "NAMED", "TIME", "VALUE"):
        clause = [
            *clause[:other_way],
            *(each for each in clause[-1:] if each.has(*_EDGES)),
        ]  # it names what is not wanted
    for place, token in enumerate(clause):  # "... for my class", "... before I enter a trade"
        rest = clause[place:]
        is_led = token.has(*_LEADS_A_REMARK) and any(
            each.has("PERSON", "INSTRUCTION") or (token.has("for") and each.has("a", "an")) for each in rest[1:4]
        )
        is_mine = (
            token.has("for")
            and holds(rest[1:2], "my", "our")
            and not holds(rest, "VALUE", "FIGURE", "HAS_TERMS", "NARROWING")
        )
        is_idle = holds(rest, *_STRANGE) and (_is_an_instruction(rest) or not holds(rest, *_ASKS, "NARROWING"))
        if is_led and not holds(rest, "NAMED", "TIME") and (is_idle or is_mine):
            return [*_asked_in(clause[:place], is_first, has_more), *emptied(rest)]
    for place, token in reversed(
        list(enumerate(clause))
    ):  # "for a school project I need ...", "the worksheet says ..."
        lead = clause[:place]
        is_personal = token.has(*_REQUESTS) and holds(lead, "PERSON")
        is_named = holds(lead, "NAMED")
        is_apart = is_personal and holds(lead[-3:], "AND", "so") and holds(clause[place:], "VALUE")
        if is_apart and not holds(lead, "FIGURE", "NARROWING"):
            return [*(each for each in lead if each.has("NAMED", "TIME")), *clause[place:]]
        asks = any(
            each.has(*_ASKS, "NARROWING")
            and not (is_named and each.has("NAME"))
            and not (token.has(*_REPORTS) and each.has("PLAIN"))
            for each in lead
        )
        if (is_personal or token.has(*_REPORTS)) and holds(lead, *_STRANGE, "PLAIN") and not asks:
            return [*(each for each in lead if each.has(*_STILL_COUNTS)), *clause[place:]]
    return clause


def _is_an_instruction(clause: list[Token]) -> bool:
    """It says how to give the answer, or from which statement to take it."""
    cites = clause[0].has(
        "using", "from", "per", "with", "based", "working", "going_by", "drawing", "relying"
    ) and holds(clause, "SOURCE")
    asks = [
        each
        for each in clause
        if each.has("VALUE", "PART", "SIDE")
        or (each.has("NAMED") and not cites)
        or (each.has("HAS_VIEWS") and not each.has("SOURCE", "REPORT"))
        or "refuse" in each.meaning.terms
    ]
    is_of_a_source = holds(clause, "SOURCE", "REPORT") and not holds(clause[:1], "#which", "what", "AND")
    return not asks and (
        (is_of_a_source and (cites or holds(clause, "from", "using", "use", "per", "on", "in", "within", "to", "at")))
        or holds(clause, "INSTRUCTION")
    )


def _is_a_remark(clause: list[Token], is_first: bool, has_more: bool) -> bool:
    """It names no figure, and is more than a bare noun, which could be a part of the company: "In footwear, ..."."""
    words = [each for each in clause if not each.has(*_EDGES)]
    if clause[-1].word == "?" and holds(words, "UNKNOWN") and holds(words, "#spend", "#dollars", "#percent"):
        return False
    is_personal, is_strange = (holds(words, *tags) for tags in (["PERSON"], _STRANGE))
    is_set_off = is_first and has_more and clause[-1].has("STOP", "COLON", "DASH", "—") and clause[-1].word != "?"
    if (
        is_set_off
        and len(words) > 2
        and words[0].has("for")
        and words[1].word.split()[0] in ("a", "an", "my", "our")
        and not holds(words, "NAMED", "VALUE", "FIGURE")
    ):
        return True
    if not is_strange or not holds(words, "UNKNOWN", "PERSON"):
        meaningful = [
            each for each in words if not each.has("FILLER", "LINK", "BREAK", "BOUGHT", "#it", "#would", "#supposing")
        ]
        is_a_preface = (
            is_set_off
            and len(words) > 2
            and all(each.has("HAS_VIEWS", "HAS_TERMS", "PLAIN") for each in meaningful)
            and holds(words, "PLAIN")
        )
        return is_a_preface or (is_personal and not meaningful and clause[-1].has("STOP") and not is_first)
    for place, each in enumerate(words):
        is_a_person = each.has("NAME") and len(words) > 2 and (not place or is_personal)
        is_counted = each.has("PLAIN") and holds(
            words[place + 1 : place + 4], "#stock", "NAMED", "VALUE", "sh", "shs", "units"
        )
        is_passed = is_a_person or (
            is_set_off
            and not is_counted
            and len(words) > 1
            and each.has("PLAIN", "HAS_VIEWS")
            and "refuse" not in each.meaning.terms
        )
        if each.has(*_ASKS, "NARROWING", "EXCEPT") and not is_passed:
            return False
    if holds(words, "NAMED") and (
        clause[-1].word == "?" or not is_first or not clause[-1].has(*_EDGES) or not (is_personal or is_set_off)
    ):
        return False
    if holds(words, "#how_much", "#how_many", "#which", "HAS_RANK", "HAS_STEPS", "HAS_TEST") and not (
        is_set_off or (is_personal and clause[-1].word != "?")
    ):
        return False
    if (holds(words, "what", "how") and clause[-1].word == "?") or not (has_more or is_first or is_personal):
        return False
    is_a_bare_noun = (
        all(
            each.has(
                "UNKNOWN", "THING", "the", "just", "and", "in", "for", "within", "at", "on", "from", "of", "by", "TIME"
            )
            for each in words
        )
        and len(words) < 5
    )
    return (
        is_personal
        or (not is_a_bare_noun and (len(clause) > len(words) or not is_first))
        or (is_set_off and holds(words, "HAS_VIEWS"))
    )
