"""How a front follows a brief."""

from tieout.domain.report import Report
from tieout.domain.runs import SectionPlan


class Observer:
    """Hears how a brief goes. This one does nothing."""

    def began(self, run_id: str, sections: list[SectionPlan]) -> None: ...

    def finished(self, part: Report) -> None: ...
