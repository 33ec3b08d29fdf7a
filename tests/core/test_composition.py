"""The report as the user composes it."""

import re

import docx
import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline import CutlineError, cli
from cutline.exhibits.decimal_comma import DecimalComma
from cutline.exhibits.document import Bullets, Heading, Paragraph, References
from cutline.exhibits.references import SOURCES
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.setup.composition import Cautions, Composition, Kind, Section
from cutline.study.group_suggestions import suggested_groupings
from support.projects import save_project
from support.reports import EVERYTHING, figures_of, report_of, tables_of, text_of
from support.tables import counted_by_hand, study
from support.words import NAMED, OPTIONS, clinic, strays

USUAL, CLINIC = Composition(), clinic()
LOANS = study(300).assign(amount=np.arange(300) * 40.0 + 100)


def headings(report):
    return [block.text for block in report.blocks if isinstance(block, Heading)]


def opening(report):
    return next(block.text for block in report.blocks if isinstance(block, Paragraph))


def word_lines(path):
    return [paragraph.text for paragraph in docx.Document(path).paragraphs]


def test_a_rule_out_study_opens_on_its_goal_and_has_the_metrics_of_such_a_paper():
    report = report_of(CLINIC, composition=USUAL, **OPTIONS | {"score": "crp"}, choose="sensitivity=0.96")
    assert report.title == "Diagnostic accuracy of crp"
    assert opening(report).startswith(
        "The aim was to rule out the target condition, with a sensitivity of at least 96%"
    )
    (said,) = next(block.items for block in report.blocks if isinstance(block, Bullets))
    cells = counted_by_hand(CLINIC.diagnosis == "ill", CLINIC.crp, float(re.search(r"≥ (\S+)", said)[1]))
    assert f"positive in {cells['tp']} of the 30" in said
    assert f"negative in {cells['tn']} of the 60" in said
    assert f"an NPV of {cells['tn'] / (cells['tn'] + cells['fn']):.1%}" in said
    names = [row[0] for row in tables_of(report, "Metrics")[0]]
    assert names[1:8] == ["Sensitivity", "Specificity", "PPV", "NPV", "LR+", "LR−", "ROC AUC"]
    assert "always answering" not in text_of(report)
    assert "STARD" in text_of(report)
    assert "TRIPOD" not in text_of(report)


def test_a_review_for_a_business_leads_with_the_decision_and_has_nothing_clinical():
    report = report_of(LOANS, composition=USUAL, score="a", amount="amount", choose="profit", alert_cost=2000)
    flagged = LOANS[LOANS.a >= float(re.match(r"Flag a case when a is ≥ (\S+)\. ", opening(report))[1])]
    assert headings(report)[:3] == ["Decision", "Results", "Gains and score bands"]
    assert f"It flags {len(flagged)} of these 300 cases, and finds {flagged.y.sum()} " in opening(report)
    assert f"a profit of {flagged.amount[flagged.y == 1].sum() - 2000 * len(flagged):,.0f} " in opening(report)
    assert not re.search("STARD|TRIPOD|(?i:patient|treat)", text_of(report))


@pytest.mark.parametrize(("kind", "vocabulary"), [(Kind.DIAGNOSTIC, "test"), (Kind.BUSINESS, "model")])
def test_a_report_keeps_to_the_words_of_its_kind_and_cites_just_what_it_lists(kind, vocabulary):
    added = {"choose": "sensitivity=0.8", "rule_out": {"troponin": 1}, "rule_in": {"troponin": 3}, "prevalence": 0.1}
    report = report_of(CLINIC, composition=Composition(kind, sections=EVERYTHING.sections), **NAMED, **added)
    (sources,) = [report.blocks.pop().items for block in report.blocks[-1:] if isinstance(block, References)]
    figures = figures_of(report)
    texts = [text_of(report), *(mark.label for figure in figures for mark in figure.marks)]
    assert strays(texts, vocabulary) == []
    assert "Model A and Flagged cases" in texts[0]
    cited = [int(one) for found in re.findall(r"\xa0\[([\d, ]+)\]", texts[0]) for one in found.split(",")]
    assert list(dict.fromkeys(cited)) == list(range(1, len(sources) + 1))
    assert sources[int(re.search(r"Wilson's score method\xa0\[(\d+)", texts[0])[1]) - 1] == SOURCES["wilson"]
    assert SOURCES["kaplan"] not in sources


