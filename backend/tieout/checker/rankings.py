"""Comparisons between companies or periods: who beat whom, and which was the most."""

import re
from dataclasses import replace
from typing import cast, get_args

from tieout.checker.claims import ANY_RETURN, About, Comparison, Relation, year_before
from tieout.checker.sentences import Sentence
from tieout.domain import catalogue
from tieout.english.words import lexicon

_THAN = re.compile(
    r"(?: [a-z-]+){0,2} than (?:did |was |had |that of |those of |for |at |so far )?(?:the |rival )?(?:in |over )?"
)
_TO_ITS_OBJECT = (" ", " the ", " rival ", " that of ", " both ", " by ", " by the ")
_SUPERLATIVE = re.compile(
    r"\w+st|top|on top|won|led|winner|leader|laggard|loser|performer|came out ahead|\w+ (?:first|last)"
)
_HAS_IT = re.compile(r"\b(?:had|was|is|has|\w+ed|won|did) (?:the |out )?$")
_OF_A_VERB = {"outsold": "revenue", "out-earned": "net_income", "outearned": "net_income"}
_DISTANCE_FROM = {"high": "below_high", "high_52w": "high_52w_distance", "low_52w": "low_52w_distance"}
_OF_A_DISTANCE = re.compile(r"(?:clos|near)e(?:r|st)\b|f[au]rthe(?:r|st) (?:from|away|off|below|above)\b", re.I)


def contest(sentence: Sentence, place: int, context: About, earlier: tuple[str, ...]) -> Comparison | None:
    """`earlier` are the companies of a sentence before, among which a superlative may choose."""
    if not (relation := _relation(sentence, place)):
        return None
    span, rest = sentence.spans[place], sentence.after(place)
    ahead = range(place + 1, next((each for each in rest if each in sentence.figures), rest.stop))
    about = _what_is_compared(sentence, place, ahead, relation).within(context)
    if _OF_A_DISTANCE.match(sentence.said(place) + sentence.tail(place)):
        about = about._replace(metric=_as_a_distance(about.metric))
    claim = Comparison(span.start, span.end, about, relation, negated=sentence.is_denied(place))
    named = tuple(dict.fromkeys(filter(None, map(sentence.subjects.symbol, sentence.subjects.places[:30]))))
    field = named if len(named) > 1 or len(earlier) < 2 else tuple(dict.fromkeys((*named, *earlier)))
    return (
        _against_its_object(sentence, place, ahead, claim, context)
        or _superlative(sentence, place, claim, field)
        or _against_the_other(sentence, place, claim, named)
    )


def _as_a_distance(metric: str | None) -> str | None:
    """To be closer to a high is not to have a lower high. A distance that no metric holds stays unchecked."""
    return metric if metric in _DISTANCE_FROM.values() else _DISTANCE_FROM.get(metric or "")


def _relation(sentence: Sentence, place: int) -> Relation | None:
    said, is_before_a_company = sentence.said(place), sentence.gap(place) in _TO_ITS_OBJECT
    if said in ("above", "below") and is_before_a_company and sentence.subjects.symbol(place + 1):
        return "more" if said == "above" else "less"
    if getattr(sentence.spans[place], "metric", None) and not said.endswith(("ier", "er company")):
        return None
    return cast(
        Relation | None, sentence.cue([place], *get_args(Relation)) or ("more" if said.endswith("ier") else None)
    )


def _takes_an_object(sentence: Sentence, place: int, relation: Relation) -> bool:
    said = sentence.said(place)
    return relation not in ("more", "less") or said.startswith("out") or said.endswith(("than", "above", "below"))


def _against_its_object(
    sentence: Sentence, place: int, ahead: range, claim: Comparison, context: About
) -> Comparison | None:
    subjects, about = sentence.subjects, claim.about
    for each in (each for each in ahead if not sentence.cue([each], "stock")):
        is_led_by_shares = sentence.gap(each - 1) == " of " and sentence.cue([each - 1], "stock")
        lead = sentence.gap(each - 2 if is_led_by_shares else each - 1)
        is_direct = each == place + 1 and lead in _TO_ITS_OBJECT and _takes_an_object(sentence, place, claim.relation)
        if not is_direct and not _THAN.fullmatch(lead):
            continue
        other = About(subjects.symbol(each), period=sentence.times.period(each)).within(about)
        if sentence.cue([each], "year_before"):
            other = other._replace(period=year_before(about.period))
        elif is_direct and sentence.cue([each], "pronoun"):
            named = (
                symbol for symbol in map(subjects.symbol, sentence.before(place)) if symbol not in (None, about.symbol)
            )
            other = about._replace(symbol=next(named, context.symbol))
        if other != about:
            listed = sentence.list_around(each)
            is_a_list = not sentence.figures and len(listed) > 1 and "and" in sentence.gap(listed[-1] - 1)
            rivals = tuple(filter(None, map(subjects.symbol, listed[1:]))) if is_a_list else ()
            about, other = (other, about) if lead.startswith(" by") else (about, other)
            return replace(claim, end=sentence.spans[each].end, about=about, other=other, rivals=rivals)
    return None


