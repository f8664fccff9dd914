"""How a figure is named: whose it is, what it measures, and when. A formula's name is built from its parts' names."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from tieout.domain import catalogue, fiscal, parts, periods
from tieout.domain.display import in_currency, listed, named, ordinal, show
from tieout.domain.facts import CONSTANT, STEP, Fact, Listing
from tieout.domain.formula.functions import FUNCTIONS, RESTATED, Function
from tieout.domain.period import Period
from tieout.domain.periods import long_date
from tieout.domain.symbols import PEERS_SUFFIX, UNLISTED

BASES = {"total": "with dividends reinvested", "price": "on price alone"}
MOST_NAMED = 8
FUNDS = (" ETF", " Fund", " SPDR")  # names that end so take "the"
PICKED = "the one with "  # how the name of a company that a ranking picks begins
RESULT = "result"  # what a formula is called whose own name is too long
OPPOSITES = {"net debt": "net cash", "net income": "net loss", "operating income": "operating loss"}
_COMPARATIVES = {"highest": "higher", "lowest": "lower", "smallest": "smaller", "deepest": "deeper"}
_ORDINALS = ["", "second ", "third ", "fourth ", "fifth "]
_TRAILS = frozenset({"per_share", "after_tax"})  # their words follow the figure's, as an operator's do
_DATE_OF = re.compile("^(?:date|day) of the ")
_FIGURE = r"[(-]*[$€£¥₹]?\d[\d,.]*"
# The owner stands inside these: "the value of 35 shares of Merck", and "4 times Merck's revenue".
_HOLDING = re.compile(r"(?:value of|dividends on) [\d,.]+(?: \w+illion)? shares?\b")
_BEFORE_THE_OWNER = re.compile(
    rf"(?:discounted value of|{_FIGURE}%? (?:times|of|less|plus|divided by|as a share of)) (?=[A-Za-z])"
)
_COUNT = re.compile(r"(number of (?:year|quarter|month|week)s) with ")
_AFTER_THE_NOUN = re.compile(r" (?:per|as|of|in|on|from|to|against|with|for|including|paid|outstanding)\b|,")
_PLURAL = re.compile(r"(?!days\b|\d+ )[^/]*[a-rt-z]s")
_A_NAME_THAT_OWNS = re.compile(r"[A-Z\d]\S*(?:'s|s') ")  # and not "shareholders' equity"
_OWN_DATES = re.compile(r" \([^()]*\)")
# A figure that compounds says in words whether dividends count.
_STATES_ITS_BASIS = frozenset({"cagr", "invested_value", "excess_return"})
_TAKES_THE = re.compile("United |Euro|Netherlands|Philippines|Czech R|World", re.I)
_PREPOSITION = re.compile(r"^(?:in|at the end of|at|on|over|for|as last reported on) ")
_OF_UNLIKE = {"sum": "sum of {0}", "mean": "average of {0}", "median": "median of {0}"}
HOW_MANY = {"all": "each", "any": "at least one"}
_SHARED = {
    "ttm": ("over the trailing twelve months", "at the latest report"),
    "last_1_years": ("in the last fiscal year", "at the end of the last fiscal year"),
    "last_1_quarters": ("in the last fiscal quarter", "at the end of the last fiscal quarter"),
}


@dataclass(frozen=True)
class Title:
    subject: str = ""  # "Apple"
    measure: str = ""  # "revenue"
    when: str = ""  # "in fiscal 2025": what fits several companies
    dated: str = ""  # the same, with this company's own dates
    is_compound: bool = False
    is_constant: bool = False

    def words(self, subject: bool = True, when: bool = True, dated: bool = False) -> str:
        time = ((dated and self.dated) or self.when) if when else ""
        own = f"{self.measure} {time}".strip()
        if not (subject and self.subject):
            return own
        if self.subject.startswith(PICKED):
            return f"the {own} of {self.subject}"
        if held := _HOLDING.match(own):
            return f"the {held[0]} of {self.subject}{own[held.end() :]}"
        if lead := _BEFORE_THE_OWNER.match(own):
            article = "" if self.opens_with_a_figure else "the "
            return f"{article}{lead[0]}{possessive(self.subject)} {own[lead.end() :]}"
        if count := _COUNT.match(own):
            return f"the {count[1]} in which {self.subject} had {own[count.end() :]}"
        if self.measure == RESULT:
            return f"the {RESULT} for {self.subject} {time}".strip()
        if self.opens_with_a_figure:
            return f"{self.measure} for {self.subject} {time}".strip()
        return f"{possessive(self.subject)} {own}"

    @property
    def opens_with_a_figure(self) -> bool:
        """As "100% less gross margin" does, and "200-day average" does not. No owner or article goes before it."""
        return bool(re.match(rf"{_FIGURE}(?:[%p ]|$)", self.measure))

    @property
    def is_a_holding(self) -> bool:
        return bool(_HOLDING.match(self.measure))

    @property
    def holds_its_owner(self) -> bool:
        return self.is_a_holding or bool(_BEFORE_THE_OWNER.match(self.measure) or _COUNT.match(self.measure))

    @property
    def own_period(self) -> str:
        """By the company's own name for it, without its dates: "in fiscal 2025", for "in the last fiscal year"."""
        return _OWN_DATES.sub("", self.dated or self.when)

    @property
    def is_plural(self) -> bool:
        return not self.is_compound and is_plural(self.measure)


