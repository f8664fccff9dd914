"""Reads an exported page into a tree, by a strict grammar.

A forgiving parser would mend or drop odd markup that a browser shows. Here it stays, as an element with no tag.
"""

import base64
import hashlib
import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

DEEPEST = 30  # more than any export has
SEAL = ("name", "tieout-page")  # of the <meta> that holds the page's hash
_SPACE = " \t\r\n\f"
_ATTRIBUTE = re.compile(rf"""[{_SPACE}]++([a-zA-Z][\w:-]*+)(?:="([^"]*+)"|='([^']*+)')?""", re.A)
_PIECE = re.compile(
    rf"<(?P<tag>/?[a-zA-Z][a-zA-Z0-9]*+|!(?i:doctype))(?P<attributes>(?:{_ATTRIBUTE.pattern}){{0,12}}+)"
    rf"[{_SPACE}]*+(?P<slash>/?)>|<?[^<]*+",
    re.A,
)
# A browser that saves the page names its encoding anew.
_ENCODINGS = {'<meta charset="utf-8">', '<meta content="text/html; charset=utf-8" http-equiv="content-type">'}


@dataclass(slots=True)
class Element:
    tag: str
    attributes: list[tuple[str, str]] = field(default_factory=list)  # sorted, and with any that stands twice
    children: list["Element | str"] = field(default_factory=list)

    def get(self, name: str) -> str:
        return next((value for key, value in self.attributes if key == name), "")

    @property
    def start(self) -> str:
        attributes = "".join(f' {name}="{value}"' for name, value in self.attributes)
        return f"<{self.tag}{attributes}>" if self.tag else ""

    @property
    def content(self) -> list["Element | str"]:
        """Its elements, and the texts between them that are more than space."""
        return [kept for each in self.children if (kept := tidy(each) if isinstance(each, str) else each)]

    @property
    def text(self) -> str:
        """Its content, with any markup in it."""
        return " ".join(map(str, self.content))

    def all(self, tag: str) -> Iterator["Element"]:
        for each in self.children:
            if isinstance(each, Element):
                yield from [each] if each.tag == tag else each.all(tag)

    def __str__(self) -> str:
        return self.start + self.text + (f"</{self.tag}>" if self.tag and self.children else "")


def parse(page: str, most: int | None = None) -> Element:
    """It reads at most so many tags and texts. The elements that are then open count as never closed."""
    path = [Element("page")]  # the elements that are open
    for match in islice(_PIECE.finditer(page), most):
        tag, children = (match["tag"] or "").lower(), path[-1].children
        if not match[0].startswith("<"):  # in a stylesheet a browser reads no entities
            children.append(match[0] if path[-1].tag == "style" else html.unescape(match[0]))
        elif tag[:1] == "/" and not match["attributes"] and any(each.tag == tag[1:] for each in path[1:]):
            while (closed := path.pop()).tag != tag[1:]:
                closed.children.append(_unclosed(closed))
        elif tag[:1] in ("", "/") or (match["slash"] and tag != "meta") or len(path) > DEEPEST:
            children.append(Element("", children=[match[0]]))
        else:
            found = _ATTRIBUTE.findall(match["attributes"])
            element = Element(tag, sorted((name.lower(), html.unescape(one or other)) for name, one, other in found))
            if tag != "meta" or element.start.lower() not in _ENCODINGS:
                children.append(element)
            if tag not in ("meta", "!doctype"):
                path.append(element)
    path[0].children += map(_unclosed, path[1:])
    return path[0]


def _unclosed(element: Element) -> Element:
    return Element("", children=[f"(no </{element.tag}>)"])


def tidy(text: str) -> str:
    return re.sub(f"[{_SPACE}]+", " ", text).strip(" ")


def page_hash(page: Element) -> str:
    """Of every tag, attribute and word, but for the hash itself. Line endings and the order of attributes are not."""

    def written(element: Element) -> str:
        inner = (html.escape(each) if isinstance(each, str) else written(each) for each in element.content)
        return "" if SEAL in element.attributes else f"{element.start}{''.join(inner)}</>"

    return hashlib.sha256(written(page).encode(errors="replace")).hexdigest()


def style_hash(style: str) -> str:
    """As a content security policy gives it."""
    digest = hashlib.sha256(style.replace("\r\n", "\n").encode(errors="replace")).digest()
    return base64.b64encode(digest).decode()
