"""Where the plain reading of a file is probably wrong, Cutline reads it rightly or asks."""

import shlex

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline import CutlineError, cli
from cutline.questions import Ruling, Unanswered
from cutline_resources import samples
from support import traps
from support.tables import Results, counted_by_hand, graded, measured, study


def asked(table, **options):
    with pytest.raises(Unanswered) as refusal:
        Results(table, resamples=0, **options)
    return refusal.value


def likeliest(table, **options):
    (question,) = asked(table, **options).questions
    return question.replies[0].answers[0].ruling


def answered(table, **options):
    return Results(table, resamples=0, **options)


@pytest.mark.parametrize("trap", traps.ALL, ids=lambda trap: trap.__name__)
def test_the_refusal_names_options_that_each_answer_it_and_the_first_gives_the_truth(tmp_path, capsys, trap):
    table, options, truth = trap()
    table.to_csv(path := tmp_path / "t.csv", index=False)
    command = [str(path), "--truth", "y", *options, "--resamples", "0", "--format", "csv"]
    assert cli.main("evaluate", command) == 2
    message = capsys.readouterr().err
    with pytest.raises(Unanswered) as refusal:
        cli.COMMANDS["evaluate"](command)
    (question,) = refusal.value.questions
    assert f'"{question.column}"' in message
    for reply in reversed(question.replies):
        typed = " ".join(answer.option for answer in reply.answers)
        assert typed in message
        assert cli.main("evaluate", [*command, *shlex.split(typed)]) == 0
        (tmp_path / "out.csv").write_text(capsys.readouterr().out, "utf-8")
    results = pd.read_csv(tmp_path / "out.csv").query("`class`.isna()").set_index("metric").value
    assert {key: results[key] for key in truth} == pytest.approx(truth)


@pytest.mark.parametrize(
    ("column", "text", "ruling"),
    [
        ("crp", "ND", Ruling.LOWEST),
        ("crp", "not detected", Ruling.LOWEST),
        ("crp", "<LOD", Ruling.LOWEST),
        ("crp", ">ULOQ", Ruling.HIGHEST),
        ("N gene Ct", "neg", Ruling.HIGHEST),
        ("crp", "haemolysed", Ruling.MISSING),
    ],
)
def test_the_likeliest_meaning_of_text_comes_first(column, text, ruling):
    assert likeliest(pd.DataFrame({"y": [0, 0, 1, 1], column: [text, 2, 3, 4]}), score=column) is ruling


def test_the_lowest_stays_below_a_threshold_that_is_below_every_number_and_shows_its_text(tmp_path, capsys):
    pd.DataFrame({"y": [0, 0, 1, 1], "s": ["ND", 2, "nd", 4]}).to_csv(path := tmp_path / "t.csv", index=False)
    assert answered(path, score="s", lowest="ND", threshold=1).matrix() == {"tp": 1, "fp": 1, "fn": 1, "tn": 1}
    cli.main("evaluate", [str(path), "--truth", "y", "--score", "s", "--lowest", "ND", "--cases", "all"])
    assert {line.rpartition(",")[2] for line in capsys.readouterr().out.split("\n")[1:5]} == {"ND", "nd", "2", "4"}


def test_a_non_detect_among_measured_values_is_on_the_low_side_of_a_limit():
    table = pd.DataFrame({"y": ["ND", 12, 60, 80], "a": [55, 10, 70, 40]})
    results = answered(table, task="regression", predicted="a", lowest="ND", limit=50)
    assert results.matrix() == {"tp": 1, "fp": 1, "fn": 1, "tn": 1}


def test_a_word_for_a_non_detect_is_not_lost_among_many_remarks():
    cells = [*[f"see note {letter}" for letter in "abcdefgh"] * 2, "ND", 1, 2, 3]
    table = pd.DataFrame({"y": np.resize([0, 1], 20), "s": cells})
    questions = asked(table, score="s").questions
    assert len(questions) == 5
    assert '"ND"' in questions[0].evidence
    assert answered(table, score="s", lowest="ND", as_is="s")("n").value == 4


@pytest.mark.parametrize("text", ["not measured", "missing", "None", "?", "n/a"])
def test_known_words_for_missing_raise_no_question(text):
    assert answered(pd.DataFrame({"y": [0, 0, 1, 1], "s": [text, 2, 3, 4]}), score="s")("n_excluded").value == 1


@pytest.mark.parametrize(
    "cell", ["45.5 H", "45.5H", "45.5 (H)", "45.5 HH", "45.5 L", "H 45.5", "↑45.5", "45.5↓", "*45.5", "45.5*", "45,5 H"]
)
def test_a_number_with_a_mark_is_that_number(cell):
    table = pd.DataFrame({"y": [0, 1, 1], "s": ["45", cell, "46"]})
    assert answered(table, score="s", threshold=45.5).matrix() == {"tp": 2, "fp": 0, "fn": 0, "tn": 1}
    assert answered(table, score="s", threshold=45.51)("tp").value == 1


