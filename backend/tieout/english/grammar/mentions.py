""" "Which of these mention X?" X is words to look for, even where they name a company or a measure."""

import re
from functools import cache

from tieout.domain.meaning import Phrase, Term
from tieout.english.grammar.tokens import Token, holds
from tieout.english.words import data_file

_QUOTED = re.compile(r'["“]([^"“”]+)["”]|(?<!\w)[\'‘]([^\'‘’]+)[\'’](?!\w)')
_SENTENCE = re.compile(r"(?:[^.?!;]|[.](?! +[A-Z]|$))+")


def with_the_words_sought(tokens: list[Token], text: str) -> list[Token]:
    """The verb and what it governs become one token, which asks for the filings that hold those words."""
    for sentence in _SENTENCE.finditer(text):
        own = [each for each in tokens if sentence.start() <= each.start < sentence.end()]
        if found := _active(own, text, sentence) or _passive(own, text, sentence):
            first, last = found.start, found.end
            kept = [each for each in tokens if not (each.start < last and each.end > first)]
            denials = [each for each in own if each.end <= first and _is_a_denial(each, text)]
            if denials:
                found = _token(text, first, last, found.meaning.terms | {"absent": 1})
            kept = [_unless_elsewhere(each, text) if each in own else each for each in kept]
            tokens = sorted([*(each for each in kept if each not in denials), found], key=lambda each: each.start)
    return tokens


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{data_file('mentions.toml')[name]})\b", re.I)


def _unless_elsewhere(token: Token, text: str) -> Token:
    """One report is read, so a word that points to another source or to all time is left as not understood."""
    if _is_of_filings([token]) and not _pattern("elsewhere").search(text, token.start, token.end):
        return token
    return Token(token.start, token.end, token.word, frozenset({"UNKNOWN"}))


def _is_a_denial(token: Token, text: str) -> bool:
    return token.has("#not") or bool(_pattern("denials").fullmatch(text[token.start : token.end]))


def _active(tokens: list[Token], text: str, sentence: re.Match[str]) -> Token | None:
    if not (verb := _pattern("verbs").search(text, *sentence.span())):
        return None
    opener = _pattern("openers").search(text, sentence.start(), verb.start())
    before = [each for each in tokens if each.end <= verb.start()]
    if not opener or _pattern("not_before").search(text, opener.start(), verb.start()):
        return None
    if not _is_of_filings(before) or _pattern("not_before_the_opener").search(text, sentence.start(), opener.start()):
        return None
    after = [each for each in tokens if each.start >= verb.end()]
    end = _end_of_the_words(after, text, holds(before, "NAMED")) or sentence.end()
    terms = _terms([each for each in after if each.start < end], text, verb.end(), end)
    return _token(text, verb.start(), end, terms) if terms else None


def _passive(tokens: list[Token], text: str, sentence: re.Match[str]) -> Token | None:
    opener = _pattern("passive_openers").match(text, tokens[0].start) if tokens else None
    if not (opener and (verb := _pattern("passive_verbs").search(text, *sentence.span()))):
        return None
    between = [each for each in tokens if opener.end() <= each.start < verb.start()]
    if not _is_of_filings([each for each in tokens if each.start >= verb.end()]):
        return None
    terms = _terms(between, text, opener.end(), verb.start())
    return _token(text, opener.end() + 1, verb.end(), terms) if terms else None


def _is_of_filings(tokens: list[Token]) -> bool:
    """And not of the news or the analysts. A portfolio only says whose."""
    return all(set(each.meaning.views) <= {"filings", "portfolio"} for each in tokens)


def _end_of_the_words(after: list[Token], text: str, has_its_subject: bool) -> int | None:
    """Where the question goes on to say in which report, when, or of whom."""
    quoted = [match.span() for match in _QUOTED.finditer(text)]
    for place, token in enumerate(after):
        rest = after[place + 1 :]
        if not place or any(start <= token.start < end for start, end in quoted):
            continue
        names_who = token.has("COMMA|COLON") and not has_its_subject and holds(rest[:1], "NAMED")
        is_a_place = _pattern("places").match(text, token.start) and _says_where([token, *rest], text)
        if names_who or is_a_place or token.has("TIME") or _pattern("ends").match(text, token.start):
            return token.start
    return None


def _says_where(tokens: list[Token], text: str) -> bool:
    """ "In its 10-K" does, and "in China" is more of the words sought."""
    for token in tokens:
        if token is not tokens[0] and _pattern("places").match(text, token.start):
            break
        if token.has("TIME|HAS_VIEWS|OWNER|call|calls") or _pattern("owners").search(text, token.start, token.end):
            return True
    return False


def _terms(tokens: list[Token], text: str, start: int, end: int) -> dict[str, Term]:
    """A list is parted at its commas and conjunctions, except within quotation marks or a known name."""
    terms: dict[str, Term] = {}
    if as_a_risk := _pattern("as_a_risk").search(text, start, end):
        terms["item"], end = "risk_factors", as_a_risk.start()
    quoted = [match.span() for match in _QUOTED.finditer(text, start, end)]
    joints = [
        each
        for each in tokens
        if each.has("COMMA|AND|OR|SLASH") and each.end <= end and not any(a <= each.start < b for a, b in quoted)
    ]
    spans = zip([start, *(each.end for each in joints)], [*(each.start for each in joints), end], strict=True)
    sought = tuple(dict.fromkeys(filter(None, (_bare(text[first:last]) for first, last in spans))))
    is_a_question = any(_pattern("no_words").match(each) for each in sought)  # which a search answers
    return terms | {"mentioned": sought} if sought and not is_a_question else {}


def _bare(said: str) -> str:
    if quoted := _QUOTED.search(said):
        return (quoted[1] or quoted[2]).strip(" ?,")
    said = re.sub(rf"^(?:\s*{_pattern('leading').pattern} )+", "", f"{said.strip()} ", flags=re.I)
    return re.sub(rf"(?:\s*{_pattern('trailing').pattern})+\s*$", "", said, flags=re.I).strip(" ,:")


def _token(text: str, start: int, end: int, terms: dict[str, Term]) -> Token:
    phrase = Phrase(views=("filings",), marks=frozenset({"search"}), terms=terms, said={"views": text[start:end]})
    return Token(start, end, "mention", frozenset({"MENTIONS"}), phrase)
