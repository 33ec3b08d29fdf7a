"""The stored projects use every key of the format, so that no change to one goes unnoticed."""

import dataclasses
import zipfile
from pathlib import Path

import msgspec
import numpy as np
import pandas as pd
import pytest

from cutline.options import Options
from cutline.progress import unwatched
from cutline.project import schema
from cutline.run import study_of
from cutline.setup.composition import Cautions, Composition
from cutline.setup.conditions import Condition
from cutline.setup.grouping import Grouping
from cutline.setup.styles import AxisStyle, FigureStyle, Panel, Styles
from cutline.study.opening import analyse
from support.followed import dated, followed
from support.projects import everything
from support.tables import measured, spread_over_rows, study

FIXTURES = Path(__file__).parent / "projects"


def fitted(folder):
    """Nine models, most of them added; reweighing, names, two groupings, a column read in two ways, a caution."""
    table = study(90, strengths=(2, 1, 0.5), places=2).assign(b=lambda t: 1 + 100 * t.b)
    table = table.assign(y=np.where(table.y, np.resize(["ill", "dead"], 90), "well"))
    table = table.assign(stage=np.resize(["01", "02", "03"], 90), dose=np.resize(["ND", "5", "10", "20", ">40"], 90))
    table = spread_over_rows(table)
    pd.concat([table, table[:1].assign(a=0.9)]).to_csv(folder / "fitted.csv", index=False)
    options = {"truth": "y", "positive": ["ill", "dead"], "negative": "well", "score": ["a", "b", "c"]}
    options |= {"combine": ["a,b", "a,c"], "log": "b", "either": "a,b", "recalibrate": "b", "not_risk": "c"}
    options |= {"recalibrate_intercept": "a", "both": "a,c", "name": {"a or b": "Screen"}, "unit": {"b": "ng/mL"}}
    options |= {"class_name": {"ill": "Diseased"}, "prevalence": "10%", "reweigh": True, "weak_spots": True}
    options |= {"group": "stage", "reference_group": "02", "group_metric": "npv", "where": ["stage>=2", "dose!=5"]}
    options |= {"lowest": "dose=ND", "relabel": "stage=03=late", "resamples": 0, "beta": 2, "cost_ratio": 3}
    options |= {"confidence": 0.9, "proportion_interval": "exact", "id": "record_id"}
    made = study_of([folder / "fitted.csv"], Options.of(options))
    low_dose = Grouping(conditions=(Condition("dose", "<", "15"),))
    x, y = AxisStyle("False alarms", low=0.01, log=True), AxisStyle(label="Found")
    joined = (Panel("models", "b", "f1"),)
    roc = FigureStyle("", x, y, (), "below", "full", joined, columns=1, width=120, height=150)
    made = made.changed(
        groupings=(*made.setup.groupings, low_dose),
        hidden=frozenset({"a and c"}),
        colours=("b", "", "a"),
        leading=("npv",),
        styles=Styles("DejaVu Sans", dpi=300, figures={"ROC curve": roc}),
        composition=Composition(cautions=Cautions.FIRST),
    )
    return analyse(unwatched, made.cohort.dataset.files, made.setup).viewed(active="b", band=False, grouping=1)


def between_dates(folder):
    """Follow-up between two dates, a chance of survival, another horizon in view, and rows held out by date."""
    table = dated(followed(120), "%d/%m/%Y").assign(alive=lambda t: 1 - t.risk).drop(columns="risk")
    table.to_csv(folder / "dates.csv", index=False, sep=";", decimal=",")
    options = {"truth": "event", "score": "alive", "survival": "alive", "start": "entry", "time": "last_seen"}
    options |= {"time_unit": "years", "horizon": 3, "risk_horizon": 2, "split": "entry>=2010-08-01", "resamples": 0}
    options |= {"separator": "semicolon", "decimal": ",", "encoding": "utf-8", "header_row": 1}
    return study_of([folder / "dates.csv"], Options.of(options))


def repeated(folder):
    """Measured values from repeated cross-validation, with a file for each model, and their agreement as ratios."""
    rounds = [measured(40, seed=0).assign(id=range(40), part=(np.arange(40) + at) % 4, round=at) for at in (1, 2)]
    table = pd.concat(rounds).assign(a=lambda t: t.a + t["round"] / 2)
    for name in "ab":
        table[["id", "round", "part", "y"]].assign(p=table[name]).to_csv(folder / f"{name}.csv", index=False)
    options = {"task": "regression", "truth": "y", "predicted": "p", "id": "id", "fold": "part", "repeat": "round"}
    options |= {"agreement_ratios": True, "unit": {"y": "mg/L"}, "resamples": 0}
    return study_of([folder / "a.csv", folder / "b.csv"], Options.of(options)).viewed(bland_altman=True, log_axes=True)


def in_row_order(folder):
    """A workbook in long form whose models each have a column for every class, and are paired by their order."""
    random, classes = np.random.default_rng(0), ["x", "y", "z"]
    truth, chances = np.resize(classes, 30), random.dirichlet(np.ones(3), 60).round(3)
    table = pd.DataFrame(chances, columns=[f"p_{name}" for name in classes])
    table = table.assign(kind=np.tile(truth, 2), learner=np.repeat(["tree", "net"], 30))
    table.to_excel(folder / "classes.xlsx", sheet_name="Runs", index=False)
    options = {"task": "multiclass", "truth": "kind", "class_scores": "p_x,p_y,p_z", "model_column": "learner"}
    options |= {"by_row_order": True, "sheet": "Runs", "resamples": 0}
    return study_of([folder / "classes.xlsx"], Options.of(options))


STUDIES = [fitted, between_dates, repeated, in_row_order]


@pytest.mark.parametrize("make", STUDIES)
def test_a_stored_project_opens_whole(tmp_path, make):
    """Never make these files anew once the format is released."""
    stored, fresh = study_of([FIXTURES / f"version2_{make.__name__}.cutline"], Options()), make(tmp_path)
    assert (stored.setup, stored.view) == (fresh.setup, fresh.view)
    # A project holds no other columns to search.
    found, wanted = (everything(own.changed(weak_spots=False))[0] for own in (stored, fresh))
    for one, other in zip(found, wanted, strict=True):
        assert one == pytest.approx(other)


def keys_in(value):
    """Each key within a stored value, and whether it has anything but its default."""
    if isinstance(value, msgspec.Struct) or dataclasses.is_dataclass(value):
        is_struct = isinstance(value, msgspec.Struct)
        for field in msgspec.structs.fields(value) if is_struct else dataclasses.fields(value):
            default = field.default_factory() if callable(field.default_factory) else field.default
            own = getattr(value, field.name)
            yield f"{type(value).__name__}.{field.name}", own is not None and own != default
            yield from keys_in(own)
    elif isinstance(value, dict | list | tuple):
        for own in value.values() if isinstance(value, dict) else value:
            yield from keys_in(own)


def test_every_key_has_a_value_of_its_own_in_some_stored_project():
    keys = []
    for path in FIXTURES.glob("*.cutline"):
        with zipfile.ZipFile(path) as archive:
            keys += keys_in(schema.decode_any_version(archive.read("project.json"), schema.Manifest))
    unused = {key for key, _ in keys} - {key for key, is_used in keys if is_used}
    assert unused == {"Split.held_out"}  # only the study of the held-out rows has that
