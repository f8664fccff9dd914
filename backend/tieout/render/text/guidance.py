"""The guidance views: all that a release guides to, and the results against what was guided."""

from dataclasses import replace
from typing import cast

from tieout.domain import fiscal
from tieout.domain.display import listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.formula.naming import guidance_words, possessive
from tieout.domain.formula.relations import range_of, side_of_a_range
from tieout.domain.formula.steps import side_of
from tieout.domain.periods import long_date
from tieout.domain.recaps import GuidedLine, Recap, RecapReply
from tieout.domain.report import Block, Text
from tieout.domain.views import View
from tieout.render.text import quotations
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.sentences import Wording, digits_that_tell, midpoint, owned

MOST_IN_THE_SUMMARY = 4
OWN_MEASURE = "A non-GAAP or adjusted figure is the company's own measure, by its own definition."
WHAT_IS_LISTED = (
    "Guidance is listed where the release plainly gives a measure, a period and a figure. The release may say more, "
    "and what was said only on the earnings call is not read."
)
_SIDES = {"above": "above it", "within": "within its range", "equal to": "on it", "below": "below it"}


def calls(view: View) -> list[ToolCall]:
    period = next(iter(view.fiscal_periods), None)
    arguments = given(symbols=view.tickers, period=period, include=[view.name], horizon=view.horizon)
    return [ToolCall("get_recap", arguments, RecapReply)]


def write_outlook(view: View, results: Results) -> Draft:
    draft, reply = Draft(), cast(RecapReply, results[0][1])
    wording, refusals = Wording(reply.facts, reply.listings, reply.as_of), list[str]()
    for recap in reply.recaps:
        said = in_its_words(reply, recap)
        if recap.outlook:
            told = [wording.sentence(wording.one(each)) for each in in_order(wording, recap.outlook)]
            draft.summary += [*told[:MOST_IN_THE_SUMMARY], whose_word(wording, recap.outlook)]
            draft.summary += ["The rest of it follows."] if told[MOST_IN_THE_SUMMARY:] else []
            draft.blocks += [Text(text=each) for each in told[MOST_IN_THE_SUMMARY:]]
            draft.asides += asides_of(wording, recap.outlook)
        else:
            refusals.append(
                f"No guidance is given for {wording.title.names[recap.symbol]}: {recap.missing['outlook']}."
            )
        draft.blocks += said
    return _with_refusals(draft, refusals)


def write_against(view: View, results: Results) -> Draft:
    draft, reply = Draft(), cast(RecapReply, results[0][1])
    wording, refusals = Wording(reply.facts, reply.listings, reply.as_of), list[str]()
    for recap in reply.recaps:
        lines, name = recap.against_guidance, wording.title.names[recap.symbol]
        if held := [each for each in lines if each.result]:
            draft.summary += [*verdicts(wording, held), against(wording, held[0]), whose_word(wording, lines)]
            draft.blocks += [Text(text=against(wording, each)) for each in held[1:]] + unmatched(wording, lines)
            draft.asides += asides_of(wording, lines)
        else:
            refusals.append(f"{possessive(name)} results are not held against guidance: {why_not_held(recap)}.")
    return _with_refusals(draft, refusals)


def _with_refusals(draft: Draft, refusals: list[str]) -> Draft:
    if refusals and not draft.summary:
        draft.unanswered = Problem(code="withheld", message=" ".join(refusals))
    draft.summary += refusals if draft.summary or draft.blocks else []
    return draft


def why_not_held(recap: Recap) -> str:
    return recap.missing.get("against_guidance", "no result at hand bears the name of a figure that was guided")


def in_order(wording: Wording, lines: list[GuidedLine]) -> list[Fact]:
    """The nearest period first, and in each the company's own order, but for revenue, which leads."""
    facts = [wording.facts[each.middle] for each in lines]
    of_revenue = {each.middle for each in lines if each.year_before}
    return sorted(facts, key=lambda fact: (fact.end, "Q" not in fact.period, fact.id not in of_revenue))


def verdicts(wording: Wording, held: list[GuidedLine]) -> list[str]:
    """A sentence for each period, which says on which side each result fell."""
    by_period: dict[str, dict[str, list[str]]] = {}
    for line in held:
        guided = wording.facts[line.middle]
        by_period.setdefault(guided.period, {}).setdefault(side_in(wording, line), []).append(
            str(guided.params["label"])
        )
    name = wording.title(wording.facts[held[0].middle]).subject
    return [
        f"Against its own guidance for {fiscal.name_of(period)}, {name} came in "
        f"{'; '.join(f'{_SIDES[side]} for {listed(labels)}' for side, labels in sides.items())}."
        for period, sides in by_period.items()
    ]


def against(wording: Wording, line: GuidedLine) -> str:
    result, guided = wording.facts[line.result or ""], wording.facts[line.middle]
    ends, title = range_of(guided, wording.facts), wording.title(guided)
    digits = max(digits_that_tell(result, each) for each in ends or [guided])
    its = owned(replace(title, subject="it", measure=guidance_words(str(guided.params["label"]), "")))
    size = f"{' to '.join(show(each, digits) for each in ends or [guided])} {title.when}"
    size += f", with a midpoint of {midpoint(guided, digits)}" if ends else ""
    return wording.sentence(f"{wording.one(result, False, digits)}, {side_in(wording, line)} {its} of {size}")


def side_in(wording: Wording, line: GuidedLine) -> str:
    result, guided = wording.facts[line.result or ""], wording.facts[line.middle]
    ends = range_of(guided, wording.facts)
    return side_of_a_range(result, *ends) if ends else side_of(result, guided)


def unmatched(wording: Wording, lines: list[GuidedLine]) -> list[Block]:
    told = [wording.sentence(wording.one(wording.facts[each.middle])) for each in lines if not each.result]
    return [Text(text=" ".join(["No result of the same name is at hand for the rest.", *told]))] if told else []


def whose_word(wording: Wording, lines: list[GuidedLine]) -> str:
    days = sorted(set(filter(None, (wording.facts[each.middle].published for each in lines))))
    releases = f"release{'s' if days[1:] else ''} of {listed(list(map(long_date, days)))}"
    return f"The guidance is the company's own, from its earnings {releases}."


def in_its_words(reply: RecapReply, recap: Recap) -> list[Block]:
    own = [each for each in reply.quotations if (each.symbol, each.kind) == (recap.symbol, "outlook")]
    return quotations.quoted("The outlook, in the company's words", own)


def asides_of(wording: Wording, lines: list[GuidedLine]) -> list[str]:
    is_its_own = any("own_measure" in wording.facts[each.middle].params for each in lines)
    return [*([WHAT_IS_LISTED] if lines else []), *([OWN_MEASURE] if is_its_own else [])]
