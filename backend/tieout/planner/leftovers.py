"""What no rule of the grammar took. It is the subject of a search, or else there is no answer."""

from tieout.domain.meaning import Phrase
from tieout.english import directory
from tieout.english.directory import KnownListings
from tieout.english.grammar import Understood
from tieout.english.grammar.tokens import Token
from tieout.english.spans import Unplaced
from tieout.planner.outcomes import NoAnswer, clarify, out_of_scope, which_company

# These views search for the user's own words, or give the same report whatever they are.
_SEARCHES, _OPEN = frozenset({"news", "filings"}), frozenset({"news", "filings", "brief"})
_NEW = ("new", "added", "dropped", "removed", "reworded", "updated", "add", "remove")
_ORDERS = ("buy", "sell", "short", "purchase", "dump")
_OF_MARKETS = ("VALUE", "HAS_VIEWS", "#stock", "#many", "ticker", "company", "that_company", "the_company", "etf", "fund", "MARKET", "BOUGHT", "CLASSES", "HAS_TEST")


def _views(understood: Understood) -> set[str]:
    return {view for clause in understood.clauses for view in clause.views}


def clauses_of(understood: Understood, text: str, has_a_cutoff: bool) -> list[Phrase]:
    """The grammar's clauses, with the words that a search is for."""
    cutoff = understood.cutoff.period if has_a_cutoff and understood.cutoff else None
    found = []
    for clause in understood.clauses:
        times = tuple(each for each in clause.times if each.calendar != cutoff)
        clause = clause.but(times=times if times or clause.measure not in (None, "close") or "return" in clause.hints or clause.views else clause.times)
        others = set(clause.views) & {"news", "analysts", "technicals"}
        is_only_said = not any(each.has("HAS_VIEWS") and "filings" in each.meaning.views and not each.has("#search") for each in understood.tokens)
        idle = {"brief"} if others - {"technicals"} else set()
        clause = clause.but(views=tuple(each for each in clause.views if each not in idle | ({"filings"} if others and is_only_said else set())))
        if any(each.has("FUTURE") for each in understood.left):
            clause = clause.marked("future")
        if set(clause.views) & _SEARCHES:
            clause = _searching(clause, understood, text)
        found.append(clause)
    if any(set(each.views) & _SEARCHES for each in found):  # "what does its 10-K say about margins?" asks for no margin
        search = next(each for each in found if set(each.views) & _SEARCHES)
        found = [each for each in found if each is search or not ("run_on" in each.marks and "search" in search.marks and not each.has_subject)]
    return found


def _searching(clause: Phrase, understood: Understood, text: str) -> Phrase:
    tokens = understood.tokens
    is_searched = [each for each in tokens if each.has("ABOUT") or each.meaning.terms.get("refuse") or ("search" in clause.marks and each.has("VALUE", "PEERS"))]
    words = [text[each.start : each.end] for each in sorted([*(each for each in understood.left if each.has("UNKNOWN") and len(each.word) > 2), *is_searched, *(each for each in tokens if each.has("THING") and _follow([each], tokens, "about"))], key=lambda each: each.start)]
    terms: dict[str, object] = {"about": tuple(words)} if words else {}
    undated = "".join(text[start:end] for start, end in zip([0, *(each.end for each in tokens if each.has("TIME"))], [*(each.start for each in tokens if each.has("TIME")), len(text)], strict=True))
    terms["query"] = " ".join(undated.split())
    for before, token in zip(tokens, tokens[1:], strict=False):
        if token.has("COUNT", "PLAIN") and before.has("last", "latest", "recent") and token.figure.value in range(1, 100):
            terms["limit"] = token.figure.value
        if before.has("item") and token.word[:1].isdigit():
            terms["item"] = text[token.start : token.start + 3].split()[0].rstrip("?.,").upper()
        if token.has("HAS_VIEWS") and before.has("previous", "prior", "first", "earliest", "oldest"):
            terms["which"] = "previous" if before.has("previous", "prior") else "oldest"
    is_changed = any(each.has(*_NEW, "what_s_new") for each in tokens)
    views = tuple(each for each in clause.views if each != "news" or "filings" not in clause.views)
    return clause.without("refuse").but(terms=clause.without("refuse").terms | terms, views=views).marked(*(["changed"] if is_changed else []))  # type: ignore[arg-type]


