"""A window's bars, rolled up to an interval."""

import math

import numpy as np

from tieout.domain.replies import Bars
from tieout.domain.request import Interval
from tieout.engine.inputs import Scope
from tieout.engine.maths import Series


def bars_of(scope: Scope, interval: Interval) -> Bars:
    history = scope.history
    names = [name for name in ("open", "high", "low", "close", "adjusted", "volume") if name in history.columns]
    columns = {name: history.series(name, scope.days.inside_from, scope.days.last) for name in names}
    days = columns["close"].days
    # Day 0 of the epoch was a Thursday, so three days on, weeks start on Mondays.
    groups = {"daily": days, "weekly": (days.astype(int) + 3) // 7, "monthly": days.astype("datetime64[M]")}[interval]
    starts = np.flatnonzero(np.concatenate([[True], groups[1:] != groups[:-1]]))
    ends = np.append(starts[1:], len(days)) - 1
    reducers = {"high": np.maximum, "low": np.minimum, "volume": np.add}
    values = {
        name: reducers[name].reduceat(series.values, starts)
        if name in reducers
        else series.values[starts if name == "open" else ends]
        for name, series in columns.items()
    }
    cells = [[value if math.isfinite(value) else None for value in column.tolist()] for column in values.values()]
    whole = {name: column for name, column in values.items() if np.isfinite(column).all()}
    frequency = history.days_a_year if interval == "daily" else None
    return Bars(
        symbol=history.symbol,
        interval=interval,
        columns=["date", *names],
        rows=[list(row) for row in zip(days[ends].tolist(), *cells, strict=True)],
        series={
            name: scope.call.publish(Series(history.symbol, name, days[ends], column, frequency))
            for name, column in whole.items()
        },
    )
