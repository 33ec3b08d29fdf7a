"""Figures, from Python."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, cast

from cutline.api.tables import Tables
from cutline.api.threads import one_blas_thread
from cutline.errors import CutlineError
from cutline.inputs import call_of
from cutline.keywords import Keywords
from cutline.run import study_of
from cutline.setup.styles import FigureStyle

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@one_blas_thread()
def figure(
    kind: str | Sequence[str],
    table: Tables = None,
    *,
    validate: Tables = None,
    model: str | None = None,
    width: float | None = None,
    height: float | None = None,
    style: str | os.PathLike[str] | None = None,
    columns: int | None = None,
    alone: bool = False,
    **options: Unpack[Keywords],
) -> "Figure":
    """One of the plots, or several, as a matplotlib figure, styled as the exports are. pyplot does not know of it.

        cutline.figure("roc", truth=y, score=s).savefig("roc.svg")

    `kind` is such as "roc", "pr", "matrix", "calibration", "incidence", "residuals" or "models"; a wrong one lists
    those that apply. Several, as a list or with commas, are panels, `columns` in a row. `model` is the one to show or
    put in front, and `metric` that of a forest plot. `width` and `height` are in millimetres. `style` is a style file
    or a project, and `alone` leaves out the panels that the styles join to it. The rest is as for `evaluate`.
    The figure's `caption` is the text that goes with it.
    """
    from cutline.exhibits.styling import caption_of
    from cutline.export.composing import composed
    from cutline.export.printing import drawn
    from cutline.project.style_file import styles_from

    kinds = kind.split(",") if isinstance(kind, str) else kind
    if not (isinstance(kinds, list | tuple) and all(isinstance(own, str) for own in kinds)):
        raise CutlineError('The name of the figure comes first: cutline.figure("roc", table, ...).')
    if not isinstance(style, str | os.PathLike | None):
        raise CutlineError("style is the path of a style file or of a project.")
    FigureStyle(columns=columns, width=width, height=height)  # a slip is reported before a large file is read
    given = None if style is None else styles_from(Path(style))
    tables, chosen = call_of(table, validate, options)
    study = study_of(tables, chosen)
    panels, size = composed(
        study, kinds, given or study.setup.styles, model, chosen.metric, alone, columns, width, height
    )
    canvas = drawn(panels, size)
    canvas.caption = caption_of(panels)
    return cast("Figure", canvas)
