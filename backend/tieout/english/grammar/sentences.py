"""From a text to its clauses. Whatever no rule took is handed back, and is never passed over."""

from dataclasses import dataclass, field, replace
from datetime import date

from tieout.domain.meaning import Phrase
from tieout.english.directory import KnownListings
from tieout.english.grammar import clauses, deadlines, definitions, places, remarks, scenarios, values
from tieout.english.grammar.rules import join
from tieout.english.grammar.tokens import Token, tokens_of
from tieout.english.spans import Mention, When
from tieout.english.spoken import as_typed

_AUXILIARIES = ("is", "are", "was", "were", "did", "do", "does", "has", "have", "had", "am")
_PRESENT = ("is", "are", "whats", "does")
_PUNCTUATION = ("STOP", "COMMA", "OPEN", "CLOSE", "BREAK", "LINK", "SLASH", "DEFINES")
# Words that a rule may want, and that mean nothing where none does.
_SPARE = ("FILLER", "IDLE_ASSUMPTION", "DEFINE")
_NEEDED_BY_RULES = ("leave", "leaving", "take", "once", "next", "first", "made", "makes", "book", "one", "last", "latest", "past", "recent", "listing", "listed", "using", "data", "exchange", "earlier", "later", "prior")


@dataclass
class Understood:
    clauses: list[Phrase]
    left: list[Token]  # what no rule took
    text: str  # as the tokens' places count it
    tokens: list[Token]  # all of the text's, as they were read
    notes: list[str] = field(default_factory=list)
    cutoff: When | None = None


def understand(text: str, today: date, held: KnownListings, is_a_statement: bool = False, in_a_scenario: bool = False) -> Understood:
    text = as_typed(text)
    read, reading = tokens_of(text, today, held)
    if is_a_statement:
        tokens = read = deadlines.as_stated(read, reading, today)
    else:
        tokens = _with_moods(remarks.without_remarks(definitions.with_definitions(places.with_the_market_placed(places.without_the_cutoff(read)), _composed)))
    tokens = places.rules.apply(scenarios.held_until_now(scenarios.holdings.apply(_without_filler(tokens, keep=True))))
    if scenarios.is_supposing(tokens) or (in_a_scenario and any(each.amount for each in tokens)):
        tokens = scenarios.assumptions.apply(tokens)
    tokens = clauses.rules.apply(_composed(tokens))
    found, left = _clauses(tokens)
    notes = [span.note for span in reading.spans if isinstance(span, Mention | When) and span.note]
    cutoff = next((span for span in reading.all(When) if span.role == "cutoff"), None)
    return Understood(found, left, text, read, notes, cutoff)


def _without_filler(tokens: list[Token], keep: bool = False) -> list[Token]:
    """With `keep`, the few that a rule looks for stay, as links."""
    return [replace(each, own_tags=each.own_tags | {"LINK"}) if each.has(*_SPARE) else each for each in tokens if not each.has(*_SPARE) or (keep and each.has(*_NEEDED_BY_RULES, "IDLE_ASSUMPTION"))]


def _composed(tokens: list[Token]) -> list[Token]:
    tokens = values.words.apply(_without_filler(places.with_lengths_placed(places.rules.apply(tokens))))
    tokens = [_by_its_neighbours(tokens, place) for place in range(len(tokens))]
    opened: list[list[Token]] = [[]]
    for token in tokens:  # brackets first, from the innermost
        if token.has("OPEN"):
            opened.append([token])
        elif token.has("CLOSE") and len(opened) > 1:
            first, *inner = opened.pop()
            made = [each for each in _arithmetic(inner) if not each.has("LINK")]
            is_one = len(made) == 1 and made[0].phrase is not None
            opened[-1] += [replace(made[0], phrase=made[0].meaning.marked("bracketed") if made[0].meaning.operator else made[0].phrase)] if is_one else made and [first, *_arithmetic(inner), token]
        else:
            opened[-1].append(token)
    return _arithmetic([token for each in opened for token in each])


def _arithmetic(tokens: list[Token]) -> list[Token]:
    return values.phrases.apply(values.arithmetic.apply(values.phrases.apply(tokens)))


