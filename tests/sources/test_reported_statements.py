"""Finding a report's statements, and footing them from the document alone."""

import gzip
import random

import pytest
from lxml import etree

from support.data import RECORDINGS, needs_recordings
from support.tagged_reports import BALANCE, CASH_FLOW, INCOME, changed, document, statement, statements
from tieout.sources.disclosures.footing import foot
from tieout.sources.disclosures.reading import read
from tieout.sources.disclosures.statements import statements_of

XLINK = "{http://www.w3.org/1999/xlink}"


def found(body):
    return statements_of(read(document(body)))


def sums(one):
    label = [line.label for line in one.lines]
    return {label[at]: [(sign, label[each]) for sign, each in terms] for at, terms in foot(one).terms.items()}


def faults(one):
    return {one.lines[at].label: {span.end.year for span in spans} for at, spans in foot(one).faults.items()}


def test_every_line_comes_in_its_order_with_the_sign_that_is_printed():
    income = found(statements())["income"]
    assert [line.label for line in income.lines] == [row if isinstance(row, str) else row[0] for row in INCOME]
    assert [each.value for each in income.lines[8].numbers.values()] == [-61e6, -48e6]


def test_a_total_is_footed_by_its_own_run_of_lines():
    every = found(statements())
    assert sums(every["income"])["Operating income"] == [(1, "Gross margin"), (-1, "Total operating expenses")]
    assert sums(every["cash_flow"])["Cash at the end"] == [(1, "Increase in cash"), (1, "Cash at the start")]
    assert not any(map(faults, every.values())) and foot(every["balance"]).is_balanced


def test_opening_cash_stands_under_the_year_that_it_opens():
    opening = found(statements())["cash_flow"].lines[-2]
    assert {span.end.year: each.value for span, each in opening.numbers.items()} == {2024: 300e6, 2023: 214e6}


@pytest.mark.parametrize(
    ("printed", "due"),
    [
        (("420", "300"), {"Total current assets": {2024}}),
        (("420", "333"), {"Total current assets": {2023, 2024}}),
        (("(410)", "(300)"), {"Total current assets": {2023, 2024}}),
        (("411", "300"), {}),  # two rounded figures may be a unit off their total
    ],
)
def test_a_wrong_line_costs_only_its_own_total(printed, due):
    assert faults(found(statements(balance=changed(BALANCE, "Cash", *printed)))["balance"]) == due


@pytest.mark.parametrize("has_a_last_total", [True, False])
def test_assets_are_held_against_liabilities_and_equity(has_a_last_total):
    rows = changed(changed(BALANCE, "Plant", "955", "880"), "Total assets", "1,555", "1,350")
    sheet = found(statements(balance=rows if has_a_last_total else rows[:-1]))["balance"]
    assert foot(sheet).is_balanced is False and faults(sheet)["Total assets"] == {2024}


def test_closing_cash_has_to_foot_though_it_is_not_called_a_total():
    narrowed = [("Less restricted cash", "RestrictedCash@closing", "15", "12"), ("Cash", "Cash@closing", "385", "288")]
    rows = [*changed(CASH_FLOW, "Cash at the start", "300", "244"), *narrowed]
    flows = found(statement("Statements of Cash Flows", rows))["cash_flow"]
    assert faults(flows) == {"Cash at the end": {2023}, "Cash": {2024}}


def test_the_owners_share_of_a_profit_may_come_before_the_minoritys():
    rows = [
        *INCOME[:-2],
        ("Profit", "ProfitLoss", "234", "185"),
        ("Owners", "NetIncomeLoss", "221", "174"),
        ("Minority", "NetIncomeLossAttributableToNoncontrollingInterest", "13", "11"),
    ]
    assert sums(found(statements(rows))["income"])["Owners"] == [(1, "Profit"), (-1, "Minority")]


