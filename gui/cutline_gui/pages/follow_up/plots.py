"""The plots along time, and a place that shows one of several plots."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QStackedWidget

from cutline.exhibits.figure import Figure, Frame
from cutline.statistics.decimals import round_value_near
from cutline.tasks.follow_up.study import FollowUpStudy
from cutline.work import Work
from cutline_gui import theme
from cutline_gui.pages.follow_up.horizon import drag_horizon, step_horizon
from cutline_gui.pages.page import Exhibit, Page, as_is
from cutline_gui.views.figure_view import FigureView
from cutline_gui.views.handles import Handle
from cutline_gui.widgets.basics import Card, Choice, column
from cutline_gui.widgets.legend import Legend

Describe = Callable[[FollowUpStudy, Work, Frame], Figure | None]
ROUNDING, SNAP = 1.5, 3  # in pixels


class TimePlot(FigureView):
    horizon_dragged = Signal(float)

    study: FollowUpStudy

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title)
        self.setAccessibleDescription("Arrow keys move the horizon by one step, Page Up and Page Down by ten.")

    def dragged_to(self, handle: Handle, pointer: QPointF) -> None:
        """To a round time. The one that the risks are for draws the line to it."""
        time, pixel = self.view.mapSceneToView(pointer).x(), self.view.viewPixelSize()[0]
        own, reach = self.study.cohort.as_read.horizon, ROUNDING * pixel
        within = min(max(time, 2 * reach), float(self.study.follow_up.times[-1]) - reach)
        self.horizon_dragged.emit(own if abs(time - own) <= SNAP * pixel else round_value_near(within, reach))


class TimeCard(Card):
    def __init__(self, page: Page, name: str, title: str, describe: Describe, table: Exhibit | None = None) -> None:
        plot, legend = TimePlot(name, title), Legend()
        super().__init__(title, column(plot, legend, spacing=0, stretch=[1, 0]))
        self.plot, self._legend, self._describe = plot, legend, describe
        page.wire(plot)
        plot.horizon_dragged.connect(partial(drag_horizon, page.state))
        plot.stepped.connect(partial(step_horizon, page.state))
        page.offer(self, title, as_is(describe), table)

    def draw(self, study: FollowUpStudy, work: Work) -> None:
        self.plot.study = study
        self.plot.show_figure(partial(self._describe, study, work), [study.cohort.as_read])
        self._legend.show_keys(self.plot.keys)
        self._legend.setVisible(bool(self.plot.keys))


class OneOfSeveral(QStackedWidget):
    """Shows one card. The title of each is a choice among them all."""

    def __init__(self, page: Page, name: str, cards: list[Card]) -> None:
        super().__init__()
        self._titles = dict(enumerate(card.title.text() for card in cards))
        self._choices = [Choice(name, "What this plot shows") for _ in cards]
        for at, (card, choice) in enumerate(zip(cards, self._choices, strict=True)):
            choice.setFont(theme.font(bold=True))
            choice.offer(self._titles, at)
            choice.on_choice(self._turn_to)
            card.title.hide()
            card.header.insertWidget(0, choice, 1)
            self.addWidget(card)
        self.currentChanged.connect(page.redraw)

    def _turn_to(self, at: int) -> None:
        self._choices[self.currentIndex()].offer(self._titles, self.currentIndex())
        self.setCurrentIndex(at)
        self._choices[at].setFocus()
