"""The language's text form and its types. No data is read here."""

import random
import time

import pytest

from support.formulas import Formulas
from tieout.domain.formula import parse, parse_all, text_of, type_of
from tieout.domain.formula.nodes import FormulaError
from tieout.domain.limits import MAX_FORMULA_CHARACTERS, MAX_FORMULA_DEPTH, MAX_FORMULAS

WELL_TYPED = [getattr(Formulas(seed), family)() for family in Formulas.FAMILIES for seed in range(40)]


def fault(text):
    with pytest.raises(FormulaError) as raised:
        parse(text)
    return raised.value


@pytest.mark.parametrize(
    "text",
    [
        "1 - (2 - 3)",
        "1 / (2 * 3)",
        "(2 ** 3) ** 2",
        "(-2) ** 2",
        "-2 ** 2",
        "-(close(A) + 1)",
        "not (1 < 2 or 2 < 3) and 3 < 4",
        'close("BRK-B", "2012-09-19") / close("^GSPC", "2012-Q3")',
        "revenue(A, between(FY2010_Q1, FY2012_Q3))",
        'total_return(A, between(2010, "2012-06"))',
        "max([close(A), 1500])",
        "max([2011, 2012], key=lambda p: total_return(A, p))",
        'news(A, about="a \\"quoted\\" word")',
    ],
)
def test_a_formula_is_printed_as_it_is_written(text):
    assert text_of(parse(text)) == text


def test_printing_and_parsing_give_the_same_tree():
    for text in [*WELL_TYPED, "max(close(A), 1500)", "0 < close(A) < 5", "min([A, B], key=pe_ratio)"]:
        assert parse(text_of(parse(text))) == parse(text), text


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("revenue(A) / shares_outstanding(A)", "price"),
        ("close(A) * shares(10)", "money"),
        ("market_cap(A) / close(A)", "shares"),
        ("revenue(A) / total_assets(A)", "ratio"),
        ("share(capex(A), revenue(A))", "fraction"),
        ("net_margin(A) * revenue(A)", "money"),
        ("net_margin(A) - net_margin(B)", "points"),
        ("change(net_margin(A))", "points"),
        ("growth(close(A))", "fraction"),
        ("count([close(s) > 5 for s in [A, B]])", "number"),
        ("max([A, B], key=revenue)", "subject"),
    ],
)
def test_a_formula_has_the_unit_that_its_parts_give(text, kind):
    assert type_of(parse(text)).kind == kind


@pytest.mark.parametrize(
    "text",
    [
        "revenue(A) + net_margin(A)",
        "rsi_14(A) > total_return(A)",
        "close(A) - market_cap(A)",
        "revenue(A) * revenue(A)",
        "1 / revenue(A)",
        "revenue(A) ** 2",
        "as_percent(revenue(A))",
        "grown(revenue(A), revenue(B))",
        "growth(revenue(A), close(A))",
        "sum([revenue(A), close(A)])",
        "close(A) > percent(5)",
        "worst_day_date(A) + 1",
        "(close(A) > 5) + 1",
        "close(A) and close(B)",
        "news(A) + 1",
    ],
)
def test_units_that_do_not_go_together_are_refused(text):
    assert fault(text).code == "bad_formula"


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ("1 + revenu(A)", 4, "Did you mean revenue?"),
        ("meen([1, 2])", 0, "Did you mean mean?"),
        ("close(A, last_5_year)", 9, "Did you mean last_5_years?"),
        ('"é" + close(A) ^ 2', 0, "Write a power with **."),
        ("close(VOD.L)", 6, "in quotation marks"),
        ('close(A, "2012-02-30")', 9, "is not a period"),
        ("close(A, between(2012, 2010))", 9, "before it starts"),
        ("revenue(A, benchmark=B)", 21, "has no effect"),
        ('close(A, currency="dollars")', 18, "a code such as"),
        ("invested_value(A, amount=-5)", 25, "above zero"),
        ("last_report_date(A, 2011)", 0, "takes no period"),
        ("growth(revenue(A), years=1.5)", 25, "a whole number"),
        ("max([A, B])", 0, "key=pe_ratio"),
        ("[close(s) for s in [A] for s in [B]]", 0, "a variable of its own"),
    ],
)
def test_a_fault_has_its_place_and_its_remedy(text, place, words):
    error = fault(text)
    assert error.place == place and error.message.startswith(f"At character {place + 1} ") and words in error.message


