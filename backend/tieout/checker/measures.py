"""What a figure measures."""

import re
from typing import cast

from tieout.checker.claims import ANY_RETURN
from tieout.checker.clauses import Clauses, Say
from tieout.domain import catalogue
from tieout.domain.catalogue import RETURNS
from tieout.english.spans import Figure, Mention, Term

_TO_ITS_METRIC = re.compile(r" (?:(?:in|on a|on|of|worth of) )?")
_ITS = (" its ", " the ", " their ")
_AT_ITS_WORST = re.compile(
    r"\bat (?:its|the|their) (?:worst|low\w*|deepest)|peak.to.trough|(?:peak|high) to (?:\w+ )?(?:trough|low)", re.I
)
_OF_EARNINGS = re.compile(r"\b(?:loss|lost|earn\w*|profit|income|eps|diluted)\b", re.I)
_AT_A_PRICE = re.compile(
    r"\b(?:end\w*|finish\w*|stood|sat|worth|cost|fetch\w*|went out|rose|fell|climbed|slid|went|trading|session)\b", re.I
)
_OF_REVENUE = re.compile(r" of (?:its |their |the )?(?:[\w'’ ]{0,30} )?(?:revenue|sales)")
_AS_A_SHARE = re.compile(r"\bas a (?:share|percent\w*|proportion|fraction) of (?:its )?(?:revenue|sales)")
_OF_A_FLOW = re.compile(r"\b(?:generat|produc|threw|throw|brought|provided|burn|operat|spen[dt]|return)", re.I)
_OF_OPERATIONS = re.compile(r"\boperat", re.I)


