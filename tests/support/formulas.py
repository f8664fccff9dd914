"""Formulas on the demo's sample: ways to work one out, and seeded random ones that are well typed."""

import random
from functools import cache

import tieout
from tieout.engine import formulas
from tieout.engine.market import Market
from tieout.settings import SAMPLE_FOLDER, Settings
from tieout.sources.base import open_source
from tieout.sources.library import Library

FILERS, PRICED = ["ZORV", "PEMV", "DRUV", "QUOR"], ["AAPL", "MSFT", "IBM", "GOOGL", "ZORV", "PEMV"]
FLOWS = ["revenue", "gross_profit", "operating_expenses", "operating_cash_flow", "capex", "cost_of_revenue"]
BALANCES = ["total_assets", "equity", "total_liabilities", "cash"]
MARGINS = ["gross_margin", "operating_margin", "net_margin"]
OF_A_WINDOW = ["total_return", "price_return", "annualized_volatility", "max_drawdown"]
REPORTS = ["FY2010", "FY2011", "FY2012", "ttm", "FY2012_Q2", "last_1_quarters"]
WINDOWS = ["2010", "2011", "2012", "last_3_years", '"2012-Q3"', 'since("2011-06-15")']


def calc(formula, data=SAMPLE_FOLDER, **options):
    return tieout.calc(formula, data=data, **options)


@cache
def _market(data):
    settings = Settings.load(data)
    source = open_source(settings)
    return Market(source, Library(settings, source))


def result(formula, data=SAMPLE_FOLDER, as_of=None):
    """From the engine alone, which is quick."""
    return formulas.calculate(_market(data).call(as_of), [formula]).results[0]


def answer(formula, data=SAMPLE_FOLDER, as_of=None):
    """One value, or a list of several."""
    found = result(formula, data, as_of)
    assert found.answer is not None, found.withheld
    return found.answer[0] if len(found.answer) == 1 else found.answer


def why_not(formula, data=SAMPLE_FOLDER, as_of=None):
    found = result(formula, data, as_of)
    assert found.answer is None, found.answer
    return found.withheld[0].reason


