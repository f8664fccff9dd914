"""Foots one column of one filing: parts against their totals, and assets against liabilities and equity."""

from collections.abc import Callable, Iterator
from itertools import combinations

from tieout.sources.accounts import sums
from tieout.sources.accounts.figures import Figure, Remark, gap
from tieout.sources.accounts.items import Identity, all_items, rules

Read = Callable[[str], Figure | None]
Findings = dict[str, Figure | str]  # by item: the figure that stands in for it, or why none can
Named = list[tuple[int, str, Figure]]  # the total, with a minus sign, and then its parts

SAME_DIGITS = 0.03  # EPS is rounded to the cent


def findings(read: Read, alternatives: Callable[[str], list[Figure]], instant: bool) -> Findings:
    """`alternatives` gives what each of an item's recipes makes of it."""
    found: Findings = {} if instant else _signs_per_share(read)

    def mended(name: str) -> Figure | None:
        finding = found.get(name) or read(name)
        return finding if isinstance(finding, Figure) else None

    for identity in rules().identities:
        if all_items()[identity.total].instant == instant:
            found |= _footed(identity, mended, alternatives)
    return found


def unexplained(name: str, read: Read) -> Remark | None:
    """For a part whose total is not accounted for, though no slip shows: a line is unread, or was restated alone."""
    for identity in rules().identities:
        if identity.gap and name in identity.parts:
            readings = list(_readings(identity, read))
            if readings and not any(sums.adds_up(_values(each)) for each in readings):
                return Remark("unfooted", identity.gap)
    return None


def _footed(identity: Identity, read: Read, alternatives: Callable[[str], list[Figure]]) -> Findings:
    readings = list(_readings(identity, read))
    if not readings or any(sums.adds_up(_values(each)) for each in readings):
        return {}
    if identity.rest == "positive" and sums.remainder(_values(readings[0])) < 0 and not identity.gap:
        return {}
    if identity.rest != "any" and (other := _by_another_recipe(readings, alternatives)):
        return other
    required = len(identity.parts) + 1
    for named in readings:
        slips = {place: words for place, words in sums.slips(_values(named)).items() if place < required}
        if len(slips) == 1:
            ((place, words),) = slips.items()
            why = f"was filed {words}, and is given as the other lines of its statement make it"
            return {named[place][1]: sums.solved([(sign, figure) for sign, _, figure in named], place, why)}
        if slips:
            return {named[place][1]: identity.fault for place in slips}
    is_short = any(sums.remainder(_values(each)) < 0 for each in readings)
    if identity.rest == "any" or (identity.rest == "positive" and is_short):
        return {}
    return dict.fromkeys(identity.parts if identity.rest == "positive" else [identity.total], identity.fault)


def _readings(identity: Identity, read: Read) -> Iterator[Named]:
    """With all of the optional parts that are filed, and then with fewer, since one may lie within another part."""
    needed = [(-1, identity.total), *((1, name) for name in identity.parts)]
    named = [(sign, name, figure) for sign, name in needed if (figure := read(name))]
    if len(named) == len(needed):
        optional = [(sign, name, figure) for sign, name in identity.optional if (figure := read(name))]
        for count in range(len(optional), -1, -1):
            yield from ([*named, *some] for some in combinations(optional, count))


def _values(named: Named) -> sums.Sum:
    return [(sign, figure.value) for sign, _, figure in named]


def _by_another_recipe(readings: list[Named], alternatives: Callable[[str], list[Figure]]) -> Findings:
    """A figure that was worked out from a mistagged number gives way to one that foots."""
    for named in readings:
        for place, (sign, name, figure) in enumerate(named):
            for other in alternatives(name) if len(figure.terms) > 1 else ():
                if sums.adds_up(_values([*named[:place], (sign, name, other), *named[place + 1 :]])):
                    return {name: other}
    return {}


def _signs_per_share(read: Read) -> Findings:
    """A loss per share is often tagged as a gain. The loss before tax shows that it is not the income that is wrong."""
    found: Findings = {}
    for name, count in (("eps_basic", "basic_shares"), ("eps_diluted", "diluted_shares")):
        eps, income = read(name), read("net_income")
        if not (eps and income and eps.value * income.value < 0):
            continue
        shares, pretax = read(count), read("pretax_income")
        if shares and gap(-eps.value * shares.value, income.value) <= SAME_DIGITS:
            why = "was filed with the wrong sign, and is given with that of its net income"
            is_proved = pretax and pretax.value * income.value > 0
            found[name] = (
                Figure.sum_of([(-1, eps)]).remarked(Remark("repaired", why))
                if is_proved
                else "its earnings per share and its net income were filed with opposite signs"
            )
    return found
