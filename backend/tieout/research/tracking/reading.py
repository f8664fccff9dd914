"""Reads a statement with the checker, and refuses it unless every word of it went into a claim."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import Any

from tieout.checker import read_text
from tieout.checker.claims import ANY_RETURN, UNKNOWN, About, Comparison, ValueClaim
from tieout.checker.prose import with_phrases
from tieout.domain import catalogue
from tieout.domain.errors import InvalidRequest
from tieout.domain.facts import Listing
from tieout.english.directory import KnownListings
from tieout.english.reader import read
from tieout.english.spans import Figure, Mention, Span, Term, When

Bound = ValueClaim | Comparison
EXAMPLES = (
    'Write it like "NVDA\'s gross margin is above 70% for fiscal 2026", "KO beats SPY in 2026" or '
    '"AAPL closes above $200 on 30 June 2026".'
)
# Words that change nothing. "Or", "if", "never" and "stays" are not among them.
_GLUE = frozenset(
    "a an the of in on at for by to from than that and both is are was were be has have had did will its s during over "  # noqa: SIM905
    "against with reports report posts post comes come least most calendar full".split()
)
_CLAIMING = frozenset({
    "above", "below", "more", "less", "better", "worse", "rose", "fell", "doubled", "tripled", "quadrupled", "halved",
    "profitable", "unprofitable", "about", "nearly", "returns",
})  # fmt: skip
_HEEDED = _CLAIMING | {
    "pronoun",
    "stock",
    "with_dividends",
    "without_dividends",
    "per_share",
    "per_year",
    "year_before",
}
_DENIAL = re.compile(r"not|\w+n['’]t|fail(?:ed)? to", re.I)
_PART = re.compile(r"(?:(?! and |, |; |\. ).)+")


def refusal(cause: str, remedy: str = EXAMPLES, code: str = "unread_thesis") -> InvalidRequest:
    return InvalidRequest(code, f"{cause} {remedy}")


def claims_of(text: str, today: date, listings: list[Listing], held: KnownListings) -> list[Bound]:
    found = read_text(text, today, listings).claims
    claims = [claim for claim in found if isinstance(claim, Bound)]
    spans = with_phrases(text, read(text, today, held, mend_slips=False).spans)
    named = {name for span in spans if isinstance(span, Term) for name in span.names}
    claims = [
        _with(claim, metric="close") if not named and _is_a_bare_price(claim, spans) else claim for claim in claims
    ]
    if text.endswith("?"):
        raise refusal("That is a question, and a thesis is a statement.")
    if unknown := list(dict.fromkeys(_unknown_words(text, spans))):
        raise refusal(f"{_quoted(unknown)} cannot be read, and a thesis is scored only on the whole of what it says.")
    if not claims:
        raise refusal("That makes no claim that a figure could show to be false.")
    for claim in claims:
        _check_bound(claim)
    unread: list[Span] = [each for each in found if not isinstance(each, Bound)]
    if unused := unread or list(_unused(text, spans, claims)):
        words = _quoted([text[span.start : span.end] for span in unused])
        raise refusal(f"No claim that was read takes account of {words}.")
    # "Its price rises" leaves dividends out.
    is_of_the_price = "close" in named and not any(claim.about.metric == "close" for claim in claims)
    return [_with(claim, basis="price") if is_of_the_price and _is_a_bare_return(claim) else claim for claim in claims]


def abouts_of(claim: Bound) -> list[About]:
    other = claim.minus if isinstance(claim, ValueClaim) else claim.other
    return [claim.about, *filter(None, [other])]


def _quoted(words: list[str]) -> str:
    return ", ".join(f'"{each[:40]}"' for each in words[:4])


def _unknown_words(text: str, spans: list[Span]) -> Iterator[str]:
    known = [span for span in spans if _is_heeded(span, text[span.start : span.end])]
    for word in re.finditer(r"[^\W_]+|[^\w\s.,;'’()-]", text):
        if word[0].lower() not in _GLUE and not any(each.start <= word.start() < each.end for each in known):
            yield word[0]


def _is_heeded(span: Span, words: str) -> bool:
    if not isinstance(span, Term):
        return isinstance(span, Mention | When | Figure)
    if "not" in span.cues:
        return bool(_DENIAL.fullmatch(words))
    return bool(span.metric or span.cues & _HEEDED or any(cue.startswith("currency:") for cue in span.cues))


def _check_bound(claim: Bound) -> None:
    if isinstance(claim, ValueClaim) and claim.doubt:
        raise refusal(claim.doubt)
    if isinstance(claim, Comparison) and not (claim.other or claim.rivals):
        raise refusal("It is not clear against what this is the most or the least.", "Name the other company.")
    for about in abouts_of(claim):
        if about.symbol in (None, UNKNOWN):
            raise refusal("It is not clear which company this is about.", "Give its symbol, such as KO.")
        if not about.metric:
            raise refusal("It is not clear what the figure measures.")
        if about.period == UNKNOWN:
            raise refusal("It is not clear which period this is about.")


def _unused(text: str, spans: list[Span], claims: list[Bound]) -> Iterator[Span]:
    """The spans that were read, and that no claim takes account of."""
    abouts = [about for claim in claims for about in abouts_of(claim)]
    symbols = {each for about in abouts for each in (about.symbol, about.benchmark)}
    symbols |= {rival for claim in claims if isinstance(claim, Comparison) for rival in claim.rivals}
    metrics = {each for about in abouts for each in _named_by(about.metric or "")}
    periods = {about.period for about in abouts}
    parts = [Span(*part.span()) for part in _PART.finditer(re.sub(r"(?<=\d), (?=\d{4})", "  ", text))]
    idle = [part for part in parts if not any(part.start <= claim.start < part.end for claim in claims)]
    for span in spans:
        if isinstance(span, Mention):
            is_used = span.symbol in symbols
        elif isinstance(span, When):
            is_used = span.period in periods
        elif isinstance(span, Figure):
            is_used = any(claim.start == span.start for claim in claims)
        elif isinstance(span, Term):
            is_idle = span.cues & _CLAIMING and any(part.start <= span.start < part.end for part in idle)
            is_ignored = "not" in span.cues and not any(claim.negated for claim in claims)
            is_used = metrics.issuperset(span.names) and not is_idle and not is_ignored
            is_used &= _currency_is_heeded(span, abouts)
        else:
            is_used = True
        if not is_used:
            yield span


def _currency_is_heeded(term: Term, abouts: list[About]) -> bool:
    named = {cue[9:] for cue in term.cues if cue.startswith("currency:")}
    return named <= {about.currency for about in abouts}


def _named_by(metric: str) -> set[str | None]:
    """The metrics whose words may stand for this one, as "revenue" does in "revenue grows 10%"."""
    if metric == ANY_RETURN or metric in catalogue.RETURNS:
        return {"close", *catalogue.RETURNS}
    entry = catalogue.metric(metric)
    return {entry.name, entry.follows}


def _is_a_bare_price(claim: Bound, spans: list[Span]) -> bool:
    """As in "AAPL is above $200", with no verb that could make it a move or a touch."""
    if not isinstance(claim, ValueClaim) or claim.about.metric or not isinstance(claim.value, Figure):
        return False
    moves = any(span.cues & {"rose", "fell"} for span in spans if isinstance(span, Term))
    return claim.value.unit == "money" and claim.value.step <= 1 and not moves


def _is_a_bare_return(claim: Bound) -> bool:
    return claim.about.metric == ANY_RETURN and not claim.about.basis


def _with(claim: Bound, **fields: Any) -> Bound:
    return replace(claim, about=claim.about._replace(**fields))
