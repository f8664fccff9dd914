"""The one description of a chart, and the PNG and the SVG that draw it."""

import io
from datetime import date, timedelta

import pytest
from PIL import Image

from support.exports import run
from tieout.domain.replies import Chart, Grid, Line
from tieout.render.charts import svg
from tieout.render.charts.axes import Scale
from tieout.render.charts.plot import plot_of
from tieout.render.charts.png import figure_of, png

pytestmark = pytest.mark.draws
WORDS = {"title": "From $1 to $2", "subtitle": "", "footer": "Source: a test."}


def chart_of(question):
    return run(question)[0].charts[0]


@pytest.mark.parametrize(
    ("question", "form", "layers", "written"),
    [
        ("Chart Apple's price in 2012", "timeline", [["line"]], "$532.17"),
        ("Plot Apple's drawdown in 2012", "timeline", [["shaded_line"]], "−23.8%"),
        ("Apple's golden crosses since 2008", "timeline", [["line", "marks"]], "$430.47"),
        ("Candlestick chart of IBM for 2012 with the RSI", "timeline", [["line"] * 3, ["bars"], ["line"]], "$191.55"),
        ("Zorvane's revenue from 2009 to 2012", "columns", [["bars"]], "$3.27B"),
        ("Which stocks are up more than 10% in 2012?", "ranking", [["bars"]], "12.7%"),
        ("Correlation of ZORV, PEMV and DRUV", "heat", [], "0.60"),
    ],
)
def test_the_png_and_the_svg_give_the_same_values(question, form, layers, written):
    plot = plot_of(chart := chart_of(question))
    assert (plot.form, [[layer.kind for layer in panel.layers] for panel in plot.panels]) == (form, layers)
    assert any(written in text.get_text() for axes in figure_of(chart).axes for text in axes.texts)
    main = next(svg.drawings(plot))
    assert written in "".join([*main.shapes, *(value for _, value in main.keys)])
    assert Image.open(io.BytesIO(png(chart))).width == 1200


@pytest.mark.parametrize(
    ("value", "currency", "written"),
    [(8678.0, "GBp", "8,678.00p"), (1.0834, None, "1.0834"), (0.205, "USD", "$0.205"), (-1.5, "EUR", "−€1.50")],
)
def test_a_price_keeps_its_currency_and_its_digits(value, currency, written):
    assert Scale([value], "price", currency).written(value) == written


def test_a_zoom_has_axes_of_its_own():
    plot = plot_of(chart_of("Chart Apple's price in 2012"), (0, 10))
    assert list(plot.stops.values())[-1] == "7 February 2012" and max(plot.panels[0].ticks) < 500
    assert svg.readings(plot)[0] == (0, "30 December 2011", [("AAPL", "$405.00")])
    assert len(plot_of(chart_of("Chart Apple's price in 2012"), (100, 100)).stops) == 2


def test_a_long_steep_line_has_a_log_scale_and_keeps_its_one_day_fall():
    days, values = [date(1990, 1, 1) + timedelta(n) for n in range(9000)], [1.001**n for n in range(9000)]
    values[4321] = 0.5
    line = Line(symbol="A", series="", dates=days, values=values)
    (drawing,) = svg.drawings(plot_of(Chart(kind="price", unit="price", lines=[line], **WORDS)))
    path = next(each for each in drawing.shapes if "line c0" in each)
    assert drawing.keys[-1][0].label == "Log scale" and "480.2,955" in path and path.count(",") <= 802


def test_a_missing_bar_is_said_to_be_missing():
    grid = Grid(rows=["A"], columns=["FY2011", "FY2012"], values=[[None, 0]])
    chart = Chart(kind="bars", unit="money", grid=grid, **WORDS)
    assert ">n/a<" in "".join(next(svg.drawings(plot_of(chart))).shapes) and png(chart)
