"""Revenue and operating income, shared out quarter by quarter, so that parts add up to totals and quarters to years."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from random import Random

from invented.ledger import Books, money
from invented.prices import bell
from invented.schedule import Quarter
from invented.spec import Company, Product, Share

SHARES_OF_YEAR = 2012
CORPORATE_COSTS = 0.015  # of revenue; no segment bears them


def revenue(shares: Sequence[Share], books: Books, span: list[Quarter], day: date) -> dict[str, int]:
    total = Counter[str]()
    for quarter in span:
        weights = {each.name: _weight(each, quarter) for each in shares}
        whole = int(books.flows([quarter], day)["revenue"])
        total.update(_adding_up_to(whole, {name: money(whole * weight) for name, weight in weights.items()}))
    return dict(total)


def corporate_costs(books: Books, span: list[Quarter], day: date) -> int:
    return sum(money(books.flows([quarter], day)["revenue"] * CORPORATE_COSTS) for quarter in span)


def operating_income(company: Company, books: Books, span: list[Quarter], day: date) -> dict[str, int]:
    """Of each product, before corporate costs."""
    total, products = Counter[str](), company.parts.products
    for quarter in span:
        flows, sales = books.flows([quarter], day), revenue(products, books, [quarter], day)
        whole = int(flows["operating_income"]) + corporate_costs(books, [quarter], day)
        earned = {each.name: money(sales[each.name] * (whole / flows["revenue"] + each.edge)) for each in products}
        total.update(_adding_up_to(whole, earned))
    return dict(total)


def segment_of(company: Company, product: Product, year: int) -> str:
    """In the reports of that fiscal year."""
    recast = company.parts.recast
    return recast.former.get(product.name, product.segment) if recast and year < recast.year else product.segment


def by_segment(company: Company, of_products: dict[str, int], year: int) -> dict[str, int]:
    total = Counter[str]()
    for product in company.parts.products:
        total[segment_of(company, product, year)] += of_products[product.name]
    return dict(total)


def _weight(share: Share, quarter: Quarter) -> float:
    years = quarter.year - SHARES_OF_YEAR + (quarter.number - 2.5) / 4
    return (share.share + share.drift * years) * (1 + 0.02 * bell(Random(f"{share.name} {quarter.name}")))


def _adding_up_to(whole: int, amounts: dict[str, int]) -> dict[str, int]:
    """The first, which is the largest, takes what the others leave."""
    first = next(iter(amounts))
    return amounts | {first: amounts[first] + whole - sum(amounts.values())}
