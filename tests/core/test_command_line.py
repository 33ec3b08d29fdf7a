import csv
import io
import json
import subprocess
import sys
from types import SimpleNamespace

import pandas as pd
import pytest
from sklearn.metrics import roc_curve

import cutline
from cutline import cli
from cutline_resources import samples
from support.tables import Results, study


@pytest.fixture
def run(tmp_path, capsys):
    def run(*arguments, table=None):
        (study() if table is None else table).to_csv(tmp_path / "study.csv", index=False)
        status = cli.main("evaluate", [str(tmp_path / "study.csv"), *arguments])
        return status, *capsys.readouterr()

    return run


def test_json_csv_table_and_python_give_the_same_numbers(run):
    arguments = ["--truth", "y", "--score", "a", "--score", "b", "--threshold", "0.3"]
    expected = cutline.evaluate(study(), truth="y", score=["a", "b"], threshold=0.3)
    as_json = json.loads(run(*arguments, "--format", "json")[1])
    as_csv = list(csv.DictReader(io.StringIO(run(*arguments, "--format", "csv")[1])))
    for name in ("value", "low", "p"):
        numbers = expected[name].to_numpy(dtype=object, na_value=None).tolist()
        assert [result.get(name) for result in as_json["results"]] == numbers
        assert [float(result[name]) if result[name] else None for result in as_csv] == numbers
    assert {(result["positive"], result["flagged_when"]) for result in as_csv} == {("1", "≥ 0.3")}
    table = run(*arguments)[1]
    assert f"{expected.value[expected.metric == 'roc_auc'].iloc[0]:.3f}" in table
    assert "Positive: y = 1" in table
    assert "≥ 0.3 (given by the user)" in table


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--truth y --score c", 'no column "c". Its columns are "y", "a" and "b"'),
        ("--truth y", "--score"),
        ("--truth y --score a --cases missed", "tp, fn, fp or tn"),
        ("--truth y --truth b --score a", "--truth is given twice"),
        ("--truth y --score a --choose best", "assured-sensitivity=Q"),
        ("--truth y --score a --choose sensitivity=95", "such as 0.95"),
        ("--truth y --score a --choose youden --threshold 0.2", "--choose needs"),
        ("--truth y --score a --rule-out 0.2", "both"),
        ("--truth y --score a --rule-out 0.6 --rule-in 0.2", "below --rule-in"),
        ("--truth y --score a --prevalence 5", "5%"),
        ("--truth y --score a --score a", "twice"),
        ("--truth y --score a --threshold high", '"high" is not a number'),
        ("--truth y --score a --threshold nan", "not a number"),
        ("--truth y --score a --threshold 1,000", "could be 1000 or 1.000"),
        ("--truth y --score a --threshold b=0.2", "not one of"),
        ("--truth y --score a --confidence 95", "such as 0.95"),
        ("--truth y --score a --resamples -5", "whole number"),
        ("--truth y --score a --resamples 5", "too few"),
        ("--truth y --score a --metric auc", "roc_auc"),
        ("--truth y --score a --metric partial_auc", "--partial"),
        ("--truth y --score a --partial sensitivity=80", "within 0..1"),
        ("--truth y --score a --lower-is-positive b", "not one of"),
        ("--truth y --score a --auc-interval wide", "logit"),
        ("--truth y --score a --encoding klingon", "not an encoding"),
        ("--truth y --score a --score b --link sensitivity --threshold 0.3", "MODEL=X"),
    ],
)
def test_a_refusal_names_the_cause_and_the_way_out(run, arguments, words):
    status, out, error = run(*arguments.split())
    assert (status, out) == (2, "")
    assert words in error


def test_the_cases_where_two_models_disagree_are_listed(run):
    table = study()
    _, out, notes = run("--truth", "y", "--score", "a", "--score", "b", "--cases", "tp", "--cases", "b=fn")
    only_a = table[(table.y == 1) & (table.a >= 0.5) & (table.b < 0.5)].sort_values("b")
    rows = list(csv.DictReader(io.StringIO(out)))
    assert [(int(row["File row"]) - 2, float(row["b"])) for row in rows] == list(only_a.b.items())
    assert "Positive: y = 1" in notes


def test_the_roc_band_surrounds_scikit_learns_curve(run):
    table = study(400)
    band = pd.read_csv(io.StringIO(run("--truth", "y", "--score", "a", "--roc-band", table=table)[1]))
    fpr, tpr, _ = roc_curve(table.y, table.a)
    assert list(band.sensitivity) == pytest.approx([tpr[fpr <= x].max() for x in band.fpr])
    assert (band.fpr.min(), band.fpr.max()) == (0, 1)
    assert (band.high - band.low).max() > 0.05
    assert band.sensitivity.between(band.low, band.high).all()


