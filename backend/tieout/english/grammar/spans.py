"""The reader's companies, periods, figures and terms, and the signs between them, as tokens."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from tieout.domain import fiscal
from tieout.domain.meaning import Amount, Phrase, Time
from tieout.domain.period import TTM, Period
from tieout.english.grammar.lexicon import entry_of
from tieout.english.grammar.tokens import Token
from tieout.english.reader import read
from tieout.english.spans import Figure, Group, Mention, Span, Term, Unplaced, When
from tieout.english.words import split

_A_QUARTERS_END = re.compile(r"\bend of (?:the )?((?:q[1-4]|(?:first|second|third|fourth) quarter).*)")
_SHORTENED = re.compile(r"(?i)\b(?:vs|inc|corp|co|approx|avg|incl|excl|adj|op|oper|intl|yr|qtr|est|reg|i\.e)$")
_ENDS_A_NAME = re.compile(r" (?![A-Z]{2})|['’,?]|$")  # as in "Disney+"
_SIGN = re.compile(r"->|=>|[<>]=?|(?<= )[-–—]+(?= )|[—.?!;,:()\[\]+*×/÷=&%−–-]")
_SIGN_TAGS = {
    ".": "STOP", "?": "STOP", "!": "STOP", ";": "STOP", ",": "COMMA", ":": "COMMA COLON", "->": "COMMA", "=>": "COMMA",
    "(": "OPEN", "[": "OPEN", ")": "CLOSE", "]": "CLOSE", "+": "PLUS", "*": "TIMES", "×": "TIMES", "/": "SLASH",
    "÷": "SLASH", "=": "DEFINES", "−": "MINUS", "&": "AND BREAK", "—": "COMMA",
}  # fmt: skip
_SUPERLATIVES = ("worst", "best", "biggest", "largest", "deepest", "steepest", "highest", "lowest")
_BACK = frozenset({"last", "past", "previous", "prior", "trailing", "recent", "latest", "preceding"})


def of_a_span(span: Span, said: str, today: date) -> Token:
    token = Token(span.start, span.end, said.lower())
    match span:
        case Mention(symbol=symbol):
            return replace(
                token,
                own_tags=frozenset({"NAMED"} if span.listed else {"NAMED", "GUESSED"}),
                phrase=Phrase(subjects=(symbol,)),
            )
        case Group(symbols=symbols):
            return replace(token, own_tags=frozenset({"NAMED", "GROUP"}), phrase=Phrase(subjects=symbols))
        case When():
            return _of_a_period(token, span, today)
        case Figure():
            is_a_multiple = said.lower().endswith(("x", "×"))
            unit = "times" if is_a_multiple else span.unit
            return replace(token, amount=Amount(span.value, unit, span.currency, span.signed))
        case Term():
            tags, phrase = entry_of(next(iter(span.cues), ""))
            if span.metric:
                names = [Phrase(measure=name) for name in span.names]
                phrase = (phrase or Phrase()).but(
                    **(
                        {"measure": span.names[0]}
                        if len(names) == 1
                        else {"measure": None, "operator": "list", "parts": tuple(names)}
                    )
                )
            if phrase and span.metric and said.lower().startswith(_SUPERLATIVES):
                phrase = phrase.marked("superlative")
            words = dict.fromkeys([*phrase.slots, *phrase.steps, *phrase.terms, *phrase.marks], said) if phrase else {}
            return replace(
                token,
                word=" ".join(each.low for each in split(said)),
                own_tags=tags,
                phrase=phrase and phrase.but(said=words),
            )
    assert isinstance(span, Unplaced)
    lead, _, rest = said.replace("up to", "until").partition(" ")
    if span.kind == "period" and lead.lower() in ("through", "thru", "until") and (last := read(rest, today).all(When)):
        return replace(_of_a_period(replace(token, word=rest.lower()), last[0], today), own_tags=frozenset({"UNTIL"}))
    if year_end := re.fullmatch(r"(?:f?ye|fy) ?'?(?:20)?(\d\d)", token.word):
        time = Time(f"year:20{year_end[1]}", f"FY20{year_end[1]}")
        return replace(token, phrase=Phrase(times=(time,), marks=frozenset({"at_end"}), said={"times": said}))
    return replace(token, own_tags=frozenset({"UNKNOWN", "NAME" if span.kind == "name" else "NO_PERIOD"}), span=span)


def _of_a_period(token: Token, span: When, today: date) -> Token:
    period, words = Period(span.period), {each.low for each in split(token.word)}
    is_relative, has_a_year = bool(words & _BACK), bool(re.search(r"\d\d", token.word))
    meant, tags = Period(fiscal.as_fiscal(period)), {"CUTOFF"} if span.role == "cutoff" else set()
    if period.form in ("year", "quarter") and (words & {"calendar", "cal"} or token.word.startswith("cy")):
        meant = Period.ended(period.form, period.window(date.max).end)
    elif period.form in ("year", "quarter") and not has_a_year:
        meant = (
            Period.last(1, period.form)
            if words & {"last", "previous", "prior"}
            and period.form in words
            and "before" not in words
            and len(words) < 5
            else meant
        )
        meant = Period(f"Q{period.quarter}") if period.quarter and not is_relative and "this" not in words else meant
        tags |= {"NO_YEAR"}
    elif period.form == "trailing":
        count, unit = period.length
        if words & {"quarter", "quarters"} and unit == "month":
            meant = Period.last(count // 3, "quarter")
        elif (count, unit) in ((1, "year"), (52, "week")) and span.role != "fiscal":
            meant = TTM
        tags |= set() if is_relative else {"DURATION"}
    elif period.form == "range" and {"12", "twelve"} & words and "months" in words:
        meant = Period.ended("year", period.window(date.max).end)
    elif period.form == "on" and (quarter := _A_QUARTERS_END.search(token.word)):
        named = read(quarter[1], today).all(When)  # of a filed figure, it is the company's own quarter
        meant = (
            _of_a_period(replace(token, word=quarter[1]), named[0], today).meaning.times[0].meant(True)
            if named
            else meant
        )
    elif period.form in ("month", "half") and not has_a_year:
        tags |= {"NO_YEAR"}
    tags |= {"NOW"} if period.form == "latest" else set()
    return replace(
        token,
        own_tags=frozenset(tags),
        phrase=Phrase(
            times=(Time(period, meant),),
            marks=frozenset({"no_year"} if "NO_YEAR" in tags else ()),
            said={"times": token.word},
        ),
    )


def signs_between(text: str, start: int, end: int) -> Iterator[Token]:
    for match in _SIGN.finditer(text, start, end):
        sign, (first, last) = match[0], match.span()
        if sign[0] in "<>":
            yield Token(first, last, sign, frozenset({"SIDE"}), Phrase(terms={"side": sign}))
        elif sign == "%":
            yield Token(first, last, "percent", frozenset({"PERCENT_WORD"}), Phrase(marks=frozenset({"percent"})))
        elif sign == "+" and text[first - 1 : first].isalpha() and _ENDS_A_NAME.match(text, last):
            yield Token(first, last, "plus", frozenset({"UNKNOWN"}))
        elif sign in _SIGN_TAGS:
            is_inside = sign == "." and (text[last : last + 1].isalnum() or _SHORTENED.search(text[:first][-8:]))
            yield from [] if is_inside else [Token(first, last, sign, frozenset(_SIGN_TAGS[sign].split()))]
        else:
            is_apart = text[first - 1 : first] == " " == text[last : last + 1]
            yield Token(first, last, "-", frozenset({"DASH", "COMMA"} if is_apart else {"HYPHEN", "LINK"}))
