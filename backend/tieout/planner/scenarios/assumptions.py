"""What a scenario's clauses suppose, of which company, and from which period."""

from datetime import date

from tieout.domain import catalogue, fiscal
from tieout.domain.formula.nodes import Node, call
from tieout.domain.meaning import Amount, Phrase, Test, Time
from tieout.domain.period import LATEST
from tieout.english.grammar.senses import says
from tieout.planner.asking import constant
from tieout.planner.binding import Binder
from tieout.planner.measures import MOVES, MULTIPLES, settled
from tieout.planner.outcomes import clarify, unused

Stage = tuple[float, float]  # a rate of growth, and its years: zero where they were not said
Levels = dict[str, Node]  # each supposed figure, by its measure

ASSUMED = frozenset({"rates", "years", "discount", "terminal", "exit", "net_cash", "shares"})
_USED = (
    ASSUMED
    | MOVES
    | {"chart", "currency", "dividends", "annualized", "size", "shift", "shifts", "per_share", "sum", "gap"}
)
LARGEST_PER_SHARE = 1e4


def is_a_scenario(clauses: list[Phrase]) -> bool:
    return any(
        each.operator == "given" or each.terms.keys() & ASSUMED or each.measure in ("dcf_value", "implied_growth")
        for each in clauses
    )


class Scenario:
    def __init__(self, clauses: list[Phrase], binder: Binder) -> None:
        self.binder, self.terms = binder, {name: value for each in clauses for name, value in each.terms.items()}
        based = [each.but(times=tuple(map(_as_a_base, each.times))) for each in clauses]
        self.clauses = self._from_its_base(based, binder.today)
        self.marks = frozenset[str]().union(*(each.marks for each in clauses))
        self.given = [part for each in self.clauses if each.operator == "given" for part in each.parts]
        self.named = [each for each in self.clauses if each.operator != "given" and (each.has_value or each.hints)]
        self.measures = {each.measure for each in self.named}
        self.where = _place_of(self.clauses, self.given)
        self._check_all_is_used()
        if "exit" in self.terms and "discount" not in self.terms and "eps_diluted" in self.measures:  # it is a P/E
            level = Phrase(number=Amount(self.terms.pop("exit"), "times"))
            self.given.append(Phrase(measure="pe_ratio", test=Test("=", level)))

    def actual(self, name: str, like: Phrase | None = None) -> Node:
        """The figure as it is, in the period of `like` if that has one."""
        if name == "trailing_dividend" and any(each.meant(False).form == "year" for each in self.where.times):
            return self.binder.figure(self.where.but(measure="dividends_per_share"), {})
        times = like.times if like and like.times and not _is_to_come(like) else self._base_of(name)
        return self.binder.figure(self.where.but(measure=name, times=times), {})

    def lasting(self) -> int:
        """A number of years that stands apart from any rate."""
        periods = (time.meant(False) for each in self.clauses if _is_to_come(each) for time in each.times)
        later = self.terms.get("shifts", 1) if self.terms.get("shift") == "+year" else 0  # "four years later"
        count, unit = next((each.length for each in periods if each.form == "trailing"), (later, "year"))
        if unit != "year":
            raise clarify("bad_assumption", "length of growth")
        return count

    def stages(self, of: Phrase | None = None) -> list[Stage]:
        rates, years = ((of.terms if of else self.terms).get(name, ()) for name in ("rates", "years"))
        if any(each < 0 for each in years):
            raise clarify("bad_assumption", "length of growth")
        unsaid = self.lasting() if len(rates) < 2 else 0
        return [(float(rate), float(count) or unsaid) for rate, count in zip(rates, years, strict=True)]

    def levels(self) -> Levels:
        found: Levels = {}
        for line in self.given:
            if (name := _name_of(line)) in found:
                raise clarify("which_measure", line.said.get("measure", name))
            found[name] = self._level_of(name, line)
        return found

    def _level_of(self, name: str, line: Phrase) -> Node:
        assert line.test
        other, metric = line.test.other, catalogue.metric(name)
        if not (amount := other.number):
            return self.binder.figure(other.but(times=other.times or self._base_of(name)), {})
        if amount.unit == "money" and metric.unit not in ("money", "price"):
            raise clarify("bad_assumption", metric.label)
        if line.test.side != "by":
            return constant(amount, metric.unit)
        if amount.unit == "percent" and metric.unit != "fraction":
            return call("grown", self.actual(name, line), constant(amount))
        return call("+", self.actual(name, line), constant(amount, metric.unit))

    def _base_of(self, name: str) -> tuple[Time, ...]:
        """A price is today's, whichever year the statements are of."""
        return self.where.times if catalogue.metric(name).is_filed else ()

    def _from_its_base(self, clauses: list[Phrase], today: date) -> list[Phrase]:
        """Of two years, as in "from 2025 ... in 2030", the later says only how long it grows."""
        years = sorted({year for each in clauses for year in map(_year_of, each.times) if year})
        if not years or not (lengths := self.terms.get("years")):
            return clauses
        if len(years) == 1 and years[0] > today.year:  # "it grows 20% in fiscal 2027"
            if lengths not in ((0,), (1,)) or years[0] > today.year + 1:
                raise clarify("bad_assumption", "year to start from")
            self.terms["years"], base = (1,), (Time.of(f"FY{years[0] - 1}"),)
            return [each.but(times=base) if any(map(_year_of, each.times)) else each for each in clauses]
        if len(years) != 2:
            return clauses
        if lengths == (0,):
            self.terms["years"] = (years[1] - years[0],)
        elif sum(lengths) != years[1] - years[0]:
            raise clarify("bad_assumption", "length of growth")
        return [each.but(times=tuple(time for time in each.times if _year_of(time) != years[1])) for each in clauses]

    def _check_all_is_used(self) -> None:
        for each in self.clauses:
            is_a_change = "verb" in each.marks and each.measure and "rates" not in each.terms
            if (
                is_a_change
                and each is not self.named[-1]
                and not each.marks & {"how_much", "percent", "dollars", "would"}
            ):
                raise unused(each, "move")  # its size was not understood
            if "rates" in each.terms and (
                each.unit not in (None, "year") or ("against_before" in each.marks and each.rank)
            ):
                raise clarify("bad_assumption", "growth")  # "5% a quarter", "5% faster than last year"
            if each.terms.get("dividends") == "with":
                raise unused(each, "dividends")
            if (left := {*each.terms, *each.views, *each.steps} - _USED) or (each.test and each.test.other.number):
                raise unused(each, min(left, default="test"))
        if (
            not self.stages()
            and "a_year" in self.marks
            and any(each.test and each.test.side == "by" for each in self.given)
        ):
            raise clarify("bad_assumption", "growth")  # "by $1 billion a year"
        if len({each.terms["rates"] for each in self.clauses if "rates" in each.terms and not each.measure}) > 1:
            raise clarify("bad_assumption", "growth")


