"""The New data page, and a rare outcome in the window."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score, roc_curve

from support.driver import click, drag_line, find, shown_threshold, texts


def risks(n, seed=0, middle=-0.5):
    random = np.random.default_rng(seed)
    risk = expit(middle + random.normal(size=n))
    return pd.DataFrame({"y": (random.random(n) < risk) * 1, "a": risk, "b": risk * random.uniform(0.5, 1, n)})


def test_from_october_on_is_two_choices_and_gives_every_model_its_difference(window, show, hold_out):
    table = show(risks(360).assign(seen=pd.date_range("2024-01-01", periods=360).strftime("%Y-%m-%d")), resamples=0)
    hold_out("seen", "2024-10")
    sets = table[table.seen < "2024-10"], table[table.seen >= "2024-10"]
    shown = [row[2:4] for row in texts(find(window, "sets_changes")) if row[1] == "ROC AUC"]
    assert shown == [[f"{roc_auc_score(own.y, own[model]):.3f}" for own in sets] for model in "ab"]
    assert [key.name for key in find(window, "sets_plot").keys] == ["First set", "New data"]


def test_a_second_file_needs_no_outcome(window, show, open_new_data, tmp_path):
    old, new = show(risks(200), resamples=0), risks(150, 1, 0.5).drop(columns="y")
    new.to_csv(tmp_path / "new.csv", index=False)
    open_new_data(tmp_path / "new.csv")
    shown = [row[2:4] for row in texts(find(window, "sets_drift")) if row[1] == "Share flagged"]
    assert shown == [[f"{(own[model] >= 0.5).mean():.1%}" for own in (old, new)] for model in "ab"]
    assert find(window, "drift_plot").isVisible()


def test_small_risks_offer_a_goal_and_are_dragged_on_a_log_axis(window, show, page, settle):
    table = show(risks(5000, middle=-5), resamples=0)
    click(find(window, "take_goal"))
    settle()
    fpr, tpr, thresholds = roc_curve(table.y, table.a)
    assert ((table.a >= shown_threshold(window)) == (table.a >= thresholds[(tpr - fpr).argmax()])).all()
    for title, name, risk in (("Threshold", "score_plot", 0.003), ("Calibration && benefit", "decision_plot", 0.02)):
        page(title)
        plot = find(window, name)
        drag_line(plot, plot.gripped("threshold"), np.log10(risk))
        settle()
        assert shown_threshold(window) == pytest.approx(risk, rel=0.06)
