"""Weights and follow-up in the columns dialog."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QWidget

from cutline.progress import unwatched
from support.driver import choose, click, drop, find, menu, type_into
from support.followed import dated, followed, incidence
from support.projects import save_project

TABLE = followed()


def is_shown(dialog, name):
    return dialog.findChild(QWidget, name).isVisible()


@pytest.fixture
def analysed(window, wait_for, settle):
    def analysed():
        click(find(wait_for(), "confirm"))
        settle()
        return window.session.state.study

    return analysed


def test_a_time_leads_to_follow_up_and_risks_wait_for_their_horizon(offer, wait_for, analysed):
    dialog = offer(TABLE)
    assert find(dialog, "time").currentText() == "days"
    assert "Give the horizon" in find(dialog, "time_problem").text()
    assert not find(dialog, "confirm").isEnabled()
    type_into(find(dialog, "model_horizon").lineEdit(), "soon")
    assert "above 0" in find(wait_for(), "time_problem").text()
    type_into(find(dialog, "model_horizon").lineEdit(), "9000")
    assert "past all follow-up" in find(wait_for(), "time_problem").text()
    choose(find(dialog, "model_horizon"), "730")
    assert "by 730 days" in find(wait_for(), "summary").text()
    assert analysed().cohort.sample.prevalence == pytest.approx(incidence(TABLE.days, TABLE.event, 730))


def test_the_time_question_can_be_answered_both_ways_and_the_models_stay(offer, wait_for, analysed):
    dialog = offer(TABLE.assign(risk=TABLE.risk * 50))
    assert find(dialog, "confirm").isEnabled()  # a score that is no risk gets a round horizon
    for answer, is_timed in (("Every outcome", False), ("It is how long", True), ("Every outcome", False)):
        choose(find(wait_for(), "question:0"), answer)
        assert is_shown(wait_for(), "model_horizon") == is_timed
        assert [model.name for model in dialog.draft.models] == ["risk"]
    assert analysed().cohort.sample.prevalence == TABLE.event.mean()


def test_three_statuses_are_proposed_and_can_be_changed(offer, analysed):
    table = followed(competing=True)
    words = table.assign(event=np.array(["alive", "relapsed", "died"])[table.event])
    dialog = offer(words.rename(columns={"risk": "risk_730d"}))
    assert dialog.outcome.cohort.sample.prevalence == pytest.approx(incidence(table.days, table.event, 730))
    (died,) = (box for at in (0, 1) if (box := find(dialog, f"status:{at}")).accessibleName().endswith("died"))
    choose(died, "Censored")
    assert analysed().cohort.sample.prevalence == pytest.approx(incidence(table.days, table.event % 2, 730))


def test_dates_a_censoring_flag_a_survival_and_a_weight_take_one_confirmation(
    window, offer, wait_for, analysed, settle, tmp_path
):
    weights = 1 + np.arange(200) % 3
    table = dated(TABLE, "%d/%m/%Y").assign(CNSR=1 - TABLE.event, surv_2y=1 - TABLE.risk, sample_weight=weights / 7)
    dialog = offer(table.drop(columns=["event", "risk"]))
    QApplication.processEvents()
    assert dialog.height() <= 728
    for name in ("truth", "start", "time", "model_horizon", "weight", "more_roles", "question:2", "confirm"):
        assert find(dialog, name).visibleRegion().boundingRect().height() == find(dialog, name).height(), name
    study, right = analysed(), incidence(TABLE.days, TABLE.event, 730.5, weights)
    assert list(study.cohort.models) == ["surv_2y"]
    assert study.cohort.sample.prevalence == pytest.approx(right)

    save_project(unwatched, study, path := tmp_path / "p.cutline")
    window.session.project.start(None)
    drop(window, path)
    settle()
    click(find(window, "columns"))
    assert wait_for().outcome.files.preview("entry")[0] == "2010-01-01"
    assert analysed().setup.columns == study.setup.columns


def test_the_weight_is_folded_away_until_it_is_wanted(offer, wait_for, analysed):
    table = TABLE.drop(columns="days").assign(weight=1 + 4 * TABLE.event + np.arange(200) % 9)
    dialog = offer(table)
    assert not any(is_shown(dialog, name) for name in ("weight", "count", "time", "model_horizon", "questions"))
    click(find(dialog, "more_roles"))
    choose(find(dialog, "weight"), "weight")
    assert 'weighted by "weight"' in find(wait_for(), "summary").text()
    assert analysed().cohort.sample.prevalence == pytest.approx(np.average(table.event, weights=table.weight))


def test_a_time_that_appears_on_reloading_is_explained_and_can_then_be_chosen(
    window, offer, wait_for, analysed, settle, tmp_path
):
    offer(TABLE.drop(columns="days"))
    analysed()
    TABLE.to_csv(tmp_path / "table.csv", index=False)
    menu(window, "Reload source")
    click(find(wait_for("questions_dialog"), "confirm"))
    settle()
    click(find(window, "columns"))
    choose(find(wait_for(), "question:0"), "It is how long")
    choose(find(wait_for(), "model_horizon"), "365")
    assert analysed().cohort.sample.prevalence == pytest.approx(incidence(TABLE.days, TABLE.event, 365))