def _by_its_neighbours(tokens: list[Token], place: int) -> Token:
    """A few words are of two kinds: "less" subtracts or ranks, and "over" divides, compares or only links."""
    token, before, after = tokens[place], tokens[max(place - 4, 0) : place], tokens[place + 1 : place + 8]
    if token.has("LESS") and any(each.has("VALUE", "CLOSE") for each in before) and not any(each.has("than", "#which", "#how_much", "#yes_no") for each in tokens):
        return replace(token, own_tags=frozenset({"MINUS"}), phrase=None)
    if token.has("OVER"):
        named = next((each for each in after if not each.has("LINK", "#mean", "#it", "TIME", "SUBJECT", "#weak_sum", "END_OF")), None)
        is_of_values = named and named.has("VALUE", "OPEN") and not after[0].has("DURATION") and "last" not in after[0].word and "past" not in after[0].word
        is_a_test = any(each.has("#yes_no", "#which") for each in tokens) and not any(each.has("HAS_RANK", "HAS_TEST") for each in tokens)
        if is_of_values or (after and after[0].has("SUBJECT")):
            return token if is_a_test else replace(token, own_tags=frozenset({"DIVIDED"} if is_of_values else {"VERSUS"}), phrase=None)
        return replace(token, own_tags=frozenset({"LINK"}), phrase=None)
    return token


def _with_moods(tokens: list[Token]) -> list[Token]:
    """A clause that opens with "is" or "did" asks for a yes or no."""
    found, opens = list[Token](), True
    for place, token in enumerate(tokens):
        before, after = tokens[place - 1] if place else None, tokens[place + 1] if place + 1 < len(tokens) else None
        is_asking = opens and token.has(*_AUXILIARIES) and not (after and after.has("you", "there", "same", "the_same")) and not (token.has("do") and after and after.has("NAMED", "#it") and place + 3 > len(tokens))
        is_present = token.has(*_PRESENT) or (token.has("s") and before is not None and before.has("what", "how", "where"))
        is_the_verb = token.has("do", "did", "does") and not opens and not (before and before.has("what", "how", "#how_much", "#when", "#which", "where", "VALUE", "#how_many", "PERSON", "UNIT", "MOVE")) and (not after or not after.has("NAMED", "#it", "#them", "PERSON", "#not"))
        marks = {mark for mark, is_so in (("yes_no", is_asking), ("present", is_present)) if is_so}
        if marks or is_the_verb:
            found.append(Token(token.start, token.start, "", phrase=Phrase(marks=frozenset(marks), hints=("return",) if is_the_verb else ()), own_tags=frozenset({"MOOD"})))
        is_a_command = opens and token.has("return") and after is not None and after.has("the", "DURATION", "only", "those", "me", "just")
        is_a_command |= token.word == "now" and after is not None and not after.has("STOP", "COMMA", "AND", "VERSUS", "than") and not (before and before.has("VALUE", "#worth", "to", "until"))
        if opens and token.has("say") and after is not None and not after.has("COMMA"):
            token = replace(token, own_tags=frozenset(), phrase=Phrase(marks=frozenset({"supposing"})))
        if token.has("at") and before and before.has("NAMED") and (not after or after.has("COMMA", "STOP", "NOW")):
            token = replace(token, phrase=Phrase(hints=("close",)))  # "what's it at?"
        if token.has("then") and not opens and (not after or after.has("STOP")) and before and before.has("VALUE"):
            token = replace(token, own_tags=frozenset(), phrase=Phrase(marks=frozenset({"then"})))
        if token.has("latest", "newest") and after and after.has("VALUE"):
            tokens[place + 1] = replace(after, phrase=after.meaning.marked("latest"))
        if token.has("no") and not opens and after and after.has("VALUE", "UNIT"):
            token = replace(token, own_tags=frozenset(), phrase=Phrase(marks=frozenset({"not"})))
        if token.has("GROWTH") and token.has("MOVE") and any(each.has("did", "does", "do", "saw", "see", "seen", "watched") for each in tokens[:place]) and before and before.has("VALUE", "NAMED", "#it", "#stock") and not (after and after.has("VALUE")):
            token = replace(token, own_tags=token.own_tags - {"GROWTH"})  # "did its revenue rise?"
        if token.has("order") and opens and after and after.has("NAMED", "#them"):
            token = replace(token, own_tags=frozenset(), phrase=Phrase(rank="better", marks=frozenset({"sorted"})))
        if not is_asking and not is_a_command:
            found.append(token)
        opens = token.has("STOP", "COMMA", "ASKS") or (opens and token.has("FILLER", "BREAK", "#leaving") and not token.has("what", "how", "PERSON"))
    # A mood belongs to the next phrase, and must not part the words that a rule looks for.
    moods = [each for each in found if each.has("MOOD")]
    kept = [each for each in found if not each.has("MOOD")]
    for mood in moods:
        near = sorted((n for n, each in enumerate(kept) if each.has("NAMED", "#it", "#them", "VALUE", "#which", "TIME", "HAS_RANK", "MOVE", "SIDE", "HAS_TEST")), key=lambda n: (kept[n].start < mood.start, abs(kept[n].start - mood.start)))
        if mood.meaning.hints:
            kept.insert(next((n for n, each in enumerate(kept) if each.start > mood.start), len(kept)), mood)
        elif near:
            kept[near[0]] = replace(kept[near[0]], phrase=kept[near[0]].meaning.marked(*mood.meaning.marks))
    return kept