def is_plural(measure: str) -> bool:
    """ "Operating expenses" and "dividends per share" are. A ratio, such as "debt to assets", is not."""
    return bool(_PLURAL.fullmatch(_AFTER_THE_NOUN.split(measure)[0]))


def possessive(name: str) -> str:
    if name == "it":
        return "its"
    if name.endswith(parts.NOUN) and "'" in name:  # "Apple's Services revenue"
        return name.removesuffix(parts.NOUN)
    return name if name.endswith(("'s", "’s")) else f"{name}'" if name.endswith("s") else f"{name}'s"


def noun(when: str) -> str:
    """A period without its preposition."""
    if when.startswith("so far in "):
        return f"{when.removeprefix('so far in ')} so far"
    return _PREPOSITION.sub("", when)


def as_of_a_flow(when: str) -> str:
    """The words for the period at whose end a balance stands, so that the two can share a table's row."""
    return next((flow for flow, balance in _SHARED.values() if when == balance), when.replace("at the end of", "in"))


def event_in(measure: str) -> str:
    """What happened on a date: "worst day", for "date of the worst day"."""
    return _DATE_OF.sub("", measure)


def nth(place: int) -> str:
    """What stands before "highest": nothing for the first, and then "second " and so on."""
    return _ORDINALS[place - 1] if place <= len(_ORDINALS) else f"{ordinal(place)} "


def spoken_name(listing: Listing, with_symbol: bool = False) -> str:
    """As it stands in a sentence."""
    if listing.kind == "composite":
        return f"the {listing.name if listing.symbol.endswith(PEERS_SUFFIX) else listing.name.lower()}"
    if listing.kind == "economy":
        return f"the {listing.name}" if _TAKES_THE.match(listing.name) else listing.name
    is_a_thing = listing.kind in ("index", "rate") or listing.name.endswith(FUNDS)
    name = named(listing.name, listing.symbol) if with_symbol and listing.kind not in UNLISTED else listing.name
    return f"the {name}" if is_a_thing and listing.name != listing.symbol else name


