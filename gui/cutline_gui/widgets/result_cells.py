"""Cells for metrics and for the confusion matrix, shared by the pages."""

from collections.abc import Callable

from cutline.analysis.classes import Classes
from cutline.study.cuts import Cut
from cutline.analysis.flagged_cases import Selection
from cutline.analysis.matrix_view import ABBREVIATIONS, CAPTIONS, with_totals
from cutline.study.results import Result
from cutline.analysis.study import Subject
from cutline.analysis.wording import explanation, interval_text, uncertainty, value_text
from cutline.metrics.definition import Method, Metric
from cutline_gui.widgets.basics import tooltip
from cutline_gui.widgets.cells import Cell


def explain(metric: Metric, result: Result, subject: Subject, method: Method) -> Callable[[], str]:
    def tip() -> str:
        name = metric.name if result.of_class is None else f"{metric.name} of {result.of_class}"
        if result.versus is None:
            return tooltip(*explanation(metric, result, subject, method), title=name)
        title = f"{name}: {result.model} − {result.versus}"
        return tooltip(metric.meaning, uncertainty(metric, result, subject.sample.n, method), title=title)

    return tip


def name_cell(metric: Metric, tip: Callable[[], str] | None = None, leads: bool = False) -> Cell:
    return Cell(
        metric.name,
        look="strong" if leads else "plain",
        align="left",
        wraps=True,
        tip=tip or (lambda: tooltip(metric.meaning, metric.formula, metric.limits, title=metric.name)),
    )


def value_cell(metric: Metric, result: Result, subject: Subject, method: Method) -> Cell:
    """The value, with its interval below."""
    n = subject.sample.n
    return Cell(
        value_text(metric, result, n),
        interval_text(metric, result, n),
        "muted" if result.value is None else "strong",
        tip=explain(metric, result, subject, method),
    )


def matrix_cell(
    cut: Cut,
    classes: Classes,
    row: int,
    column: int,
    text: str,
    captioned: bool,
    big: bool = False,
    clickable: bool = True,
) -> Cell:
    positive, flagged = row == 0, column == 0
    caption = f"{CAPTIONS[row][column]} ({ABBREVIATIONS[row][column]})"

    def tip() -> str:
        if cut.unknown:
            return tooltip(f"Unknown, because {cut.unknown}.")
        count = with_totals(cut.matrix)[row][column]
        return tooltip(
            f"{count:,} {classes.name(positive)}, {'flagged' if flagged else 'not flagged'} by {cut.model.name}.",
            "Click to list them." * clickable,
            title=caption[0].upper() + caption[1:],
        )

    return Cell(
        text,
        caption if captioned else "",
        "big" if big and len(text) < 8 else "strong",
        tint="right" if positive == flagged else "wrong",
        action=Selection(positive, ((cut.model.name, flagged),)) if clickable else None,
        tip=tip,
    )
