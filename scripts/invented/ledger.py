"""Each quarter's books. Every total is a sum of whole numbers, and cash is whatever the flows leave, so all add up."""

from collections import Counter
from dataclasses import dataclass
from datetime import date
from random import Random

from invented.prices import Bar, bell
from invented.schedule import Quarter
from invented.spec import FIRST_YEAR, Company, Plan

Amounts = dict[str, int]  # dollars, or shares
Figures = dict[str, float]

MILLION = 1_000_000
WORKING_CAPITAL = {"receivables": 1, "inventory": 1, "payables": -1, "accrued": -1}  # +1 where a rise uses cash
DEPRECIATION = 0.028  # of property, each quarter
INVESTED = 0.3  # of cash and investments
DUE_IN_A_YEAR = 0.1  # of debt
DILUTION = 0.015


@dataclass(frozen=True)
class Entry:
    flows: Amounts
    balance: Amounts


class Books:
    """The figures as a filing of a given day would state them: on its share basis, and restated if by then known."""

    def __init__(self, company: Company, quarters: list[Quarter], bars: list[Bar]) -> None:
        self._company = company
        self.quarters = quarters
        self.reported = [quarter for quarter in quarters if quarter.filed.date() <= bars[-1].day]
        self._opening = _opening(company.plan)
        self._entries = _entries(company, self.reported, bars)

    def year_to(self, year: int, number: int) -> list[Quarter]:
        return [quarter for quarter in self.reported if quarter.year == year and quarter.number <= number]

    def flows(self, span: list[Quarter], day: date) -> Figures:
        total: Counter[str] = Counter()
        for quarter in span:
            total.update(self._entries[quarter].flows)
        year, cost, tax = self._correction(day)
        if (span[-1].year, span[-1].number) == (year, 4):
            total.update(cost_of_revenue=cost, tax=-tax, working_capital_change=tax - cost)
        flows = _with_flow_totals(dict(total))
        split = self._company.later_split(day)
        basic = _shares(flows["basic_shares"] / len(span)) // split
        diluted = _shares(basic * (1 + DILUTION)) if flows["net_income"] > 0 else basic
        return flows | {
            "basic_shares": basic,
            "diluted_shares": diluted,
            "eps_basic": round(100 * flows["net_income"] / basic) / 100,
            "eps_diluted": round(100 * flows["net_income"] / diluted) / 100,
            "dividends_per_share": sum(quarter.dividend for quarter in span) * split / 100,
        }

    def balance(self, end: date, day: date) -> Figures:
        quarter = next((each for each in self.reported if each.end == end), None)
        balance = dict(self._entries[quarter].balance if quarter else self._opening)
        year, cost, tax = self._correction(day)
        if quarter and (quarter.year, quarter.number) >= (year, 4):
            balance["accrued"] += cost - tax
            balance["retained_earnings"] -= cost - tax
        balance["shares"] //= self._company.later_split(day)
        return {**_with_balance_totals(balance)}

    def _correction(self, day: date) -> tuple[int, int, int]:
        """The restated year, with its added cost and the tax saved, once the correcting 10-K is out."""
        restatement = self._company.restatement
        if not restatement or day < self.year_to(restatement.year + 1, 4)[-1].filed.date():
            return 0, 0, 0
        cost = restatement.cost * MILLION
        return restatement.year, money(cost), money(cost * self._company.plan.tax_rate)


def money(dollars: float) -> int:
    return round(dollars / 100_000) * 100_000


def _shares(count: float) -> int:
    return round(count / 10_000) * 10_000


def _opening(plan: Plan) -> Amounts:
    balance = {name: money(millions * MILLION) for name, millions in plan.opening.items()}
    totals = _with_balance_totals(balance | {"retained_earnings": 0})
    retained = totals["assets"] - totals["liabilities_and_equity"]
    return balance | {"retained_earnings": retained, "shares": _shares(plan.shares * MILLION)}


def _entries(company: Company, quarters: list[Quarter], bars: list[Bar]) -> dict[Quarter, Entry]:
    plan, random = company.plan, Random(f"{company.symbol} books")
    balance, entries = _opening(plan), {}
    for quarter in quarters:
        closes = [bar.close for bar in bars if quarter.start <= bar.day <= quarter.end] or [bars[0].close]
        flows = _income(plan, quarter, balance, random)
        working = _working_capital(plan, flows["revenue"] / plan.seasons[quarter.number - 1], random)
        flows |= _cash_flows(plan, quarter, balance, flows["revenue"], working)
        issued = _shares((flows["stock_compensation"] - flows["buybacks"]) * 100 * len(closes) / sum(closes))
        flows["basic_shares"] = balance["shares"] + issued // 2
        flows["dividends_paid"] = money(flows["basic_shares"] * quarter.dividend / 100)
        balance = _rolled(balance, _with_flow_totals(flows)) | working | {"shares": balance["shares"] + issued}
        entries[quarter] = Entry(flows, balance)
    return entries


