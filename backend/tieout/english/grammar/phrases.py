"""Rules for a company, a period and a measure that stand together."""

from tieout.domain.meaning import Phrase
from tieout.english.grammar.rules import Made, Rules, join, tagged
from tieout.english.grammar.tokens import Token, holds
from tieout.english.grammar.values import metric_of

rules = Rules()


@rules("HAS_RANK ^TIME? ^by|on|in? ^TIME? LINE|MODIFIED|HAS_HINTS", tags="RANKED")
def ranked_by(rank: Token, *rest: Token | None) -> Made:
    return None if rank.has("VALUE|SIDE") or holds(rest[-1:], "SIDE|VERSUS") else join(rank, *rest)


@rules(
    "=beta|=correlation ^to|with|VERSUS ^SUBJECT >^AND >^HAS_RANK|#it|LINE|#which|#how_much|what",
    "=beta|=correlation ^to|with|VERSUS ^SUBJECT >^on|for|of >^SUBJECT",
)
def against_its_benchmark(line: Token, _: Token, subject: Token, *__: Token) -> Made:
    return (
        join(line, Phrase(terms={"benchmark": subject.meaning.subjects[0]}))
        if len(subject.meaning.subjects) == 1
        else None
    )


@rules("<OWNER|#it <TIME? =beta ^to|VERSUS ^SUBJECT")
def an_owners_beta(_: Token, __: Token | None, *rest: Token) -> Made:
    return against_its_benchmark(*rest)


@rules("<with|AND|OR|but TIME ^HYPHEN? ^LINE|MODIFIED")
def a_period_before_its_measure(_: Token, time: Token, __: Token | None, line: Token) -> Made:
    return tagged(*line.own_tags, phrase=whole) if (whole := join(time, line)) else None


@rules("SUBJECT ^OWNER?", tags="OWNED")
def an_owner(subject: Token, owner: Token | None) -> Made:
    return subject.meaning.marked("owner") if owner or (subject.has("#owner") and not subject.has("OWNED")) else None


@rules("<than|DIVIDED|MINUS|SHARE|PLUS|PORTION_OF|BREAK|COMMA|STOP|LINK|PHRASE? ^OWNED|its ^PHRASE", tags="OWNED")
def what_is_owned(_: Token | None, owner: Token, owned: Token) -> Made:
    return None if owner.has("VALUE") or owned.has("SIDE|VERSUS|SUBJECT|OPENS") else join(owner, owned)


@rules("on ^PHRASE")
def on_its_best_day(_: Token, event: Token) -> Made:
    is_a_day = event.has("=best_day|=worst_day") and not event.has("HAS_RANK|HAS_TEST")
    return tagged("OPENS", phrase=event.meaning.marked("relative")) if is_a_day and event.has("HAS_SUBJECTS") else None


@rules("since|from ^PHRASE")
def since_an_event(link: Token, event: Token) -> Made:
    is_an_event = event.has("#picks_time") or bool(
        (metric := metric_of(event.meaning)) and (metric.dated_by or metric.unit == "date")
    )
    return tagged("OPENS", phrase=event.meaning.marked("since", "relative")) if is_an_event else None


@rules("PHRASE PHRASE")
def together(first: Token, second: Token) -> Made:
    if (
        first.has("SIDE|VERSUS|ADD_TO")
        or second.has("SIDE|VERSUS|OPENS")
        or _is_an_operator(first)
        or _is_an_operator(second)
    ):
        return None
    is_two_steps = (
        first.has("VALUE") and second.has("HAS_RANK") and (second.has("#owner") or "return" in second.meaning.hints)
    )
    is_two_steps |= first.has("VALUE") and second.has("#whichever")
    is_its_basis = second.meaning.measure in first.meaning.hints  # "profitable on net income"
    is_two_steps |= first.has("HAS_TEST") and (
        second.has("#not") or (first.has("HAS_HINTS") and second.has("VALUE") and not is_its_basis)
    )
    whole = (
        None
        if is_two_steps
        or (
            first.has("VALUE")
            and second.has("VALUE")
            and first.meaning.steps != second.meaning.steps
            and first.meaning.has_period
        )
        else join(first, second)
    )
    return tagged(*(first.own_tags & {"OPENS"}), phrase=whole) if whole else None


def _is_an_operator(token: Token) -> bool:
    return token.has("MINUS|DIVIDED")
