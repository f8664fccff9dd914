"""A text as the grammar's tokens. A word that could be two things is told by its neighbours."""

from dataclasses import replace
from datetime import date

from tieout.domain import catalogue
from tieout.domain.limits import MAX_QUESTION_WORDS
from tieout.domain.meaning import Phrase
from tieout.english import companies, countries, directory, industries
from tieout.english.directory import KnownListings
from tieout.english.grammar.lexicon import LEXICON, are_plain, entry_of, of_a_word, short_key, word_lists
from tieout.english.grammar.spans import of_a_span, signs_between
from tieout.english.grammar.tokens import NOTHING, Token, holds
from tieout.english.reader import Reading, read
from tieout.english.spans import Term
from tieout.english.words import data_file, lexicon

_AFTER_A_MEASURE = (" >", " <", " above", " below", " over", " under")


def tokens_of(text: str, today: date, held: KnownListings) -> tuple[list[Token], Reading]:
    reading, found, place = read(text, today, held, lexicon_file=LEXICON), list[Token](), 0
    economies = [
        Token(*match.span(), match[0].lower(), phrase=Phrase(terms={"countries": (code,)}))
        for match, code in countries.find(text)
    ]
    is_macro = any(
        isinstance(each, Term)
        and ("macro" in str(each.cues) or (each.metric and catalogue.metric(each.metric).topic == "macro"))
        for each in reading.spans
    )
    spans = {span.start: of_a_span(span, reading.said(span), today) for span in reading.spans}
    spans |= {each.start: replace(each, own_tags=frozenset({"COUNTRY"})) for each in economies if is_macro}
    words = {word.start: word for word in reading.words}
    for start in sorted(spans.keys() | words.keys()):
        if start >= place:
            found += signs_between(text, place, start)
            if len(found) > MAX_QUESTION_WORDS:
                break  # it will be refused
            token = spans.get(start)
            if token and token.has("NAMED"):
                token = _unless_a_word(token, found[-1] if found else NOTHING, text, today)
            if token and token.has("NAME") and token.word in data_file("nicknames.toml")["venues"]:
                token = None
            # A word that is only capitalised, such as "Round", is no name.
            if token and token.has("NAME") and holds(found[-2:], "mr", "mrs", "ms", "dr"):
                token = replace(token, own_tags=frozenset({"FILLER", "PERSON"}), span=None)
            if token is None or (
                token.has("NAME") and not getattr(token.span, "reason", None) and are_plain(token.word)
            ):
                token = of_a_word(words[start])
            found.append(token)
            place = token.end
    return _with_things_placed([*_with_plain_names(found), *signs_between(text, place, len(text))]), reading