class Formulas:
    """Each public method gives one formula of its family."""

    FAMILIES = (
        "arithmetic",
        "move",
        "aggregate",
        "ranking",
        "screen",
        "comparison",
        "picked",
        "scenario",
        "table",
        "gap",
        "idiom",
        "long",
    )

    def __init__(self, seed):
        self._random = random.Random(seed)

    def _one(self, *choices):
        return self._random.choice(choices)

    def _several(self, among):
        return f"[{', '.join(self._random.sample(among, self._random.randint(2, 4)))}]"

    def _money(self, who, when):
        one, other = (f"{name}({who}, {when})" for name in self._random.sample(FLOWS + BALANCES, 2))
        return self._one(one, one, f"({one} + {other})", f"({one} * 1.5)")

    def _rate(self, who, when):
        flow = f"{self._one(*FLOWS[1:])}({who}, {when})"
        return self._one(f"{self._one(*MARGINS)}({who}, {when})", f"share({flow}, revenue({who}, {when}))")

    def _key(self):
        """Some companies, and a figure of the company `s`."""
        if self._one(True, False):
            return self._several(PRICED), f"{self._one(*OF_A_WINDOW)}(s, {self._one(*WINDOWS)})"
        when = self._one(*REPORTS)
        growth = f"growth({self._one(*FLOWS[:3])}(s, {when}))"
        return self._several(FILERS), self._one(self._rate("s", when), self._money("s", when), growth)

    def _run(self):
        """Some periods, and a figure of the period `p`."""
        if self._one(True, False):
            run = self._one("years(between(2008, 2012))", "quarters(2011)", "years(last_3_years)", 'months("2012-H1")')
            return run, f"{self._one(*OF_A_WINDOW)}({self._one(*PRICED)}, p)"
        who = self._one(*FILERS)
        run = self._one(f"fiscal_years({who}, last_3_years)", f"fiscal_quarters({who}, FY2012)")
        return run, self._one(self._rate(who, "p"), self._money(who, "p"))

    def _test(self, figure):
        level = self._one(5e8, 2e9) if self._is_money(figure) else self._one(-0.1, 0.05, 0.2, 0.35)
        return f"{figure} {self._one('<', '>', '>=', '<=')} {level}"

    @staticmethod
    def _is_money(figure):
        return figure.lstrip("(").partition("(")[0] in FLOWS + BALANCES

    def arithmetic(self):
        (who, other), when = self._random.sample(FILERS, 2), self._one(*REPORTS)
        return self._one(
            f"{self._money(who, when)} {self._one('+', '-', '/')} {self._money(self._one(who, other), when)}",
            f"share({self._money(who, when)}, total_assets({who}, {self._one(when, 'FY2009')}))",
            f"per_share({self._money(who, when)})",
            f"as_basis_points({self._rate(who, when)} - {self._rate(other, when)})",
            f"market_cap({who}) / {self._money(who, 'ttm')}",
            f"1 - {self._rate(who, when)}",
            f"abs(total_return({who}, 2011) - total_return(IBM, {self._one(2011, 2012)}))",
        )

    def move(self):
        who, when, name = self._one(*FILERS), self._one(*REPORTS), self._one(*FLOWS[:3], *BALANCES[:3])
        return self._one(
            f"{self._one('change', 'growth')}({self._money(who, when)})",
            f"{self._one('change', 'growth', 'cagr')}({name}({who}, FY2009), {name}({who}, FY2012))",
            f"as_basis_points(change({self._rate(who, when)}))",
            f"growth({name}({who}, FY2012_Q3), quarters=1)",
            f"cagr({name}({who}, {when}), years=2)",
            f"change(close({self._one(*PRICED)}, {self._one(*WINDOWS)}))",
        )

    def aggregate(self):
        variable, (among, figure) = self._one(("s", self._key()), ("p", self._run()))
        return self._one(
            f"{self._one('sum', 'mean', 'median', 'stdev')}([{figure} for {variable} in {among}])",
            f"{self._one('sum', 'mean', 'median')}([{figure} for {variable} in {among}])",
            f"count([{self._test(figure)} for {variable} in {among}])",
            f"daily_{self._one('high', 'low', 'mean', 'median')}(close({self._one(*PRICED)}, {self._one(2011, 2012)}))",
        )

    def ranking(self):
        (among, figure), (run, of_a_period) = self._key(), self._run()
        return self._one(
            f"{self._one('max', 'min')}({among}, key=lambda s: {figure}{self._one('', ', place=2')})",
            f"{self._one('top', 'bottom')}({among}, key=lambda s: {figure}, n={self._one(2, 3)})",
            f"rank({among.strip('[]').split(', ')[1]}, {among}, key=lambda s: {figure})",
            f"{self._one('max', 'min', 'top')}({run}, key=lambda p: {of_a_period})",
        )

    def screen(self):
        (among, figure), (run, of_a_period) = self._key(), self._run()
        return self._one(
            f"[s for s in {among} if {self._test(figure)}]",
            f"[s for s in {among} if {self._test(figure)} {self._one('and', 'or')} not total_return(s, 2012) < 0]",
            f"[p for p in {run} if {self._test(of_a_period)}]",
        )

    def comparison(self):
        (who, other), when, (run, figure) = self._random.sample(FILERS, 2), self._one(*REPORTS), self._run()
        name = self._one(*FLOWS, *MARGINS)
        return self._one(
            f"{name}({who}, {when}) {self._one('<', '>')} {name}({other}, {when})",
            f"{name}({who}, FY2012) > {name}({who}, FY2010)",
            f"change({name}({who}, {when})) {self._one('<', '>')} 0",
            f"{self._test(self._rate(who, when))} {self._one('and', 'or')} {self._test(self._money(other, when))}",
            f"{self._one('any', 'all')}([{self._test(figure)} for p in {run}])",
            f"sum([revenue(s) for s in [{who}, {other}] if total_assets(s) > 0]) > {self._one(1e9, 9e9)}",
        )

    def picked(self):
        (one, other), (run, figure), (among, key) = self._random.sample(PRICED, 2), self._run(), self._key()
        day = f"{self._one('worst_day_date', 'best_day_date', 'high_date')}({other}, {self._one(2011, 2012)})"
        return self._one(
            f"{self._one('total_return', 'close')}({one}, {day})",
            f"price_return({one}, since({day}))",
            f"total_return({one}, max({run}, key=lambda p: {figure}))",
            f"annualized_volatility(min({among}, key=lambda s: {key}), 2009)",
        )

    def scenario(self):
        who, rate = self._one(*FILERS[:2]), self._one(0.04, 0.08, 0.15)
        ending = self._one("terminal_growth=0.02", "exit_multiple=14")
        return self._one(
            f"at_multiple(eps_diluted({who}, {self._one(*REPORTS[:4])}), {self._one(12, 25)})",
            f"grown({self._money(who, 'FY2012')}, {rate}, years={self._one(1, 5)})",
            f"at_yield(per_share(free_cash_flow({who})), {rate})",
            f"per_share(dcf(free_cash_flow({who}), growth={rate}, years=5, discount=0.1, {ending}))",
            f"close({who}) * shares({self._one(40, 250)})",
        )

    def gap(self):
        (who, other), when, name = self._random.sample(FILERS, 2), self._one(*REPORTS), self._one(*FLOWS, *MARGINS[:1])
        own, base = f"{name}({who}, {when})", self._one(f"{name}({other}, {when})", f"{name}({who}, FY2009)")
        close, held = f"close({who})", f"shares({self._one(40, 250)})"
        level = self._one(f"sma_200({who})", "price(20)", f"close({who}, 2011)")
        target = self._one(f"at_multiple(eps_diluted(ZORV), {self._one(12, 25)})", "grown(close(ZORV), -0.2)")
        return self._one(
            f"{own} {self._one('-', '/')} {base}",
            f"share({own} - {base}, {base})",
            f"as_percent(({close} - {level}) / {level})",
            f"{close} - {level}",
            f"{close} * {held} - {self._one('price(20)', f'close({who}, 2011)')} * {held}",
            f"share({target} - close(ZORV), close(ZORV))",
        )

    def idiom(self):
        among, when, sign = self._several(FILERS), self._one(*REPORTS[:4]), self._one("<", ">", "<=", ">=")
        test = self._one(
            f"{self._one('net_debt', 'net_income', 'free_cash_flow')}(s, {when}) {sign} 0",
            f"not change({self._one(*FLOWS)}(s, {when})) {sign} 0",
            f"{self._one('max_drawdown', 'high_52w_distance')}(s) {sign} -0.1",
            f"close(s) {sign} sma_50(s)",
            f"{self._one('any', 'all')}([total_return(s, p) {sign} 0 for p in [2011, 2012]])",
        )
        who = self._one(*FILERS)
        return self._one(
            *[f"[s for s in {among} if {test}]"] * 3,
            f"per_share(-net_debt({who}))",
            f"revenue({who}, {when}) * {self._one('percent(20)', f'(gross_margin({who}, {when}) + points(-3))')}",
            f"dividends_per_share(PEMV, 2012) * shares({self._one(40, 250)})",
        )

    def long(self):
        when, who = self._one(*REPORTS[:4]), self._one(*FILERS)
        days = [f"365 * average({name}(s, {when})) / {self._one(*FLOWS[:3])}(s, {when})" for name in BALANCES[:3]]
        figure = f"{days[0]} + {days[1]} - {days[2]}"
        return self._one(
            figure.replace("(s,", f"({who},"),
            f"{figure.replace('(s,', f'({who},')} > 100",
            f"[{figure} for s in {self._several(FILERS)}]",
            f"max({self._several(FILERS)}, key=lambda s: {figure})",
        )

    def table(self):
        (among, figure), (run, of_a_period) = self._key(), self._run()
        return self._one(
            f"[{figure} for s in {among}]",
            f"[{of_a_period} for p in {run}]",
            f"[{self._one(*MARGINS)}(s, p) for s in {self._several(FILERS)} for p in [FY2011, FY2012]]",
        )
