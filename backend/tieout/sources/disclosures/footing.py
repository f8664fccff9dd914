"""Foots a statement from its own lines: each total against a run of those above it, and assets against claims.

A document does not say which lines make a total, so the shortest run that gives it is taken. Lines that a total has
taken up stand no more, and the total stands for them.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product

from tieout.sources.disclosures.statements import Line, Span, Statement, signs_of

Terms = tuple[tuple[int, int], ...]  # each a sign, and a line's place in the statement
LONGEST_RUN = 80
MOST_FREE_SIGNS = 9
MOST_SHARERS = 3  # lines among which the total above them is shared out
_A_TOTAL = re.compile(r"(?i)(?:sub-?)?totals?\b|$")
_LESS, _AT_THE_END = re.compile(r"(?i)less\b"), re.compile(r"(?i)\bend(?:ing)?\b")
_TAKEN_OFF = re.compile(
    r"(?i)\b(?:less|deduct)\b|treasury|allowance|accumulated (?:depreciation|amortization)|unearned"
)


@dataclass
class Footing:
    terms: dict[int, Terms] = field(default_factory=dict)  # by each total's place; empty where no run gives it
    faults: dict[int, set[Span]] = field(default_factory=dict)  # the columns in which a total does not foot
    is_balanced: bool | None = None  # None where there are no assets to hold against liabilities and equity


def foot(statement: Statement) -> Footing:
    footing, standing = Footing(), list[int]()
    for place, line in enumerate(statement.lines):
        if not line.is_money:
            continue
        is_due = _is_due(statement, place, standing)
        terms, faults = _best_run(statement, place, standing, is_due)
        if terms or is_due:
            footing.terms[place] = terms
            if faults:
                footing.faults[place] = faults
            standing = _still_standing(standing, terms, footing)
        standing.append(place)
    if statement.kind == "balance":
        _balance(statement, footing, standing)
    return footing


def _is_due(statement: Statement, place: int, standing: list[int]) -> bool:
    """Whether it calls itself a total. A first line, such as "Total revenues", has nothing to add up."""
    line = statement.lines[place]
    if standing and _stands_on(line, "end") and _is_closing_cash(line, [statement.lines[each] for each in standing]):
        return True
    return bool(standing and (_A_TOTAL.match(line.label) or re.fullmatch(signs_of(statement.kind).totals, line.tag)))


def _is_closing_cash(line: Line, above: list[Line]) -> bool:
    """It follows from the opening cash, or from a wider balance less its restricted part. A breakdown does not."""
    if _LESS.match(line.label):
        return False
    opening = [each.tag for each in above if _stands_on(each, "start")]
    is_narrowed = _LESS.match(above[-1].label) and _stands_on(above[-1], "end")
    return bool(is_narrowed or line.tag in opening or (opening and _AT_THE_END.search(line.label)))


def _stands_on(line: Line, day: str) -> bool:
    """Whether it is a balance at the "start" or the "end" of its columns' periods."""
    return all(
        span.start and not each.tagged.start and (each.tagged.end == span.end) == (day == "end")
        for span, each in line.numbers.items()
    )


def _best_run(statement: Statement, place: int, standing: list[int], is_due: bool) -> tuple[Terms, set[Span]]:
    """With the columns that it does not give. Only a line that calls itself a total may fail in some."""
    line = statement.lines[place]
    best: tuple[Terms, set[Span]] = (), set(line.numbers)
    telling = {span for span, each in line.numbers.items() if each.value}
    for allows_rounding in (False, True) if is_due else (False,):
        for terms in _runs(statement, place, standing, is_due):
            faults = {span for span in line.numbers if not _gives(statement, terms, line, span, allows_rounding)}
            if not faults and (is_due or _is_no_chance(statement, terms, telling)):
                return _with_its_zeros(statement, terms, standing), faults
            if allows_rounding and len(faults) < len(best[1]) and _is_no_chance(statement, terms, telling - faults):
                best = terms, faults
    return best


