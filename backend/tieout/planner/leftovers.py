"""What no rule of the grammar took. It is the subject of a search, or else there is no answer."""

import re
from itertools import pairwise

from tieout.domain.limits import MAX_QUESTION_MEASURES, MAX_QUESTION_WORDS
from tieout.domain.meaning import Phrase, Term, Time
from tieout.domain.period import Period
from tieout.english import directory
from tieout.english.directory import KnownListings
from tieout.english.grammar import Understood, own_names
from tieout.english.grammar.tokens import NOTHING, Token, holds
from tieout.english.spans import Unplaced
from tieout.planner.outcomes import NoAnswer, clarify, out_of_scope, which_company

# These views search for the user's own words, or give the same report whatever they are.
_SEARCHES, _OPEN = frozenset({"news", "filings"}), frozenset({"news", "filings", "brief"})
FIRST_YEAR_OF_EDGAR = 1993
_NEW = ("new", "added", "dropped", "removed", "reworded", "updated", "add", "remove")
_ITEM_NUMBER = re.compile(r"\d+(?:\.?[a-k]\b)?", re.I)
_ORDERS = ("buy", "sell", "short", "purchase", "dump")
_OF_MARKETS = (
    "VALUE|HAS_VIEWS|#stock|#many|ticker|company|that_company|the_company|etf|fund|MARKET|BOUGHT|CLASSES|HAS_TEST"
)


def _views(understood: Understood) -> set[str]:
    return {view for clause in understood.clauses for view in clause.views}


def clauses_of(understood: Understood, text: str, has_a_cutoff: bool) -> list[Phrase]:
    """The grammar's clauses, with the words that a search is for."""
    cutoff = understood.cutoff.period if has_a_cutoff and understood.cutoff else None
    found = []
    for clause in understood.clauses:
        times = tuple(each for each in clause.times if each.calendar != cutoff)
        clause = clause.but(
            times=times
            if times or clause.measure not in (None, "close") or "return" in clause.hints or clause.views
            else clause.times
        )
        others = set(clause.views) & {"news", "analysts", "technicals"}
        is_only_said = not any(
            each.has("HAS_VIEWS") and "filings" in each.meaning.views and not each.has("#search")
            for each in understood.tokens
        )
        idle = {"brief"} if others - {"technicals"} else set()
        clause = clause.but(
            views=tuple(
                each for each in clause.views if each not in idle | ({"filings"} if others and is_only_said else set())
            )
        )
        if holds(understood.left, "FUTURE"):
            clause = clause.marked("future")
        if is_only_said and "filings" in clause.views and holds(understood.tokens, "=close"):
            raise clarify("not_used", clause.said.get("views", ""))  # no filing says anything of a day's close
        if _wants_a_figure(clause, understood.tokens) and (word := _a_companys_own(clause, understood)):
            raise out_of_scope("segments", word)
        if set(clause.views) & _SEARCHES:
            clause = _searching(clause, understood, text)
        found.append(clause)
    if any(set(each.views) & _SEARCHES for each in found):  # "what does its 10-K say about margins?" asks for no margin
        search = next(each for each in found if set(each.views) & _SEARCHES)
        found = [
            each
            for each in found
            if each is search
            or not ("run_on" in each.marks | search.marks and "search" in search.marks and not each.has_subject)
        ]
    return found


def _wants_a_figure(clause: Phrase, tokens: list[Token]) -> bool:
    """ "Services sales in its 10-Q" asks for a figure, and "what does its 10-Q say of them?" for a passage."""
    is_a_search = holds(tokens, "#search|#why|about") or "item" in clause.terms or clause.views != ("filings",)
    return (clause.has_value or holds(tokens, "cost|value|amount|balance")) and not is_a_search


def _a_companys_own(clause: Phrase, understood: Understood) -> str | None:
    if clause.terms.get("refuse") == "segments":
        return clause.said["refuse"]
    is_drawn = any(link.has("from|per") and holds(after, "REPORT") for link, after in _with_the_next(understood.asking))
    unknown = (each for each in understood.left if each.has("UNKNOWN") and is_drawn)
    token = own_names.before_a_measure(understood.asking) or next(unknown, None)
    return understood.said(token) if token else None


