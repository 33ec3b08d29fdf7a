"""Fields for numbers: lists of cuts, and the wheel."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox

from cutline.errors import CutlineError
from cutline.text import typed_cuts
from support.driver import choose, find, menu, type_into
from support.incidence import followed
from support.tables import study


@pytest.mark.parametrize(
    ("typed", "cuts"),
    [
        ("", ()),
        ("65 40", (40, 65)),
        ("40, 65,", (40, 65)),
        ("2,5; 7,5", (2.5, 7.5)),
        ("2,5 7,5", (2.5, 7.5)),
        ("0,25", (0.25,)),
        ("10,15,20", (10, 15, 20)),
        ("0.1,0.2", (0.1, 0.2)),
        ("−1;5%", (-1, 0.05)),
    ],
)
def test_cuts_are_read_as_people_type_them(typed, cuts):
    assert typed_cuts(typed) == cuts


@pytest.mark.parametrize("typed", ["40,65", "1,000", "100,200,300", "1,000.5", "0,1,0,2"])
def test_a_comma_that_may_be_part_of_a_number_is_refused(typed):
    with pytest.raises(CutlineError, match="could be one cut or several"):
        typed_cuts(typed)


def test_two_cuts_with_a_comma_do_not_become_one_band_edge(window, show, page):
    show(study(), resamples=0)
    page("Choose")
    choose(find(window, "table_view"), "Score bands")
    type_into(find(window, "band_cuts"), "1,2")
    assert window.session.state.study.setup.bands == {}
    assert "could be one cut or several" in find(window, "table_problem").text()


def test_scrolling_over_the_columns_dialog_changes_no_field(window, show, wait_for):
    show(followed().drop(columns=["w", "k"]), time="years", horizon=3, resamples=0)
    menu(window, "Columns")
    dialog = wait_for()
    fields = [*dialog.findChildren(QComboBox), *dialog.findChildren(QAbstractSpinBox)]
    assert {"model_horizon", "header_row", "truth"} <= {field.objectName() for field in fields}

    def shown():
        return [field.currentText() if isinstance(field, QComboBox) else field.text() for field in fields]

    before, at = shown(), QPointF(5, 5)
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    for field in fields:
        QApplication.sendEvent(field, QWheelEvent(at, at, QPoint(), QPoint(0, -120), *none))
        assert shown() == before, field.objectName()
