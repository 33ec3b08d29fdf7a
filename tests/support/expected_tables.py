"""What each table must hold, in the window and in print. A table is its rows of texts, the headings first."""

import math
import re

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from support.by_hand import ALL, NEW, SITES, Estimate, roughly, wilson

NUMBER = re.compile(r"[−-]?\d[\d,]*(?:\.(\d+))?(?:e[-+]\d+)?")
CLASS_NAMES = {True: "Positive", False: "Negative"}
COUNTS = {"Found": 0, "False alarms": 1, "Missed": 2, "Cleared": 3}
RISKS = ("Calibration intercept", "Calibration slope", "Observed / expected", "Brier score", "Log loss", "Net benefit")


def says(text, expected):
    """Whether a text is these words, or this number or estimate to the digits shown. A function judges for itself."""
    if isinstance(expected, str):
        return text == expected
    if callable(expected):
        return expected(text)
    if isinstance(expected, float) and math.isnan(expected):
        return text in ("", "undefined")
    wanted, slacks = (expected[:3], [0, *[expected.slack] * 2]) if isinstance(expected, Estimate) else ([expected], [0])
    scale, found = 100 if re.search("%|point", text) else 1, list(NUMBER.finditer(text))
    return len(found) == len(wanted) and all(
        abs(float(shown[0].replace("−", "-").replace(",", "")) / scale - value)
        <= 0.5 * 10 ** -len(shown[1] or "") / scale + slack + 1e-7
        for shown, value, slack in zip(found, wanted, slacks, strict=True)
    )


def assert_rows(rows, expected):
    assert [len(row) for row in rows] == [len(row) for row in expected], rows
    for row, wanted in zip(rows, expected, strict=True):
        for text, one in zip(row, wanted, strict=True):
            assert says(text, one), f"{text!r} should be {one!r}, in {row}"


def metric(text):
    """A metric's name, less what is added to it in some places."""
    return re.sub(r" \(.*\)$", "", text).replace("at a prevalence of 12%", "in my population")


def side_by_side(hand, rows, columns, needed):
    """A row for each metric, and a column for each pair of a model and a set of rows."""

    def cell(name, model, own):
        if name == "Flagged when":
            return f"≥ {hand.thresholds[model]}"
        if name in COUNTS:
            return hand.counts(model, own)[COUNTS[name]]
        return hand.baseline(name) if model is None else hand.estimate(name, model, own)

    assert set(needed) <= {metric(row[0]) for row in rows}
    assert_rows(rows, [[row[0], *(cell(metric(row[0]), *column) for column in columns)] for row in rows])


def metrics(hand, table, own=ALL, needed=None):
    models = {"a": "a", "b": "b", "Always the mean": None}
    assert table[0][:3] == ["Metric", "a", "b"]
    side_by_side(hand, table[1:], [(models[name], own) for name in table[0][1:]], needed or hand.LEADING)


def square(hand, model):
    """True classes down and answers across, with the names of both."""
    if hasattr(hand, "thresholds"):
        tp, fp, fn, tn = hand.counts(model)
        return np.array([[tp, fn], [fp, tn]]), ["Positive", "Negative"], ["Flagged", "Not flagged"]
    return hand.counts(model), list(hand.NAMES), list(hand.NAMES)


def matrix(hand, table, model="b", shown="Counts"):
    inner, true, answers = square(hand, model)
    counts = np.block([[inner, inner.sum(1, keepdims=True)], [inner.sum(0), inner.sum()]])
    cells = counts / {"Counts": 1, "% of each row": counts[:, -1:], "% of each column": counts[-1]}[shown]
    rows = [[name, *row] for name, row in zip([*true, "Total"], cells, strict=True)]
    assert_rows(table, [["Truth", *answers, "Total"], *rows])