def _against_the_other(sentence: Sentence, place: int, claim: Comparison, named: tuple[str, ...]) -> Comparison | None:
    """With two companies in the sentence, as in "SPY rose 5%, and Ford did worse"."""
    is_a_hedge = sentence.gap(place) == " " and place + 1 in sentence.figures
    is_comparative = _takes_an_object(sentence, place, claim.relation) or re.match(
        r"(?: \w+){0,3} than ", sentence.tail(place)
    )
    if len(named) != 2 or claim.about.symbol not in named or is_a_hedge or not is_comparative:
        return None
    if _SUPERLATIVE.fullmatch(sentence.said(place)) or not claim.about.metric:
        return None
    return replace(claim, other=claim.about._replace(symbol=named[claim.about.symbol == named[0]]))


def _what_is_compared(sentence: Sentence, place: int, ahead: range, relation: Relation) -> About:
    about, before, subjects = (
        sentence.about(place, _metric(sentence, place, ahead, relation)),
        sentence.before(place),
        sentence.subjects,
    )
    than = next((each for each in ahead if "than" in sentence.gap(each - 1)), ahead.stop)
    # In "better off in KO than in PEP" the subject follows.
    symbol = sentence.first(before, subjects.subject) or sentence.first(
        (*before, *range(ahead.start, than)), subjects.symbol
    )
    if than in ahead and sentence.times.period(than):
        return about._replace(
            symbol=symbol, period=sentence.first((*range(ahead.start, than), *before), sentence.times.period)
        )
    return about._replace(symbol=symbol, period=sentence.first(ahead, sentence.times.period) or about.period)


def _metric(sentence: Sentence, place: int, ahead: range, relation: Relation) -> str | None:
    def named(each: int) -> str | None:
        return name if (name := sentence.measures.named(each)) not in (ANY_RETURN, "close") else None

    said = sentence.said(place)
    if said in ("higher", "lower") and sentence.gap(place) == " " and sentence.said(place + 1) == "close":
        return "close"
    metric = sentence.first((*ahead, *sentence.before(place), *sentence.after(place), place), named) or _OF_A_VERB.get(
        said
    )
    if sentence.cue([place], "risk") or (sentence.cue([place + 1], "risk") and not metric):
        return "annualized_volatility"
    moves = sentence.cue(sentence.own(place, sentence.before(place)), "rose", "fell")
    if metric and (said.startswith(("fast", "slow")) or moves == "rose") and catalogue.metric(metric).grows:
        return sentence.measures.growth_of(metric)
    is_of_returns = relation not in ("more", "less") or sentence.cue(sentence.everywhere, "returns") or moves == "rose"
    return metric or (ANY_RETURN if is_of_returns and moves != "fell" else None)


def _superlative(sentence: Sentence, place: int, claim: Comparison, field: tuple[str, ...]) -> Comparison | None:
    article, metric = sentence.lead(place, 4).lower(), claim.about.metric
    is_a_win = (
        len(field) > 1
        and _SUPERLATIVE.fullmatch(sentence.said(place))
        and not sentence.tail(place).startswith(" first")
    )
    word = re.match(r" ([a-z]+) ", sentence.gap(place))
    if word and sentence.said(place) in ("more", "less", "most", "least") and word[1] not in lexicon().function:
        return None  # "the more familiar name"
    if not metric or not (article in ("the ", "its ") or is_a_win):
        return None
    if article == "its ":
        return None if sentence.lead(place).lower().endswith("at its ") else replace(claim, among="periods")
    if len(field) < 2:
        is_its_own = sentence.figures and metric != ANY_RETURN and catalogue.metric(metric).by_size
        return None if is_its_own else claim  # "the deepest drawdown was 12%"
    about = claim.about._replace(symbol=_winner(sentence, place) or claim.about.symbol)
    return replace(claim, about=about, rivals=tuple(each for each in field if each != about.symbol))


def _winner(sentence: Sentence, place: int) -> str | None:
    """In "of Apple and Nvidia, the winner was Nvidia" it follows."""
    subjects = sentence.subjects
    before, after = (
        next(filter(subjects.symbol, side), None) for side in (sentence.before(place), sentence.after(place))
    )
    if before is None or after is None:
        return sentence.nearest(place, subjects.symbol)
    is_of_the_field = len(sentence.list_around(before)) > 1 or subjects.is_an_object(before)
    has_it = _HAS_IT.search(sentence.lead(place)) and not re.match(r",| the ", sentence.gap(before))
    return subjects.symbol(after if is_of_the_field and not has_it else before)
