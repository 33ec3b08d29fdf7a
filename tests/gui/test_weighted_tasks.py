"""The pages of several classes and of a measured value, under sampling weights."""

import numpy as np
from sklearn.metrics import confusion_matrix

from support.driver import click_cell, find, texts
from support.tables import CLASSES, graded, measured


def weighted(table):
    return table.assign(share=np.random.default_rng(0).dirichlet(np.full(len(table), 2)))


def test_the_class_matrix_shows_weights_and_lists_the_cases_behind_them(window, show, settle):
    table = show(weighted(graded()), task="multiclass", weight="share", class_order=CLASSES)
    weights, cases = (confusion_matrix(table.y, table.b, labels=CLASSES, sample_weight=w) for w in (table.share, None))
    matrix = find(window, "class_matrix")
    assert [row[1:-1] for row in texts(matrix)[:-1]] == [[f"{own:.3f}" for own in row] for row in weights]
    assert matrix.cells[0][1].detail == f"{cases[0, 0]} cases"
    assert texts(find(window, "confusions"))[0][2] == f"{(weights * (1 - np.eye(4))).max():.3f}"
    click_cell(matrix, 0, 1)
    settle()
    assert find(window, "cases").model().rowCount() == cases[0, 0]


def test_the_counts_at_a_limit_are_sums_of_weights(window, show, page):
    table = show(weighted(measured()), task="regression", weight="share", limit=30)
    page("Errors")
    _, fp, fn, tp = confusion_matrix(table.y >= 30, table.a >= 30, sample_weight=table.share).ravel()
    sentence = find(window, "errors_sentence").text()
    assert f"it finds {tp:.3f} and misses {fn:.3f}, with {fp:.3f} false alarms" in sentence
