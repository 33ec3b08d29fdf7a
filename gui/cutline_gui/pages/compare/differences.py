"""Each metric's difference from the reference, as a table with a forest plot beside it."""

from collections.abc import Mapping

from cutline.analysis.forest import centred_axis, forest_axis
from cutline.study.results import Result
from cutline.analysis.study import Study
from cutline.analysis.verdict import is_significant
from cutline.analysis.wording import interval_text, p_text, value_text
from cutline.analysis.work import Work
from cutline.metrics.definition import Metric, Unit
from cutline.text import level
from cutline_gui.theme import ModelLook
from cutline_gui.widgets.basics import tooltip
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.result_cells import explain, name_cell


class Differences(Grid):
    def __init__(self) -> None:
        super().__init__("differences", "Differences from the reference model")

    def draw(self, study: Study, metrics: list[Metric], looks: Mapping[str, ModelLook], work: Work) -> None:
        method, n, reference = study.setup.method, study.cohort.sample.n, study.reference
        results = study.differences(reference, list(study.subjects.values()), metrics, work)
        by_key, rows = {metric.key: metric for metric in metrics}, []
        # Ratios are on no common scale with the rest, and stay out of the plot. Errors each get a scale of their own.
        shared = forest_axis([r for r in results if by_key[r.metric].unit is not Unit.RATIO], reference=0.0)
        has_own_scales = any(metric.unit is Unit.QUANTITY for metric in metrics)
        for at, result in enumerate(results):
            metric, look = by_key[result.metric], looks[result.model]
            axis = centred_axis([r for r in results if r.metric == metric.key]) if has_own_scales else shared
            tip, clear = (
                explain(metric, result, study.subjects[result.model], method),
                is_significant(result, method),
            )
            drawn = result if metric.unit is not Unit.RATIO else Result(result.model, result.metric)
            rows.append(
                [
                    name_cell(metric) if not at or results[at - 1].metric != result.metric else Cell(),
                    Cell(result.model, align="left", wraps=True, marker=look),
                    Cell(value_text(metric, result, n), look="strong" if clear else "plain", align="right", tip=tip),
                    Cell(interval_text(metric, result, n), look="muted", align="right", tip=tip),
                    Cell(p_text(result), look="strong" if clear else "muted", align="right", tip=tip),
                    Cell(axis=axis, interval=drawn, marker=look, hollow=not clear, tip=tip),
                ]
            )
        adjusted = len(study.subjects) > 2
        headings = [
            Cell(),
            Cell("Model", look="muted", align="left"),
            Cell(
                "Difference",
                look="muted",
                align="right",
                tip=lambda: tooltip(f"The model minus {reference.name}."),
            ),
            Cell(f"{level(method.confidence)} interval", look="muted", align="right"),
            Cell("Holm's p" if adjusted else "p", look="muted", align="right"),
            Cell(
                "← lower    higher →" if has_own_scales else "← lower   0.01 is 1 point   higher →",
                axis=shared._replace(ticks=()) if has_own_scales else shared,
                tip=lambda: tooltip("A filled marker is a significant difference."),
            ),
        ]
        self.fill(rows, [-1.15, -1.4, -0.9, -1.15, -0.75, -2], [1.65] * len(rows), headings, heading_height=2.4)
