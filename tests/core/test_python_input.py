"""Arrays, Series and Arrow tables from Python; figures; and what goes to the window's process."""

import io
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import cutline
from cutline.exhibits.catalogue import named_figure, offered
from cutline.inputs import call_of
from cutline.run import study_of
from cutline.showing import receive, send
from cutline.work import Work
from support.tables import columns_for, graded, measured, study

TABLE = study(60).set_axis(range(100, 160))
Y, A, B = (TABLE[name] for name in "yab")
SHUFFLED = A.sample(frac=1, random_state=0)


def areas(*tables, **options):
    results = cutline.evaluate(*tables, metric="roc_auc", **options)
    own = results[results.versus.isna()]
    return dict(zip(own.model, own.value, strict=True))


def test_every_way_to_give_the_values_has_the_same_result():
    a, b, arrow = pytest.approx(roc_auc_score(Y, A)), pytest.approx(roc_auc_score(Y, B)), pa.table(TABLE)
    assert areas(truth=Y.tolist(), score=A.to_numpy()[:, None]) == {"score": a}
    assert areas(truth=Y, score=SHUFFLED) == areas(TABLE, truth="y", score=A) == {"a": a}
    assert areas(truth=Y, score={"one": A.tolist(), "two": B}) == {"one": a, "two": b}
    assert areas(truth=arrow["y"], score=pa.array(A)) == areas(arrow, truth="y", score=A.tolist()) == {"score": a}
    assert areas(TABLE[["y"]], truth="y", score=SHUFFLED) == {"a": a}
    for table in (arrow, arrow.to_reader(), dict(TABLE), {name: TABLE[name].tolist() for name in TABLE}):
        assert areas(table, truth="y", score=TABLE.columns[1:]) == {"a": a, "b": b}
    assert areas(truth=Y, score=[A, B]) == areas(truth=Y, score=TABLE[["a", "b"]]) == {"a": a, "b": b}
    assert areas(truth=Y, score=A, weight=B.to_numpy()) == {"a": pytest.approx(roc_auc_score(Y, A, sample_weight=B))}
    notes = cutline.evaluate(truth=Y[SHUFFLED.index], score=SHUFFLED.to_numpy(), metric="n").attrs["notes"]
    assert any("paired by position" in note for note in notes)


def test_class_scores_as_scikit_learn_gives_them():
    table = graded(80)
    classes = sorted(set(table.y))
    chances = table[columns_for(classes)].to_numpy()
    for given in (chances, pd.DataFrame(chances, columns=classes).iloc[:, ::-1], {"forest": chances}):
        results = cutline.evaluate(truth=table.y, class_scores=given, task="multiclass", metric="log_loss")
        assert results.value[0] == pytest.approx(log_loss(table.y, chances))
    assert results.model[0] == "forest"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"score": A[:50].to_numpy()}, "truth has 60, but score has 50"),
        ({"score": np.c_[A, B]}, r"shape \(60, 2\).*\[:, 1\]"),
        ({"score": A.reset_index(drop=True)}, "labels that only one of them has"),
        ({"score": SHUFFLED, "weight": B.to_numpy()}, "weight has none"),
        ({"score": A.set_axis([1] * 60)}, "a label repeats"),
        ({"truth": Y.set_axis(SHUFFLED.index - 100), "score": pd.Series(A.to_numpy())}, "may be positions"),
        ({"score": 0.5}, "not float"),
        ({"score": "a"}, "there is no table"),
        ({"scores": A}, "Did you mean score"),
        ({"class_scores": np.c_[A, A, B], "task": "multiclass"}, "3 columns, and truth 2 classes"),
        ({"table": A.to_numpy()}, "not ndarray"),
    ],
)
def test_wrong_input_names_its_cause(options, cause):
    for function in (cutline.evaluate, cutline.show):
        with pytest.raises(cutline.CutlineError, match=cause):
            function(**{"truth": Y} | options)


def test_the_typed_keywords_are_those_of_the_options():
    script = runpy.run_path(str(Path(__file__).parents[2] / "packaging" / "build_keywords.py"))
    assert script["TARGET"].read_text("utf-8") == script["source"](), "Run python packaging/build_keywords.py"


def test_a_figure_is_matplotlibs_and_shows_the_data():
    figure = cutline.figure("roc", truth=Y, score=A, width=127, name={"a": "Forest"})
    assert any("Forest" in text.get_text() for text in figure.legends[0].get_texts())
    assert figure.get_figwidth() == pytest.approx(5)
    drawn = [np.trapezoid(line.get_ydata(), line.get_xdata()) for line in figure.axes[0].lines]
    assert pytest.approx(roc_auc_score(Y, A)) in drawn
    with pytest.raises(cutline.CutlineError, match="needs scores that are risks.*apply: roc, pr, matrix"):
        cutline.figure("calibration", truth=Y, score=10 * A)
    with pytest.raises(cutline.CutlineError, match='no figure "roc".*agreement'):
        cutline.figure("roc", measured(30), task="regression", truth="y", predicted="a")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (TABLE.assign(t=np.arange(1, 61), g=["u", "v"] * 30), {"score": ["a", "b"], "time": "t", "horizon": 40}),
        (graded(60).assign(g=["u", "v"] * 30), {"task": "multiclass", "predicted": "b"}),
        (measured(60).assign(g=["u", "v"] * 30), {"task": "regression", "predicted": ["a", "b"], "limit": 30}),
    ],
)
def test_every_figure_that_applies_can_be_made(table, options):
    found = study_of(*call_of(table, None, {"truth": "y", "group": "g", "resamples": 0} | options))
    names = offered(found)
    assert {"matrix", "models", "subgroups"} <= set(names)
    assert all(named_figure(found, name, Work()).marks for name in names)


def test_the_window_gets_the_same_data():
    mixed = TABLE.assign(a=["ND", *A[1:]], b=B.astype(np.float32)).rename_axis("case")
    call = call_of(mixed, mixed[:40], {"truth": "y", "score": ["a", "b"], "lowest": "ND", "baseline": True})
    send(pipe := io.BytesIO(), *call)
    sent, got = study_of(*call), study_of(*receive(io.BytesIO(pipe.getvalue())))
    assert got.setup == sent.setup
    assert len(got.new_files.tables[0].head) == 40
    assert list(got.cohort.dataset.files.columns) == ["case", "y", "a", "b"]
    for name in "ab":
        np.testing.assert_array_equal(got.models[name].predictions, sent.models[name].predictions, strict=True)


def test_class_columns_that_count_down_are_named_and_not_taken_as_sorted():
    truth = np.arange(60) % 3
    chances = pd.DataFrame(0.1 + 0.7 * np.eye(3)[truth]).iloc[:, ::-1]
    results = cutline.evaluate(truth=truth, class_scores=chances, task="multiclass", metric="accuracy")
    assert list(results.value) == [1]
