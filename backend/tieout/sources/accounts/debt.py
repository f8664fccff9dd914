"""Adds up a balance sheet's borrowings, whose tags overlap differently from one filer to the next."""

from collections.abc import Callable

from tieout.sources.accounts.figures import Figure, gap

Read = Callable[[str], Figure | None]

EQUAL = 0.005
SAME = 0.02  # two tags this close are one debt, before and after issue costs
WITH_LEASES = 0.05  # or with and without finance leases
DISCOUNT = 0.25  # a convertible can be carried this far below its principal


def total_debt(read: Read) -> Figure | None:
    """None if the tags show only a part of the debt, or cannot be told apart."""
    parts, combined = _from_parts(read), read("debt_combined")
    # Some filers' combined figure leaves out short-term borrowings, so a lower one is not believed.
    more = combined and combined.value > _size(parts) * (1 + SAME)
    total = combined if more else parts or combined or _by_type(read)
    return total if total and _plausible(total, read) else None


def long_term_debt(read: Read) -> Figure | None:
    total = total_debt(read)
    if not total:
        return None
    if not read("current_liabilities"):
        return read("debt_long_term") or _noncurrent(read)
    noncurrent, current = _noncurrent(read), _current(read)
    if noncurrent and gap(_size(noncurrent) + _size(current), total.value) <= DISCOUNT:
        return noncurrent
    whole = read("debt_long_term")
    if whole and gap(whole.value + _size(current), total.value) <= SAME:
        return whole
    return Figure.sum_of([(1, total), (-1, current)]) if current and current.value <= total.value else None


def finance_leases_beside_debt(read: Read) -> Figure | None:
    """None where the main line of debt is tagged as holding them."""
    total = total_debt(read)
    main = max((filed for _, filed in total.terms), key=lambda filed: filed.value) if total else None
    return None if main and "Lease" in main.tag else read("finance_leases")


DEBT_ITEMS = {
    "total_debt": total_debt,
    "long_term_debt": long_term_debt,
    "finance_leases_beside_debt": finance_leases_beside_debt,
}


def _from_parts(read: Read) -> Figure | None:
    noncurrent, whole, short = _noncurrent(read), read("debt_long_term"), read("debt_short_term")
    if noncurrent:
        parts = _add(noncurrent, _current(read))
        # The whole exceeds its parts where one of them has a tag of the filer's own.
        missed = whole and whole.value > parts.value * (1 + SAME) and not _maturing(read)
        return _add(whole, short) if missed else parts
    if not whole:
        return None
    return _resolve_current_maturities(whole, read) if _size(_maturing(read)) else _add(whole, short)


def _resolve_current_maturities(whole: Figure, read: Read) -> Figure | None:
    """Whether "long-term debt" holds the maturing part as well, judged by a total elsewhere in the filing."""
    within, beside = _add(whole, read("debt_short_term")), _add(whole, _current(read))
    if whole.value < _size(_maturing(read)):
        return beside
    if whole.terms[0][1].tag.endswith("IncludingCurrentMaturities") or gap(within.value, beside.value) <= SAME:
        return within
    check = read("debt_combined") or read("debt_principal")
    if not check:
        return None
    return beside if gap(check.value, whole.value + _size(_maturing(read))) < gap(check.value, whole.value) else within


def _by_type(read: Read) -> Figure | None:
    types, principal = read("debt_by_type"), read("debt_principal")
    return types if types and principal and gap(types.value, principal.value) <= SAME else None


def _noncurrent(read: Read) -> Figure | None:
    """Debt by type is taken to lie within the main line, unless a total shows that it stands beside it."""
    main, types = read("debt_noncurrent"), read("debt_noncurrent_by_type")
    if not main or not types or not types.value:
        return main or types
    both, whole = _add(main, types), read("debt_long_term") or read("debt_principal")
    without, beside = (gap(_size(whole), part.value + _size(_maturing(read))) for part in (main, both))
    if not main.value or beside < min(without, SAME):
        return both
    return main if main.value >= types.value * (1 - DISCOUNT) else None


def _maturing(read: Read) -> Figure | None:
    return read("debt_maturing") or read("debt_current")


def _current(read: Read) -> Figure | None:
    stated, maturing, short = read("debt_current"), read("debt_maturing"), read("debt_short_term")
    if stated and stated.value >= _size(short) * (1 - SAME):
        return stated
    maturing = maturing or stated
    if maturing and short and _overlapping(maturing, short, read):
        return max(maturing, short, key=_size)
    return _add(maturing, short) if maturing or short else None


def _overlapping(maturing: Figure, short: Figure, read: Read) -> bool:
    """Whether "short-term borrowings" is the whole current line, with the maturing debt in it."""
    with_leases = "Lease" in maturing.terms[0][1].tag and short.value <= maturing.value
    if gap(maturing.value, short.value) <= (WITH_LEASES if with_leases else EQUAL):
        return True
    paper, combined = read("commercial_paper"), read("debt_combined")
    if paper and gap(paper.value, short.value) > SAME and gap(paper.value + maturing.value, short.value) <= SAME:
        return True
    rest = _size(combined) - _size(_noncurrent(read))
    return gap(rest, short.value) <= EQUAL


def _plausible(total: Figure, read: Read) -> bool:
    types = read("debt_by_type")
    owed = [_size(read(name)) for name in ("debt_principal", "debt_long_term")]
    owed += [filed.value for _, filed in types.terms] if types else []
    liabilities = read("total_liabilities")
    return total.value >= max(owed) * (1 - DISCOUNT) and (not liabilities or total.value <= liabilities.value)


def _add(*figures: Figure | None) -> Figure:
    return Figure.sum_of((1, figure) for figure in figures if figure)


def _size(figure: Figure | None) -> float:
    return figure.value if figure else 0.0
