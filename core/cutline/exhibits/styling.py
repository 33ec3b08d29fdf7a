"""A figure as the user's styles have it, and its caption."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeVar, cast

from cutline.exhibits.decimal_comma import DecimalComma
from cutline.exhibits.figure import ASIDE, Axis, Figure, Look, Mark, Panels, Printable, Trace, letter, panels_of
from cutline.exhibits.legend import explanations, part_of, tone_of
from cutline.exhibits.rescaling import points_out_of_view, rescaled
from cutline.setup.styles import LINES, FigureStyle, SeriesStyle, Styles
from cutline.study.study import Study
from cutline.text import counted, printable

Either = TypeVar("Either", bound=Printable)
# Where Cutline's texts name a model. The same word elsewhere, as "rate" in "false-positive rate", is not its name.
_LEAD = rf"^|{ASIDE}|\b(?:of|for|on|that|minus|What|Predicted by|reference,) |: "
_END = r"(?=$|[,:;]|\.(?: |$)| \(| (?:at|in|by|minus|flags|does|for|and|against)\b)"


class Series(NamedTuple):
    tone: int
    name: str
    key: str  # of its style, which follows a model's column when the model is renamed


def series_of(figure: Figure, study: Study | None) -> list[Series]:
    """The models, or the groups, whose colours the figure has."""
    if figure.series is None and study is not None:
        behind = study.setup.columns.names.column_behind
        numbered = ((study.number_of(name), name) for name in study.setup.model_names)
        every = [Series(tone, name, behind(name)) for tone, name in numbered if tone is not None]
    else:
        every = [Series(tone, name, name) for tone, name in enumerate(figure.series or ())]
    used = set(map(tone_of, figure.marks))
    return [own for own in every if own.tone in used]


def _naming(names: Iterable[str]) -> re.Pattern[str]:
    return re.compile(f"({_LEAD})({'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))}){_END}")


def model_of(figure: Figure, study: Study | None) -> Series | None:
    """The one model that a figure is about, where each has such a figure."""
    series = series_of(figure, study)
    return series[0] if len(series) == 1 and _naming([series[0].name]).search(figure.caption) else None


def key_of(figure: Figure, study: Study | None) -> str:
    """Of its style. A title or a range that was made for one model's figure does not pass to another's."""
    subject = figure.subject or ((model := model_of(figure, study)) and model.key)
    return f"{figure.name}: {subject}" if subject else figure.name


def style_of(figure: Figure, study: Study | None, styles: Styles) -> FigureStyle:
    return styles.figures.get(key_of(figure, study)) or styles.figures.get(figure.name) or FigureStyle()


def styled(figure: Either, study: Study | None, styles: Styles | None = None) -> Either:
    """By the study's styles, unless others are given."""
    styles = styles or (study.setup.styles if study else Styles())
    figures = [_styled(own, study, styles) for own in panels_of(figure)]
    return cast(Either, Panels(figures, figure.columns) if isinstance(figure, Panels) else figures[0])


def _styled(figure: Figure, study: Study | None, styles: Styles) -> Figure:
    style, series = style_of(figure, study, styles), series_of(figure, study)
    by_tone = {own.tone: styles.series[own.key] for own in series if own.key in styles.series}
    colors = {tone: own.color.lower() for tone, own in by_tone.items() if own.color}
    look = Look(style.title, style.legend, style.legend_content, styles.font, styles.font_size, colors)
    marks = [_with_line(mark, by_tone) for mark in figure.marks if part_of(figure, mark) not in style.hidden]
    if "spread" in style.hidden and figure.y.has_strip:
        high = figure.y.span[1]
        y = figure.y._replace(span=(-0.03 * high, high))
        figure = replace(figure, y=y, aspect=min(figure.aspect, 1.0))
    figure = replace(
        figure, marks=marks, look=look, context=study.words.of(figure.context) if study else figure.context
    )
    if names := {own.name: by_tone[own.tone].name for own in series if by_tone.get(own.tone, SeriesStyle()).name}:
        figure = _renamed(figure, names)
    if (style.x, style.y) == (FigureStyle.x, FigureStyle.y):
        return figure
    before, figure = points_out_of_view(figure), rescaled(figure, style.x, style.y)
    if (lost := points_out_of_view(figure) - before) > 0:
        points = counted(lost, "point")
        if figure.decimal_mark == ",":  # the rest of the caption has it already
            points = DecimalComma()(points)
        return replace(figure, caption=f"{figure.caption} Beyond the axes: {points}.")
    return figure


def has_own_line(figure: Figure, series: Series) -> bool:
    """Elsewhere, the dashes tell apart something else, such as sensitivity from specificity."""
    lines = (mark.style for mark in figure.marks if isinstance(mark, Trace))
    return any(style.tone == series.tone and style.dashes is None for style in lines)


def _with_line(mark: Mark, by_tone: Mapping[int, SeriesStyle]) -> Mark:
    if not (isinstance(mark, Trace) and mark.style.dashes is None and isinstance(mark.style.tone, int)):
        return mark
    line = by_tone.get(mark.style.tone, SeriesStyle()).line
    return mark._replace(style=mark.style._replace(dashes=LINES[line])) if line else mark


def _renamed(figure: Figure, names: Mapping[str, str]) -> Figure:
    pattern = _naming(names)

    def renamed(text: str) -> str:
        return pattern.sub(lambda found: found[1] + printable(names[found[2]]), text)

    def along(axis: Axis) -> Axis:
        is_forest = bool(axis.opposite)  # a matrix's names are classes
        return axis._replace(label=renamed(axis.label), names=[*map(renamed, axis.names)] if is_forest else axis.names)

    marks = [mark._replace(label=renamed(mark.label)) for mark in figure.marks]
    lead, comma, rest = figure.context.partition(", ")  # it may open with the model; further on it names the outcome
    texts = {"caption": renamed(figure.caption), "context": printable(names.get(lead, lead)) + comma + rest}
    return replace(figure, x=along(figure.x), y=along(figure.y), marks=marks, **texts)  # type: ignore[arg-type]


def caption_of(figure: Printable) -> str:
    """All that a reader needs beside the picture. What holds for every panel is said once, at the end."""
    figures = panels_of(figure)
    shared = figures[0].context if len({own.context for own in figures}) == 1 else ""
    parts = list[str]()
    for at, own in enumerate(figures):
        lead = f"({letter(at)}) " if len(figures) > 1 else ""
        parts += [lead + own.caption, *explanations(own), "" if shared else own.context]
    return printable(" ".join(part if part.endswith(".") else f"{part}." for part in (*parts, shared) if part))
