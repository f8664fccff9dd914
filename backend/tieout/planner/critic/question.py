"""A question as the critic sees it: what its formulas must hold, what they may hold, and the words that nobody read."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from itertools import groupby

from tieout.domain import catalogue
from tieout.domain.formula import parse
from tieout.domain.formula.parser import parse_input
from tieout.domain.meaning import Phrase, Time
from tieout.domain.period import Period
from tieout.domain.request import AnalysisRequest
from tieout.english.directory import KnownListings
from tieout.english.grammar import remarks, understand
from tieout.english.grammar.lexicon import THE_MARKET
from tieout.english.grammar.tokens import Token
from tieout.planner.conversation import asks
from tieout.planner.critic import items
from tieout.planner.critic.items import Item, Kind
from tieout.planner.measures import BUNDLES, DEFINED, settled

Places = dict[Item, list[float]]  # where each stands among the tokens
DEFAULTS = frozenset({Item("period", "ttm"), Item("period", "latest")})
# The operations of which each step, mark or tag of the grammar needs one.
_OPERATIONS = {
    "growth": "growth cagr grown dcf", "move": "change growth - grown", "cagr": "cagr",
    "annualized": "cagr *", "mean": "mean", "median": "median", "sum": "+", "gap": "- change", "ratio": "/",
    "per_share": "per_share", "each": "each",
    "how_many": "count /", "ever": "any ranking", "always": "all ranking", "PLUS": "+", "MINUS": "-", "TIMES": "*",
    "FROM_THE_SECOND": "-", "DIVIDED": "/", "SHARE": "/", "share": "/", "+": "+", "-": "-", "*": "*", "/": "/",
    "and": "and", "or": "or",
}  # fmt: skip
# Those that it makes room for, and does not need.
_ALLOWED = {
    "SIDE": "comparison - abs", "HAS_TEST": "comparison and", "HAS_RANK": "ranking comparison - abs", "OR": "or",
    "AND": "and", "HAS_UNIT": "each", "HAS_SIGN": "comparison negative abs", "#percent": "/",
    "#all": "all and", "#any": "any or", "TIME": "each",
    "#supposing": "grown at_multiple at_yield dcf *",
}  # fmt: skip
_SHOWN_BY = {
    "total_return": ("performance",),
    "close": ("quote", "performance"),
    "dividends": ("dividends_per_share",),
    "dcf_value": ("scenarios",),
}
_ALSO_IMPLIED = {"total_return": ("price_return", "invested_value"), "close": ("invested_value", "total_return")}
_WORDED_TERMS = ("currency", "forms", "item", "rebalance", "countries")
_PREPOSITIONS = ("of", "from", "in", "for", "on", "at", "per", "with", "EXCEPT")
_OPERATORS = ("PLUS", "MINUS", "TIMES", "DIVIDED", "SLASH", "SHARE", "AND")


@dataclass(frozen=True)
class Need:
    """The formulas must hold all the items of one of its ways."""

    said: str
    ways: list[set[Item]]
    is_implied: bool = False


@dataclass(frozen=True)
class Gap:
    """A run of words that the grammar could not place, and what its place in the sentence lets it stand for."""

    said: str
    place: int
    kinds: set[Kind]
    matters: bool  # it is a name or a period, or it qualifies something, so it cannot be mere chatter


class Question:
    def __init__(self, by_rules: AnalysisRequest, held: KnownListings, follows: AnalysisRequest | None = None) -> None:
        assert by_rules.as_of
        self.text, self.today, self.held = by_rules.question, by_rules.as_of, held
        understood = understand(self.text, self.today, held)
        self.tokens, self.notes = remarks.without_remarks(understood.tokens), understood.notes
        self.phrases = [settled(each) for clause in understood.clauses for each in _phrases_in(clause)]
        self.refused = [self.said(each) for each in self.tokens if "refuse" in each.meaning.terms]
        self.refused += [self.said(each) for each in understood.left if each.has("FUTURE")]
        self.is_charted = not any(each.meaning.terms.get("chart") == "none" for each in self.tokens)
        self.needs: list[Need] = []
        self.places: Places = {}
        self.excluded = {Item("company", str(symbol)) for each in self.phrases for symbol in _all(each, "excluded")}
        self.allowed = {*DEFAULTS, items.number(0)}
        for place, token in enumerate(self.tokens):
            self._read_token(token, place)
        for token in understood.left:  # those that the grammar took are in the phrases
            self._need_operations(token.own_tags, self.said(token))
        for phrase in self.phrases:
            self._read_phrase(phrase)
        self.asks = any(map(asks, understood.clauses))
        leans_back = self.has("#it|#them|#then|#continuing|#add") or not (self.asks and self.has("NAMED"))
        self.is_a_follow_up = bool(follows and leans_back)
        self.earlier = list(map(parse, follows.formulas)) if follows and leans_back else []
        self.allowed |= {each for formula in self.earlier for each in items.items_in(formula, self.today)}
        self.allowed |= {Item("company", each) for each in follows.found} if follows and leans_back else set()
        unread = {each.start for each in understood.left if not each.has("FIGURE|SIDE", *_OPERATORS)}
        unread |= {each.start for each in self.tokens if "shift" in each.meaning.terms}
        runs = groupby(range(len(self.tokens)), lambda place: self.tokens[place].start in unread)
        self.gaps = [self._gap(list(places)) for is_unread, places in runs if is_unread]

    def has(self, *tags: str) -> bool:
        return any(each.has(*tags) for each in self.tokens)

    def said(self, token: Token) -> str:
        return self.text[token.start : token.end]

    def periods(self, time: Time) -> set[Item]:
        return {items.period(time.calendar, False, self.today), items.period(time.fiscal, True, self.today)}

    def _need(self, said: str, ways: Iterable[Iterable[Item]], is_implied: bool = False) -> None:
        self.needs.append(need := Need(said, list(map(set, ways)), is_implied))
        self.allowed.update(*need.ways)

    def _place(self, found: Iterable[Item], place: float) -> None:
        for each in found:
            self.places.setdefault(each, []).append(place)
            self.allowed.add(each)

    def _need_operations(self, names: Set[str], said: str) -> None:
        for name in names & _OPERATIONS.keys():
            self._need(said, ([Item("operation", each)] for each in _OPERATIONS[name].split()))

    def _allow(self, tags: Iterable[str]) -> None:
        self.allowed |= {Item("operation", each) for tag in tags for each in _ALLOWED.get(tag, "").split()}

    def _read_token(self, token: Token, place: int) -> None:
        said, phrase = self.said(token), token.meaning
        for step, symbol in enumerate(phrase.subjects):
            listings = {symbol, self.held.held_listing_of(symbol), *(["SPY"] if token.has("MARKET") else [])}
            self._place(found := [Item("company", each) for each in listings], place + step / 100)
            if self.excluded.isdisjoint(found):
                self._need(said, ([each] for each in found))
        for time in phrase.times:
            self._read_time(time, token, place)
        for step, each in enumerate(each for part in phrase.everything() for each in self._measured(settled(part))):
            self._place([each], place + step / 100)
        if token.amount:
            self._place([items.number(token.amount.value)], place)
            if not token.has("COUNT"):  # "the three" only counts the companies
                self._need(said, [[items.number(token.amount.value)]])
        self._allow(token.tags)
        self.allowed |= {Item("company", "@stocks")} if token.has("#many") else set()

    def _read_time(self, time: Time, token: Token, place: int) -> None:
        code, whole = Period(time.calendar), self.periods(time)
        self._place(whole, place)
        ways = [[each] for each in whole]
        if code.form in items.RUNS:  # growth over a run is between its ends
            first, last = code.ends
            for of_filings in (True, False):
                ends = [items.period(each, of_filings, self.today) for each in filter(None, [first, last])]
                ways += [[*ends, Item("operation", each)] for each in ("growth", "change", "cagr") if self._moves()]
        elif code.form == "on" and self.has("BOUGHT"):
            ways.append([items.period(code.until(None), False, self.today)])
        elif code.form == "trailing" and self._moves():
            ways.append([items.number(code.length[0])])
            self.allowed.add(Item("period", "last_1_years"))
        if not (whole & DEFAULTS or (token.has("CUTOFF") and code.window(self.today).end == self.today)):
            self._need(self.said(token), ways)

    def _moves(self) -> bool:
        return self.has("GROWTH|MOVE|#growth|#move") or any(
            each.follows for each in map(catalogue.find, (one.measure or "" for one in self.phrases)) if each
        )

    def _measured(self, phrase: Phrase) -> list[Item]:
        name = phrase.measure
        if name in DEFINED:
            return list(items.items_in(parse_input(DEFINED[name]), self.today))
        return items.measure(name) if name else []

    def _read_phrase(self, phrase: Phrase) -> None:
        is_implied = "measure" not in phrase.said
        if metric := catalogue.find(phrase.measure or ""):
            self.allowed |= {*items.measure(metric.name), Item("measure", metric.topic)}
            is_a_level = metric.unit == "price" and metric.topic == "technicals"  # "above its 200-day average"
            self.allowed |= {Item("measure", "close")} if is_a_level else set()
        if (name := phrase.measure) and not (is_implied and set(phrase.views) - {"performance"}):
            others = (*BUNDLES.get(name, ()), *_SHOWN_BY.get(name, ()), *_ALSO_IMPLIED.get(name, ()) * is_implied)
            dated_by = getattr(catalogue.find(name), "dated_by", None)
            ways = [self._measured(phrase), *map(items.measure, filter(None, [*others, dated_by]))]
            self._need(phrase.said.get("measure", name.replace("_", " ")), ways, is_implied)
        for view in phrase.views:
            if phrase.has_value and view not in ("peers", "portfolio"):  # beside a figure it may only be its source
                self.allowed.add(Item("measure", view))
            else:
                names = [view, "move"] if "why" in phrase.marks else [view]
                self._need(phrase.said.get("views", view), ([Item("measure", each)] for each in names))
        for name in (*sorted(phrase.steps | phrase.marks), phrase.operator or ""):
            self._need_operations({name}, phrase.said.get(name, name))
        self.allowed |= {Item("measure", "total_return")} if "return" in phrase.hints else set()
        self._read_details(phrase)

    def _read_details(self, phrase: Phrase) -> None:
        for name in phrase.terms.keys() & {"count", "place"}:
            if isinstance(count := phrase.terms[name], int | float):
                self._need(phrase.said.get(name, f"{count:g}"), [[items.number(count)]])
        if "sequential" in phrase.marks:
            self._need(phrase.said.get("sequential", ""), [[items.number(1)]])  # as in quarters=1
        if phrase.unit not in (None, "year") and not (phrase.views or phrase.has_period):
            ways = [[Item("operation", "each")], [Item("period", f"last_1_{phrase.unit}s")]]
            self._need(phrase.said.get("unit", ""), ways)
        for name in _WORDED_TERMS:
            for word in _all(phrase, name):
                self._need(phrase.said.get(name, name), [[Item("word", str(word).lower().replace("_", " "))]])
        if phrase.terms.get("dividends") == "without":
            self._need(phrase.said.get("dividends", ""), [[Item("word", "without")], items.measure("price_return")])
        self.allowed |= {items.number(phrase.number.value)} if phrase.number else set()
        self.allowed |= {
            Item("company", each) for each in phrase.subjects if each.startswith("@") or each == THE_MARKET
        }

    def _gap(self, places: list[int]) -> Gap:
        run, edge = [self.tokens[each] for each in places], Token(0, 0, "", frozenset({"STOP"}))
        before, after = [edge, edge, *self.tokens[: places[0]]], [*self.tokens[places[-1] + 1 :], edge][0]
        has_an_article = before[-1].has("the|that|a|an|its|their")
        lead = before[-2] if has_an_article else before[-1]
        is_a_name = any(each.has("NAME") for each in run)
        is_a_period = any(each.has("VAGUE|NO_PERIOD") or "shift" in each.meaning.terms for each in run)
        qualifies = after.has("VALUE")  # as in "wearables revenue"
        is_a_noun = is_a_name or is_a_period or qualifies or lead.has(*_PREPOSITIONS)
        names_no_measure = not any(each.measure or each.views for each in self.phrases)
        kinds: dict[Kind, bool] = {
            "period": is_a_period or lead.has("during|since|after|before"),
            "company": after.has("OWNER") or not self.has("NAMED") or ((is_a_name or has_an_article) and not qualifies),
            "measure": names_no_measure or (lead.has("OWNER|on|by", *_OPERATORS) and not qualifies),
            "operation": not is_a_noun and not (lead.has("COMMA|STOP") and after.has("COMMA|STOP")),
        }
        narrows = any(each.has("PART|NARROWING") for each in run)
        return Gap(
            self.text[run[0].start : run[-1].end][:60],
            places[0],
            {kind for kind, may in kinds.items() if may and not narrows and (kind == "period" or not is_a_period)},
            matters=is_a_noun or narrows or before[-1].has("VALUE") or not all(each.has("UNKNOWN") for each in run),
        )


def _all(phrase: Phrase, term: str) -> tuple[object, ...]:
    found = phrase.terms.get(term, ())
    return found if isinstance(found, tuple) else (found,)


def _phrases_in(phrase: Phrase) -> Iterable[Phrase]:
    """It and all that it holds. Dividends are the company's whole outlay where they stand in arithmetic."""
    is_arithmetic = phrase.operator in ("+", "-", "*", "/", "share")
    parts = tuple(settled(each, in_arithmetic=True) if is_arithmetic else each for each in phrase.parts)
    yield phrase
    for each in filter(None, [*parts, phrase.among, phrase.when, phrase.test.other if phrase.test else None]):
        yield from _phrases_in(each)
