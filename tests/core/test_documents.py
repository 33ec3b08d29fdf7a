"""Figures, tables and reports, read back from their files."""

import csv
import hashlib
import io
import re
import xml.etree.ElementTree as ElementTree
from dataclasses import replace

import docx
import numpy as np
import openpyxl
import pandas as pd
import pypdfium2
import pytest
from PIL import Image
from sklearn.metrics import roc_auc_score

import cutline
from cutline import CutlineError, cli
from cutline.exhibits.figure import Look, Size
from cutline.exhibits.long_sheets import cases_sheet
from cutline.exhibits.sheets import differences_sheet, metrics_sheet
from cutline.exhibits.styling import caption_of
from cutline.export.printing import drawn, render
from cutline.export.report_files import export_report
from cutline.export.spreadsheets import clip
from cutline.export.writing import export_table
from cutline.metrics.binary import METRICS
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.tasks.binary.curve_figures import precision_recall, roc
from cutline.tasks.regression.exhibits import scatter_plot
from cutline.tasks.regression.scatter import Scatter
from cutline.work import Work
from support import projects
from support.projects import ODD
from support.tables import Results, counted_by_hand, measured, study

SVG = "{http://www.w3.org/2000/svg}"
TABLE = study(300)
ODD_TABLE = study(80, strengths=[1.5] * 3).set_axis(["y", *ODD[:3]], axis=1)
ODD_TABLE = ODD_TABLE.assign(
    y=ODD_TABLE.y.map({1: ODD[3], 0: "-"}), site=np.resize(ODD, 80), id=[f"{at:03}" for at in range(80)]
)
ODD_OPTIONS = {"truth": "y", "positive": ODD[3], "score": ODD[:3], "group": "site", "id": "id", "resamples": 100}


def analysed(table=TABLE, **options):
    return study_of([table], Options.of({"truth": "y", "score": ["a", "b"], "threshold": 0.4} | options))


def pdf_text(content):
    document = pypdfium2.PdfDocument(content)
    text = " ".join(page.get_textpage().get_text_bounded() for page in document)
    document.close()
    return " ".join(text.split())


def word_text(path):
    document = docx.Document(path)
    cells = [cell.text for table in document.tables for row in table.rows for cell in row.cells]
    return " ".join(" ".join([*(paragraph.text for paragraph in document.paragraphs), *cells]).split())


def report_text(path):
    return pdf_text(path.read_bytes()) if path.suffix == ".pdf" else word_text(path)


def test_the_operating_point_lies_where_the_svgs_own_tick_labels_say():
    root = ElementTree.fromstring(render(roc(analysed(), Work()), "svg", Size(120, 140)))
    groups = {group.get("id"): group for group in root.iter(f"{SVG}g")}

    def place(group, axis):
        return float(next(group.iter(f"{SVG}use")).get(axis))

    marker, matrix = (
        next(group for name, group in groups.items() if name and name.startswith("point")),
        counted_by_hand(TABLE.y, TABLE.a, 0.4),
    )
    for axis, share in (("x", matrix["fp"] / (TABLE.y == 0).sum()), ("y", matrix["tp"] / TABLE.y.sum())):
        ticks = {
            "".join(g.itertext()).strip(): place(g, axis)
            for name, g in groups.items()
            if f"{axis}tick" in (name or "") and len(g)
        }
        assert (place(marker, axis) - ticks["0%"]) / (ticks["100%"] - ticks["0%"]) == pytest.approx(share, abs=1e-4)
    assert [float(root.get(side).removesuffix("pt")) / 72 * 25.4 for side in ("width", "height")] == pytest.approx(
        [120, 140]
    )


