"""Where each model and the reference are right and wrong."""

from collections.abc import Mapping

from cutline.analysis.agreement import agreement
from cutline.analysis.analysis import Analysis
from cutline.analysis.listing import Selection
from cutline.analysis.wording import PENDING
from cutline.analysis.work import Work
from cutline.metrics.definition import Metric
from cutline_gui.theme import ModelLook
from cutline_gui.widgets.basics import tooltip
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.grid import Grid

RIGHT = ((True, True), (True, False), (False, True), (False, False))  # the reference, the other model


class Disagreements(Grid):
    def __init__(self) -> None:
        super().__init__("disagreements", "Where each model and the reference are right and wrong")

    def draw(self, analysis: Analysis, metrics: list[Metric], looks: Mapping[str, ModelLook], work: Work) -> None:
        reference, rows = analysis.reference, []
        names = [name for name, cut in analysis.cuts.items() if cut is not reference]
        for name in names:
            counts = agreement(reference, analysis.cuts[name], work)
            for at, positive in enumerate((True, False)):
                cells = [
                    Cell(
                        f"{counts[at][kind]:,}" if counts else PENDING,
                        look="big" if first != second else "plain",
                        tint="right" if first and second else "wrong",
                        action=Selection(
                            positive, ((reference.model.name, first == positive), (name, second == positive))
                        ),
                        tip=lambda: tooltip("Click to list these cases."),
                    )
                    for kind, (first, second) in enumerate(RIGHT)
                ]
                model = Cell(name, align="left", wraps=True, marker=looks[name]) if positive else Cell()
                rows.append([model, Cell(analysis.cohort.classes.name(positive), align="left", wraps=True), *cells])
        other = names[0] if len(names) == 1 else "this model"
        titles = ["Both right", f"Only {reference.model.name} right", f"Only {other} right", "Both wrong"]
        headings = [Cell(text, look="muted", align="left") for text in ("Model", "Truth")]
        headings += [Cell(text, look="muted", wraps=True) for text in titles]
        self.fill(rows, [-1.2, -1, -1, -1.2, -1.2, -1], [2.7] * len(rows), headings, heading_height=2.6)
