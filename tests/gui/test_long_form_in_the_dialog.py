"""Long form and folders, from a drop to their models."""

import pytest
from sklearn.metrics import roc_auc_score

from cutline.reading.source import Source
from cutline.work import Work
from cutline_gui.dialogs.columns.draft import Draft
from support.driver import choose, click, drop, find
from support.long_form import as_written_by, aucs, long_table

LONG = long_table()


def aucs_in(dataset, columns):
    truth = dataset.labels[columns.truth]
    is_positive = truth.codes == truth.names.index("yes")
    return {model.name: roc_auc_score(is_positive, dataset.numbers[model.name].values) for model in columns.models}


@pytest.mark.parametrize("tool", ["tidymodels", "caret", "mlr3", "PyCaret"])
def test_each_tool_is_proposed_whole(tool, tmp_path):
    as_written_by(tool, LONG).to_csv(tmp_path / "table.csv", index=False)
    outcome = Draft([Source(tmp_path / "table.csv")], None, None).work_out(Work())
    assert outcome.problem is None
    assert len(outcome.columns.folding) == 2
    assert (outcome.cohort.sample.n, outcome.cohort.sample.clusters) == (120, 60)
    assert list(outcome.cohort.models) == list(aucs(LONG))
    if tool == "PyCaret":
        assert [outcome.columns.labels_beside(model) for model in outcome.columns.models] == [
            f"{name}: prediction_label" for name in aucs(LONG)
        ]
    else:
        assert aucs_in(outcome.dataset, outcome.columns) == pytest.approx(aucs(LONG))


def test_the_answer_can_be_changed_and_rows_paired_by_order(offer, wait_for):
    dialog = offer(LONG[LONG.rep == 1][["model", "truth", "risk"]])
    assert "pair them by their order" in dialog.outcome.problem.cause
    click(find(dialog, "pair_by_order"))
    assert list(wait_for().outcome.cohort.models) == ["knn", "lda", "rf"]
    choose(find(dialog, "model_column"), "(no column)")
    assert list(wait_for().outcome.cohort.models) == ["risk"]
    assert "All rows count for one model" in find(dialog, "summary").text()


def test_a_folder_opens_with_one_confirmation(window, confirm, wait_for, tmp_path):
    (folder := tmp_path / "runs").mkdir()
    for name, rows in LONG.groupby("model"):
        rows.drop(columns="model").to_csv(folder / f"{name}.csv", index=False)
    drop(window, folder)
    confirm()
    study = window.session.state.study
    assert aucs_in(study.cohort.dataset, study.setup.columns) == pytest.approx(aucs(LONG))
    window.session.opener.edit_columns()
    assert list(wait_for().outcome.cohort.models) == ["knn", "lda", "rf"]
