"""The YAML that declares a brief's sections."""

import pytest

from tieout import TieoutError
from tieout.cli.main import main
from tieout.research.briefs import outline


def test_the_printed_outline_reads_back_as_the_built_in_one(capsys):
    assert main(["brief", "--print-sections"]) == 0
    assert outline.parse(capsys.readouterr().out) == list(outline.built_in())


def test_an_outline_pasted_from_a_page_reads_like_a_clean_one():
    assert outline.parse("```yaml\n- id:\xa0Price\n  title: A\n```\n") == outline.parse("- {id: price, title: A}")


def test_a_built_in_section_keeps_the_fields_that_are_left_out():
    (price,) = outline.parse("- id: price\n  title: No\n  tools: get_technicals, plot_chart")
    assert (price.title, price.tools, price.write_up) == ("No", ["get_technicals", "plot_chart"], "price")
    assert price.instructions == next(each for each in outline.built_in() if each.id == "price").instructions


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("sections:\n  - price\n  - prise", 3, "nearest is price"),
        ("sections:\n  - id: price\n    tols: []", 3, "nearest is tools"),
        ("- id: own\n  tools:\n    - get_news\n    - get_nws", 4, "nearest is get_news"),
        ("- price\n- price", 2, "twice"),
        ("- id: price\n  title: A\n  title: B", 3, "twice"),
        ("- price\n- id: own\n  builds_on: [other]", 3, "no section 'other'"),
        ("- {id: a, builds_on: [b]}\n- {id: b, builds_on: [a]}", 2, "circle"),
        ("- id: price\n  builds_on: [summary]\n- summary", 3, "circle"),
        ("- id: own\n  builds_on: [coverage]", 2, "written last"),
        ("- id: price\n\ttitle: A", 2, "tab"),
        ("- id: price\n  title: Price: the story", 2, "colon"),
        ("- id: price\n  tools: [plot_chart\n- news\n- bull", 2, "not valid YAML"),
        ("- id: price\n  title: Up 40% and rising", 2, "figure"),
        ("- id: own\n  question: How did Apple do?", 2, "{symbol}"),
        ("- id: price\n  instructions: [a, b]", 2, "must be text"),
        ("- &a price\n- *a", 2, "aliases"),
        ("- !!python/object:os.system x", 1, "tags"),
        ("- price\n- " + "[" * 5_000, 2, "nested"),
        ("- price\n- \x00", 2, "control character"),
        ("just words", 1, "no list of sections"),
        ("".join(f"- {{id: s{n}, tools: [get_quote]}}\n" for n in range(31)), 31, "limit"),
    ],
)
def test_a_fault_is_refused_with_its_line_and_cause(text, line, cause):
    with pytest.raises(TieoutError) as refused:
        outline.parse(text, "mine.yaml")
    assert refused.value.message.startswith(f"mine.yaml, line {line}: ") and cause in refused.value.message


@pytest.mark.parametrize(
    ("only", "without", "cause"),
    [
        (["prise"], {}, "nearest is price"),
        ([], {}, "No section"),
        (None, {"nws": ["get_news"]}, "nearest is news"),
        (None, {"news": ["get_filings"]}, "The section news has no tool"),
        (None, {"*": ["rm"]}, "has no tool"),
    ],
)
def test_a_request_that_names_what_is_not_there_is_refused(only, without, cause):
    with pytest.raises(TieoutError, match=cause):
        outline.chosen(outline.built_in(), only, without)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_however_it_was_saved(tmp_path, capsys, encoding):
    (tmp_path / "own.yaml").write_bytes("sections:\r\n- id: valuation\r\n  title: Coût\r\n".encode(encoding))
    assert main(["brief", "ZORV", "--demo", "--sections", str(tmp_path / "own.yaml")]) == 0
    assert "Coût" in capsys.readouterr().out
