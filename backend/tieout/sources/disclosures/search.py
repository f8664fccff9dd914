"""Finds the line that some words ask for. Each word must stand by the number, and little may stand there unasked."""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from tieout.domain.facts import FactUnit
from tieout.sources.disclosures import words
from tieout.sources.disclosures.entries import Entry, Name, Qualifier
from tieout.sources.disclosures.words import Stems

# What a match costs: a word of its name that was not asked, one that narrows it, and one found only near by.
UNASKED, NARROWING, NEAR_BY = 0.8, 3.0, 0.5
IN_A_TABLE, IN_A_SENTENCE = 0.15, 0.3  # an untagged number is less sure
PLAIN, DEAREST = 0.5, 2.5
DEAREST_UNSURE = 1.5  # with no tag, or with a word that its name lacks and another that was not asked
A_TIE = 0.12
OF_ONE_PART = 1.15  # a line that is no standard one may be given for one part alone
_REVENUE, _SPENT, _COMPARABLE = words.stems("revenue"), words.stems("paid expense"), words.stems("comps")


class Query(NamedTuple):
    needed: Stems
    hints: Stems = frozenset()  # words that count where a label has them
    own_name: Stems = frozenset()  # the company's, which says nothing
    units: tuple[FactUnit, ...] = ()
    is_guidance: bool = False
    close: Stems = frozenset()  # needed words that have to be in its very name, and not only near by


class Match(NamedTuple):
    cost: float
    entry: Entry
    label: str
    used: Stems  # of the question's words
    near_by: Stems = frozenset()  # those of them that its label lacks


def matches(entries: Iterable[Entry], query: Query) -> list[Match]:
    """The best first. Each entry of a line goes by the best name that any of them has."""
    fitting = [
        each
        for each in entries
        if each.is_guidance == query.is_guidance and (not query.units or each.unit in query.units)
    ]
    best: dict[object, Match] = {}
    for entry in fitting:
        for match in filter(None, (_match(entry, name, query) for name in entry.names)):
            if entry.line not in best or match.cost < best[entry.line].cost:
                best[entry.line] = match
    # A line that has all of the words comes before one that only stands near some.
    floor = min((each.cost for each in best.values() if not each.near_by), default=math.inf) + A_TIE * 2
    for line, match in best.items():
        if match.near_by and match.cost < floor < match.cost + 1:
            best[line] = match._replace(cost=floor)
    found = [best[each.line]._replace(entry=each) for each in fitting if each.line in best]
    return sorted(found, key=lambda each: (each.cost, each.entry.step))


def rivals(found: list[Match]) -> list[Match]:
    """Of one period's matches, those of other lines that are as good as the first and say otherwise."""
    first = found[0]
    tied = (each for each in found if each.cost <= first.cost + A_TIE)
    return [each for each in tied if not each.entry.agrees_with(first.entry)]


def _match(entry: Entry, name: Name, query: Query) -> Match | None:
    needed, asked = words.firm(query.needed), query.needed | query.hints
    named = [_as_asked(each, asked, query.own_name) for each in entry.qualifiers]
    own = name.stems.union(*(each.stems for each in named if each), words.implied(name.stems))
    if not needed <= own | entry.context | query.own_name or not (needed or query.needed) & own:
        return None
    if words.firm(name.stems) and not name.stems & asked:  # only its column or its segment was asked for
        return None
    near_by = needed - own - query.own_name
    above = (each.names[0].stems for each in entry.qualifiers if not entry.tag and each.names[0].stems < name.stems)
    unasked = words.firm(name.stems).difference(
        asked, query.own_name, *(each - words.listed("narrowing") for each in above)
    )
    if _is_a_list_of_names(entry.names[0].text) and words.in_order(entry.names[0].text)[0] in needed:
        unasked -= entry.names[0].stems
    if asked & _SPENT and not own & _SPENT and own | entry.context >= _REVENUE and not entry.context & _SPENT:
        return None
    if entry.place.sentence and near_by & words.listed("narrowing"):  # the paragraph may say it of another figure
        return None
    if entry.unit == "fraction" and set(words.in_order(name.text)[-1:]) & unasked - words.listed("narrowing"):
        return None  # "free cash flow productivity"
    if needed >= _COMPARABLE and entry.unit not in ("fraction", "points"):
        return None
    if entry.place.sentence and not entry.tag and _says_too_little(entry, name, near_by, own | asked):
        return None
    if entry.unit in ("number", "shares") and near_by & words.stems("revenue income expense"):
        return None
    if (
        len(near_by) > max(len(needed & own), 1 + (not unasked))
        or near_by & (query.close | words.stems("adjusted growth"))
        or len(unasked) > min(len(own & asked), 2)
    ):
        return None
    cost = sum(NARROWING if _narrows(each, entry, name, asked) else UNASKED for each in unasked)
    cost += NEAR_BY * len(near_by)
    cost += sum(
        _cost_unasked(qualifier, entry, query)
        for qualifier, its_name in zip(entry.qualifiers, named, strict=True)
        if not its_name and not any(words.firm(each.stems) <= name.stems for each in qualifier.names)
    )
    cost += (
        UNASKED / 2 * sum(len(words.firm(each.stems) - asked - name.stems - query.own_name) for each in named if each)
    )
    cost += 0 if entry.tag else IN_A_SENTENCE if entry.place.sentence else IN_A_TABLE
    if cost > (DEAREST if entry.tag and not (unasked and near_by) else DEAREST_UNSURE):
        return None
    if not entry.tag and _is_another_figure(name, unasked, near_by):
        return None
    # A name that had to be put together, and a tag that says much more than was asked, are less likely.
    cost += 0.2 * sum(bool(each and not words.firm(each.stems) <= name.stems) for each in named if entry.tag)
    cost += 0.4 * len(needed & words.implied(name.stems) - name.stems)
    cost += 0.3 * ("segment" not in asked and name.text.lower().startswith("segment "))
    cost += 0.15 * ("net" not in asked and name.text.lower().startswith("net ") and "net" in name.stems)
    cost += 0.05 * min(len(words.firm(entry.names[-1].stems) - asked - name.stems), 6)
    # Between equals, the soft words and the hints decide: "total", "net", "gross".
    cost += 0.12 * len(query.needed - needed - own) - 0.15 * len(query.hints & own) + 0.02 * len(name.stems - asked)
    cost += 0.2 * len(near_by) + 0.5 * ("total" in asked and entry.tag.endswith(("Current", "Noncurrent")))
    cost -= 0.5 if entry.tag.startswith("dei:") else 0.3 if entry.is_in_a_statement else 0
    return Match(cost, entry, _label(entry, name, named), (own | near_by) & asked | query.needed, near_by)


