"""A figure as SVG, PDF or PNG, drawn by matplotlib on white, with text that stays text."""

import io
import textwrap
import threading
import warnings
from functools import partial
from typing import Any

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import (
    COLUMN_MM,
    PAGE_MM,
    PREFERRED_BREAK,
    Axis,
    Bars,
    Figure,
    Mark,
    Marker,
    Patch,
    Points,
    Ruler,
    Shades,
    Size,
    Stripe,
    Style,
    Trace,
    Words,
    log_ticks,
)
from cutline.export.fonts import FONT, fallbacks, lacking
from cutline.palette import MODEL_COLORS
from cutline.text import exact, printable, shortened

FORMATS = {"svg": "SVG", "pdf": "PDF", "png": "PNG"}
MM_PER_INCH = 25.4
MOST_PIXELS = 100_000_000
TONES = {"ink": "#1a1a1a", "grey": "#707070", "pale": "#b0b0b0"}
DASHES = ((), (4, 1.5), (1, 1.3), (5, 1.3, 1, 1.3), (8, 2), (2.2, 2.2), (5, 1.2, 1, 1.2, 1, 1.2), (8, 1.3, 3, 1.3))
MARKERS = "os^Dv><X"
_one_at_a_time = threading.Lock()  # matplotlib's settings are global


def usual_size(figure: Figure) -> Size:
    return Size(PAGE_MM if figure.is_wide else COLUMN_MM)


def _entries(figure: Figure) -> dict[str, list[Mark]]:
    """The legend. Marks with the same label share an entry, and those in a model's colour come first."""
    entries: dict[str, list[Mark]] = {}
    for mark in sorted(figure.marks, key=_is_of_a_model, reverse=True):
        if mark.label:
            beyond = ", beyond the plot" if isinstance(mark, Ruler) and not _is_in_view(figure, mark) else ""
            entries.setdefault(mark.label + beyond, []).append(mark)
    return entries


def _is_of_a_model(mark: Mark) -> bool:
    return not isinstance(mark, Words) and isinstance(mark.style.tone, int)


def _is_in_view(figure: Figure, ruler: Ruler) -> bool:
    places = (ruler.x, figure.x.span), (ruler.y, figure.y.span)
    return all(at is None or min(span) <= at <= max(span) for at, span in places)


def _wrapped(text: str, width: float, points: float) -> str:
    characters = max(int(width / (0.196 * points)), 10)
    parts = [printable(part) for part in text.split(PREFERRED_BREAK)]
    fits = len(line := " ".join(parts)) <= characters
    return line if fits else "\n".join(textwrap.fill(part, characters) for part in parts)


def _has_legend_beside(figure: Figure, size: Size) -> bool:
    return size.is_landscape and not figure.is_wide


def _legend_texts(figure: Figure, size: Size) -> list[str]:
    """Its title, then its entries."""
    width = 0.45 * size.width if _has_legend_beside(figure, size) else size.width
    return [
        _wrapped(figure.context, width - 4, size.points),
        *(_wrapped(text, width - 2 * size.points, size.points) for text in _entries(figure)),
    ]


def _legend_height(figure: Figure, size: Size) -> float:
    if not size.has_legend:
        return 0
    return 0.45 * size.points * sum(text.count("\n") + 1.2 for text in _legend_texts(figure, size))


def height_for(figure: Figure, size: Size) -> float:
    line, legend = 0.45 * size.points, _legend_height(figure, size)
    if figure.y.names and not figure.x.names:
        return round(size.height or 1.45 * line * len(figure.y.names) + 3.5 * line + legend)
    return round(size.height or figure.aspect * (size.width - 4.5 * line) + 3.5 * line + legend)


