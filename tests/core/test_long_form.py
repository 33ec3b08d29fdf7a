"""Long form and a file for each model, against the same numbers worked out for each model's own rows."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.errors import CutlineError
from cutline.options import Options
from cutline.progress import unwatched
from cutline.project.recovery import record, recorded
from cutline.project.reopening import reloaded
from cutline.project.restoring import restored
from cutline.run import study_of
from support.long_form import as_written_by, aucs, long_table
from support.projects import save_project

LONG = long_table()
ONCE = LONG[LONG.rep == 1].drop(columns=["rep", "fold"]).reset_index(drop=True)
PLAIN = {"truth": "truth", "score": "risk"}
PAIRED = PLAIN | {"id": "case", "model_column": "model"}
TOOLS = {
    "tidymodels": {"truth": "truth", "score": ".pred_yes", "id": ".row", "model_column": ".config"}
    | {"repeat": "id", "fold": "id2"},
    "caret": {"truth": "obs", "score": "yes", "id": "rowIndex", "model_column": "kernel", "fold": "Resample"},
    "mlr3": {"truth": "truth", "score": "prob.yes", "id": "row_ids", "model_column": "learner_id", "fold": "iteration"},
    "PyCaret": {"truth": "target", "score": "prediction_score", "id": "id", "model_column": "model"}
    | {"repeat": "rep", "fold": "fold", "score_for": "prediction_score=prediction_label"},
}


def values(table, metric="roc_auc", **options):
    results = cutline.evaluate(table, metric=metric, resamples=0, **options)
    own = results[results.group.isna() & results.versus.isna()]
    return dict(zip(own.model, own.value, strict=True))


@pytest.mark.parametrize("tool", TOOLS)
def test_each_tool_gives_the_results_of_the_wide_table(tool):
    wide = LONG.pivot_table("risk", ["case", "rep", "fold", "truth"], "model").reset_index()
    options = {"metric": "roc_auc", "resamples": 0}
    expected = cutline.evaluate(
        wide, truth="truth", score=[*aucs(LONG)], id="case", repeat="rep", fold="fold", **options
    )
    table = as_written_by(tool, LONG).sample(frac=1, random_state=0)
    found = cutline.evaluate(table, **TOOLS[tool], **options)
    assert list(found.model) == list(expected.model)
    for column in ("value", "low", "high"):
        assert list(found[column].fillna(-9)) == pytest.approx(list(expected[column].fillna(-9)))


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("given", [(), ("id",), ("id", "fold")])
def test_models_are_never_pooled(tool, given):
    options = {name: value for name, value in TOOLS[tool].items() if name in ("truth", "score", "score_for", *given)}
    with pytest.raises(CutlineError, match=f"--model-column {TOOLS[tool]['model_column']}"):
        values(as_written_by(tool, LONG), **options)


def test_a_confidence_is_not_taken_for_a_score():
    options = {name: value for name, value in TOOLS["PyCaret"].items() if name != "score_for"}
    with pytest.raises(CutlineError, match="--score-for knn=prediction_label"):
        values(as_written_by("PyCaret", LONG), **options)
    found = values(as_written_by("PyCaret", LONG), **options, score_for="knn=prediction_label")
    assert found == pytest.approx(aucs(LONG))


def test_without_an_id_rows_are_paired_only_on_request():
    table = ONCE.drop(columns="case")
    with pytest.raises(CutlineError, match="--model-column model"):
        values(table, **PLAIN)
    with pytest.raises(CutlineError, match="--by-row-order"):
        values(table, **PLAIN, model_column="model")
    assert values(table, **PLAIN, model_column="model", by_row_order=True) == pytest.approx(aucs(ONCE))
    with pytest.raises(CutlineError, match='"truth" differs'):
        values(table.sample(frac=1, random_state=1), **PLAIN, model_column="model", by_row_order=True)
    assert values(table, "n", **PLAIN, as_is="model") == {"risk": 180}


def test_visits_are_no_models_and_repeats_are_asked_about():
    assert values(ONCE.rename(columns={"model": "visit"}), "n", **PLAIN, id="case") == {"risk": 180}
    with pytest.raises(CutlineError, match="--repeat rep --fold fold"):
        values(LONG[LONG.model == "rf"], **PLAIN, id="case")


def test_faults_are_reported_by_name():
    lacking = ONCE.drop([61, 62])
    results = cutline.evaluate(lacking, metric="n", **PAIRED)
    assert set(results.value) == {58}
    assert '"lda" lacks 2' in str(results.attrs["notes"])
    with pytest.raises(CutlineError, match=r'"lda" has a case twice .* row 62 and row 181'):
        values(pd.concat([ONCE, ONCE.iloc[[61]]]), **PAIRED)
    wrong = ONCE.assign(truth=ONCE.truth.mask(ONCE.index == 60, "maybe"))
    with pytest.raises(CutlineError, match=r'in row 1 and "maybe" in row 61'):
        values(wrong, **PAIRED)


def in_order(order, kind=int):
    """Three models' rows for 120 cases, with the models out of their natural order."""
    table = long_table(120, repeats=1).drop(columns=["rep", "fold"]).astype({"case": kind})
    table = table.sort_values(["model", "case"], ascending=[False, True], ignore_index=True)
    place = {
        "blocks": table.index,
        "turns": table.index % 120,
        "two rounds of blocks": table.index % 120 // 60,
        "one block reversed": np.where(table.model == "lda", 359 - table.index, table.index),
        "one turn swapped": table.index % 120 - 0.5 * (table.index == 300),
        "shuffled": np.random.default_rng(0).permutation(360),
    }[order]
    return table.iloc[np.argsort(place, kind="stable")].reset_index(drop=True)


