"""A page of any layout is read against its report, so an edit is named with no hash of the page to go by."""

import re

import pytest

from support.data import ROOT
from support.exports import PAIR, exported, opened, resealed, told
from tieout.render import html
from tieout.render.export import markup, pages
from tieout.render.export.bundle import LAYOUT
from tieout.render.html import titles
from tieout.render.verify import verify
from tieout.render.verify.reading import released

FIXTURES = ROOT / "tests" / "fixtures" / "format_1"


def assert_named(page, pattern, replacement, named):
    edited, count = re.subn(pattern, replacement, page, count=1, flags=re.S)
    assert count and edited != page
    result = verify(edited.encode())
    found = [each for each in result.findings if each.effect == "altered"]
    assert found and {each.kind for each in found} == {"page"} and named in told(result), told(result)


def test_the_stylesheet_is_the_one_that_its_layout_names():
    style = markup.style_hash(html.stylesheet() + html.stylesheet("page.css"))
    assert released().layouts[LAYOUT].style == style, "See the head of render/verify/released.toml."


@pytest.mark.parametrize(
    ("name", "pattern", "replacement", "named"),
    [
        ("candles", r">57\.49<", ">75.49<", "the summary: The page has “75.49”, where its data gives “57.49”"),
        ("brief", "is invented. This", "is real. This", "the summary"),
        ("brief", r">34\.2%</a></td>", ">43.2%</a></td>", "the section “Financial health”"),
        ("brief", r"<tr><td[^>]*>Gross margin.*?</tr>", "", "was removed"),
        ("brief", "<blockquote>&#8220;", "<blockquote>&#8220;Not ", "Not "),
        ("brief", "<h2>Revenue</h2>", "<h2>Profit</h2>", "the pop-up “Profit”"),
        ("brief", r">34\.2407%</p>", ">34.2507%</p>", "the pop-up “Gross margin”"),
        ("brief", "<dd>gross profit / revenue", "<dd>audited", "the pop-up “Gross margin”"),
        ("brief", r'<aside id="f2">.*?</aside>', "", "was removed"),
        ("candles", 'href="#f2"', 'href="#f3"', "the summary"),
        ("brief", "all 60 claims", "all 999 claims", "the heading"),
        ("brief", '<p class="caution">', '<p class="caution screen">', "screen"),
        ("brief", '<p class="caution">', '<p class="caution" hidden>', "hidden"),
        ("brief", '(<p class="caution">.*?</p>)', r"<aside>\1</aside>", "<aside>"),
        ("brief", "<section>", '<section class="wide">', "wide"),
        ("brief", "</footer>", "<p>Buy it.</p></footer>", "the footer: “<p>Buy it.” was added"),
        ("brief", "</html>", "", "(no </html>)"),
        ("brief", "</main>", "</main><script>1</script>", "was added"),
        ("brief", "application/json", "text/javascript", "text/javascript"),
        ("brief", "--muted: #5d646e", "--muted: #fdfcfa", "the stylesheet"),
        ("brief", "</head>", "<style>p { color: red }</style></head>", "the stylesheet"),
        ("brief", "default-src 'none'", "default-src *", "the page's head"),
        ("candles", r'(class="line c0" d="M26\.3,)\d+', r"\g<1>850", "the chart “Zorvane (ZORV): price and"),
        ("candles", r'(class="line c0" d="M\S+ \S+ )\S+ ', r"\1", "Its line “SMA 50”"),
        ("candles", r">\$44</text>", ">$54</text>", "Its line"),
        ("candles", r">\$44</text>", ">&#8364;44</text>", "no value in the chart's unit"),
        ("candles", r'<line class="grid"[^>]*></line>\s*<text[^>]*>\$44</text>', "", "value axis was removed"),
        ("candles", ">8 Feb<", ">9 Feb<", "“9 Feb” does not stand at that date"),
        ("candles", r"<text[^>]*>8 Feb</text>", "", "dates along it was removed"),
        ("brief", r'(<rect class="bar c0" x="[\d.]+%" y=")[\d.]+', r"\g<1>30.00", "“bar c0” at FY2009"),
        ("brief", r">\$3\.3B<", ">$3.9B<", "Its label “$3.9B” at FY2012"),
        ("brief", ">FY2012</text>", ">FY2013</text>", "“FY2013” where its data gives “FY2012”"),
        ("candles", r'(class="candle fall" d="M[\d.]+,\d+V)\d+', r"\g<1>700", "candle fall wick"),
        ("candles", '"candle fall"', '"candle rise"', "It draws"),
        ("candles", r'(class="volume" d="M[\d.]+,)\d+', r"\g<1>100", "“volume”"),
        ("candles", '<i class="c0">', '<i class="c1">', "Its legend has"),
        ("candles", r"</a> <b>\$", "</a> <b>$1", "Its legend has"),
        ("candles", "</ul>", "<li>Log scale</li></ul>", "the chart"),
        ("candles", '<path class="line c0"', '<path transform="scale(1 .5)" class="line c0"', "no part of"),
        ("candles", "</svg></div>", '<text class="over" x="50%" y="50%">Buy</text></svg></div>', "“over”"),
        ("candles", '<svg role="img"', '<svg height="1" role="img"', "no part of such a chart"),
        ("candles", r'<div class="panel low">.*?</div>', "", "the chart"),
    ],
)
def test_an_edit_of_a_first_layout_page_is_named(name, pattern, replacement, named):
    assert_named((FIXTURES / f"{name}.html").read_text(), pattern, replacement, named)


