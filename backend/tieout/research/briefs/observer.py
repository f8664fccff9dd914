"""How a front follows a brief."""

from tieout.domain.report import Report
from tieout.domain.runs import SectionPlan


class Observer:
    """Receives a brief's progress. This base class ignores it."""

    def began(self, run_id: str, sections: list[SectionPlan]) -> None: ...

    def finished(self, part: Report) -> None: ...