def composed(function: str, parts: Sequence[Title], template: str | None = None) -> Title:
    """The first part lends its subject. A period that all share is said once, and any other beside its own part."""
    entry = FUNCTIONS[function]
    if function in RESTATED:
        return parts[0]
    if function == "negative" and parts[0].measure in OPPOSITES:
        return replace(parts[0], measure=OPPOSITES[parts[0].measure])
    if function == "*" and parts[1].measure.endswith("%") and parts[1].is_constant and not parts[0].is_compound:
        return replace(parts[0], measure=f"{parts[1].measure} of {parts[0].measure}")
    template, parts = _without_minus_signs(template or entry.words, parts)
    own = [each for each in parts if not each.is_constant] or [Title(is_constant=True)]
    is_shared = len({_moment(each.when) for each in own}) == 1 and not entry.supposes
    said = list[str]()
    for part in parts:
        # After another company's figure, the first one's would be taken for that company's too.
        follows_another = entry.gives != "truth" and any(map(_A_NAME_THAT_OWNS.search, said))
        is_named = part.subject != own[0].subject or follows_another
        said.append(_set_off(function, entry, part, part.words(is_named, when=not is_shared), is_first=not said))
    lead = next((each for each in own if not each.when.startswith("at ")), own[0])  # a flow's words fit a balance too
    dated = lead.dated if len({each.subject for each in own}) == 1 else lead.when
    trails_a_compound = function in _TRAILS and parts[0].is_compound
    return Title(
        own[0].subject,
        template.format(*said).replace(",,", ","),
        lead.when if is_shared else "",
        dated if is_shared else "",
        is_compound=entry.is_infix or entry.supposes or trails_a_compound or not is_shared,
        is_constant=own[0].is_constant,
    )


def _without_minus_signs(template: str, parts: Sequence[Title]) -> tuple[str, list[Title]]:
    """ "Plus -3 points" is "less 3 points", and "grown by -20%" is "cut by 20%"."""
    plain = list(parts)
    for place, part in enumerate(parts):
        for words, opposite in ((" plus ", " less "), (" grown by ", " cut by ")):
            if part.is_constant and not part.is_compound and part.measure[0] == "-":
                turned = template.replace(f"{words}{{{place}}}", f"{opposite}{{{place}}}")
                if turned != template:
                    template, plain[place] = turned, replace(part, measure=part.measure[1:])
    return template, plain


def _set_off(function: str, entry: Function, part: Title, words: str, is_first: bool) -> str:
    """A part that has parts of its own gets a comma or brackets, so that the whole reads one way only."""
    if not part.is_compound:
        return words
    if entry.gives == "truth":
        is_mixed = function == "not" or (" and " if function == "or" else " or ") in words
        return f"({words})" if is_mixed else words
    if not (is_first and (entry.is_infix or function in _TRAILS)):
        return f"({words})"
    return words if function in ("+", "-") and ", " not in words else f"{words},"


def _moment(when: str) -> str:
    return {"the latest report": "the trailing twelve months"}.get(noun(when), noun(when))


def holding(price: Title, count: Title) -> Title:
    """Of a price times a stated number of shares."""
    if price.is_constant:
        return Title(measure=f"{count.measure} at {price.measure}", is_constant=True)
    if price.measure == "dividends per share":
        return replace(price, measure=f"dividends on {count.measure}")
    at_what = "" if price.measure == "close" else f" at {'' if price.opens_with_a_figure else 'the '}{price.measure}"
    return replace(price, measure=f"value of {count.measure}{at_what}")