def check(understood: Understood, clauses: list[Phrase], held: KnownListings, text: str, has_a_thread: bool) -> None:
    """Raises where the question asks for what Tieout does not do, or holds words that were not understood."""
    tokens, views = understood.tokens, _views(understood)
    named = [each for each in tokens if each.has("NAMED")]
    is_of_markets = any(each.has(*_OF_MARKETS) and not each.has("=close", "=open", "=high", "=low", "=volume") for each in tokens) or any(not each.has("GUESSED") or not each.word.isalpha() for each in named)
    refusals = {str(each.meaning.terms["refuse"]): each for each in reversed(tokens) if "refuse" in each.meaning.terms}
    kept = {str(part.terms["refuse"]) for clause in clauses for part in clause.everything() if "refuse" in part.terms}
    if "off_topic" in kept and not any(each.has("VALUE", "HAS_VIEWS") for each in tokens):
        raise out_of_scope("off_topic")
    if _is_an_order(tokens, text) and "brief" not in views:
        raise out_of_scope("order")
    if not views & _OPEN:
        for reason in ("order", "options", "intraday", "forecast", "segments", "not_computed"):
            if reason in kept:
                raise out_of_scope(reason, text[refusals[reason].start : refusals[reason].end])
    if "revenue_estimates" in kept:
        raise out_of_scope("not_computed", "results against estimates, other than of EPS")
    if kept & {"lots", "unclear"}:
        raise clarify("lots") if "lots" in kept else clarify("no_measure")
    is_supposed = any(each.marks & {"supposing"} and (each.terms or each.operator) for each in clauses)
    left = [each for each in understood.left if not (each.has("FUTURE") and (is_supposed or views & {"earnings", "analysts", "brief"} or any("ex_date" in str(clause.measure) or clause.measure == "dividends" for clause in clauses)))]
    if any(each.has("FUTURE") for each in left) and (named or has_a_thread) and not views & _OPEN:
        raise out_of_scope("forecast")
    names = [each for each in left if isinstance(each.span, Unplaced) and each.span.kind == "name"]
    if unlisted := next((each for each in names if each.span.reason), None):  # type: ignore[union-attr]
        if not (named and views & _SEARCHES):
            said = text[unlisted.start : unlisted.end]
            raise NoAnswer("clarify", "not_listed", f"{said} is not listed: {unlisted.span.reason}, and Yahoo keeps no prices for it. Ask about another company.", unplaced=(said,))  # type: ignore[union-attr]
    is_of_markets |= has_a_thread and (bool(clauses) and len(left) < 3 or len(tokens) < 5)
    if not is_of_markets and (left or not (has_a_thread or clauses)) and not (has_a_thread and not any(each.has("UNKNOWN") for each in left)) and not (names and any(each.has("HAS_HINTS", "TIME", "VALUE", "MOVE") for each in tokens) and len(left) <= len(names)):
        raise out_of_scope("off_topic")
    for each in left:  # at the head of a sentence, a capital says nothing, but "Acme vs Apple" names two companies
        if each.has("UNKNOWN") and not each.span and text[each.start].isupper() and named and _stands_for_a_company(each, tokens, text, True, False):
            raise which_company(text[each.start : each.end], [])
    if name := next((each for each in names if _stands_for_a_company(each, tokens, text, bool(named) or has_a_thread and len(left) > 1, bool(views & _OPEN))), None):
        assert isinstance(name.span, Unplaced)
        said = text[name.start : name.end][:80]
        candidates = name.span.candidates or tuple(each.symbol for each in directory.search(said, limit=4))
        raise which_company(said, [(held.name_of(symbol), symbol) for symbol in candidates], bool(name.span.candidates))
    if period := next((each for each in left if each.has("NO_PERIOD") or (each.has("VAGUE") and not views & _SEARCHES)), None):
        said = text[period.start : period.end]
        raise clarify("no_such_date" if getattr(period.span, "reason", None) else "unknown_period", said)
    if views & _OPEN or (views & {"peers"} and all(each.has("UNKNOWN") for each in left) and _follow(left, tokens, "PEERS")):
        left = [each for each in left if each.has("EXCEPT") or views & {"brief"} and not views & _SEARCHES and _follow([each], tokens, "OWNER") and each.has("UNKNOWN")]
    left = [each for each in left if not (each.has("NAME") and _follow([each], tokens, "NAMED", 1))] if len(left) == 1 and not views <= {"statements"} else left
    if part := next((each for each in left if each.has("PART")), None):
        raise out_of_scope("segments", text[part.start : part.end])
    by_a_part = [each for each in left if each.has("UNKNOWN") and (_follow([each], tokens, "by") or _follow([each], tokens, "from"))]
    if by_a_part and named and any(each.has("=revenue") for each in tokens):
        raise out_of_scope("segments", text[by_a_part[0].start : by_a_part[-1].end])
    if left:
        if not named and not has_a_thread and not names and not any(clause.has_subject or "macro" in clause.views or "many" in clause.marks for clause in clauses):
            raise clarify("no_subject")
        raise clarify("not_understood", *dict.fromkeys(text[each.start : each.end] for each in left))


def _follow(left: list[Token], tokens: list[Token], tag: str, reach: int = 3) -> bool:
    """Each stands within three words after a token of that kind."""
    starts = [each.start for each in tokens]
    return all(any(one.has(tag) for one in tokens[max(starts.index(each.start) - reach, 0) : starts.index(each.start)]) for each in left if each.start in starts)


def _is_an_order(tokens: list[Token], text: str) -> bool:
    """ "Buy 10 shares?" may ask for an opinion; "can you buy 10 shares?" does not."""
    words = [each for each in tokens if not each.has("FILLER", "COMMA", "to", "and") or each.has("some")]
    is_a_command = not text.endswith("?") or bool(tokens and tokens[0].has("can_you", "could_you"))
    return is_a_command and len(words) > 1 and words[0].has(*_ORDERS) and words[1].has("FIGURE", "all", "some", "#mine", "#stock")


def _stands_for_a_company(name: Token, tokens: list[Token], text: str, has_one: bool, is_open: bool) -> bool:
    """Beside a known company, a capitalised word may be a product or a person."""
    place = next(n for n, each in enumerate(tokens) if each.start == name.start)
    before, after = tokens[max(place - 2, 0) : place], tokens[place + 1 : place + 3]
    joins = ("AND", "OR", "VERSUS", "COMMA", "SLASH", "with", "than", "SIDE")
    is_listed = (len(before) == 2 and before[0].has("NAMED") and before[1].has(*joins)) or (len(after) == 2 and after[0].has(*joins) and after[1].has("NAMED"))
    is_ambiguous = bool(getattr(name.span, "candidates", ())) and not is_open and not (before and before[-1].has("NAMED", "OWNER"))
    return not has_one or (is_listed and text[name.start].isupper()) or is_ambiguous
