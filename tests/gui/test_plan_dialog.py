import numpy as np
import pandas as pd
from PySide6.QtWidgets import QApplication

import cutline
from support.driver import choose, click, find, menu, type_into


def test_a_plan_follows_the_typing_from_the_start_screen(window, wait_for):
    click(find(window, "plan_study"))
    dialog = wait_for("plan_dialog")
    choose(dialog.question, "Show that")
    type_into(find(dialog, "plan_expected"), "70%")
    assert "must lie below" in find(dialog, "plan_sentence").text()
    assert not find(dialog, "plan_copy").isEnabled()
    type_into(find(dialog, "plan_expected"), "92%")
    click(find(dialog, "plan_copy"))
    plan = cutline.plan("target", metric="sensitivity", expected=0.92, target=0.75, prevalence=0.2)
    assert QApplication.clipboard().text() == plan.sentence
    assert find(dialog, "plan_cases").text() == f"{plan.cases} cases"
    assert dialog.plot.figure.marks[-1].x == [plan.cases]


def test_wide_intervals_and_an_open_verdict_lead_to_plans_from_the_data(window, show, page, wait_for):
    rng = np.random.default_rng(2)
    y = np.arange(60) % 2
    table = show(pd.DataFrame({"y": y, "a": rng.normal(y), "b": rng.normal(y)}))
    for title, link, question, metric in (
        ("Threshold", "plan_precision", "precision", None),
        ("Compare", "plan_comparison", "compare", "roc_auc"),
    ):
        page(title)
        click(find(window, link))
        dialog = wait_for("plan_dialog")
        models = ["b", "a"] if metric else ["a", "b"]
        plan = cutline.plan(question, table, metric=metric or dialog.metric_choice.value, truth="y", score=models)
        assert find(dialog, "plan_sentence").text() == plan.sentence
        assert "itself uncertain" in find(dialog, "plan_notes").text()
        click(find(dialog, "confirm"))


def test_weighted_data_give_no_figures_and_the_dialog_says_why(window, show, wait_for):
    show(pd.DataFrame({"y": [0, 1] * 10, "a": range(20), "wt": range(1, 21)}), weight="wt")
    menu(window, "Plan a study")
    assert "data with weights" in find(wait_for("plan_dialog"), "plan_source").text()
