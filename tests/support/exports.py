"""Exports of the tests' own runs, and the edits that a careful forger would make to them."""

import json
import re
from functools import cache

from support.data import demo
from tieout.checker import check_against
from tieout.cli.common import open_store
from tieout.domain.display import in_a_table, show
from tieout.domain.facts import Fact
from tieout.domain.report import Table, Text
from tieout.render.export import bundle, pages, render
from tieout.render.export.bundle import Bundle
from tieout.render.text.markdown import as_markdown, mark_figures
from tieout.render.verify import verify

PAIR = "Compare Apple with Microsoft during 2012"
BRIEF = "Should I buy ZORV?"


def inputs_of(report):
    with open_store() as store:
        return store.runs.inputs(report.request_id)


@cache
def _run(question):
    return (report := demo(question)), inputs_of(report)


def run(question):
    return tuple(each.model_copy(deep=True) for each in _run(question))


@cache
def exported(question, format, table=None):
    return render(*_run(question), format, table).content


def opened(question):
    return Bundle.model_validate_json(exported(question, "json"))


def fact_of(report, symbol, metric, fiscal=None):
    return next(
        fact
        for fact in report.facts
        if (fact.symbol, fact.metric) == (symbol, metric) and fiscal in (None, fact.params.get("fiscal"))
    )


def replace_fact(report, fact, **changes):
    """With the id that follows from it, and with its figure rewritten wherever the report shows it."""
    forged = Fact.about(**fact.model_dump(exclude={"id"}) | changes)
    report.facts = [
        forged
        if each.id == fact.id
        else each.model_copy(update={"inputs": [forged.id if key == fact.id else key for key in each.inputs]})
        for each in report.facts
    ]
    report.summary = report.summary.replace(show(fact), show(forged))
    for block in (block for section in report.sections for block in section.blocks):
        if isinstance(block, Text):
            block.text = block.text.replace(show(fact), show(forged))
        for cell in (cell for row in block.rows for cell in row) if isinstance(block, Table) else ():
            if cell.fact_id == fact.id:
                cell.text, cell.fact_id = in_a_table(forged), forged.id
    if hasattr(headline := report.metrics.get(fact.symbol), fact.metric):
        setattr(headline, fact.metric, forged.value)
    return forged


def rewritten(report):
    """The text, the check and the marks, made again as Tieout makes them."""
    report.text = as_markdown(report.summary, report.sections)
    report.check = check_against(
        report.text, report.facts, report.inputs.listings, report.as_of, report.inputs.quotations
    )
    mark_figures(report)
    return report


def resealed(report, format="json"):
    """The verdict on it, once every hash is refreshed."""
    report.content_hash = report.digest()
    report.seal()
    return verify((pages.page(report) if format == "html" else bundle.as_json(report)).encode())


def edited(question, pattern, replacement):
    page, count = re.subn(pattern, replacement, exported(question, "html").decode(), count=1, flags=re.S)
    assert count
    return verify(page.encode())


def verify_data(data, **options):
    return verify(json.dumps(data, **options).encode())


def told(result):
    return "\n".join(f"{each.kind} {each.place}: {each.message}" for each in result.findings)
