"""Shares out what the marks of a printed figure stand for: the gist to its legend, and the rest to its caption."""

import numpy as np

from cutline.exhibits.figure import (
    ASIDE,
    PREFERRED_BREAK,
    Bars,
    Figure,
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
from cutline.palette import COLOR_NAMES, MODEL_COLORS
from cutline.setup.styles import LINES

TONES = {"ink": "#1a1a1a", "grey": "#707070", "pale": "#b0b0b0"}
DASHES = (*LINES.values(), (2.2, 2.2), (5, 1.2, 1, 1.2, 1, 1.2), (8, 1.3, 3, 1.3))


def color_of(figure: Figure, style: Style) -> str:
    if isinstance(style.tone, int):
        return figure.look.colors.get(style.tone) or MODEL_COLORS[style.tone % len(MODEL_COLORS)]
    return TONES[style.tone]


def dashes_of(style: Style) -> tuple[float, ...]:
    if style.dashes is None:
        return DASHES[style.tone % len(DASHES) if isinstance(style.tone, int) else 0]
    return style.dashes


def tone_of(mark: Mark) -> int | None:
    """The number of the model, or other series, whose colour it has."""
    return mark.style.tone if not isinstance(mark, Words) and isinstance(mark.style.tone, int) else None


def part_of(figure: Figure, mark: Mark) -> str:
    """Which of `styles.PARTS` it belongs to. What a figure is there to show belongs to none."""
    if figure.x.scale == figure.y.scale == "none":
        return ""
    match mark:
        case Words() | Patch() if figure.y.has_strip and np.max(mark.y) < 0:
            return "spread"
        case Words():
            return "" if figure.y.opposite else "labels"
        case Stripe() if not mark.label:  # the figure's own caption tells of it
            return ""
        case Patch() | Stripe():
            return "bands"
        case Trace() if mark.style.opacity < 0.3:
            return "bands"
        case Trace() | Ruler() if tone_of(mark) is None and mark.style.width <= 0.7:
            return "guides" if mark.label else ""
        case Ruler():
            return "thresholds"
        case Marker():
            return "markers" if _has_line(figure, mark) else ""
        case Points() if mark.look != "cloud":
            return "points" if _has_line(figure, mark) else ""
    return ""


def _has_line(figure: Figure, mark: Mark) -> bool:
    tone = tone_of(mark)
    return tone is not None and any(isinstance(own, Trace) and own.style.tone == tone for own in figure.marks)


def is_in_view(figure: Figure, ruler: Ruler) -> bool:
    return all(at is None or axis.holds(at) for at, axis in ((ruler.x, figure.x), (ruler.y, figure.y)))


def _shared_out(figure: Figure, mark: Mark) -> tuple[str, list[str]]:
    """Its text in the legend, and those in the caption."""
    gist, _, aside = mark.label.partition(ASIDE)
    if isinstance(mark, Ruler) and mark.label and not is_in_view(figure, mark):
        gist, aside = (f"{gist}, beyond the plot", aside) if gist else ("", f"{aside}, beyond the plot")
    look = figure.look
    if look.legend != "none" and look.legend_content == "full":
        return (gist, [aside]) if gist else (aside, [])
    is_minor = isinstance(mark, Bars | Shades | Words) or part_of(figure, mark) in ("bands", "guides", "spread")
    if look.legend == "none" or (is_minor and PREFERRED_BREAK not in gist):  # estimates stay in view
        return "", [gist, aside]
    if look.legend_content == "names" and PREFERRED_BREAK in gist:
        return gist.partition(PREFERRED_BREAK)[0].removesuffix(":"), [gist, aside]
    return gist, [aside]


def _labelled(figure: Figure) -> list[Mark]:
    """Those in a model's colour come first."""
    return sorted((mark for mark in figure.marks if mark.label), key=lambda mark: tone_of(mark) is None)


def entries(figure: Figure) -> dict[str, list[Mark]]:
    """The legend. Marks with the same text share an entry."""
    found: dict[str, list[Mark]] = {}
    for mark in _labelled(figure):
        if text := _shared_out(figure, mark)[0]:
            found.setdefault(text, []).append(mark)
    return found


def explanations(figure: Figure) -> list[str]:
    """What the legend leaves unsaid, as in "Dotted line: chance"."""
    by_look: dict[str, list[str]] = {}
    said = {""}
    for mark in _labelled(figure):
        for text in _shared_out(figure, mark)[1]:
            if text not in said:
                said.add(text)
                if mark.label == text and part_of(figure, mark) in ("bands", "guides") and _starts_as_a_word(mark):
                    text = text[0].lower() + text[1:]
                by_look.setdefault(_look_of(figure, mark), []).append(text.replace(PREFERRED_BREAK, " "))
    return [_explanation(look, texts) for look, texts in by_look.items()]


def _explanation(look: str, texts: list[str]) -> str:
    if not look:
        return "; ".join(texts)
    plural = "s" if len(texts) > 1 and not look.endswith("s") else ""
    return f"{look}{plural}: {'; '.join(texts)}"


def _starts_as_a_word(mark: Mark) -> bool:
    """And not with a name, as the label of a model's line does."""
    return mark.label[1:2].islower() and not (isinstance(mark, Trace) and tone_of(mark) is not None)


def _name_of_dashes(dashes: tuple[float, ...]) -> str:
    if not dashes:
        return "solid"
    if len(dashes) > 2:
        return "dash-dotted"
    return "dotted" if dashes[0] < 2 else "dashed"


def _dashes_of_models(figure: Figure) -> set[str]:
    lines = (mark for mark in figure.marks if isinstance(mark, Trace) and tone_of(mark) is not None)
    return {_name_of_dashes(dashes_of(line.style)) for line in lines}


def _look_of(figure: Figure, mark: Mark) -> str:
    match mark:
        case Words() | Shades():
            return ""
        case Bars():
            return "Hatched bars" if mark.hatched else "Filled bars"
        case Patch() if part_of(figure, mark) == "spread":
            return "Histograms"
        case Stripe() if mark.hatched:
            return "Hatched area"
        case Stripe() | Patch():
            return "Grey area" if tone_of(mark) is None else "Shaded area"
        case Marker():
            return "Hollow marker" if mark.is_hollow else "Marker"
        case Points():
            return "Hollow points" if mark.look == "hollow" else "Points"
    if mark.style.opacity < 0.3:
        return "Broad line" if mark.style.width > 2 else "Thin lines"
    words = [_name_of_dashes(dashes_of(mark.style))]
    if tone_of(mark) is not None:
        words.append(COLOR_NAMES.get(color_of(figure, mark.style), ""))
    elif mark.style.tone == "grey" and words[0] in _dashes_of_models(figure):
        words.append("grey")
    if isinstance(mark, Ruler):
        words.append("horizontal" if mark.x is None else "vertical")
    return " ".join(filter(None, [*words, "line"])).capitalize()
