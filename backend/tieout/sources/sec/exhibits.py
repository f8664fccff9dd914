"""A filing's index page, which alone says which of its files is which exhibit."""

from tieout.sources.documents.blocks import parse_html
from tieout.sources.fetched import Json
from tieout.sources.sec.records import DOCUMENT

VERSION = "exhibits-1"


def parse_index(body: bytes) -> Json:
    """The names of its exhibits 99 that are HTML, in order."""
    if (root := parse_html(body)) is None or b"tableFile" not in body:
        raise ValueError("not a filing's index")
    found = []
    for row in root.iter("tr"):
        cells = ["".join(map(str, cell.itertext())).strip() for cell in row.iter("td")]
        name = next((link.get("href", "").rpartition("/")[2] for link in row.iter("a")), "")
        if cells[3:] and cells[3].startswith("EX-99") and DOCUMENT.fullmatch(name) and ".htm" in name.lower():
            found.append((cells[3], name))
    return {"names": [name for _, name in sorted(found)]}