@pytest.mark.parametrize("kind", [int, str])
@pytest.mark.parametrize(
    "order", ["blocks", "turns", "two rounds of blocks", "one block reversed", "one turn swapped", "shuffled"]
)
def test_the_order_of_the_rows_changes_nothing(order, kind):
    table = in_order(order, kind)
    assert values(table, **PAIRED) == pytest.approx(aucs(table))


@pytest.mark.parametrize("kind", [int, str])
@pytest.mark.parametrize(("order", "rows"), [("blocks", (3, 6, 123)), ("turns", (7, 16, 8))])
def test_faults_in_a_regular_order_are_reported_by_row(order, rows, kind):
    table, (third, sixth, partner) = in_order(order, kind), rows
    with pytest.raises(CutlineError, match=rf'"rf" has a case twice .* row {third} and row {sixth}\.'):
        values(table.replace({"case": {table.case[sixth - 1]: table.case[third - 1]}}), **PAIRED)
    with pytest.raises(CutlineError, match=rf'"case" is blank in row {sixth},'):
        values(table.assign(case=table.case.astype(str).mask(table.case == table.case[sixth - 1], "")), **PAIRED)
    with pytest.raises(CutlineError, match=rf'rows of 1 case, .* in row {third} and "maybe" in row {partner}\.'):
        values(table.assign(truth=table.truth.mask(table.index == partner - 1, "maybe")), **PAIRED)


def test_models_with_other_folds_are_refused():
    table = LONG[LONG.rep == 1].drop(columns="rep")
    with pytest.raises(CutlineError, match='"fold" differs'):
        values(table.assign(fold=table.fold.mask(table.model == "rf", table.case % 3 + 1)), **PAIRED, fold="fold")


@pytest.mark.parametrize("in_files", [False, True])
def test_a_project_and_the_crash_record_keep_the_shape(tmp_path, in_files):
    table, options = as_written_by("caret", LONG), TOOLS["caret"] | ({"model_column": None} if in_files else {})
    for name, rows in table.groupby("kernel") if in_files else [("all", table)]:
        rows.to_csv(tmp_path / f"{name}.csv", index=False)
    study = study_of([tmp_path], Options.of(options))
    save_project(unwatched, study, project := tmp_path / "study.cutline")
    assert values(project) == pytest.approx(aucs(LONG))
    saved = study_of([project], Options())
    (crash := tmp_path / "crash").write_bytes(record(study, None, None))
    for again in (
        reloaded(unwatched, saved, [table.source for table in saved.tables]),
        restored(unwatched, recorded(crash), {}, "").study,
    ):
        assert again.setup.columns == study.setup.columns
        assert np.array_equal(again.cohort.dataset.numbers["rf"].values, study.cohort.dataset.numbers["rf"].values)
    assert not restored(unwatched, recorded(crash), {}, "").differences


