"""The rule as SQL and JSON, requirements, new data for a project, and the short table."""

import json
import sqlite3
from contextlib import closing

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline import cli
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.tasks.binary.decisions import rules_of
from cutline.tasks.binary.zones import zones_of
from support.long_form import long_table
from support.projects import save_project
from support.tables import Results, columns_for, counted_by_hand, graded, study

T = study(80, places=1)
ODD = 'it\'s "a"; DROP TABLE t --'
GRADES = ["low", "doc's", "Élevé"]
LABELS = np.where(T.b > 0.4, "yes", "no")


def with_cells(*cells):
    return T.assign(a=[*cells, *(10 * T.a[len(cells) :]).round().astype(str)])


RULES = {
    "missing": (T.assign(a=T.a.mask(T.index < 5)), {"threshold": 0.3, "rule_out": 0.2, "rule_in": 0.6}),
    "odd name": (study(80).rename(columns={"a": ODD}), {"score": ODD, "choose": "youden"}),
    "renamed": (T, {"name": {"a": "Forest"}}),
    "lower": (T, {"lower_is_positive": "a", "threshold": 0.3, "rule_out": 0.6, "rule_in": 0.2}),
    "32 bits": (T.astype({"a": np.float32}), {"threshold": 0.7}),
    "32 bits, lower": (T.astype({"a": np.float32}), {"threshold": 0.3, "lower_is_positive": "a"}),
    "grades": (
        T.assign(a=[None, *np.array(GRADES)[np.digitize(T.a[1:], [0.3, 0.6])]]),
        {"grades": {"a": GRADES}, "threshold": 2, "rule_out": 2, "rule_in": 3},
    ),
    "labels": (T.assign(a=LABELS), {"score": None, "predicted": "a"}),
    "non-detects": (
        with_cells("ND", "nd ", "over", "<2", ">9", "999", "NA", "lost"),
        {"lowest": "ND", "highest": "over", "missing": [999, "lost"], "threshold": 4},
    ),
    "confidence": (
        T.assign(a=np.maximum(T.b, 1 - T.b) * 100, label=LABELS),
        {"score_for": "a=label", "threshold": 0.3},
    ),
    "survival": (
        T.assign(a=1 - T.a, t=np.where(T.y, 1, 9)),
        {"survival": "a", "time": "t", "horizon": 5, "threshold": 0.7},
    ),
    "percent of survival": (
        T.assign(a=(100 - 100 * T.a).round(), t=np.where(T.y, 1, 9)),
        {"survival": "a", "percent": "a", "time": "t", "horizon": 5, "threshold": 0.7},
    ),
    "one class": (
        graded(80),
        {"task": "multiclass", "score": None, "class_scores": columns_for(), "positive": "severe", "threshold": 0.2},
    ),
}


@pytest.fixture(scope="module")
def duck():
    with duckdb.connect() as connection:
        yield connection


@pytest.mark.parametrize("name", RULES)
def test_the_sql_gives_the_matrix_in_two_databases(name, duck):
    table, options = RULES[name]
    found = study_of([table], Options.of({"truth": "y", "score": "a"} | options))
    query = f"SELECT y,\n{rules_of(found, 'sql')} FROM t"
    duck.register("t", table)
    with closing(sqlite3.connect(":memory:")) as lite:
        table.to_sql("t", lite)
        answers = [duck.execute(query).fetchall(), lite.execute(query).fetchall()]
    positive, matrix = options.get("positive", 1), found.active.matrix
    for rows in answers:
        cells = [(row[0] == positive, row[1]) for row in rows]
        assert [cells.count(cell) for cell in [(1, 1), (0, 1), (1, 0), (0, 0)]] == list(matrix)
        if "rule_out" in options:
            zones, named = zones_of(found, found.active.name).each, [row[2] for row in rows]
            assert [named.count(zone.key) for zone in zones] == [zone.table.matrix.flagged for zone in zones]
    (described,) = json.loads(rules_of(found, "json"))["rules"]
    assert described.get("threshold", 1) == found.active.value


