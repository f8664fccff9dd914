"""Work that hundreds of tests would repeat is done once in each test process. A child process takes no shortcut."""

import copy
import hashlib

from tieout.render.charts import png
from tieout.sources import folder, yahoo


def parse_each_price_file_once(patch):
    """By its content, so that a copy is not parsed again and an edit is."""
    parse, parsed = folder.read_prices, {}

    def read_prices(path, zone):
        try:
            key = hashlib.sha256(path.read_bytes()).digest(), path.suffix, zone
        except OSError:
            return parse(path, zone)
        if key not in parsed:
            parsed[key] = parse(path, zone)
        return copy.deepcopy(parsed[key])

    patch.setattr(folder, "read_prices", read_prices)


def retry_yahoo_at_once(patch):
    """test_pacing.py holds the waits themselves."""
    pacer = yahoo.Pacer
    patch.setattr(yahoo, "Pacer", lambda *given, **options: pacer(*given, **options | {"back_off": (0, 0)}))


_IMAGES = {}


def draw_each_sort_of_chart_once(patch):
    """Later charts of a sort get the first one's image, with their own hash after its end so that files differ."""
    draw = png._png

    def image_of(chart):
        sort = chart.kind, len(chart.lines), bool(chart.candles), bool(chart.marks)
        if sort not in _IMAGES:
            _IMAGES[sort] = draw(chart)
        return _IMAGES[sort] + hashlib.sha256(chart.model_dump_json(exclude={"path", "url"}).encode()).digest()

    patch.setattr(png, "_png", image_of)