def _with_the_next(tokens: list[Token]) -> list[tuple[Token, list[Token]]]:
    return [(each, tokens[n + 1 : n + 5]) for n, each in enumerate(tokens)]


def _searching(clause: Phrase, understood: Understood, text: str) -> Phrase:
    tokens = understood.tokens
    is_searched = [
        each
        for each in tokens
        if each.has("ABOUT")
        or each.meaning.terms.get("refuse")
        or ("search" in clause.marks and each.has("VALUE|PEERS"))
    ]
    is_searched += [
        each for each in understood.left if each.has("UNKNOWN") and len(each.word) > 2 and not _year_before(each)
    ]
    is_searched += [each for each in tokens if each.has("THING") and _follow([each], tokens, "about")]
    words = [understood.said(each) for each in sorted(is_searched, key=lambda each: each.start)]
    terms: dict[str, Term] = {"about": tuple(words)} if words else {}
    terms["query"] = _undated(text, tokens)
    for before, token in pairwise(tokens):
        if token.has("COUNT|PLAIN") and before.has("last|latest|recent") and token.figure.value in range(1, 100):
            terms["limit"] = token.figure.value
        if before.has("item") and token.word[:1].isdigit():
            terms["item"] = _item_number(text, token.start)
        if token.has("HAS_VIEWS") and before.has("previous|prior|first|earliest|oldest"):
            terms["which"] = "previous" if before.has("previous|prior") else "oldest"
    for token in tokens:  # a 20-F numbers its Items otherwise, and parts them by letters
        if "item" in token.meaning.terms and token.word.startswith("item "):
            number = _item_number(text, token.start + len("item"))
            terms |= {"item": number} if "." in number or clause.terms.get("forms") == "20-F" else {}
    if year := next(filter(None, map(_year_before, understood.left)), None):
        clause = clause.but(times=(Time.of(Period(f"year:{FIRST_YEAR_OF_EDGAR}").until(Period(f"year:{year}"))),))
    if (
        sum(each.has("HAS_VIEWS") for each in tokens) == 1
        and "search" in clause.marks
        and not (words or holds(tokens, "NAMED|MENTIONS"))
    ):
        raise clarify("no_measure")  # "it also mentions 2022"
    is_changed = holds(tokens, *_NEW, "what_s_new")
    views = tuple(each for each in clause.views if each != "news" or "filings" not in clause.views)
    return (
        clause.without("refuse")
        .but(terms=clause.without("refuse").terms | terms, views=views)
        .marked(*(["changed"] if is_changed else []))
    )


def _item_number(text: str, start: int) -> str:
    found = _ITEM_NUMBER.search(text, start)
    return found[0].upper() if found else ""


def _undated(text: str, tokens: list[Token]) -> str:
    """A period chooses the report, and is not searched for in it."""
    for before, token in reversed(list(pairwise([NOTHING, *tokens]))):
        if token.has("TIME"):
            text = text[: before.start if before.has("in|for|during") else token.start].rstrip() + text[token.end :]
    return " ".join(text.split())


