"""The views of Subgroups by period, and of fairness."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline.exhibits.figure import Points
from cutline.progress import unwatched
from support.driver import choose, click, find, grab, let_go, move, pixel, texts
from support.projects import save_project


def table():
    random = np.random.default_rng(0)
    y, month = random.integers(0, 2, 300), random.integers(1, 7, 300)
    seen = [f"{day:02}/{own:02}/2024" for day, own in zip(random.integers(1, 13, 300), month, strict=True)]
    site = np.repeat(["north", "south"], [200, 100])
    return pd.DataFrame({"y": y, "s": (0.7 * random.random(300) + 0.3 * y).round(3), "seen": seen, "site": site})


def plotted(window, name):
    return next(mark.y for mark in find(window, name).figure.marks if isinstance(mark, Points))


def test_ambiguous_dates_are_asked_about_drawn_and_saved(window, show, page, settle, wait_for, tmp_path):
    cases = show(table(), resamples=0)
    page("Subgroups")
    choose(find(window, "group_column"), "seen")
    settle()
    assert "day or the month first" in find(window, "group_message").text()
    click(find(find(window, "group_message").parent(), "answer"))
    wait_for("questions_dialog").accept()
    settle()
    months = [part for _, part in cases.groupby(cases.seen.str[3:5])]
    assert plotted(window, "time_plot") == pytest.approx([roc_auc_score(part.y, part.s) for part in months])
    assert plotted(window, "time_outcome") == pytest.approx([part.y.mean() for part in months])
    assert len(plotted(window, "time_shift")) == 5
    assert "No change in ROC AUC is clear" in find(window, "time_sentence").text()
    choose(find(window, "group_period"), "by quarter")
    settle()
    choose(find(window, "time_metric"), "Sensitivity")
    settle()
    quarters = [part for _, part in cases.groupby(cases.seen.str[3:5] > "03")]
    assert plotted(window, "time_plot") == pytest.approx([(part.s[part.y == 1] >= 0.5).mean() for part in quarters])
    save_project(unwatched, window.session.state.study, path := tmp_path / "saved.cutline")
    saved = cutline.evaluate(path, metric="n").dropna(subset="group")
    assert dict(zip(saved.group, saved.value, strict=True)) == {
        "2024-Q1": len(quarters[0]),
        "2024-Q2": len(quarters[1]),
    }


def test_fairness_follows_a_drag(window, show, page, settle):
    cases, state = show(table(), resamples=0, group="site"), window.session.state
    page("Subgroups")
    choose(find(window, "group_subject"), "Fairness")
    settle()
    plot = find(window, "fairness_scores")
    grab(plot, pixel(plot, 0.5, 0))
    for to in (0.55, 0.65):
        move(plot, pixel(plot, to, 0))
    settle()
    assert state.is_dragging
    assert state.study.active.value == pytest.approx(0.65, abs=0.02)
    north, south = (cases.s >= state.study.active.value)[cases.y == 1].groupby(cases.site).mean()
    shown = [row[3] for row in texts(find(window, "fairness"))[-4:]]
    wanted = f"{north:.1%}", f"{south:.1%}", f"{100 * (south - north):+.1f}".replace("-", "−"), f"{south / north:.2f}"
    assert all(map(str.startswith, shown, wanted)), (shown, wanted)
    let_go(plot, pixel(plot, 0.65, 0))
    choose(find(window, "fairness_reference"), "south")
    click(find(window, "fairness_in_report"))
    settle()
    assert texts(find(window, "fairness"))[-4][0].startswith("south")
    assert state.study.setup.fairness
