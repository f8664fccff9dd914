"""Private characters that carry a document's structure through its plain text, which lxml joins in one call."""

import re

BREAK, TABLE, NUMBER, END = "\ue000", "\ue001", "\ue002", "\ue003"
NUMBERED = re.compile(f"{NUMBER}(\\d+){END}")
ANY = re.compile(f"[{BREAK}-{END}]")
UNSEEN = re.compile("[\u200b-\u200f\u202a-\u202e\u2060\ufeff\u00ad®™©\x00-\x08\x0e-\x1f\x7f-\x9f]")


def tidy(text: str) -> str:
    return " ".join(UNSEEN.sub("", text).split())
