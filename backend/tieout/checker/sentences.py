"""Binds each figure in a sentence to a company, a metric, a period and a direction, by where the words stand."""

import re
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import cast, get_args

from tieout.checker.claims import ANY_RETURN, About, Comparison, Hedge, LabelClaim, TextClaim, ValueClaim, year_before
from tieout.checker.clauses import Clauses
from tieout.checker.doubts import Doubts
from tieout.checker.measures import Measures
from tieout.checker.signs import direction
from tieout.checker.subjects import Subjects
from tieout.checker.times import Times
from tieout.domain import catalogue
from tieout.domain.period import Period
from tieout.english.spans import Figure, Label, Span, Term, When

MOST_SPANS = 300
_BY = re.compile(r" (?:by )?(?:(?:about|roughly|nearly|almost|some|more than|around|over) )?")
_OF_A_SUM = ("amount_invested", "invested_value")
# When a sum was put in and when it was valued, and which high is meant.
_SELDOM_PLAIN = (*_OF_A_SUM, "below_high")
# The move may be of a part of the period named.
_OF_A_MOMENT = re.compile(
    r"\b(?:as much as|at one (?:point|stage)|intraday|after[- ]hours|pre-?market|in (?:a|one) (?:single )?(?:day"
    r"|week|session)"
    r"|(?:after|following|on) (?:its |the )?(?:earnings|results|news|report|announcement))\b",
    re.I,
)
_A_LOSS_ITSELF = re.compile("los[st]|losing")


