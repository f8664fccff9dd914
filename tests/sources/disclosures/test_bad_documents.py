"""Damaged and hostile documents. A blow-up shows as a test that never ends, so none is timed."""

import gzip
import os
import re
from datetime import date
from random import Random

import pytest

from support.filing_html import p, table
from support.ixbrl import SEGMENTS, Page, disclosure, found, use_all_of
from support.loopback import Service
from tieout.domain.errors import MissingData
from tieout.settings import SAMPLE_FOLDER
from tieout.sources.disclosures import marks, reading
from tieout.sources.disclosures.records import Content

TEXTS = [
    *("$", "(", ")", "%", ")%", "—", "*", "(1)", "5", "1,234", "(45)", "4.5%", "$7", "0", "2024", "2023", "n/a"),
    *("Low", "High", "Total", "Revenue", "Stores", "Change", "Outlook"),
    *("", "&#160;", "Year Ended December 31,", "February 30, 2024", "13/45/2024", "Q5 2024", "99 months", "Net sales:"),
    *("(in millions)", "(in thousands, except per share)", "$4 to $5 billion", "Up 5%", "9" * 40, "May 0, 1900", "²"),
    *(marks.BREAK, marks.TABLE + "7", f"{marks.NUMBER}99{marks.END}", "&#57345;", "&#0;", "&#11;", "\x0c", "&#xFFFF;"),
]
SPANS = ["", "", "", "1", "2", "3", "0", "-1", "x", "2.5", "99999", "9" * 5_000, "²"]
WRAPPERS = ["{}"] * 6 + ["<sup>{}</sup>", "<p>{}</p>", "<font>{}", '<span style="display:none">{}</span>', "{}<br>"]
SEEDS = range(int(os.environ.get("TEST_FUZZ_SEEDS", "4")))


def random_table(random, page, depth=0):
    def cell():
        roll, name = random.random(), random.choice(["td", "td", "th", "caption"][: 3 + (random.random() < 0.1)])
        members = {SEGMENTS: f"acme:{random.choice('ABC')}Member"} if roll < 0.1 else {}
        content = page.number(random.randrange(999), members=members) if roll < 0.25 else random.choice(TEXTS)
        content = random_table(random, page, depth + 1) if roll > 0.99 and depth < 2 else content
        spans = "".join(
            f' {way}="{span}"' for way in ("colspan", "rowspan") if (span := random.choice(SPANS[:7] * 9 + SPANS))
        )
        return f"<{name}{spans}>{random.choice(WRAPPERS).format(content)}</{name}>"

    rows = ("".join(cell() for _ in range(random.randrange(7))) for _ in range(random.randrange(9)))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>"


def assert_it_holds_together(document):
    use_all_of(document)
    content = document.content
    assert vars(Content.from_json(content.to_json())) == vars(content)
    assert not marks.ANY.search(content.to_json())
    assert set(document.places) <= set(range(len(content.tagged)))


@pytest.mark.parametrize("seed", SEEDS)
def test_any_table_is_read_and_loses_no_tagged_number(seed):
    random = Random(seed)
    for _ in range(60):
        page = Page()
        body = page.html(p(random.choice(TEXTS)), random_table(random, page), p(" ".join(random.sample(TEXTS, 6))))
        document = disclosure(body)
        assert_it_holds_together(document)
        written = re.findall(rb">(\d+)</ix:nonFraction>", body)
        assert [each.value for each in document.content.tagged] == [int(each) * 1e6 for each in written]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("name", "form"), [("zorv-20120930-10q", "10-Q"), ("zorv-20121025-ex991", "8-K")])
def test_a_mangled_document_is_read_without_a_crash(seed, name, form):
    random = Random(seed)
    whole = gzip.decompress(next(SAMPLE_FOLDER.glob(f"sec/filings/*/*/{name}*")).read_bytes())
    for _ in range(4):
        body = bytearray(whole)
        for _ in range(40):
            at, size, other = random.randrange(len(body)), random.randrange(60), random.randrange(len(whole))
            choices = [b"", random.randbytes(2), whole[other : other + 200], random.choice(TEXTS).encode()]
            body[at : at + size] = random.choice(choices)
        assert_it_holds_together(disclosure(bytes(body), form, date(2012, 10, 25)))


@pytest.mark.parametrize("body", [b"", b" ", b"\0\0", b"<", b"<!-- -->", b"%PDF-1.4 \xff\xfe", b"<table><tr><td>"])
def test_what_is_no_document_has_no_figures(body):
    document = disclosure(body)
    assert not (document.content.tagged or document.content.tables or document.own)


@pytest.mark.parametrize("run", ["*", "(1)", ". ", "- ", "(", "1 ", "2024 ", "a "])
def test_a_long_run_of_one_thing_costs_no_other_figure(run):
    text = run * 20_000 + "z"
    grid = table(["", f"2024 {text}"], [f"Costs {text}", "$5"], ["Other", text])
    document = disclosure(Page().html(grid, p(text), table(["", "2024"], ["Stores", "45"])))
    use_all_of(document)
    assert [each.value for each in found(document, "stores")] == [45]


def test_tags_nested_beyond_what_the_parser_follows_are_refused_and_not_read_in_part():
    page = Page()
    with pytest.raises(MissingData, match="nests its tags too deeply"):
        page.read(page.number(1), "<font>a " * 3_000, page.number(2))


class Listener(Service):
    def answer(self, request):
        return 200, '<!ENTITY fetched "FETCHED">'


def test_nothing_in_a_document_is_fetched_expanded_or_run(tmp_path):
    server, page, private = Listener(), Page(), tmp_path / "private.txt"
    private.write_text("PRIVATE")
    entities = f"""<?xml version="1.0"?><?xml-stylesheet href="{server.url}/sheet.xsl"?>
    <!DOCTYPE html SYSTEM "{server.url}/report.dtd" [<!ENTITY % more SYSTEM "{server.url}/more.dtd"> %more;
    <!ENTITY remote SYSTEM "{server.url}/entity"><!ENTITY local SYSTEM "{private.as_uri()}">
    <!ENTITY one "77"><!ENTITY ten "{"&one;" * 10}">]>"""
    links = f"""<link:schemaRef xlink:href="{server.url}/acme.xsd"/><link rel="stylesheet" href="{server.url}/a.css"/>
    <img src="{server.url}/a.png"/><xi:include xmlns:xi="http://www.w3.org/2001/XInclude" href="{private.as_uri()}"/>
    <script src="{server.url}/a.js">document.write("We had 5 employees.")</script>"""
    text = p("It says &remote; &local; &fetched; &ten; here.", page.number("&one;"), page.number(9))
    try:
        content = reading.read(page.html(links, text, before=entities))
    finally:
        server.stop()
    kept = str(content.paragraphs[-3:])
    assert not server.connections and "It says &remote; &local; &fetched; &ten; here." in kept
    assert not re.search("PRIVATE|FETCHED|employees", content.to_json())
    assert ([each.value for each in content.tagged], content.unread) == ([9e6], 1)