def usual_revenue(plan: Plan, quarter: Quarter) -> float:
    """Before the season and chance."""
    return plan.revenue[quarter.year - FIRST_YEAR] * MILLION * ((quarter.end - quarter.start).days + 1) / 365


def _income(plan: Plan, quarter: Quarter, balance: Amounts, random: Random) -> Amounts:
    year = quarter.year - FIRST_YEAR
    usual = usual_revenue(plan, quarter)
    revenue = money(usual * plan.seasons[quarter.number - 1] * (1 + 0.012 * bell(random)))
    costs = {
        "cost_of_revenue": money(revenue * (1 - plan.gross_margin[year] + 0.003 * bell(random))),
        "research": money(usual * plan.research[year] * (1 + 0.02 * bell(random))),
        "selling": money(usual * plan.selling[year] * (1 + 0.015 * bell(random))),
        "interest": money(balance["debt"] * plan.interest_rate / 4),
    }
    return {"revenue": revenue, **costs, "tax": money((revenue - sum(costs.values())) * plan.tax_rate)}


def _working_capital(plan: Plan, revenue: float, random: Random) -> Amounts:
    """Each balance keeps about the share of revenue that it had at the start."""
    growth = 4 * revenue / plan.revenue[0]
    return {name: money(plan.opening[name] * growth * (1 + 0.012 * bell(random))) for name in WORKING_CAPITAL}


def _cash_flows(plan: Plan, quarter: Quarter, balance: Amounts, revenue: int, working: Amounts) -> Amounts:
    year = quarter.year - FIRST_YEAR
    return {
        "depreciation": money(balance["property"] * DEPRECIATION),
        "stock_compensation": money(revenue * plan.stock_compensation),
        "working_capital_change": sum(sign * (working[name] - balance[name]) for name, sign in WORKING_CAPITAL.items()),
        "capex": money(revenue * plan.capex[year]),
        "investments_bought": money((balance["cash"] + balance["investments"]) * INVESTED) - balance["investments"],
        "borrowing": money(plan.borrowing[year] * MILLION / 4),
        "buybacks": money(plan.buybacks[year] * MILLION / 4),
    }


def _rolled(balance: Amounts, flows: Amounts) -> Amounts:
    changes = {
        "cash": flows["cash_change"],
        "investments": flows["investments_bought"],
        "property": flows["capex"] - flows["depreciation"],
        "debt": flows["borrowing"],
        "paid_in_capital": flows["stock_compensation"],
        "retained_earnings": flows["net_income"] - flows["dividends_paid"] - flows["buybacks"],
    }
    return {name: amount + changes.get(name, 0) for name, amount in balance.items()}


def _with_flow_totals(lines: Amounts) -> Amounts:
    flows = dict(lines)
    flows["gross_profit"] = flows["revenue"] - flows["cost_of_revenue"]
    flows["operating_expenses"] = flows["research"] + flows["selling"]
    flows["operating_income"] = flows["gross_profit"] - flows["operating_expenses"]
    flows["pretax_income"] = flows["operating_income"] - flows["interest"]
    flows["net_income"] = flows["pretax_income"] - flows["tax"]
    not_cash = flows["depreciation"] + flows["stock_compensation"]
    flows["operating_cash_flow"] = flows["net_income"] + not_cash - flows["working_capital_change"]
    flows["investing_cash_flow"] = -flows["capex"] - flows["investments_bought"]
    flows["financing_cash_flow"] = flows["borrowing"] - flows["buybacks"] - flows["dividends_paid"]
    flows["cash_change"] = flows["operating_cash_flow"] + flows["investing_cash_flow"] + flows["financing_cash_flow"]
    return flows


def _with_balance_totals(lines: Amounts) -> Amounts:
    sheet = dict(lines)
    sheet["current_assets"] = sheet["cash"] + sheet["investments"] + sheet["receivables"] + sheet["inventory"]
    sheet["assets"] = sheet["current_assets"] + sheet["property"] + sheet["goodwill"]
    sheet["current_debt"] = money(sheet["debt"] * DUE_IN_A_YEAR)
    sheet["noncurrent_debt"] = sheet["debt"] - sheet["current_debt"]
    sheet["current_liabilities"] = sheet["payables"] + sheet["accrued"] + sheet["current_debt"]
    sheet["liabilities"] = sheet["current_liabilities"] + sheet["noncurrent_debt"]
    sheet["equity"] = sheet["paid_in_capital"] + sheet["retained_earnings"]
    sheet["liabilities_and_equity"] = sheet["liabilities"] + sheet["equity"]
    return sheet
