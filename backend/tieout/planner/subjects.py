"""Which symbols a phrase is about: those that it names, an industry, the data folder, or the user's holdings."""

from collections.abc import Sequence
from dataclasses import replace

from tieout.domain import catalogue, parts
from tieout.domain.display import listed
from tieout.domain.formula.nodes import Items, Name, Node, Symbol, Words, call
from tieout.domain.meaning import Phrase
from tieout.domain.request import Holding
from tieout.domain.symbols import canonical_symbol, is_symbol
from tieout.english import industries
from tieout.english.directory import KnownListings
from tieout.planner.asking import as_asked, has_a_set, is_a_test
from tieout.planner.measures import as_ranked, settled
from tieout.planner.outcomes import clarify, out_of_scope, unused
from tieout.planner.views.choice import names_in

HOLDINGS = "@holdings"


class Subjects:
    def __init__(self, held: KnownListings, owned: Sequence[Holding], notes: list[str]) -> None:
        self._held, self._owned, self.notes = held, owned, notes
        self.holdings: list[Holding] = []  # those that were used

    def is_broad(self, symbol: str) -> bool:
        return not symbol.startswith("@") and self._held.listing_of(parts.owner_of(symbol)).kind in ("index", "fund")

    def placed(self, phrase: Phrase) -> Phrase:
        """With the set that it leaves unsaid, and with a benchmark told apart from its subjects."""
        phrase = as_ranked(phrase) if len(phrase.subjects) > 1 else phrase
        if "comps" in phrase.marks and (len(phrase.subjects) > 1 or has_a_set(phrase)):
            phrase = _as_a_comps_table(phrase)
        if (
            "peers" in phrase.views
            and len(phrase.subjects) > 2
            and (phrase.steps & {"mean", "median"} or phrase.test or "sorted" in phrase.marks)
            and "versus" not in phrase.marks
        ):
            phrase = phrase.but(views=tuple(each for each in phrase.views if each != "peers"))  # they are the peers
        if "money" in phrase.hints and any(map(self.is_broad, phrase.subjects)):
            phrase = phrase.marked("stock")  # a fund makes or loses money only for its holders
        names_one = any(each.has_subject for each in (phrase, *phrase.parts))
        if (
            not names_one
            and not phrase.marks & {"which", "many", "any", "how_many"}
            and phrase.test
            and phrase.test.other.has_subject
            and not self._owned
        ):
            raise clarify("no_subject")
        picks = (bool(phrase.rank or is_a_test(as_asked(settled(phrase)))) and "yes_no" not in phrase.marks) or bool(
            phrase.marks & {"which", "any"}
        )
        is_mine = (
            "mine" in phrase.marks or not names_one or ("portfolio" in phrase.views and "sizes" not in phrase.terms)
        )
        if self._owned and is_mine and "macro" not in phrase.views:
            metric = catalogue.find(settled(phrase).measure or "")
            is_of_each = (picks and not (metric and metric.topic == "portfolio")) or bool(
                metric and metric.topic not in ("performance", "portfolio", "quote", "dividends")
            )
            views = tuple(each for each in phrase.views if each != "portfolio") + (
                () if is_of_each or set(phrase.views) - {"portfolio", "performance"} else ("portfolio",)
            )
            classes = tuple(each for each in phrase.subjects if each.startswith("@") and each != HOLDINGS)
            others = tuple(each for each in phrase.subjects if not each.startswith("@"))
            terms = phrase.terms | ({"versus": others} if others else {})
            phrase = phrase.but(subjects=(HOLDINGS, *classes), views=views, terms=terms).marked("mine")
        elif (
            "portfolio" in phrase.views
            and picks
            and not (
                catalogue.find(phrase.measure or "") and catalogue.metric(phrase.measure or "").topic == "portfolio"
            )
            and not (phrase.test and phrase.test.other.subjects and "which" not in phrase.marks)
        ):
            phrase = phrase.but(views=()).without("sizes", "sizes_in", "currencies", "rebalance", "cash", "size")
        elif (
            not names_one
            and self._held.is_a_folder
            and (picks or "many" in phrase.marks)
            and not phrase.marks & {"it", "them"}
        ):
            phrase = phrase.but(subjects=("@stocks" if "many" in phrase.marks else "@symbols",))
        if "pence" in phrase.marks and not all(each.endswith(".L") for each in phrase.subjects):
            raise unused(phrase, "pence")
        if "members" in phrase.marks and any(each.startswith("^") for each in phrase.subjects):
            raise clarify("index_members", self._held.name_of(phrase.subjects[0]))
        return self._with_its_benchmark(phrase)

    def _with_its_benchmark(self, phrase: Phrase) -> Phrase:
        phrase = phrase.but(
            parts=tuple(self._with_its_benchmark(each) for each in phrase.parts),
            among=phrase.among and self.placed(phrase.among),
            test=phrase.test and replace(phrase.test, other=self._with_its_benchmark(phrase.test.other)),
        )
        versus = phrase.terms.get("versus", ())
        assert isinstance(versus, tuple)
        subjects = tuple(dict.fromkeys([*phrase.subjects, *map(str, versus)]))
        against = [*map(str, versus), *(each for each in subjects if f"against {each}" in phrase.marks)]
        metrics = [catalogue.find(each.measure or "") for each in (phrase, *phrase.parts)]
        if "peers" in phrase.views:
            broad = next((each for each in subjects[1:] if self.is_broad(each)), None)
            own = tuple(each for each in subjects[1:] if each != broad) if against else ()
            terms = (
                phrase.without("versus").terms
                | ({"benchmark": broad} if broad else {})
                | ({"versus": own} if own else {})
            )
            return phrase.but(subjects=tuple(each for each in subjects if each not in (broad, *own)), terms=terms)
        is_relative = any(each and each.relative for each in metrics)
        is_a_pair = phrase.measure == "correlation" and len(subjects) == 2
        benchmark = None
        if "portfolio" in phrase.views or "why" in phrase.marks:
            benchmark = next(iter(against), None)
        elif is_relative and (len(subjects) > 1 or versus):
            benchmark = (
                against[-1]
                if against
                else subjects[-1]
                if is_a_pair or (self.is_broad(subjects[-1]) and phrase.measure != "correlation")
                else None
            )
        phrase = phrase.but(
            terms=phrase.without("versus").terms, subjects=tuple(each for each in subjects if each != benchmark)
        )
        if benchmark and "benchmark" not in phrase.terms:
            phrase = phrase.but(terms=phrase.terms | {"benchmark": benchmark})
        lent = next((each.terms["benchmark"] for each in phrase.parts if "benchmark" in each.terms), None)
        return phrase.but(terms={"benchmark": lent} | phrase.terms) if lent else phrase

    def members(self, phrase: Phrase) -> Node:
        excluded = phrase.terms.get("excluded", ())
        assert isinstance(excluded, tuple)
        sets = [each[1:] for each in phrase.subjects if each.startswith("@")]
        if not phrase.subjects:
            raise clarify("no_holdings" if "portfolio" in phrase.views else "no_subject")
        if sets in (["stocks"], ["symbols"]) and not excluded:
            return Name(sets[0])
        symbols = [each for each in phrase.subjects if not each.startswith("@")]
        if "holdings" in sets:
            return self._holdings(sets, excluded)
        for name in sets:
            kinds = ("equity",) if name == "stocks" else ("equity", "fund", "index", "crypto", "commodity")
            listings = self._held.of_its_folder()
            found = (
                [each.symbol for each in listings if each.kind in kinds]
                if name in ("stocks", "symbols")
                else industries.members_of(name, listings)
            )
            if not found:
                raise clarify("unknown_class", name)
            symbols += found
            if name not in ("stocks", "symbols"):
                self.notes.append(f'"{name}" is read as {listed(found)}, from a model-labelled table of industries.')
        if not (symbols := [each for each in dict.fromkeys(symbols) if each not in excluded]):
            raise clarify("no_subject")
        return subject_node(symbols[0]) if len(symbols) == 1 and not sets else Items(tuple(map(subject_node, symbols)))

    def figures_members(self, phrase: Phrase) -> Node:
        """As `members`, but a class stays one, since a view alone needs its symbols spelt out."""
        found, (first, *others) = self.members(phrase), phrase.subjects
        is_a_class = first.startswith("@") and isinstance(found, Items) and not (others or phrase.terms.get("excluded"))
        return call("industry", Words(first[1:])) if is_a_class else found

    def _holdings(self, sets: list[str], excluded: tuple[object, ...]) -> Node:
        starts = [
            industries.classes().get(each) or industries.classes()[each[:-1]] for each in sets if each != "holdings"
        ]
        for holding in self._owned:
            symbol = canonical_symbol(holding.symbol) if is_symbol(holding.symbol) else holding.symbol
            is_of_the_class = all(industries.is_in_class(self._held.listing_of(symbol), each) for each in starts)
            if symbol not in excluded and is_of_the_class and holding not in self.holdings:
                self.holdings.append(holding)
        if not self.holdings:
            raise clarify("unknown_class", "the rest")
        return Name("holdings")


