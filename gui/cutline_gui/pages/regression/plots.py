"""What the pointer does on the plots of a measured value."""

import numpy as np
from PySide6.QtCore import QPointF, Signal

from cutline.exhibits.figure import Points
from cutline.statistics.decimals import round_value_near
from cutline.tasks.regression.scatter import on_axis
from cutline_gui.views.figure_view import FigureView
from cutline_gui.views.handles import REACH, Handle


class ErrorPlot(FigureView):
    settle_ms, most_y_zoom = 120, 1e5  # describing it takes a pass over the rows

    point_clicked = Signal(int)  # its row
    limit_dragged = Signal(float)

    def __init__(self, name: str, title: str) -> None:
        super().__init__(name, title)
        self.setAccessibleDescription("+ and − zoom; 0 resets. Arrow keys move the limit, where there is one.")

    @property
    def _is_log(self) -> bool:
        return self.figure is not None and self.figure.x.scale == "log"

    def _value_at(self, place: float, pixels: float) -> float:
        """The roundest value within so many pixels of a place on the axis."""
        place, reach = float(np.clip(place, *self.home[0])), pixels * self.view.viewPixelSize()[0]
        if self._is_log:
            return round_value_near(10**place, 10**place * (1 - 10**-reach))
        return round_value_near(place, reach)

    def value_beside(self, value: float, steps: int) -> float:
        place = float(np.nan_to_num(on_axis(np.array(value), self._is_log), nan=self.home[0][0]))
        return self._value_at(place + 5 * steps * self.view.viewPixelSize()[0], 2)

    def dragged_to(self, handle: Handle, pointer: QPointF) -> None:
        self.limit_dragged.emit(self._value_at(self.view.mapSceneToView(pointer).x(), 1))

    def clicked_at(self, pointer: QPointF, handle: Handle | None) -> None:
        at, (width, height) = self.view.mapSceneToView(pointer), self.view.viewPixelSize()
        for cloud in self.figure.marks if self.figure else ():
            if isinstance(cloud, Points) and len(cloud.rows):
                distances = np.hypot((cloud.x - at.x()) / width, (cloud.y - at.y()) / height)
                if distances.min() <= REACH / 2:
                    self.point_clicked.emit(int(cloud.rows[distances.argmin()]))