def test_a_png_has_its_size_a_white_background_and_the_point_in_its_place():
    picture = Image.open(io.BytesIO(render(roc(analysed(score="a"), Work()), "png", Size(127, 127, 200))))
    assert (picture.size, round(picture.info["dpi"][0])) == ((1000, 1000), 200)
    pixels = np.asarray(picture.convert("RGB")).astype(int)
    assert pixels[0, 0].tolist() == [255] * 3
    black = pixels.sum(axis=2) < 200
    left, bottom = black.sum(axis=0).argmax(), black.sum(axis=1).argmax()  # the two axes
    top, right = np.flatnonzero(black[:, left])[0], np.flatnonzero(black[bottom])[-1]
    matrix = counted_by_hand(TABLE.y, TABLE.a, 0.4)
    x, y = (
        (count / total + 0.04) / 1.08
        for count, total in ((matrix["fp"], (TABLE.y == 0).sum()), (matrix["tp"], TABLE.y.sum()))
    )
    x, y = round(left + x * (right - left)), round(bottom - y * (bottom - top))
    assert (pixels[y - 2 : y + 3, x - 2 : x + 3] == (0x00, 0x72, 0xB2)).all()  # wider than the curve alone


def test_a_figure_has_real_text_with_the_auc_and_a_caption_with_the_threshold():
    low, high = Results(TABLE, score="a").interval("roc_auc")
    text = pdf_text(render(figure := roc(analysed(), Work()), "pdf", Size(170)))
    assert f"a: AUC {roc_auc_score(TABLE.y, TABLE.a):.3f} ({low:.3f}–{high:.3f})" in text
    assert [words for words in ("a at ≥ 0.4", "Positive: y = 1") if words not in caption_of(figure)] == []


def test_eight_models_differ_without_colour():
    figure = roc(analysed(study(strengths=[1] * 8), score=list("abcdefgh"), resamples=0), Work())
    lines = drawn(figure, Size(170, 200)).axes[0].lines
    dashes = {str(line._unscaled_dash_pattern) for line in lines if len(line.get_xdata()) > 2}
    assert len(dashes) == len({line.get_marker() for line in lines} - {"None"}) == 8


def test_figures_of_many_rows_stay_small():
    values = study_of(
        [measured(300_000)], Options.of({"task": "regression", "truth": "y", "predicted": "a", "resamples": 0})
    )
    figures = [scatter_plot(values, Work(), Scatter.AGREEMENT)]
    figures.append(precision_recall(analysed(study(300_000), resamples=0), Work()))
    assert max(len(render(figure, kind, Size(170))) for figure in figures for kind in ("svg", "pdf")) < 300_000


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_users_text_stays_text_in_a_figure(kind):
    content = render(figure := roc(study_of([ODD_TABLE], Options.of(ODD_OPTIONS)), Work()), kind, Size(170))
    text = pdf_text(content) if kind == "pdf" else " ".join(ElementTree.fromstring(content).itertext())
    assert [odd for odd in ODD[:3] if odd not in text] == []
    assert ODD[3] in caption_of(figure)