def test_several_codes_in_one_column_are_each_asked_about():
    table = study(60, places=2)
    table.loc[:3, "a"] = [999, 998, -99, 999]
    assert {question.replies[0].answers[0].value for question in asked(table, score="a").questions} == {
        "999",
        "998",
        "-99",
    }
    kept = table[4:]
    results = answered(table, score="a", missing={"a": [999, 998, -99]})
    assert results.values("roc_auc", "threshold") == pytest.approx((roc_auc_score(kept.y, kept.a), 0.5))


def test_a_missing_code_without_a_column_spares_counts_and_subgroups():
    table = pd.DataFrame({"y": [1, 1, 0, 0, 99], "s": [0.9, 99, 0.2, 0.6, 0.5], "n": [99, 5, 30, 7, 2]})
    table["age"] = [99, 70, 25, 85, 60]
    options = {"score": "s", "count": "n", "group": "age", "cut": 65}
    results = answered(table, missing=99, **options)
    assert results.matrix() == {"tp": 99, "fp": 7, "fn": 0, "tn": 30}
    assert results("n", group="≥ 65").value == 106
    assert answered(table, missing=[99, "age=99"], **options)("n", group="(no value)").value == 99


def test_a_code_in_a_column_that_is_cut_into_subgroups_is_asked_about():
    table = study(60).assign(age=[999, *range(20, 79)])
    assert likeliest(table, score="a", group="age", cut=50) is Ruling.MISSING
    assert answered(table, score="a", group="age", cut=50, missing="age=999")("n", group="≥ 50").value == 29


@pytest.mark.parametrize(
    "spellings", [("Poor", "POOR", "poor "), ("y", "Y"), ("1", "1.0"), ("No", "no"), ("pT1a", "PT1A")]
)
def test_spellings_that_can_only_be_one_label_merge_unasked(spellings):
    table = study(30).assign(g=np.resize(spellings, 30))
    assert answered(table, score="a", group="g").frame.query("metric == 'n'").value.tolist() == [30, 30]


@pytest.mark.parametrize("rows", [40, 3000])
def test_versions_are_asked_about_also_where_the_file_is_read_as_numbers(tmp_path, rows):
    versions = np.where(np.arange(rows) < rows - 8, "2", np.resize(["3.1", "3.10", "3.10", "3.10"], rows))
    study(rows).assign(v=versions, w=versions).to_csv(path := tmp_path / "t.csv", index=False)
    assert '"3.1" and "3.10"' in str(asked(path, score="a", group="v"))
    assert answered(path, score="a", group="v", as_is="v")("n", group="3.10").value == 6
    assert answered(path, score="a", group="v", one_label="v")("n", group="3.10").value == 8
    as_classes = {"task": "multiclass", "truth": "v", "predicted": "w"}
    assert len(asked(path, **as_classes).questions) == 2
    assert answered(path, as_is=["v", "w"], **as_classes)("n", of="3.1").value == 2


def test_labels_that_differ_in_case_can_be_positive_and_negative_and_have_probability_columns():
    table = graded(90, classes=("AA", "Aa", "aa"))
    scores = table[["p_AA", "p_Aa", "p_aa"]]
    right = scores.idxmax(axis=1).str[2:] == table.y
    results = answered(table, task="multiclass", class_scores=list(scores)[::-1], as_is="y")
    assert results("accuracy").value == pytest.approx(right.mean())
    results = answered(table, score="p_aa", positive="aa", negative=["AA", "Aa"], as_is="y")
    assert results.matrix() == counted_by_hand(table.y == "aa", table.p_aa, 0.5)


def test_a_score_above_one_half_beside_unrelated_or_derived_labels_raises_no_question():
    table = study(80).assign(a=lambda t: 0.5 + t.a / 2, smoker=np.resize([0, 1], 80))
    table["predicted"] = (table.a > 0.7).astype(int)
    assert answered(table, score="a")("roc_auc").value == pytest.approx(roc_auc_score(table.y, table.a))


@pytest.mark.parametrize("name", ["id", "patient_id", "PatientID", "MRN", "subject", ".row", "rowIndex"])
def test_ids_that_repeat_are_asked_about(name):
    once = study(50).assign(**{name: np.arange(50)})
    assert answered(once, score="a")("n").value == 50
    assert f"--id {name}" in str(asked(pd.concat([once, once]), score="a"))


def test_ids_that_repeat_only_far_down_a_long_file_are_noticed(tmp_path):
    once = study(40_000, places=2).assign(id=[f"P{at}" for at in range(40_000)])
    pd.concat([once, once]).to_csv(path := tmp_path / "t.csv", index=False)
    assert likeliest(path, score="a") is Ruling.ID


