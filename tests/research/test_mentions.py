"""Which of several companies' filings hold some words."""

import pytest

import tieout
from support.data import call_tool
from support.filing_html import b, p, parse, table
from support.sec import filing, submissions, ticker_table, write_files
from tieout.domain.errors import InvalidRequest
from tieout.sources.documents.mentions import mentions

RISKS = {
    "AAPL": "A new tariff could raise our costs. Controls on the export of chips may follow under Section 232.",
    "NVDA": "Export controls limit our sales. Tariffs may do so too.",
    "KO": "Import duties and levies could raise the price of sugar.",
    "NKE": None,  # its report is not in the folder
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root, report = tmp_path_factory.mktemp("data"), filing("2024-02-01", "10-K", period="2023-12-31")
    files = ticker_table({symbol: cik for cik, symbol in enumerate(RISKS, 1)})
    for cik, (symbol, risks) in enumerate(RISKS.items(), 1):
        files |= submissions(cik, [report], tickers=[symbol])
        body = b("Item 1. Business") + p("We sell things in Peru.") + b("Item 1A. Risk Factors") + p(risks)
        if risks:
            path = f"filings/{cik}/{report['accessionNumber'].replace('-', '')}/main.htm"
            files[path] = f"<html><body>{body}</body></html>".encode()
    (root / "prices").mkdir()
    write_files(root / "sec", files)
    return root


def asked(question, folder, **options):
    report = tieout.ask(question, data=folder, as_of="2024-06-03", **options)
    assert report.success and report.check.passed, report.summary
    return report


def quoted(report):
    found = [block.quotation for section in report.sections for block in section.blocks if block.kind == "quotation"]
    return [(each.symbol, each.kind, each.text) for each in found]


def test_it_opens_with_who_does_who_does_not_and_who_could_not_be_read(folder):
    report = asked("Which of AAPL, NVDA, KO and NKE mention tariffs in their 10-K?", folder)
    assert report.summary.startswith(
        "Apple (AAPL) and Nvidia (NVDA) use the word “tariffs”; Coca-Cola (KO) does not; the report of NKE could not"
    )
    assert quoted(report) == [
        ("AAPL", "mention", "A new tariff could raise our costs."),
        ("NVDA", "mention", "Tariffs may do so too."),
    ]


def test_the_words_apart_are_shown_and_are_no_mention(folder):
    report = asked("Do Apple and Nvidia talk about export controls?", folder)
    assert report.summary.startswith("Nvidia (NVDA) uses the words “export controls”; Apple (AAPL) does not.")
    assert [each[:2] for each in quoted(report)] == [("NVDA", "mention"), ("AAPL", "passage")]


def test_a_synonym_that_the_search_finds_is_no_mention(folder):
    report = asked("Does Coca-Cola mention tariffs?", folder)
    assert report.summary.startswith("Coca-Cola (KO) does not use the word “tariffs”.")
    assert quoted(report) == [("KO", "passage", RISKS["KO"])]


def test_a_follow_up_is_about_those_that_were_asked_for(folder):
    for verb, those in (("mention", ["AAPL", "NVDA"]), ("don't mention", ["KO"])):
        first = asked(f"Which of AAPL, NVDA and KO {verb} tariffs?", folder)
        assert asked("Which of those mention Peru?", folder, follows=first).extracted_request.tickers == those


def test_only_the_section_asked_about_counts_and_a_number_in_the_words_is_no_claim(folder):
    summary = asked("Do Apple and KO mention Peru or Section 232 in their risk factors?", folder).summary
    assert "do not use the word “Peru” in the section" in summary and "(AAPL) uses the words “Section 232”" in summary


def test_the_companies_may_be_ones_holdings(folder, tmp_path):
    (holdings := tmp_path / "holdings.csv").write_text("symbol,shares\nAAPL,1\nKO,2\n")
    summary = asked("Which of my holdings mention tariffs?", folder, holdings=holdings).summary
    assert summary.startswith("Apple (AAPL) uses the word “tariffs”; Coca-Cola (KO) does not.")


def test_where_no_report_can_be_read_there_is_no_answer(folder):
    report = tieout.ask("Does Nike mention tariffs?", data=folder, as_of="2024-06-03")
    assert not report.success and report.errors[0].code == "not_in_folder"


@pytest.mark.parametrize(
    ("words", "text", "is_there"),
    [
        ("subsidy", "Subsidies may end.", True),
        ("taxes", "A tax may come.", True),
        ("supply chain", "Our supply-chain is long.", True),
        ("supply chain", "We lack supply, chain stores say.", False),
        ("AI", "We said so in Dubai.", False),
        ("IT", "We sell it.", False),
        ("US", "We sell in the U.S. only.", True),
        ("war", "Our wares sell in Warsaw.", False),
        ("news", "It is new.", False),
        ("Moody's", "Moody’s rates us.", True),
        ("a.*", "Anything at all.", False),
    ],
)
def test_only_the_very_words_match(words, text, is_there):
    assert bool(mentions(parse(p(text)).sections, words)) == is_there


def test_a_table_counts_but_prose_is_quoted_first_and_a_long_sentence_around_the_words():
    long = f"We have {'many things and ' * 60}cobalt and {'more things and ' * 60}no end."
    found = mentions(parse(table(["Cobalt", "12"]), p(long, "We buy cobalt.")).sections, "cobalt")
    assert found[0].text == "We buy cobalt." and len(found) == 3
    assert all("cobalt" in each.text and each.text in long and len(each.text) < 700 for each in found if each.partial)


def test_no_words_are_refused():
    with pytest.raises(InvalidRequest, match="words to look for"):
        mentions([], "?!")


def test_the_tool_tells_a_mention_by_its_kind(folder):
    reply = call_tool("get_filings", folder, symbols=["AAPL", "KO"], action="mention", query="tariffs")
    found = reply.structured_content["quotations"]
    assert [(each["symbol"], each["kind"]) for each in found] == [("AAPL", "mention"), ("KO", "passage")]