class Measures:
    def __init__(self, sentence: Clauses) -> None:
        self._in = sentence

    def named(self, place: int, figure: Figure | None = None) -> str | None:
        """Only one that the figure's unit could belong to."""
        span = self._in.spans[place]
        if not isinstance(span, Term):
            return None
        if span.metric:
            unit = catalogue.metric(span.metric).unit
            is_rate = unit in ("fraction", "points")
            fits = figure is None or figure.unit == "plain" or is_rate == (figure.unit != "money")
            return span.names[0] if fits and unit != "date" else None
        moved = "returns" in span.cues or (figure and span.cues & {"rose", "fell"} and not self._follows_a_rate(place))
        return ANY_RETURN if moved and (figure is None or figure.unit == "percent") else None

    def _follows_a_rate(self, place: int) -> bool:
        """In "its margin rose to 46%" the verb belongs to the metric."""
        noun = self.moved_by(place)
        return (
            noun is not None
            and catalogue.metric(self.named(noun) or "").unit in ("fraction", "points")
            and self.named(noun) not in RETURNS
        )

    def moved_by(self, verb: int) -> int | None:
        """The metric that a verb or noun of movement is about. Null for the share itself."""
        sentence = self._in
        if sentence.gap(verb) in (" in ", " in its ", " in annual ", " in quarterly ") and self._is_a_noun(verb + 1):
            return verb + 1
        leads_to_it = sentence.said(verb).endswith(" in") or re.match(
            r" (?:took|lifted|brought|pushed|left|sent|cut) ", sentence.tail(verb)
        )
        its_object = next(
            (each for each in sentence.own(verb, sentence.after(verb))[:2] if self._is_a_noun(each)), None
        )
        if its_object and sentence.gap(its_object) in (" ", " by ") and its_object + 1 in sentence.figures:
            return its_object  # "grew its revenue 40%"
        if leads_to_it and (nouns := list(filter(self._is_a_noun, sentence.after(verb)[:3]))):
            return nouns[0]
        for each in sentence.before(verb):
            span = sentence.spans[each]
            if self._is_a_noun(each):
                return each
            is_the_subject = isinstance(span, Mention) and not sentence.tail(each).startswith(("'", "’"))
            is_led = re.search(r"\b(?:at|for|of|from|than) (?:the )?$", sentence.lead(each))
            if (
                sentence.cue([each], "stock")
                or (is_the_subject and not is_led)
                or getattr(span, "metric", None) == "close"
            ):
                break
        return None

    def _is_a_noun(self, place: int) -> bool:
        span = self._in.spans[place]
        if not isinstance(span, Term) or not span.metric:
            return False
        entry = catalogue.metric(span.metric)
        return entry.unit != "date" and (
            entry.topic not in ("quote", "performance") or entry.name in ("volume", "annualized_volatility", "beta")
        )

    def count(self, place: int) -> str | None:
        """The metric that counts the event named here."""
        span = self._in.spans[place] if place < len(self._in.spans) else None
        is_an_event = isinstance(span, Term) and span.metric and catalogue.metric(span.metric).plural
        return f"{span.metric}_count" if is_an_event and isinstance(span, Term) else None

    def distance(self, place: int, figure: Figure) -> tuple[str, int] | None:
        """In "4% below its 50-day average", the metric and its sign."""
        sentence = self._in
        side = sentence.cue([place + 1], "above", "below") if sentence.gap(place) == " " else None
        level = next(
            (span for span in sentence.spans[place + 2 : place + 4] if isinstance(span, Term) and span.metric), None
        )
        if (
            side
            and level
            and figure.unit == "percent"
            and sentence.text[sentence.spans[place + 1].end : level.start] in _ITS
        ):
            name = catalogue.metric(level.names[0]).distance
            return (name, 1 if side == "above" else -1) if name else None
        return None

    def against_last_year(self, place: int, figure: Figure, is_doubtful: Say) -> tuple[str, int] | None:
        """In "6% above the previous year's", the metric's growth and its sign."""
        sentence = self._in
        side = (
            sentence.cue([place + 1], "above", "below")
            if sentence.gap(place) == " " and figure.unit == "percent"
            else None
        )
        noun = self.moved_by(place) if side and sentence.cue([place + 2], "year_before") else None
        name = None if noun is None or is_doubtful(noun) else self.growth_of(self.named(noun))
        return (name, 1 if side == "above" else -1) if name else None

    def source_of(self, place: int, figure: Figure) -> int | None:
        """The span that says what it measures."""
        sentence = self._in

        def first(places: list[int] | range) -> int | None:
            return next((each for each in places if self.named(each, figure)), None)

        if (listed := sentence.in_turn(place, self.named, of_each=True)) is not None:
            return listed
        own = place + 1 if _TO_ITS_METRIC.fullmatch(sentence.gap(place)) and self.named(place + 1, figure) else None
        before = first(sentence.before(place))
        # In "net income of $1bn on revenue of $5bn" the second name is the second figure's.
        if (
            own
            and sentence.gap(place) != " "
            and before is not None
            and re.match(r" (?:of|totall?ing|that) ", sentence.tail(own))
        ):
            own = None
        # In "$10,000 became $13,000" the word after the first figure is the second's.
        if own and sentence.gap(own) == " " and isinstance(sentence.spans[own + 1], Figure):
            own = own if self.named(own) == "invested_value" else None
        if own and (
            self.named(own, figure) != ANY_RETURN or before is None or sentence.clause[before] != sentence.clause[place]
        ):
            return own
        after = first(sentence.own(place, sentence.after(place)))
        is_far = before is None or sentence.clause[before] != sentence.clause[place]
        ends_the_clause = after is not None and not (
            sentence.gap(after) in (" ", " of ") and after + 1 in sentence.figures
        )
        if is_far and ends_the_clause:
            return after
        if before is not None and self.named(before, figure) == ANY_RETURN and sentence.cue([before], "returns"):
            # In "volatility moved to 30%" and "its gross margin performance" the metric's own name counts.
            return next(
                (
                    each
                    for each in sentence.own(place, sentence.before(place))
                    if self.named(each, figure) not in (None, ANY_RETURN)
                ),
                before,
            )
        return before if before is not None else first(sentence.after(place)) if len(sentence.figures) <= 2 else None

    def of(self, place: int, figure: Figure) -> str | None:
        sentence = self._in
        if figure.unit == "plain" and sentence.gap(place) == " " and (count := self.count(place + 1)):
            return count
        source = self.source_of(place, figure)
        name = None if source is None else self.named(source, figure)
        if name == "invested_value" and source == place + 1 and source + 1 in sentence.figures:
            return "amount_invested"
        if figure.unit == "money":
            return self._of_a_sum(place, name)
        if figure.unit == "plain" and not name and re.search(r"\d[.,]\d", sentence.said(place)) and figure.step <= 1:
            return self._of_a_sum(place, None)
        if figure.unit != "percent":
            return name
        if _OF_REVENUE.match(sentence.tail(place)) or sentence.holds(_AS_A_SHARE):
            return self._share_of_revenue(place)
        if name in (None, ANY_RETURN, "below_high", "total_return") and sentence.holds(_AT_ITS_WORST):
            return "max_drawdown"
        if (
            source is not None
            and (name == ANY_RETURN or name == "cagr")
            and (noun := self.moved_by(source)) is not None
        ):
            return self.growth_of(self.named(noun)) if name == ANY_RETURN and not self._is_yearly(place) else None
        if name in (ANY_RETURN, "total_return") and self._is_yearly(place):
            return "cagr"
        is_a_race = sentence.cue(sentence.everywhere[:80], "better", "worse", "stock")
        return name or (
            ANY_RETURN
            if is_a_race
            and not any(map(self._is_a_noun, sentence.everywhere[:80]))
            and not sentence.tail(place).startswith(" of ")
            else None
        )

    def _share_of_revenue(self, place: int) -> str | None:
        nouns = [name for each in (*self._in.before(place), *self._in.after(place)) if (name := self.named(each))]
        ratios = {
            each.inputs[0]: each.name
            for each in catalogue.metrics().values()
            if each.inputs[1:] == ["revenue"] and each.method == "ratio"
        }
        return next((ratios.get(name, name) for name in nouns if name in (*ratios, *ratios.values())), None)

    @staticmethod
    def growth_of(name: str | None) -> str | None:
        return f"{name}_growth" if name and catalogue.metric(name).grows else None

    def _is_yearly(self, place: int) -> bool:
        sentence = self._in
        near = (*sentence.own(place, sentence.after(place))[:1], *sentence.own(place, sentence.before(place))[:2])
        if sentence.cue([0], "per_year") and sentence.gap(0).startswith(","):
            return True  # "Annualized, it returned"
        return bool(sentence.cue(near, "per_year")) and not sentence.lead(near[0]).endswith("quite ")

    def _of_a_sum(self, place: int, name: str | None) -> str | None:
        sentence = self._in
        figure = cast(Figure, sentence.spans[place])
        is_per_share = abs(figure.value) < 1e5 and sentence.cue(sentence.everywhere, "per_share")
        is_earned = re.search(
            r"\b(?:earned|earning|lost|a loss of|earnings of|earnings were)\b(?: \w+){0,2} $", sentence.lead(place)
        )
        is_earned = is_earned or re.match(" in the (?:black|red)", sentence.tail(place))
        if is_earned and not sentence.first(sentence.own(place, sentence.after(place))[:1], self.named):
            name = "net_income" if name in (None, "revenue") else name
        if name == "cash" and sentence.holds(_OF_A_FLOW):
            return "operating_cash_flow" if sentence.holds(_OF_OPERATIONS) else None
        if name and not (is_per_share and catalogue.metric(name).unit == "money"):
            return name
        if is_per_share and sentence.holds(_OF_EARNINGS):
            return "eps_diluted" if name in (None, "net_income") else None
        is_a_level = is_per_share or re.search(r"\b(?:at|to|from) (?:[\w-]+ ){0,2}$", sentence.lead(place))
        return "close" if not name and is_a_level and figure.value < 1e6 and sentence.holds(_AT_A_PRICE) else None