def check(understood: Understood, clauses: list[Phrase], held: KnownListings, has_a_thread: bool) -> None:
    """Raises where the question asks for what Tieout does not do, or holds words that were not understood."""
    if understood.is_too_long:
        raise clarify("too_long", f"{MAX_QUESTION_WORDS} words and signs, and {MAX_QUESTION_MEASURES} measures")
    _check_its_scope(understood, clauses)
    tokens, views, has_a_company = understood.tokens, _views(understood), holds(understood.tokens, "NAMED")
    is_supposed = any("supposing" in each.marks and (each.terms or each.operator) for each in clauses)
    is_of_a_dividend = any(
        "ex_date" in str(each.measure) or (each.measure == "dividends" and not each.sign) for each in clauses
    )
    may_look_ahead = is_supposed or is_of_a_dividend or views & {"earnings", "analysts", "brief"}
    left = [each for each in understood.left if not (each.has("FUTURE") and may_look_ahead)]
    if holds(left, "FUTURE") and (has_a_company or has_a_thread) and not views & _OPEN:
        raise out_of_scope("forecast")
    _check_its_names(understood, clauses, left, held, has_a_thread)
    for each in left:
        if (each.has("NO_PERIOD") and not ("filings" in views and _year_before(each))) or (
            each.has("VAGUE") and not views & _SEARCHES
        ):
            raise clarify("no_such_date" if _unplaced(each).reason else "unknown_period", understood.said(each))
    left = _less_what_a_view_takes(left, tokens, views)
    if part := next((each for each in left if each.has("PART")), None):
        raise out_of_scope("segments", understood.said(part))
    by_a_part = [
        each
        for each in left
        if each.has("UNKNOWN") and (_follow([each], tokens, "by") or _follow([each], tokens, "from"))
    ]
    if by_a_part and has_a_company and holds(tokens, "=revenue"):
        raise out_of_scope("segments", understood.text[by_a_part[0].start : by_a_part[-1].end])
    if left:
        has_a_subject = any(each.has_subject or "macro" in each.views or "many" in each.marks for each in clauses)
        if not (has_a_company or has_a_thread or has_a_subject or holds(left, "NAME")):
            raise clarify("no_subject")
        raise clarify("not_understood", *dict.fromkeys(map(understood.said, left)))


def _check_its_scope(understood: Understood, clauses: list[Phrase]) -> None:
    tokens, views = understood.tokens, _views(understood)
    reasons = {part.terms["refuse"] for clause in clauses for part in clause.everything() if "refuse" in part.terms}
    if "off_topic" in reasons and not holds(tokens, "VALUE|HAS_VIEWS"):
        raise out_of_scope("off_topic")
    if _is_an_order(tokens, understood.text) and "brief" not in views:
        raise out_of_scope("order")
    for reason in () if views & _OPEN else ("order", "options", "intraday", "forecast", "segments", "not_computed"):
        if reason in reasons:
            raise out_of_scope(
                reason,
                next(
                    (understood.said(each) for each in tokens if each.meaning.terms.get("refuse") == reason),
                    "regular purchases",
                ),
            )
    if all(holds(tokens, each) for each in ("=income_tax", "=dividends|#gain", "my|our")):
        raise out_of_scope("not_computed", "a holder's own tax")
    if "revenue_estimates" in reasons:
        raise out_of_scope("not_computed", "results against estimates, other than of EPS")
    if unread := reasons & {"lots", "two_portfolios", "unclear"}:
        raise clarify(min(unread).replace("unclear", "no_measure"))


def _check_its_names(
    understood: Understood, clauses: list[Phrase], left: list[Token], held: KnownListings, has_a_thread: bool
) -> None:
    tokens, text, views = understood.tokens, understood.text, _views(understood)
    names, has_a_company = [each for each in left if each.has("NAME")], holds(tokens, "NAMED")
    for name in () if has_a_company and views & _SEARCHES else names:
        if reason := _unplaced(name).reason:
            said = understood.said(name)
            message = f"{said} is not listed: {reason}, and Yahoo keeps no prices for it. Ask about another company."
            raise NoAnswer("clarify", "not_listed", message, unplaced=(said,))
    if _is_off_topic(tokens, clauses, left, has_a_thread):
        raise out_of_scope("off_topic")
    for each in (
        left if has_a_company else ()
    ):  # at the head of a sentence a capital says nothing, but in a list it does
        if (
            each.has("UNKNOWN")
            and not each.span
            and text[each.start].isupper()
            and _stands_for_a_company(each, tokens, text, True, False)
        ):
            raise which_company(understood.said(each), [])
    for name in names:
        if _stands_for_a_company(
            name, tokens, text, has_a_company or (has_a_thread and len(left) > 1), bool(views & _OPEN)
        ):
            said, offered = understood.said(name)[:80], _unplaced(name).candidates
            candidates = offered or tuple(each.symbol for each in directory.search(said, limit=4))
            raise which_company(said, [(held.name_of(symbol), symbol) for symbol in candidates], bool(offered))


