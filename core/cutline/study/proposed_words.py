"""Whether the data look like a study of a diagnostic test, or of a prediction model."""

import numpy as np

from cutline.reading.dataset import Dataset
from cutline.reading.proposals import MODEL, names_an_amount, words_in
from cutline.remembering import remembered
from cutline.setup.columns import Columns, ModelColumn, Role
from cutline.vocabulary import Vocabulary

MOST_ROWS, MOST_TESTS = 10_000, 30  # of a clinical study
_LEARNING = "svm svc nn mlp cnn rnn lstm bert resnet net forest rf tree xgb xgboost lgbm lightgbm catboost gbm boosting"
_LEARNING += " knn bayes logistic logreg lr glm lasso ridge classifier clf ensemble ml"
_TRADE = "fraud churn churned default defaulted loan credit spam click clicked transaction customer"
_OF_A_MODEL = MODEL - {"score", "scores"} | set(_LEARNING.split())  # the Wells score is a test
_OF_A_MODELS_OUTCOME = {"y", "label", "labels", "target", "gt"}


def proposed_words(dataset: Dataset, columns: Columns) -> Vocabulary:
    """From all rows and models, so that no filter, subgroup or hidden model changes it."""
    roles = columns.task.roles
    could_be = (
        Role.POSITIVE_CLASS in roles
        and not (columns.timing or columns.amount or columns.folding)
        and len(dataset.rows) <= MOST_ROWS
        and len(columns.models) <= MOST_TESTS
    )
    return Vocabulary.TEST if could_be and _holds_tests(dataset, columns.truth, columns.models) else Vocabulary.MODEL


@remembered
def _holds_tests(dataset: Dataset, truth: str, models: tuple[ModelColumn, ...]) -> bool:
    is_of_a_trade = any(names_an_amount(name) or words_in(name) & set(_TRADE.split()) for name in dataset.files.columns)
    if is_of_a_trade or words_in(truth) & _OF_A_MODELS_OUTCOME:
        return False
    return all(_is_a_test(dataset, model.as_read) for model in models)


def _is_a_test(dataset: Dataset, model: ModelColumn) -> bool:
    """It gives a result, a grade or a measurement. Risks lie within 0 to 1, and margins and log-odds go below 0."""
    words = words_in(model.name)
    if words & _OF_A_MODEL or {word for word in words if not word.isdigit()} in ({"score"}, {"scores"}):
        return False
    if model.name not in dataset.numbers:
        return True
    values = dataset.numbers[model.name].values
    values = values[np.isfinite(values)]
    is_risk = values.max(initial=0) <= 1 and not model.not_risk and bool((values % 1).any())
    return not is_risk and values.min(initial=0) >= 0