def _unless_a_word(name: Token, before: Token, text: str, today: date) -> Token:
    """Jargon is known before a word is tried as a ticker, and what a company owns is no company."""
    said, rest, lists = text[name.start : name.end], text[name.end :], word_lists()

    def plain(*tags: str) -> Token:
        return Token(name.start, name.end, name.word, frozenset(tags))

    opens = before is NOTHING or before.has("STOP")
    if opens and rest.startswith((",", "!", ". ")) and name.word in lists["harmless"] and not said.isupper():
        return plain("FILLER", "COURTESY")  # "Great, ..."
    if (
        opens
        and said == "A"
        and rest[1:2].islower()
        and not rest.startswith((" stock", " shares", " vs", " and", " or"))
    ):
        return plain("LINK")
    is_our_word = not said.isupper() and are_plain(name.word) and " " not in name.word
    if is_our_word and (
        name.word == "net" or before.has("VALUE|HAS_RANK") or rest.startswith((" the ", " a ", " an ", " me "))
    ):
        return plain("FILLER", "CHATTER")
    if said.isupper() and rest.startswith((" =", "=", " is defined")):
        return plain("UNKNOWN")
    speaks = rest.startswith((" meant", " wants", " asked", " asks", " needs", " says", " is asking", " would like"))
    if name.word in lists["persons"] | lists["things"] and (speaks or before.has("my", "our")):
        return plain("PERSON", "FILLER")  # "the MD wants ..."
    if name.word in industries.classes() and not said.isupper():
        return plain("CLASS", "UNKNOWN")
    is_a_name = before is NOTHING or before.has(
        "AND", "OR", "VERSUS", "than", "NAMED", "of", "for", "did", "is", "has", "does"
    )
    if key := short_key(name.word):
        metric = catalogue.find(key.removeprefix("measure:"))
        is_spelt_out = (
            metric and metric.label in text.lower() and before.has("where", "when", "its", "the", "OWNER", "HAS_RANK")
        )
        if (
            rest.startswith("%")
            or (metric and before.has("TIME") and rest.startswith((" vs", " versus", " change", ",", "?")))
            or (
                metric
                and before.has("TIME|AND|OR|with|where")
                and rest.startswith(_AFTER_A_MEASURE)
                and before is not NOTHING
            )
            or is_spelt_out
            or (not metric and said.islower() and (not is_a_name or rest.startswith((" between", " in b", " in p"))))
        ):
            return Token(name.start, name.end, name.word, *entry_of(key))
    if not name.has("GUESSED"):
        return name
    jargon = read(name.word, today, lexicon_file=LEXICON).all(Term)
    if jargon and jargon[0].end - jargon[0].start == len(name.word):
        return replace(of_a_span(jargon[0], name.word, today), start=name.start, end=name.end)
    return plain("UNKNOWN") if before.has("OWNER", "its", "their", "DURATION") else name


def _with_plain_names(tokens: list[Token]) -> list[Token]:
    """Where a company is expected, "intel" and "apples" are one. A label's number is no figure."""
    known = dict(each.split(":") for each in data_file(LEXICON)["plain_names"]["names"].split())
    found, has_a_company = list(tokens), holds(tokens, "NAMED")
    for place, token in enumerate(tokens):
        before, after = tokens[max(place - 3, 0) : place][::-1], tokens[place + 1 : place + 4]
        sides = [
            next((each for each in side if not each.has("COMMA", "AND", "OR", "VERSUS")), NOTHING)
            for side in (before, after)
        ]
        is_listed = holds(sides, "NAMED") and not holds(sides, "VALUE", "OWNER")
        is_expected = is_listed or sides[0].has("as", "than", "SIDE") or not has_a_company
        symbol = known.get(token.word) or known.get(token.word.removesuffix("s"))
        symbol = symbol if is_expected and not token.span else None
        if token.has("UNKNOWN") and (symbol := symbol or _as_an_owner(token, after)):
            named = Phrase(subjects=(symbol,), marks=frozenset({"owner"} if token.word.endswith("s") else ()))
            found[place] = replace(token, own_tags=frozenset({"NAMED"}), phrase=named)
        elif token.has("headline|article|story|broker|analyst") and holds(after[:1], "REPORTS"):
            found[place] = Token(token.start, token.end, token.word, frozenset({"FILLER", "CHATTER", "THING"}))
        elif (
            token.has("loss")
            and not holds(tokens, "VALUE")
            and (holds(after[:1], "MOVE") or _is_of_a_fiscal_year(tokens))
        ):
            found[place] = Token(
                token.start, token.end, "loss", phrase=Phrase(measure="net_income", said={"measure": "loss"})
            )
        elif _is_a_person(token, before, after):
            found[place] = Token(
                token.start, token.end, token.word, frozenset({"FILLER", "PERSON"})
            )  # "the CFO wants ..."
        elif token.has("PLAIN") and _is_a_label(token, before, after):
            found[place] = Token(token.start, token.end, token.word, frozenset({"FILLER", "CHATTER"}))
    return found


def _is_of_a_fiscal_year(tokens: list[Token]) -> bool:
    return any(time.meant(False).is_fiscal for each in tokens for time in each.meaning.times)


