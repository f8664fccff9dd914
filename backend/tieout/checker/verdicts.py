"""Holds claims against the evidence, and says which reading held, or what is right and where the slip may lie."""

from collections.abc import Mapping

from tieout.checker.claims import ANY_RETURN, About, Comparison, LabelClaim, Settled, TextClaim, Unread, ValueClaim
from tieout.checker.corrections import correction
from tieout.checker.evidence import TIMELESS, Evidence
from tieout.checker.labels import SLOTS
from tieout.checker.readings import readings, unclear
from tieout.checker.tolerance import holds, unit_fits
from tieout.domain import catalogue, fiscal
from tieout.domain.checks import Claim, Verdict
from tieout.domain.display import show
from tieout.domain.facts import Fact, with_inputs
from tieout.domain.period import Period
from tieout.english.spans import Figure

Finding = tuple[Verdict, list[Fact], str]
MOST_SLIPS = 400
INEXACT = ("derived", "from_a_note")  # remarks on figures that the company may state otherwise


class Judge:
    def __init__(self, text: str, evidence: Evidence, gaps: Mapping[About, str] | None = None) -> None:
        """`gaps` say why a query gave no fact. They come with other people's text, whose facts were fetched for it."""
        self._text = text
        self._evidence, self._gaps, self._is_foreign = evidence, gaps or {}, gaps is not None

    def __call__(self, claim: TextClaim) -> Claim:
        if isinstance(claim, Settled):
            span = (claim.start, claim.end)
            return Claim(
                text=self._text[slice(*span)],
                span=span,
                verdict=claim.verdict,
                fact_ids=list(claim.fact_ids),
                reason=claim.reason,
            )
        verdict, facts, reason = self._finding(claim)
        if verdict == "contradicted" and self._is_foreign and self._are_inexact(facts):
            verdict, reason = "unchecked", f"The company's own figure is not at hand. As worked out, {reason}"
        span, words, ids = (claim.start, claim.end), self._text[claim.start : claim.end], [fact.id for fact in facts]
        right = None
        if verdict == "contradicted" and isinstance(claim, ValueClaim) and not claim.minus:
            right = correction(claim, words, facts[0])
        return Claim(text=words, span=span, verdict=verdict, fact_ids=ids, reason=reason, correction=right)

    def _are_inexact(self, facts: list[Fact]) -> bool:
        rested_on = with_inputs([fact.id for fact in facts], {fact.id: fact for fact in self._evidence.all})
        return any(each.params.get("remark") in INEXACT for each in rested_on)

    def _finding(self, claim: ValueClaim | Comparison | LabelClaim | Unread) -> Finding:
        if isinstance(claim, LabelClaim):
            facts = [fact for fact in self._evidence.all if claim.label in map(fact.params.get, SLOTS)]
            if claim.metric and not any(fact.params.get("metric", claim.metric) == claim.metric for fact in facts):
                return "unchecked", [], "That level was set for another metric."
            return "supported", facts[:1], "It is a term under which the facts were worked out."
        if isinstance(claim, Unread):
            return "unchecked", [], "This seems to compare or to claim something, and was not understood."
        other, doubt = (claim.other, None) if isinstance(claim, Comparison) else (claim.minus, claim.doubt)
        if reason := doubt or unclear(claim.about) or (other and unclear(other)):
            return "unchecked", [], reason
        if self._is_foreign and claim.about.metric == "correlation" and not claim.about.benchmark:
            return "unchecked", [], "It is not clear with what this is correlated."
        if isinstance(claim, Comparison):
            return self._comparison(claim)
        return self._difference(claim, claim.minus) if claim.minus else self._value(claim)

    def _readings(self, about: About) -> list[About]:
        return readings(about, self._is_foreign)

    def _no_fact(self, about: About) -> Finding:
        gaps = (self._gaps.get(each._replace(label=None, unit=None)) for each in self._readings(about))
        label = "return" if about.metric == ANY_RETURN else catalogue.metric(about.metric or "").label
        cause = next(filter(None, gaps), "")
        return "unchecked", [], f"There is no fact for {about.symbol}'s {label} ({about.period}). {cause}".strip()

    def _value(self, claim: ValueClaim) -> Finding:
        ways = self._readings(claim.about)
        if isinstance(claim.value, Figure) and claim.value.among:
            ranks = self._evidence.facts(claim.about._replace(metric="peer_rank"))
            facts = [fact for fact in ranks if fact.params["metric"] in [way.metric for way in ways]]
        else:
            facts = [fact for way in ways for fact in self._evidence.facts(way)]
        if not facts:
            return self._no_fact(claim.about)
        if claim.negated and claim.hedge not in ("above", "below") and not claim.bounds:
            return "unchecked", [], "A figure in a denial is not checked."
        if fact := next((fact for fact in facts if holds(claim, fact) != claim.negated), None):
            return "supported", [fact], f"{said(fact)}."
        if (
            self._is_foreign
            and isinstance(claim.value, Figure)
            and not claim.bounds
            and _is_another_thing(claim.value, facts[0])
        ):
            return "unchecked", [], f"Its unit is not that of {catalogue.metric(facts[0].metric).label}."
        if self._is_foreign and claim.is_shaky:
            return (
                "unchecked",
                [],
                f"It may be meant otherwise than it was read, and as read it is not so: {said(facts[0])}.",
            )
        rates = self._evidence.by_subject.get((facts[0].symbol, "risk_free_rate"), [])
        if self._is_foreign and any(rate.kind == "assumption" and rate.id in facts[0].inputs for rate in rates):
            return "unchecked", [], f"No risk-free rate is at hand. With none, {said(facts[0])}."
        if self._is_foreign and self._lacks_its_own_reading(claim, facts[0]):
            return self._no_fact(claim.about)
        return "contradicted", facts[:1], f"{said(facts[0])}. {self._slip(claim, facts)}".strip()

    def _lacks_its_own_reading(self, claim: ValueClaim, found: Fact) -> bool:
        """A second reading can bear a figure out, and cannot alone refute it."""
        is_named = claim.about.metric != ANY_RETURN and found.metric != "day_return"
        return is_named and not self._evidence.facts(self._readings(claim.about)[0])

    def _slip(self, claim: ValueClaim, facts: list[Fact]) -> str:
        right, figure = facts[0], claim.value
        if claim.hedge or claim.bounds or not isinstance(figure, Figure):
            return ""
        for scale, words in (
            (-1, "The sign is"),
            (1e3, "The scale is"),
            (1e-3, "The scale is"),
            (1e-2, "The scale is"),
        ):
            if any(
                holds(claim, fact.model_copy(update={"value": fact.number * scale}))
                for fact in facts
                if abs(fact.number * scale) > figure.step
            ):
                return f"{words} wrong."
        near = self._evidence.near(right)[:MOST_SLIPS]
        slip = next((fact for fact in near if fact not in facts and holds(claim, fact)), None)
        if not slip:
            return ""
        if slip.symbol != right.symbol:
            return f"That is {self._evidence.names.get(slip.symbol, slip.symbol)}'s figure: {said(slip)}."
        if slip.metric in {fact.metric for fact in facts}:
            own = fiscal.name_of(str(slip.params.get("fiscal", ""))) or Period(slip.period).value or "other period's"
            return f"That is the {own} figure: {said(slip)}."
        return f"That is its {catalogue.metric(slip.metric).label}: {said(slip)}."

    def _difference(self, claim: ValueClaim, minus: About) -> Finding:
        finding = self._no_fact(claim.about)
        for way in self._readings(claim.about)[:2]:
            pair = [*self._evidence.facts(way)[:1], *self._evidence.facts(minus._replace(metric=way.metric))[:1]]
            if len(pair) == 2 and pair[0].currency == pair[1].currency:
                unit = "points" if pair[0].unit == "fraction" else pair[0].unit
                gap = pair[0].model_copy(
                    update={"metric": "excess_return", "unit": unit, "value": pair[0].number - pair[1].number}
                )
                reason = f"{said(pair[0])}; {said(pair[1])}; the difference is {show(gap)}."
                if holds(claim, gap):
                    return "supported", pair, reason
                finding = finding if finding[1] else ("contradicted", pair, reason)
        return finding

    def _comparison(self, claim: Comparison) -> Finding:
        finding = self._no_fact(claim.about)
        if self._is_foreign and not claim.other and not claim.rivals:
            return "unchecked", [], "It is not clear against what this is the most or the least."
        for way in self._readings(claim.about)[: 3 if claim.about.metric == ANY_RETURN else 1]:
            own = next(iter(self._evidence.facts(way)), None)
            others = self._rivals(claim, way, own) if own else []
            if (
                own
                and others
                and own not in others
                and own.unit != "date"
                and all(own.currency == each.currency for each in others)
            ):
                true = all(_stands(claim, own, other) for other in others) != claim.negated
                reason = "; ".join(said(fact) for fact in (own, *others[:4])) + "."
                if true or finding[0] == "unchecked":
                    finding = ("supported" if true else "contradicted", [own, *others], reason)
                if true:
                    break
        return finding

    def _rivals(self, claim: Comparison, way: About, own: Fact) -> list[Fact]:
        """None, unless there is a fact for each that the text names."""
        evidence = self._evidence
        if claim.other or (claim.rivals and self._is_foreign):
            named = [claim.other._replace(metric=way.metric, basis=way.basis)] if claim.other else []
            found = [
                evidence.facts(each)[:1] for each in (*named, *(way._replace(symbol=each) for each in claim.rivals))
            ]
            return [each[0] for each in found] if all(found) else []
        if claim.among == "periods":
            return [fact for fact in evidence.by_subject[own.symbol, own.metric] if fact is not own]
        symbols = [symbol for symbol, metric in evidence.by_subject if metric == own.metric and symbol != own.symbol]
        return [fact for symbol in symbols for fact in evidence.facts(way._replace(symbol=symbol))[:1]]


