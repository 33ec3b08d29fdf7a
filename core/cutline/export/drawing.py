"""One panel's axes, marks and legend, as matplotlib's artists."""

from typing import Any

import numpy as np

from cutline.exhibits.figure import (
    PREFERRED_BREAK,
    Axis,
    Bars,
    Mark,
    Marker,
    Patch,
    Points,
    Ruler,
    Shades,
    Stripe,
    Style,
    Trace,
    Words,
)
from cutline.exhibits.legend import TONES, color_of, dashes_of, is_in_view
from cutline.export import layout
from cutline.export.layout import Cell, Page
from cutline.export.lettering import Ticks
from cutline.setup.styles import CORNERS
from cutline.text import printable, shortened

MARKERS = "os^Dv><X"


def draw_cell(canvas: Any, page: Page, cell: Cell, is_sketch: bool) -> None:
    """A sketch looks the same, and has plain lines and texts for ticks: matplotlib's own take half of the time."""

    def at(x: float, y: float) -> tuple[float, float]:
        return x / page.width, 1 - y / page.height

    figure, em, points = cell.figure, cell.type.em, cell.type.points
    box = *at(cell.x, cell.y + cell.height), cell.width / page.width, cell.height / page.height
    axes = canvas.add_axes(box, gid=f"plot{cell.letter}", xlim=figure.x.span, ylim=figure.y.span)
    axes.patch.set_gid(f"plot_area{cell.letter}")
    axes.set_title("", y=1)  # a place that is given spares matplotlib from measuring all the ticks to find one
    handles = {id(mark): _draw_mark(axes, cell, mark) for mark in figure.marks}
    for drawn, axis, ticks, label in (
        (axes.xaxis, figure.x, cell.x_ticks, cell.x_label),
        (axes.yaxis, figure.y, cell.y_ticks, cell.y_label),
    ):
        _draw_axis(drawn, axis, ticks._replace(places=[]) if is_sketch else ticks, label)
        if is_sketch:
            _sketch_ticks(axes, cell, drawn is axes.xaxis)
    axes.xaxis.set_label_coords(0.5, -cell.beyond_ticks("x") / cell.height)
    axes.yaxis.set_label_coords(-cell.y_label_at / cell.width, 0.5)
    if figure.x.scale == "none" or (figure.x.names and figure.y.names):
        axes.spines[:].set_visible(False)
    elif figure.y.scale == "none":
        axes.spines["left"].set_visible(False)
    elif figure.y.has_strip:
        axes.spines["left"].set_bounds(0, figure.y.span[1])
    if figure.y.opposite:
        axes.spines["left"].set_visible(False)
        options = {"va": "center", "transform": axes.get_yaxis_transform(), "size": cell.y_ticks.type.points}
        for row, text in enumerate(figure.y.opposite):
            axes.text(1 + em / cell.width, row, printable(text), **options)
    above = cell.y - 0.7 * em
    if cell.title:
        canvas.text(*at(cell.x + cell.width / 2, above), cell.title, ha="center", size=layout.TITLE_TYPE * points)
    if cell.letter:
        corner = at(cell.x - cell.left + layout.EDGE * em, cell.y - cell.top + layout.EDGE * em)
        canvas.text(
            *corner, cell.letter, va="top", size=layout.LETTER_TYPE * points, weight="bold", family=cell.type.family
        )
    if cell.legend:
        keys = [tuple(handles[id(mark)] for mark in marks) for marks in cell.keys.values()]
        _draw_legend(canvas, cell, keys, at(cell.x + cell.legend_at[0], cell.y + cell.legend_at[1]))


def _draw_legend(canvas: Any, cell: Cell, keys: list[Any], corner: tuple[float, float]) -> None:
    assert cell.legend is not None
    legend = canvas.legend(
        keys,
        [" "] * len(keys),
        loc="upper left",
        bbox_to_anchor=corner,
        ncols=cell.legend.columns,
        fontsize=cell.legend.type.points,
        frameon=cell.place in CORNERS,  # there it may lie on a line
        fancybox=False,
        framealpha=1,
        edgecolor="white",
        borderpad=0,
        borderaxespad=0,
        handlelength=cell.legend.handle,
        markerscale=1 if cell.legend.handle else 0,
        handletextpad=layout.HANDLE_GAP,
        labelspacing=layout.ENTRY_GAP,
        columnspacing=layout.COLUMN_GAP,
    )
    for entry, text in zip(legend.get_texts(), cell.legend.texts, strict=True):
        entry.set_text(text)  # given at once, one that starts with an underscore would be dropped


