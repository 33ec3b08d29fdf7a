import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from cutline import CutlineError
from support.tables import Results, study

TABLE = study(30).assign(id=[f"{at:03}" for at in range(30)])


def test_rows_are_paired_by_id_whatever_their_order():
    results = Results(
        [TABLE[["id", "y", "a"]], TABLE[["b", "id"]].sample(frac=1, random_state=0)], score=["a", "b"], id="id"
    )
    assert results("roc_auc", "b").value == pytest.approx(roc_auc_score(TABLE.y, TABLE.b))
    assert "30 rows matched" in results.notes


def test_unmatched_blank_and_duplicate_ids_are_left_out_and_reported():
    outcomes = pd.DataFrame({"id": ["007", "8", "9", "", "10", "11"], "y": [1, 1, 0, 0, 0, 1]})
    scores = pd.DataFrame({"id": ["7", "8", "9", "", "10", "10", " 11"], "s": [0.1, 0.9, 0.2, 0.9, 0.9, 0.1, 0.8]})
    results = Results([outcomes, scores], score="s", id="id")
    assert results.values("n", "roc_auc", "n_excluded") == (3, 1, 5)
    for fact in (
        "3 rows matched",
        '1 unmatched in table 1 ("007")',
        '1 unmatched in table 2 ("7")',
        "2 with a blank ID",
        '1 duplicate ID in table 2 ("10")',
    ):
        assert fact in results.notes


def test_ids_that_pandas_wrote_as_floats_still_match():
    floats = TABLE[["a"]].assign(id=[f"{at}.0" for at in range(30)])
    assert Results([TABLE[["y"]].assign(id=range(30)), floats], score="a", id="id")("n").value == 30


def test_row_order_is_used_only_when_asked_for():
    tables = [TABLE[["y"]], TABLE[["a"]]]
    with pytest.raises(CutlineError, match="--id.*--by-row-order"):
        Results(tables, score="a")
    assert Results(tables, score="a", by_row_order=True)("roc_auc").value == pytest.approx(
        roc_auc_score(TABLE.y, TABLE.a)
    )
    with pytest.raises(CutlineError, match="30 rows.*29"):
        Results([TABLE[["y"]], TABLE[["a"]][1:]], score="a", by_row_order=True)


def test_files_without_a_common_id_are_refused_with_examples():
    with pytest.raises(CutlineError, match='"000".*"0"'):
        Results([TABLE[["id", "y"]], TABLE[["a"]].assign(id=range(30))], score="a", id="id")


def test_columns_of_one_name_stay_apart_and_differing_outcomes_are_reported():
    second = TABLE[["id", "y"]].assign(a=TABLE.b)
    second.loc[:1, "y"] = 1 - second.y
    results = Results([TABLE[["id", "y", "a"]], second], score=["a", "a (table 2)"], id="id")
    assert results("roc_auc", "a (table 2)").value == pytest.approx(roc_auc_score(TABLE.y, TABLE.b))
    assert "in 2 of the 30 paired rows" in results.notes


@pytest.mark.parametrize("outcomes", ["y\n0\n\n1\n0\n1\n", "y\n\n0\n1\n0\n1\n"])
def test_empty_rows_in_different_places_stop_a_pairing_by_row_order(tmp_path, outcomes):
    paths = [tmp_path / "y.csv", tmp_path / "s.csv"]
    paths[0].write_text(outcomes)
    paths[1].write_text('s\n0.1\n0.5\n0.9\n""\n0.8\n')
    with pytest.raises(CutlineError, match="empty rows in different places"):
        Results(paths, score="s", by_row_order=True)


@pytest.mark.parametrize("scores", ["Scores\n\ns\n0.1\n\n0.9\n0.2\n0.8\n\n", "s\n0.1\n0.9\n0.2\n0.8\n"])
def test_empty_rows_that_move_no_case_are_skipped_in_a_pairing_by_row_order(tmp_path, scores):
    paths = [tmp_path / "y.csv", tmp_path / "s.csv"]
    paths[0].write_text("y\n0\n\n1\n0\n1\n")
    paths[1].write_text(scores)
    assert Results(paths, score="s", by_row_order=True).values("n", "roc_auc") == (4, 1)
