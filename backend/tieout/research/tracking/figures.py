"""Sets facts side by side: on one share basis, as they are printed, and whether a filed one was restated."""

from datetime import date

from tieout.domain import catalogue, fiscal
from tieout.domain.changes import Change, Shown
from tieout.domain.display import capitalized, show
from tieout.domain.facts import Fact
from tieout.domain.periods import long_date

AS_FIRST_FILED = "as first filed"
HALF_A_CENT = 0.0051
SUMS_ROUNDED, SHARES_ROUNDED = 0.001, 0.005


def is_filed(fact: Fact) -> bool:
    return catalogue.metric(fact.metric).is_filed


def is_a_filed_figure(fact: Fact) -> bool:
    """A line or a ratio of one period's statements, as the latest filing has it."""
    return catalogue.metric(fact.metric).scope == "fiscal" and "of" not in fact.params


def follows_splits(fact: Fact) -> bool:
    """It is per share, and is not meant to be as it stood on its own day."""
    is_as_it_stood = fact.metric.endswith(("_as_traded", "_as_paid")) or fact.params.get("of") == AS_FIRST_FILED
    return bool(fact.share_basis) and not is_as_it_stood


def rebased(fact: Fact, shares_per_share: float) -> Fact:
    if not fact.share_basis or shares_per_share == 1 or isinstance(fact.value, date):
        return fact
    scale = shares_per_share if fact.unit == "shares" else 1 / shares_per_share
    return fact.model_copy(update={"value": fact.value * scale})


def label_of(fact: Fact) -> str:
    words = [catalogue.metric(fact.metric).label]
    words += [f"by {catalogue.metric(str(fact.params['metric'])).label}"] if fact.metric == "peer_rank" else []
    words += [str(fact.params[slot]) for slot in ("of", "at") if slot in fact.params]
    words += [f"against {fact.params['benchmark']}"] if "benchmark" in fact.params else []
    return " ".join(words)


def period_of(fact: Fact) -> str:
    if name := fiscal.name_of(str(fact.params.get("fiscal", ""))):
        return name
    if fact.start and fact.end and is_filed(fact) and (fact.end - fact.start).days > 350:
        return f"twelve months to {long_date(fact.end)}"
    return " to ".join(long_date(day) for day in (fact.start, fact.end) if day)


def shown(fact: Fact, extra_digits: int = 0) -> Shown:
    return Shown(
        metric=fact.metric,
        label=capitalized(label_of(fact)),
        period=period_of(fact),
        value=fact.value,
        unit=fact.unit,
        currency=fact.currency,
        text=show(fact, extra_digits),
        fact_id=fact.id,
        url=fact.link,
    )


def change(old: Fact, new: Fact) -> Change:
    """Both are on one share basis. They get more digits where they would print alike."""
    digits = next((extra for extra in range(3) if show(old, extra) != show(new, extra)), 0)
    size, text = _difference(old, new)
    before, after = shown(old, digits), shown(new, digits)
    return Change(label=after.label, old=before, new=after, change=size, change_text=text)


def _difference(old: Fact, new: Fact) -> tuple[float | None, str]:
    if new.unit == "date" or new.metric == "peer_rank" or old.currency != new.currency:
        return None, ""
    step = new.number - old.number
    if new.unit in ("fraction", "points"):
        return step, f"{step * 100:+,.{2 if abs(step) < 0.001 else 1}f} points"
    if new.unit in ("ratio", "number"):
        digits = catalogue.metric(new.metric).digits
        return step, f"{step:+,.{2 if digits is None else digits}f}"
    if old.number <= 0 or new.number < 0:  # a percentage of a loss misleads
        return None, ""
    return step / old.number, f"{step / old.number:+,.{2 if abs(step / old.number) < 0.001 else 1}%}"


def is_restated(old: Fact, new: Fact, shares_per_share: float = 1) -> bool:
    """Of one metric and period, with `old` rebased already. A later filing that only rounds restates nothing."""
    gap, parts = abs(new.number - old.number), max(1, len(old.inputs), len(new.inputs))
    if new.published and (new.published, new.source) == (old.published, old.source):
        return False
    if new.unit == "price":  # each filed part was rounded to a cent, on its own basis
        return gap > HALF_A_CENT * parts * max(1, 1 / shares_per_share)
    if new.unit == "shares":
        return gap > SHARES_ROUNDED * abs(new.number)
    if new.unit == "money":
        # Where one filing is in coarser units than the other, each of its parts may be one of them out.
        units = (unit for unit in (1e3, 1e5, 1e6) if (old.number % unit == 0) != (new.number % unit == 0))
        return gap > abs(new.number) * SUMS_ROUNDED and not any(
            gap < unit * parts for unit in units if unit * 50 < abs(new.number)
        )
    return show(old) != show(new)


def restatements(pairs: list[tuple[Fact, Fact]], shares_per_share: float) -> list[tuple[Fact, Fact]]:
    """Lines first, the newest period first. A ratio counts only beside a line, since rounding alone can move it."""
    differing = [pair for pair in pairs if is_restated(*pair, shares_per_share)]
    lines = [pair for pair in differing if catalogue.metric(pair[1].metric).item]
    ends = {new.end for _, new in lines}
    ratios = [pair for pair in differing if pair not in lines and pair[1].end in ends]
    return sorted([*lines, *ratios], key=lambda pair: pair[1].end or date.min, reverse=True)
