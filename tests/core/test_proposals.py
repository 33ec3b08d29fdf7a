import numpy as np
import pandas as pd
import pytest

from cutline.options import Options
from cutline.progress import unwatched
from cutline.reading import proposals
from cutline.run import open_files
from cutline.tasks.binary.task import BINARY
from cutline.tasks.multiclass.proposals import class_models
from cutline.tasks.registry import propose_task, propose_truth
from support.tables import graded, study

BASE = study(80)
RANDOM = np.random.default_rng(0)
AGE, SEX = RANDOM.integers(20, 90, 80), RANDOM.choice(["F", "M"], 80)


def profiles_of(table):
    return proposals.profile(unwatched, open_files(unwatched, [table], Options()))


def words(positive, negative):
    return BASE.y.map({1: positive, 0: negative})


@pytest.mark.parametrize(
    ("columns", "truth", "positive", "id", "models"),
    [
        (
            {
                "": range(80),
                "PatientID": RANDOM.permutation(80) + 500,
                "Age (years)": AGE,
                "Sex": SEX,
                "Outcome": words("Poor", "Good"),
                "Troponin": BASE.a * 40,
                "Grade": AGE % 5,
            },
            "Outcome",
            "Poor",
            "PatientID",
            ["Troponin", "Grade"],
        ),
        (
            {"y_pred": (BASE.a > 0.5) * 1, "y_true": BASE.y, "prob_0": 1 - BASE.a, "prob_1": BASE.a, "fold": AGE % 5},
            "y_true",
            "1",
            None,
            ["prob_1"],
        ),
        (
            {"truth": words("ill", "not ill"), "p_ill": BASE.a.round(2), "p_not_ill": (1 - BASE.a).round(2)},
            "truth",
            "ill",
            None,
            ["p_ill"],
        ),
        ({"label": BASE.y, "first": 100 - 100 * BASE.a, "second": 100 * BASE.a}, "label", "1", None, ["second"]),
        ({"age": AGE, "gender": SEX, "dsi": AGE % 9, "suicide": words("yes", "no")}, "suicide", "yes", None, ["dsi"]),
        (
            {
                "Nr": range(1, 81),
                "MRN": RANDOM.integers(10**6, 10**7, 80),
                "fraud": words(True, False),
                "amount": AGE * 1.5,
                "xgb": BASE.a,
                "lr_score": BASE.b * 9,
            },
            "fraud",
            "True",
            "MRN",
            ["xgb", "lr_score"],
        ),
        ({"reader": words("B", "M"), "sex": SEX, "diagnosis": words("M", "B")}, "diagnosis", "M", None, ["reader"]),
        (
            {"X": range(1, 81), "status": words("x", "z"), "age_model_risk": BASE.a, "age": AGE / 3},
            "status",
            "x",
            None,
            ["age_model_risk"],
        ),
    ],
)
def test_proposals_on_real_looking_headers(columns, truth, positive, id, models):
    profiles = profiles_of(pd.DataFrame(columns))
    assert (propose_truth(profiles), proposals.propose_id(profiles)) == (truth, id)
    assert proposals.propose_positive(pd.Series(columns[truth]).astype(str).value_counts().to_dict()) == positive
    assert [model.name for model in proposals.propose_models(profiles, truth, positive, {id})] == models
    assert proposals.propose_count(profiles, truth) is None
    assert propose_task(profiles, truth, profiles[truth].labels) is BINARY


def test_of_several_yes_or_no_columns_the_one_that_the_scores_predict_is_the_outcome():
    table = pd.DataFrame({"Statin": AGE % 2, "Troponin": BASE.a * 40, "MI": BASE.y, "Aspirin": AGE // 2 % 2})
    assert propose_truth(profiles_of(table)) == "MI"


def test_a_counted_table_is_recognised():
    table = pd.DataFrame({"cancer": [1, 1, 0, 0], "flagged": [1, 0, 1, 0], "people": [85, 15, 200, 9700]})
    profiles = profiles_of(table)
    assert (propose_truth(profiles), proposals.propose_count(profiles, "cancer")) == ("cancer", "people")


def test_grades_are_proposed_in_their_usual_order():
    assert proposals.propose_grades(["High", "low", "Medium"]) == ["low", "Medium", "High"]
    assert proposals.propose_grades(["stage 10", "stage 2"]) == ["stage 2", "stage 10"]


@pytest.mark.parametrize("name", ["frequency", "freq", "cases", "count"])
def test_a_measurement_that_is_named_like_a_count_is_not_proposed_as_one(name):
    table = pd.DataFrame({"recency": np.arange(80) * 3 % 211, name: AGE % 7 + 1, "churned": BASE.y, "risk": BASE.a})
    assert proposals.propose_count(profiles_of(table), "churned") is None


def test_a_table_that_a_database_counted_is_recognised_though_few_scores_are_tied():
    table = pd.DataFrame({"outcome": BASE.y, "score": BASE.a, "n": AGE % 3 + 1})
    assert proposals.propose_count(profiles_of(table), "outcome") == "n"


@pytest.mark.parametrize("name", ["prediction", "prediction_label", "label", "class"])
def test_a_models_own_answer_is_never_proposed_as_the_truth(name):
    table = pd.DataFrame({"id": range(80), name: (BASE.a >= 0.5).astype(int), "probability": BASE.a})
    assert propose_truth(profiles_of(table)) is None


@pytest.mark.parametrize("name", [".row", "rowIndex", "row_ids"])
def test_the_row_numbers_of_resampling_tools_are_the_id(name):
    table = pd.DataFrame({"truth": BASE.y, ".pred_1": BASE.a, name: np.arange(80) % 40 + 1, "id": "Fold1"})
    assert proposals.propose_id(profiles_of(table)) == name


def test_a_column_that_is_mostly_non_detects_or_flagged_values_is_a_score():
    cycles = np.where(BASE.a > 0.45, (40 - 20 * BASE.a).round(2).astype(str), "Undetermined")
    table = pd.DataFrame({"y": BASE.y, "Ct": cycles, "troponin": [f"{50 * a:.1f} H" for a in BASE.b]})
    assert [model.name for model in proposals.propose_models(profiles_of(table), "y", "1", set())] == ["Ct", "troponin"]


@pytest.mark.parametrize("classes", [("0", "1", "2"), ("mild", "moderate", "severe")])
def test_a_column_of_labels_is_not_taken_for_the_probability_of_another_class(classes):
    table = graded(80, classes).rename(columns={"b": "pred"} | {f"p_{name}": f"p{name}" for name in classes})
    profiles = profiles_of(table)
    models = class_models(profiles, "y", classes)
    assert [model.columns for model in models] == [tuple(f"p{name}" for name in classes), ("pred",)]
