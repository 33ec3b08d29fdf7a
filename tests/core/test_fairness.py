"""Gaps and ratios between groups, in the results, the table, the figure and the report."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.exhibits.catalogue import named_figure
from cutline.exhibits.figure import Points
from cutline.exhibits.report import build_report
from cutline.options import Options
from cutline.run import study_of
from cutline.tasks.binary.fairness import fairness_of, fairness_sentence
from cutline.tasks.binary.fairness_exhibits import fairness_sheet
from cutline.work import Work

CELLS = {"F": (160, 40, 40, 360), "M": (100, 20, 100, 180)}  # TP, FP, FN, TN
TABLE = pd.DataFrame(
    [
        (sex, y, s)
        for sex, cells in CELLS.items()
        for (y, s), count in zip([(1, 0.8), (0, 0.8), (1, 0.2), (0, 0.2)], cells, strict=True)
        for _ in range(count)
    ],
    columns=["sex", "y", "s"],
)
OPTIONS = {"truth": "y", "score": "s", "group": "sex", "fairness": True, "resamples": 0}
F, M = (
    np.array([(tp + fp) / (tp + fp + fn + tn), tp / (tp + fn), fp / (fp + tn), tp / (tp + fp), (tp + fn) / expected])
    for tp, fp, fn, tn in CELLS.values()
    for expected in [0.8 * (tp + fp) + 0.2 * (fn + tn)]
)


def test_ratios_and_their_intervals_are_those_worked_out_by_hand():
    results = cutline.evaluate(TABLE, **OPTIONS)
    ratios = results[results.metric.str.endswith("_ratio") & (results.metric != "odds_ratio")].set_index("metric")
    assert ratios.value.tolist() == pytest.approx(M / F)
    assert set(zip(ratios.group, ratios.versus, strict=True)) == {("M", "sex = F")}
    katz = 0.625 * np.exp(np.array([-1.96, 1.96]) * np.sqrt(1 / 160 - 1 / 200 + 1 / 100 - 1 / 200))
    assert ratios.loc["sensitivity_ratio", ["low", "high"]].tolist() == pytest.approx(katz, abs=0.01)
    assert (ratios.high / ratios.low).between(1.1, 4).all()
    assert "sensitivity_ratio" not in set(cutline.evaluate(TABLE, **OPTIONS | {"fairness": False}).metric)


def test_the_table_the_figure_and_the_sentence_agree_with_the_counts():
    study, work = study_of([TABLE], Options.of(OPTIONS)), Work()
    shown = [[entry.result.value for entry in row[2:]] for row in fairness_sheet(study, work).rows]
    assert np.array(shown) == pytest.approx(np.array([F, M, M - F, M / F]))
    marks = named_figure(study, "fairness", work).marks
    assert [mark.x[0] for mark in marks if isinstance(mark, Points)] == pytest.approx(M / F)
    assert fairness_sentence(study, fairness_of(study, work)) == (
        "Compared with F, M has a lower sensitivity, and a higher observed / expected. "
        "The prevalence in M differs from that in F."
    )


def test_the_report_has_it_on_request_without_small_groups():
    few = pd.DataFrame({"sex": ["rare"] * 3 + ["scarce"] * 3, "y": [0, 1] * 3, "s": 0.8})
    study, work = study_of([pd.concat([TABLE, few], ignore_index=True)], Options.of(OPTIONS)), Work()
    text = repr(build_report(study, work).blocks)
    assert "M: ratio" in text
    assert "cannot all be equal" in text
    assert "scarce" not in text
    assert "Fairness" not in repr(build_report(study.changed(fairness=False), work).blocks)