def read_back(path):
    if path.suffix == ".csv":
        with path.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))
    return [[cell.value for cell in row] for row in openpyxl.load_workbook(path).worksheets[0].rows]


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_table_holds_the_unrounded_numbers(tmp_path, kind):
    analysis, results, path = analysed(), Results(TABLE, score=["a", "b"], threshold=0.4), tmp_path / f"t.{kind}"
    metrics = [METRICS[key] for key in ("sensitivity", "roc_auc", "f1")]
    export_table(unwatched, metrics_sheet(analysis, Work(), analysis.cuts, metrics), path, [])
    headings, rule, found, *rows = read_back(path)
    assert headings == [
        "Metric",
        "a",
        "a: 95% CI, from",
        "a: 95% CI, to",
        "b",
        "b: 95% CI, from",
        "b: 95% CI, to",
        "Positive",
    ]
    assert (rule[1], rule[-1], float(found[4])) == ("≥ 0.4", "y = 1", results("tp", "b").value)
    for metric, row in zip(metrics, rows[3:], strict=True):
        expected = [results(metric.key, "b").value, *results.interval(metric.key, "b")]
        assert [float(cell) if kind == "csv" else cell for cell in row[4:7]] == pytest.approx(expected, rel=1e-15)


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_the_cases_export_with_each_models_classification_and_text_stays_text(tmp_path, kind):
    table = ODD_TABLE.astype({ODD[0]: object})
    table.loc[0, ODD[0]] = "<0.01"
    analysis, path = study_of([table], Options.of(ODD_OPTIONS)), tmp_path / f"t.{kind}"
    listing = analysis.all_cases.listing(analysis, None, "", Work())
    export_table(unwatched, cases_sheet(analysis, listing), path, [])
    headings, *rows = read_back(path)
    found = pd.DataFrame(rows, columns=headings).sort_values("id")
    assert list(found.id) == list(table.id)
    assert found.iloc[0, 3] == "<0.01"
    assert list(found[ODD[1]].astype(float)) == pytest.approx(list(table[ODD[1]]), rel=1e-15)
    expected = counted_by_hand(table.y == ODD[3], table[ODD[1]], 0.5)
    counts = found[f"Result of {ODD[1]} (flagged when ≥ 0.5)"].value_counts()
    assert [counts[word] for word in ("Found", "False alarm", "Missed", "Cleared")] == list(expected.values())
    if kind == "csv":
        assert headings[3] == "'=SUM(A1)"
    else:
        cell = openpyxl.load_workbook(path).worksheets[0]["D1"]
        assert (cell.value, cell.data_type) == ("=SUM(A1)", "s")


def test_a_copied_table_is_a_table_whose_numbers_are_plain_and_whose_text_is_marked():
    analysis = study_of([ODD_TABLE], Options.of(ODD_OPTIONS))
    table = differences_sheet(analysis.changed(reference=ODD[1]), Work(), [METRICS["roc_auc"]])
    copied = clip(unwatched, table)
    cells = list(ElementTree.fromstring(re.search("<table.*</table>", copied.html)[0]))[1]
    assert [cell.text for cell in cells][:2] == ["ROC AUC", "=SUM(A1)"]
    assert "\\@" in cells[1].get("style")
    difference = roc_auc_score(ODD_TABLE.y == ODD[3], ODD_TABLE[ODD[0]]) - roc_auc_score(
        ODD_TABLE.y == ODD[3], ODD_TABLE[ODD[1]]
    )
    assert float(cells[2].text) == pytest.approx(difference, abs=5e-4)
    assert copied.text.splitlines()[1].split("\t")[:3] == ["ROC AUC", "'=SUM(A1)", cells[2].text]


@pytest.mark.parametrize("kind", ["pdf", "docx"])
def test_a_report_from_the_command_line_has_the_numbers_the_flow_and_the_methods_but_no_case(tmp_path, kind):
    table = TABLE.assign(id=[f"P{at}x" for at in range(300)], sex=np.resize(["F", "M"], 300)).astype({"b": object})
    table.loc[4, "b"], table.loc[5:6, "y"] = "not measured, ask Dr Secret", None
    table.to_csv(source := tmp_path / "t.csv", index=False)
    arguments = [
        "--truth",
        "y",
        "--score",
        "a",
        "--score",
        "b",
        "--choose",
        "youden",
        "--id",
        "id",
        "--group",
        "sex",
        "--seed",
        "42",
        "--table-metrics",
        "performance=roc_auc,f1",
    ]
    path = tmp_path / f"r.{kind}"
    assert cli.main("report", [str(source), *arguments, "-o", str(path)]) == 0
    text, results = report_text(path), Results(source, score=["a", "b"], choose="youden", group="sex", seed=42)
    for key, model, group in (("roc_auc", "a", None), ("f1", "b", None), ("brier", "b", None), ("roc_auc", "b", "M")):
        found = results(key, model, group=group)
        assert f"{found.value:.3f} ({found.low:.3f}–{found.high:.3f})" in text
    matrix = {cell: int(count) for cell, count in results.matrix("a").items()}
    for words in (
        f"a Flagged {matrix['tp']} {matrix['fp']} {matrix['tp'] + matrix['fp']}",
        'Read from t.csv 300 Left out: "y" is missing 2 Left out: "b" is not a number 1 Analysed 297',
        f"≥ {results('threshold', 'a').value} Chosen on these data",
        "(seed 42)",
        "DeLong's variance on the logit scale",
        'Subgroups were formed by "sex"',
        hashlib.sha256(source.read_bytes()).hexdigest(),
    ):
        assert words in text
    assert not re.search(r"P\d+x|Secret", text)


