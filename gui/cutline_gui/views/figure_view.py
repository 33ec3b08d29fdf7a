"""Draws a `Figure` in the window. After a zoom it asks for the figure again, described for what is now in view."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QTimer, Signal

from cutline.errors import CutlineError
from cutline.exhibits.figure import Axis, Figure, Frame, Grip, Mark, Marker, Ruler, Trace
from cutline.text import significant
from cutline_gui.views.handles import CrossLine, Handle
from cutline_gui.views.marks import color_of, dashes_of, in_pieces, new_item, show_mark
from cutline_gui.views.plot import Plot
from cutline_gui.widgets.legend import Key

UNZOOMED = Frame(is_printed=False)
Describe = Callable[[Frame], Figure | None]  # None until it is ready


class FigureView(Plot):
    reframed = Signal()
    settle_ms = 0  # how long a zoom must rest before the figure is described again

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title)
        self.figure: Figure | None = None
        self.frame = UNZOOMED
        self._about: set[Hashable] = set()
        self._drawn: dict[Hashable, tuple[Mark, Any]] = {}
        self._axes: dict[str, Axis] = {}
        self._is_drawing = False
        self.settling = QTimer(self, singleShot=True, interval=self.settle_ms)
        self.settling.timeout.connect(self._reframe)

    def show_figure(self, describe: Describe, about: Iterable[Hashable]) -> None:
        """The zoom is kept as long as the figure is `about` something that it was about before."""
        is_new = self._about.isdisjoint(about := set(about))
        if is_new:
            self.frame = UNZOOMED
            self.settling.stop()
        if self.restyle():
            self._clear(list(self._drawn))
            self._axes = {}
        try:
            figure, message = describe(self.frame), "Drawing…" if is_new else ""
        except CutlineError as error:
            figure, message = None, error.cause
        self.show_only("" if figure else message)
        if figure is None:
            return
        self.figure, self._about, self._is_drawing = figure, about, True
        try:
            self._show_marks(figure, has_moved=self._show_axes(figure, is_new))
        finally:
            self._is_drawing = False

    @property
    def keys(self) -> list[Key]:
        """For a legend: the lines that are no model's own."""
        marks = self.figure.marks if self.figure and self.message.isHidden() else ()
        lines = (mark for mark in marks if isinstance(mark, Trace) and mark.label)
        return [
            Key(one.label, color_of(one.style).name(), dashes_of(one.style))
            for one in lines
            if one.style.dashes is not None
        ]

    def handles(self) -> list[Handle]:
        return [item for mark, item in self._drawn.values() if isinstance(mark, Marker | Ruler) and mark.grip]

    def lines(self) -> list[CrossLine]:
        return [item for _, item in self._drawn.values() if isinstance(item, CrossLine)]

    def gripped(self, grip: Grip) -> Any:
        """The handle with this grip, or None. Of several models' handles, the active model's."""
        found = [
            (mark, item)
            for mark, item in self._drawn.values()
            if isinstance(mark, Marker | Ruler) and mark.grip == grip
        ]
        return max(found, key=lambda pair: pair[0].style.is_in_front)[1] if found else None

    def mark_of(self, handle: Handle) -> Any:
        return next((mark for mark, item in self._drawn.values() if item is handle), None)

    def _show_axes(self, figure: Figure, is_new: bool) -> bool:
        """Returns whether the whole of an axis has changed."""
        for side, axis in (("bottom", figure.x), ("left", figure.y)):
            if axis != self._axes.get(side):
                self._axes[side] = axis
                self.getAxis(side).set_scale(axis)
                named = [list(zip(axis.ticks, axis.tick_names, strict=True))] if axis.tick_names else None
                self.getAxis(side).setTicks(named)
                self.label_axis(side, axis.label)
        if not (is_new or (figure.x.span, figure.y.span) != self.home):
            return False
        ends = [10**end for end in figure.y.span] if figure.y.scale == "log" else figure.y.span
        widest = max((significant(end, 2) + "0" for end in ends), key=len)
        self.getAxis("left").make_room_for("99.9%" if figure.y.scale == "percent" else widest)
        self.view.setMouseEnabled(x=figure.x.zooms, y=figure.y.zooms)
        self.set_home(figure.x.span, figure.y.span)
        if self.frame == UNZOOMED and not self.settling.isActive():
            self.reset_zoom()
        elif not figure.y.zooms:
            self.view.setYRange(*figure.y.span, padding=0)
        return True

    def _show_marks(self, figure: Figure, has_moved: bool) -> None:
        """An item stays with the same place among the marks of its kind, and is left alone while its mark is."""
        seen, kept = Counter[Hashable](), set[Hashable]()
        for mark in in_pieces(figure.marks):
            is_level = isinstance(mark, Ruler) and mark.x is None
            kind = type(mark).__name__, is_level, getattr(mark, "grip", None), getattr(mark, "model", None)
            seen[kind] += 1
            kept.add(key := (kind, seen[kind]))
            before, item = self._drawn.get(key, (None, None))
            if item is None:
                self.view.addItem(item := new_item(mark, self.view), ignoreBounds=True)
            if before is None or has_moved or not _are_same(before, mark):
                show_mark(self, item, mark)
            self._drawn[key] = mark, item
        self._clear(self._drawn.keys() - kept)

    def _clear(self, keys: Iterable[Hashable]) -> None:
        for key in keys:
            self.view.removeItem(self._drawn.pop(key)[1])

    def redraw(self) -> None:
        if self._is_drawing or self.figure is None:
            return
        if self.settle_ms:
            self.settling.start()
        else:
            self._reframe()

    def _reframe(self) -> None:
        assert self.figure is not None
        x, y = map(tuple, self.view.viewRange())
        frame = Frame(x, y if self.figure.y.zooms else None, is_printed=False) if self.is_zoomed else UNZOOMED
        if frame != self.frame:
            self.frame = frame
            self.reframed.emit()


def _are_same(before: Sequence[Any], mark: Sequence[Any]) -> bool:
    return all(
        old is new or (np.array_equal(old, new) if isinstance(new, np.ndarray) else old == new)
        for old, new in zip(before, mark, strict=True)
    )
