"""The styles that are being edited, with their own history, and the figures that they apply to."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from cutline.exhibits.figure import Figure, Frame
from cutline.exhibits.rescaling import SIDES, has_numbers
from cutline.exhibits.styling import key_of, series_of, style_of
from cutline.setup.styles import FigureStyle, Panel, SeriesStyle, Styles
from cutline.statistics.decimals import round_value_near
from cutline.study.study import Study


def zoomed(figure: Figure, frame: Frame, study: Study | None) -> Styles:
    """The study's styles, with the ranges that are on screen."""
    styles = study.setup.styles if study else Styles()
    style, changes = style_of(figure, study, styles), dict[str, Any]()
    for side in SIDES:
        axis, span = getattr(figure, side), getattr(frame, side)
        if span and has_numbers(axis) and span[1] - span[0] < 0.999 * (axis.span[1] - axis.span[0]):
            reach = (span[1] - span[0]) / 200
            ends = ((float(axis.value(end)), float(axis.value(end + reach))) for end in span)
            low, high = (round_value_near(end, beside - end) for end, beside in ends)
            changes[side] = replace(getattr(style, side), low=low, high=high)
    return styles.with_figure(key_of(figure, study), replace(style, **changes)) if changes else styles


class Draft(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, figure: Figure, study: Study | None, styles: Styles) -> None:
        super().__init__(parent)
        self.study, self.first = study, figure
        self.described: dict[Panel, Figure | None] = {}  # None: these data have no such figure
        self._history, self._at, self._chosen = [styles], 0, 0
        self._typing: Hashable = None

    @property
    def styles(self) -> Styles:
        return self._history[self._at]

    @property
    def page(self) -> FigureStyle:
        """The first panel's style holds what is of the whole."""
        return style_of(self.first, self.study, self.styles)

    @property
    def panels(self) -> list[Panel]:
        return [panel for panel in self.page.joined if self.described.get(panel)]

    @property
    def figures(self) -> list[Figure]:
        return [self.first, *filter(None, map(self.described.get, self.panels))]

    @property
    def chosen(self) -> int:
        """The panel that is being edited."""
        return min(self._chosen, len(self.panels))

    @property
    def figure(self) -> Figure:
        return self.figures[self.chosen]

    @property
    def style(self) -> FigureStyle:
        return style_of(self.figure, self.study, self.styles)

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def is_typing(self) -> bool:
        return self._typing is not None

    def choose(self, at: int) -> None:
        self._chosen, self._typing = at, None
        self.changed.emit()

    def set(self, styles: Styles, typing: Hashable = None) -> None:
        """Letters that are typed into one field are one step to undo."""
        if styles != self.styles:
            if typing is None or typing != self._typing:
                self._at += 1
            self._history[self._at :], self._typing = [styles], typing
            self.changed.emit()

    def set_style(self, typing: Hashable = None, **changes: Any) -> None:
        self.set(self.styles.with_figure(key_of(self.figure, self.study), replace(self.style, **changes)), typing)

    def set_page(self, **changes: Any) -> None:
        self.set(self.styles.with_figure(key_of(self.first, self.study), replace(self.page, **changes)))

    def set_series(self, key: str, typing: Hashable = None, **changes: Any) -> None:
        self.set(self.styles.with_series(key, replace(self.styles.series.get(key, SeriesStyle()), **changes)), typing)

    def join(self, panels: list[Panel], chosen: int) -> None:
        """The size starts afresh where a figure becomes panels, or panels a figure."""
        self._chosen, width = chosen, self.page.width if bool(panels) == bool(self.panels) else None
        self.set_page(joined=tuple(panels), width=width, height=None, columns=self.page.columns if panels else None)

    def reset(self) -> None:
        styles = replace(self.styles, font="", font_size=None)
        for figure in self.figures:
            for key in (figure.name, key_of(figure, self.study)):
                styles = styles.with_figure(key, FigureStyle())
            for series in series_of(figure, self.study):
                styles = styles.with_series(series.key, SeriesStyle())
        self.set(styles)

    def step(self, by: int) -> None:
        self._at, self._typing = min(max(self._at + by, 0), len(self._history) - 1), None
        self.changed.emit()
