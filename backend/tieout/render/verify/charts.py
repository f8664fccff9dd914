"""What each chart draws, against the series and facts."""

import math
from collections import Counter
from collections.abc import Iterator
from datetime import date

import numpy as np

from tieout.domain import catalogue
from tieout.domain import charts as words
from tieout.domain.display import capitalized
from tieout.domain.errors import Withheld
from tieout.domain.facts import Fact
from tieout.domain.formula.naming import Namer, bar_label, ranking_title
from tieout.domain.period import Period
from tieout.domain.replies import Bars, Chart, Grid, Line
from tieout.domain.report import ChartBlock
from tieout.engine.maths import Series, returns, risk
from tieout.engine.maths.series import Values
from tieout.render.verify.audit import Audit, quoted, same
from tieout.render.verify.names import BRACKETED

ROUNDING = 1e-6  # a chart's values are rounded to six or eight places


def check(audit: Audit) -> None:
    report = audit.report
    shown = [block.index for section in report.sections for block in section.blocks if isinstance(block, ChartBlock)]
    if len(set(shown).intersection(range(len(report.charts)))) < len(shown):
        audit.altered("chart", "charts", "A section shows a chart that is not in the file, or shows one twice.")
    currencies = {None, *(fact.currency for fact in report.facts), *(each.currency for each in audit.listings.values())}
    for number, chart in enumerate(report.charts, 1):
        place, given = f"chart {number}, {quoted(chart.title, 60)}", audit.counts.chart_values_given
        with audit.reading("chart", place):
            faults = [fault for line in chart.lines for fault in _line_faults(audit, chart, line)]
            faults += _candle_faults(audit, chart.candles) if chart.candles else ()
            faults += _grid_faults(audit, chart, chart.grid) if chart.grid else ()
            if not faults:
                for fault in _wording_faults(audit, chart):
                    audit.differs("chart", place, fault)
            if chart.currency not in currencies:
                faults.append(f"Nothing in the file is in its currency, {chart.currency}.")
            for fault in faults[:5]:
                audit.altered("chart", place, fault)
            audit.counts.charts += not faults and given == audit.counts.chart_values_given


def _line_faults(audit: Audit, chart: Chart, line: Line) -> Iterator[str]:
    name, series = line.label or line.symbol, audit.series.get(line.series)
    if series is None or series.symbol != line.symbol:
        yield f"The line {name} names a series that the file does not have for {line.symbol}."
    elif line.dates != series.days.tolist() or len(line.values) != len(series):
        yield f"The line {name} does not have the days of its series."
    elif (apart := ~np.isclose(line.values, wanted := _drawn(chart, series), 1e-9, ROUNDING)).any():
        place = int(apart.argmax())
        yield f"The line {name} has {line.values[place]} on {line.dates[place]}; its series gives {wanted[place]:.8g}."


def _wording_faults(audit: Audit, chart: Chart) -> Iterator[str]:
    """Right values under a wrong label."""
    for line in chart.lines:
        column = audit.series[line.series].column
        due = words.indicator_label(column) if chart.candles else words.line_label(audit.listings[line.symbol])
        if (line.label or line.symbol) != (due or line.symbol):
            yield f"The line of {due or line.symbol} is labelled {quoted(line.label)}."
    if (due := _title(audit, chart)) and not chart.title.startswith(due):
        yield f"Its title should begin {quoted(due)}, by what it draws."
    if chart.grid:
        undrawn = audit.listings.keys() - {*chart.grid.rows, *chart.grid.columns}
        if other := next((each for each in BRACKETED.findall(chart.title) if each in undrawn), None):
            yield f"Its title names {other}, which it does not draw."
    yield from _mark_faults(audit, chart)


def _title(audit: Audit, chart: Chart) -> str | None:
    """Null for bars, whose labels are held to facts."""
    if chart.candles:
        return f"{words.subjects([audit.listings[chart.candles.symbol]])}:"
    if chart.grid:
        is_a_map = chart.kind == "correlation"
        return f"{words.subjects([audit.listings[each] for each in chart.grid.rows])}:" if is_a_map else None
    listings, column = [audit.listings[line.symbol] for line in chart.lines], audit.series[chart.lines[0].series].column
    if chart.kind == "multiple":
        subject = words.subjects(listings) if len(listings) == 1 else f"{len(listings)} companies"
        return f"{subject}: {catalogue.metric(column).label}"
    return f"{words.subjects(listings)}: {words.measure(chart.kind, column)}"


