"""Finds what may be a company, by ticker or by name, and says how sure each reading is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

from tieout.domain import symbols
from tieout.english import directory
from tieout.english.directory import KnownListings, Name, rank_of
from tieout.english.spans import Group, Mention, Unplaced
from tieout.english.words import Word, data_file, lexicon, split

LONGEST_NAME = 7  # words
WELL_KNOWN, KNOWN, LESS_KNOWN = 600, 1_600, 3_500  # ranks
LEGAL_FORMS = frozenset(
    {"inc", "corp", "corporation", "co", "ltd", "limited", "plc", "ag", "sa", "se", "nv", "holdings"}
)
_DETERMINERS = frozenset({"a", "an", "the", "my", "its", "their", "any", "this", "that", "your", "our", "s"})
_SYMBOL_SHAPED = re.compile(
    r"(?<![\w^$=&])[$^]?[A-Za-z0-9]{1,15}(?:[.\-][A-Za-z0-9]{1,6}){0,3}(?:=[XFxf])?(?![\w=]|&\w)", re.A
)
_MARKED = re.compile(
    r"(?:\b(?:ticker|symbol)(?: symbol)?s?(?: is)?[ :=]+[\"'“‘(]?|\b(?:NYSE|NASDAQ|Nasdaq|AMEX): ?)$", re.I
)
_PAIR = re.compile(r"\b([A-Z]{3})(?:[/-]| to | vs )?([A-Z]{3})\b(?!=)", re.I)


class Sureness(IntEnum):
    FAINT = 0  # an ordinary word in lower case that is also a ticker: it needs to be used as one
    WEAK = 1  # an ordinary word that is also a name, or a grammar word in capitals
    SURE = 2
    MARKED = 3  # "$LOW", "ticker HP"


@dataclass(frozen=True)
class Candidate:
    span: Mention | Group | Unplaced
    sureness: Sureness


def capitals_tell(words: list[Word]) -> tuple[bool, bool]:
    """Whether ALL CAPITALS, and whether an Initial Capital, set a word apart in this text."""
    grammar = [
        word for word in words if word.low in lexicon().function and len(word.low) > 1 and not word.opens_sentence
    ]
    shouted = len(grammar) > 1 and sum(word.text.isupper() for word in grammar) > max(1, len(grammar) * 0.7)
    shouted = shouted and not any(word.text.islower() for word in words if len(word.text) > 3)
    titled = len(grammar) > 1 and sum(word.text.istitle() for word in grammar) > len(grammar) / 2
    return not shouted, not (shouted or titled)


def find_tickers(text: str, held: KnownListings, upper_tells: bool) -> Iterator[Candidate]:
    for match in _SYMBOL_SHAPED.finditer(text):
        written, start = match[0], match.start()
        if written in lexicon().function:  # in lower case, never a ticker; and most words are these
            continue
        if not any(c.isalpha() for c in written) or (
            text[start - 1 : start] in ("'", "’") and text[start - 2 : start - 1].isalpha()
        ):
            continue
        marked = bool(_MARKED.search(text, max(0, start - 24), start)) and (
            written.isupper() or written.lower() not in lexicon().filler
        )
        if held.certain and written in held.names:
            gloss = f"{held.names[written]} ({written})"
            span = (
                (match.end() + 1 - len(gloss), match.end() + 1)
                if text.endswith(gloss, 0, match.end() + 1)
                else match.span()
            )
            yield Candidate(Mention(*span, written, held.names[written]), Sureness.MARKED)
        elif candidate := _ticker(written, start, held, upper_tells, marked):
            yield candidate
        elif re.search("[.-]", written):  # "AAPL-MSFT", or a full stop with no space after it
            for part in re.finditer(r"[A-Z]{2,}", written):
                if part[0] in held.names or directory.entry(part[0]):
                    yield from filter(None, [_ticker(part[0], start + part.start(), held, upper_tells, marked=False)])
    currencies = data_file("nicknames.toml")["words"]["currencies"].split()
    for match in _PAIR.finditer(text):
        base, quote = match[1].upper(), match[2].upper()
        coin = directory.entry(f"{base}-USD") and quote in currencies
        if base != quote and (coin or (base in currencies and quote in currencies)):
            symbol = f"{base}-{quote}" if coin else f"{base}{quote}=X"
            name = held.name_of(symbol) if coin else f"{base}/{quote}"
            yield Candidate(Mention(*match.span(), symbol, name), Sureness.MARKED)


def _ticker(written: str, start: int, held: KnownListings, upper_tells: bool, marked: bool) -> Candidate | None:
    if not symbols.is_symbol(written) or (written[0] == "$" and not written[1].isalpha()):
        return None
    symbol, words = symbols.canonical_symbol(written), lexicon()
    listed = symbol in held.names or directory.entry(symbol) is not None
    if not marked and held.name_of(symbol) == written:  # HSBC and SAP are names too, of listings in several cities
        symbol = held.held_listing_of(symbol)
    mention = Mention(start, start + len(written), symbol, held.name_of(symbol), listed=listed)
    low, capitals = written.lower(), upper_tells and written.isupper()
    name = directory.named(low) if not listed else None
    if (marked or written[0] == "$") and name and name.curated:
        return None  # "$BTC", "ticker FB": the name finder knows better
    if marked or written[0] in "$^" or "=" in symbol:
        return Candidate(mention, Sureness.MARKED)
    if not written.isalnum():
        suffixed = symbols.currency_of(symbol) and (
            written.isupper() or written[0].isdigit() or low.partition(".")[0] not in words.english
        )
        return (
            Candidate(mention, Sureness.MARKED)
            if (listed and len(written) > 3) or (suffixed and len(written) > 3)
            else None
        )
    if capitals:
        if low in words.function or low in words.jargon or (len(low) == 1 and not listed):
            known = symbol in held.names or rank_of(symbol) < (LESS_KNOWN if low in words.function else KNOWN)
            return Candidate(mention, Sureness.WEAK) if known and low != "i" else None
        if listed:
            return Candidate(mention, Sureness.SURE if len(low) > 1 or rank_of(symbol) < 100 else Sureness.WEAK)
        if written.isalpha() and len(low) <= 6:
            return Candidate(mention, Sureness.WEAK)
        return None
    if not listed or low in words.function or low in words.jargon or low in words.places:
        return None
    rank = 0 if symbol in held.names else rank_of(symbol)
    if low in words.english or len(low) == 1:
        return Candidate(mention, Sureness.FAINT) if rank < KNOWN else None
    sure = (low not in words.proper and rank < (LESS_KNOWN if len(low) > 2 else WELL_KNOWN)) or (
        rank < WELL_KNOWN and len(low) > 2
    )
    return Candidate(mention, Sureness.SURE if sure else Sureness.WEAK)


def find_names(text: str, words: list[Word], held: KnownListings, initial_tells: bool) -> Iterator[Candidate]:
    for first, word in enumerate(words):
        is_inside_initials = word.gap in ("/", "&") and len(word.low) == 1  # "P/E on" holds no E.ON
        if word.is_clitic or word.low == "and" or is_inside_initials or _is_among_durations(words, first):
            continue
        key = ""
        for last in range(first, min(first + LONGEST_NAME, len(words))):
            if last > first and not (
                words[last].joins or (words[last].gap in (". ", "! ") and len(words[last - 1].text) <= 4)
            ):
                break
            if words[last].low != "and":
                key += words[last].low
                name = held.named(key) if len(key) > 3 or _is_spelt_alike(key, words[first : last + 1], held) else None
                if name and (sureness := _name_sureness(words, first, last, name, initial_tells)) is not None:
                    yield _with_legal_form(text, words, first, last, name, held, sureness)


def _is_among_durations(words: list[Word], place: int) -> bool:
    """In "1M, 3M, 6M" it is three months, and not the company."""
    near = words[max(place - 1, 0) : place + 2]
    return words[place].low == "3m" and sum(bool(re.fullmatch(r"\d\d?[dwmy]", word.low)) for word in near) > 1


def _is_spelt_alike(key: str, used: list[Word], held: KnownListings) -> bool:
    """Keys drop punctuation, and among initials it matters: MS is not M&S, and MD&A is not MDA."""
    name = held.named(key)
    has_ampersand = any("&" in word.gap or word.low == "and" for word in used[1:])
    spelt_with_one = key in directory.initials_with_ampersand()
    return bool(
        name
        and (spelt_with_one == has_ampersand or (spelt_with_one and len(key) == 3 and not directory.entry(key.upper())))
    )


def _name_sureness(words: list[Word], first: int, last: int, name: Name, initial_tells: bool) -> Sureness | None:
    lex, used = lexicon(), words[first : last + 1]
    spoken = [word for word in used if not word.is_clitic and word.low not in ("and", "of")] or used
    capital = initial_tells and all(word.text[0].isupper() or word.text[0].isdigit() for word in spoken)
    edges = (spoken[0], spoken[-1])
    if len(spoken) > 1 and not name.curated and spoken[-1].low == "i":
        return None  # "Did I" is not DiDi
    if len(spoken) > 1 and any(word.low in lex.function and word.text.islower() for word in edges) and not name.curated:
        # "best buy" is a company, but "a on" is not Aon.
        spelt_so = [word.low for word in used] == [
            word.low for word in split(directory.listing_of(name.symbols[0]).name)
        ]
        if not spelt_so:
            return None
    if (
        len(used) > 1
        and not name.curated
        and all(word.text.isupper() and directory.entry(word.text) for word in used)
        and initial_tells
    ):
        return None  # "V MA KO" is three tickers, and not Mako
    if used[-1].is_clitic and not name.curated and not capital and spoken[-1].low in lex.english and len(spoken) == 1:
        owns_itself = "'" in directory.listing_of(name.symbols[0]).name  # Moody's
        return Sureness.WEAK if owns_itself else None  # "my employer's stock" is not Employers Holdings
    if name.curated and not name.plain_word:
        stray = len(spoken) > 1 and used[0].low in lex.function and all(word.gap == " " for word in used[1:])
        return (
            None
            if stray and len(used[0].low) <= 2 and used[0].text.islower() and used[0].low not in ("s", "t")
            else Sureness.SURE
        )
    rank = min(map(rank_of, name.symbols))
    if _is_a_first_name(spoken, words[last + 1] if last + 1 < len(words) else None, name, rank):
        return None
    if (
        len(spoken) == 1
        and (spoken[0].low in lex.places or spoken[0].low in lex.function or spoken[0].low in lex.jargon)
        and not name.curated
    ):
        return None
    if any(word.low not in lex.english and word.low not in lex.places and not word.low.isdigit() for word in spoken):
        brief = len(spoken) == 1 and (len(spoken[0].low) <= 3 or spoken[0].low in lex.proper)
        return (
            Sureness.WEAK
            if brief and (rank > LESS_KNOWN or (not capital and rank > KNOWN) or (name.plain_word and not capital))
            else Sureness.SURE
        )
    after_determiner = first > 0 and words[first - 1].low in _DETERMINERS and not words[first - 1].is_clitic
    if len(spoken) > 1:
        return (
            Sureness.SURE
            if capital or (rank < KNOWN and not after_determiner)
            else Sureness.WEAK
            if rank < LESS_KNOWN
            else None
        )
    if spoken[0].low in lex.filler and not name.curated:
        return None
    if capital and not spoken[0].opens_sentence and not spoken[0].text.isupper():
        return Sureness.SURE if rank < (LESS_KNOWN if name.whole else KNOWN) else Sureness.WEAK
    return Sureness.WEAK if rank < LESS_KNOWN else None


def _is_a_first_name(spoken: list[Word], following: Word | None, name: Name, rank: int) -> bool:
    """ "Jack" is Jack Henry & Associates, but not in "Jack Dorsey"."""
    if name.whole or len(spoken) > 1 or rank < WELL_KNOWN / 2 or not following or following.gap != " ":
        return False
    return following.text.istitle() and following.low not in lexicon().english and not directory.named(following.low)


def _with_legal_form(
    text: str, words: list[Word], first: int, last: int, name: Name, held: KnownListings, sureness: Sureness
) -> Candidate:
    start, end = words[first].start, words[last].end
    said = text[start:end]
    following = words[last + 1] if last + 1 < len(words) else None
    if following and following.low in LEGAL_FORMS and following.gap in (" ", ", ", " & "):
        # "Dow Inc" is the company, where "Dow" is the index.
        if (exact := directory.named("".join(word.low for word in words[first : last + 2]))) is not None:
            name = exact
        end, sureness = following.end, Sureness.SURE
    return Candidate(span_of(name, start, end, said, held), sureness)


def span_of(
    name: Name, start: int, end: int, said: str, held: KnownListings, slip: bool = False
) -> Mention | Group | Unplaced:
    if name.group:
        return Group(start, end, name.symbols)
    at_hand = [symbol for symbol in name.symbols if symbol == said.upper()]
    at_hand = at_hand or [symbol for symbol in name.symbols if symbol in held.names]
    if len(name.symbols) != 1 and len(at_hand) != 1:
        return Unplaced(start, end, "name", name.symbols, name.unlisted)
    symbol = held.held_listing_of((at_hand or name.symbols)[0])
    full = held.name_of(symbol)
    note = (
        f"{said} is now {full} ({symbol})."
        if name.former
        else f'"{said}" is read as {full} ({symbol}).'
        if slip
        else None
    )
    return Mention(start, end, symbol, full, note)
