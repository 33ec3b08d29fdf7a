"""Analyses that use every part of the project format."""

import numpy as np
import pandas as pd

from cutline import output
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.study.summary import summarise
from support.tables import columns_for, graded, measured, study

ODD = ["=SUM(A1)", "<0.01 <b>x</b>", "_$x$ #1 & *a*", "Åβ@é"]  # texts that some format would read as markup


def joined(folder):
    """Two files, with gaps, unreadable cells, repeated IDs, a hidden model, a rule, a zone and new data."""
    table = study(60, strengths=(2, 1, 1), places=2).assign(id=[f"{at // 2:03}" for at in range(60)])
    table["y"] = table.y.map({1: "Ill", 0: "Well"}).where(table.index != 5, "ill ").where(table.index != 7, "unclear")
    table["a"] = table.a.astype(str).where(table.index != 1, "<0.01").where(table.index != 2, "haemolysed")
    table.assign(age=np.arange(60) + 20, secret="Jane Doe").drop(columns="c").to_csv(folder / "first.csv", index=False)
    pd.DataFrame({"id": [f"{at:03}" for at in range(2, 33)], "c": np.arange(31) % 7}).to_csv(
        folder / "second.csv", index=False
    )
    study(40, strengths=(2, 1, 1), seed=3).assign(
        y=lambda t: t.y.map({1: "Ill", 0: "Well"}), id=range(100, 140)
    ).to_csv(folder / "new.csv")
    options = {"truth": "y", "positive": "Ill", "negative": "Well", "score": ["a", "b", "c"], "id": "id", "seed": 7}
    options |= {"threshold": {"a": "0.40", "b": "inf"}, "choose": "sensitivity=0.8", "lower_is_positive": "c"}
    options |= {"rule_out": {"a": 0.2}, "rule_in": {"a": 0.6}, "group": "age", "cut": 50, "resamples": 100}
    options |= {
        "partial": "specificity=0.8",
        "prevalence": "5%",
        "validate": folder / "new.csv",
        "reference": "b",
        "missing": "haemolysed",
    }
    return study_of([folder / "first.csv", folder / "second.csv"], Options.of(options))


def counted(folder):
    table = study(40, places=1).astype({"a": "float32"}).assign(n=np.arange(40) % 4, set=np.resize(["dev", "test"], 40))
    table.assign(b=np.where(table.b > 0.3, "high", "low"), c=table.a > 0.5).to_parquet(folder / "counted.parquet")
    options = {"truth": "y", "score": ["a", "b"], "predicted": "c", "grades": {"b": ["low", "high"]}, "count": "n"}
    options |= {"split": "set=test", "link": "sensitivity", "threshold": {"a": 0.7}, "baseline": True, "resamples": 100}
    return study_of([folder / "counted.parquet"], Options.of(options))


def classes(folder):
    graded(80).round(3).assign(site=np.resize(["N", "S", None], 80)).to_csv(folder / "classes.csv", index=False)
    options = {"task": "multiclass", "truth": "y", "class_scores": columns_for(), "predicted": "b", "group": "site"}
    options |= {"class_order": "mild,moderate,severe,critical", "positive": "severe", "resamples": 100}
    return study_of([folder / "classes.csv"], Options.of(options))


def values(folder):
    table = measured(50)
    table.assign(y=table.y.astype(str).where(table.index != 3, "<40")).to_csv(folder / "values.csv", index=False)
    options = {"task": "regression", "truth": "y", "predicted": ["a", "b"], "limit": ">30", "resamples": 100}
    return study_of([folder / "values.csv"], Options.of(options))


STUDIES = [joined, counted, classes, values]


def everything(found):
    summary = summarise(unwatched, found)
    return output.records(summary), output.all_notes(summary)
