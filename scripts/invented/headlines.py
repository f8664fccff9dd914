"""Headlines: the written news, and those that the books and the prices dictate."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from itertools import pairwise

from invented.ledger import Books
from invented.lines import change, in_words
from invented.prices import Bar
from invented.prose import ORDINALS
from invented.schedule import Quarter, in_utc
from invented.spec import Company, Industry

Headline = tuple[datetime, str]
SINCE = datetime(2011, 1, 1)
BIGGEST_DAYS = 3
AFTER_THE_BELL = time(16, 20)


def headlines(company: Company, industry: Industry, books: Books, bars: list[Bar]) -> list[dict[str, str]]:
    """Oldest first."""
    found = [(news.at, news.title.format(name=company.name)) for news in (*company.news, *industry.news)]
    found += [_results(company, books, quarter) for quarter in books.reported if quarter.released >= SINCE]
    found += [*_dividend_changes(company, books), *_biggest_days(company, bars)]
    wires = industry.wires
    return [
        {"title": title, "published": f"{in_utc(at):%Y-%m-%dT%H:%M:%SZ}", "publisher": wires[at.day % len(wires)]}
        for at, title in sorted(found)
        if at >= SINCE
    ]


def _results(company: Company, books: Books, quarter: Quarter) -> Headline:
    spans = [books.year_to(year, quarter.number) for year in (quarter.year, quarter.year - 1)]
    whole = quarter.number == 4
    now, before = (books.flows(span if whole else span[-1:], quarter.released.date()) for span in spans)
    period = f"fiscal {quarter.year}" if whole else f"{ORDINALS[quarter.number]}-quarter"
    words, outcome = in_words(now), "earnings" if now["net_income"] > 0 else "a loss"
    return quarter.released, (
        f"{company.name} reports {period} revenue of {words['revenue']}, {change(now['revenue'], before['revenue'])}, "
        f"and {outcome} of {words['eps_diluted']} a share"
    )


def _dividend_changes(company: Company, books: Books) -> Iterator[Headline]:
    """A quarter's dividend is declared with the results of the one before."""
    for last, quarter in pairwise(books.quarters):
        if quarter.dividend != last.dividend:
            split = company.later_split(last.released.date())
            verb = "raises" if quarter.dividend > last.dividend else "cuts"
            rates = f"to {quarter.dividend * split} cents a share from {last.dividend * split} cents"
            yield last.released + timedelta(minutes=5), f"{company.name} {verb} its quarterly dividend {rates}"


def _biggest_days(company: Company, bars: list[Bar]) -> Iterator[Headline]:
    moves = {bar.day: bar.close / before.close - 1 for before, bar in pairwise(bars) if bar.day >= SINCE.date()}
    for day in sorted(moves, key=lambda day: -abs(moves[day]))[:BIGGEST_DAYS]:
        move = f"{abs(moves[day]):.1%} {'higher' if moves[day] > 0 else 'lower'}"
        yield datetime.combine(day, AFTER_THE_BELL), f"{company.name} shares close {move} in heavy trading"
