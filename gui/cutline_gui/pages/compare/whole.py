"""Comparing models on all classes, or on the values themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from cutline.analysis.forest import forest_axis
from cutline.analysis.tasks.analysis import TaskAnalysis
from cutline.analysis.tasks.notes import task_notes
from cutline.analysis.tasks.predictions import Predictions
from cutline.analysis.tasks.results import class_metrics
from cutline.analysis.verdict import is_significant
from cutline.analysis.wording import value_text
from cutline.analysis.work import Work
from cutline.documents import shared_figures
from cutline.metrics.definition import Metric, Unit
from cutline.text import level
from cutline_gui.pages.compare.comparison import Comparison
from cutline_gui.pages.page import About, Page, looks_of
from cutline_gui.state import State
from cutline_gui.theme import ModelLook
from cutline_gui.widgets.basics import Card, Choice, caption, column, label, row
from cutline_gui.widgets.cells import MARKER_ROOM, Cell, Tint
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.result_cells import explain, name_cell, value_cell
from cutline_gui.widgets.side_by_side import LABELS

Looks = Mapping[str, ModelLook]


def _fill_by_model(
    grid: Grid, corner: str, models: Sequence[Predictions], looks: Looks, rows: list[list[Cell]]
) -> None:
    room = (grid.width() - LABELS * grid.line) / len(models)
    names_fit = all(grid.painter.width(model.name, "strong") + MARKER_ROOM <= room for model in models)
    headings = [Cell(corner, look="muted", align="left")]
    headings += [
        Cell(model.name, look="strong" if names_fit else "small", wraps=True, marker=looks.get(model.name))
        for model in models
    ]
    grid.fill(rows, [LABELS + 1, *[-1.0] * len(models)], [2.3] * len(rows), headings, 1.8 if names_fit else 4.6)


class _SideBySide(Grid):
    def __init__(self) -> None:
        super().__init__("compare_metrics", "Metrics, side by side")

    def draw(self, study: TaskAnalysis, metrics: list[Metric], looks: Looks, work: Work) -> None:
        models, method = study.compared, study.setup.method
        rows = [
            [
                name_cell(metric, leads=metric.key in study.setup.leading),
                *(value_cell(metric, study.results(model, [metric], work)[0], model, method) for model in models),
            ]
            for metric in metrics
        ]
        _fill_by_model(self, f"With {level(method.confidence)} intervals", models, looks, rows)


class _EachClass(QWidget):
    """The reference's value for each class, and the other models' differences from it."""

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.shown, self.table = Choice("class_metric", "", 18), Grid("compare_classes", "Each class, by model")
        self.shown.on_choice(lambda _: page.redraw())
        about = label("Differences from the reference; significant ones are tinted.", "muted", 0.92, wrap=True)
        self.setLayout(column(row(caption("Show", self.shown), self.shown, about, stretch=[0, 0, 1]), self.table))

    def draw(self, study: TaskAnalysis, metrics: list[Metric], looks: Looks, work: Work) -> None:
        reference, method = study.reference, study.setup.method
        others = [model for model in study.subjects.values() if model is not reference]
        offered = {metric: metric.name for metric in class_metrics([reference, *others])}
        self.shown.offer(offered, self.shown.value if self.shown.value in offered else next(iter(offered)))
        metric, rows = self.shown.value, []
        differences = study.differences(reference, others, [metric], work)
        for at, own in enumerate(study.results(reference, [metric], work)):
            cells = [Cell(reference.classes[at], align="left", wraps=True), value_cell(metric, own, reference, method)]
            for model, result in zip(others, differences[at * len(others) :], strict=False):
                is_clear = is_significant(result, method)
                tint: Tint = ("right" if (result.value or 0) > 0 else "wrong") if is_clear else None
                cells.append(replace(value_cell(metric, result, model, method), tint=tint))
            rows.append(cells)
        _fill_by_model(self.table, "Class", [reference, *others], looks, rows)


class CompareWholePage(Page):
    title = "Compare"
    hint = "All models are judged on the same cases. Hover a number to see how it was worked out."
    about = About.WHOLE

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.all_metrics_box("compare_")
        self.comparison = Comparison(self, _SideBySide(), {"Each class": _EachClass(self)})
        self.forest = Grid("compare_forest", "The metric of the verdict, for each model")
        self._forest_card = Card("", self.forest)
        chosen = self.comparison.metric_choice
        self.offer(
            self._forest_card,
            "Each model",
            lambda study: partial(shared_figures.models_forest, study, metric=chosen.value),
        )
        self._both = row(self._forest_card, self.comparison, stretch=[3, 7])
        self.first_focus = self.comparison.tabs
        self.setLayout(self._both)

    def arrange(self, narrow: bool) -> None:
        self._both.setDirection(QBoxLayout.Direction.BottomToTop if narrow else QBoxLayout.Direction.LeftToRight)
        self.comparison.arrange(narrow)
        self.redraw()

    def draw(self, study: TaskAnalysis) -> None:
        models, method, work = list(study.subjects.values()), study.setup.method, self.state.work
        self.comparison.draw(
            study, task_notes(study.cohort, models, work), None if study.cohort.classes else 2
        )
        metric, looks, rows = self.comparison.metric_choice.value, looks_of(study), []
        results = [result for model in models for result in study.results(model, [metric], work)]
        axis = forest_axis(results, results[models.index(study.reference)].value, metric.unit is Unit.PERCENT)
        for model, result in zip(models, results, strict=True):
            tip = explain(metric, result, model, method)
            name = Cell(model.name, value_text(metric, result, model.sample.n), align="left", wraps=True)
            rows.append([name, Cell(axis=axis, interval=result, marker=looks[model.name], tip=tip)])
        self._forest_card.title.setText(f"{metric.short}, with {level(method.confidence)} intervals")
        better = "better →" if metric.better > 0 else "← better"
        self.forest.fill(rows, [-1, -2], [3.3] * len(rows), [Cell(), Cell(better, axis=axis)], heading_height=2.4)