def grown(value: Node, stages: list[Stage]) -> Node:
    for rate, years in stages:
        value = call("grown", value, constant(Amount(rate, "percent")), years=years if years > 1 else None)
    return value


def _place_of(clauses: list[Phrase], given: list[Phrase]) -> Phrase:
    """Its one company, and the period that it starts from."""
    everything = [*clauses, *given]
    if not (owner := next((each for each in everything if each.has_subject), None)):
        raise clarify("no_subject")
    if len(owner.subjects) > 1 or len({each.subjects for each in clauses if each.subjects}) > 1:
        raise clarify("one_company")
    bases = (
        tuple(time for time in each.times if not (_is_to_come(each) and time.meant(False).form == "trailing"))
        for each in everything
    )
    times = next((each for each in bases if each and each[0].calendar != LATEST), ())
    return Phrase(subjects=owner.subjects, among=owner.among, times=times)


def _name_of(line: Phrase) -> str:
    """The measure that is supposed: "20 times earnings" is a P/E, and "earnings of $5" are per share."""
    assert line.test
    is_a_dividend = line.measure in ("dividends", "dividends_per_share")
    name, amount = "trailing_dividend" if is_a_dividend else settled(line).measure or "", line.test.other.number
    if line.test.side == "times":
        name = MULTIPLES.get(name, name)
    elif name == "net_income" and amount and amount.unit == "money" and amount.value < LARGEST_PER_SHARE:
        name = "eps_diluted"
    if not catalogue.find(name) or (line.test.side == "times" and name not in MULTIPLES.values()):
        raise clarify("which_measure", line.said.get("measure", name))
    return name


def _year_of(time: Time) -> int | None:
    """Where it is a whole year."""
    periods = (time.meant(True), time.meant(False))
    return next((each.year for each in periods if each.form in ("fiscal_year", "year")), None)


def _as_a_base(time: Time) -> Time:
    """ "From 2025" is the year that it starts from."""
    calendar, filed = (each.ends[0] if each.form == "since" else each for each in (time.meant(False), time.meant(True)))
    return Time(calendar, fiscal.as_fiscal(filed))


def _is_to_come(phrase: Phrase) -> bool:
    """In a scenario "for 5 years" runs forward."""
    is_a_length = any(each.meant(False).form == "trailing" for each in phrase.times)
    return is_a_length and "times" in phrase.said and not says(phrase, "the_past")