def test_a_statement_goes_on_over_a_page_and_needs_no_title():
    pages = statement("Page one", BALANCE[:5], "closing") + statement("Page two", BALANCE[5:], "closing")
    assert len(found(pages)["balance"].lines) == len(BALANCE)


def test_a_notes_extract_or_the_parents_own_statement_is_not_taken_for_it():
    others = statement("Selected figures", INCOME[-2:]) + statement("Statements of Operations", INCOME[:-1], "part")
    assert "income" not in found(others + statement("Statements of Cash Flows", CASH_FLOW))
    assert len(found(others + statements())["income"].lines) == len(INCOME)


def test_statements_with_rows_lost_or_shuffled_never_raise():
    chance = random.Random(16)
    for _ in range(40):
        income, balance = (chance.sample(rows, chance.randint(1, len(rows))) for rows in (INCOME, BALANCE))
        for each in found(statements(income, balance)).values():
            footing = foot(each)
            assert all(terms or at in footing.faults for at, terms in footing.terms.items())


def recorded(name):
    return statements_of(read(gzip.decompress(next(RECORDINGS.rglob(name)).read_bytes())))


def arcs(kind):
    """Of each of the SEC's lists: from which tag to which, with the arc itself."""
    root = etree.fromstring(gzip.decompress((RECORDINGS / f"edgar-extras/aapl-20250329_{kind}.xml.gz").read_bytes()))
    for link in root.iterfind("{*}calculationLink" if kind == "cal" else "{*}presentationLink"):
        tags = {
            each.get(f"{XLINK}label"): each.get(f"{XLINK}href").rpartition("_")[2] for each in link.iterfind("{*}loc")
        }
        own = [each for each in link if each.get(f"{XLINK}from")]
        yield (
            link.get(f"{XLINK}role"),
            [(tags[each.get(f"{XLINK}from")], tags[each.get(f"{XLINK}to")], each) for each in own],
        )


def in_order(listed, parent):
    for _, tag, _ in sorted(
        (each for each in listed if each[0] == parent), key=lambda each: float(each[2].get("order"))
    ):
        yield from (tag, *in_order(listed, tag))


@needs_recordings
@pytest.mark.parametrize(("kind", "role"), [("income", "OPERATIONS"), ("balance", "SHEETS"), ("cash_flow", "FLOWS")])
def test_lines_and_sums_agree_with_the_filers_own_linkbases(kind, role):
    ours = recorded("aapl-20250329.htm.gz")[kind]
    shown, added = (
        next(each for name, each in arcs(base) if name.endswith(f"{role}Unaudited")) for base in ("pre", "cal")
    )
    (root,) = {each[0] for each in shown} - {each[1] for each in shown}
    tags = [line.tag for line in ours.lines if line.numbers]
    theirs = [each for each in in_order(shown, root) if each in tags]
    assert list(dict.fromkeys(tags)) == list(dict.fromkeys(theirs))

    def weight(sign, at):
        """As the tagged values are added, which may be printed with the other sign."""
        number = next(each for each in ours.lines[at].numbers.values() if each.value)
        return sign * number.value / number.tagged.value

    footed = {
        ours.lines[at].tag: {(ours.lines[each].tag, weight(sign, each) * weight(1, at)) for sign, each in terms}
        for at, terms in foot(ours).terms.items()
    }
    due = {
        total: {(tag, float(arc.get("weight"))) for each, tag, arc in added if each == total and tag in tags}
        for total, _, _ in added
    }
    assert len(due) >= 4 and {total: footed.get(total) for total in due} == due


@needs_recordings
@pytest.mark.parametrize("name", ["ba-20241231", "v-20240930", "unh-20241231", "xom-20250630", "meta-20241231"])
def test_a_recorded_reports_three_statements_foot(name):
    every = recorded(f"{name}.htm.gz")
    assert len(every) == 3 and foot(every["balance"]).is_balanced
    assert all(len(foot(each).terms) >= 4 and not faults(each) for each in every.values())