def render(figure: Figure, kind: str, size: Size, outlined: bool = False) -> bytes:
    """With `outlined`, a text that needs more than the usual font is drawn as shapes."""
    import matplotlib.style

    if figure.unprintable:
        raise CutlineError(figure.unprintable)
    height = height_for(figure, size)
    if kind == "png" and size.width * height * (size.dpi / MM_PER_INCH) ** 2 > MOST_PIXELS:
        raise CutlineError("That is over 100 million pixels. Make it smaller, lower the resolution, or use SVG or PDF.")
    beside = _has_legend_beside(figure, size)
    plot = (2 if figure.y.opposite else 3) * size.points  # the least height, in millimetres
    if _legend_height(figure, size) > (height if beside else height - plot):
        raise CutlineError("That leaves no room for the plot. Make the figure larger, or leave the legend out.")
    unusual = lacking(_all_text(figure))
    with (
        _one_at_a_time,
        matplotlib.style.context(["default", _settings(size.points, unusual)]),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph|constrained_layout")
        content = io.BytesIO()
        undated: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
        canvas = draw(figure, size._replace(height=height))
        if outlined and unusual:
            _outline_unusual_texts(canvas)
        canvas.savefig(content, format=kind, dpi=size.dpi, metadata=undated.get(kind))
        canvas.clear()  # or its many cycles are left to the window's thread to collect
    return content.getvalue()


def drawn(figure: Figure, size: Size) -> Any:
    """The matplotlib figure itself, for the user to change and save."""
    import matplotlib.style

    if figure.unprintable:
        raise CutlineError(figure.unprintable)
    with _one_at_a_time, matplotlib.style.context(["default", _settings(size.points, lacking(_all_text(figure)))]):
        canvas = draw(figure, size._replace(height=height_for(figure, size)))
        canvas.set_dpi(200)
        canvas.draw_without_rendering()  # makes the ticks, which would otherwise take the settings of a later time
    canvas._repr_png_ = partial(_as_png, canvas)  # a notebook shows it without pyplot
    return canvas


def _as_png(canvas: Any) -> bytes:
    canvas.savefig(content := io.BytesIO(), format="png")
    return content.getvalue()


def _all_text(figure: Figure) -> str:
    texts = [figure.context]
    for axis in (figure.x, figure.y):
        texts += [axis.label, *axis.names, *axis.opposite]
    for mark in figure.marks:
        texts.append(mark.text if isinstance(mark, Words) else mark.label)
        if isinstance(mark, Shades):
            texts += map("".join, mark.texts)
    return "".join(texts)


def _outline_unusual_texts(canvas: Any) -> None:
    from matplotlib.patheffects import Normal
    from matplotlib.text import Text

    for text in canvas.findobj(Text):
        if lacking(text.get_text()):
            text.set_path_effects([Normal()])  # any effect makes matplotlib write paths


def _settings(points: float, unusual: frozenset[str]) -> dict[Any, Any]:
    return {
        "font.size": points,
        "font.family": [FONT, *fallbacks(unusual), "sans-serif"],
        "text.parse_math": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "cutline",
        "pdf.fonttype": 42,
        "hatch.linewidth": 0.4,
        **dict.fromkeys(("axes.linewidth", "xtick.major.width", "ytick.major.width"), 0.08 * points),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right"), False),
    }


def draw(figure: Figure, size: Size) -> Any:
    from matplotlib.figure import Figure as Canvas

    assert size.height is not None
    canvas = Canvas((size.width / MM_PER_INCH, size.height / MM_PER_INCH), layout="constrained", facecolor="white")
    axes, scale = canvas.add_subplot(gid="plot"), size.points / 7.5
    axes.patch.set_gid("plot_area")
    handles = {id(mark): _draw_mark(axes, figure, mark, size, scale) for mark in figure.marks}
    _draw_axis(axes.xaxis, figure.x, size, size.width - 20)
    _draw_axis(axes.yaxis, figure.y, size, size.height if figure.y.names else 0.6 * size.height)
    axes.set(xlim=figure.x.span, ylim=figure.y.span)
    if figure.x.names or figure.x.scale == "none":
        axes.spines[:].set_visible(False)
    if figure.y.opposite:
        axes.spines["left"].set_visible(False)
        for at, text in enumerate(figure.y.opposite):
            axes.text(1.02, at, text, va="center", transform=axes.get_yaxis_transform())
    if not size.has_legend:
        return canvas
    place: Any = "outside right center" if _has_legend_beside(figure, size) else "outside lower left"
    title, *labels = _legend_texts(figure, size)
    keys: list[Any] = [tuple(handles[id(mark)] for mark in marks) for marks in _entries(figure).values()]
    options: dict[str, Any] = {
        "frameon": False,
        "alignment": "left",
        "handlelength": 3.2,
        "labelspacing": 0.3,
        "borderaxespad": 0.2,
    }
    legend = canvas.legend(keys, [" "] * len(keys), loc=place, title=title, **options)
    for entry, label in zip(legend.get_texts(), labels, strict=True):
        entry.set_text(label)  # given at once, one that starts with an underscore would be dropped
    return canvas


def _draw_axis(drawn: Any, axis: Axis, size: Size, room: float) -> None:
    from matplotlib.ticker import FixedLocator, MaxNLocator

    drawn.set_label_text(_wrapped(axis.label, room, size.points))
    if axis.names:
        names = [shortened(printable(name), int(size.width / size.points * 1.5)) for name in axis.names]
        step = 0.75 * size.width / len(names)  # in millimetres
        upright = drawn.axis_name == "x" and max(map(len, names)) * 0.21 * size.points > step
        points = min(size.points, 2.6 * step) if drawn.axis_name == "x" or drawn.axes.images else size.points
        drawn.set_ticks(range(len(names)), names, rotation=90 if upright else 0, fontsize=points)
        drawn.set_tick_params(length=0)
    elif axis.tick_names:
        drawn.set_ticks(axis.ticks, axis.tick_names)
    elif axis.scale == "none":
        drawn.set_ticks([])
    elif axis.scale == "log":
        ticks = log_ticks(*axis.span)
        drawn.set_ticks(np.log10(ticks), [exact(float(f"{tick:.10g}")) for tick in ticks])
    else:
        drawn.set_major_locator(FixedLocator(axis.ticks) if axis.ticks else MaxNLocator(6, steps=[1, 2, 5, 10]))
        drawn.set_major_formatter(lambda value, _: _tick_text(value, axis))


def _tick_text(value: float, axis: Axis) -> str:
    if axis.scale == "percent":  # a share that is drawn below the line is no less than 0
        return f"{round(100 * abs(value), 10):,.10g}%"
    if abs(value) < 1e-9 * abs(axis.span[1] - axis.span[0]):
        return "0"
    return f"{value:,.10g}".replace("-", "−")


def _color(style: Style) -> str:
    return MODEL_COLORS[style.tone % len(MODEL_COLORS)] if isinstance(style.tone, int) else TONES[style.tone]


def _number(style: Style) -> int:
    return style.tone % len(MARKERS) if isinstance(style.tone, int) else 0


def _line(style: Style, scale: float) -> dict[str, Any]:
    dashes = DASHES[_number(style)] if style.dashes is None else style.dashes
    line = {"color": _color(style), "linewidth": style.width * scale, "linestyle": (0, dashes) if dashes else "-"}
    return line | {"alpha": style.opacity}


def _marker(style: Style, scale: float, hollow: bool) -> dict[str, Any]:
    face, edge = ("white", _color(style)) if hollow else (_color(style), TONES["ink"])
    shape = style.marker or MARKERS[_number(style)]
    return {"linestyle": "", "marker": shape, "markersize": 5 * scale, "mfc": face, "mec": edge, "mew": 0.6 * scale}


def _draw_mark(axes: Any, figure: Figure, mark: Mark, size: Size, scale: float) -> Any:
    """Returns its sample for the legend."""
    from matplotlib.lines import Line2D

    if isinstance(mark, Words):
        side = {0: "left", 0.5: "center", 1: "right"}[mark.anchor[0]]
        level = {0: "top", 0.5: "center", 1: "bottom"}[mark.anchor[1]]
        box = {"facecolor": "white", "alpha": 1 if mark.is_tabular else 0.8, "linewidth": 0, "pad": 1}
        text = shortened(printable(mark.text), 40)
        return axes.text(mark.x, mark.y, text, ha=side, va=level, bbox=box, in_layout=False, zorder=6)
    color = _color(mark.style)
    match mark:
        case Trace(x, y, style):
            return axes.plot(x, y, **_line(style, scale), solid_joinstyle="miter")[0]
        case Marker(x, y, style):
            look = _marker(style, scale, mark.is_hollow)
            return axes.plot(x, y, **look, zorder=5, clip_on=False, gid=f"point{len(axes.lines)}")[0]
        case Points(x, y, _, _, "cloud"):
            diameter = (2 if len(x) > 600 else 3) * scale
            return axes.plot(x, y, "o", color=color, alpha=0.55, markersize=diameter, mew=0)[0]
        case Points(x, y, style, _, look, ends, across):
            if ends and across:
                axes.hlines(y, *ends, color, linewidth=0.9 * scale)
            elif ends:
                axes.vlines(x, *ends, color, linewidth=0.9 * scale)
            return axes.plot(x, y, zorder=4, **_marker(style, 0.85 * scale, look == "hollow"))[0]
        case Patch(x, y, style):
            return axes.fill(x, y, color=color, alpha=style.opacity, linewidth=0)[0]
        case Stripe(span, style, _, hatched):
            left, right = np.clip(span, *figure.x.span)
            fill = {"facecolor": "none", "edgecolor": color, "hatch": "\\" * 4} if hatched else {"color": color}
            return axes.axvspan(left, right, **fill, alpha=style.opacity, linewidth=0, zorder=0)
        case Bars(edges, heights, _, _, hatched):
            face, edge, hatch = ("white", color, "//////") if hatched else (color, "white", None)
            options = {"align": "edge", "color": face, "edgecolor": edge, "hatch": hatch, "linewidth": 0.4}
            return axes.bar(edges[:-1], heights, np.diff(edges), **options)[0]
        case Ruler(style) if not _is_in_view(figure, mark):
            return Line2D([], [], **_line(style, scale))  # it is named, and not drawn in a false place
        case Ruler(style, x, y):
            return axes.axhline(y, **_line(style, scale)) if x is None else axes.axvline(x, **_line(style, scale))
        case Shades():
            return _draw_shades(axes, mark, size)


def _draw_shades(axes: Any, mark: Shades, size: Size) -> Any:
    from matplotlib.colors import LinearSegmentedColormap
    from matplotlib.patches import Rectangle

    colors = LinearSegmentedColormap.from_list("", ["white", _color(mark.style)])
    options = {"cmap": colors, "vmin": 0, "vmax": 1, "origin": "lower", "aspect": "auto", "interpolation": "none"}
    axes.imshow(mark.values.T, extent=(*mark.extent[0], *mark.extent[1]), **options)
    if mark.texts:
        longest = max(len(line) for column in mark.texts for text in column for line in text.split("\n"))
        points = min(1.15 * size.points, 0.72 * size.width / len(mark.texts) / (0.23 * longest))
        for (x, y), value in np.ndenumerate(mark.values):
            if text := mark.texts[x][y]:
                color = "white" if value > 0.72 else TONES["ink"]
                axes.text(x, y, text, ha="center", va="center", fontsize=points, color=color, in_layout=False)
        edges = np.arange(len(mark.texts) + 1) - 0.5
        for lines in (axes.hlines, axes.vlines):
            lines(edges, edges[0], edges[-1], "#c8c8c8", linewidth=0.4, clip_on=False)
    return Rectangle((0, 0), 1, 1, color=colors(0.6))