def _draw_axis(drawn: Any, axis: Axis, ticks: Ticks, label: str) -> None:
    from matplotlib.ticker import FixedFormatter, FixedLocator

    drawn.set_label_text(label)
    drawn.set_major_locator(FixedLocator(ticks.places))
    drawn.set_major_formatter(FixedFormatter(ticks.texts))
    if axis.names:
        drawn.set_tick_params(length=0, labelsize=ticks.type.points, labelrotation=90 if ticks.is_upright else 0)


def _sketch_ticks(axes: Any, cell: Cell, is_across: bool) -> None:
    from matplotlib.lines import Line2D

    ticks, axis = (cell.x_ticks, cell.figure.x) if is_across else (cell.y_ticks, cell.figure.y)
    length, points = 0 if axis.names else layout.TICK, cell.type.points
    out = -(length + layout.TICK_GAP) * cell.type.em / (cell.height if is_across else cell.width)
    zeros = np.zeros(len(ticks.places))
    transform = axes.get_xaxis_transform() if is_across else axes.get_yaxis_transform()
    look = {"marker": 3 if is_across else 0, "ms": length * points, "mew": 0.08 * points, "color": "black", "ls": ""}
    places = (ticks.places, zeros) if is_across else (zeros, ticks.places)
    axes.add_artist(Line2D(*places, transform=transform, clip_on=False, **look))  # type: ignore[arg-type]
    options = {"transform": transform, "size": ticks.type.points, "rotation": 90 if ticks.is_upright else 0}
    for place, text in zip(ticks.places, ticks.texts, strict=True):
        if is_across:
            axes.text(place, out, text, ha="center", va="top", **options)
        else:
            axes.text(out, place, text, ha="right", va="center_baseline", **options)


def _line(color: str, style: Style, scale: float) -> dict[str, Any]:
    dashes = dashes_of(style)
    line = {"color": color, "linewidth": style.width * scale, "linestyle": (0, dashes) if dashes else "-"}
    return line | {"alpha": style.opacity}


def _marker(color: str, style: Style, scale: float, hollow: bool) -> dict[str, Any]:
    face, edge = ("white", color) if hollow else (color, TONES["ink"])
    shape = style.marker or MARKERS[style.tone % len(MARKERS) if isinstance(style.tone, int) else 0]
    return {"linestyle": "", "marker": shape, "markersize": 5 * scale, "mfc": face, "mec": edge, "mew": 0.6 * scale}


def _draw_words(axes: Any, cell: Cell, mark: Words) -> Any:
    figure = cell.figure
    side = {0: "left", 0.5: "center", 1: "right"}[mark.anchor[0]]
    level = {0: "top", 0.5: "center", 1: "bottom"}[mark.anchor[1]]
    lines, box = [printable(line) for line in mark.text.split(PREFERRED_BREAK)], None
    if not figure.x.scale == figure.y.scale == "none":  # a diagram has made room for its words
        lines = [shortened(line, 40) for line in lines]
        box = {"facecolor": "white", "linewidth": 0, "pad": 1} if mark.is_tabular else None
    is_shown = bool(figure.x.holds(mark.x) and figure.y.holds(mark.y)) or figure.x.scale == "none"
    size = cell.type.points * (layout.LEGEND_TYPE if mark.is_faint else 1)
    if figure.x.scale != "none" and not mark.is_tabular:  # clear of the line or the edge that it lies at
        mark = mark._replace(
            x=mark.x + (0.5 - mark.anchor[0]) * 0.6 * cell.type.em * np.diff(figure.x.span)[0] / cell.width,
            y=mark.y + (mark.anchor[1] - 0.5) * 0.6 * cell.type.em * np.diff(figure.y.span)[0] / cell.height,
        )
    return axes.text(
        mark.x, mark.y, "\n".join(lines), ha=side, va=level, bbox=box, zorder=6, size=size, visible=is_shown
    )