def _says_too_little(entry: Entry, name: Name, near_by: Stems, said: Stems) -> bool:
    """ "Revenue rose to $5 billion, led by X" is not X's, and "41% of reserves are abroad" gives no reserves."""
    is_the_wholes = bool(near_by) and words.firm(name.stems) <= words.listed("subheadings")
    return is_the_wholes or (entry.unit == "fraction" and not said & words.listed("rates"))


def _cost_unasked(qualifier: Qualifier, entry: Entry, query: Query) -> float:
    said = words.firm(entry.names[0].stems)
    if entry.tag and entry.place.sentence and len(said) > 2 and said <= query.needed | query.hints:
        return min(qualifier.cost, NEAR_BY)  # its member only repeats what its sentence says
    common = words.listed("narrowing") | words.listed("subheadings")
    is_special = not entry.tag and words.firm(query.needed) - common
    is_a_part = qualifier.cost < NARROWING and words.firm(qualifier.names[0].stems) - common
    return min(qualifier.cost, OF_ONE_PART) if is_special and is_a_part else qualifier.cost


def _narrows(unasked: str, entry: Entry, name: Name, asked: Stems) -> bool:
    """ "The price of an ad" is that per ad, and "costs" that stand on the balance sheet are no expense."""
    if unasked == "percent":
        return not name.stems & words.stems("margin rate")
    if unasked == "per":
        return not set(words.in_order(name.text.partition(" per ")[2])[:1]) & asked - words.stems("share")
    return unasked in words.listed("narrowing") and not (unasked in words.stems("costs") and not entry.when.months)


def _as_asked(qualifier: Qualifier, asked: Stems, own_name: Stems) -> Name | None:
    """Its name, where the question has at least half of that, and all of it that narrows."""
    for name in qualifier.names:
        firm = words.firm(name.stems) - own_name or name.stems
        is_its_first = "," in name.text and words.in_order(name.text)[0] in asked
        is_its_number = any(map(str.isdecimal, firm & asked)) and len(firm) < 5  # "787", of "Airplane Program 787"
        if (is_its_first or is_its_number or len(firm & asked) * 2 >= len(firm)) and not (firm - asked) & words.listed(
            "narrowing"
        ):
            return name
    return None


def _label(entry: Entry, name: Name, named: list[Name | None]) -> str:
    """In the company's words, with all that narrows it."""
    told = [
        its_name or qualifier.names[0]
        for qualifier, its_name in zip(entry.qualifiers, named, strict=True)
        if its_name or qualifier.is_told
    ]
    more = [each.text for each in told if not words.firm(each.stems) <= name.stems]
    return f"{name.text} ({', '.join(more)})" if more else name.text


def label_of(entry: Entry) -> str:
    return _label(entry, entry.names[0], [None] * len(entry.qualifiers))


def _is_a_list_of_names(label: str) -> bool:
    """ "Defense, Space & Security" and "Coal & renewables" go by their first words."""
    are_names = all(word[0].isupper() for word in label.split() if word not in ("and", "&"))
    return ("," in label and are_names) or bool(re.fullmatch(r"[A-Za-z]{3,} & [a-z ]+", label))


def _is_another_figure(name: Name, unasked: Stems, near_by: Stems) -> bool:
    """With no tag to say what it is, a label may not both lack a word and have another, nor be a sum of two things."""
    halves = [words.firm(words.stems(each)) for each in name.text.split(" and ")]
    return bool(unasked and near_by) or (len(halves) > 1 and any(each and each <= unasked for each in halves))
