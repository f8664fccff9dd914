"""Seeded random formulas are written up. The checker and `verify` prove each, and catch each when it is falsified."""

import os
import re
from functools import cache

import pytest

from support.exports import inputs_of, resealed, told
from support.formulas import Formulas, calc
from tieout.checker import check_against
from tieout.domain.facts import STEP
from tieout.render.export import bundle, render
from tieout.render.verify import verify

SEEDS = range(int(os.environ.get("FORMULA_SEEDS", "6")))
FORMULAS = list(
    dict.fromkeys(getattr(Formulas(f"{name}{seed}"), name)() for name in Formulas.FAMILIES for seed in SEEDS)
)
NAMES = re.compile("Apple|Microsoft|IBM|Alphabet|Zorvane|Pemvolo|Druvano|Quorbel")
OPPOSITES = {
    "Yes.": "No.", "rose": "fell", "above": "below", "highest": "lowest", "deepest": "smallest", "had": "did not have",
    "higher": "lower", "deeper": "smaller", "positive": "negative", "a rise": "a fall", "net cash": "net debt",
}  # fmt: skip
OPPOSITES |= {other: one for one, other in OPPOSITES.items()}
each_formula = pytest.mark.parametrize("formula", FORMULAS)


@cache
def run(formula):
    return (report := calc(formula)), inputs_of(report)


def falsehoods(report):
    """Each is the answer's opening with one thing changed."""
    opening = re.match(r"(?:Yes\. |No\. )?.*?\.(?= [A-Z]|$)", report.summary)[0]

    def changed(start, end, words):
        return opening[:start] + words + opening[end:]

    for claim in (each for each in report.check.claims if each.span[1] <= len(opening)):
        if digit := re.search("[1-9]", claim.text):
            place = claim.span[0] + digit.start()
            yield changed(place, place + 1, str((int(digit[0]) + 3) % 9 + 1)), opening
    for name in NAMES.finditer(opening):
        stranger = next(each for each in NAMES.pattern.split("|") if each not in report.text)
        yield changed(*name.span(), stranger), opening
    for year in re.finditer(r"\b20[01]\d\b", opening):
        yield changed(*year.span(), "2007"), opening
    for words in re.finditer(r"over the (?:trailing twelve months|past year|last 3 years)", opening):
        yield changed(*words.span(), "in 2007"), opening
    for word in re.finditer(rf"\b(?:{'|'.join(map(re.escape, OPPOSITES))})(?!\w)", opening):
        yield changed(*word.span(), OPPOSITES[word[0]]), opening
    names = list(dict.fromkeys(NAMES.findall(report.summary.partition(" The data of")[0])))
    if names[1:] and re.search(
        r" had the (?!joint)|\d for |did not\.|(?:above|below|times) \w+'s", report.summary
    ):  # each gets the other's part
        swapped = {names[0]: names[-1], names[-1]: names[0]}
        yield NAMES.sub(lambda name: swapped.get(name[0], name[0]), report.summary), report.summary


@each_formula
def test_it_is_answered_and_passes_its_check(formula):
    report, _ = run(formula)
    doubts = [(claim.text, claim.reason) for claim in report.check.claims if claim.verdict != "supported"]
    assert report.success and report.check.passed, (report.summary, doubts)


@each_formula
def test_the_checker_catches_each_falsehood(formula):
    report, inputs = run(formula)
    tried = list(falsehoods(report))
    missed = [
        false
        for false, true in tried
        if check_against(report.text.replace(true, false, 1), report.facts, inputs.listings, report.as_of).passed
    ]
    assert tried and not missed, missed


@each_formula
def test_its_export_verifies(formula):
    result = verify(render(*run(formula), "json").content)
    assert result.passed, told(result)


def edits_of(step, facts):
    stranger = next((each for each in facts if each.unit != "date" and each.id not in (step.id, *step.inputs)), None)
    yield {"value": 1 - step.value if step.unit == "truth" else step.value * 1.01 + 1e-3}
    yield {"params": step.params | {"operation": "mean" if step.params["operation"] == "sum" else "sum"}}
    yield {"method": "mean_of@1" if step.method == "sum_of@1" else "sum_of@1"}
    if stranger:
        yield {"inputs": [stranger.id, *step.inputs[1:]]}
    if step.inputs != step.inputs[::-1]:
        yield {"inputs": step.inputs[::-1]}


@pytest.mark.parametrize("formula", FORMULAS[::2])
def test_an_edit_to_its_last_step_is_named_though_every_hash_is_refreshed(formula):
    report, inputs = run(formula)
    step = next((fact for fact in report.facts if fact.metric == STEP), report.facts[0])
    for edit in edits_of(step, report.facts) if step.metric == STEP else [{"value": step.value * 1.01}]:
        forged = bundle.sealed(report.model_copy(deep=True), inputs)
        forged.facts = [each.model_copy(update=edit) if each.id == step.id else each for each in forged.facts]
        assert resealed(forged).status == "altered", edit


def test_a_daily_statistic_that_is_said_of_another_period_is_named():
    report, inputs = run("daily_high(close(IBM, 2011))")
    forged = bundle.sealed(report.model_copy(deep=True), inputs)
    forged.facts[0] = forged.facts[0].model_copy(update={"period": "year:2012"})
    assert "no fact gives the last value" in told(resealed(forged))


@pytest.mark.parametrize(
    "formula",
    [
        "[share(capex(s), revenue(s)) for s in [ZORV, PEMV, DRUV]]",
        "[per_share(free_cash_flow(ZORV, y)) for y in fiscal_years(ZORV, last_3_years)]",
        "[total_return(s, y) for s in [AAPL, IBM] for y in years(since(2011))]",
        "top([ZORV, PEMV, DRUV], key=pe_ratio)",
    ],
)
def test_a_bar_chart_verifies_and_an_edit_to_it_is_named(formula):
    report, inputs = run(formula)
    assert verify(render(report, inputs, "json").content).counts.charts == 1
    moved, renamed = (bundle.sealed(report.model_copy(deep=True), inputs) for _ in range(2))
    moved.charts[0].grid.values[0].reverse()
    renamed.charts[0].title = "Net income"
    assert "chart 1" in told(resealed(moved)) and "chart 1" in told(resealed(renamed))