def test_a_negative_threshold_in_any_notation(run):
    _, out, _ = run("--truth", "y", "--score", "a", "--threshold", "-1e-3", "--metric", "threshold", "--format", "json")
    assert [result["value"] for result in json.loads(out)["results"]] == [-0.001]


def test_names_stay_text_in_csv(run):
    table = study().rename(columns={"a": "=SUM(A1)"})
    _, out, _ = run("--truth", "y", "--score", "=SUM(A1)", "--format", "csv", table=table)
    assert {row["model"] for row in csv.DictReader(io.StringIO(out))} == {"'=SUM(A1)"}


def test_evaluate_loads_no_qt():
    sample = samples()[0]
    arguments = ["cutline", "evaluate", str(sample.path), "--truth=diagnosis", "--positive=Malignant", "--score=Shape"]
    program = f"import sys; sys.argv = {arguments!r}; from cutline_gui.command import main; main(); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, encoding="utf-8", check=True).stdout
    assert "ROC AUC" in printed
    assert "PySide6" not in printed


def test_python_leaves_the_callers_table_as_it_was():
    table = study()
    cutline.evaluate(table, truth="y", score="a", lower_is_positive="a")
    assert table.equals(study())
    with pytest.raises(TypeError, match="scores"):
        cutline.evaluate(table, truth="y", scores="a")


def test_the_screening_sample_has_the_promised_matrices():
    sample = samples()[1]
    results = Results(sample.path, **sample.options, resamples=0)
    assert results.matrix("Screening model") == {"tp": 85, "fp": 200, "fn": 15, "tn": 9700}
    assert results.values("tp", "fp", "accuracy", model="Timid model") == (0, 0, 0.99)
    assert "synthetic" in sample.title


@pytest.mark.parametrize("command", cli.COMMANDS)
def test_each_command_prints_its_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli.main(command, ["--help"])
    assert "--confidence" in capsys.readouterr().out


def test_a_pattern_that_the_shell_left_stands_for_its_files(tmp_path, capsys):
    (folder := tmp_path / "runs [1]").mkdir()
    table = study().rename_axis("id")
    table[["y", "a"]].to_csv(folder / "one.csv")
    table[["b"]].to_csv(folder / "two.csv")
    for stray in ("~$one.csv", ".hidden.csv", "notes.txt"):
        (folder / stray).write_text("not a table")

    def printed(*names):
        columns = ["--id", "id", "--truth", "y", "--score", "a", "--score", "b"]
        return cli.main("evaluate", [*(str(folder / name) for name in names), *columns]), *capsys.readouterr()

    named = printed("one.csv", "two.csv")
    assert named[0] == 0
    assert printed("*.csv") == printed("???.csv") == named
    assert printed("*.xlsx") == (2, "", f"cutline: No file matches {folder / '*.xlsx'}.\n")


@pytest.mark.parametrize(
    ("words", "is_csv"), [("--format csv", True), ("--cases all --with-column remark", True), ("--format json", False)]
)
def test_csv_redirected_on_windows_is_marked_as_utf_8_and_gains_no_cr(tmp_path, monkeypatch, words, is_csv):
    study().assign(remark="≥ two\r\nlines").to_parquet(path := tmp_path / "t.parquet")
    arguments = [str(path), "--truth", "y", "--score", "a", "--threshold", "0.3", *words.split()]
    with (tmp_path / "out").open("w", encoding="cp1252", newline="\r\n") as redirected, monkeypatch.context() as on:
        on.setattr(cli, "sys", SimpleNamespace(platform="win32", stdout=redirected, __stdout__=redirected, stderr=None))
        on.setattr(sys, "stdout", redirected)
        assert cli.main("evaluate", arguments) == 0
    written = (tmp_path / "out").read_bytes().decode()
    assert written.startswith("\ufeff") == is_csv
    assert "≥" in (written if is_csv else str(json.loads(written)))
    assert "\r\r" not in written


def test_only_a_cell_with_a_sign_is_listed_as_a_limit(run):
    cells = ["0.30000000000000004", "0.9999999999999999", ">0", "<1234.5678", "0.5", "<0.25"]
    table = pd.DataFrame({"y": [0, 1] * 3, "a": cells})
    _, out, _ = run("--truth", "y", "--score", "a", "--threshold", "2000", "--cases", "all", table=table)
    assert sorted(row["a"] for row in csv.DictReader(io.StringIO(out))) == sorted(cells)


def test_the_cases_of_the_first_file_are_not_given_for_those_of_new_data(run, tmp_path):
    status, out, said = run("--truth", "y", "--score", "a", "--cases", "fn", "--validate", str(tmp_path / "study.csv"))
    assert (status, out) == (2, "")
    assert "are of the first file" in said


def test_two_cuts_with_a_comma_are_not_taken_for_one(run):
    table = study().assign(age=range(200))
    status, _, said = run("--truth", "y", "--score", "a", "--group", "age", "--cut", "40,60", table=table)
    assert status == 2
    assert '"40,60" could be one cut or several' in said
