import pytest

from support.briefs import with_researcher
from support.data import copy_of_the_sample
from support.tracking import Commands
from tieout.domain.facts import Fact
from tieout.research.briefs.orders import BriefAsk
from tieout.research.researcher import Ask
from tieout.research.tracking.figures import is_restated

SECTIONS = ["price", "financials", "filings", "risks"]


@pytest.fixture(scope="module")
def ids(tmp_path_factory):
    async def write(researcher, symbol, day, only=SECTIONS):
        return (await researcher.brief(BriefAsk(symbol, day, only=only))).request_id

    async def work(researcher):
        return {
            "DRUV new": await write(researcher, "DRUV", "2012-09-04"),
            "DRUV old": await write(researcher, "DRUV", "2012-05-01"),
            "ZORV old": await write(researcher, "ZORV", "2012-05-01"),
            "ZORV new": await write(researcher, "ZORV", "2013-03-01"),
            "QUOR old": await write(researcher, "QUOR", "2013-03-01", ["financials", "filings"]),
            "QUOR new": await write(researcher, "QUOR", "2013-03-01", ["financials", "valuation"]),
            "question": (await researcher.ask(Ask("DRUV price"))).request_id,
        }

    scratch = tmp_path_factory.mktemp("briefs")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TIEOUT_HOME", str(scratch / "home"))
        found = with_researcher(work)
        with_researcher(
            lambda researcher: write(researcher, "QUOR", "2013-02-01", ["financials"]), copy_of_the_sample(scratch)
        )
        yield found


@pytest.fixture
def run(ids, capsys):
    return Commands(capsys)


def test_a_diff_gives_what_was_restated_what_moved_and_new_filings_and_risks(run, ids):
    diff = run.json("diff", "druv")
    assert (diff["old"]["run_id"], diff["new"]["run_id"]) == (ids["DRUV old"], ids["DRUV new"])
    assert diff == run.json("diff", ids["DRUV new"][:8], ids["DRUV old"][:8])
    restated = {each["label"]: each for each in diff["restated"]}
    assert restated["Operating income"]["old"]["value"] - restated["Operating income"]["new"]["value"] == 6e6
    assert "Revenue" not in restated and diff["moved"][0]["label"] == "Close"
    assert {each["period"] for each in diff["new_figures"]} == {"fiscal 2012", "Q4 of fiscal 2012"}
    assert [each["day"][5:] for each in diff["new_filings"]] == ["08-17", "08-16", "07-24", "05-04", "05-03"]
    assert [each["text"] for each in diff["new_risks"]] == [
        "We have found a material weakness in our financial controls."
    ]


def test_the_terminal_leads_with_restatements_and_all_shows_the_rest(run):
    short, full = run("diff", "DRUV").out, run("diff", "DRUV", "--all").out
    assert short.index("Restated") < short.index("Moved") < short.index("New filings")
    assert "--all shows" in short and "--all shows" not in full and len(full) > len(short)


def test_a_split_is_no_restatement_and_no_fall_in_the_price(run):
    diff = run.json("diff", "ZORV")
    assert not diff["restated"] and diff["moved"][0]["old"]["text"] == "$47.03"
    assert any("2-for-1" in note for note in diff["notes"])


def test_what_only_one_brief_has_is_not_taken_for_a_change(run):
    diff = run.json("diff", "QUOR", "--demo")
    assert (diff["sections_only_old"], diff["sections_only_new"]) == (["Filing highlights"], ["Valuation"])
    assert "Market cap" in [each["label"] for each in diff["only_new"]] and diff["unchanged"]
    assert not any(diff[name] for name in ("moved", "restated", "new_figures", "new_filings"))


@pytest.mark.parametrize(
    ("given", "code"),
    [
        (["DRUV old", "ZORV new"], "different_companies"),
        (["DRUV old", "question"], "not_a_brief"),
        (["DRUV old", "DRUV old"], "same_run"),
        (["DRUV old", "DRUV"], "no_such_run"),
        (["DRUV old"], "bad_symbol"),
        (["IBM"], "too_few_briefs"),
        (["QUOR"], "too_few_briefs"),  # its newest is the only one of its source
    ],
)
def test_what_cannot_be_compared_is_refused(run, ids, given, code):
    assert run.json("diff", *(ids.get(each, each) for each in given), status=2)["errors"][0]["code"] == code


@pytest.mark.parametrize(
    ("unit", "old", "new", "expected"),
    [
        ("price", 1.193, 1.19, False),  # filed again after a split, to the cent
        ("price", 1.14, 1.13, True),
        ("money", 311_516_000, 311_000_000, False),  # from thousands to millions
        ("money", 311_000_000, 310_000_000, True),
        ("money", 1_400_000, 1_000_000, True),
    ],
)
def test_rounding_in_a_later_filing_is_no_restatement(unit, old, new, expected):
    metric = "eps_diluted" if unit == "price" else "net_income"
    facts = [Fact(symbol="X", metric=metric, value=value, unit=unit) for value in (old, new)]
    assert is_restated(*facts) == expected