def test_a_call_says_which_of_its_formulas_is_faulty_or_asks_for_nothing():
    for texts, words in ((["1", "revenu(A)"], "Formula 2: "), (["AAPL"], "no figure"), (["years(2012)"], "no figure")):
        with pytest.raises(FormulaError, match=words):
            parse_all(texts)


def nested(shape, depth, inner):
    for _ in range(depth):
        inner = shape.format(inner)
    return inner


@pytest.mark.parametrize(
    "text",
    [
        "1" * (MAX_FORMULA_CHARACTERS + 1),
        nested("abs({})", MAX_FORMULA_DEPTH, "1"),
        "-" * 7_000 + "1",
        "1" + "+1" * 3_900,
        "1<2" + " and 1<2" * 900,
        "1" + "<1" * 3_900,
        nested("count([0 < {} < 1])", 15, "1"),
    ],
    ids=range(7),
)
def test_a_formula_past_a_limit_is_refused_quickly(text):
    started = time.process_time()
    assert fault(text).code == "formula_too_large" and time.process_time() - started < 1


def test_a_call_holds_a_limited_number_of_formulas():
    assert len(parse_all(["1"] * MAX_FORMULAS)) == MAX_FORMULAS
    with pytest.raises(FormulaError, match="from 1 to 40"):
        parse_all(["1"] * (MAX_FORMULAS + 1))


def test_rankings_of_rankings_are_typed_once_each():
    started = time.process_time()
    assert type_of(parse(nested("top({}, key=close)", 40, "[A, B]"))).many and time.process_time() - started < 1


def test_nothing_in_a_formula_is_run(tmp_path):
    write = f"open({str(tmp_path / 'ran')!r}, 'w')"
    for text in (
        write,
        f"[1 for s in [{write}]]",
        f"f'{{{write}}}'",
        f"max([A], key=lambda s={write}: 1)",
        "(lambda: 1)()",
    ):
        fault(text)
    assert not list(tmp_path.iterdir())


PIECES = [
    *"()[]{},.:=+-*/<>%'\"\\#@~ \n\0é\ud800", "**", "1e999", "9" * 5_000, "0x10", "1j", "True", "None", "...",
    "lambda", " for s in ", " if ", " else ", " not ", " in ", " is ", ":=", "*", "key=", "years=", "n=", "[]", "''",
    "b'1'", "stocks", "holdings", "FY9999", "0", "-1", "9999", "last_99999_years", "sma_9999", "each", "news", "dcf",
    "since", "cagr", "top", "'week:0001-01-01'", "'range:2012'", "'year_ended:'", "'since:'", "'max'", "industry",
    "count", "rank", "optional",
]  # fmt: skip


def mutated(text, chance):
    for _ in range(chance.randint(1, 3)):
        cuts = [place for place in range(len(text) + 1) if not text[max(place - 1, 0) : place + 1].isalnum()] or [0]
        first = chance.randrange(len(cuts))
        start, end = cuts[first], cuts[min(first + chance.randint(0, 2), len(cuts) - 1)]
        other = chance.choice(WELL_TYPED)
        text = text[:start] + chance.choice([chance.choice(PIECES), chance.choice(PIECES), other, ""]) + text[end:]
    return text


def test_garbage_and_mutations_give_a_formula_or_a_formula_error_and_quickly():
    chance, accepted = random.Random(15), 0
    for number in range(6_000):
        garbage = "".join(chance.choices(PIECES, k=chance.randint(1, 12)))
        text, started = mutated(chance.choice(WELL_TYPED), chance) if number % 6 else garbage, time.process_time()
        try:
            formula = parse(text)
        except FormulaError as error:
            assert error.message.encode() and len(error.message) < 500, text
        else:
            accepted += 1
            assert parse(text_of(formula)) == formula, text
        assert time.process_time() - started < 1, text
    assert 100 < accepted < 3_000
