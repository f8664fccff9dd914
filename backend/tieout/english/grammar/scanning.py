"""A text as the grammar's tokens. A word that could be two things is told by its neighbours."""

from dataclasses import replace
from datetime import date

from tieout.domain import catalogue
from tieout.domain.meaning import Phrase
from tieout.english import countries, industries
from tieout.english.directory import KnownListings
from tieout.english.grammar.lexicon import LEXICON, are_plain, entry_of, of_a_word, short_key, word_lists
from tieout.english.grammar.spans import of_a_span, signs_between
from tieout.english.grammar.tokens import Token
from tieout.english.reader import Reading, read
from tieout.english.spans import Term
from tieout.english.words import data_file


def tokens_of(text: str, today: date, held: KnownListings) -> tuple[list[Token], Reading]:
    reading, found, place = read(text, today, held, lexicon_file=LEXICON), list[Token](), 0
    economies = [Token(*match.span(), match[0].lower(), phrase=Phrase(terms={"countries": (code,)})) for match, code in countries.find(text)]
    is_macro = any(isinstance(each, Term) and ("macro" in str(each.cues) or (each.metric and catalogue.metric(each.metric).topic == "macro")) for each in reading.spans)
    spans = {span.start: of_a_span(span, reading.said(span), today) for span in reading.spans}
    spans |= {each.start: replace(each, own_tags=frozenset({"COUNTRY"})) for each in economies if is_macro}
    words = {word.start: word for word in reading.words}
    for start in sorted(spans.keys() | words.keys()):
        if start >= place:
            found += signs_between(text, place, start)
            token = spans.get(start)
            if token and token.has("NAMED"):
                token = _unless_a_word(token, found[-1] if found else None, text, today)
            if token and token.has("NAME") and token.word in data_file("nicknames.toml")["venues"]:
                token = None
            # A word that is only capitalised, such as "Round", is no name.
            if token is None or (token.has("NAME") and not getattr(token.span, "reason", None) and are_plain(token.word)):
                token = of_a_word(words[start])
            found.append(token)
            place = token.end
    return _with_things_placed([*_with_names_in_lists(found, today, held), *signs_between(text, place, len(text))]), reading


def _unless_a_word(name: Token, before: Token | None, text: str, today: date) -> Token:
    """Jargon is known before a word is tried as a ticker, and what a company owns is no company."""
    key = short_key(name.word)
    if (not before or before.has("STOP")) and text[name.end : name.end + 1] in (",", "!") and name.word in word_lists()["harmless"] and not text[name.start : name.end].isupper():
        return Token(name.start, name.end, name.word, frozenset({"FILLER"}))  # "Great, ..."
    is_a_title = name.word in word_lists()["persons"] and (text[name.end :].split()[:1] in (["meant"], ["wants"], ["asked"], ["needs"], ["says"]) or bool(before and before.has("my", "our")))
    if is_a_title or (name.word in industries.classes() and not text[name.start : name.end].isupper()):
        return Token(name.start, name.end, name.word, frozenset({"PERSON", "FILLER"} if is_a_title else {"CLASS", "UNKNOWN"}))
    is_spelt_out = key and (metric := catalogue.find(key.removeprefix("measure:"))) and metric.label in text.lower()
    if key and (text[name.end : name.end + 1] == "%" or (is_spelt_out and before and before.has("where", "when", "its", "the", "OWNER", "HAS_RANK"))):
        return Token(name.start, name.end, name.word, *entry_of(key))
    if not name.has("GUESSED") and not (text[name.start].islower() and before and not before.has("AND", "OR", "VERSUS", "than", "NAMED", "of", "for", "did", "is", "has", "does") and name.word in ("delta", "gap")):
        return name
    jargon = read(name.word, today, lexicon_file=LEXICON).all(Term)
    if jargon and jargon[0].end - jargon[0].start == len(name.word):
        return replace(of_a_span(jargon[0], name.word, today), start=name.start, end=name.end)
    return Token(name.start, name.end, name.word, frozenset({"UNKNOWN"})) if before and before.has("OWNER", "its", "their", "DURATION") else name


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
