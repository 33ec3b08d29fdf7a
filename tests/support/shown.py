"""Reads back what the window's plots and tables hold. With `printed`, all that the tests of their numbers import."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QGraphicsPolygonItem, QTableView, QWidget

from cutline.work import Work
from cutline_gui import theme
from cutline_gui.views.handles import CrossLine, OperatingPoint
from cutline_gui.views.label import Label
from cutline_gui.widgets.export_button import ExportButton
from cutline_gui.widgets.legend import Legend
from support.expected_plots import Drawing, Mark


def exhibits(window):
    """Every plot, table and button that exports one, whether in view or not."""
    return [child for kind in (QTableView, pg.PlotWidget, ExportButton) for child in window.findChildren(kind)]


def exported(button):
    """What it would export, by kind."""
    return {kind: prepare()(Work()) for kind, prepare in button.offered.items()}


def table(view):
    """Its headings, then its rows. A cell's smaller second line follows its first."""
    model, roles = view.model(), (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleDescriptionRole)
    columns = range(model.columnCount())
    rows = [
        [" ".join(filter(None, map(model.index(row, at).data, roles))) for at in columns]
        for row in range(model.rowCount())
    ]
    return [[str(model.headerData(at, Qt.Orientation.Horizontal)) for at in columns], *rows]


def forest(view):
    """For each row, what its last cell plots: a model, its value and ends, the reference line, and if it is hollow."""
    return [
        (_model(c.marker.color), (c.interval.value, c.interval.low, c.interval.high), c.axis.reference, c.hollow)
        for *_, c in view.cells
    ]


def forest_ticks(view):
    return view.headings[-1].axis.ticks


def tints(view):
    return [[cell.tint for cell in row] for row in view.cells]


def second_lines_of_headings(view):
    return [cell.detail for cell in view.headings]


def painted_forest(view, model):
    """For each row, the pixels at which the marker and the two ends of its line are painted."""
    image, color, found = view.viewport().grab().toImage(), QColor(_colors()[model]).getRgb(), []
    for row in range(view.model().rowCount()):
        area = view.visualRect(view.model().index(row, view.model().columnCount() - 1))
        xs, ys = range(area.left(), area.right()), range(area.center().y() - 7, area.center().y() + 8)
        pixels = np.array([[image.pixelColor(x, y).getRgb() for y in ys] for x in xs])
        heights = (np.abs(pixels - color).sum(axis=2) < 90).sum(axis=1)
        line = np.flatnonzero(heights)
        found.append((np.flatnonzero(heights > 4).mean(), line[0], line[-1]))
    return found


def drawn(plot, kind):
    """The items of one class that the plot shows."""
    return [item for item in plot.view.childGroup.childItems() if isinstance(item, kind) and item.isVisible()]


def _colors():
    return dict(zip("ab", theme.colors().models, strict=False))


def _model(color):
    return {QColor(own).name(): model for model, own in _colors().items()}.get(QColor(color).name())


def _label(plot, pen):
    """What the legend beside the plot calls a line of this look."""
    keys = [key for legend in plot.parentWidget().findChildren(Legend) for key in legend._keys]
    look = pen.color().name(), list(pen.dashPattern())
    return " | ".join(key.name for key in keys if (QColor(key.color).name(), list(key.dashes)) == look)


def _marks(plot, item):
    if isinstance(item, pg.PlotCurveItem):
        (x, y), pen = item.getData(), item.opts["pen"]
        if len(x) == 2 and x[0] == x[1]:
            return [Mark("segment", x, y, _model(pen.color()))]
        return [Mark("line", x, y, _model(pen.color()), _label(plot, pen))] if len(x) else []
    if isinstance(item, pg.ScatterPlotItem):
        model = _model(item.opts["brush"].color())
        return [Mark("point", x, y, model) for x, y in zip(*item.getData(), strict=True)]
    if isinstance(item, OperatingPoint):
        return [Mark("point", item.x(), item.y(), _model(item._look[0].color))]
    if isinstance(item, CrossLine):
        return [Mark("upright", item.x(), []) if item.is_upright else Mark("level", [], item.y())]
    if isinstance(item, pg.BarGraphItem):
        ends, color = np.array([item.opts["x0"], item.opts["x1"]]), pg.mkBrush(item.opts["brush"]).color()
        return [Mark("bars", ends, np.array(item.opts["height"]), _model(color))]
    if isinstance(item, QGraphicsPolygonItem):
        corners = np.array([corner.toTuple() for corner in item.polygon()])
        return [Mark("area", *corners.T, _model(item.brush().color()))] if len(corners) else []
    if isinstance(item, pg.LinearRegionItem):
        return [Mark("region", item.getRegion(), [], _model(item.brush.color()))]
    if isinstance(item, pg.ImageItem):
        start, stop = (item.mapToParent(QPointF(*corner)) for corner in ((0, 0), (item.width(), item.height())))
        opacity = item.image[..., 3].T if item.axisOrder == "col-major" else item.image[..., 3]
        return [Mark("image", np.array([start.x(), stop.x(), start.y(), stop.y()]), opacity)]
    assert isinstance(item, Label), f"{item} is a new kind of mark"
    middle = item.parentItem().mapFromScene(item.scenePos() + item.rect().center())
    return [Mark("text", middle.x(), middle.y(), None, item.words.text())]


def drawing(plot):
    QWidget.grab(plot)  # texts take their places when painted
    view, axes = plot.getViewBox(), [plot.getAxis(side) for side in ("bottom", "left")]
    marks = [mark for item in view.childGroup.childItems() if item.isVisible() for mark in _marks(plot, item)]
    ticks = []
    for axis in axes:
        spacing, places = axis.tickValues(*axis.range, 300)[0]
        ticks.append(dict(zip(places, axis.tickStrings(places, 1, spacing), strict=True)))
    return Drawing(marks, tuple(axis.labelText for axis in axes), view.viewRange(), tuple(ticks), is_print=False)
