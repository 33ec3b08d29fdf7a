"""Each shape of cells is proposed, and opens with one confirmation."""

import numpy as np

from support.driver import choose, drop, find
from support.tables import coded, counted_by_hand, spread_over_rows, study

TABLE = study(60, places=3)
PAIRS = np.array([1 - TABLE.a, TABLE.a]).T.round(3)
EXPECTED = counted_by_hand(TABLE.y, TABLE.a, 0.5)


def test_lists_on_another_row_than_the_outcome(offer, confirm):
    table = TABLE[["y"]].assign(rawPrediction=(PAIRS - 0.5).tolist(), probability=PAIRS.tolist())
    dialog = offer(spread_over_rows(table))
    assert [model.name for model in dialog.draft.models] == ["probability[1]"]
    assert 'merged by "record_id"' in find(dialog, "summary").text()
    assert confirm() == EXPECTED


def test_arrays_are_paired_by_row_order(window, wait_for, confirm, tmp_path):
    np.save(tmp_path / "y_true.npy", TABLE.y)
    np.save(tmp_path / "proba.npy", PAIRS)
    drop(window, tmp_path / "proba.npy", tmp_path / "y_true.npy")
    assert "by row order" in find(wait_for(), "summary").text()
    assert confirm() == EXPECTED


def test_coded_classes_are_a_question(offer, wait_for):
    dialog = offer(coded())
    assert find(dialog, "question:0").currentText() == "0 = stone, 1 = tumour, 2 = cyst"
    choose(find(dialog, "question:0"), "0 = cyst, 1 = stone")
    assert "0 = cyst, 1 = stone, 2 = tumour" in find(wait_for(), "summary").text()
