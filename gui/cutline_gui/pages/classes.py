"""Which classes does the model get right, and which does it confuse?"""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QTabBar

from cutline.analysis.study import Study
from cutline.analysis.tasks.analysis import TaskAnalysis
from cutline.analysis.tasks.cases import TaskSelection
from cutline.analysis.tasks.notes import commonest_confusions, task_notes, task_sentence
from cutline.analysis.tasks.predictions import Predictions
from cutline.documents import sheets, task_figures
from cutline.setup import Task
from cutline.text import level, percent
from cutline_gui.pages.page import About, Page, Request, as_is
from cutline_gui.state import State
from cutline_gui.widgets.basics import Card, breakable, button, column, flow, holder, label, named, row
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.class_matrix import ClassMatrix
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.matrix import matrix_modes
from cutline_gui.widgets.metric_table import ClassTable, MetricTable
from cutline_gui.widgets.notes import meaning_card

FEW_CLASSES = 10  # with more, the matrix needs the whole page


class ClassesPage(Page):
    title = "Classes"
    hint = "Click a cell to list its cases. Under Each class, click a name to set that class against the rest."
    about = About.WHOLE

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.matrix, self.shown = ClassMatrix(), matrix_modes("class_matrix_mode", self.redraw)
        self.confusions = Grid("confusions", "The commonest confusions")
        for grid in (self.matrix, self.confusions):
            grid.chosen.connect(self.cases_requested)
        self.table, self.each = MetricTable("class_metrics"), ClassTable("each_class", clickable=True)
        self.each.chosen.connect(self._pick)
        self.sentence, self.notes = named(label(wrap=True), "classes_sentence"), self.make_notes()
        self.views = named(QTabBar(expanding=False), "class_views", "View of the classes")
        for title in ("Matrix", "Metrics and confusions"):
            self.views.addTab(title)
        self.views.currentChanged.connect(self.redraw)
        self.first_focus = self.matrix

        order = button("Order…", lambda: self.requested.emit(Request.CLASS_ORDER), "link", "order_classes")
        self._matrix_card = Card("Confusion matrix; predicted across", self.matrix, order, self.shown)
        self._metrics_card = Card("", self.table, self.all_metrics_box("classes_"))
        self._each_card = Card("", self.each)
        meaning = meaning_card(self.sentence, self.notes)
        self.offer(
            self._matrix_card,
            "Confusion matrix",
            lambda study: partial(task_figures.class_matrix, study, shown=self.shown.value),
            lambda study: partial(sheets.matrix_sheet, study, shown=self.shown.value),
        )
        self.offer(self._metrics_card, "Metrics", table=self.metrics_of_active)
        self.offer(self._each_card, "Each class", table=as_is(sheets.classes_sheet))
        confusions = Card("Commonest confusions", self.confusions)
        self.offer(confusions, "Commonest confusions", table=as_is(sheets.confusions_sheet))
        self._remarks = holder(row(confusions, meaning, stretch=[1, 1]))
        self._numbers = holder(column(self._metrics_card, self._each_card, stretch=[0, 1]))
        self._both = row(column(self._matrix_card, self._remarks, stretch=[3, 2]), self._numbers, stretch=[11, 10])
        for grid in (self.matrix, self.confusions, self.table, self.each):
            grid.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            grid.setMinimumHeight(150)
        self.matrix.setMinimumHeight(250)
        self.setLayout(column(self.views, self._both, spacing=6, stretch=[0, 1]))

    @staticmethod
    def applies(study: Study) -> bool:
        return study.setup.columns.task is Task.MULTICLASS

    def arrange(self, narrow: bool) -> None:
        self._both.setDirection(flow(narrow))

    def _pick(self, name: str) -> None:
        self.state.ask(one_class=name)
        self.question_requested.emit()

    def draw(self, study: TaskAnalysis) -> None:
        model, method, work = study.active, study.setup.method, self.state.work
        is_large = len(model.classes) > FEW_CLASSES
        shows_matrix, shows_numbers = (not is_large or self.views.currentIndex() == at for at in (0, 1))
        self.views.setVisible(is_large)
        self._matrix_card.setVisible(shows_matrix)
        for part in (self._remarks, self._numbers):
            part.setVisible(shows_numbers)
        if shows_matrix:
            self.matrix.show_model(model, self.shown.value)
        if shows_numbers:
            self._metrics_card.title.setText(f"Metrics of {model.name}")
            self.table.draw(study, model, self.metrics(study, [model]), work)
            self.table.fit_height()
            self._each_card.title.setText(f"Each class, with {level(method.confidence)} intervals")
            self.each.draw(model, method, work)
            self._draw_confusions(model)
            self.sentence.setText(breakable(task_sentence(study.cohort, model, method, work)))
            self.notes.show_notes(task_notes(study.cohort, [model], work))

    def _draw_confusions(self, model: Predictions) -> None:
        rows = []
        for true, predicted, cases, share in commonest_confusions(model, most=20):
            names = model.classes[true], model.classes[predicted]
            action = TaskSelection(*names)
            rows.append(
                [
                    *(Cell(name, align="left", wraps=True, action=action) for name in names),
                    Cell(f"{cases:,}", look="link", align="right", action=action),
                    Cell(percent(share), look="muted", align="right", action=action),
                ]
            )
        headings = [Cell(text, look="muted", align="left") for text in ("Truly", "Taken for")]
        headings += [Cell(text, look="muted", align="right") for text in ("Cases", "Of class")]
        self.confusions.fill(rows, [-1, -1.1, -0.75, -0.9], [1.5] * len(rows), headings)