def gathered(function: str, parts: Sequence[Title], is_a_run: bool = False, template: str | None = None) -> Title:
    """Of a sum, a mean or a count. `is_a_run`: the parts' periods follow one another, with none missing."""
    template, first = template or FUNCTIONS[function].words, parts[0]
    subjects = list(dict.fromkeys(each.subject for each in parts))
    whens = list(dict.fromkeys(each.when for each in parts))
    is_of_one_measure = len({each.measure for each in parts}) == 1 and not first.is_constant
    measure = template.format(f"({first.measure})" if first.is_compound else first.measure)
    if is_of_one_measure and len(subjects) == 1 and len(whens) == len(parts) > 1:
        nouns = list(map(noun, whens))
        if function in HOW_MANY:
            periods_ = some_of(nouns, "periods")
            return Title(first.subject, f"{first.measure} in {HOW_MANY[function]} of {periods_}", is_compound=True)
        run = f"from {_ends_of(nouns[0])[0]} to {_ends_of(nouns[-1])[-1]}"
        span = run if is_a_run and len(nouns) > 2 else f"over {some_of(nouns, 'periods')}"
        return Title(first.subject, measure, span, span)
    if is_of_one_measure and len(subjects) == len(parts) > 1:
        when = whens[0] if len(whens) == 1 else "in each one's own period"
        link = "among" if FUNCTIONS[function].parameters == ("truths",) else "of"
        return Title("", f"{measure} {link} {some_of(subjects, 'companies')}", when, when)
    places = [f"{{{place}}}" for place in range(min(len(parts), MOST_NAMED))]
    every = listed([*places, f"{len(parts) - MOST_NAMED} more"] if len(parts) > MOST_NAMED else places)
    of_all = _OF_UNLIKE.get(function, template)
    return replace(composed(function, parts, of_all.format(every)), is_compound=True)


def _ends_of(period: str) -> list[str]:
    """A period that short data has cut is named by its first and last days. Any other is both of its own ends."""
    return period.removeprefix("from ").split(" to ") if period.startswith("from ") else [period]


def some_of(names: list[str], kind: str) -> str:
    return listed(names) if len(names) <= MOST_NAMED else f"{len(names)} {kind} from {names[0]} to {names[-1]}"


def moved(function: str, earlier: Title, later: Title, is_a_year_apart: bool) -> Title:
    """Of a change or a growth."""
    if (earlier.subject, earlier.measure) != (later.subject, later.measure) or not later.when:
        words = FUNCTIONS[function].words.removesuffix(" in {0}")
        if earlier.subject != later.subject:
            return Title("", f"{words} from {earlier.words()} to {later.words()}", is_compound=True)
        title = composed(function, [earlier, later], f"{words} from {{0}} to {{1}}")
        return Title(title.subject, title.words(subject=False), is_compound=True)
    base = replace(composed(function, [later]), is_compound=False)
    if not is_a_year_apart:
        span = f"from {noun(earlier.own_period)} to {noun(later.own_period)}"
        return replace(base, when=span, dated=span)
    if noun(later.when).startswith("fiscal "):
        return replace(base, when=f"in {noun(later.when)}", dated=f"in {noun(later.dated)}")
    return replace(base, when=f"{later.when}, against a year before", dated=f"{later.dated}, against a year before")


def title_of_step(step: Fact, subject: str = "") -> Title:
    """A step carries its own name, which was built from those of its inputs."""
    terms = step.params
    label, when, dated = (str(terms.get(name, "")) for name in ("label", "when", "dated"))
    return Title(subject, label, when, dated, "compound" in terms, not step.end or "fixed" in terms)


