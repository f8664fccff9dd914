"""Claims that hold no number: who beat whom, which way a figure went, and "doubled"."""

import math
import re
from collections.abc import Iterator

from tieout.checker.claims import ANY_RETURN, About, Comparison, Relation, TextClaim, Unread, ValueClaim, year_before
from tieout.checker.rankings import contest
from tieout.checker.sentences import Sentence
from tieout.domain import catalogue
from tieout.english.patterns import Gated
from tieout.english.spans import Figure, Mention, Term

# As a multiple of where it began.
_MULTIPLES = {"doubled": 2.0, "tripled": 3.0, "quadrupled": 4.0, "halved": 0.5}
_PAST = re.compile(r"\w+ed|rose|fell|grew|shrank|slid|sank|went \w+|lost|up|down|higher|lower")
_COMPARES = re.compile(
    r"\b(?:than|rank(?!ed \d)\w*|(?:first|last|top|bottom)(?=\W*$)|exceed\w*|dwarf\w*|twice|wins?)\b(?! [$€£]?\d)", re.I
)
_SPELT_OUT = Gated(
    "cent|illion|dollars|third|quarter|fifth|tenth|half|fold|digit",
    r"\b(?:(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|hundred) (?:per ?cent|[mb]illion|trillion|dollars)|(?:by|lost|gained|shed|nearly|about) (?:a (?:third"
    r"|quarter|fifth|tenth)|half)"
    r"|\w+fold|(?:double|triple)[- ]digits?)\b",
    re.I,
)


def comparisons_in(sentence: Sentence, context: About, earlier: tuple[str, ...]) -> Iterator[TextClaim]:
    """`earlier` are the companies of the sentence before, among which a superlative may choose."""
    for place, span in enumerate(sentence.spans):
        if isinstance(span, Term) and span.cues and not sentence.cue(sentence.before(place), "unsure"):
            found = (
                _multiple(sentence, place, context)
                or contest(sentence, place, context, earlier)
                or _way(sentence, place, context)
            )
            yield from sentence.for_each_listed(place, found) if found else ()


def unread_in(sentence: Sentence, bound: list[TextClaim]) -> list[Unread]:
    """A comparison of companies that gave no claim; or a company, a period and a verb of movement that gave none."""
    start, end = sentence.whole.start, sentence.whole.end
    if _SPELT_OUT.may_be_in(sentence.text[start:end].casefold()) and (
        spelt := _SPELT_OUT.pattern.search(sentence.text, start, end)
    ):
        return [Unread(*spelt.span())]
    companies = set(filter(None, map(sentence.subjects.symbol, sentence.subjects.places)))
    is_compared = any(isinstance(each, Comparison) or getattr(each, "minus", None) for each in bound)
    if not companies or is_compared or sentence.text[end - 1] in "?:":
        return []
    is_dated = sentence.first(sentence.everywhere, sentence.times.period)
    is_bare = is_dated and not bound
    cues = ["more", "less", "better", "worse"] if len(companies) > 1 or is_bare else []
    if is_bare:
        cues += ["rose", "fell"]
    for place, span in enumerate(sentence.spans):
        if (
            sentence.cue([place], *cues)
            and not sentence.said(place).startswith("max")
            and not sentence.tail(place).startswith(" first")
            and not (place + 1 in sentence.figures and sentence.gap(place) == " ")
            and place - 1 not in sentence.figures
        ):
            return [Unread(span.start, span.end)]
    word = _COMPARES.search(sentence.text, start, end) if len(companies) > 1 else None
    return [Unread(*word.span())] if word else []


def _moved(sentence: Sentence, place: int, context: About) -> tuple[About, str | None]:
    """What a verb of movement is about, and any doubt of it."""
    noun = sentence.measures.moved_by(place)
    metric = ANY_RETURN if noun is None else sentence.measures.named(noun)
    doubt = sentence.doubts.of_term(place, is_a_verb=True) if noun is None else sentence.doubts.of_term(noun)
    return sentence.about(place, metric).within(context), doubt


