"""Adding, dragging, editing and removing models that are made of others."""

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget
from scipy.special import expit, logit

from support.driver import (
    LEFT,
    choose,
    click,
    dialog_of,
    drag_line,
    find,
    let_go,
    shown_matrix,
    tick,
    type_into,
)
from support.tables import counted_by_hand, study


@pytest.fixture
def previewed(qtbot, window):
    def previewed():
        dialog = dialog_of(window, "added_dialog")
        qtbot.waitUntil(lambda: dialog.previewing.job is None)
        return dialog

    return previewed


def counted(table, flagged):
    return counted_by_hand(table.y, flagged, threshold=1)


def test_a_pair_follows_either_threshold_and_can_be_renamed_and_removed(qtbot, window, show, settle, previewed):
    table = show(study(80, places=2), threshold=["a=0.6", "b=0.4"])
    state, models = window.session.state, find(window, "models")

    def expected():
        cuts = state.study.single_cuts
        return counted(table, (table.a >= cuts["a"].value) | (table.b >= cuts["b"].value))

    click(find(window, "add_model"))
    click(find(previewed(), "kind_either"))
    assert find(previewed(), "preview_equation").text() == "Flag when a ≥ 0.6 or b ≥ 0.4."
    assert f"{100 * (table.a < 0.6).mean():.1f}%" in find(previewed(), "preview").text()
    click(previewed().confirm)
    assert shown_matrix(window) == (at_first := counted(table, (table.a >= 0.6) | (table.b >= 0.4)))
    assert "did not set" in find(window, "how_judged").text()

    settle()
    slider = find(window, "part2_slider")
    along = (slider.value() - slider.minimum()) / (slider.maximum() - slider.minimum())
    start = QPoint(round(8 + along * (slider.width() - 16)), slider.height() // 2)
    QTest.mousePress(slider, LEFT, pos=start)
    QTest.mouseMove(slider, start + QPoint(40, 0))
    assert state.is_dragging
    assert shown_matrix(window) == expected() != at_first
    QTest.mouseRelease(slider, LEFT, pos=start + QPoint(40, 0))
    assert "Exploratory" in find(window, "how_judged").text()
    state.undo()
    assert shown_matrix(window) == at_first

    models.setCurrentRow(0)
    plot = find(window, "roc_plot")
    end = drag_line(plot, plot.vertical, 0.8, release=False)
    assert expected() != at_first
    assert models.item(2).text().split()[3:] == "TP {tp} FN {fn} FP {fp} TN {tn}".format(**expected()).split()
    let_go(plot, end)

    tick(models, 1)
    models.setCurrentRow(2)
    settle()
    type_into(find(window, "part2_threshold"), "0.1")
    assert state.study.single_cuts["b"].value == 0.1
    assert shown_matrix(window) == expected()

    window.activateWindow()
    models.setFocus()
    qtbot.waitUntil(models.hasFocus)
    QTest.keyClick(models, Qt.Key.Key_F2)
    type_into(find(previewed(), "added_name"), "a")
    assert "already" in find(previewed(), "preview").text()
    type_into(find(previewed(), "added_name"), "Any")
    qtbot.waitUntil(lambda: dialog_of(window, "added_dialog") is None)  # Enter waited for the preview
    assert list(state.study.cuts) == ["a", "Any"]
    click(find(window, "remove_model"))
    assert list(state.study.cuts) == ["a"]
    state.undo()
    assert shown_matrix(window) == expected()


def test_a_combination_is_previewed_with_a_proposed_log_or_refused_in_place(window, show, previewed):
    table = study(120, strengths=(1, 1), risks=False)
    table = show(table.assign(a=np.exp(1.5 * table.a / table.a.std()), c=2 * table.b))
    click(find(window, "add_model"))
    dialog = previewed()
    assert [find(dialog, name).isChecked() for name in ("log1", "log2")] == [True, False]
    fit = sm.Logit(table.y, sm.add_constant(np.c_[np.log(table.a), table.b])).fit(disp=0).params.tolist()
    assert f"{fit[1]:.4g} × log(a) + {fit[2]:.4g} × b" in find(dialog, "preview_equation").text()
    click(find(dialog, "add_part"))
    assert "collinear" in find(previewed(), "preview").text()
    assert not dialog.confirm.isEnabled()
    click(find(dialog, "remove_part3"))
    choose(find(dialog, "part1"), "b")
    click(previewed().confirm)
    assert window.session.state.study.active.name == "b + log(a)"
    assert f"{fit[2]:.4g} × b + {fit[1]:.4g} × log(a)" in find(window, "equation").text()


def test_long_names_get_a_short_one_proposed(window, show, previewed):
    show(study(80).rename(columns={"a": "a" * 40, "b": "b" * 40}), score=["a" * 40, "b" * 40])
    click(find(window, "add_model"))
    assert find(previewed(), "added_name").placeholderText() == "Combined 1"


def test_the_calibration_page_offers_risks_only_where_they_are_off_or_lacking(window, show, page, settle, previewed):
    random = np.random.default_rng(1)
    risks = expit(random.normal(-1, 1.2, 400))
    table = study(400).assign(y=(random.random(400) < risks) * 1, a=risks, b=expit(logit(risks) + 1.5), c=logit(risks))
    show(table, resamples=100)
    page("Calibration && benefit")
    calibration, models = window.session.workspace.page, find(window, "models")

    def offers():
        settle()
        buttons = (calibration.findChild(QWidget, name) for name in ("recalibrate", "turn_into_risk"))
        return [button.isVisible() for button in buttons]

    assert offers() == [False, False]
    models.setCurrentRow(2)
    assert offers() == [False, True]
    models.setCurrentRow(1)
    assert offers() == [True, False]
    click(find(window, "recalibrate"))
    click(find(previewed(), "intercept_alone"))
    click(previewed().confirm)
    assert window.session.state.study.active.model.predictions.mean() == pytest.approx(table.y.mean(), abs=0.005)
    assert offers() == [False, False]


def test_cancelling_the_dialog_cancels_its_fit(window, show):
    show(study(), resamples=0)
    click(window.session.workspace.sidebar.findChild(QWidget, "add_model"))
    dialog = dialog_of(window, "added_dialog")
    previewing = dialog.previewing
    assert previewing.job
    click(find(dialog, "dismiss"))
    assert previewing.job is None