def _is_no_chance(statement: Statement, terms: Terms, spans: set[Span]) -> bool:
    """Small figures, or a single one, may match by accident."""
    numbers = [[each for _, at in terms if (each := statement.lines[at].numbers.get(span))] for span in spans]
    sizes = [[abs(each.value) / _step(each.tagged.decimals) for each in column if each.value] for column in numbers]
    return sum(len(str(round(max(each)))) for each in sizes if len(each) > 1) >= 3


def _runs(statement: Statement, place: int, standing: list[int], is_due: bool) -> Iterator[Terms]:
    """The plainest first. An income statement may print costs without brackets, so there any line may be taken off."""
    runs = [standing[-count:] for count in range(1, min(len(standing), LONGEST_RUN) + 1)]
    yield from (tuple((1, each) for each in run) for run in runs)
    for run in runs[1:]:
        free = [
            each for each in run[1:] if statement.kind == "income" or _TAKEN_OFF.search(statement.lines[each].label)
        ]
        if len(free) <= (MOST_FREE_SIGNS if is_due else MOST_FREE_SIGNS // 2):
            for signs in product((-1, 1), repeat=len(free)):
                chosen = dict(zip(free, signs, strict=True))
                yield tuple((chosen.get(each, 1), each) for each in run)
        elif is_due and statement.kind == "income":  # so many revenues, and then costs
            yield from (tuple((1 if each < cut else -1, each) for each in run) for cut in run[1:])
    if is_due and statement.kind == "income":  # the owners' share of a profit may come before that of the others
        later = [at for at in range(place + 1, len(statement.lines)) if statement.lines[at].is_money][:MOST_SHARERS]
        yield from (((1, standing[-1]), *((-1, each) for each in later[: n + 1])) for n in range(len(later)))


def _step(decimals: int | None) -> float:
    return 10.0 ** -(2 if decimals is None else decimals)


def _gives(statement: Statement, terms: Terms, total: Line, span: Span, allows_rounding: bool) -> bool:
    """Each rounded figure may be off by half of its last digit."""
    due = total.numbers[span]
    numbers = [(sign, each) for sign, at in terms if (each := statement.lines[at].numbers.get(span))]
    slack = _step(due.tagged.decimals) * ((len(numbers) + 1) // 2 if allows_rounding and len(numbers) > 1 else 0)
    return abs(sum(sign * each.value for sign, each in numbers) - due.value) <= slack + 0.005


def _with_its_zeros(statement: Statement, terms: Terms, standing: list[int]) -> Terms:
    """A run may open with lines that are nil, such as preferred stock of which none is issued."""
    for at in reversed([each for each in standing if each < terms[0][1]]):
        if at + 1 != terms[0][1] or any(each.value for each in statement.lines[at].numbers.values()):
            break
        terms = ((1, at), *terms)
    return terms


def _still_standing(standing: list[int], terms: Terms, footing: Footing) -> list[int]:
    """A total that no run gives stands for the lines since the last total, so that the next can still foot."""
    if terms:
        return [each for each in standing if each < terms[0][1]]
    last = max((each for each in standing if each in footing.terms), default=-1)
    return [each for each in standing if each <= last]


def _balance(statement: Statement, footing: Footing, standing: list[int]) -> None:
    """Where no line totals the liabilities and equity, those that still stand below the assets are added up."""
    lines, signs = statement.lines, signs_of("balance")
    assets = next((at for at, line in enumerate(lines) if re.fullmatch(signs.opens, line.tag)), None)
    if assets is None:
        return
    closing = [at for at, line in enumerate(lines) if re.fullmatch(signs.closes, line.tag)][:1]
    claims = tuple((1, at) for at in closing or standing if at != assets)
    faults = {span for span in lines[assets].numbers if not _gives(statement, claims, lines[assets], span, True)}
    footing.is_balanced = not faults
    for at in (assets, *closing) if faults else ():
        footing.faults[at] = footing.faults.get(at, set()) | (faults & lines[at].numbers.keys())
