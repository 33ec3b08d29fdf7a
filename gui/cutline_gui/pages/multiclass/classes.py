"""Which classes does the model get right, and which does it confuse?"""

from functools import partial

from PySide6.QtWidgets import QSizePolicy, QTabBar

from cutline.exhibits.matrix import Shown
from cutline.exhibits.sheet import Sheet
from cutline.progress import Progress
from cutline.study.folds import fold_notes
from cutline.tasks.multiclass.sheets import class_matrix_sheet, classes_sheet, confusions_sheet
from cutline.tasks.multiclass.study import MulticlassStudy
from cutline.tasks.multiclass.task import MULTICLASS
from cutline.work import Work
from cutline_gui.pages.multiclass.class_matrix import ClassMatrix
from cutline_gui.pages.page import Page, Request, as_is
from cutline_gui.state import State
from cutline_gui.views.matrix import matrix_exhibits, matrix_modes
from cutline_gui.views.sheet_view import Layout, MetricTable, SheetView, cautions
from cutline_gui.widgets.basics import Card, breakable, button, column, flow, holder, label, named, row
from cutline_gui.widgets.notes import meaning_card

FEW_CLASSES = 10  # with more, the matrix needs the whole page
MOST_DRAWN_AT_ONCE = 30  # classes


def _matrix(progress: Progress, study: MulticlassStudy, shown: Shown) -> Sheet:
    return class_matrix_sheet(study, Work(progress), shown)


class ClassesPage(Page):
    title = "Classes"
    hint = "Click a cell to list its cases. Under Each class, click a name to set that class against the rest."
    task = MULTICLASS

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.matrix, self.shown = ClassMatrix(), matrix_modes("class_matrix_mode", self.redraw)
        self.confusions = SheetView("confusions", "The commonest confusions", Layout((-1, -1.1, -0.75, -0.9), 1.5))
        for grid in (self.matrix, self.confusions):
            grid.chosen.connect(self.cases_requested)
        self.table = MetricTable("class_metrics")
        self.each = SheetView("each_class", "Metrics of each class", Layout(row_height=2.2))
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
            *matrix_exhibits(class_matrix_sheet, self.shown),
        )
        self.offer(self._metrics_card, "Metrics", table=partial(self.metrics_of_active, with_baseline=True))
        self.offer(self._each_card, "Each class", table=as_is(classes_sheet))
        confusions = Card("Commonest confusions", self.confusions)
        self.offer(confusions, "Commonest confusions", table=as_is(confusions_sheet))
        self._remarks = holder(row(confusions, meaning, stretch=[1, 1]))
        self._numbers = holder(column(self._metrics_card, self._each_card, stretch=[0, 1]))
        self._both = row(column(self._matrix_card, self._remarks, stretch=[3, 2]), self._numbers, stretch=[11, 10])
        for grid in (self.matrix, self.confusions, self.table, self.each):
            grid.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            grid.setMinimumHeight(150)
        self.matrix.setMinimumHeight(250)
        self.setLayout(column(self.views, self._both, spacing=6, stretch=[0, 1]))

    def arrange(self, narrow: bool) -> None:
        self._both.setDirection(flow(narrow))

    def _pick(self, name: str) -> None:
        self.state.ask(one_class=name)
        self.question_requested.emit()

    def draw(self, study: MulticlassStudy) -> None:
        model, work = study.active, self.state.work
        is_large = len(model.classes) > FEW_CLASSES
        shows_matrix, shows_numbers = (not is_large or self.views.currentIndex() == at for at in (0, 1))
        self.views.setVisible(is_large)
        self._matrix_card.setVisible(shows_matrix)
        for part in (self._remarks, self._numbers):
            part.setVisible(shows_numbers)
        if shows_matrix:
            fetch = work.get if len(model.classes) > MOST_DRAWN_AT_ONCE else work.now
            self.matrix.show_sheet(partial(fetch, _matrix, study, self.shown.value), (model, self.shown.value))
        if shows_numbers:
            self._metrics_card.title.setText(f"Metrics of {model.name}")
            self.table.show_sheet(table := self.metrics_of_active(study, with_baseline=True)(work))
            self.table.fit_height()
            self._each_card.title.setText(f"Each class, with {table.interval}")
            self.each.show_sheet(classes_sheet(study, work))
            confusions = confusions_sheet(study, work)  # there is no room for both the cases and their weight
            self.confusions.show_sheet(confusions if model.sample.weight is None else confusions.without_column(2))
            self.sentence.setText(breakable(study.sentence(model, work)))
            self.notes.show_notes([*fold_notes(study, work), *study.notes([model], work), *cautions(table)])
