"""Recording theses, and the scorecard."""

import asyncio
import uuid
from collections import Counter
from datetime import UTC, date, datetime

from tieout.domain import catalogue
from tieout.domain.display import listed
from tieout.domain.errors import InvalidRequest, SourceUnavailable
from tieout.domain.facts import Problem
from tieout.domain.formula import parse, text_of
from tieout.domain.limits import FIRST_YEAR, MAX_QUESTION_CHARACTERS, checked_question
from tieout.domain.periods import long_date
from tieout.domain.theses import Score, Scorecard, Thesis
from tieout.research.researcher import Researcher
from tieout.research.tracking import scoring
from tieout.research.tracking.calls import Calls
from tieout.research.tracking.comparisons import in_words, measures_in
from tieout.research.tracking.drafting import Draft
from tieout.research.tracking.refusals import refusal

LAST_YEAR = 2199  # as the reader of dates has it


async def record(
    researcher: Researcher,
    statement: str,
    probability: float | None = None,
    by: date | str | None = None,
    as_of: date | str | None = None,
) -> Thesis:
    statement, due_by = _checked(statement, probability), _checked_by(by)
    calls, (_, held) = await Calls.on(researcher, as_of), await researcher.source()
    draft = Draft(calls, held, due_by)
    formula = await draft.formula(statement)
    thesis = Thesis(
        id=uuid.uuid4().hex,
        statement=statement,
        probability=probability,
        recorded=datetime.now(UTC),
        as_of=calls.as_of,
        reading=f"{in_words(formula)}.",
        formula=text_of(formula),
        notes=draft.notes,
        due=draft.due,
        due_text="",
        hindsight=False,
        score=Score(status="open", reason="It has not been scored."),
    )
    thesis = _with_score(thesis, await scoring.score(thesis, calls))
    await researcher.stored(lambda store: store.theses.add(thesis, researcher.settings.source))
    return thesis


async def scorecard(researcher: Researcher, as_of: date | str | None = None) -> Scorecard:
    calls, errors = await Calls.on(researcher, as_of), list[Problem]()
    stored = await researcher.stored(lambda store: store.theses.all(researcher.settings.source))
    theses = await asyncio.gather(*(_up_to_date(each, researcher, calls, errors) for each in stored))
    counts = Counter(each.score.status for each in theses)
    misses = [
        (each.probability - (each.score.status == "held")) ** 2
        for each in theses
        if each.probability is not None and each.score.status != "open" and not each.hindsight
    ]
    card = Scorecard(
        as_of=calls.as_of,
        summary="",
        theses=theses,
        held=counts["held"],
        failed=counts["failed"],
        open=counts["open"],
        hindsight=sum(each.hindsight for each in theses),
        brier=sum(misses) / len(misses) if misses else None,
        brier_count=len(misses),
        warnings=list(filter(None, [(await researcher.source())[0].notice])),
        errors=list({each.message: each for each in errors}.values()),
    )
    card.summary = _summary(card)
    return card


async def _up_to_date(thesis: Thesis, researcher: Researcher, calls: Calls, errors: list[Problem]) -> Thesis:
    """A verdict is stored once. A cutoff before it does not know of it, and does not undo it."""
    decided = thesis.score.decided
    try:
        if decided and calls.as_of < decided:
            reason = f"Its figures were not all known on {long_date(calls.as_of)}."
            return _with_score(thesis, Score(status="open", reason=reason))
        if not decided:
            thesis = _with_score(thesis, await scoring.score(thesis, calls))
            if thesis.score.decided:
                await researcher.stored(lambda store: store.theses.settle(thesis))
        thesis.score.notes = await scoring.restatements(thesis, calls)
    except SourceUnavailable as error:
        errors.append(Problem(code=error.code, message=error.message))
        if not thesis.score.decided:
            thesis.score.reason = f"It could not be scored this time. {error}"
    return thesis


def _with_score(thesis: Thesis, score: Score) -> Thesis:
    is_filed = any(catalogue.metric(each.name).is_filed for each in measures_in(parse(thesis.formula)))
    decisive = scoring.decisive(score)
    # The last day that really counted: a thesis for a Sunday is hindsight on the Saturday.
    last_day = max((fact.end for fact in decisive if fact.end), default=thesis.due)
    due = last_day if is_filed else thesis.due
    due_text = f"once the period to about {long_date(due)} is filed" if is_filed and not decisive else long_date(due)
    hindsight = thesis.recorded.astimezone().date() >= last_day
    return thesis.model_copy(update={"score": score, "due": due, "due_text": due_text, "hindsight": hindsight})


def _summary(card: Scorecard) -> str:
    if not card.theses:
        return "No thesis is recorded for this source of data."
    tally = listed([f"{card.held} held", f"{card.failed} failed", f"{card.open} open"])
    brier = "There is no Brier score: it takes a decided thesis with a probability, recorded before its date."
    if card.brier is not None:
        over = f"{card.brier_count} {'thesis' if card.brier_count == 1 else 'theses'}"
        brier = f"The Brier score is {card.brier:.3f} over {over}; 0 is perfect, and always saying 50% gives 0.250."
    hindsight = f" ({card.hindsight} in hindsight)" if card.hindsight else ""
    return f"As of {long_date(card.as_of)}: {tally}{hindsight}. {brier}"


def _checked(statement: str, probability: float | None) -> str:
    if probability is not None and not 0 <= probability <= 1:
        raise InvalidRequest("bad_probability", "The probability is a number from 0 to 1. For 70%, give 0.7.")
    if len(statement) > MAX_QUESTION_CHARACTERS:
        raise refusal(f"The statement is over the limit of {MAX_QUESTION_CHARACTERS:,} characters.", "Shorten it.")
    if not any(map(str.isalnum, statement)):
        raise refusal("The statement is empty.")
    return checked_question(statement)


def _checked_by(by: date | str | None) -> date | None:
    try:
        day = date.fromisoformat(by) if isinstance(by, str) else by
        if not day or FIRST_YEAR <= day.year <= LAST_YEAR:
            return day
    except ValueError:
        pass
    raise InvalidRequest(
        "bad_thesis_date", f"{str(by)!a:.40} is not a date from {FIRST_YEAR} to {LAST_YEAR}. Write it as YYYY-MM-DD."
    )