@pytest.mark.parametrize(
    "resave", [lambda page: page.replace(b"\n", b"\r\n"), lambda page: page.decode().encode("utf-16")]
)
def test_line_endings_and_encodings_are_no_edit_of_a_first_layout_page(resave):
    assert verify(resave((FIXTURES / "candles.html").read_bytes())).passed


@pytest.mark.parametrize(
    ("question", "pattern", "replacement", "named"),
    [
        ("Correlation of ZORV, PEMV and DRUV", r">0\.60</text", ">0.90</text", "Its label “0.90”"),
        ("Correlation of ZORV, PEMV and DRUV", "cell c0 s2", "cell c1 s2", "It draws"),
        (
            "Which stocks are up more than 10% in 2012?",
            r'(<rect [^>]* width=")[\d.]+',
            r"\g<1>50.00",
            "“bar c0” at AAPL",
        ),
        ("Which stocks are up more than 10% in 2012?", ">AAPL</text>", ">IBM</text>", "“IBM”"),
        ("ZORV's gaps in 2012", r'(<text class="mark rise" x=")[\d.]+', r"\g<1>90.00", "Its label “▲”"),
        ("Plot Apple's drawdown in 2012", r'(class="area c0" d="M0,)\d+', r"\g<1>500", "Its line “AAPL”"),
        ("Chart Apple's price since 2007", r'(class="line c0" d="M(?:\S+ ){600})(?:\S+ ){9}', r"\1", "Its line"),
    ],
)
def test_each_kind_of_drawing_is_held_to_its_values(question, pattern, replacement, named):
    page = exported(question, "html")
    assert verify(page).passed
    assert_named(page.decode(), pattern, replacement, named)


@pytest.mark.parametrize(
    ("pattern", "replacement", "named"),
    [
        (r"months is above 30%\.</p>", "months is below 30%.</p>", "the question's meaning: The page has"),
        (r"&gt; percent\(30\)</code>", "&lt; percent(30)</code>", "the question's meaning: The page has"),
        (r'<div class="meaning">.*?</div>', "", "was removed"),
        ('class="meaning"', 'class="meaning screen"', "screen"),
    ],
)
def test_an_edit_of_what_the_question_was_taken_to_mean_is_named(pattern, replacement, named):
    page = exported("Is Zorvane's gross margin above 30%?", "html")
    assert verify(page).passed
    assert_named(page.decode(), pattern, replacement, named)


def test_an_edit_is_named_though_the_pages_hash_follows_it():
    shown, data = re.fullmatch(r'(?s)(.*id="tieout-report">)(.*)</script>.*', exported(PAIR, "html").decode()).groups()
    shown = re.sub('(tieout-page" content=")\\w+', r"\1", shown).replace("+32.6%", "+42.6%")
    forged = pages.sealed(f"{shown}</script></body></html>").replace("</script>", f"{data}</script>")
    assert "The page has “+42.6%”" in told(verify(forged.encode()))


@pytest.mark.parametrize(("version", "status"), [(None, "altered"), ("0.0.9", "incomplete")])
def test_a_cards_title_in_other_words_is_an_edit_only_of_this_versions_page(monkeypatch, version, status):
    report = opened(PAIR)
    report.export.version = version or report.export.version
    assert resealed(report, "html").passed
    page = pages.page(report)
    monkeypatch.setattr(titles, "title", lambda fact: "Otherwise")
    assert verify(page.encode()).status == status
    assert verify((FIXTURES / "candles.html").read_bytes()).passed