class Sentence(Clauses):
    def __init__(self, text: str, whole: Span, spans: list[Span], today: date) -> None:
        spans, self._beyond = spans[:MOST_SPANS], spans[MOST_SPANS:]
        super().__init__(text, whole, spans)
        self.measures, self.subjects = Measures(self), Subjects(self)
        self.doubts = Doubts(self, self.measures)
        # A day that is itself claimed, and its metric.
        self._dated = {
            place: metric
            for place, span in enumerate(spans)
            if place
            and isinstance(span, When)
            and Period(span.period).form == "on"
            and (metric := self._date_metric(place))
        }
        self.times = Times(self, set(self._dated), today)
        self._basis = {"with_dividends": "total", "without_dividends": "price"}.get(
            self.cue(self.everywhere, "with_dividends", "without_dividends") or ""
        )
        terms = (span for span in spans if isinstance(span, Term) and text.endswith(" in ", 0, span.start))
        self._currency = next((cue[9:] for term in terms for cue in term.cues if cue.startswith("currency:")), None)

    @cached_property
    def topic(self) -> About:
        """What the sentence as a whole is about."""
        named = (span.names[0] for span in self.spans if isinstance(span, Term) and span.metric)
        subjects = self.subjects
        return About(
            self.first(self.figures[:1], subjects.of)
            or self.first(self.everywhere, subjects.subject)
            or self.first(self.everywhere, subjects.symbol),
            next(named, None) or (ANY_RETURN if self.cue(self.everywhere, "returns") else None),
            self.first(self.everywhere, self.times.period),
            self.first(self.everywhere, subjects.benchmark),
            self._basis,
            self._currency,
            self.first(self.everywhere, self._label),
            self.first(self.everywhere, self._second_label),
        )

    def claims(self, context: About) -> list[TextClaim]:
        """Those of figures and dates. comparisons.py has those that hold none."""
        found: list[TextClaim] = [
            ValueClaim(span.start, span.end, About(), span, doubt="Its sentence is too long to be read.")
            for span in self._beyond
            if isinstance(span, Figure)
        ]
        told = set[object]()
        for place, span in enumerate(self.spans):
            if isinstance(span, Figure):
                claim = self.figure_claim(place, context)
                # Two figures for one thing mean that one of them was misread.
                claim = replace(claim, is_shaky=True) if (key := (claim.about, claim.minus)) in told else claim
                found += self.for_each_listed(place, claim)
                told.add(key)
            elif isinstance(span, When) and place in self._dated:
                about = self.about(place - 1, self._dated[place]).within(context)._replace(basis=None)
                found.append(ValueClaim(span.start, span.end, about, Period(span.period).day))
            elif isinstance(span, Label) and any(map(str.isdigit, span.text)):
                found.append(
                    LabelClaim(
                        span.start,
                        span.end,
                        span.text,
                        self.measures.named(place - 1) if self.gap(place - 1) == " " else None,
                    )
                )
            elif (count := self.measures.count(place)) and self.text.endswith((" no ", "No "), 0, span.start):
                none = Figure(span.start - 3, span.start - 1, 0, 1, "plain")
                found.append(ValueClaim(none.start, span.end, self.about(place, count).within(context), none))
        return found

    def for_each_listed(self, place: int, claim: TextClaim) -> list[TextClaim]:
        if not isinstance(claim, ValueClaim | Comparison) or claim.about.benchmark:
            return [claim]
        if isinstance(claim, Comparison) and claim.rivals:
            return [claim]
        other = claim.other if isinstance(claim, Comparison) else claim.minus
        fellows = (
            self.subjects.fellows(place, claim.about.symbol) if not other or other.symbol != claim.about.symbol else []
        )
        return [*(replace(claim, about=claim.about._replace(symbol=each)) for each in fellows), claim]

    def about(self, place: int, metric: str | None) -> About:
        relative = metric not in (None, ANY_RETURN) and catalogue.metric(metric or "").relative
        benchmark = self.subjects.benchmark
        return About(
            symbol=self.subjects.of(place),
            metric=metric,
            period=self.times.of(place, metric),
            benchmark=(self.first(self.after(place)[:2], benchmark) or self.nearest(place, benchmark))
            if relative
            else None,
            basis=self._basis,
            currency=self._currency,
            label=self._own_label(place),
            second_label=self.nearest(place, self._second_label),
            amount=cast(Figure, self.spans[self.figures[0]]).value if metric in _OF_A_SUM and self.figures else None,
        )

    def _label(self, place: int) -> str | None:
        return span.text if isinstance(span := self.spans[place], Label) and span.slot == "of" else None

    def _second_label(self, place: int) -> str | None:
        return span.text if isinstance(span := self.spans[place], Label) and span.slot != "of" else None

    def _own_label(self, place: int) -> str | None:
        """In "3 gaps up of at least 5%" and "40% in Energy" it follows; else it is the nearest before."""
        for each in range(place, min(place + 2, len(self.spans) - 1)):
            if self.gap(each) not in (" ", " in ", " for ", " in the ") or isinstance(self.spans[each + 1], Figure):
                break
            if label := self._label(each + 1):
                return label
        return self.nearest(place, self._label)

    def figure_claim(self, place: int, context: About) -> ValueClaim:
        figure = cast(Figure, self.spans[place])
        if figure.unit == "points" and figure.value > 2 and self.lead(place).endswith(("at ", "to ", "was ")):
            figure = replace(figure, unit="plain", value=figure.value * 100, step=figure.step * 100)  # an index's level
        elif figure.unit == "points" and re.search(r"\d0 ?b", self.said(place)):
            figure = replace(figure, step=figure.step * 10)  # basis points are rounded to tens
        distance = self.measures.distance(place, figure) or self.measures.against_last_year(
            place, figure, self.doubts.of_term
        )
        about = self.about(place, distance[0] if distance else self.measures.of(place, figure)).within(context)
        hedge = self.cue([place - 1], *get_args(Hedge)) if self.gap(place - 1) in (" ", " a ") else None
        claim = ValueClaim(
            figure.start,
            figure.end,
            about,
            figure,
            distance[1] if distance else direction(self, self.measures, place, about.metric),
            cast(Hedge | None, hedge or ("about" if self.lead(place).endswith(("~", "≈")) else None)),
            self.is_denied(place),
            is_shaky=about.metric in _SELDOM_PLAIN or (about.metric == ANY_RETURN and self.holds(_OF_A_MOMENT)),
            doubt=self.doubts.of_figure(place, figure, about.metric),
        )
        is_a_level = about.metric and about.metric != ANY_RETURN and not catalogue.metric(about.metric).signed
        if difference := self._as_a_difference(place, claim, context):
            return difference
        if is_a_level and self.times.looks_back(place):
            is_filed = catalogue.metric(about.metric or "").is_filed
            return replace(claim, about=about._replace(period=year_before(about.period) if is_filed else None))
        return claim

    def _as_a_difference(self, place: int, claim: ValueClaim, context: About) -> ValueClaim | None:
        """ "Beat it by 5 points" is against the other company, and "rose $2bn" against the year before."""
        figure, about = cast(Figure, claim.value), claim.about
        verbs = (
            each for each in self.own(place, self.before(place)) if self.cue([each], "rose", "fell", "better", "worse")
        )
        verb = next(verbs, None)
        if (
            verb is None
            or figure.unit == "plain"
            or (about.metric and about.metric != ANY_RETURN and catalogue.metric(about.metric).unit == "points")
        ):
            return None
        is_by = re.search(r"\bby (?:\w+ ){0,2}$", self.lead(place))
        rival = self.first(range(verb + 1, place), self.subjects.symbol)
        if self.cue([verb], "better", "worse") and is_by:
            metric = about.metric or ANY_RETURN
            own = about._replace(
                metric=metric, symbol=self.first(self.before(verb), self.subjects.subject) or context.symbol
            )
            sign = 1 if self.cue([verb], "better") else -1
            doubt = None if rival and figure.unit != "percent" else "It is not clear what this margin is a share of."
            return replace(
                claim, about=own, minus=own._replace(symbol=rival), direction=sign, doubt=claim.doubt or doubt
            )
        noun = self.measures.moved_by(verb) if self.cue([verb], "rose", "fell") else None
        name = about.metric if noun is None else self.measures.named(noun)
        is_a_step = _BY.fullmatch(self.text, self.spans[verb].end, figure.start) and self.cue([verb], "rose", "fell")
        if not is_a_step or not name or name == ANY_RETURN or _A_LOSS_ITSELF.fullmatch(self.said(verb)):
            return None
        entry = catalogue.metric(name)
        if entry.signed or entry.by_size or (figure.unit == "percent" and entry.unit != "fraction"):
            return None
        if not entry.is_filed or figure.unit == "percent":
            return replace(claim, doubt="It is not clear from what this change is counted.")
        own = about._replace(metric=name)
        sign = 1 if self.cue([verb], "rose") else -1
        return replace(claim, about=own, minus=own._replace(period=year_before(own.period)), direction=sign)

    def _date_metric(self, place: int) -> str | None:
        before = self.spans[place - 1]
        if self.gap(place - 1) not in (" ", " on ", " dated ", " is ", " was ", " of "):
            return None
        if isinstance(before, Term) and before.metric and catalogue.metric(before.metric).unit == "date":
            return before.metric
        metric = self.measures.of(place - 1, before) if isinstance(before, Figure) else None
        return catalogue.metric(metric).dated_by if metric and metric != ANY_RETURN else None