def _is_off_topic(tokens: list[Token], clauses: list[Phrase], left: list[Token], has_a_thread: bool) -> bool:
    is_a_plain_word = ("=close", "=open", "=high", "=low", "=volume")
    if any(each.has(_OF_MARKETS) and not each.has(*is_a_plain_word) for each in tokens):
        return False
    if any(each.has("NAMED") and not (each.has("GUESSED") and each.word.isalpha()) for each in tokens):
        return False
    if has_a_thread and ((clauses and len(left) < 3) or len(tokens) < 5 or not holds(left, "UNKNOWN")):
        return False
    if not left:
        return not clauses
    return not (all(each.has("NAME") for each in left) and holds(tokens, "HAS_HINTS|TIME|VALUE|MOVE"))


def _less_what_a_view_takes(left: list[Token], tokens: list[Token], views: set[str]) -> list[Token]:
    """A search takes any words, a brief any but a part of the company, and "peers" the words that describe them."""
    describe_peers = "peers" in views and all(each.has("UNKNOWN") for each in left) and _follow(left, tokens, "PEERS")
    if (views & _OPEN and not holds(tokens, "MENTIONS")) or describe_peers:
        is_a_brief = "brief" in views and not views & _SEARCHES
        left = [
            each
            for each in left
            if each.has("EXCEPT") or (is_a_brief and each.has("UNKNOWN") and _follow([each], tokens, "OWNER"))
        ]
    ends_a_name = len(left) == 1 and left[0].has("NAME") and _follow(left, tokens, "NAMED", 1)
    return [] if ends_a_name and not views <= {"statements"} else left


def _year_before(token: Token) -> int | None:
    """ "Before 2020" has a start only for filings, whose record has one."""
    lead, _, year = token.word.partition(" ")
    return (
        int(year) - 1
        if lead == "before" and len(year) == 4 and year.isdecimal() and int(year) > FIRST_YEAR_OF_EDGAR
        else None
    )


def _unplaced(token: Token) -> Unplaced:
    return token.span if isinstance(token.span, Unplaced) else Unplaced(token.start, token.end, "name")


def _follow(left: list[Token], tokens: list[Token], tag: str, reach: int = 3) -> bool:
    """Each stands within three words after a token of that kind."""
    starts = [each.start for each in tokens]
    return all(
        holds(tokens[max(starts.index(each.start) - reach, 0) : starts.index(each.start)], tag)
        for each in left
        if each.start in starts
    )


def _is_an_order(tokens: list[Token], text: str) -> bool:
    """ "Buy 10 shares?" may ask for an opinion; "can you buy 10 shares?" does not."""
    words = [each for each in tokens if not each.has("FILLER|COMMA|to|and") or each.has("some")]
    is_a_command = not text.endswith("?") or bool(tokens and tokens[0].has("can_you|could_you"))
    return (
        is_a_command
        and not holds(tokens[:3], "say|#supposing")
        and len(words) > 1
        and words[0].has(*_ORDERS)
        and words[1].has("FIGURE|all|some|#mine|#stock")
    )


def _stands_for_a_company(name: Token, tokens: list[Token], text: str, has_one: bool, is_open: bool) -> bool:
    """Beside a known company, a capitalised word may be a product or a person."""
    place = next(n for n, each in enumerate(tokens) if each.start == name.start)
    before, after = tokens[max(place - 2, 0) : place], tokens[place + 1 : place + 3]
    joins = ("AND", "OR", "VERSUS", "COMMA", "SLASH", "with", "than", "SIDE")
    is_listed = (len(before) == 2 and before[0].has("NAMED") and before[1].has(*joins)) or (
        len(after) == 2 and after[0].has(*joins) and after[1].has("NAMED")
    )
    is_ambiguous = bool(_unplaced(name).candidates) and not is_open and not (before and before[-1].has("NAMED|OWNER"))
    return not has_one or (is_listed and text[name.start].isupper()) or is_ambiguous