def _draw_mark(axes: Any, cell: Cell, mark: Mark) -> Any:
    """Returns its sample for the legend."""
    from matplotlib.collections import LineCollection, PolyCollection
    from matplotlib.lines import Line2D
    from matplotlib.patches import Polygon, Rectangle

    def line(x: Any, y: Any, **look: Any) -> Any:
        return axes.add_artist(Line2D(np.atleast_1d(x), np.atleast_1d(y), **look))

    if isinstance(mark, Words):
        return _draw_words(axes, cell, mark)
    figure, scale = cell.figure, cell.type.points / 8
    color = color_of(figure, mark.style)
    match mark:
        case Trace(x, y, style):
            return line(x, y, **_line(color, style, scale), solid_joinstyle="miter", solid_capstyle="butt")
        case Marker(x, y, style):
            is_whole = bool(figure.x.holds(x) and figure.y.holds(y))  # even on the edge
            look, name = _marker(color, style, scale, mark.is_hollow), f"point{cell.letter}{len(axes.lines)}"
            return line(x, y, **look, zorder=5, clip_on=not is_whole, gid=name)
        case Points(x, y, _, _, "cloud"):
            diameter = (2 if len(x) > 600 else 3) * scale
            return line(x, y, linestyle="", marker="o", color=color, alpha=0.55, markersize=diameter, mew=0)
        case Points(x, y, style, _, look, ends, across):
            if ends:
                xy = (ends, (y, y)) if across else ((x, x), ends)
                bars = LineCollection(list(np.transpose(xy)), colors=color, linewidths=0.8 * scale, zorder=2)
                axes.add_collection(bars, autolim=False)
            return line(x, y, zorder=4, **_marker(color, style, 0.85 * scale, look == "hollow"))
        case Patch(x, y, style):
            return axes.add_artist(Polygon(np.c_[x, y], color=color, alpha=style.opacity, linewidth=0))
        case Stripe(span, style, _, hatched):
            left, right = np.clip(span, *figure.x.span)
            fill = {"facecolor": "none", "edgecolor": color, "hatch": "\\" * 4} if hatched else {"color": color}
            return axes.axvspan(left, right, **fill, alpha=style.opacity, linewidth=0, zorder=0)
        case Bars(edges, heights, _, _, hatched):
            face, edge, hatch = ("white", color, "//////") if hatched else (color, "white", None)
            look = {"facecolor": face, "edgecolor": edge, "hatch": hatch, "linewidth": 0.4}
            left, right = edges[:-1], edges[1:]
            base = np.full(len(heights), figure.y.span[0] - 1 if figure.y.scale == "log" else 0)
            corners = np.transpose([(left, left, right, right), (base, heights, heights, base)])
            axes.add_collection(PolyCollection(list(corners), **look), autolim=False)
            return Rectangle((0, 0), 1, 1, **look)
        case Ruler(style) if not is_in_view(figure, mark):
            return Line2D([], [], **_line(color, style, scale))  # it is named, and not drawn in a false place
        case Ruler(style, None, y):
            return line((0, 1), (y, y), transform=axes.get_yaxis_transform(), **_line(color, style, scale))
        case Ruler(style, x):
            foot = -figure.y.span[0] / np.diff(figure.y.span)[0] if figure.y.has_strip else 0
            return line((x, x), (foot, 1), transform=axes.get_xaxis_transform(), **_line(color, style, scale))
        case Shades():
            return _draw_shades(axes, cell, mark, color)


def _draw_shades(axes: Any, cell: Cell, mark: Shades, color: str) -> Any:
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.patches import Rectangle

    colors = LinearSegmentedColormap.from_list("", ["white", color])
    options = {"cmap": colors, "vmin": 0, "vmax": 1, "origin": "lower", "aspect": "auto", "interpolation": "none"}
    axes.imshow(mark.values.T, extent=(*mark.extent[0], *mark.extent[1]), **options)
    if mark.texts:
        widest = cell.type.width(*(text for column in mark.texts for text in column)) or 1
        points = cell.type.points * min(1.1, 0.9 * cell.width / len(mark.texts) / widest)
        for (x, y), value in np.ndenumerate(mark.values):
            if text := mark.texts[x][y]:
                ink = "white" if np.dot(colors(value)[:3], (0.3, 0.59, 0.11)) < 0.52 else TONES["ink"]
                axes.text(x, y, text, ha="center", va="center", fontsize=points, color=ink)
        edges = np.arange(len(mark.texts) + 1) - 0.5
        for lines in (axes.hlines, axes.vlines):
            lines(edges, edges[0], edges[-1], "#c8c8c8", linewidth=0.4, clip_on=False)
    return Rectangle((0, 0), 1, 1, color=colors(0.6))