def counts(hand, table):
    expected = [["Model", "Result", "Positive", "Negative", "Total"]]
    for model in "ab":
        tp, fp, fn, tn = hand.counts(model)
        expected += [[model, "Flagged", tp, fp, tp + fp], ["", "Not flagged", fn, tn, fn + tn]]
    assert_rows(table, [*expected, [ALL, "", hand.rows.y.sum(), (~hand.rows.y).sum(), len(hand.rows)]])


def p_value(hand, name):
    def is_right(text):
        if (p := hand.p(name)) is not None:
            return p < 0.001 if text == "<0.001" else says(text, p)
        gains = hand.draws("b")[name] - hand.draws("a")[name]
        return float(text.lstrip("<")) == pytest.approx(2 * min((gains <= 0).mean(), (gains >= 0).mean()), 0.4, 0.06)

    return is_right


def name_of_test(hand, name):
    """The textbook's, or else the one that is left for metrics of its kind."""
    if hand.p(name) is not None:
        return "paired DeLong" if name == "ROC AUC" else "exact McNemar"
    of_the_scores = "Average precision", "Partial AUC", "Standardised pAUC", "Brier score"
    is_counted = "Bias" not in hand.LEADING and name not in of_the_scores
    return "paired delta method" if is_counted else "paired jackknife"


def differences(hand, table):
    names = [metric(row[0]) for row in table[1:]]
    assert set(hand.LEADING) <= set(names)
    expected = [["b", hand.difference(name), p_value(hand, name), name_of_test(hand, name)] for name in names]
    assert_rows([row[1:] for row in table[1:]], expected)
    assert table[0][1:] in (["Model", "Difference from a", "p", "Test"], ["Model", "Difference", "p", "Test"])


def one_model(hand, table):
    """Beside each value of the active model stand the cases behind it, or what the baseline achieves."""
    shares, has_cases = hand.shares(*hand.columns("b"), "b"), table[0][2] == "Cases"

    def beside(name):
        if has_cases:
            return "{:,} of {:,}".format(*shares[name]) if name in shares else ""
        return hand.baseline(name)

    names = [metric(row[0]) for row in table[1:]]
    assert set(hand.LEADING) <= set(names)
    assert_rows([row[1:] for row in table[1:]], [[hand.estimate(name, "b"), beside(name)] for name in names])


def each_model(hand, table, name):
    assert_rows(table, [["Model", name], *([model, hand.estimate(name, model)] for model in "ab")])


def expectation(hand, table):
    """A threshold that was given has no figure for new cases."""
    rows = [[name, hand.estimate(name, "b"), ""] for name in ("Sensitivity", "Specificity")]
    assert_rows([[metric(name), *rest] for name, *rest in table[1:]], rows)


def predictive_values(hand, table):
    rows = [[name, hand.estimate(name, "b"), hand.estimate(f"{name} in my population", "b")] for name in ("PPV", "NPV")]
    assert_rows([[metric(name), *rest] for name, *rest in table[1:]], rows)
    assert_rows([table[0][1:]], [[hand.rows.y.mean(), hand.PREVALENCE]])


def class_differences(hand, table, name):
    rows = [[one, hand.estimate(f"{name} of {one}", "a"), hand.difference(f"{name} of {one}")] for one in hand.NAMES]
    assert_rows(table, [["Class", "a", re.compile("b( − a)?").fullmatch], *rows])


def disagreements(hand, table):
    rows = [["Any class", *hand.agreement()]]
    if hasattr(hand, "thresholds"):
        rows = [[name, *hand.agreement(hand.rows.y == positive)] for positive, name in CLASS_NAMES.items()]
    other = re.compile("Only (b|this model) right").fullmatch
    assert_rows([row[1:] for row in table], [["Truth", "Both right", "Only a right", other, "Both wrong"], *rows])
    assert table[1][0] == "b"