@pytest.mark.parametrize("kind", ["pdf", "docx"])
def test_users_text_stays_text_in_a_report(tmp_path, kind):
    cutline.report(ODD_TABLE, tmp_path / f"r.{kind}", **ODD_OPTIONS)
    text = report_text(tmp_path / f"r.{kind}")
    assert f"Positive: y = {ODD[3]};" in text
    assert f"{ODD[0]}, {ODD[1]} and {ODD[2]} were evaluated" in text


@pytest.mark.parametrize(
    ("make", "key"), [*zip(projects.OF_FORMAT_1, ["roc_auc", "roc_auc", "kappa_quadratic", "r2"], strict=True)]
)
def test_every_task_has_its_report(tmp_path, make, key):
    found = make(tmp_path)
    export_report(unwatched, found, Work(), tmp_path / "r.docx")
    result = next(record for record in projects.everything(found)[0] if record["metric"] == key)
    too_few_ids = make is projects.joined
    interval = "" if too_few_ids else f" ({result['low']:.3f}–{result['high']:.3f})"
    assert f"{result['value'] + 1e-12:.3f}{interval}" in report_text(tmp_path / "r.docx")
    assert not re.search(
        "030|haemolysed", report_text(tmp_path / "r.docx").replace("0.030", "").partition("SHA-256")[0]
    )


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (study(9).assign(y=0), {"score": "a"}),
        (pd.DataFrame({"y": [1, 0], "a": [np.inf, 3], "b": [1, 1]}), {"score": "a", "predicted": "b"}),
        (pd.DataFrame({"y": [2.0], "a": [2.0]}), {"task": "regression", "predicted": "a", "limit": 9}),
        (pd.DataFrame({"y": ["x\x07"], "a": ["x\x07"]}), {"task": "multiclass", "predicted": "a"}),
    ],
)
def test_a_report_says_what_is_undefined_on_data_that_allow_little(tmp_path, table, options):
    cutline.report(table, tmp_path / "r.docx", truth="y", resamples=100, **options)
    assert "undefined" in word_text(tmp_path / "r.docx")


def test_an_export_never_replaces_its_source_and_a_failed_one_leaves_nothing(tmp_path):
    TABLE.to_csv(source := tmp_path / "t.pdf")
    with pytest.raises(CutlineError, match="never overwritten"):
        cutline.report(source, source, truth="y", score="a")
    with pytest.raises(CutlineError, match="its folder does not exist"):
        cutline.report(source, tmp_path / "nowhere" / "r.pdf", truth="y", score="a")
    with pytest.raises(CutlineError, match="must end in .pdf or .docx"):
        cutline.report(source, tmp_path / "r.txt", truth="y", score="a")
    assert (list(tmp_path.iterdir()), len(pd.read_csv(source))) == ([source], 300)


def test_a_size_that_leaves_no_room_for_the_plot_is_refused_and_the_legend_can_go():
    figure = roc(analysed(), Work())
    with pytest.raises(CutlineError, match="no room for the plot"):
        render(figure, "pdf", Size(30, 30))
    assert "AUC" not in pdf_text(render(replace(figure, look=Look(legend="none")), "pdf", Size(50, 50)))
