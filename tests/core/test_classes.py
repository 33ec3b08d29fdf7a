"""The positive class is never guessed, and every row left out is counted."""

import pandas as pd
import pytest

from cutline import CutlineError
from support.tables import Results

SCORES = [0.9, 0.8, 0.3, 0.6]


def labelled(labels, **options):
    return Results(pd.DataFrame({"y": labels, "s": SCORES}), score="s", resamples=0, **options)


@pytest.mark.parametrize(
    "pair", [(1, 0), (1, -1), (True, False), ("YES", "no"), ("Positive", " negative"), ("1.0", "0")]
)
def test_conventional_labels_need_no_option(pair):
    assert labelled([pair[0], pair[0], pair[1], pair[1]]).matrix() == {"tp": 2, "fp": 1, "fn": 0, "tn": 1}


@pytest.mark.parametrize(
    ("labels", "options", "words"),
    [
        (["Poor", "Poor", "Good", "Good"], {}, "Good.*Poor.*--positive"),
        ([2, 2, 1, 1], {}, "--positive"),
        ([1, 0, -1, 1], {}, "--negative"),
        (["sick", "well", "unclear", "well"], {"positive": "sick"}, "unclear.*--negative"),
        (["sick", "sick", "well", "well"], {"positive": "ill"}, 'no label "ill".*sick'),
        (["sick", "sick", "well", "well"], {"positive": "sick", "negative": "SICK"}, "both"),
    ],
)
def test_other_labels_are_refused_with_the_way_out(labels, options, words):
    with pytest.raises(CutlineError, match=words):
        labelled(labels, **options)


def test_a_third_label_is_left_out_and_named():
    results = labelled(["sick", "unclear", "well", "well"], positive="Sick", negative="well")
    assert results.values("n", "n_excluded", "fp") == (3, 1, 1)
    assert "unclear" in results.notes


def test_several_labels_can_be_positive():
    results = labelled(["Yes", "Y", "No", "N"], positive=["Yes", "Y"], negative=["No", "N"])
    assert results.matrix() == {"tp": 2, "fp": 1, "fn": 0, "tn": 1}
    assert results("tp").positive == "Yes or Y"


def test_none_is_a_label_and_spellings_are_merged_with_a_note():
    results = labelled(["Mild", " mild", "None", "N/A"], positive="MILD")
    assert results.values("tp", "tn", "n_excluded") == (2, 1, 1)
    assert "read as one label" in results.notes


def test_one_class_leaves_the_other_metrics_standing():
    assert labelled([0, 0, 0, 0]).values("roc_auc", "sensitivity", "specificity") == (None, None, 0.25)


def test_models_are_judged_on_the_same_rows():
    table = pd.DataFrame({"y": [1, 1, 0, 0, None], "a": [0.9, 0.1, 0.2, 0.3, 0.5], "b": [0.9, None, 0.2, 0.3, 0.5]})
    results = Results(table, score=["a", "b"])
    assert results.values("n", "n_excluded", "roc_auc", model="a") == (3, 2, 1)
    assert 'Row 2: "b" is missing' in results.notes


@pytest.mark.parametrize(
    ("truth", "predicted", "options"),
    [
        (["a", "a", "b", "b"], ["A", "b", "b", "b"], {"positive": "a"}),
        (["a", "a", "b", "b"], [1, 0, 0, 0], {"positive": "a"}),
        (["yes", "yes", "no", "no"], [True, False, False, False], {}),
        ([0, 0, 1, 1], ["no", "yes", "yes", "yes"], {"positive": 0}),
    ],
)
def test_predicted_labels_are_matched_to_the_outcome(truth, predicted, options):
    results = Results(pd.DataFrame({"y": truth, "p": predicted}), predicted="p", **options)
    assert results.matrix() == {"tp": 1, "fp": 0, "fn": 1, "tn": 2}
    assert results("roc_auc").reason


@pytest.mark.parametrize("predicted", [[1, 0, 0, 1], [0.2, 0.4, 0.9, 0.1], [2, 1, 3, 1]])
def test_predictions_in_other_labels_are_refused(predicted):
    with pytest.raises(CutlineError, match="predicts"):
        Results(pd.DataFrame({"y": [2, 2, 1, 1], "p": predicted}), predicted="p", positive=2)


@pytest.mark.parametrize("count", [-1, 1.5, "many"])
def test_a_count_is_a_whole_number(count):
    with pytest.raises(CutlineError, match="row 2"):
        Results(pd.DataFrame({"y": [1, 0], "s": [1, 0], "n": [3, count]}), score="s", count="n")
