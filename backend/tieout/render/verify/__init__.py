"""Shows that an exported report follows from the inputs that it carries, with no network, store or tool server."""

from pydantic import ValidationError

from tieout.domain.verification import Finding, Verification, VerificationStatus
from tieout.render.export import heading
from tieout.render.export.bundle import Bundle
from tieout.render.verify import charts, facts, files, hashes, names, page, places, text
from tieout.render.verify.audit import Audit

MOST_FINDINGS = 100
_ORDER = {"altered": 0, "incomplete": 1, "note": 2}


def verify(content: bytes) -> Verification:
    """Raises InvalidRequest where the file is no export, or is of a newer format."""
    file = files.read(content)
    try:
        bundle = Bundle.model_validate(file.data)
    except ValidationError as error:
        faults = [
            Finding(kind="file", effect="altered", place=_place(each["loc"]), message=f"{each['msg']}.")
            for each in error.errors()[:MOST_FINDINGS]
        ]
        return Verification(status="altered", passed=False, format=file.format, findings=faults)
    audit = Audit(bundle)
    for check in (facts.check, places.check, text.check, names.check, charts.check):
        check(audit)
    hashes.check(audit, file.data)
    if file.page is not None:
        page.check(audit, file.page)
    findings = sorted(audit.findings, key=lambda each: _ORDER[each.effect])
    status: VerificationStatus = next((each.effect for each in findings if each.effect != "note"), "verified")
    return Verification(
        status=status,
        passed=status == "verified",
        format=file.format,
        question=heading.title(bundle, bundle.inputs.listings),
        as_of=bundle.as_of,
        hash=bundle.export.hash,
        counts=audit.counts,
        findings=findings[:MOST_FINDINGS],
        findings_left_out=len(findings[MOST_FINDINGS:]),
        warnings=heading.warnings(bundle, bundle.inputs.listings),
    )


def _place(steps: tuple[int | str, ...]) -> str:
    return ".".join(map(str, steps))[:200]