def _is_a_person(token: Token, before: list[Token], after: list[Token]) -> bool:
    """As in "the CFO wants ..." and "for the CFO:". `before` runs backwards."""
    is_listed = token.word in word_lists()["persons"]
    is_served = (
        is_listed and holds(before[:1], "the|our|my") and holds(before[1:2], "for") and holds(after[:1], "COMMA")
    )
    return is_served or (holds(after[:1], "wants|needs|asks|asked") and (is_listed or holds(before[:1], "my|our")))


def _is_a_label(number: Token, before: list[Token], after: list[Token]) -> bool:
    """As in "3pm", "Question 4:" and "2) ...". `before` runs backwards."""
    is_an_hour = holds(after[:1], "am|pm") and after[0].start <= number.end + 1
    is_numbered = (
        not before or before[0].word in word_lists()["numbered"] or (len(before) == 1 and before[0].has("OPEN"))
    )
    return is_an_hour or (is_numbered and holds(after[:1], "STOP|COMMA|OPEN|CLOSE") and len(after) > 1)


def _as_an_owner(token: Token, after: list[Token]) -> str | None:
    """The symbol of "spys" or "bitcoins", typed with no apostrophe before what it owns."""
    stem = token.word.removesuffix("s")
    is_a_plural = token.word in lexicon().english and not holds(after[:1], "VALUE|HAS_RANK")
    if stem == token.word or is_a_plural or not holds(after[:2], "VALUE|TIME|HAS_RANK"):
        return None
    name = directory.named(stem)
    if name and len(name.symbols) == 1:
        return name.symbols[0]
    return stem.upper() if len(stem) > 2 and directory.rank_of(stem.upper()) < companies.KNOWN else None


def _with_things_placed(tokens: list[Token]) -> list[Token]:
    """A noun that touches a measure may narrow it, as in "school sales" and "revenue from research"."""

    def is_narrowing(place: int) -> bool:
        before, after = tokens[max(place - 2, 0) : place], tokens[place + 1 : place + 2]
        is_its_source = len(before) == 2 and before[0].has("VALUE") and before[1].has("from", "in", "on", "by", "per")
        lead = [each for each in tokens[max(place - 3, 0) : place] if not each.has("the", "HYPHEN")][-1:]
        is_an_object = (
            not holds(lead, "#cover")
            and holds(lead, "SIDE", "#spend", "than", "VERSUS", "EXCEPT")
            and not holds(after, "NAMED", "#it", "FIGURE")
        )
        if tokens[place].has("QUALIFIER"):
            return holds(after, "VALUE") and not holds(after, "=eps_diluted|=close|=pe_ratio|=dividend_yield")
        return is_its_source or is_an_object or (tokens[place].has("THING") and holds(after, "VALUE"))

    tokens = list(tokens)
    for place in reversed(
        range(1, len(tokens) - 1)
    ):  # "a patient owner" and "our bylaws" are chatter whatever the word
        before, token, after = tokens[place - 1 : place + 2]
        is_of_a_thing = (
            after.has("THING", "PERSON")
            and not after.has("i", "we", "you", "me", "us", "he", "she", "my", "our", "your")
            and before.has("a", "an", "the", "my", "our", "for", "UNKNOWN", "CHATTER")
        )
        if (
            token.has("UNKNOWN")
            and (not token.span or token.word[0].isdigit())
            and not token.has("PART", "NARROWING", "CLASS", "CLASSES")
            and (
                is_of_a_thing
                or before.has("my", "our")
                or (before.has("THING") and holds(tokens[place - 2 : place - 1], "my|our"))
            )
        ):
            tokens[place] = replace(token, own_tags=frozenset({"FILLER", "CHATTER", "THING"}))
    return [
        replace(each, own_tags=frozenset({"UNKNOWN"})) if each.has("CHATTER|QUALIFIER") and is_narrowing(n) else each
        for n, each in enumerate(tokens)
    ]
