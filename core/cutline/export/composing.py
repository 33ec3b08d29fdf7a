"""Figures that are asked for by name, with their styles and panels: what the command line and Python share."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.errors import CutlineError
from cutline.exhibits.catalogue import MetricPlot, named_figure, panel_figure, plots_of
from cutline.exhibits.figure import Figure, Panels, Size
from cutline.exhibits.styling import key_of, style_of, styled
from cutline.export.printing import usual_size
from cutline.setup.styles import MOST_PANELS, Styles
from cutline.study.study import Study
from cutline.work import Work


def joined(figures: Sequence[Figure], study: Study | None, styles: Styles) -> tuple[Panels, Size]:
    """Styled, and with the size that the first one's style asks for."""
    style = style_of(figures[0], study, styles)
    panels = styled(Panels(figures, style.columns), study, styles)
    return panels, Size(style.width or usual_size(panels).width, style.height, styles.dpi)


def composed(
    study: Study,
    kinds: Sequence[str],
    styles: Styles,
    model: str | None = None,
    metrics: Sequence[str] = (),
    alone: bool = False,
    columns: int | None = None,
    width: float | None = None,
    height: float | None = None,
) -> tuple[Panels, Size]:
    """A kind may name its model, as in "scores:Shape". A single one brings the panels that its style has saved."""
    if not 1 <= len(kinds) <= MOST_PANELS:
        raise CutlineError(f"A figure has from 1 to {MOST_PANELS} panels.")
    if len(metrics) > 1:
        raise CutlineError("A figure shows one metric.")
    work, asked = Work(), [own.partition(":") for own in kinds]
    names = [kind for kind, _, _ in asked]
    of_a_metric = {name for name, (plot, _) in plots_of(study).items() if isinstance(plot, MetricPlot)}
    taking_the_metric = of_a_metric.intersection(names) or {names[0]}  # with none, the first refuses it
    figures = []
    for kind, _, own_model in asked:
        metric = metrics[0] if metrics and kind in taking_the_metric else None
        figures.append(named_figure(study, kind, work, own_model or model, metric))
    style = style_of(figures[0], study, styles)
    if len(figures) == 1 and not alone:
        figures += filter(None, (panel_figure(study, panel, work) for panel in style.joined))
    elif len(figures) != 1 + len(style.joined):  # its size was chosen for another set of panels
        style = replace(style, columns=None, width=None, height=None)
    given = {"columns": columns, "width": width, "height": height}
    style = replace(style, **{name: value for name, value in given.items() if value is not None})  # type: ignore[arg-type]
    return joined(figures, study, replace(styles, figures={**styles.figures, key_of(figures[0], study): style}))