def _multiple(sentence: Sentence, place: int, context: About) -> ValueClaim | None:
    word, span = sentence.cue([place], *_MULTIPLES), sentence.spans[place]
    if not word or sentence.said(place) in ("double", "triple"):
        return None
    hedge = sentence.cue([place - 1], "above", "below", "nearly", "about") if sentence.gap(place - 1) == " " else None
    about, doubt = _moved(sentence, place - bool(hedge), context)
    about = about._replace(period=sentence.times.of(place, about.metric) or about.period)
    times = _MULTIPLES[word]
    ranges = {
        "above": (times, math.inf),
        "below": (1.0, times),
        "nearly": (times * 0.875, times),
        "about": (times * 0.9, times * 1.1),
        None: (times * 0.975, times + 1),
    }
    of_a_half = {
        "above": (0.0, 0.5),
        "below": (0.5, 1.0),
        "nearly": (0.5, 0.58),
        "about": (0.44, 0.56),
        None: (0.35, 0.53),
    }
    low, high = (ranges if times > 1 else of_a_half)[hedge]
    metric = about.metric if about.metric == ANY_RETURN else sentence.measures.growth_of(about.metric)
    figure = Figure(span.start, span.end, times - 1, 1, "percent")
    return ValueClaim(
        span.start,
        span.end,
        about._replace(metric=metric),
        figure,
        negated=sentence.is_denied(place),
        doubt=doubt,
        bounds=(low - 1, high - 1),
    )


def _way(sentence: Sentence, place: int, context: About) -> TextClaim | None:
    """ "Revenue grew", "up from $5", "it was profitable". A verb that signs a figure is part of that claim."""
    span, verb = sentence.spans[place], sentence.cue([place], "rose", "fell", "profitable", "unprofitable")
    if not verb or (isinstance(span, Term) and span.metric):
        return None
    bounds = (0.0, math.inf) if verb in ("rose", "profitable") else (-math.inf, 0.0)
    level = next((each for each in sentence.after(place)[:3] if each in sentence.figures), None)
    between = "" if level is None else sentence.text[span.end : sentence.spans[level].start]
    zero, denied = Figure(span.start, span.end, 0, 1, "percent"), sentence.is_denied(place)
    if verb.endswith("profitable"):
        about = sentence.about(place, "net_income").within(context)
        return None if level else ValueClaim(span.start, span.end, about, zero, negated=denied, bounds=bounds)
    relation: Relation = "more" if verb == "rose" else "less"
    noun = sentence.measures.named(place + 1) if sentence.gap(place) == " " else None
    if sentence.said(place) in ("higher", "lower") and noun and noun != ANY_RETURN and catalogue.metric(noun).is_filed:
        about = sentence.about(place + 1, noun).within(context)
        then_about = about._replace(period=year_before(about.period))
        is_of_one = len(sentence.subjects.places) < 2 and not sentence.doubts.of_term(place + 1)
        return Comparison(span.start, span.end, about, relation, then_about, negated=denied) if is_of_one else None
    earlier = [each for each in sentence.figures if each < place][-1:]
    if level and earlier and re.match(r" (?:\w+ly )?from ", between) and sentence.said(place) in ("up", "down"):
        now, then = (sentence.figure_claim(each, context) for each in (earlier[0], level))
        is_alike = now.about.metric == then.about.metric and not now.doubt
        return Comparison(span.start, span.end, now.about, relation, then.about, negated=denied) if is_alike else None
    in_clause = [
        each for each in sentence.figures if abs(each - place) < 12 and sentence.clause[each] == sentence.clause[place]
    ]
    if (in_clause and not re.match(r" (?:\w+ly )?(?:to|from) ", between)) or not _PAST.fullmatch(sentence.said(place)):
        return None
    about, doubt = _moved(sentence, place, context)
    if not _has_a_subject(sentence, place) or doubt or not about.period or not about.metric:
        return None
    if about.metric == ANY_RETURN:
        return (
            None
            if sentence.figures or sentence.tail(place).startswith(" from ")
            else ValueClaim(span.start, span.end, about, zero, negated=denied, bounds=bounds)
        )
    if not catalogue.metric(about.metric).is_filed:
        return None
    ends = [sentence.figure_claim(each, context).about for each in in_clause] if len(in_clause) == 2 else []
    now_about, then_about = (ends[::-1] if "from" in between else ends) or (
        about,
        about._replace(period=year_before(about.period)),
    )
    return Comparison(span.start, span.end, now_about, relation, then_about, negated=denied)


def _has_a_subject(sentence: Sentence, place: int) -> bool:
    """Right before the verb stands a metric, a company or its stock."""
    before = next(
        (
            each
            for each in sentence.before(place)
            if not sentence.times.period(each) and not sentence.cue([each], "not")
        ),
        None,
    )
    if before is None or not re.fullmatch(
        r"(?: (?:has|have|had|was|were|is|are|also|both|\w+ly|in|for|did))* ", sentence.gap(place - 1)
    ):
        return False
    span = sentence.spans[before]
    return isinstance(span, Mention) or bool(
        getattr(span, "metric", None) or sentence.cue([before], "stock", "pronoun")
    )