def test_ordinary_columns_raise_no_question():
    table = study(200)
    random = np.random.default_rng(1)
    table = table.assign(site_id=random.integers(5, size=200), frequency=random.integers(1, 9, 200))
    table = table.assign(
        patient=random.integers(2, size=200), index=np.arange(200) % 50, years=99 - np.arange(200) % 60
    )
    assert answered(table, score="a", group="years", cut=65)("n").value == 200
    assert answered(measured(), task="regression", predicted="a")("n").value == 200


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.path.name)
def test_the_samples_raise_no_question(sample):
    assert len(cutline.evaluate(sample.path, **sample.options, resamples=0))


def test_missing_outcomes_put_the_direction_of_the_bias_first():
    table, _, _ = traps.only_positives_verified()
    notes = answered(table, score="a", as_is="y", threshold=0.5).frame.attrs["notes"]
    assert notes[0].startswith("Sensitivity is probably too high, and specificity too low.")
    flipped = answered(table.assign(a=-table.a), score="a", as_is="y", lower_is_positive="a")
    assert "Sensitivity is probably too high" in flipped.notes
    other_end = study(400).assign(y=lambda t: t.y.mask((t.a > 0.4) & (t.index % 4 > 0)))
    assert "Specificity is probably too high" in answered(other_end, score="a", as_is="y").notes
    as_negative = answered(table, score="a", missing_is_negative="y")
    assert as_negative.matrix() == counted_by_hand(table.y == 1, table.a, 0.5)
    assert "sensitivity and NPV are too high" in as_negative.notes


def test_outcomes_that_are_missing_at_random_raise_no_question():
    for seed in range(40):
        table = study(150, seed=seed)
        table["y"] = table.y.mask(np.random.default_rng(seed + 100).random(150) < 0.3)
        assert "probably too high" not in answered(table, score="a", metric="n").notes


def test_codes_for_a_worded_outcome_are_asked_about_when_convention_makes_the_model_backward():
    table = study(120, strengths=(3,))
    table = pd.DataFrame({"y": np.where(table.y, "ill", "well"), "p": (table.a < 0.5).astype(int)})
    right = ((table.p == 0) == (table.y == "ill")).mean()
    assert "--relabel p=0=ill --relabel p=1=well" in str(asked(table, positive="ill", predicted="p"))
    results = answered(table, positive="ill", predicted="p", relabel={"p": {0: "ill", 1: "well"}})
    assert results("accuracy").value == answered(table, positive="well", predicted="p")("accuracy").value == right


@pytest.mark.parametrize("labelled", ["y", "p"])
def test_bare_codes_mean_what_the_labelled_column_beside_them_says(tmp_path, labelled):
    table = pd.DataFrame({"y": [0, 0, 0, 1, 1], "p": [0, 0, 1, 1, 1]})
    labels = {labelled: {0: "Malignant", 1: "Benign"}}
    pyreadstat.write_sav(table, path := tmp_path / "t.sav", variable_value_labels=labels)
    results = answered(path, predicted="p", positive="Malignant" if labelled == "y" else 0)
    assert results.matrix() == {"tp": 2, "fp": 0, "fn": 1, "tn": 2}


def test_rows_that_a_filter_hides_are_asked_about(tmp_path):
    table, path = traps.filtered_workbook(tmp_path)
    assert "--hidden-rows skip" in str(asked(path, score="a"))
    skipped, in_view = answered(path, score="a", hidden_rows="skip"), table[table.site == "North"]
    assert skipped.matrix() == counted_by_hand(in_view.y, in_view.a, 0.5)
    assert skipped("n_excluded").value == 20
    assert answered(path, score="a", hidden_rows="include").matrix() == counted_by_hand(table.y, table.a, 0.5)


@pytest.mark.parametrize(
    ("threshold", "lower", "is_known"),
    [(5, False, False), (10, False, True), (0, False, True), (50, False, True), (60, False, False), (5, True, False)],
)
def test_the_figures_at_a_threshold_inside_a_range_are_undefined(threshold, lower, is_known):
    table = pd.DataFrame({"y": [0, 0, 0, 1, 1, 1], "s": ["<10", "<10", "12", "11", "30", ">50"]})
    results = answered(table, score="s", threshold=threshold, lower_is_positive=["s"] if lower else [])
    for metric in ("tp", "tn", "specificity", "lr_positive", "accuracy"):
        assert (results(metric).reason or "").startswith("cases given as") != is_known
    assert (results("tn").value is None, results("specificity").low is None) == (not is_known,) * 2
    assert results.values("roc_auc", "prevalence") == pytest.approx((1 / 9 if lower else 8 / 9, 0.5))


