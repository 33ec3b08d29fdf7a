"""A figure, or several as panels, drawn by matplotlib on white, with text that stays text."""

import io
import pickle
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial, reduce
from typing import Any

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import COLUMN_MM, PAGE_MM, Printable, Shades, Size, Words
from cutline.export.drawing import draw_cell
from cutline.export.fonts import FONT, LAST_RESORT, fallbacks, lacking
from cutline.export.layout import TICK, TICK_GAP, Cell, Page, lay_out
from cutline.export.lettering import MM_PER_INCH
from cutline.export.opaque import make_opaque
from cutline.statistics.tally import Array

FORMATS = {"pdf": "PDF", "svg": "SVG", "eps": "EPS", "png": "PNG", "tiff": "TIFF"}
OF_PIXELS = "png", "tiff"
MOST_PIXELS = 100_000_000
_one_at_a_time = threading.Lock()  # matplotlib's settings are global
_sheets: dict[bytes, Array] = {}  # of the last preview, by all that decides a panel's pixels


def usual_size(figure: Printable) -> Size:
    return Size(PAGE_MM if figure.is_wide else COLUMN_MM)


def height_for(figure: Printable, size: Size) -> float:
    return size.height or lay_out(figure, size).height


def render(figure: Printable, kind: str, size: Size, outlined: bool = False) -> bytes:
    """With `outlined`, a text that needs more than the figure's font is drawn as shapes."""
    page, content = lay_out(figure, size), io.BytesIO()
    if kind in OF_PIXELS and page.width * page.height * (size.dpi / MM_PER_INCH) ** 2 > MOST_PIXELS:
        raise CutlineError("That is over 100 million pixels. Make it smaller, lower the resolution, or use SVG or PDF.")
    with _settings_for(page):
        canvas = _canvas(page, page.cells)
        if outlined:
            _outline_unusual_texts(canvas, page.cells[0].type.family)
        if kind == "eps":
            make_opaque(canvas)
        if kind == "tiff":
            from PIL import Image

            picture = Image.fromarray(_pixels(canvas, size.dpi)).convert("RGB")  # journals refuse an alpha channel
            picture.save(content, "TIFF", compression="tiff_lzw", dpi=(size.dpi, size.dpi))
        else:
            undated: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
            canvas.savefig(content, format=kind, dpi=size.dpi, metadata=undated.get(kind))
        canvas.clear()  # or its many cycles are left to the window's thread to collect
    return _with_generic_font(content.getvalue()) if kind == "svg" else content.getvalue()


def as_pixels(figure: Printable, size: Size) -> Array:
    """Of shape (height, width, RGBA)."""
    with _settings_for(page := lay_out(figure, size)):
        pixels = _pixels(canvas := _canvas(page, page.cells), size.dpi)
        canvas.clear()
    return pixels


def _with_generic_font(svg: bytes) -> bytes:
    """For a machine that lacks the font. Arial has the measures of Liberation Sans."""
    style = rb"""(<(?:text|tspan) style="[^"]*?font[^"]*')(?=[;"])"""
    return re.sub(style, rb"\1, Arial, sans-serif", svg)


def preview(figure: Printable, size: Size, room: tuple[int, int]) -> tuple[Array, Page]:
    """Pixels of shape (height, width, RGBA) that fit into `room`, and where the panels lie.

    Each panel is drawn on a sheet of its own, which serves again for as long as that panel stays as it is.
    """
    page = lay_out(figure, size)
    dpi = max(MM_PER_INCH * min(room[0] / page.width, room[1] / page.height), 12)
    keys = [pickle.dumps((page.width, page.height, dpi, cell)) for cell in page.cells]
    with _settings_for(page):
        sheets = {
            key: _sheets[key] if key in _sheets else _pixels(_canvas(page, [cell], is_sketch=True), dpi)
            for key, cell in zip(keys, page.cells, strict=True)
        }
        _sheets.clear()
        _sheets.update(sheets)
    return reduce(np.minimum, sheets.values()), page


def drawn(figure: Printable, size: Size) -> Any:
    """The matplotlib figure itself, for the user to change and save."""
    with _settings_for(page := lay_out(figure, size)):
        canvas = _canvas(page, page.cells)
        canvas.set_dpi(200)
        canvas.draw_without_rendering()  # makes the ticks, which would otherwise take the settings of a later time
    canvas._repr_png_ = partial(_as_png, canvas)  # a notebook shows it without pyplot
    return canvas


@contextmanager
def _settings_for(page: Page) -> Iterator[None]:
    import matplotlib.style

    with _one_at_a_time, matplotlib.style.context(["default", _settings(page)]):
        yield


def _canvas(page: Page, cells: Sequence[Cell], is_sketch: bool = False) -> Any:
    from matplotlib.figure import Figure as Canvas

    canvas = Canvas((page.width / MM_PER_INCH, page.height / MM_PER_INCH), facecolor="white")
    for cell in cells:
        if cell.figure.unprintable:
            raise CutlineError(cell.figure.unprintable)
        draw_cell(canvas, page, cell, is_sketch)
    return canvas


def _pixels(canvas: Any, dpi: float) -> Array:
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    canvas.set_dpi(dpi)
    agg: Any = FigureCanvasAgg(canvas)
    agg.draw()
    return np.asarray(agg.buffer_rgba())


def _as_png(canvas: Any) -> bytes:
    canvas.savefig(content := io.BytesIO(), format="png")
    return content.getvalue()


def _all_text(page: Page) -> str:
    texts = list[str]()
    for cell in page.cells:
        texts += [cell.title, cell.x_label, cell.y_label, *cell.x_ticks.texts, *cell.y_ticks.texts, *cell.keys]
        texts += cell.figure.y.opposite
        for mark in cell.figure.marks:
            if isinstance(mark, Words):
                texts.append(mark.text)
            elif isinstance(mark, Shades):
                texts += map("".join, mark.texts)
    return "".join(texts)


def _outline_unusual_texts(canvas: Any, family: str) -> None:
    from matplotlib.patheffects import Normal
    from matplotlib.text import Text

    for axes in canvas.axes:
        axes.get_xticklabels(), axes.get_yticklabels()  # gives them their texts
    for text in canvas.findobj(Text):
        if lacking(text.get_text(), family):
            text.set_path_effects([Normal()])  # any effect makes matplotlib write paths


def _settings(page: Page) -> dict[Any, Any]:
    family, points = page.cells[0].type
    missing = "".join(lacking(_all_text(page), family))
    others = [FONT] if missing else []  # each family is looked up for each text, so there are no more than are needed
    if unusual := lacking(missing):
        others += [*fallbacks(unusual), LAST_RESORT]
    return {
        "font.size": points,
        "font.family": [*dict.fromkeys([family, *others])],
        "text.parse_math": False,
        "text.hinting": "no_hinting",  # so that a text is as wide at every resolution
        "svg.fonttype": "none",
        "svg.hashsalt": "cutline",
        "hatch.linewidth": 0.4,
        **dict.fromkeys(("pdf.fonttype", "ps.fonttype"), 42),
        **dict.fromkeys(("xtick.major.size", "ytick.major.size"), TICK * points),
        **dict.fromkeys(("xtick.major.pad", "ytick.major.pad"), TICK_GAP * points),
        **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.08 * points),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right"), False),
    }
