"""Analyses that use every part of the project format."""

import numpy as np
import pandas as pd

from cutline import output
from cutline.options import Options
from cutline.progress import unwatched
from cutline.project.contents import contents_of
from cutline.project.file import write_project
from cutline.run import study_of
from cutline.setup.composition import Composition, Kind, Section
from cutline.setup.styles import AxisStyle, FigureStyle, Panel, SeriesStyle, Styles
from cutline.study.summary import summarise
from support.followed import followed
from support.tables import columns_for, graded, measured, study

ODD = ["=SUM(A1)", "<0.01 <b>x</b>", "_$x$ #1 & *a*", "Åβ@é"]  # texts that some format would read as markup


def save_project(progress, study, path):
    write_project(progress, contents_of(progress, study), path, {})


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


def followed_up(folder):
    """Weights, competing events, a filter, names, periods, an added model, and all that styles a figure or a report."""
    table = followed(160, competing=True).assign(w=np.arange(160) % 3 + 1, age=np.arange(160) % 60 + 20)
    table["seen"] = pd.date_range("2020-01-01", periods=160, freq="4D").strftime("%Y-%m-%d")
    table.to_csv(folder / "followed.csv", index=False)
    options = {"truth": "event", "time": "days", "horizon": 730, "competing": 2, "score": "risk", "weight": "w"}
    options |= {"where": "age>=25", "name": {"risk": "Two-year risk"}, "recalibrate": "risk", "resamples": 100}
    options |= {"group": "seen", "period": "year", "vocabulary": "test"}
    roc = FigureStyle("Ours", AxisStyle(high=0.5, numbers="fraction"), hidden=("bands",), joined=(Panel("incidence"),))
    styles = Styles(font_size=9, series={"risk": SeriesStyle("Risk", "#000000", "dotted")}, figures={"ROC curve": roc})
    sections, texts = (Section.SUMMARY, Section.DISCUSSION, Section.NOTES), {Section.DISCUSSION: ODD[1]}
    report = Composition(
        Kind.VALIDATION, "A title", "An author", sections, {Section.PERFORMANCE: ("npv",)}, texts, 2, ","
    )
    return study_of([folder / "followed.csv"], Options.of(options)).changed(styles=styles, composition=report)


def in_folds(folder):
    """Long form with folds and amounts, a ranking, bands, a pair and crossed groups."""
    table = study(120, strengths=(2, 1, 0.5)).assign(id=range(120), part=np.arange(120) % 4, loss=np.arange(120) % 17)
    table = table.assign(site=np.resize(["N", "S", "S"], 120), sex=np.resize(["F", "M"], 120))
    kept = [name for name in table if name not in "abc"]
    table.melt(kept, var_name="model", value_name="p").to_csv(folder / "folds.csv", index=False)
    options = {"truth": "y", "score": "p", "model_column": "model", "id": "id", "fold": "part", "amount": "loss"}
    options |= {"alert_cost": 2, "choose": "profit", "rank_by": "roc_auc", "bands": "0.3,0.6", "both": "a,b"}
    options |= {"group": "site*sex", "fairness": True, "resamples": 100}
    return study_of([folder / "folds.csv"], Options.of(options))


OF_FORMAT_1, OF_FORMAT_2 = [joined, counted, classes, values], [joined, followed_up, in_folds]
STUDIES = [*OF_FORMAT_1, followed_up, in_folds]


def everything(found):
    summary = summarise(unwatched, found)
    return output.records(summary), output.all_notes(summary)
