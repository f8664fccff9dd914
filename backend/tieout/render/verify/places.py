"""Could a figure stand where its card says? The filing is not in the file, so only a place's own sense is checked."""

from collections.abc import Iterator
from datetime import date

from tieout.domain.facts import Fact
from tieout.domain.places import Place
from tieout.domain.sought import sought
from tieout.render.verify.audit import Audit, quoted


def check(audit: Audit) -> None:
    for fact in audit.report.facts:
        with audit.reading("fact", fact.id):
            if fault := next(_faults(fact), None):
                audit.altered("fact", fact.id, fault)


def _faults(fact: Fact) -> Iterator[str]:
    if location := fact.location:
        if not sought(fact.model_copy(update={"location": None})):
            yield "It is given a place in a filing, and is no number that was sought in one."
        if location.url and not _is_in_the_same_filing(location.url, fact.source_link):
            yield f"Its place is at {quoted(location.url, 120)}, which is not in the filing that it comes from."
    # The ends of a range are worked out from its words, as in "plus or minus 2%".
    if not (place := Place.of(fact)) or isinstance(fact.value, date) or "end" in fact.params:
        return
    if not place.could_show(fact.value):
        yield f"It is given as {fact.value}, and its place in the filing shows {quoted(place.shown)}."
    if location and place.sentence and place.shown not in place.sentence:
        yield f"The sentence in which it is said to stand does not hold {quoted(place.shown)}."


def _is_in_the_same_filing(url: str, index: str | None) -> bool:
    address = url.partition("#")[0]
    return bool(index and address.startswith(f"{index.rpartition('/')[0]}/")) and not any(
        each in address for each in ("..", "%", "\\")
    )