@pytest.mark.parametrize("place", Cautions)
def test_cautions_move_and_outlast_their_section(place):
    def where(*sections):
        report = report_of(study(40), score="a", composition=Composition(sections=sections, cautions=place))
        at = next(at for at, block in enumerate(report.blocks) if block[0][:18] == "Caution: With only")
        return next((block.text for block in reversed(report.blocks[:at]) if isinstance(block, Heading)), "first")

    expected = {Cautions.FIRST: "first", Cautions.SUMMARY: "Summary", Cautions.NOTES: "Cautions and notes"}[place]
    assert where(Section.DATA, Section.SUMMARY) == expected
    assert where() == expected.replace("Summary", "first")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0.731 (95% CI 0.619–0.820).", "0,731 (95% CI 0,619–0,820)."),
        ("1,140,725.5 of 4,000, and 1,234", "1\xa0140\xa0725,5 of 4\xa0000, and 1\xa0234"),
        ("cut at 1, 2.5, 3 and 4.5", "cut at 1; 2,5; 3 and 4,5"),
        ("(6.9 to < 8.3, < 6.9)", "(6,9 to < 8,3; < 6,9)"),
        ("80%, 90% and 95% [1, 2]", "80%, 90% and 95% [1, 2]"),
        ("+0.092, 95% CI −1.5e−07, p <0.001", "+0,092; 95% CI −1,5e−07, p <0,001"),
        ("NumPy 2.4.6, v1.2 and age 2.5 at 2.5; age 2.55", "NumPy 2.4.6, v1.2 and age 2.5 at 2,5; age 2,55"),
        ("0.5, 1.5 mg and 1.5", "0,5, 1.5 mg and 1,5"),
    ],
)
def test_a_decimal_comma_leaves_nothing_ambiguous(text, expected):
    assert DecimalComma(["age 2.5", "1.5 mg"])(text) == expected


def test_decimals_and_their_mark_reach_tables_sentences_and_figures_but_no_text_of_the_user():
    table = study(200).rename(columns={"a": "age 2.5"}).assign(dose=np.resize(["0.25 mg", "v1.2"], 200))
    composition = Composition(decimals=2, decimal_mark=",", texts={Section.SUMMARY: "We gave 1.5 mg."})
    report = report_of(table, composition=composition, score="age 2.5", threshold=0.4, group="dose")
    auc, text = f"{roc_auc_score(table.y, table['age 2.5']):.2f}".replace(".", ","), text_of(report)
    assert opening(report) == "We gave 1.5 mg."
    assert f"age 2.5 has a ROC AUC of {auc} (" in text
    assert f"ROC AUC  {auc} (" in text
    figures = figures_of(report)
    assert {figure.decimal_mark for figure in figures} == {","}
    text = text.partition("Scand")[0] + " ".join(mark.label for figure in figures for mark in figure.marks)
    assert set(re.findall(r"(?<![\d.])\d+\.\d+(?![\d.]\d|\d)", text)) == {"2.5", "1.5", "0.25", "1.2"}


def test_decimals_reach_legends_and_forest_plots():
    table = study(200).assign(site=np.resize(["North", "South"], 200))
    report = report_of(table, composition=Composition(decimals=4), score="a", group="site")
    figures = figures_of(report)
    whole, north = (f"{roc_auc_score(own.y, own.a):.4f} (" for own in (table, table[table.site == "North"]))
    assert any(f"AUC {whole}" in mark.label for figure in figures for mark in figure.marks)
    assert any(text.startswith(north) for figure in figures for text in figure.y.opposite)


