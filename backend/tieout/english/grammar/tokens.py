"""A text as the grammar's tokens: the reader's spans, the lexicon's phrases, and the words and signs between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from functools import cache, cached_property
from typing import Any

from tieout.domain import catalogue, fiscal
from tieout.domain.meaning import Amount, Phrase, Test, Time
from tieout.domain.period import TTM, Period
from tieout.english import countries, industries
from tieout.english.directory import KnownListings
from tieout.english.points import COUNTS
from tieout.english.reader import Reading, read
from tieout.english.spans import Figure, Group, Mention, Span, Term, Unplaced, When
from tieout.english.words import Word, data_file, lexicon, split

LEXICON = "grammar.toml"
THE_MARKET = "^GSPC"
_SIGN = re.compile(r"->|=>|[<>]=?|(?<= )[-–—]+(?= )|[—.?!;,:()\[\]+*×/÷=&%−–-]")
_SIGN_TAGS = {
    ".": "STOP", "?": "STOP", "!": "STOP", ";": "STOP", ",": "COMMA", ":": "COMMA COLON", "->": "COMMA", "=>": "COMMA",
    "(": "OPEN", "[": "OPEN", ")": "CLOSE", "]": "CLOSE", "+": "PLUS", "*": "TIMES", "×": "TIMES", "/": "SLASH",
    "÷": "DIVIDED", "=": "DEFINES", "−": "MINUS", "&": "AND BREAK", "—": "COMMA",
}  # fmt: skip
_ORDINALS = {"second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "fifth": 5, "5th": 5}
_SUPERLATIVES = ("worst", "best", "biggest", "largest", "deepest", "steepest", "highest", "lowest")
_LEVEL = re.compile(r"([<>]=?)(-?\d+)(%?)")
_BACK = frozenset({"last", "past", "previous", "prior", "trailing", "recent", "latest", "preceding"})


@dataclass(frozen=True)
class Token:
    start: int
    end: int
    word: str  # as it was written, in lower case
    own_tags: frozenset[str] = frozenset()
    phrase: Phrase | None = None
    amount: Amount | None = None
    span: Span | None = None  # of a name or a period that could not be placed

    @cached_property
    def tags(self) -> frozenset[str]:
        """Its own, its word, and those that its meaning gives it."""
        found = {*self.own_tags, self.word.replace(" ", "_")}
        if self.amount:
            found |= {"FIGURE", self.amount.unit.upper().replace("TIMES", "MULTIPLE")}
        if (phrase := self.phrase) is not None:
            slots = phrase.slots
            found |= {"PHRASE", *(tag for tag, only in _ALONE.items() if slots and slots <= only)}
            found |= {f"HAS_{slot.upper()}" for slot in slots} | {f"#{each}" for each in (*phrase.marks, *phrase.steps)}
            found |= {"VALUE"} if phrase.has_value else set()
            found |= {f"={phrase.measure}"} if phrase.measure else set()
        return frozenset(found)

    @property
    def meaning(self) -> Phrase:
        return self.phrase or Phrase()

    @property
    def figure(self) -> Amount:
        assert self.amount
        return self.amount

    def has(self, *tags: str) -> bool:
        return not self.tags.isdisjoint(tags)


# The tag of a phrase that fills no slots but these.
_ALONE = {"SUBJECT": {"subjects"}, "TIME": {"times"}, "UNIT": {"unit"}, "LINE": {"measure", "operator", "parts"}, "RANK": {"rank"}}


@cache
def word_lists() -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in data_file("filler.toml").items()}


def tokens_of(text: str, today: date, held: KnownListings) -> tuple[list[Token], Reading]:
    reading, found, place = read(text, today, held, lexicon_file=LEXICON), list[Token](), 0
    economies = [Token(*match.span(), match[0].lower(), phrase=Phrase(terms={"countries": (code,)})) for match, code in countries.find(text)]
    is_macro = any(isinstance(each, Term) and ("macro" in str(each.cues) or (each.metric and catalogue.metric(each.metric).topic == "macro")) for each in reading.spans)
    spans = {span.start: _of_a_span(span, reading.said(span), today) for span in reading.spans}
    spans |= {each.start: replace(each, own_tags=frozenset({"COUNTRY"})) for each in economies if is_macro}
    words = {word.start: word for word in reading.words}
    for start in sorted(spans.keys() | words.keys()):
        if start >= place:
            found += _signs(text, place, start)
            token = spans.get(start)
            if token and token.has("NAMED"):
                token = _unless_a_word(token, found[-1] if found else None, text, today)
            if token and token.has("NAME") and token.word in data_file("nicknames.toml")["venues"]:
                token = None
            # A word that is only capitalised, such as "Round", is no name.
            if token is None or (token.has("NAME") and not getattr(token.span, "reason", None) and _are_plain(token.word)):
                token = _of_a_word(words[start])
            found.append(token)
            place = token.end
    return _with_things_placed([*_with_names_in_lists(found, today, held), *_signs(text, place, len(text))]), reading


def _with_names_in_lists(tokens: list[Token], today: date, held: KnownListings) -> list[Token]:
    """Between two companies, "intel" is one too."""
    found = list(tokens)
    for place, token in enumerate(tokens):
        sides = [next((each for each in side if not each.has("COMMA", "AND", "OR", "VERSUS")), token) for side in (tokens[:place][::-1][:3], tokens[place + 1 : place + 4])]
        is_expected = any(each.has("NAMED") for each in sides) and not any(each.has("VALUE", "OWNER") for each in sides) or sides[0].has("as", "than", "SIDE") or not any(each.has("NAMED") for each in tokens)
        if token.has("UNKNOWN") and not token.span and is_expected and place < 60 and (symbol := _known_company(token.word, today, held)):
            found[place] = replace(token, own_tags=frozenset({"NAMED"}), phrase=Phrase(subjects=(symbol,), marks=frozenset({"owner"} if token.word.endswith("s") else ())))
        elif token.has("PLAIN") and any(each.has("am", "pm", "o") and each.start <= token.end + 1 for each in tokens[place + 1 : place + 2]):
            found[place] = Token(token.start, token.end, token.word, frozenset({"FILLER", "CHATTER"}))  # the time of day
    return found


def _known_company(word: str, today: date, held: KnownListings) -> str | None:
    """Only the best known are taken from a plain word in lower case, with or without the "s" of an owner."""
    known = dict(each.split(":") for each in data_file(LEXICON)["plain_names"]["names"].split())
    return known.get(word) or known.get(word.removesuffix("s"))


def _with_things_placed(tokens: list[Token]) -> list[Token]:
    """A noun that touches a measure may narrow it, as in "school sales" and "revenue from research"."""

    def is_narrowing(place: int) -> bool:
        before, after = tokens[max(place - 2, 0) : place], tokens[place + 1 : place + 2]
        is_its_source = len(before) == 2 and before[0].has("VALUE") and before[1].has("from", "in", "on", "by", "per")
        return is_its_source or any(each.has("VALUE") for each in after)

    tokens = list(tokens)
    for place in reversed(range(1, len(tokens) - 1)):  # "a patient owner" and "our bylaws" are chatter whatever the word
        before, token, after = tokens[place - 1 : place + 2]
        is_of_a_thing = after.has("THING", "PERSON") and not after.has("i", "we", "you", "me", "us", "he", "she", "my", "our", "your") and before.has("a", "an", "the", "my", "our", "for", "UNKNOWN", "CHATTER")
        if token.has("UNKNOWN") and not token.span and not token.has("PART", "NARROWING", "CLASS", "CLASSES") and (is_of_a_thing or before.has("my", "our")):
            tokens[place] = replace(token, own_tags=frozenset({"FILLER", "CHATTER", "THING"}))
    return [replace(each, own_tags=frozenset({"UNKNOWN"})) if each.has("THING") and is_narrowing(n) else each for n, each in enumerate(tokens)]


def _unless_a_word(name: Token, before: Token | None, text: str, today: date) -> Token:
    """Jargon is known before a word is tried as a ticker, and what a company owns is no company."""
    key = _short(name.word)
    is_spelt_out = key and (metric := catalogue.find(key.removeprefix("measure:"))) and metric.label in text.lower()
    if key and (text[name.end : name.end + 1] == "%" or (is_spelt_out and before and before.has("where", "when", "its", "the", "OWNER", "HAS_RANK"))):
        return Token(name.start, name.end, name.word, *entry_of(key))
    if not name.has("GUESSED") and not (text[name.start].islower() and before and not before.has("AND", "OR", "VERSUS", "than", "NAMED", "of", "for", "did", "is", "has", "does") and name.word in ("delta", "gap")):
        return name
    jargon = read(name.word, today, lexicon_file=LEXICON).all(Term)
    if jargon and jargon[0].end - jargon[0].start == len(name.word):
        return replace(_of_a_span(jargon[0], name.word, today), start=name.start, end=name.end)
    return Token(name.start, name.end, name.word, frozenset({"UNKNOWN"})) if before and before.has("OWNER", "its", "their", "DURATION") else name


def _short(word: str) -> str | None:
    return next((key for key, words in data_file(LEXICON)["short"].items() if word in words.split(", ")), None)


def _are_plain(said: str) -> bool:
    return all(_is_listed(word.low, *word_lists()) or word.low in COUNTS or word.low in _ORDINALS or _short(word.low) or word.low[1:].isdecimal() for word in split(said))


def _is_listed(word: str, *lists: str) -> bool:
    """A verb or a noun counts with its endings."""
    stems = {word, word.removesuffix("s"), word.removesuffix("es")}
    for ending in ("ed", "ing"):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) > 2:
            stems |= {stem, f"{stem}e", *([stem[:-1]] if stem[-1] == stem[-2] else [])}
    return any(not word_lists()[name].isdisjoint(stems if name in ("verbs", "things") else {word}) for name in lists)


def _signs(text: str, start: int, end: int) -> Iterator[Token]:
    for match in _SIGN.finditer(text, start, end):
        sign, (first, last) = match[0], match.span()
        if sign[0] in "<>":
            yield Token(first, last, sign, frozenset({"SIDE"}), Phrase(terms={"side": sign}))
        elif sign == "%":
            yield Token(first, last, "percent", frozenset({"PERCENT_WORD"}), Phrase(marks=frozenset({"percent"})))
        elif sign in _SIGN_TAGS:
            is_inside = sign == "." and (text[last : last + 1].isalnum() or text[:first].lower().endswith((" vs", " inc", " corp", " co", "approx", " avg", " incl", "i.e")))
            yield from [] if is_inside else [Token(first, last, sign, frozenset(_SIGN_TAGS[sign].split()))]
        else:
            is_apart = text[first - 1 : first] == " " == text[last : last + 1]
            yield Token(first, last, "-", frozenset({"DASH", "COMMA"} if is_apart else {"HYPHEN", "LINK"}))


def _of_a_word(word: Word) -> Token:
    low, lists = word.low, word_lists()
    token = Token(word.start, word.end, low)
    if word.is_clitic:
        return replace(token, own_tags=frozenset({"LINK", "OWNER"} if low == "s" else {"FILLER"}))
    if low in COUNTS and low not in ("a", "an", "one", "couple"):
        return replace(token, own_tags=frozenset({"COUNT"}), amount=Amount(COUNTS[low]))
    if key := _short(low):
        return replace(token, own_tags=entry_of(key)[0], phrase=entry_of(key)[1])
    if low in _ORDINALS:
        return replace(token, own_tags=frozenset({"ORDINAL"}), phrase=Phrase(terms={"place": _ORDINALS[low]}))
    if low in ("twice", "half"):
        return replace(token, amount=Amount(2 if low == "twice" else 0.5, "times"))
    if low[0] == "x" and low[1:].isdecimal():
        return replace(token, phrase=Phrase(terms={"factor": int(low[1:20])}))
    kinds = {"links": "LINK", "breaks": "BREAK", "harmless": "FILLER", "persons": "PERSON", "instructions": "INSTRUCTION", "narrowing": "NARROWING"}  # fmt: skip
    tags = {tag for name, tag in kinds.items() if low in lists[name]} | ({low.upper()} if low in ("and", "or") else set())
    if tags & {"LINK", "BREAK"}:
        tags.discard("FILLER")
    elif low == "than":
        pass
    elif "FILLER" not in tags and _is_listed(low, "verbs", "opinions"):
        tags |= {"FILLER", "CHATTER"}
    elif "FILLER" not in tags and _is_listed(low, "things"):
        tags |= {"FILLER", "CHATTER", "THING"}
    elif low.endswith("ly") and low in lexicon().english and low not in lists["narrowing"]:
        tags.add("FILLER")
    elif "FILLER" not in tags:
        tags |= {"UNKNOWN", *(["PART"] if low in lexicon().regions else [])}
    if suffix := data_file("nicknames.toml")["venues"].get(low):
        return replace(token, own_tags=frozenset({"VENUE", "PART", "UNKNOWN"}), word=suffix)
    if low in industries.classes() or low.removesuffix("s") in industries.classes():
        tags.add("CLASSES" if low.endswith("s") else "CLASS")
    return replace(token, own_tags=frozenset(tags))


def _of_a_span(span: Span, said: str, today: date) -> Token:
    token = Token(span.start, span.end, said.lower())
    match span:
        case Mention(symbol=symbol):
            return replace(token, own_tags=frozenset({"NAMED"} if span.listed else {"NAMED", "GUESSED"}), phrase=Phrase(subjects=(symbol,)))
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
                phrase = (phrase or Phrase()).but(**({"measure": span.names[0]} if len(names) == 1 else {"measure": None, "operator": "list", "parts": tuple(names)}))
            if phrase and span.metric and said.lower().startswith(_SUPERLATIVES):
                phrase = phrase.marked("superlative")
            words = dict.fromkeys([*phrase.slots, *phrase.steps, *phrase.terms, *phrase.marks], said) if phrase else {}
            return replace(token, word=" ".join(each.low for each in split(said)), own_tags=tags, phrase=phrase and phrase.but(said=words))
    assert isinstance(span, Unplaced)
    lead, _, rest = said.replace("up to", "until").partition(" ")
    if span.kind == "period" and lead.lower() in ("through", "thru", "until") and (last := read(rest, today).all(When)):
        return replace(_of_a_period(replace(token, word=rest.lower()), last[0], today), own_tags=frozenset({"UNTIL"}))
    if year_end := re.fullmatch(r"f?ye ?'?(?:20)?(\d\d)", token.word):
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
        meant = Period.last(1, period.form) if words & {"last", "previous", "prior"} and period.form in words and len(words) < 5 else meant
        meant = Period(f"Q{period.quarter}") if period.quarter and not is_relative and "this" not in words else meant
        tags |= {"NO_YEAR"}
    elif period.form == "trailing":
        count, unit = period.length
        if words & {"quarter", "quarters"} and unit == "month":
            meant = Period.last(count // 3, "quarter")
        elif (count, unit) in ((1, "year"), (52, "week")) and span.role != "fiscal":
            meant = TTM
        tags |= set() if is_relative else {"DURATION"}
    elif period.form == "half" and "calendar" in words:
        window = period.window(date.max)
        meant = Period(f"month:{window.start:%Y-%m}").until(Period(f"month:{window.end:%Y-%m}"))
    elif period.form in ("month", "half") and not has_a_year:
        tags |= {"NO_YEAR"}
    tags |= {"NOW"} if period.form == "latest" else set()
    return replace(token, own_tags=frozenset(tags), phrase=Phrase(times=(Time(period, meant),), marks=frozenset({"no_year"} if "NO_YEAR" in tags else ()), said={"times": token.word}))


@cache
def entry_of(key: str) -> tuple[frozenset[str], Phrase | None]:
    """A key of the lexicon, as tags and a phrase."""
    tags, slots, terms = set[str](), dict[str, Any](), dict[str, Any]()
    for part in key.split():
        name, _, value = part.partition(":")
        if part.isupper() and "=" not in part:
            tags.add(part)
        elif "=" in name:
            name, _, value = part.partition("=")
            terms[name] = int(value) if value.isdigit() else tuple(value.split("/")) if name == "kinds" else value
        elif name in ("step", "mark"):
            slots[f"{name}s"] = slots.get(f"{name}s", frozenset()) | {value}
        elif name in ("hint", "view", "subject", "time"):
            slots[f"{name}s"] = (Time("previous_quarter" if value == "last_1_quarters" else value, value) if name == "time" else value,)
        elif level := name == "test" and _LEVEL.fullmatch(value):
            slots[name] = Test(level[1], Phrase(number=Amount(int(level[2]) / (100 if level[3] else 1), "percent" if level[3] else "plain", signed=True)))
        else:
            slots[name] = int(value) if name == "sign" else value
    if "MARKET" in tags:
        slots["subjects"] = (THE_MARKET,)
    return frozenset(tags), Phrase(**slots, terms=terms) if slots or terms else None