def test_values_labels_and_class_probabilities():
    table = ONCE.assign(size=ONCE.case / 60, label=np.where(ONCE.risk > 0.4, "yes", "no"), p_yes=ONCE.risk)
    table = table.assign(p_no=1 - table.risk)
    keys = {"id": "case", "model_column": "model"}
    errors = (table["size"] - table.risk).abs().groupby(table.model).mean().to_dict()
    assert values(table, "mae", task="regression", truth="size", predicted="risk", **keys) == pytest.approx(errors)
    right = (table.label == table.truth).groupby(table.model).mean().to_dict()
    assert values(table, "accuracy", truth="truth", predicted="label", **keys) == pytest.approx(right)
    right = ((table.risk > 0.5) == (table.truth == "yes")).groupby(table.model).mean().to_dict()
    found = values(table, "accuracy", task="multiclass", truth="truth", class_scores="p_no,p_yes", **keys)
    assert found == pytest.approx(right)


def test_a_folder_has_a_model_in_each_file_and_can_be_reloaded(tmp_path):
    for name, rows in LONG.groupby("model"):
        rows.drop(columns="model").sample(frac=1, random_state=len(name)).to_csv(tmp_path / f"{name}.csv", index=False)
    options = PLAIN | {"id": "case", "repeat": "rep"}
    assert values(tmp_path, **options) == pytest.approx(aucs(LONG))
    study = study_of([tmp_path], Options.of(options))
    assert [path.stem for path in study.source_paths] == ["knn", "lda", "rf"]
    pd.read_csv(tmp_path / "rf.csv").iloc[3:].to_csv(tmp_path / "rf.csv", index=False)
    assert reloaded(unwatched, study, [table.source for table in study.tables]).cohort.sample.n == 117
    for name in ("knn", "lda"):
        (tmp_path / f"{name}.csv").rename(tmp_path / f"part-{name}.csv")
    with pytest.raises(CutlineError, match="a table in parts"):
        values(tmp_path, **options)


def test_files_with_other_cases_are_no_models():
    rows = ONCE[ONCE.model == "rf"]
    with pytest.raises(CutlineError, match="have different cases"):
        values([rows[:30], rows[30:]], **PLAIN, id="case")


def test_a_join_goes_by_id_and_repeat():
    first, added = LONG[LONG.model == "knn"], LONG[LONG.model == "rf"].rename(columns={"risk": "rf"})
    tables = [first, added[["case", "rep", "rf"]].sample(frac=1, random_state=0)]
    found = values(tables, truth="truth", score=["risk", "rf"], id="case", repeat="rep")
    assert found == pytest.approx({"risk": aucs(LONG)["knn"], "rf": aucs(LONG)["rf"]})


def test_new_data_take_the_same_shape():
    new = LONG[LONG.rep == 2].drop(columns=["rep", "fold"])
    results = cutline.evaluate(ONCE, validate=new, metric="roc_auc", resamples=0, **PAIRED)
    there = results[results.group.notna() & results.versus.isna()]
    assert dict(zip(there.model, there.value, strict=True)) == pytest.approx(aucs(new))


@pytest.mark.parametrize("pairing", [{"id": "case"}, {"by_row_order": True}])
@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_a_damaged_name_of_a_model_is_refused_with_its_row(tmp_path, kind, pairing):
    table, path = ONCE.assign(model=ONCE.model.mask(ONCE.index == 7, "QQQQ")), tmp_path / f"t.{kind}"
    if kind == "csv":
        table.to_csv(path, index=False)
    else:
        table.to_parquet(path, compression=None)
    path.write_bytes(path.read_bytes().replace(b"QQQQ", b"Q\xffQQ"))
    with pytest.raises(CutlineError, match=rf'"Q.+QQ" has only 1 row \(row {9 if kind == "csv" else 8}\)'):
        values(path, **PLAIN, model_column="model", **pairing)
