"""What opens behind a figure: a card for each fact, and for each input of it down to the series and the filings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from tieout_ui import words
from tieout_ui.api import Json

KINDS = {
    "reported": "As reported",
    "derived": "Computed",
    "estimate": "An estimate",
    "assumption": "An assumption",
    "invented": "Invented data",
}
_COLUMNS = {"adjusted": "dividend-adjusted closes", "close": "closes", "high": "highs", "low": "lows", "open": "opens"}
_SAID_ELSEWHERE = frozenset({"of", "fiscal", "signs"})


@dataclass
class Cards:
    facts: dict[str, Json] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    series: dict[str, Json] = field(default_factory=dict)

    def reached_from(self, ids: Iterable[str]) -> dict[str, Json]:
        found: dict[str, Json] = {}
        waiting = list(ids)
        while waiting:
            if (name := waiting.pop()) not in found:
                found[name] = self._of_fact(self.facts[name]) if name in self.facts else self._of_series(name)
                waiting += found[name]["inputs"]
        return found

    def label(self, metric: str) -> str:
        family, _, length = metric.rpartition("_")
        if length.isdigit() and "{n}" in self.labels.get(family, ""):
            return words.capitalized(self.labels[family].replace("{n}", length))
        return words.capitalized(self.labels.get(metric, metric.replace("_", " ")).replace("{n}-", ""))

    def _of_fact(self, fact: Json) -> Json:
        params = fact["params"]
        source, _, rest = fact["source"].partition(": ")
        link = rest if re.fullmatch(r"https://\S+", rest) else None
        period = [str(params.get("fiscal", "")).replace("-", " "), words.days(fact["start"], fact["end"])]
        details = {
            "Formula": fact["formula"],
            "Terms": "; ".join(_terms(params)),
            "Method": fact["method"],
            "Share basis": fact["share_basis"] and f"Splits up to {words.day(fact['share_basis'])}",
            "Published": fact["published"] != fact["end"] and fact["published"] and words.day(fact["published"]),
        }
        return {
            "subject": fact["symbol"],
            "label": f"{self._name(fact)} {params.get('of', '')}".strip(),
            "value": words.value(fact["value"], fact["unit"], fact["currency"]),
            "period": ", ".join(filter(None, period)),
            "kind": KINDS.get(fact["kind"], ""),
            "invented": fact["kind"] == "invented",
            "details": [[name, text] for name, text in details.items() if text],
            "source": words.capitalized(source if link else fact["source"]),
            "link": link,
            "inputs": fact["inputs"],
        }

    def _name(self, fact: Json) -> str:
        if fact["metric"] != "filed_figure":
            return self.label(fact["metric"])
        if mean := fact["params"].get("mean"):
            return words.spaced(f"average_{mean}")
        tag = str(fact["params"].get("tag", "")).rpartition(":")[2]
        return re.sub("(?<=[a-z])(?=[A-Z])", " ", tag) or "Filed figure"

    def _of_series(self, uri: str) -> Json:
        if not (series := self.series.get(uri)):
            label = "A series of daily values" if uri.startswith("tieout://series/") else "A fact that is not at hand"
            return {"label": label, "details": [["Id", uri]], "inputs": []}
        ends = dict([series["first"], series["last"]])
        return {
            "subject": series["symbol"],
            "label": words.capitalized(_COLUMNS.get(series["column"]) or self.label(series["column"])),
            "value": words.counted(series["count"], "value"),
            "period": words.days(series["first"][0], series["last"][0]),
            "kind": "A series",
            "details": [
                *([words.day(day), "None" if value is None else words.number(value)] for day, value in ends.items()),
                ["All values", "In the JSON download"],
            ],
            "inputs": [],
        }


def _terms(params: Json) -> Iterable[str]:
    for name, value in params.items():
        if name not in _SAID_ELSEWHERE and value is not False:
            shown = words.number(value) if isinstance(value, float) else value
            yield name.replace("_", " ") + ("" if value is True else f": {shown}")