class Namer:
    """Names facts. The writer and the checker each have their own, so they share the words and nothing else."""

    def __init__(self, listings: Sequence[Listing], as_of: date) -> None:
        self.as_of = as_of
        names = [each.name for each in listings]
        self.names: Mapping[str, str] = {
            each.symbol: spoken_name(each, with_symbol=names.count(each.name) > 1) for each in listings
        }

    def __call__(self, fact: Fact) -> Title:
        subject = self.names.get(fact.symbol, fact.symbol)
        if fact.metric == CONSTANT:
            return Title(measure=show(fact), is_constant=True)
        if fact.metric == STEP:
            return title_of_step(fact, subject)
        return Title(subject, self._measure(fact), *self._when(fact))

    def _measure(self, fact: Fact) -> str:
        terms = fact.params
        if own := own_label(fact):
            return own
        if "mean" in terms:
            return f"average {catalogue.metric(str(terms['mean'])).label}"
        label, benchmark = catalogue.metric(fact.metric).label, str(terms.get("benchmark", ""))
        is_in_points = fact.metric == "price_change" and not fact.currency  # an index has no shares
        words = ["change in points" if is_in_points else label, str(terms.get("of", ""))]
        if fact.metric.endswith("_growth") and fact.method and Period(terms.get("fiscal", "")).is_a_quarter:
            words.insert(0, "year-on-year")
        if fact.metric == "invested_value" and "amount" in terms:
            words.insert(1, f"of {show(fact.model_copy(update={'value': terms['amount']}))} invested")
        if benchmark:
            words.append(
                f"{'with' if fact.metric == 'correlation' else 'against'} {self.names.get(benchmark, benchmark)}"
            )
        words += [basis_of(fact), in_currency(str(terms["in"])) if "in" in terms else ""]
        return " ".join(filter(None, words))

    def _when(self, fact: Fact) -> tuple[str, str]:
        metric = catalogue.metric(fact.metric)
        if not fact.end or not fact.period:
            return "", ""
        if fact.metric == catalogue.GUIDED:  # the period's days are not known yet
            return (words := f"for {fiscal.name_of(fact.period)}"), words
        if metric.is_filed or "mean" in fact.params or Period(fact.period).is_fiscal:
            return _filed_when(fact)
        if metric.scope == "day" or not fact.start or Period(fact.period).is_day:
            words = f"on {long_date(fact.end)}"
        elif fact.fills_its_period(self.as_of):
            words = periods.describe(fact.period, self.as_of)
        else:
            words = periods.between(fact.start, fact.end)
        return words, words


def own_label(fact: Fact) -> str:
    """Of a figure that goes by the company's own words. Empty for any other."""
    label = "" if fact.metric == STEP else str(fact.params.get("label", ""))
    return guidance_words(label, str(fact.params.get("end", ""))) if fact.metric == catalogue.GUIDED else label


def guidance_words(label: str, end: str) -> str:
    return f"{label} guidance" + {
        "low": " at its low end",
        "high": " at its high end",
        "middle": " at its midpoint",
    }.get(end, "")


def _filed_when(fact: Fact) -> tuple[str, str]:
    assert fact.end
    own, dated = fiscal.name_of(str(fact.params.get("fiscal", ""))), fiscal.describe(fact, in_full=True)
    if not own and fact.start:
        length = "the twelve months" if (fact.end - fact.start).days > 350 else "the quarter"
        months = round((fact.end - fact.start).days / 30.4)
        length = {6: "the six months", 9: "the nine months"}.get(months, length)
        dated = f"in {length} to {long_date(fact.end)}"
    if fact.period in _SHARED and not fact.params.get("cut_short"):
        return _SHARED[fact.period][not fact.start], dated
    return (f"{'in' if fact.start else 'at the end of'} {own}" if own else dated), dated


def bar_label(fact: Fact, namer: Namer) -> str:
    """Its period, as short as a chart's axis needs."""
    return fiscal.short_name(fact) or noun(namer(fact).when)


def ranking_title(symbols: Sequence[str], measure: str, namer: Namer) -> str:
    """Of bars that stand for several subjects. Those of one company's parts name only the parts, so this names it."""
    return f"{owner}: {measure}" if (owner := owner_of_all(symbols, namer)) else measure


def owner_of_all(symbols: Sequence[str], namer: Namer) -> str:
    """Its name, where all are parts of one company."""
    owners = {parts.owner_of(each) if parts.is_a_part(each) else "" for each in symbols}
    owner = owners.pop() if len(owners) == 1 else ""
    return namer.names.get(owner, owner)


def basis_of(fact: Fact) -> str:
    if "risk_free" in fact.params:
        return "with the risk-free rate taken as zero"
    return BASES[str(fact.params["basis"])] if fact.metric in _STATES_ITS_BASIS else ""


def extreme(fact: Fact, end: str) -> str:
    """A loss is deepest where it is lowest."""
    return {"highest": "smallest", "lowest": "deepest"}[end] if catalogue.metric(fact.metric).by_size else end


def comparative(end: str) -> str:
    """The first of two is "higher", and not "highest"."""
    return _COMPARATIVES[end]
