"""What the sidebar shows of added models."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from cutline.study.study import Study
from cutline.tasks.binary.fitted import FittedModel, equation
from cutline.tasks.binary.pairs import PairCut
from cutline.tasks.binary.proposed_parts import can_add
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.wording import how_judged
from cutline.text import count_text
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, breakable, button, column, label, named, row, tooltip

MOST_CHARACTERS = 130  # of an equation, so that the threshold below it stays in view


def matrices_of_pairs(study: Study) -> dict[str, str]:
    """For the list of models, where they are in view on every page while the threshold of a part is dragged."""

    def matrix(cut: PairCut) -> str:
        tp, fp, fn, tn = ("?" if cut.unknown else count_text(count, cut.sample.total) for count in cut.matrix)
        return f"TP\u00a0{tp}  FN\u00a0{fn}\nFP\u00a0{fp}  TN\u00a0{tn}"

    return {name: matrix(cut) for name, cut in study.subjects.items() if isinstance(cut, PairCut)}


class AddedPanel(QWidget):
    """The active added model's equation, and how it is judged."""

    edit_requested = Signal()
    removal_requested = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._equation = named(label(scale=0.92, wrap=True), "equation")
        self._judged = named(label(role="muted", scale=0.92, wrap=True), "how_judged")
        edit = button("Edit…", self.edit_requested.emit, "link", "edit_model")
        remove = button("Remove", self.removal_requested.emit, "link", "remove_model")
        state.keep_worded(edit.setAccessibleName, "Edit or rename this added model")
        state.keep_worded(remove.setAccessibleName, "Remove this added model")
        self.setLayout(column(self._equation, self._judged, row(edit, remove, STRETCH), spacing=3))

    @staticmethod
    def offers_more(study: Study) -> bool:
        return can_add(study)

    @staticmethod
    def applies(study: Study) -> bool:
        return any(own.name == study.active.name for own in study.setup.added)

    def draw(self, study: BinaryStudy) -> None:
        model = study.active.model
        text = equation(model) if isinstance(model, FittedModel) else ""
        short = text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS].rpartition(' ')[0]} …"
        self._equation.setText(breakable(short))
        self._equation.setToolTip(tooltip(text))
        self._equation.setVisible(bool(text))
        self._judged.setText(study.words(how_judged(study.active)))
