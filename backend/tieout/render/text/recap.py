"""The earnings recap: how the quarter went, why management says so, what it now expects, and how the shares took it."""

from typing import cast

from tieout.domain import catalogue, fiscal
from tieout.domain.display import capitalized, listed, show
from tieout.domain.facts import Fact, Problem
from tieout.domain.formula.naming import possessive
from tieout.domain.parts import DIVISIONS
from tieout.domain.periods import long_date
from tieout.domain.recaps import Piece, Recap, RecapReply
from tieout.domain.report import Block, Cell, Table, Text
from tieout.domain.views import View
from tieout.render.text import calculations, guidance, part_tables, quotations, tables
from tieout.render.text.draft import Draft, Results, ToolCall, given
from tieout.render.text.part_tables import Share
from tieout.render.text.sentences import Wording

_PIECES: dict[Piece, str] = {
    "parts": "its segments",
    "against_guidance": "the guidance that was given for the quarter",
    "outlook": "a new outlook",
    "reasons": "management's reasons",
    "reaction": "the stock's reaction",
}
ALWAYS_TOLD = ("revenue", "net_income", "eps_diluted")
SOME_PARTS = "Those are only the parts whose figures are at hand, and they do not add up to the whole."
REACTION = "The first session after a release goes by the hour at which the SEC accepted it."


def calls(view: View) -> list[ToolCall]:
    period = next(iter(view.fiscal_periods), None)
    return [ToolCall("get_recap", given(symbols=view.tickers, period=period), RecapReply)]


def write(view: View, results: Results) -> Draft:
    draft, reply = Draft(), cast(RecapReply, results[0][1])
    wording = Wording(reply.facts, reply.listings, reply.as_of)
    told = [each for each in reply.recaps if each.results]
    refusals = [
        f"No recap is given for {wording.title.names[each.symbol]}: {each.missing['results']}."
        for each in reply.recaps
        if not each.results
    ]
    if not told:
        draft.unanswered = Problem(code="withheld", message=" ".join(refusals)) if refusals else None
        return draft
    draft.summary += [_headline(wording, each) for each in told]
    for recap in told:
        sentences = [*_sentences(wording, recap), *_what_is_missing(recap)]
        if told[1:]:  # each company's rest stands with its own tables
            draft.blocks.append(Text(text=" ".join(sentences)))
        else:
            draft.summary += sentences
        draft.blocks += _blocks(wording, reply, recap)
        draft.asides += guidance.asides_of(wording, [*recap.against_guidance, *recap.outlook])
        draft.asides += [REACTION] if recap.reaction else []
    draft.summary += refusals
    draft.asides += [calculations.FILED, *([quotations.COMPANYS_CLAIMS] if reply.quotations else [])]
    return draft


def _headline(wording: Wording, recap: Recap) -> str:
    names = ["revenue", "eps_diluted" if "eps_diluted" in recap.results else "net_income"]
    lines = [recap.results[name] for name in names if name in recap.results] or [*recap.results.values()][:1]
    clauses = []
    for line in lines:
        now, growth = wording.facts[line.now], wording.facts.get(line.on_the_year or "")
        before, label = wording.facts.get(line.year_before or ""), catalogue.metric(now.metric).label
        if growth and now.number > 0 and round(growth.number, 3):
            moved = f"{'fell' if growth.number < 0 else 'grew'} {show(growth).lstrip('+-')}"
            clauses.append(f"{label} {moved} year on year to {show(now)}")
        else:
            earlier = f", against {show(before)} {wording.title(before).own_period}" if before else ""
            clauses.append(f"{label} was {show(now)}{earlier}")
    first = wording.facts[lines[0].now]
    whose, when = possessive(wording.title(first).subject), fiscal.describe(first, in_full=True)
    # After the year before has been named, the quarter is named again.
    link = f"; {wording.title(first).own_period}, its " if ", against " in clauses[0] else ", and its "
    return wording.sentence(f"{when}, {whose} {link.join(clauses)}")


def _sentences(wording: Wording, recap: Recap) -> list[str]:
    margin = next(filter(None, map(recap.results.get, ("operating_margin", "gross_margin", "net_margin"))), None)
    revenue = recap.results.get("revenue")
    found = list[str]()
    if revenue and revenue.on_the_quarter:
        found.append(f"Against the quarter before: {wording.one(wording.facts[revenue.on_the_quarter])}.")
    if margin:
        found.append(wording.sentence(wording.one(wording.facts[margin.on_the_year or margin.now], False)))
    if mover := _mover(part_tables.shares_of(recap.parts, wording.facts)):
        found.append(f"The main mover among its parts: {wording.one(mover, False)}.")
    if held := [each for each in recap.against_guidance if each.result]:
        found.append(guidance.against(wording, held[0]))
    if recap.outlook:
        found.append(wording.sentence(wording.one(guidance.in_order(wording, recap.outlook)[0])))
        found.append(guidance.whose_word(wording, [*held[:1], *recap.outlook]))
    elif held:
        found.append(guidance.whose_word(wording, held[:1]))
    if recap.reaction and recap.released:
        found += _reaction(wording, wording.facts[recap.reaction], long_date(recap.released))
    return found


