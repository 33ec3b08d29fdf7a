"""Folds in the window."""

from sklearn.metrics import roc_auc_score

from support.driver import find, texts
from support.folded import ROLES, by_fold, corrected, cross_validated

TABLE = cross_validated()


def test_compare_follows_the_folds(window, show, page):
    show(TABLE, score=["a", "b"], **ROLES)
    a, b = (by_fold(TABLE, lambda t, name=name: roc_auc_score(t.y, t[name])) for name in "ab")
    p = corrected(b - a, 4)[3]
    page("Compare")
    assert "as a mean of folds" in find(window, "verdict").text()
    assert f"p = {p:.3f}" in find(window, "verdict").text()
    pooled = find(window, "compare_metrics")
    assert pooled.headings[0].text == "All rows, 95% CI"
    assert next([cell.is_best for cell in row[1:]] for row in pooled.cells if row[0].text == "ROC AUC") == [True, False]
    page("Compare", "Differences")
    first, second, *_ = find(window, "differences").cells
    assert (first[4].text, first[4].detail) == (f"{p:.3f}", "corrected t")
    assert first[5].axis is not second[5].axis
    page("Compare", "Folds")
    _, model, mean, _, *spread = texts(find(window, "folds"))[0]
    assert [model, mean, *spread] == ["a", *(f"{x:.3f}" for x in (a.mean(), a.std(ddof=1), a.min(), a.max()))]
