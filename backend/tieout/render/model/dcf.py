"""The sheets of assumptions and of the discounted cash flow, which is the one that the valuation gives."""

import math
from typing import NamedTuple

from openpyxl.styles import Alignment
from openpyxl.worksheet.datavalidation import DataValidation

from tieout.domain import discounting
from tieout.domain.display import capitalized
from tieout.domain.facts import Fact
from tieout.domain.periods import between, long_date
from tieout.render.model import formulas
from tieout.render.model.book import GREY, MISSING, PER_SHARE, PERCENT, Book, Page, in_millions
from tieout.render.model.formulas import ONE, Formula
from tieout.render.model.material import Material

ASSUMPTIONS, NAME = "Assumptions", "DCF"
MOST_YEARS = 20
YEARS_FROM = 21  # the row after which they are listed, below the value that they give
NO_PRICE = (
    "No price is at hand to set the DCF against. Its value is of one share as filed, not of a depositary receipt."
)
OF_A_BANK = "a bank's cash and debt are its stock in trade, so its free cash flow has no meaning"
METHOD = (
    "Free cash flow is after interest, so its present value is that of the equity, and no debt is taken off. "
    "Each year's cash comes at its end."
)


class Given(NamedTuple):
    cash_flow: Fact
    shares: Fact
    past_growth: Fact | None
    market_cap: Fact | None
    close: Fact | None


class Inputs(NamedTuple):
    cash_flow: Formula
    shares: Formula
    growth: Formula
    years: Formula
    terminal: Formula
    rate: Formula
    price: Formula | None


def write(book: Book) -> None:
    if isinstance(given := _given(book.material), str):
        text = f"There is no DCF: {given.rstrip('.')}."
        book.notes.append((NAME, text))
        book.page(NAME, "No discounted cash flow.", [150]).start(text)
        return
    if not given.market_cap:
        book.notes.append(
            (
                NAME,
                NO_PRICE,
            )
        )
    inputs = _assumptions(book, given)
    page = book.page(NAME, f"{book.units}. A scenario of the assumptions, and not a target.", [44, *[17] * 5])
    top, page.row = page.row, YEARS_FROM
    flows, page.row = _years(page, inputs), top
    _value(page, inputs, flows)
    _sensitivity(page, inputs)
    page.start(METHOD, colour=GREY)


def _given(material: Material) -> Given | str:
    """Or else why there is no DCF."""
    if material.is_a_bank:
        return OF_A_BANK
    reply = material.without_prices or material.valuation
    facts = {each.metric: each for each in reversed(reply.facts)}
    if plain := material.without_prices:
        facts = {
            each.metric: each for result in plain.results for key in result.fact_ids if (each := material.by_id[key])
        }
        gaps = [gap for result in plain.results[:2] for gap in result.withheld]
    else:
        gaps = [gap for gap in reply.withheld if gap.metric == "dcf_value"]
    if gaps or not {"free_cash_flow", "shares_outstanding"} <= facts.keys():
        return (
            gaps[0].reason if gaps else " ".join(each.message for each in reply.errors) or "its inputs are not at hand"
        )
    if facts["free_cash_flow"].number <= 0:
        return "its free cash flow is negative, and there is nothing to grow and discount"
    others = (facts.get(name) for name in ("revenue_cagr_3", "market_cap", "close"))
    return Given(facts["free_cash_flow"], facts["shares_outstanding"], *others)


def _assumptions(book: Book, given: Given) -> Inputs:
    page = book.page(ASSUMPTIONS, f"{book.units}. Change the shaded cells, and the DCF follows.", [44, 14, 80])
    page.headers({1: "Assumption", 2: "Value"})
    growth, why = discounting.default_growth(given.past_growth.number if given.past_growth else None)

    def start(label: str, source: str) -> None:
        page.start(label)
        page.text(3, capitalized(source), GREY).alignment = Alignment(horizontal="left", indent=1)

    def assumed(label: str, value: float, source: str = "a default", number_format: str = PERCENT) -> Formula:
        start(label, source)
        return page.assumed(2, value, number_format).fixed()

    def taken(label: str, fact: Fact, source: str) -> Formula:
        start(label, source)
        same = (cell for (name, column), cell in book.cells.items() if (name, column.end) == (fact.metric, fact.end))
        cell = next((each for each in same if math.isclose(each.value, in_millions(fact))), None)
        return (page.formula(2, cell, book.sums) if cell else page.filed(2, fact)).fixed()

    growing = assumed("Growth of free cash flow", growth, why)
    years = assumed("Years of that growth", discounting.YEARS, f"a default; from 1 to {MOST_YEARS}", "0_)")
    whole_years = DataValidation("whole", operator="between", formula1="1", formula2=str(MOST_YEARS))
    whole_years.showErrorMessage, whole_years.error = True, f"Give a whole number from 1 to {MOST_YEARS}."
    whole_years.add(f"B{page.row}")
    page.sheet.add_data_validation(whole_years)
    terminal = assumed("Terminal growth", discounting.TERMINAL_GROWTH)
    rate = assumed("Discount rate", discounting.DISCOUNT_RATE, "a default; it has to be above the terminal growth")
    page.heading("From the filings and the market")
    flow = given.cash_flow
    assert flow.start and flow.end
    cash_flow = taken("Free cash flow", flow, f"The twelve months {between(flow.start, flow.end)}")
    shares = taken("Shares outstanding", given.shares, f"The count of {given.shares.params.get('counted')}")
    price = None
    if given.market_cap and given.close and given.close.end:
        start("Share price", f"the close on {long_date(given.close.end)}")
        price = page.constant(2, given.market_cap.number / given.shares.number, PER_SHARE).fixed()
    return Inputs(cash_flow, shares, growing, years, terminal, rate, price)


