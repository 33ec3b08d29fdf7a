"""The names and units that people see for the models, the outcome and its classes; and the vocabulary."""

from PySide6.QtWidgets import QGridLayout, QLabel, QLineEdit, QWidget

from cutline.errors import CutlineError
from cutline.setup.columns import Role
from cutline.setup.names import Names, refuse_namesakes
from cutline.study.study import Study
from cutline.vocabulary import Vocabulary
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.widgets.basics import (
    STRETCH,
    Choice,
    ElidedLabel,
    breakable,
    caption,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
)

LONGEST_NAME, LONGEST_UNIT = 80, 24
MOST_LISTED = 40  # models; of more, only those in view are, as hundreds of fields would hold up the window
VOCABULARIES = {
    Vocabulary.TEST: ("Diagnostic test", "cut-off, positive result, participants"),
    Vocabulary.MODEL: ("Prediction model", "threshold, flagged, cases"),
}


class NamesDialog(Dialog):
    def __init__(self, parent: QWidget, study: Study, first: str | None = None) -> None:
        """`first` is the model whose name gets the focus."""
        super().__init__(parent, "Names and units", "names_dialog")
        self._study, columns, names = study, study.setup.columns, study.setup.columns.names
        self._columns, self._classes, self._units = (dict[str, QLineEdit]() for _ in range(3))
        self._grid, self._problem = QGridLayout(), named(label(role="warning", wrap=True), "names_problem")
        self._grid.setContentsMargins(0, 0, 4, 0)
        for at, stretch in enumerate((3, 4, 2)):
            self._grid.setColumnStretch(at, stretch)
        is_measured = Role.MEASURED_OUTCOME in columns.task.roles
        self._models_heading = self._heading(study.words("Models"))
        listed = columns.models
        if len(listed) > MOST_LISTED:
            listed = tuple(model for model in listed if model.name == first or model.name not in study.setup.hidden)
        for model in (model.as_read for model in listed):
            self._columns[model.name] = self._line("name", model.name, names.of(model.name))
            if model.may_have_a_unit and not is_measured:
                self._unit(model.name)
        if len(listed) < len(columns.models):
            hint = study.words("To rename another, select it in the list of models and press F2.")
            self._grid.addWidget(label(hint, "muted", wrap=True), self._grid.rowCount(), 0, 1, 3)
        self._heading("Outcome")
        self._columns[columns.truth] = self._line("name", columns.truth, columns.outcome_name)
        if is_measured:
            self._unit(columns.truth)
        if labels := study.source.class_labels:
            self._heading("Classes")
            self._classes = {own: self._line("class", own, names.of_class(own)) for own in labels}
        about = label("These appear in the window, in figures and in the report. No result changes.", wrap=True)
        self._words = Choice("vocabulary", "Vocabulary", 30)
        self._words.offer({words: f"{name}: {terms}" for words, (name, terms) in VOCABULARIES.items()}, study.words)
        self._words.on_choice(lambda words: self._models_heading.setText(words("Models")))
        speaking = row(caption("&Vocabulary", self._words), self._words, stretch=[0, 1])
        content = holder(column(self._grid, STRETCH))
        self.setLayout(
            column(about, speaking, scrolling(content), self._problem, self.buttons(), margin=14, stretch=[0, 0, 1])
        )
        self.fit_on_screen(560, content.sizeHint().height() + 175)
        field = self._columns.get(names.column_behind(first or ""), next(iter(self._columns.values())))
        field.setFocus()
        field.selectAll()

    def _heading(self, text: str) -> QLabel:
        self._grid.addWidget(heading := label(text, bold=True), self._grid.rowCount(), 0)
        return heading

    def _line(self, kind: str, old: str, shown: str) -> QLineEdit:
        at, text = self._grid.rowCount(), "" if shown == old else shown
        field = named(QLineEdit(text, placeholderText=old), f"{kind}:{old}", f"Name for {old}")
        field.setMaxLength(max(LONGEST_NAME, len(text)))
        field.textChanged.connect(self._check)
        self._grid.addWidget(ElidedLabel(old), at, 0)
        self._grid.addWidget(field, at, 1)
        return field

    def _unit(self, old: str) -> None:
        text = self._study.setup.columns.names.unit_of(old)
        field = self._units[old] = named(QLineEdit(text, placeholderText="Unit"), f"unit:{old}", f"Unit of {old}")
        field.setMaxLength(max(LONGEST_UNIT, len(text)))
        self._grid.addWidget(field, self._grid.rowCount() - 1, 2)

    @property
    def names(self) -> Names:
        """A class that a filter has taken away keeps its name, and so does a model that is not listed."""
        columns, classes, units = (
            {old: field.text() for old, field in own.items()} for own in (self._columns, self._classes, self._units)
        )
        earlier = self._study.setup.columns.names
        for old in {model.as_read.name for model in self._study.setup.columns.models} - columns.keys():
            columns[old], units[old] = earlier.of(old), earlier.unit_of(old)
        return Names.typed(columns.items(), (dict(earlier.classes) | classes).items(), units.items())

    @property
    def vocabulary(self) -> Vocabulary | None:
        """One that was proposed stays a proposal, unless another is chosen."""
        chosen: Vocabulary = self._words.value
        return self._study.setup.vocabulary if chosen is self._study.words else chosen

    def _check(self) -> None:
        problem, names = "", self.names
        try:
            self._study.setup.named(names)
            refuse_namesakes(map(names.of_class, self._classes))
        except CutlineError as error:
            problem = error.cause
        self._problem.setText(breakable(problem))
        self.confirm.setEnabled(not problem)
