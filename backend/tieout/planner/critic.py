"""The critic's rule pass: holds a request against what the reader finds in the question.

It corrects only where the question is unambiguous. Elsewhere it warns or asks, because a model will often be right
where the reader is weak.
"""

import re
from dataclasses import dataclass
from typing import Literal

from tieout.domain import catalogue, periods
from tieout.domain.display import listed, named
from tieout.domain.errors import InvalidRequest
from tieout.domain.request import AnalysisRequest
from tieout.english import directory
from tieout.english.spans import Mention, Unplaced, When
from tieout.english.words import lexicon, name_key, split
from tieout.planner.company import DATED_TOPICS
from tieout.planner.mock import WINDOW_TOPICS
from tieout.planner.question import Question
from tieout.planner.settle import set_periods, settling
from tieout.planner.subjects import THE_MARKET, find_subjects

# Refusals that rest on plain words, and that a model must not talk its way past.
_FIRM_REASONS = frozenset(
    {
        "options",
        "intraday",
        "order",
        "segments",
        "future_window",
        "reversed_window",
        "no_such_date",
    }
)
_OF_A_NAME = ("unknown_name", "ambiguous_name", "not_listed")
_SHIFTS_A_WINDOW = re.compile(
    r"\b(?:before|after|until|prior|following|except|first|early|late|mid|half|not|ago|later)\b", re.I
)


@dataclass(frozen=True)
class Finding:
    action: Literal["corrected", "asked", "warned"]
    text: str


def review(request: AnalysisRequest, question: Question, by_rules: AnalysisRequest) -> list[Finding]:
    """Changes `request` in place. `by_rules` is the mock planner's plan of the same question."""
    critic = _Critic(request, question, by_rules)
    with settling(request, question.held):
        critic.check_outcome()
        if request.outcome == "answer":
            critic.check_companies()
            critic.check_topics()
            critic.check_windows()
    if request.outcome == "answer":
        request.notes += [finding.text for finding in critic.findings]
    return critic.findings