def _years(page: Page, inputs: Inputs) -> Formula:
    """Gives the sum of the present values. The years after the last one assumed are blank."""
    page.headers({1: "Year", 2: "Free cash flow", 3: "Discount factor", 4: "Present value"})
    present = []
    for count in range(1, MOST_YEARS + 1):
        page.row += 1
        is_used, test = count <= inputs.years.value, f"{count}<={inputs.years.text}"

        def put(place: int, formula: Formula, number_format: str, is_used: bool = is_used, test: str = test) -> Formula:
            guarded = Formula(f'IF({test},{formula.text},"")', formula.value if is_used else 0)
            return page.formula(place, guarded, number_format, None if is_used else "")

        year = put(1, formulas.number(count), "0")
        page.sheet.cell(page.row, 1).alignment = Alignment(horizontal="left")
        flow = put(2, inputs.cash_flow * (ONE + inputs.growth) ** year, page.book.sums)
        factor = put(3, ONE / (ONE + inputs.rate) ** year, "0.000_)")
        present.append(put(4, flow * factor, page.book.sums))
    return formulas.total(present)


def _beyond(inputs: Inputs) -> Formula:
    """The terminal value, at the end of the last year of growth."""
    last = inputs.cash_flow * (ONE + inputs.growth) ** inputs.years
    return last * (ONE + inputs.terminal) / (inputs.rate - inputs.terminal)


def _value(page: Page, inputs: Inputs, flows: Formula) -> None:
    def row(label: str, formula: Formula, number_format: str = page.book.sums) -> Formula:
        page.start(label)
        return page.formula(2, formula, number_format)

    page.heading("Value")
    years = row("Present value of the years below", flows)
    beyond = _beyond(inputs)
    terminal = row(
        "Terminal value", Formula(f"IF({inputs.rate.text}>{inputs.terminal.text},{beyond.text},NA())", beyond.value)
    )
    discounted = row("Present value of the terminal value", terminal / (ONE + inputs.rate) ** inputs.years)
    equity = row("Value of the equity", years + discounted)
    page.rule()
    each = row("Value per share", equity / row("Shares outstanding", inputs.shares), PER_SHARE)
    page.rule()
    if inputs.price:
        row("Value against the price", each / row("Share price", inputs.price, PER_SHARE) - ONE, PERCENT)
    row("Terminal value's share of the value", discounted / equity, PERCENT)


def _sensitivity(page: Page, inputs: Inputs) -> None:
    page.heading("Value per share, by growth and discount rate")
    page.start("Growth", bold=True)
    steps = (formulas.number(each * discounting.GROWTH_STEP) for each in range(-2, 3))
    growths = [page.formula(place, inputs.growth + step, PERCENT) for place, step in enumerate(steps, 2)]
    page.rule()
    for count in range(-1, 2):
        page.row += 1
        rate = page.formula(1, inputs.rate + formulas.number(count * discounting.RATE_STEP), '"Discounted at "0.0%')
        page.sheet.cell(page.row, 1).alignment = Alignment(horizontal="left")
        for place, growth in enumerate(growths, 2):
            value = _in_one_cell(inputs._replace(growth=growth, rate=rate))
            guarded = Formula(f'IF({rate.text}>{inputs.terminal.text},{value.text},"{MISSING}")', value.value)
            page.formula(place, guarded, PER_SHARE)


def _in_one_cell(inputs: Inputs) -> Formula:
    """The years of growth are an annuity, at the discount rate net of that growth."""
    net = (ONE + inputs.rate) / (ONE + inputs.growth) - ONE
    worth = sum((1 + net.value) ** -year for year in range(1, int(inputs.years.value) + 1))
    annuity = Formula(f"PV(ROUND({net.text},12),{inputs.years.text},-1)", worth)
    return (inputs.cash_flow * annuity + _beyond(inputs) / (ONE + inputs.rate) ** inputs.years) / inputs.shares
