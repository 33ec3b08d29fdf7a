"""Tables whose plain reading is wrong. Each comes with its command-line options, and the results that are true."""

import numpy as np
import openpyxl
import pandas as pd
from sklearn.metrics import roc_auc_score

from support.tables import counted_by_hand, graded, study


def non_detects():
    table = study(120, strengths=(2,), risks=False, places=1)
    cycles = (30 - table.a / 3).round(1)
    truth = counted_by_hand(table.y, cycles, 30, lower=True) | {"roc_auc": roc_auc_score(table.y, -cycles.clip(0, 32))}
    shown = pd.DataFrame({"y": table.y, "Ct": cycles.astype(str).where(cycles < 32, "Undetermined")})
    return shown, ["--score", "Ct", "--lower-is-positive", "Ct", "--threshold", "30"], truth


def missing_code():
    table = study(80, strengths=(2,), places=3)
    truth = counted_by_hand(table.y[5:], table.a[5:], 0.5)
    return table.assign(a=table.a.where(table.index >= 5, 999)), ["--score", "a"], truth


def ignored_class():
    table = graded(150, classes=("0", "1", "2"))[["y", "b"]].rename(columns={"b": "pred"})
    truth = {"accuracy": (table.y == table.pred)[30:].mean(), "n": 120}
    return (
        table.assign(y=table.y.where(table.index >= 30, "-100")),
        ["--task", "multiclass", "--predicted", "pred"],
        truth,
    )


def genotypes():
    table = graded(90, classes=("AA", "Aa", "aa"))[["y", "b"]].rename(columns={"b": "pred"})
    options = ["--task", "multiclass", "--predicted", "pred", "--as-is", "pred"]
    return table, options, {"accuracy": (table.y == table.pred).mean()}


def classes_from_zero():
    table = graded(150, classes=("1", "2", "3"))
    shown = pd.DataFrame({"y": table.y, "pred": table.b.astype(int) - 1})
    return shown, ["--task", "multiclass", "--predicted", "pred"], {"accuracy": (table.y == table.b).mean()}


def confidence():
    table = study(120, strengths=(2,), places=4)
    shown = pd.DataFrame({"y": table.y, "prediction_label": (table.a >= 0.5).astype(int)})
    shown["prediction_score"] = np.maximum(table.a, 1 - table.a).round(4)
    truth = counted_by_hand(table.y, table.a, 0.5) | {"roc_auc": roc_auc_score(table.y, table.a)}
    return shown, ["--score", "prediction_score"], truth | {"brier": ((table.y - table.a) ** 2).mean()}


def repeated_ids():
    once = study(40, strengths=(2,)).assign(patient_id=range(40))
    return pd.concat([once] * 3), ["--score", "a"], {"n": 120}


def counted_rows():
    table = pd.DataFrame({"y": [1, 0] * 3, "score": [0.2, 0.2, 0.5, 0.5, 0.8, 0.8], "n": [3, 90, 11, 20, 40, 6]})
    return table, ["--score", "score"], {"tp": 51, "fp": 26, "fn": 3, "tn": 90}


def only_positives_verified():
    table = study(400, strengths=(1.5,))
    verified = (table.a >= 0.5) | (table.index % 8 == 0)
    truth = counted_by_hand(table.y[verified], table.a[verified], 0.5)
    return table.assign(y=table.y.where(verified)), ["--score", "a"], truth


ALL = [
    *(non_detects, missing_code, ignored_class, genotypes, classes_from_zero),
    *(confidence, repeated_ids, counted_rows, only_positives_verified),
]


def filtered_workbook(folder):
    table = study(50, strengths=(2,), places=3).assign(site=["North"] * 30 + ["South"] * 20)
    table.to_excel(path := folder / "filtered.xlsx", index=False)
    book = openpyxl.load_workbook(path)
    book.active.auto_filter.ref = "A1:C51"
    for row in range(32, 52):
        book.active.row_dimensions[row].hidden = True
    book.save(path)
    return table, path
