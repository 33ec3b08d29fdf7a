"""The sidebar, put together."""

from typing import Any

from PySide6.QtWidgets import QFrame, QLineEdit

from cutline_gui.pages.binary.added import AddedPanel
from cutline_gui.pages.binary.panel import ThresholdPanel
from cutline_gui.pages.follow_up.panel import HorizonPanel
from cutline_gui.sidebar.added import Adding
from cutline_gui.sidebar.models import Models
from cutline_gui.sidebar.question import QuestionPanel
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, button, column, label, named, row, tooltip

WIDTH = 216


class Sidebar(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(WIDTH)
        self.models, self.question, self.threshold = Models(state), QuestionPanel(state), ThresholdPanel(state)
        self.horizon, self.added = HorizonPanel(state), AddedPanel(state)
        self.adding = Adding(state, self.models)
        self.added.edit_requested.connect(lambda: self.adding.edit(state.study.active.name))
        self.added.removal_requested.connect(lambda: self.adding.remove(state.study.active.name))
        self.search = named(QLineEdit(placeholderText="Find", clearButtonEnabled=True), "model_search")
        self.search.textChanged.connect(self.models.show_only)
        self.add = button("Add…", self.adding.add, "link", "add_model")
        title, kinds = label(bold=True), "Either or both of two models, a combination of scores, or recalibrated risks."
        state.keep_worded(title.setText, "Models")
        state.keep_worded(self.search.setAccessibleName, "Find a model")
        state.keep_worded(self.add.setAccessibleName, "Add a model that is made of these")
        state.keep_worded(self.add.setToolTip, tooltip(kinds))
        self._order = label(role="muted", scale=0.92)
        heading = column(row(title, self.search, STRETCH, self.add, stretch=[0, 100]), self._order, spacing=4)
        parts = heading, self.models, self.added, self.question, self.horizon, self.threshold, STRETCH
        self.setLayout(column(*parts, margin=10, stretch=[0, 100]))

    def forget(self) -> None:
        self.threshold.drawn = None
        self.models.forget()
        self.search.clear()

    def draw(self, shown: Any) -> None:
        """`shown` is what the page in view is about."""
        self.models.draw(shown)
        if not shown.has_many_models:
            self.search.clear()
        self.search.setVisible(shown.has_many_models)
        self._order.setText(self.models.order)
        self._order.setVisible(shown.has_many_models)
        self.add.setVisible(self.added.offers_more(shown))
        for panel in (self.added, self.question, self.horizon, self.threshold):
            panel.setVisible(panel.applies(shown))
            if panel.applies(shown):
                panel.draw(shown)