def _mark_faults(audit: Audit, chart: Chart) -> Iterator[str]:
    kinds = {capitalized(each.label): each for each in catalogue.metrics().values() if each.plural}
    own = [fact for fact in audit.report.facts if chart.marks and fact.symbol == chart.lines[0].symbol]
    for (label, side), count in Counter((mark.label, mark.side) for mark in chart.marks).items():
        if kind := kinds.get(label):
            counts = {fact.value for fact in own if fact.metric == f"{kind.name}_count"}
            if side != kind.arguments.get("side", 0) or count not in counts:
                yield f"Its marks {quoted(label)} are not the {kind.plural} that the facts count."


def _drawn(chart: Chart, series: Series) -> Values:
    if chart.kind == "drawdown":
        return risk.drawdowns(series)
    if chart.kind == "normalized":
        return returns.relative_to_start(series) * 100
    return returns.relative_to_start(series) - 1 if chart.kind == "cumulative_return" else series.values


def _candle_faults(audit: Audit, bars: Bars) -> Iterator[str]:
    days = [row[0] for row in bars.rows]
    for place, name in enumerate(bars.columns[1:], 1):
        cells = [row[place] for row in bars.rows]
        if name not in bars.series and None in cells:  # a column with gaps is no series
            audit.counts.chart_values_given += len(cells) - cells.count(None)
        elif (series := audit.series.get(bars.series.get(name, ""))) is None:
            yield f"The series of the candles' {name} is not in the file."
        elif (series.symbol, series.column, series.days.tolist()) != (bars.symbol, name, days):
            yield f"The candles' {name} does not have the symbol and days of its series."
        else:
            for day, cell, value in zip(days, cells, series.values.tolist(), strict=True):
                if not same(cell, value):
                    yield f"The candle of {day} has a {name} of {cell}, and its series has {value}."


def _grid_faults(audit: Audit, chart: Chart, grid: Grid) -> Iterator[str]:
    symbols = {each.name: each.symbol for each in audit.listings.values() if each.kind == "economy"}
    by_symbol: dict[str, list[Fact]] = {}
    for fact in audit.report.facts:
        by_symbol.setdefault(fact.symbol, []).append(fact)
    for row, values in zip(grid.rows, grid.values, strict=True):
        for column, value in zip(grid.columns, values, strict=True):
            if value is None:
                continue
            if chart.kind == "correlation":
                found = _correlations(audit, row, column)
            else:
                symbol, label = (column, row) if column in by_symbol else (symbols.get(row, row), column)
                found = [fact.number for fact in by_symbol.get(symbol, ()) if _is_its_bar(audit, fact, chart, label)]
            if not found and chart.kind == "correlation":
                audit.counts.chart_values_given += 1
            elif not any(same(value, each, ROUNDING) for each in found):
                yield f"It shows {value} for {row}, {column}, which the file's facts and series do not give."


def _is_its_bar(audit: Audit, fact: Fact, chart: Chart, label: str) -> bool:
    """A bar is named for its fiscal period, its year or its metric, and the title names its measure."""
    if _is_a_formulas_bar(audit, fact, chart, label):
        return True
    year = period.value if (period := Period(fact.period)).form == "year" else period
    names = (str(fact.params.get("fiscal", "TTM")).replace("-", " "), year, fact.metric)
    if isinstance(fact.value, date) or label.removesuffix(" so far") not in names:
        return False
    measure = catalogue.metric(fact.metric).label.lower()
    return chart.title.lower().endswith(measure) or not audit.is_of_this_version


def _is_a_formulas_bar(audit: Audit, fact: Fact, chart: Chart, label: str) -> bool:
    """It bears the name that the text gives its fact: by company that is its label, and by period the title's end."""
    if not audit.report.extracted_request.formulas or isinstance(fact.value, date):
        return False
    namer = Namer(list(audit.listings.values()), audit.report.as_of)
    title = namer(fact)
    if label == title.measure:
        due = ranking_title(chart.grid.columns if chart.grid else [], label, namer)
        return chart.title == capitalized(due) and chart.subtitle in ("", capitalized(title.when))
    return chart.title.endswith(f": {title.measure}") and label == bar_label(fact, namer)


def _correlations(audit: Audit, one: str, other: str) -> list[float]:
    """A heat map does not name its series, so each pair over the same window is tried."""
    if one == other:
        return [1.0]
    ones, others = (
        [each for column in ("adjusted", "close") for each in audit.by_column.get((symbol, column), ())][:12]
        for symbol in (one, other)
    )
    pairs = [(a, b) for a in ones for b in others if len(a) > 2 and (a.day(0), a.day(-1)) == (b.day(0), b.day(-1))]
    return [value for pair in pairs if math.isfinite(value := _correlation(*pair))]


def _correlation(one: Series, other: Series) -> float:
    try:
        return risk.correlation(one, other)
    except Withheld:
        return math.nan
