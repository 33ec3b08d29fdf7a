"""A long curve is painted with fewer corners, and looks the same."""

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from cutline.exhibits.figure import INK, Axis, Figure, Ruler, Trace
from cutline_gui.views.figure_view import FigureView
from cutline_gui.views.marks import ThinnedCurve
from support.driver import find
from support.words import OPTIONS, clinic


@pytest.fixture
def plot(qapp):
    plot = FigureView("plot", "A plot")
    plot.resize(400, 400)
    plot.show()
    yield plot
    plot.hide()
    plot.deleteLater()


def draw(plot, y, marks):
    plot.show_figure(lambda frame: Figure("A plot", "", "", Axis("x", (0, 1)), y, marks), ["a plot"])


def test_no_corner_is_far_from_a_painted_one_at_any_zoom(plot):
    x = np.linspace(0, 1, 5000)
    y = 0.3 + 0.1 * np.sin(9 * x) + 0.4 * (x > 0.5)
    y[1000], y[4000] = 0.9, np.nan
    draw(plot, Axis("y", (0, 1)), [Trace(x, y, INK)])
    (curve,) = (item for item in plot.scene().items() if isinstance(item, ThinnedCurve))
    for span, most in (((0, 1), 500), ((0.45, 0.55), 2500)):
        plot.view.setXRange(*span, padding=0)
        plot.grab()
        corners = [curve.getPath().elementAt(at) for at in range(curve.getPath().elementCount())]
        painted = np.array([(corner.x, corner.y) for corner in corners])
        assert len(painted) < most
        assert sum(corner.isMoveTo() for corner in corners) == 2  # the gap stays
        assert {999, 1000, 1001, 2499, 2500, 3999, 4001} <= set(x.searchsorted(painted[:, 0]))
        before = painted[painted[:, 0].searchsorted(x, "right") - 1]
        assert np.nanmax(np.abs((np.c_[x, y] - before) / plot.view.viewPixelSize()).sum(axis=1)) <= 2


def test_a_line_ends_above_the_numbers_under_a_plot(plot):
    draw(plot, Axis("y", (-0.5, 1), "percent", ticks=(0, 0.5, 1)), [Ruler(INK, x=0.5, grip="horizon")])
    plot.grab()
    line = plot.gripped("horizon")
    foot = plot.view.mapViewToScene(line.pos()) + line.point_at(0).transposed()
    assert abs(plot.view.mapSceneToView(foot).y()) < 1e-9


def test_a_line_stays_across_the_plot_after_a_zoom_and_a_resize(plot):
    draw(plot, Axis("y", (0, 1)), [Ruler(INK, x=0.5, grip="horizon")])
    plot.view.setRange(xRange=(0.3, 0.6), yRange=(0.2, 0.4), padding=0)
    plot.resize(plot.width() + 50, plot.height() + 90)
    picture, frame = plot.grab().toImage(), plot.view.sceneBoundingRect()
    x, paper = plot.view.mapViewToScene(QPointF(0.5, 0)).toPoint().x(), QColor(plot.colors.card)
    for y in (frame.top() + 3, frame.center().y(), frame.bottom() - 3):
        assert any(picture.pixelColor(x + step, int(y)) != paper for step in (-1, 0, 1))


def test_the_first_page_has_the_widgets_that_outside_checks_look_for(window, show):
    show(clinic(), **OPTIONS)
    assert find(window, "confusion_matrix").isVisible()
    for name in ("roc_plot", "pr_plot"):
        plot = window.findChild(pg.PlotWidget, name)
        lines = [item for item in plot.scene().items() if isinstance(item, pg.InfiniteLine) and item.movable]
        assert plot.isVisible()
        assert sorted(line.angle for line in lines) == [0, 90]