def _is_another_thing(figure: Figure, fact: Fact) -> bool:
    """A sum in another currency may be converted, and a bare number may count anything."""
    is_bare = figure.unit == "plain" and (
        fact.unit == "money" or (fact.unit == "price" and fact.currency and figure.step >= 1)
    )
    is_per_share = fact.unit == "money" and abs(figure.value) < 1_000 < abs(fact.number) / 1_000
    return bool(is_bare) or is_per_share or not unit_fits(figure, fact)


def _stands(claim: Comparison, own: Fact, other: Fact) -> bool:
    metric = catalogue.metric(own.metric)
    difference = metric.size(own.number) - metric.size(other.number)
    if claim.relation == "level":
        return show(own) == show(other)
    best = metric.better == "highest"
    wants_higher = {"more": True, "less": False, "better": best, "worse": not best}[claim.relation]
    return claim.other is None if difference == 0 else (difference > 0) == wants_higher


def said(fact: Fact) -> str:
    days = "" if fact.metric in TIMELESS else f" from {fact.start} to {fact.end}" if fact.start else f" on {fact.end}"
    label = " ".join(filter(None, [catalogue.metric(fact.metric).label, str(fact.params.get("of", ""))]))
    against = f" against {fact.params['benchmark']}" if "benchmark" in fact.params else ""
    return f"{fact.symbol}'s {label}{against}{days} is {show(fact)}"
