"""One model's metrics, each with its interval; and each class's."""

from collections.abc import Sequence

from cutline.analysis.study import Study, Subject
from cutline.analysis.tasks.predictions import Predictions
from cutline.analysis.tasks.results import class_metrics, task_results
from cutline.analysis.wording import counts_text, interval_text, value_text
from cutline.analysis.work import Work
from cutline.metrics.definition import Method, Metric
from cutline.text import level
from cutline_gui.widgets.basics import tooltip
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.result_cells import explain, name_cell, value_cell


class MetricTable(Grid):
    """The last column has a share's counts or, for classes and values, what the baseline achieves."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "Metrics")

    def draw(self, study: Study, subject: Subject, metrics: Sequence[Metric], work: Work) -> None:
        method, n, rows = study.setup.method, subject.sample.n, []
        results = study.results(subject, metrics, work)
        last = [counts_text(metric, result, subject) for metric, result in zip(metrics, results, strict=True)]
        if is_whole := isinstance(subject, Predictions):
            plain = task_results(study.baseline, metrics, Method(resamples=0), work)
            last = [
                "" if result.value is None else value_text(metric, result, n)
                for metric, result in zip(metrics, plain, strict=True)
            ]
        for metric, result, text in zip(metrics, results, last, strict=True):
            tip = explain(metric, result, subject, method)
            rows.append(
                [
                    name_cell(metric, tip, leads=metric.key in study.setup.leading),
                    Cell(
                        value_text(metric, result, n),
                        look="muted" if result.value is None else "strong",
                        align="right",
                        tip=tip,
                    ),
                    Cell(interval_text(metric, result, n), look="muted", align="right", tip=tip),
                    Cell(text, look="muted", align="right", tip=None if is_whole else tip),
                ]
            )
        titles = "", "Value", f"{level(method.confidence)} interval", study.baseline.name if is_whole else "Cases"
        headings = [Cell(text, look="muted", align="right", wraps=True) for text in titles]
        widths = [-1.45, -0.65, -1.1 if is_whole else -0.95, -1.0 if is_whole else -0.95 if n < 10_000 else -1.2]
        shown = 3 if n >= 1_000_000 and not is_whole else 4  # such counts have no room, and are in the tooltips
        self.fill([line[:shown] for line in rows], widths[:shown], [1.5] * len(rows), headings[:shown])


class ClassTable(Grid):
    """A click on a class's name emits it."""

    def __init__(self, name: str, clickable: bool) -> None:
        super().__init__(name, "Metrics of each class")
        self._clickable = clickable

    def draw(self, model: Predictions, method: Method, work: Work) -> None:
        metrics, matrix, rows = class_metrics([model]), model.confusion, []
        results = [task_results(model, [metric], method, work) for metric in metrics]
        for at, name in enumerate(model.classes):
            remark = "never true" if not matrix.true[at] else "never predicted" if not matrix.predicted[at] else ""
            invitation = "Click to set this class against the rest." * self._clickable
            rows.append(
                [
                    Cell(
                        name,
                        remark,
                        "link" if self._clickable else "plain",
                        "left",
                        wraps=True,
                        action=name if self._clickable else None,
                        tip=lambda name=name, invitation=invitation: tooltip(name, invitation),  # type: ignore[misc]
                    ),
                    Cell(f"{matrix.true[at]:,.0f}", align="right"),
                    *(value_cell(metric, own[at], model, method) for metric, own in zip(metrics, results, strict=True)),
                ]
            )
        headings = [Cell("Class", look="muted", align="left"), Cell("Cases", look="muted", align="right")]
        headings += [Cell(metric.short, look="muted", tip=name_cell(metric).tip) for metric in metrics]
        self.fill(rows, [-1.3, -0.65, *[-1.0] * len(metrics)], [2.2] * len(rows), headings)