def test_sql_gives_no_answer_for_nan_or_a_range_around_the_threshold(duck):
    def answers(table, threshold, values):
        sql = rules_of(study_of([table], Options.of({"truth": "y", "score": "a", "threshold": threshold})), "sql")
        return [row[0] for row in duck.execute(f"SELECT {sql} FROM (SELECT unnest({values}) AS a)").fetchall()]

    assert answers(T, 0.5, "['nan'::DOUBLE, 0.5]") == [None, 1]
    assert answers(with_cells("<2"), 4, "['<4', '<5', '>3', '> 4', 'junk']") == [0, None, None, 1, None]


@pytest.fixture
def run(tmp_path, capsys):
    T.to_csv(tmp_path / "t.csv", index=False)

    def run(*arguments):
        columns = ["--truth", "y", "--score", "a", "--score", "b"]
        return cli.main("evaluate", [str(tmp_path / "t.csv"), *columns, *arguments]), *capsys.readouterr()

    return run


def test_a_requirement_sets_the_status_after_the_results(run):
    between = (roc_auc_score(T.y, T.a) + roc_auc_score(T.y, T.b)) / 2
    status, out, said = run("--require", f"roc_auc>={between}", "--metric", "n", "--format", "json")
    assert (status, {one["metric"] for one in json.loads(out)["results"]}) == (1, {"n"})
    assert ("b has" in said, "a has" in said) == (True, False)
    assert [run("--metric", "n", "--require", f"n{sign}80")[0] for sign in (">=", "<=", ">", "<", "=")] == [
        0,
        0,
        1,
        1,
        2,
    ]
    status, _, said = run("--metric", "n", "--threshold", "2", "--require", "ppv>=0")
    assert (status, "undefined" in said) == (1, True)


def test_a_project_is_judged_on_new_data_at_its_own_threshold(tmp_path):
    found = study_of([T], Options.of({"truth": "y", "score": "a", "choose": "youden", "resamples": 0}))
    save_project(unwatched, found, path := tmp_path / "signed.cutline")
    new = study(50, seed=3)
    results = Results(path, validate=new, truth=None, resamples=0)
    assert results.matrix(group="validation set") == counted_by_hand(new.y, new.a, found.active.value)
    with pytest.raises(cutline.RequirementNotMet, match="n >= 60 in the validation set. a has 50") as failure:
        cutline.evaluate(path, validate=new, require="n>=60", metric="n")
    assert isinstance(failure.value.results, pd.DataFrame)


def test_several_models_get_a_short_table(run):
    short, whole = run()[1], run("--all")[1]
    assert len(short.splitlines()) < 35 < 100 < len(whole.splitlines())
    line = next(line for line in short.splitlines() if line.startswith("  ROC AUC"))
    assert line.split()[2::2] == [f"{roc_auc_score(T.y, T[name]):.3f}" for name in "ab"]
    assert 'Flag a case when "b" is ≥ 0.25.' in run("--threshold", "0.25", "--rule", "text")[1]


@pytest.mark.parametrize("is_saved", [False, True])
def test_the_rule_for_long_form_runs_on_the_long_table(duck, tmp_path, is_saved):
    table = long_table(repeats=1).drop(columns=["rep", "fold"])
    options = {"truth": "truth", "score": "risk", "model_column": "model", "id": "case", "threshold": 0.4}
    found = study_of([table], Options.of(options))
    if is_saved:
        save_project(unwatched, found, tmp_path / "p.cutline")
        found = study_of([tmp_path / "p.cutline"], Options.of({}))
    duck.register("t", table)
    sql = rules_of(found, "sql")
    flags = duck.execute(f"SELECT {sql} FROM t WHERE model = 'rf'").df().filter(like="rf")
    assert flags.sum().tolist() == [len(table.query("model == 'rf' and risk >= 0.4"))]
    assert 'only for the rows where "model" is "rf"' in sql
