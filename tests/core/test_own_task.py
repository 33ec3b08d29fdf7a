"""A kind of outcome and a metric that are defined outside the package need no change inside it."""

import docx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import cutline
from cutline.data.cohort import Cohort, Model
from cutline.metrics.definition import ModelMetric, Unit
from cutline.setup.columns import Role
from cutline.statistics.estimators import RatioOfSums
from cutline.statistics.intervals import POSITIVE_NUMBERS
from cutline.tasks.registry import TASKS
from cutline.tasks.task import Task
from support.tables import Results


def mean_hours_off(model):
    def terms(rows):
        ahead = (model.predictions[rows] - model.sample.truth[rows]) % 24
        return np.minimum(ahead, 24 - ahead), 1

    return RatioOfSums(model.sample, terms, POSITIVE_NUMBERS)


HOURS_OFF = ModelMetric(
    key="hours_off",
    short="Hours off",
    meaning="How far a prediction is from the true time, the shorter way round the clock.",
    formula="mean of the hours between predicted and true",
    span="0 to 12; lower is better",
    use="For a time of day.",
    limits="It does not tell early from late.",
    unit=Unit.QUANTITY,
    better=-1,
    leads=True,
    of=mean_hours_off,
)


class TimeOfDay(Task):
    key, title, predictions = "clock", "A time of day", "predicted hours"
    roles = frozenset({Role.MEASURED_OUTCOME, Role.VALUES})

    def __init__(self):
        self.metrics = {HOURS_OFF.key: HOURS_OFF}

    def cohort(self, progress, rows, columns, shown, previous):
        rows.remove_uncounted()
        truth, hours = rows.numbers(columns.truth), {model: rows.numbers(model.name) for model in shown}
        kept = rows.finish()
        sample = kept.sample(truth)
        return Cohort(kept, sample, {one.name: Model(one, sample, kept.of_kept(own)) for one, own in hours.items()})


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(TASKS, "clock", TimeOfDay())


def times(n=600, seed=0):
    random = np.random.default_rng(seed)
    y = random.uniform(0, 24, n)
    models = {name: (y + random.normal(0, noise, n)) % 24 for name, noise in (("a", 2), ("b", 2.4))}
    return pd.DataFrame({"y": y, **models, "ward": random.choice(["East", "West"], n)})


OPTIONS = {"task": "clock", "predicted": ["a", "b"]}


def by_numpy(table, model):
    """Each case's error, as the angle between two hands of a 24-hour clock."""
    return np.abs(np.angle(np.exp(2j * np.pi * (table[model] - table.y).to_numpy() / 24))) * 24 / (2 * np.pi)


def assert_is_the_mean_of(found, terms):
    low, high = stats.t.interval(0.95, len(terms) - 1, terms.mean(), stats.sem(terms))
    assert found.value == pytest.approx(terms.mean())
    assert (found.low, found.high) == pytest.approx((low, high), abs=0.1 * (high - low))


def assert_describes(results, table, group=None):
    for model in "ab":
        assert results("n", model, group=group).value == len(table)
        assert_is_the_mean_of(results("hours_off", model, group=group), by_numpy(table, model))
    assert_is_the_mean_of(results("hours_off", "b", "a", group), by_numpy(table, "b") - by_numpy(table, "a"))


def test_it_gets_estimates_intervals_and_a_verdict():
    table = times()
    results = Results(table.assign(a=table.a.mask(table.index < 7)), **OPTIONS)
    assert_describes(results, table[7:])
    assert results("n_excluded", "a").value == 7
    paired = stats.ttest_rel(by_numpy(table[7:], "b"), by_numpy(table[7:], "a"))
    assert stats.norm.isf(results("hours_off", "b", "a").p / 2) == pytest.approx(paired.statistic, rel=0.1)
    assert "b does worse than a" in results.notes


def test_it_gets_subgroups():
    table = times()
    results = Results(table, **OPTIONS, group="ward")
    for ward in ("East", "West"):
        assert_describes(results, table[table.ward == ward], ward)


def test_it_gets_held_out_rows():
    table = times()
    results = Results(table, **OPTIONS, split="ward=West")
    assert_describes(results, table[table.ward == "East"])
    assert_describes(results, table[table.ward == "West"], "validation set")


def test_it_gets_new_data():
    table, new = times(), times(300, seed=1)
    results = Results(table, **OPTIONS, validate=new)
    assert_describes(results, table)
    assert_describes(results, new, "validation set")


def test_it_gets_a_report(tmp_path):
    table, new = times(), times(300, seed=1)
    for name in ("report.docx", "report.pdf"):
        cutline.report(table, tmp_path / name, truth="y", **OPTIONS, group="ward", validate=new)
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")

    document = docx.Document(tmp_path / "report.docx")
    rows = [[cell.text for cell in row.cells] for sheet in document.tables for row in sheet.rows]

    def is_printed(label, *means):
        cells = ([cell.split()[0] for cell in row[1:] if cell] for row in rows if row[0].startswith(label))
        return any({f"{mean:.2f}" for mean in means} <= set(own) for own in cells)

    for cases in (table, new):
        assert is_printed("Hours off", by_numpy(cases, "a").mean(), by_numpy(cases, "b").mean())
    for ward in ("East", "West"):
        assert all(is_printed(ward, by_numpy(table[table.ward == ward], model).mean()) for model in "ab")
    assert "b does worse than a" in " ".join(paragraph.text for paragraph in document.paragraphs)