def _mover(shares: list[Share]) -> Fact | None:
    """The growth of the part that moved the revenue most. A part that is not at hand may have moved it more."""
    parts = part_tables.businesses(shares)
    if not (parts and parts[0].growth and part_tables.is_whole(shares, parts[0].division)):
        return None
    return max(parts, key=lambda each: abs(each.added)).growth


def _reaction(wording: Wording, move: Fact, released: str) -> list[str]:
    assert move.end
    moved = f"{'fell' if move.number < 0 else 'rose'} {show(move).lstrip('+-')}"
    is_that_day = long_date(move.end) == released
    return [
        f"The results came out on {released}{', before the close' if is_that_day else ''}.",
        f"In {'that session' if is_that_day else 'the first session after that'}, on {long_date(move.end)}, "
        f"{wording.title(move).subject} {moved}.",
    ]


def _what_is_missing(recap: Recap) -> list[str]:
    reasons = dict(recap.missing)
    if not any(each.result for each in recap.against_guidance):
        reasons["against_guidance"] = guidance.why_not_held(recap)
    by_reason: dict[str, list[str]] = {}
    for piece in (each for each in _PIECES if each in reasons):
        by_reason.setdefault(reasons[piece], []).append(_PIECES[piece])
    lines = [f"its {catalogue.metric(name).label}" for name in ALWAYS_TOLD if name not in recap.results]
    lines += _lacking("the quarter before", {name: each.quarter_before for name, each in recap.results.items()})
    lines += _lacking("the year before", {name: each.year_before for name, each in recap.results.items()})
    by_reason |= {"its filings at hand give no plain figure": lines} if lines else {}
    told = "; ".join(f"{listed(pieces)}, as {reason}" for reason, pieces in by_reason.items())
    return [f"Not given: {told}."] if told else []


def _lacking(when: str, by_metric: dict[str, str | None]) -> list[str]:
    """An earlier quarter that lacks the leading line. The table may still give its other lines."""
    name, found = next(iter(by_metric.items()))
    if found:
        return []
    return [f"its {catalogue.metric(name).label} of {when}" if any(by_metric.values()) else when]


def _blocks(wording: Wording, reply: RecapReply, recap: Recap) -> list[Block]:
    blocks: list[Block] = [_results(wording, recap)]
    shares = part_tables.shares_of(recap.parts, wording.facts)
    for division in DIVISIONS:
        if own := [each for each in shares if each.division == division]:
            blocks += part_tables.blocks(wording, own)
            if own[0].share and not part_tables.is_whole(own, division):
                blocks.append(Text(text=SOME_PARTS))
    held = [each for each in recap.against_guidance if each.result]
    if held[1:]:
        rest = [guidance.against(wording, each) for each in held[1:]]
        blocks.append(Text(text=f"The rest of what was guided: {' '.join(rest)}"))
    blocks += guidance.unmatched(wording, recap.against_guidance)
    reasons = [each for each in reply.quotations if (each.symbol, each.kind) == (recap.symbol, "passage")]
    blocks += quotations.quoted(f"Management on the {'year' if recap.reasons_are_of_the_year else 'quarter'}", reasons)
    blocks += guidance.in_its_words(reply, recap)
    if rest := [wording.sentence(wording.one(each)) for each in guidance.in_order(wording, recap.outlook)[1:]]:
        blocks.append(Text(text=f"The rest of the outlook: {' '.join(rest)}"))
    return blocks


def _results(wording: Wording, recap: Recap) -> Table:
    """A row for each line, and a column for each of the three quarters that has a figure."""
    rows = [
        [wording.facts.get(key or "") for key in (line.now, line.quarter_before, line.year_before)]
        for line in recap.results.values()
    ]
    columns = [next(filter(None, column), None) for column in zip(*rows, strict=True)]
    whens = {place: capitalized(wording.title(fact).when) for place, fact in enumerate(columns) if fact}
    titles = [wording.title(row[0]) for row in rows if row[0]]
    return Table(
        title="Results and margins",
        columns=[titles[0].subject, *whens.values()],
        rows=[
            [Cell(text=capitalized(title.measure)), *(tables.cell(row[place]) for place in whens)]
            for title, row in zip(titles, rows, strict=True)
        ],
    )
