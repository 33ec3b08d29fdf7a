"""Features in random combination: none may raise, contradict itself, or change on its way through a project."""

import os
import random

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline.errors import CutlineError
from cutline.exhibits.report import build_report
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.work import Work
from support.projects import save_project
from support.tables import study

FEATURES = [
    {"weight": "share"},
    {"count": "copies"},
    {"id": "person"},
    {"time": "days", "horizon": 60},
    {"prevalence": 0.05},
    {"prevalence": 0.05, "reweigh": True},
    {"fold": "part"},
    {"where": "age>=25"},
    {"group": "site"},
    {"group": "site", "fairness": True},
    {"group": "seen", "period": "quarter"},
    {"split": "age>=60"},
    {"amount": "sum", "alert_cost": 5},
    {"rank_by": "roc_auc"},
    {"weak_spots": True},
    {"name": {"a": "First", "y": "Ill"}},
    {"lower_is_positive": "b"},
    {"link": "sensitivity"},
    {"rule_out": 0.2, "rule_in": 0.7},
    {"partial": "specificity=0.7", "baseline": True},
    {"combine": "a,b"},
    {"recalibrate": "a"},
    {"either": "a,b"},
    {"both": "b,a"},
    *({"choose": rule} for rule in ("youden", "top=20%", "npv=0.8", "cost")),
]
SEEDS_THAT_RUN = 10  # the usual ones; a longer run also meets features that exclude each other
NO_PART_OF_THE_ESTIMATE = "threshold|out_of_bag|weak_spot"


def cases(seed):
    draw, rows = np.random.default_rng(seed), [60, 160, 240][seed % 3]
    return study(rows, 0.35, places=2 + seed % 2, seed=seed).assign(
        share=draw.uniform(1, 6, rows).round(2),
        copies=draw.integers(1, 4, rows),
        person=np.arange(rows) // 2,
        days=draw.integers(1, 120, rows),
        part=np.arange(rows) // 2 % 4,
        age=draw.integers(18, 80, rows),
        site=draw.choice(["North", "South", "East"], rows, p=[0.6, 0.35, 0.05]),
        seen=(pd.Timestamp("2024-01-01") + pd.to_timedelta(draw.integers(0, 360, rows), "D")).strftime("%Y-%m-%d"),
        sum=draw.lognormal(3, 1, rows).round(2),
    )


@pytest.mark.parametrize("seed", range(int(os.environ.get("CUTLINE_FUZZ", 60)) // 6))
def test_any_combination_is_refused_or_holds_together(seed, tmp_path):
    table, options = cases(seed), {"truth": "y", "score": ["a", "b"], "resamples": 50}
    for feature in random.Random(seed).sample(FEATURES, 4):
        options |= feature
    options["as_is"] = [name for name in ("person", "days") if name not in options.values()]
    print(options)
    table.to_csv(path := tmp_path / "study.csv", index=False)
    try:
        results = cutline.evaluate(path, **options)
    except CutlineError as error:
        if seed < SEEDS_THAT_RUN:
            raise
        pytest.skip(f"refused: {error}")

    assert (results.value.notna() | results.reason.notna() | results.p.notna()).all()
    estimates = results[~results.metric.str.contains(NO_PART_OF_THE_ESTIMATE)]
    outside = estimates[(estimates.low > estimates.value + 1e-9) | (estimates.high < estimates.value - 1e-9)]
    assert outside[["model", "metric", "group", "value", "low", "high"]].to_numpy().tolist() == []

    if "time" not in options:
        own = table[table.age >= 25] if "where" in options else table
        own = own[own.age < 60] if "split" in options else own
        mass = own[[options[role] for role in ("weight", "count") if role in options]].prod(axis=1)
        found = results[(results.model == "a") & (results.metric == "roc_auc") & results.group.isna()]
        assert found.value.iloc[0] == pytest.approx(roc_auc_score(own.y, own.a, sample_weight=mass))

    opened = study_of([path], Options.of(options))
    assert build_report(opened, Work()).sheets
    save_project(unwatched, opened, tmp_path / "study.cutline")
    again = cutline.evaluate(tmp_path / "study.cutline")
    columns = ["model", "metric", "group", "versus", "value", "low", "high", "p"]
    first, second = (own.loc[own.metric != "weak_spot", columns].reset_index(drop=True) for own in (results, again))
    pd.testing.assert_frame_equal(first, second)
