"""Text drawn from a cache. Setting it glyph by glyph is half the cost of a drawing."""

# Matplotlib's back ends have no types.
# mypy: allow-untyped-calls

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import FontProperties

PADDING = 4  # pixels, for glyphs that overhang


@lru_cache(maxsize=1024)
def _stamp(text: str, font: FontProperties, colour: Any, dpi: float) -> tuple[Any, int]:
    """Its pixels, with the lowest row first, and the height of the baseline among them."""
    width, height, descent = RendererAgg(1, 1, dpi).get_text_width_height_descent(text, font, False)
    baseline = math.ceil(descent) + PADDING
    rows = math.ceil(height) + 2 * PADDING
    sheet = RendererAgg(math.ceil(width) + 2 * PADDING, rows, dpi)
    pen = sheet.new_gc()
    pen.set_foreground(colour)
    sheet.draw_text(pen, PADDING, rows - baseline, text, font, 0)
    return np.asarray(sheet.buffer_rgba())[::-1].copy(), baseline


def cache_text(renderer: Any) -> None:
    """Changes this renderer alone. It is the one way to reach the labels of ticks as well."""

    def draw_text(
        gc: Any, x: float, y: float, text: str, font: Any, angle: float, **others: Any
    ) -> None:
        if angle or others.get("ismath"):
            RendererAgg.draw_text(renderer, gc, x, y, text, font, angle, **others)
            return
        pixels, baseline = _stamp(text, font.copy(), tuple(gc.get_rgb()), renderer.dpi)
        renderer.draw_image(gc, round(x) - PADDING, round(renderer.height - y) - baseline, pixels)

    renderer.draw_text = draw_text
