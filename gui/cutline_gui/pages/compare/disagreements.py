"""Where each model and the reference are right and wrong."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from cutline.analysis.agreement import agreement
from cutline.analysis.analysis import BinaryStudy
from cutline.analysis.flagged_cases import Selection
from cutline.analysis.study import Study
from cutline.analysis.tasks.cases import TaskSelection
from cutline.analysis.tasks.results import right_or_wrong
from cutline.analysis.wording import PENDING
from cutline.analysis.work import Work
from cutline.metrics.definition import Metric
from cutline_gui.theme import ModelLook
from cutline_gui.widgets.basics import tooltip
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.grid import Grid

RIGHT = ((True, True), (True, False), (False, True), (False, False))  # the reference, the other model


def _cells(counts: Sequence[int] | None, selection: Callable[[bool, bool], object]) -> list[Cell]:
    return [
        Cell(
            f"{counts[kind]:,}" if counts else PENDING,
            look="big" if first != second else "plain",
            tint="right" if first and second else "wrong",
            action=selection(first, second),
            tip=lambda: tooltip("Click to list these cases."),
        )
        for kind, (first, second) in enumerate(RIGHT)
    ]


def _by_outcome(study: BinaryStudy, name: str, work: Work) -> dict[str, list[Cell]]:
    if unknown := study.reference.unknown or study.cuts[name].unknown:
        cell = Cell("?", tip=partial(tooltip, f"Unknown, because {unknown}."))
        return {study.cohort.classes.name(positive): [cell] * len(RIGHT) for positive in (True, False)}
    counts, reference = agreement(study.reference, study.cuts[name], work), study.reference.name

    def selection(positive: bool, first: bool, second: bool) -> Selection:
        return Selection(positive, ((reference, first == positive), (name, second == positive)))

    return {
        study.cohort.classes.name(positive): _cells(counts and counts[at], partial(selection, positive))
        for at, positive in enumerate((True, False))
    }


def _over_all_classes(study: Study, name: str, work: Work) -> dict[str, list[Cell]]:
    reference = study.reference
    counts = work.get_for(len(reference.values), right_or_wrong, reference, study.subjects[name])
    return {"Any class": _cells(counts, lambda a, b: TaskSelection(right=((reference.name, a), (name, b))))}


class Disagreements(Grid):
    def __init__(self) -> None:
        super().__init__("disagreements", "Where each model and the reference are right and wrong")

    def draw(self, study: Study, metrics: list[Metric], looks: Mapping[str, ModelLook], work: Work) -> None:
        reference, rows = study.reference, []
        names = [name for name in study.subjects if name != reference.name]
        for name in names:
            lines = (
                _by_outcome(study, name, work) if isinstance(study, BinaryStudy) else _over_all_classes(study, name, work)
            )
            for at, (truth, cells) in enumerate(lines.items()):
                model = Cell() if at else Cell(name, align="left", wraps=True, marker=looks[name])
                rows.append([model, Cell(truth, align="left", wraps=True), *cells])
        other = names[0] if len(names) == 1 else "this model"
        titles = ["Both right", f"Only {reference.name} right", f"Only {other} right", "Both wrong"]
        headings = [Cell(text, look="muted", align="left") for text in ("Model", "Truth")]
        headings += [Cell(text, look="muted", wraps=True) for text in titles]
        self.fill(rows, [-1.2, -1, -1, -1.2, -1.2, -1], [2.7] * len(rows), headings, heading_height=2.6)
