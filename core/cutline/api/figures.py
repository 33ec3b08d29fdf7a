"""Figures, from Python."""

from typing import TYPE_CHECKING, Unpack

from cutline.api.tables import Tables
from cutline.errors import CutlineError
from cutline.exhibits.catalogue import named_figure
from cutline.inputs import call_of
from cutline.keywords import Keywords
from cutline.run import study_of
from cutline.work import Work

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figure(
    kind: str,
    table: Tables = None,
    *,
    model: str | None = None,
    width: float | None = None,
    height: float | None = None,
    **options: Unpack[Keywords],
) -> "Figure":
    """One of the plots as a matplotlib figure, styled as the exports are. pyplot does not know of it.

        cutline.figure("roc", truth=y, score=s).savefig("roc.svg")

    `kind` is such as "roc", "pr", "matrix", "calibration", "incidence", "residuals" or "models"; a wrong one lists
    those that apply. `model` is the one to show or put in front, and `metric` that of a forest plot. `width` and
    `height` are in millimetres. The rest is as for `evaluate`.
    """
    from cutline.export import printing

    if not isinstance(kind, str):
        raise CutlineError('The name of the figure comes first: cutline.figure("roc", table, ...).')
    for length in (width, height):
        if length is not None and not (isinstance(length, int | float) and 20 <= length <= 2000):
            raise CutlineError(f"width and height are in millimetres, from 20 to 2,000; not {length!r}.")
    tables, chosen = call_of(table, None, options)
    if len(chosen.metric) > 1:
        raise CutlineError("A figure shows one metric.")
    found = named_figure(study_of(tables, chosen), kind, Work(), model, *chosen.metric)
    size = printing.usual_size(found)
    drawn: Figure = printing.drawn(found, size._replace(width=width or size.width, height=height))
    return drawn