def each_class(hand, table, model="b"):
    names = ["Sensitivity", "Specificity", "PPV", "F1"]
    rows = [
        [one, (hand.rows.y == one).sum(), *(hand.estimate(f"{name} of {one}", model) for name in names)]
        for one in hand.NAMES
    ]
    assert_rows(table, [["Class", "Cases", *names], *rows])


def confusions(hand, table):
    wrong = hand.rows[~hand.is_right("b")].value_counts(["y", "b"])
    assert [int(row[2]) for row in table[1:]] == list(wrong)
    rows = [[y, said, n, n / (hand.rows.y == y).sum()] for (y, said), n in sorted(wrong.items())]
    assert_rows(sorted(table[1:]), rows)
    assert table[0][:3] in (["True class", "Predicted as", "Cases"], ["Truly", "Taken for", "Cases"])


def subgroups(hand, table, model="b", names=None, versus=False):
    def cell(heading, group):
        if heading in ("Cases", "Positives"):
            return len(hand.sets[group]) if heading == "Cases" else hand.sets[group].y.sum()
        return hand.difference(heading, group) if versus else hand.estimate(heading, model, group)

    assert {"Cases", *(names or hand.BY_GROUP)} <= set(table[0])
    assert_rows(table[1:], [[group, *(cell(heading, group) for heading in table[0][1:])] for group in (ALL, *SITES)])


def between_groups(hand, table, model="b"):
    """The ends are where two bootstraps that are independent of each other put them."""
    largest = max(SITES, key=lambda site: len(hand.sets[site]))

    def cell(name, site):
        draws = hand.draws(model, site)[name] - hand.draws(model, largest)[name][::-1]
        return roughly(hand.value(name, model, site) - hand.value(name, model, largest), draws)

    assert table[0][1:-1] == list(hand.BY_GROUP)
    expected = [[site, *(cell(name, site) for name in hand.BY_GROUP)] for site in SITES if site != largest]
    assert_rows([row[:-1] for row in table[1:]], expected)
    (tested,) = [name for name in hand.BY_GROUP if table[0][-1].lower() == f"p (holm) for {name.lower()}"]
    gaps = [row[table[0].index(tested)] for row in expected]
    errors = np.array([1.96 * abs(own.value) / ((own.high - own.low) / 2) for own in gaps])
    least, most = (multipletests(2 * stats.norm.sf(errors / wider), method="holm")[1] for wider in (0.8, 1.35))
    for row, low, high in zip(table[1:], least, most, strict=True):  # with the slack that the ends have
        assert low - 0.001 <= float(row[-1].lstrip("<>")) <= high + 0.001, (row, low, high)


def zones(hand, table):
    (y, scores), low, high = hand.columns("b"), hand.RULE_OUT, hand.RULE_IN
    picks, expected = np.random.default_rng(0).integers(len(y), size=(300, len(y))), []
    for name, inside in (
        (f"Rule in ≥ {high}", scores >= high),
        (f"Grey zone {low} to < {high}", (low <= scores) & (scores < high)),
        (f"Rule out < {low}", scores < low),
    ):
        ratio, *draws = (inside[at][y[at]].mean() / inside[at][~y[at]].mean() for at in (slice(None), *picks))
        expected.append([name, inside[y].sum(), inside[~y].sum(), wilson(inside.sum(), len(y)), roughly(ratio, draws)])
        ppv, *draws = (1 / (1 + (1 / hand.PREVALENCE - 1) / np.maximum(own, 1e-300)) for own in (ratio, *draws))
        expected[-1] += [roughly(ppv, draws), roughly(1 - ppv, 1 - np.array(draws))]
    there = ["PPV in my population", "NPV in my population"]
    assert [*map(metric, table[0][-6:])] == ["Positive", "Negative", "Share of cases", "Likelihood ratio", *there]
    assert_rows([[" ".join(row[:-6]).replace(":", ""), *row[-6:]] for row in table[1:]], expected)


