from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, time, timedelta

import pytest

from support.briefs import with_researcher
from support.data import copy_of_the_sample, make_folder, rows, weekdays
from support.tracking import Commands
from support.yahoo import chart_body
from tieout.research.tracking import watch


@pytest.fixture(autouse=True)
def run(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("TIEOUT_HOME", str(tmp_path / "home"))
    return Commands(capsys)


def look(run, day, *flags, status=0, data=("--demo",)):
    return {each["symbol"]: each for each in run.json("watch", *data, "--as-of", day, *flags, status=status)["symbols"]}


def last_looks(run):
    return {each["symbol"]: each["last_look"] for each in run.json("watch", "list", "--demo")}


def test_symbols_are_added_once_and_removed_and_a_wrong_one_changes_nothing(run):
    run("watch", "add", "--demo", "ibm", "IBM", "ZORV")
    run("watch", "add", "MSFT", "NOPE", "--demo", status=2)
    run("watch", "remove", "IBM", "MSFT", "--demo", status=2)
    assert last_looks(run) == {"IBM": None, "ZORV": None}
    assert [each["symbol"] for each in run.json("watch", "remove", "ibm", "--demo")] == ["ZORV"]
    assert run.json("watch", "list") == []


def test_a_split_between_looks_is_no_crash_and_no_restatement(run):
    run("watch", "add", "ZORV", "--demo")
    first = look(run, "2012-05-01")["ZORV"]
    changes = look(run, "2013-03-01")["ZORV"]
    assert not first["changed"] and first["since"] is None
    assert first["summary"].startswith("First look. Zorvane's close was $")
    assert changes["summary"].endswith(f"{changes['price']['old']['text']} on 1 May 2012 to $46.94 on 1 March 2013.")
    assert changes["price"]["old"]["value"] == pytest.approx(first["close"]["value"] / 2)
    assert abs(changes["price"]["change"]) < 0.01 and not changes["restated"]
    assert [each["day"] for each in changes["actions"] if each["kind"] == "split"] == ["2012-06-18"]


def test_a_look_tells_of_restated_and_new_figures_filings_events_and_the_next_report(run):
    run("watch", "add", "DRUV", "--demo", "--as-of", "2012-07-02")
    printed = run("watch", "--demo", "--as-of", "2012-09-04").out
    for words in (
        "net income from $82.70 million to $78.80 million",
        "Fiscal 2012: revenue $1.59 billion",
        "Filed 24 July 2012: Form 8-K, earlier financial statements no longer to be relied on",
        "Dividend of $0.18 a share, ex-date 27 August 2012",
        "on 24 July 2012.",
        "DRUV: about 1 November 2012, going by last year",
    ):
        assert words in printed
    assert "\x1b" not in printed and "May 2012" not in printed


def test_looks_in_turn_report_each_thing_once(run):
    def things(changes):
        found = [(each["day"], each["text"]) for name in ("new_filings", "actions") for each in changes[name]]
        return found + [(each["period"], each["label"]) for each in changes["new_figures"]]

    run("watch", "add", "DRUV", "--demo", "--as-of", "2012-07-02")
    whole = things(look(run, "2012-09-04", "--peek")["DRUV"])
    days = ("2012-07-24", "2012-08-15", "2012-08-17", "2012-08-26", "2012-09-04")
    assert sorted(each for day in days for each in things(look(run, day)["DRUV"])) == sorted(whole) and whole


def test_quiet_prints_nothing_when_nothing_changed(run):
    run("watch", "add", "IBM", "--demo", "--as-of", "2012-05-01")
    assert "IBM" in run("watch", "--demo", "--quiet", "--as-of", "2012-05-04").out
    for flags in ([], ["--json"]):
        assert tuple(run("watch", "--demo", "--quiet", "--as-of", "2012-05-06", *flags)) == ("", "")


def test_an_earlier_cutoff_tells_nothing_of_later_days_and_moves_no_mark(run):
    run("watch", "add", "IBM", "--demo", "--as-of", "2012-09-04")
    changes = look(run, "2012-06-01")["IBM"]
    assert not changes["changed"] and "last look was as of 4 September 2012" in changes["summary"]
    assert look(run, "2012-06-01", "--since", "2012-05-01")["IBM"]["price"]["old"]["period"] == "1 May 2012"
    assert last_looks(run) == {"IBM": "2012-09-04"}


def test_a_failed_source_costs_its_part_and_the_next_look_reports_what_it_missed(run, tmp_path):
    folder = copy_of_the_sample(tmp_path)
    data, listing = ("--data", folder), folder / "sec" / "submissions" / "CIK9900000003.json.gz"
    run("watch", "add", "DRUV", "IBM", *data)
    look(run, "2012-07-02", data=data)
    content, _ = listing.read_bytes(), listing.write_bytes(b"cut off")
    (folder / "prices" / "IBM.csv.gz").rename(tmp_path / "IBM.csv.gz")
    failed = look(run, "2012-08-01", status=1, data=data)
    assert failed["DRUV"]["price"] and failed["DRUV"]["errors"] and failed["IBM"]["errors"]
    listing.write_bytes(content)
    (tmp_path / "IBM.csv.gz").rename(folder / "prices" / "IBM.csv.gz")
    mended = look(run, "2012-08-02", data=data)
    assert [each["day"] for each in mended["DRUV"]["new_filings"]] == ["2012-07-24"]
    assert [mended[each]["price"]["old"]["period"] for each in ("DRUV", "IBM")] == ["1 August 2012", "2 July 2012"]


def test_prices_that_arrive_late_are_reported_when_they_do(run, tmp_path):
    days = weekdays("2024-01-01", 10)
    lines = rows(days, [50 + place / 10 for place in range(10)], dividends=[0] * 6 + [0.5] + [0] * 3)
    data = ("--data", make_folder(tmp_path, KO=lines[:5]))
    run("watch", "add", "KO", *data)
    look(run, days[-1], data=data)
    make_folder(tmp_path, KO=lines)
    changes = look(run, days[-1], data=data)["KO"]
    assert changes["price"]["old"]["value"] == 50.4 and [each["day"] for each in changes["actions"]] == [days[6]]


def test_a_look_that_is_overtaken_or_cut_off_leaves_the_mark_alone(run):
    run("watch", "add", "IBM", "MSFT", "--demo", "--as-of", "2012-05-01")

    def broken_pipe(_):
        raise BrokenPipeError

    async def work(researcher):
        with pytest.raises(BrokenPipeError):
            await watch.look(researcher, "2012-12-03", deliver=broken_pipe)
        assert {each.last_look for each in await watch.watched(researcher)} == {date(2012, 5, 1)}

        def meanwhile():
            run("watch", "--demo", "--as-of", "2012-09-04")
            run("watch", "remove", "MSFT", "--demo")

        with ThreadPoolExecutor() as pool:
            await watch.look(researcher, "2012-06-01", deliver=lambda _: pool.submit(meanwhile).result())

    with_researcher(work)
    assert last_looks(run) == {"IBM": "2012-09-04"}


def test_live_the_next_report_is_yahoos_and_an_unset_sec_contact_is_no_failure(yahoo, run):
    today = date.today()
    yahoo.charts["KO"] = chart_body("KO", rows(weekdays(str(today - timedelta(days=20)), 10), list(range(50, 60))))
    noon = datetime.combine(today + timedelta(days=9), time(17), UTC).timestamp()
    yahoo.profiles["KO"] = {"calendarEvents": {"earnings": {"earningsDate": [{"raw": noon}]}}}
    run("watch", "add", "KO")
    result = run.json("watch")
    assert [(each["day"], each["estimated"]) for each in result["next_reports"]] == [
        (str(today + timedelta(days=9)), False)
    ]
    assert result["complete"] and any("TIEOUT_SEC_CONTACT" in each for each in result["warnings"])


def test_an_outage_is_told_though_the_cache_could_answer(run, yahoo, monkeypatch):
    days = [day for day in weekdays(str(date.today() - timedelta(days=9)), 9) if day < str(date.today())]
    yahoo.charts["SAP.DE"] = chart_body("SAP.DE", rows(days, list(range(100, 100 + len(days)))), currency="EUR")
    run("watch", "add", "SAP.DE")
    run("watch")
    assert run("watch", "--quiet") == ("", "")
    for name in ("FRESH_WHILE_CLOSED", "FRESH_WHILE_TRADING"):
        monkeypatch.setattr(f"tieout.sources.yahoo.{name}", 0)
    yahoo.always = (429, "Too Many Requests")
    assert "Yahoo is refusing requests" in run("watch", "--quiet", status=1).err