def _clauses(tokens: list[Token]) -> tuple[list[Phrase], list[Token]]:
    """Parts that ask nothing by themselves, such as "in 2024," join their neighbour."""
    found, left, is_apart, operator = list[Phrase](), list[Token](), False, None
    is_joined = False
    for token in tokens:
        is_joined |= token.has("AND", "OR", "PLUS", "STOP", "also", "then", "while", "whereas", "but")
        if token.has("OF_THAT"):
            operator = token
        elif token.has("PLUS") and found or token.has("SIDE") and token.has("#ever", "#cover"):
            is_apart = is_apart or token.has("PLUS")
        elif token.has("SHARE", "DIVIDED", "MINUS", "PLUS", "PORTION_OF") and not (found and found[-1].has_value and not is_apart) and operator is None:
            operator = token  # its left side is what was asked before
        elif token.has("SIDE", "VERSUS") and token.meaning.terms.get("side") in ("better", "worse"):
            token = replace(token, phrase=token.meaning.without("side").but(rank=str(token.meaning.terms["side"])))
            found[-1:] = [whole] if found and (whole := join(found[-1], token)) else [*found[-1:], token.meaning]
        elif (token.phrase is not None and not token.has("SIDE")) or (operator and token.amount):
            phrase = values.operand(token)
            if operator:
                sign = "share" if operator.has("SHARE", "PORTION_OF") else "/" if operator.has("DIVIDED") else "-" if operator.has("MINUS") else "+"
                sides = [Phrase(marks=frozenset({"previous"})), phrase]
                phrase = values.operation("share", *sides[::-1]) if operator.has("OF_THAT") else values.operation(sign, *sides)
                operator, is_apart = None, True
            whole = join(found[-1], phrase) if found and not _are_two(found[-1], phrase, token, is_apart) else None
            link = [] if not found else ["run_on"] if not is_apart else [] if is_joined else ["unjoined"]
            found[-1:] = [whole] if whole else [*found[-1:], phrase.marked(*link)]
            is_apart = is_joined = False
        elif token.amount and not any(each.has("VALUE", "HAS_HINTS") or (token.has("PLAIN") and each.has("NAMED")) for each in tokens):
            found.append(Phrase(terms={"figure": token.figure}, said={"figure": token.word}))  # it corrects an earlier one
        elif token.has(*_PUNCTUATION) or (token.has("off", "near") and not any(each.has("=high", "=low", "=high_52w", "=low_52w", "FIGURE") for each in tokens)):
            is_apart = is_apart or not token.has("LINK")
        else:
            left.append(token)
    return found, [*left, *filter(None, [operator])]


def _are_two(first: Phrase, second: Phrase, token: Token, is_apart: bool) -> bool:
    def asks(phrase: Phrase) -> bool:
        return bool(phrase.has_value or phrase.views or phrase.rank or phrase.test or (phrase.hints and phrase.has_subject))

    if first.has_value and "whichever" in second.marks:
        return True
    if "previous" in second.marks or token.has("OPENS") and asks(first) or ("relative" in first.marks and asks(first) and asks(second)):
        return True
    points_back = second.marks & {"it", "them", "then"} and (second.has_value or second.steps == {"ratio"} or second.hints or second.rank or second.test)
    views = {*first.views, *second.views}
    if is_apart and "return" in first.hints and not first.has_value and ("it" in second.marks or second.views) and asks(second) and "versus" not in first.marks and views not in ({"performance"}, {"portfolio"}):
        return True
    is_of_a_set = views <= {"portfolio", "performance"} or (views == {"peers"} and not second.views) or (views == {"filings"} and (first.terms.get("forms") or second.terms.get("forms")))
    has_two_views = is_apart and not is_of_a_set and (asks(first) or first.marks & {"reports"}) and (asks(second) or second.hints) and first.views != second.views
    if is_apart and "close" in first.hints and not first.has_value and second.has_value and "it" in second.marks:
        return True
    return bool((first.rank or first.test) and points_back or has_two_views or (first.rank and second.test) or (first.test and second.rank) or (first.test and second.has_value and "which" in first.marks))
