"""Repeated cross-validation of three models, under the column names of several tools."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score


def long_table(cases=60, repeats=2, folds=3):
    random = np.random.default_rng(4)
    y = random.permutation(np.arange(cases) % 3 == 0)
    parts = []
    for repeat in range(1, repeats + 1):
        fold = random.permutation(cases) % folds + 1
        for model, strength in (("knn", 0.5), ("lda", 1), ("rf", 2)):
            risk = (1 / (1 + np.exp(1 - strength * y - random.normal(size=cases)))).round(5)
            columns = {"case": np.arange(1, cases + 1), "truth": np.where(y, "yes", "no"), "risk": risk}
            parts.append(pd.DataFrame({"model": model, "rep": repeat, "fold": fold, **columns}))
    return pd.concat(parts).sort_values(["model", "rep", "fold"], kind="stable", ignore_index=True)


def aucs(table):
    return {name: roc_auc_score(rows.truth == "yes", rows.risk) for name, rows in table.groupby("model")}


def as_written_by(tool, t):
    label = np.where(t.risk > 0.5, "yes", "no")
    fold, rep = "Fold" + t.fold.astype(str), t.rep.astype(str)
    columns = {
        "tidymodels": {".pred_class": label, ".pred_no": 1 - t.risk, ".pred_yes": t.risk, "id": "Repeat" + rep}
        | {"id2": fold, ".row": t.case, "truth": t.truth, ".config": t.model},
        "caret": {"pred": label, "obs": t.truth, "no": 1 - t.risk, "yes": t.risk, "rowIndex": t.case}
        | {"kernel": t.model, "Resample": fold + ".Rep" + rep},
        "mlr3": {"learner_id": t.model, "iteration": (t.rep - 1) * t.fold.max() + t.fold, "row_ids": t.case}
        | {"truth": t.truth, "response": label, "prob.yes": t.risk, "prob.no": 1 - t.risk},
        "PyCaret": {"model": t.model, "id": t.case, "rep": t.rep, "fold": t.fold, "target": t.truth}
        | {"prediction_label": label, "prediction_score": np.maximum(t.risk, 1 - t.risk)},
    }
    return pd.DataFrame(columns[tool]).round(5)