class _Critic:
    def __init__(self, request: AnalysisRequest, question: Question, by_rules: AnalysisRequest) -> None:
        self.request, self.question, self.by_rules = request, question, by_rules
        self.subjects = find_subjects(question)
        self.unread = list(question.unread())
        self.unplaced = question.reading.all(Unplaced)
        self.all_read = not self.unread and not self.unplaced
        self.findings: list[Finding] = []

    def _adopt_the_rules_plan(self, finding: Finding) -> None:
        for name, value in self.by_rules.model_copy(deep=True):
            setattr(self.request, name, value)
        self.findings.append(finding)

    def _named(self, symbols: list[str]) -> str:
        return listed([named(self.question.held.name_of(symbol), symbol) for symbol in symbols])

    def check_outcome(self) -> None:
        request, by_rules = self.request, self.by_rules
        if request.outcome == "answer" and by_rules.outcome != "answer":
            name_dropped = by_rules.reason in _OF_A_NAME and set(request.tickers) <= set(self.subjects.symbols)
            made_up = by_rules.reason in ("no_subject", "off_topic") and self.all_read and request.tickers
            if by_rules.reason in _FIRM_REASONS or name_dropped or made_up:
                self._adopt_the_rules_plan(Finding("asked", by_rules.message or ""))
        elif request.outcome != "answer" and by_rules.outcome == "answer" and self.all_read:
            self._adopt_the_rules_plan(
                Finding("corrected", "The model gave no usable plan for a plain question, so the rules planned it.")
            )

    def check_companies(self) -> None:
        request = self.request
        expected = self.by_rules.tickers or self.subjects.symbols
        dropped = [symbol for symbol in expected if not any(self._is_same(symbol, other) for other in request.tickers)]
        added = [symbol for symbol in request.tickers if not any(self._is_same(other, symbol) for other in expected)]
        put_back = [symbol for symbol in dropped if self._is_surely_meant(symbol)]
        taken_out = [symbol for symbol in added if symbol in self.subjects.excluded or not self._could_be_meant(symbol)]
        if put_back or taken_out:
            kept = [symbol for symbol in (*request.tickers, *put_back) if symbol not in taken_out]
            request.tickers = sorted(
                kept, key=lambda symbol: expected.index(symbol) if symbol in expected else len(expected)
            )
        remarks: list[tuple[list[str], Literal["corrected", "warned"], str]] = [
            (put_back, "corrected", "The plan left out {}, which the question names; corrected."),
            (taken_out, "corrected", "The plan took in {}, which the question does not ask about; corrected."),
            (
                [each for each in dropped if each not in put_back],
                "warned",
                "The question may also mean {}, which this leaves out.",
            ),
            (
                [each for each in added if each not in taken_out],
                "warned",
                "The model took the question to mean {}; check that it does.",
            ),
        ]
        self.findings += [
            Finding(action, text.format(self._named(symbols))) for symbols, action, text in remarks if symbols
        ]
        if not request.tickers and "macro" not in request.topics and self.by_rules.outcome != "answer":
            self._adopt_the_rules_plan(Finding("asked", self.by_rules.message or ""))

    def _mention_of(self, symbol: str) -> Mention | None:
        return next((mention for mention in self.subjects.mentions if mention.symbol == symbol), None)

    def _is_same(self, expected: str, planned: str) -> bool:
        """Another listing of the issuer will do, unless the question gave the ticker."""
        mention = self._mention_of(expected)
        if expected == planned or (expected == THE_MARKET and planned == "SPY" and not mention):
            return True
        said = self.question.said(mention) if mention else ""
        ours, theirs = (name_key(self.question.held.name_of(symbol)) for symbol in (expected, planned))
        if said.upper().lstrip("$").replace(".", "-") == expected.replace(".", "-") and name_key(said) != ours:
            return False
        # Of a home listing or a receipt that the directory lacks, nothing shows whose it is.
        is_abroad = "." in planned or (len(planned) == 5 and planned.endswith(("Y", "F")))
        if is_abroad and not directory.entry(planned):
            return mention is not None
        is_kin = is_abroad or "." in expected or planned.startswith(expected)
        return ours == theirs or (
            is_kin and (ours[:5] == theirs[:5] or directory.named(theirs) == directory.named(ours))
        )

    def _is_surely_meant(self, symbol: str) -> bool:
        mention = self._mention_of(symbol)
        if mention is None:
            return self.all_read
        said = self.question.said(mention)
        plain = said.lower() not in lexicon().english or (said[0].isupper() and said.lower() not in lexicon().function)
        # A planned company that begins with the same word is another reading of this name, and no omission.
        has_rival = any(
            self._is_echoed(other, said) for other in self.request.tickers if other not in self.subjects.symbols
        )
        neighbours = (self.question.before(mention), self.question.after(mention))
        in_a_list = any(
            isinstance(span, Mention) and re.fullmatch(r",? (?:and |or |& )?", gap) for span, gap in neighbours
        )
        alone = len(self.subjects.symbols) == 1 and not self.unplaced
        is_clear = self.all_read or ((in_a_list or alone) and not self.question.has("except"))
        return plain and is_clear and not mention.note and not has_rival

    def _is_echoed(self, symbol: str, text: str) -> bool:
        """Its ticker, or the first word of its name, stands in the text, and was not read as that very ticker's."""
        first = next((word.low for word in split(self.question.held.name_of(symbol))), "")
        words = {word.low for word in split(text)}
        return symbol.lower() in words or (first in words and text.upper() not in self.subjects.symbols)

    def _could_be_meant(self, symbol: str) -> bool:
        """By words that the reader did not understand, as "the iPhone maker" means Apple, or understood otherwise."""
        is_twin = any(self.question.held.name_of(symbol) == mention.name for mention in self.subjects.mentions)
        echoed = self._is_echoed(symbol, self.question.text) and not is_twin
        return not self.all_read or echoed or "peers" in self.by_rules.topics

    def check_topics(self) -> None:
        request, wanted = self.request, self.by_rules.topics
        if request.topics == ["quote"] and not all(map(periods.is_day, [*request.periods, *self.by_rules.periods])):
            request.topics = ["performance"]  # a quote has no window
        stated = {*self.question.named("topic"), *(catalogue.metric(name).topic for name in self.question.metrics)}
        if self.all_read and stated and wanted and not set(wanted) & set(request.topics):
            text = (
                f"The plan was about {listed(list(request.topics))}, and the question asks for "
                f"{listed(list(wanted))}; corrected."
            )
            self.findings.append(Finding("corrected", text))
            request.topics = list(wanted)
        elif set(request.topics) < set(wanted) == {"technicals", "events"}:
            request.topics = list(wanted)  # a cross is both
        elif missing := [str(topic) for topic in wanted if topic in stated - {"quote", "performance", *request.topics}]:
            self.findings.append(
                Finding("warned", f"The question may also ask for {listed(missing)}, which this leaves out.")
            )

    def check_windows(self) -> None:
        request, by_rules, as_of = self.request, self.by_rules, self.question.today
        is_dated = DATED_TOPICS & set(request.topics) & set(by_rules.topics) and not by_rules.start_date
        if not WINDOW_TOPICS & set(request.topics) or (is_dated and request.topics == by_rules.topics):
            return set_periods(request, by_rules.periods if is_dated else [], of_prices=False)
        comparable = by_rules.outcome == "answer" and WINDOW_TOPICS & set(by_rules.topics)
        stated = [
            span for span in self.question.reading.all(When) if span.role == "window" and span.period != periods.LATEST
        ]
        expected = (
            by_rules.periods
            if comparable
            else [span.period for span in stated if _resolves(span.period, self.question)]
        )

        def days(windows: list[str]) -> set[object]:
            return {(each.start, each.end) for each in (periods.resolve(window, as_of) for window in windows)}

        is_their_span = (
            comparable and days(request.periods) == {(by_rules.start_date, by_rules.end_date)} and len(expected) > 2
        )
        if (
            is_their_span
            or (expected == ["max"] and not request.periods)
            or days(expected) == days(request.periods)
            or (not expected and days(request.periods) == days([periods.DEFAULT_PERIOD]))
        ):
            # The same days. The reader knows whether they were named in whole months, or named at all.
            return set_periods(request, expected)
        planned, read = (
            listed([periods.describe(each, as_of) for each in windows[:4]]) or "with no window"
            for windows in (request.periods, expected)
        )
        if (comparable or (expected and not self.question.has("invest"))) and self._is_plain(stated):
            set_periods(request, expected)
            return self.findings.append(
                Finding("corrected", f'The plan said "{planned}", and the question says "{read}"; corrected.')
            )
        return self.findings.append(
            Finding("warned", f'The dates were taken as "{planned}"; check that this is what you meant.')
        )

    def _is_plain(self, stated: list[When]) -> bool:
        """Nothing beside a period, or in the place of one, could change what it means."""
        if not stated:
            return self.all_read and not self.question.has("vague_period")
        if any(span.kind == "period" for span in self.unplaced) or self.question.has("vague_period"):
            return False
        for span in stated:
            beside = f"{self.question.words_before(span, 3)} {self.question.words_after(span)}"
            timely = re.search(
                r"\b(?:day|week|month|quarter|year|start|end|fiscal)s?\b|\d", self.question.words_before(span, 2)
            )
            if span.note or _SHIFTS_A_WINDOW.search(beside) or timely:
                return False
        return len(stated) == 1 or self.all_read


def _resolves(period: str, question: Question) -> bool:
    try:
        periods.resolve(period, question.today)
    except InvalidRequest:
        return False
    return True