@pytest.mark.parametrize("kind", [Kind.DIAGNOSTIC, Kind.VALIDATION])
def test_a_paper_names_each_table_and_figure_in_its_text_before_it_appears(kind):
    table, cited = study(200).assign(site=np.resize(["North", "South"], 200)), set()
    blocks = report_of(table, composition=Composition(kind=kind), score=["a", "b"], group="site").blocks
    for block in blocks:
        for noun, first, last in re.findall(
            r"(Table|Figure)s? (\d+)(?: (?:to|and) (\d+))?", getattr(block, "text", "")
        ):
            cited |= {f"{noun} {number}." for number in range(int(first), int(last or first) + 1)}
        assert not hasattr(block, "label") or block.label in cited
    assert cited == {block.label for block in blocks if hasattr(block, "label")}
    assert len(cited) > 5


def test_subgroups_are_not_suggested_by_another_prediction():
    table = study(200).assign(age=np.arange(200) % 60 + 0.5).rename(columns={"b": ".pred_no"})
    own = study_of([table], Options.of({"truth": "y", "score": "a"}))
    suggested = suggested_groupings(unwatched, own.cohort.dataset.files, own.setup.columns)
    assert [grouping.column for grouping, _ in suggested] == ["age"]


@pytest.mark.parametrize("options", [{"id": "who", "where": "who!=P7"}, {"where": "who!=P7"}, {"split": "who=P7"}])
def test_a_filter_names_no_one(options):
    text = text_of(report_of(study(80).assign(who=[f"P{at}" for at in range(80)]), score="a", **options))
    assert "P7" not in text
    assert re.search("who [=≠] .withheld.", text)


def test_the_methods_say_how_non_detects_were_read_without_quoting_them():
    table = CLINIC.astype({"crp": object})
    table.loc[:3, "crp"] = ["ND", "ND", "<0.01", "ask Dr Secret"]
    text = text_of(report_of(table, **OPTIONS, lowest="ND", missing="ask Dr Secret"))
    assert "such as those not detected, ranked below all numbers" in text
    assert 'In "crp", results beyond a limit of measurement' in text
    assert "Secret" not in text


def test_the_command_composes_over_a_projects_own_choices(tmp_path):
    LOANS.to_csv(source := tmp_path / "t.csv", index=False)
    own = Composition(title="Kept", authors="Replaced", sections=(Section.PERFORMANCE, Section.ROC, Section.DISCUSSION))
    found = study_of([source], Options.of({"truth": "y", "score": "a", "resamples": 0})).changed(composition=own)
    save_project(unwatched, found, project := tmp_path / "p.cutline")
    arguments = ["--authors", "A. *Lee*", "--without", "roc", "--table-metrics", "performance=f1,roc_auc"]
    arguments += ["--text", "discussion=One = 1", "--text", "discussion=#Two", "-o", str(path := tmp_path / "r.docx")]
    assert cli.main("report", [str(project), *arguments]) == 0
    lines, file = word_lines(path), docx.Document(path)
    assert (lines[:2], lines[-3:]) == (["Kept", "A. *Lee*"], ["Discussion", "One = 1", "#Two"])
    assert [row.cells[0].text for row in file.tables[0].rows][2:] == ["F1", "ROC AUC"]
    assert not file.inline_shapes


@pytest.mark.parametrize(
    ("wishes", "said"),
    [
        ({"kind": "poem"}, "diagnostic, validation or business"),
        ({"sections": "summary,sumary"}, '"sumary" is no section'),
        ({"without": "notes"}, "cannot be left out"),
        ({"add": "subgroups"}, "nothing for the section"),
        ({"text": {"dots": "x"}}, "--add dots"),
        ({"table_metrics": {"performance": "rmse"}}, 'no "rmse"'),
        ({"table_metrics": {"roc": "f1"}}, "not for roc"),
        ({"decimals": 9}, "2 to 5 decimals"),
        ({"cautions": "nowhere"}, "first, summary or notes"),
    ],
)
def test_a_wish_that_cannot_be_met_is_refused(tmp_path, wishes, said):
    with pytest.raises(CutlineError, match=said):
        cutline.report(study(40), tmp_path / "r.pdf", truth="y", score="a", **wishes)