def _as_a_comps_table(phrase: Phrase) -> Phrase:
    """The companies are given, so no peers are chosen. Other periods, and figures that are worked on, are formulas."""
    views = tuple(each for each in phrase.views if each not in ("peers", "valuation"))
    if not phrase.has_value and any(each.meant(True).quarter or "quarter" in each.fiscal for each in phrase.times):
        raise out_of_scope("not_computed", "comparable sales")  # retailers' "Q3 comps"
    metrics = [catalogue.find(name) for name in names_in(phrase) or ()]
    is_plain = not (phrase.rank or phrase.test or phrase.unit or phrase.when or phrase.steps - {"median"})
    is_of_a_day = all(each.meant(False).is_day or each.calendar == "ttm" for each in phrase.times)
    has_columns = all(each and each.is_comparable for each in metrics) and (metrics or not phrase.has_value)
    if is_plain and is_of_a_day and has_columns and len(phrase.times) < 2:
        times = tuple(each for each in phrase.times if each.calendar != "ttm")
        return phrase.without("median").but(views=("comps",), times=times)
    return phrase.but(views=views) if phrase.has_value else phrase.but(views=views, measure="comps")


def subject_node(symbol: str) -> Node:
    return (
        call("part", Symbol(parts.owner_of(symbol)), Words(parts.name_of(symbol)))
        if parts.is_a_part(symbol)
        else Symbol(symbol)
    )