def every_threshold(hand, table):
    assert table[0] == ["Threshold", "Sensitivity", "Specificity", "PPV", "NPV", "TP", "FN", "FP", "TN", "Cost"]
    expected = []
    for text, *_ in table[1:]:
        tp, fp, fn, tn = hand.counts("b", threshold=float(text))
        pairs = (tp, fn), (tn, fp), (tp, fp), (tn, fn)
        shares = [right / (right + wrong) if right + wrong else np.nan for right, wrong in pairs]
        expected.append([text, *shares, tp, fn, fp, tn, round(hand.cost(fp, fn), 2)])
    assert_rows(table[1:], expected)
    assert [row[5] + row[7] for row in expected] == [0, *hand.rows.b.value_counts().sort_index()[::-1].cumsum()]


def thresholds(hand, table):
    rows = [
        ["a", "≥ 0.45"],
        ["b", "≥ 0.33"],
        ["b: rule in", f"≥ {hand.RULE_IN}"],
        ["b: rule out", f"< {hand.RULE_OUT}"],
    ]
    assert_rows(table[1:], [[*row, re.compile("Given by the user").match] for row in rows])


def _result(hand, case, model):
    if hasattr(hand, "thresholds"):
        flagged = case[model] >= hand.thresholds[model]
        if case["y"]:
            return "Found" if flagged else "Missed"
        return "False alarm" if flagged else "Cleared"
    if hasattr(hand, "NAMES"):
        return "Right" if case[model] == case["y"] else "Wrong"
    return case[model] - case["y"]


def cases(hand, table, most=None):
    """With `most`, only so many of the largest errors. The file's first row holds the headings."""
    by_row = {str(at + 2): case for at, case in hand.rows.to_dict("index").items()}

    def cell(heading, case):
        if result := re.match(r"(?:Result|Error)(?: of (\w))?", heading):
            return _result(hand, case, result[1] or "b")
        return case[{"Observed": "y", "Predicted": "b"}.get(heading, heading)]

    listed = [row[0] for row in table[1:]]
    if "Bias" in hand.LEADING:
        sizes = sorted((abs(case["b"] - case["y"]) for case in by_row.values()), reverse=True)
        assert [abs(by_row[row]["b"] - by_row[row]["y"]) for row in listed] == pytest.approx(sizes[:most])
    else:
        assert sorted(listed) == sorted(by_row)
        is_right = [hand.is_right("b")[int(row) - 2] for row in listed[:: len(listed) // 40]]
        assert is_right == sorted(is_right)  # mistakes come first
    assert len(table[0]) >= 4
    assert_rows(table[1:], [[row, *(cell(heading, by_row[row]) for heading in table[0][1:])] for row in listed])


def flow(hand, table, own=ALL):
    file, rows = hand.file, hand.sets[own]
    steps = {"Read from study.csv": len(file), "Left out": 0}
    if "part" in file:
        mine = file[(file.part == NEW) == (own == NEW)]
        steps = {"Read from study.csv": len(file)}
        steps |= {f'Left out: "{name}" is missing': n for name in "yb" if (n := mine[name].isna().sum())}
        steps[f"{'Not new' if own == NEW else 'Held out as new data'}, by part"] = len(file) - len(mine)
    steps["Analysed"] = len(rows)
    if "part" in file:
        steps |= {f"of which {name}": (rows.y == positive).sum() for positive, name in CLASS_NAMES.items()}
    assert_rows(table, [["Step", "Rows"], *steps.items()])


def missing(hand, table):
    assert_rows(table[1:], [[name, hand.file[name].isna().sum(), hand.file[name].isna().mean()] for name in "yab"])


def left_out(hand, table):
    mine = hand.file[hand.file.part != NEW]
    rows = [["study.csv", at + 2, f'"{name}" is missing', ""] for name in "yb" for at in mine.index[mine[name].isna()]]
    assert_rows(table, [["File", "Row", "Cause", "Value"], *rows])