def test_a_value_such_as_under_ten_joins_no_subgroup_that_is_cut_inside_it():
    table = study(6).assign(crp=["<10", "<10", "3", "7", "12", ">50"])
    sizes = answered(table, score="a", group="crp", cut=5).frame.query("metric == 'n'").dropna(subset="group")
    assert dict(zip(sizes.group, sizes.value, strict=True)) == {"< 5": 1, "≥ 5": 3, "(no value)": 2}


def test_whether_scores_are_risks_is_decided_on_all_rows():
    table = study(80).assign(sex=np.resize(["F", "M"], 80))
    table.loc[0, "a"] = 2.07
    for options in ({"split": "sex=F"}, {"split": "sex=M"}, {"group": "sex"}, {"validate": study(50, seed=3)}):
        results = answered(table, score="a", **options)
        assert "taken as risks" not in results.notes
        assert set(answered(table, score="a", metric="brier", **options).frame.value.isna()) == {True}


def test_files_whose_outcomes_disagree_are_refused_even_where_positives_are_rare():
    for prevalence in (0.4, 0.01):
        table = study(2000, prevalence).assign(id=range(2000))
        shuffled = table[["y", "b"]].sample(frac=1, random_state=0).assign(id=range(2000))
        with pytest.raises(CutlineError, match="different cases under the same IDs"):
            answered([table.drop(columns="b"), shuffled], score=["a", "b"], id="id")
    worded = table[["id", "b"]].assign(y=np.where(table.y, "ill", "well"))
    assert "differs" not in answered([table.drop(columns="b"), worded], score=["a", "b"], id="id").notes


def test_a_file_that_is_added_but_gives_nothing_is_refused():
    table = study(40).assign(id=range(40), sex=np.resize(["F", "M"], 40))
    first, second = table[["id", "y", "a"]], table[["id", "b", "sex"]].rename(columns={"b": "a"})
    with pytest.raises(CutlineError, match=r'table 2 is added, but gives no model.*"a \(table 2\)"'):
        answered([first, second], score="a", id="id")
    assert answered([first, second], score="a", id="id", group="sex")("n", group="F").value == 20


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"lowest": "NA"}, "always means no value"),
        ({"lowest": "ND", "highest": "nd"}, "two meanings"),
        ({"as_is": "absent"}, "no column"),
        ({"score_for": "a"}, "takes a score and a column"),
        ({"score_for": "a=y"}, "predicted labels"),
        ({"relabel": "a=1"}, "a label and its meaning"),
        ({"missing_is_negative": "a"}, "not one of"),
    ],
)
def test_an_answer_that_cannot_be_meant_is_refused(options, cause):
    with pytest.raises(CutlineError, match=cause):
        answered(study(), score="a", **options)


def test_a_flag_that_does_worse_than_chance_is_asked_about_though_it_is_mostly_right():
    """It flags none of the rare positives and 30% of the rest: right in 63% of the rows, and in 37% if reversed."""
    table = pd.DataFrame({"y": ["cat"] * 100 + ["dog"] * 900, "pred": [0] * 100 + [1] * 270 + [0] * 630})
    with pytest.raises(Unanswered, match="right in 63% of the rows, but in 37%"):
        cutline.evaluate(table, truth="y", positive="cat", predicted="pred")


def labelled_scores(tmp_path, table, labels):
    pyreadstat.write_sav(table, path := tmp_path / "t.sav", variable_value_labels={"a": labels})
    return path


def test_a_grade_that_is_labelled_none_is_a_result(tmp_path):
    table = study(80).assign(a=lambda t: np.floor(4 * t.a))
    path = labelled_scores(tmp_path, table, {0: "None", 1: "Mild", 2: "Moderate", 3: "Severe"})
    assert answered(path, score="a").values("n", "roc_auc") == pytest.approx((80, roc_auc_score(table.y, table.a)))


@pytest.mark.parametrize(
    "labels",
    [{98: "Don't know", 99: "Refused"}, {-8: "Don’t know", -9: "Refusal"}, {-3: "Not asked", -2: "No answer"}],
)
def test_neighbouring_codes_that_are_labelled_as_no_result_are_left_out(tmp_path, labels):
    table = study(80)
    table.loc[:3, "a"] = [*labels, *labels]
    results = answered(labelled_scores(tmp_path, table, labels), score="a")
    assert results.values("n", "roc_auc") == pytest.approx((76, roc_auc_score(table.y[4:], table.a[4:])))


@pytest.mark.parametrize("labels", [{}, {98: "Weiß nicht", 99: "Verweigert"}, {-9: "Verweigert", -8: "Weiß nicht"}])
def test_a_code_is_asked_about_although_another_lies_next_to_it(tmp_path, labels):
    table = study(80)
    table.loc[:1, "a"] = list(labels) or [-8, -9]
    assert len(asked(labelled_scores(tmp_path, table, labels), score="a").questions) == 2
