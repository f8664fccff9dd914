"""The HTML export: one page that runs no script and loads nothing, with the JSON export inside it."""

from tieout.engine.maths import Series
from tieout.render import html
from tieout.render.export import markup
from tieout.render.export.bundle import Bundle, as_json
from tieout.render.export.heading import printable
from tieout.render.html.cards import Cards


def page(bundle: Bundle) -> str:
    series = {uri: Series.from_json(dict(each)) for uri, each in bundle.inputs.series.items()}
    cards = Cards(bundle.facts, series, bundle.inputs.listings)
    style = html.stylesheet() + html.stylesheet("page.css")
    values = {"report": bundle, "cards": cards, "style": style, "style_hash": markup.style_hash(style)}
    shown = sealed(in_ascii(html.filled("page.html", zoom={}, in_app=False, **values)))
    return shown.replace("</script>", f"\n{as_json(bundle, lean=True)}</script>")


def sealed(shown: str) -> str:
    """With the hash of the page as it is, which is of all but the data."""
    seal = '<meta name="tieout-page" content="{}">'
    return shown.replace(seal.format(""), seal.format(markup.page_hash(markup.parse(shown))))


def in_ascii(text: str) -> str:
    """So that it reads the same whatever encoding a mail program or an editor gives it."""
    return printable(text).encode("ascii", "xmlcharrefreplace").decode()
