"""Holds the file to its own hashes. They catch any careless edit, and anyone can compute them again."""

import json
from collections.abc import Iterator
from typing import Any

from tieout.render.export.bundle import hash_of
from tieout.render.verify.audit import Audit, quoted


def check(audit: Audit, data: dict[str, Any]) -> None:
    report, stamp = audit.report, audit.report.export
    unread = list(_unread(data, json.loads(report.model_dump_json()), ""))
    for place, message in unread:
        audit.differs("file", place, message)
    if unread and not audit.is_of_this_version:  # a later version's hashes cover fields that this one drops
        return
    parts = report.part_hashes()
    changed = [name for name in parts | stamp.parts if parts.get(name) != stamp.parts.get(name)]
    for name in changed:
        audit.altered("hash", name, "It does not match its hash, so it was changed after the export.")
    if not changed and report.digest() != report.content_hash:
        audit.altered("hash", "content_hash", "The report's content does not match it.")
    if hash_of(stamp.parts) != stamp.hash:
        audit.altered("hash", "export.hash", "The hashes of the file's parts do not match it.")


def _unread(written: Any, read: Any, place: str) -> Iterator[tuple[str, str]]:
    """What another program would see in the JSON, and the models drop or put right: no hash covers it."""
    if isinstance(written, dict) and isinstance(read, dict):
        for key, each in written.items():
            inner = f"{place}.{key}".lstrip(".")
            if key not in read:
                yield inner, "This field is no part of the format."
            elif each != read[key]:
                yield from _unread(each, read[key], inner)
    elif isinstance(written, list) and isinstance(read, list):
        for number, (each, other) in enumerate(zip(written, read, strict=False)):
            if each != other:
                yield from _unread(each, other, f"{place}.{number}")
    elif written != read and not (place.startswith("trace.") and place.endswith(".started")):
        yield place, f"It reads {quoted(written)}, where Tieout writes {quoted(read)}."
