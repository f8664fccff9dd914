"""The HTML page, in each layout that has been released."""

from collections.abc import Callable

from tieout.render.export import layout_1
from tieout.render.export.bundle import Bundle, as_json

# `verify` draws a page again to compare it, so a released layout never changes. Another design takes the next number.
LAYOUTS: dict[int, Callable[[Bundle, str], str]] = {1: layout_1.page}


def page(bundle: Bundle) -> str:
    return LAYOUTS[bundle.export.layout](bundle, as_json(bundle, lean=True))
