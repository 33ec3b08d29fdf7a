"""Delimited text as people save and type it."""

import csv
import gzip
import io
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from cutline import CutlineError
from cutline.progress import unwatched
from cutline.reading import delimited, limits
from cutline.reading.files import Files
from cutline.reading.formats import open_table
from cutline.reading.loading import load_dataset
from cutline.reading.numbers import DecimalMark, parse_numbers
from cutline.reading.source import Layout, Source
from cutline.setup.columns import Columns, ModelColumn
from cutline.tasks.binary.task import BINARY
from support.tables import Results, study

CLEAN = "id,y,s\n007,1,0.9\n7,0,0.25\n8,1,0.6\n9,0,0.7\n"
NAN = float("nan")


@pytest.fixture
def saved(tmp_path):
    def saved(content, encoding="utf-8", name="table.csv"):
        (tmp_path / name).write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return tmp_path / name

    return saved


def read(path, score="s", id=None, **layout):
    """Without naming the columns first, as the window does."""
    files = Files((open_table(unwatched, Source(path, layout=Layout(**layout))),))
    return load_dataset(unwatched, files, Columns(BINARY, "y", (ModelColumn(score),), id=id).request)


def scores_of(saved, cells, separator="\t", **layout):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([["y", "s"], *([at % 2, cell] for at, cell in enumerate(cells))])
    return read(saved(text.getvalue()), **layout).numbers["s"].values.tolist()


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "Title\r\r" + CLEAN.replace("\n", "\r"),
        ",id,y,s\r,007,1,0.9\r,7,0,0.25\r,8,1,0.6\r,9,0,0.7\r",
        CLEAN.replace("\n", ', "x"\n').replace('"x"', '"two\nlines"', 1),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace("\n", ",\n").replace(",\n", "\n", 1),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", "|"),
        CLEAN.replace("\n", ",2024-03-01 10:15:00,Ward 7\n").replace(
            "2024-03-01 10:15:00,Ward 7", "taken at,ward no", 1
        ),
        "Export of 3 March\n\n" + CLEAN.replace(",", "\t\t").replace("id\t\t", "id\tnote\t"),
        CLEAN.replace(",", " "),
        CLEAN.replace(",", " ").replace(".", ","),
        " id   y    s\n007   1    0.9\n  7   0    0.25\n  8   1    0.6\n  9   0    0.7 \n",
        '"id" "y" "s"\n"1" "007" 1 0.9\n"2" "7" 0 0.25\n"3" "8" 1 0.6\n"4" "9" 0 0.7\n',
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Validation cohort, 2024\nSite,Leuven\nN,4\n\n" + CLEAN,
        "\n\n" + CLEAN.replace("\n8", "\n\n,,\n8") + "\n\n",
        ",id,,y,s\n0,007,,1,0.9\n1,7,,0,0.25\n2,8,,1,0.6\n3,9,,0,0.7",
        'id,y,s,note\n007,1,0.9,"a; b, c\nsecond line"\n7,0,0.25\n8,1.0,0.6,5" nodule\n9,0,0.7,\n',
    ],
)
def test_a_saved_form_reads_as_the_clean_file(saved, text):
    dataset = read(saved(text), id="id")
    assert dataset.numbers["s"].values.tolist() == [0.9, 0.25, 0.6, 0.7]
    assert dataset.ids.to_pylist() == ["007", "7", "8", "9"]
    assert dataset.labels["y"].mapped(list(dataset.labels["y"].names), "").tolist() == ["1", "0", "1", "0"]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *(
            (encoding, ("décédé", "très bien"))
            for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")
        ),
        ("cp1250", ("złośliwy", "łagodny")),
        ("cp1251", ("больной", "здоров")),
        ("cp932", ("陽性", "陰性")),
        ("gb18030", ("阳性", "阴性")),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_encodings(saved, encoding, words, packed):
    content = f"y;s\r\n{words[0]};0,9\r\n{words[1]};0,2\r\n".encode(encoding)
    assert set(read(saved(gzip.compress(content) if packed else content)).labels["y"].names) == set(words)


def test_an_accent_far_down_a_file_decides_its_encoding(saved):
    text = "y,s\n" + "well,0.25\n" * 40_000 + "Zürich,0.5\n"
    assert read(saved(text, "cp1252")).labels["y"].names == ("well", "Zürich")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["−1.5", "+2", "1e-3", ".5", " 7 ", "-Inf"], [-1.5, 2, 0.001, 0.5, 7, -np.inf]),
        (["1,234.5", "12,345", "7"], [1234.5, 12345, 7]),
        (["1.234,5", "12.345", "0,7"], [1234.5, 12345, 0.7]),
        (["1 234,5", "12\u202f345", "1'000"], [1234.5, 12345, 1000]),
        (["0.5", "0,25"], [0.5, 0.25]),
        (["０．５", "10²"], [0.5, NAN]),
        (["14.3%", "0.5 %", "100%", "0"], [0.143, 0.005, 1, 0]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["", "NA", "n/a", "NaN", "NULL", ".", "#DIV/0!", "#N/A", "#WERT!", "3"], [NAN] * 9 + [3]),
        (["<0.01", "> 50", "≤2"], [np.nextafter(0.01, 0), np.nextafter(50, 99), np.nextafter(2, 0)]),
        (["1,2,3", "0.5", "1.2.3", "12 34", "0x10", "1_0"], [NAN, 0.5, NAN, NAN, NAN, NAN]),
    ],
)
def test_numbers_as_typed(saved, cells, expected):
    np.testing.assert_array_equal(scores_of(saved, cells), expected)


@pytest.mark.parametrize(
    ("cells", "separator", "as_point", "as_comma"),
    [
        (["1,234", "987"], ",", 1234, 1.234),
        (["1.234", "987"], ";", 1.234, 1234),
        (["1,234", "987"], "\t", 1234, 1.234),
        (["4.690", "2,27", "0,62"], ";", 4.69, 4690),
    ],
)
def test_a_mark_that_could_be_either_is_asked_about(saved, cells, separator, as_point, as_comma):
    with pytest.raises(CutlineError, match=rf'"{cells[0]}" \(row 2\).*--decimal'):
        scores_of(saved, cells, separator)
    assert [scores_of(saved, cells, separator, decimal=mark)[0] for mark in ".,"] == [as_point, as_comma]


@pytest.mark.parametrize("bare", ["12", "0.5"])
def test_percentages_beside_bare_numbers_are_refused(saved, bare):
    with pytest.raises(CutlineError, match="one way"):
        scores_of(saved, ["3.5%", bare])


@pytest.mark.parametrize("code", [999, -99, -1])
def test_a_likely_missing_code_is_asked_about_and_can_be_declared(saved, code):
    path = saved(f"{CLEAN}10,0,{code}\n11,{code},0.5\n")
    with pytest.raises(CutlineError, match=f"exactly {code} in 1 row"):
        Results(path, score="s", positive=1, negative=0)
    declared = Results(path, score="s", missing=code)
    assert declared.values("n", "n_excluded", "roc_auc") == (4, 2, 0.75)


@pytest.mark.parametrize("padding", [0, 3000])
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8", "\r\n"), ("utf-8", "\r"), ("utf-16", "\n")]
)
@pytest.mark.parametrize(
    ("header", "full", "short"),
    [
        ("y,age,s,t", "1,50,0.9,7", "0,0.2,8"),
        ("y,age,s,t", "1,50,0.9,7", '"0,1",0.2,8'),
        ("y,age,s,t", "1,50,0.9,7", "0,0.2,8\n1,50,0.9,7,"),  # together they have the usual number of commas
        ("y,s,t,note", "1,0.9,7,ok", "0,8"),
        ("y,s,t,note", "1,0.9,7,", "0,8,"),
        ("y,s,t,site", "1,0.9,7,Leuven", "0,8,Leuven"),
    ],
)
def test_a_row_whose_values_may_have_moved_is_refused(saved, header, full, short, padding, encoding, newline):
    text = newline.join([header, *[full] * (3 + padding), short, full, ""])
    with pytest.raises(CutlineError, match=f"row {5 + padding} has fewer cells"):
        read(saved(text, encoding))


@pytest.mark.parametrize("separator", [",", "\t", "  "])
@pytest.mark.parametrize("n", [30, 3000])
def test_comments_that_are_left_off_and_footnotes_do_no_harm(saved, separator, n):
    table = study(n)
    rows = [["y", "s", "note"], *([str(y), str(a)] for y, a in zip(table.y, table.a, strict=True))]
    for row in rows[2::7]:
        row.append("repeated")
    results = Results(saved("\n".join(map(separator.join, rows)) + "\n\nUnpublished\n"), score="s", resamples=0)
    assert results.values("n", "roc_auc") == pytest.approx((n, roc_auc_score(table.y, table.a)))
    assert "a line of text" in results.notes


@pytest.mark.parametrize("padding", [0, 3000])
def test_a_row_of_nothing_but_missing_words_is_counted(saved, padding):
    path = saved("y,s\n" + "1,0.9\n0,0.2\n" * (1 + padding) + "NA,NA\n\n#N/A,#N/A\n,\n")
    assert Results(path, score="s", resamples=0).values("n", "n_excluded") == (2 + 2 * padding, 2)


@pytest.mark.parametrize("text", ["id;y;s\n1;1;0.9;7\n2;0;0.2;8\n3;1;0.4;7\n4;0;0.5;1\n", "s;y\n0.9;1;0\n0.2;0;1\n"])
def test_a_nameless_last_column_is_not_taken_for_row_names(saved, text):
    with pytest.raises(CutlineError, match="more cells"):
        read(saved(text))


@pytest.mark.parametrize("mistakes", [range(0, 1500, 4), range(1400, 1500), range(1400), []])
def test_aligned_text_with_blank_cells_is_read_by_position(saved, mistakes):
    lines = ["=== Predictions on test data ===", "", "    inst#     actual  predicted error prediction"]
    for at in range(1500):
        is_wrong, classes = at in mistakes, ["1:no", "2:yes"]
        actual, predicted = classes[at % 3 % 2], classes[(at % 3 + is_wrong) % 2]
        lines.append(f"{at + 1:9} {actual:>10} {predicted:>10}   {'+' if is_wrong else ' '}   {0.5 + at / 4000:.4f} ")
    path = saved("\n".join(lines) + "\n\n")
    results = Results(path, truth="actual", predicted="predicted", positive="2:yes", resamples=0)
    assert results.values("n", "accuracy") == pytest.approx((1500, 1 - len(mistakes) / 1500))
    assert open_table(unwatched, Source(path)).preview["prediction"][:2] == ["0.5000", "0.5002"]


@pytest.mark.parametrize("justify", ["left", "right"])
def test_blanks_in_any_column_of_a_printed_table(saved, justify):
    table = study(200, places=3)[["y", "b", "a"]].rename(columns={"a": "s"})
    table.loc[::3, "b"], table.loc[::5, "s"] = NAN, NAN
    dataset = read(saved(table.to_string(index=False, na_rep="", justify=justify) + "\n"))
    np.testing.assert_array_equal(dataset.numbers["s"].values, table.s)


def test_a_short_row_of_text_that_is_not_aligned_is_refused(saved):
    with pytest.raises(CutlineError, match="row 3 has fewer cells.*spacing"):
        read(saved("y  age  s\n1  50  0.9\n0  0.25\n0  1061.5  0.1\n1  7  0.3\n1  8  0.3\n"), separator="spaces")


DESCRIPTIONS = {
    "Orange": [["mild severe", "mild severe", "continuous"], ["class", "meta", "meta"]],
    "Orange without roles": [["d", "d", "c"], ["", "", ""]],
    "Qualtrics": [["Your grade?", "p", "How sure, from 0 to 1?"], [f'{{"ImportId":"QID{at}"}}' for at in range(3)]],
    "titles": [["True grade", "Predicted grade", "Marker"]],
    "units": [["", "", "ng/mL"]],
    "types and units": [["<chr>", "<chr>", "<dbl>"], ["-", "-", "(mg per day)"]],
    "rule": [["---", "---", "-----"]],
}


@pytest.mark.parametrize("suffix", ["tsv", "xlsx"])
@pytest.mark.parametrize("kind", DESCRIPTIONS)
def test_rows_that_describe_the_columns_are_neither_cases_nor_previewed(tmp_path, kind, suffix):
    study_ = study(60, places=3)
    grades = np.array(["mild", "severe"])
    cases = pd.DataFrame({"y": grades[study_.y], "p": grades[(study_.a > 0.5).astype(int)], "s": study_.a})
    table, path = pd.concat([pd.DataFrame(DESCRIPTIONS[kind], columns=list(cases)), cases]), tmp_path / f"t.{suffix}"
    if suffix == "tsv":
        table.to_csv(path, sep="\t", index=False)
    else:
        table.to_excel(path, index=False)
    assert open_table(unwatched, Source(path)).preview["y"] == cases.y.tolist()
    results = Results(path, task="multiclass", predicted="p", resamples=0)
    assert results.values("n", "accuracy") == pytest.approx((60, (cases.y == cases.p).mean()))
    assert "describes the columns" in results.notes


def test_oranges_list_of_numbered_classes_is_no_number(saved):
    path = saved("y\ts\n0 1\tcontinuous\nclass\tmeta\n1\t0.9\n0\t0.2\n1\t0.1\n0\t0.05\n")
    assert open_table(unwatched, Source(path)).preview["y"] == ["1", "0", "1", "0"]


@pytest.mark.parametrize("first", ["P0,Poor,ND", "P0,,failed", "P0,Lost,45.5 H", "P0,Lost,<0.1", "P0,Lost,"])
def test_a_first_case_with_text_for_a_score_stays_a_case(saved, first):
    rest = "".join(f"P{at},{['Poor', 'Good'][at % 2]},0.{at}\n" for at in range(1, 30))
    assert open_table(unwatched, Source(saved(f"id,y,s\n{first}\n{rest}"))).preview["id"][0] == "P0"


@pytest.mark.parametrize(
    ("encoding", "header", "words"),
    [
        ("cp932", ("診断", "マーカー"), ("陰性", "陽性")),
        ("gb18030", ("诊断", "分数"), ("阴性", "阳性")),
        ("big5", ("診斷", "分數"), ("陰性", "陽性")),
        ("cp949", ("진단", "점수"), ("음성", "양성")),
    ],
)
def test_east_asian_text_among_many_numbers(saved, encoding, header, words):
    table = study(400)
    text = ",".join(header) + "\n" + "".join(f"{words[y]},{a}\n" for y, a in zip(table.y, table.a, strict=True))
    results = Results(saved(text, encoding), truth=header[0], score=header[1], positive=words[1], resamples=0)
    assert results("roc_auc").value == pytest.approx(roc_auc_score(table.y, table.a))


def test_values_beyond_a_detection_limit_keep_their_rank(saved):
    path = saved("y,s\n0,<0.01\n0,<0.01\n0,0.04\n1,0.01\n1,0.30\n1,>50\n0,50\n")
    results = Results(path, score="s", threshold=0.01)
    assert results.values("n", "roc_auc", "tp", "fp") == (7, 9 / 12, 3, 2)
    assert '(3 rows: "<0.01" and ">50")' in results.notes


@pytest.mark.parametrize("footer", ["Mean,0.5,0.61", "Total:,1,2.45", "\nMean,0.5,0.61\nSD,0.58,0.27\nSource: the lab"])
def test_text_and_footers_are_left_out_and_named(saved, footer):
    results = Results(saved(CLEAN + "10,1,haemolysed\n" + footer), score="s", missing="haemolysed")
    assert results.values("n", "roc_auc") == (4, 0.75)
    assert 'Row 6: "s" is not a number ("haemolysed")' in results.notes
    assert f'a summary row ("{footer.split(",")[0].strip()}")' in results.notes


def test_a_last_case_that_looks_like_a_summary_is_kept(saved):
    assert Results(saved("name,y,s\nAnn,1,0.9\nBo,0,0.2\nMax,1,0.5\n"), score="s")("n").value == 3
    assert Results(saved("surgery,y,s\nTotal,1,0.9\nPartial,0,0.2\nTotal,1,0.5\n"), score="s")("n").value == 3


def test_a_header_repeated_by_joining_files_is_no_class(saved):
    assert Results(saved(CLEAN + CLEAN), score="s", as_is="id").values("n", "n_excluded") == (8, 1)


def test_graded_text_is_a_score_once_it_is_ordered(saved):
    path = saved("y,s\n0,low\n0,Medium\n1,medium\n1,high\n1,spoilt\n")
    with pytest.raises(CutlineError, match="--grades"):
        Results(path, score="s")
    results = Results(path, score="s", grades={"s": ["low", "medium", "high"]}, threshold=3)
    assert results.values("roc_auc", "tp", "n_excluded") == (0.875, 1, 1)
    assert "≥ 3 (high)" in results.notes


def test_a_repeated_header_name_must_be_told_apart(saved):
    path = saved("y,s,s\n1,0.9,0.1\n0,0.2,0.8\n")
    with pytest.raises(CutlineError, match=r"s \(column 2\)"):
        Results(path, score="s")
    assert Results(path, score="s (column 3)")("roc_auc").value == 0


def test_a_file_without_a_header_loses_no_row(saved):
    path = saved("1,0.9\n0,0.2\n1,failed\n0,0.4\n")
    assert Results(path, truth="Column 1", score="Column 2", missing="failed").values("n", "n_excluded") == (3, 1)


@pytest.mark.parametrize("padding", [0, 3000])
@pytest.mark.parametrize(
    ("ending", "words"),
    [
        ("10,1,0,93\n", "row {} has more cells"),
        ("10,1,0,93,,7\n", "row {} has more cells"),
        ('10,"1,0.5\n11,0,0.2\n', "row {}"),
        ("10,1", "middle of row {}"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r"])
def test_broken_rows_are_refused_by_number(saved, ending, words, padding, newline):
    with pytest.raises(CutlineError, match=words.format(6 + padding)):
        read(saved((CLEAN + "5,0,0.5\n" * padding + ending).replace("\n", newline)))


def test_unquoted_decimal_commas_in_every_row_are_not_taken_for_row_names(saved):
    with pytest.raises(CutlineError, match="more cells"):
        read(saved("id,y,s\n1,1,0,93\n2,0,0,25\n"))


@pytest.mark.parametrize("in_pieces", [False, True])
@pytest.mark.parametrize("late_cell", ["0.5", "NA", "<0.01", "failed", "0,5"])
def test_a_long_file_reads_exactly_whatever_comes_late(saved, monkeypatch, in_pieces, late_cell):
    if in_pieces:
        monkeypatch.setattr(delimited, "AT_ONCE_BYTES", 1000)
        monkeypatch.setattr(delimited, "PIECE_BYTES", 20_000)
    table = study(3000)[["y", "a"]].rename(columns={"a": "s"})
    dataset = read(saved(f'Title\n\n{table.to_csv()}\n3000,1,"{late_cell}"\nMean,0.3,0.4\n'))
    assert dataset.numbers["s"].values[:3000].tolist() == table.s.tolist()
    late = {"0.5": 0.5, "<0.01": np.nextafter(0.01, 0), "0,5": 0.5}.get(late_cell, NAN)
    np.testing.assert_array_equal(dataset.numbers["s"].values[3000:], [late, NAN])
    assert list(dataset.rows[[0, -2, -1]]) == [4, 3005, 3006]


@settings(max_examples=150)
@given(st.data())
def test_random_tables_in_random_dialects_read_back_the_same(tmp_path_factory, data):
    def one_of(*choices):
        return data.draw(st.sampled_from(choices))

    random = np.random.default_rng(data.draw(st.integers(0, 2**32)))
    n, labels = one_of(3, 12, 60, 1300), one_of(("1", "0"), ("Poor", "Good"), ("très malade", "None"))
    scores = (random.normal(size=n) * one_of(0.01, 1, 3000)).round(one_of(1, 2, 5, 17))
    table = pd.DataFrame({"id": [f"{at:04}" for at in range(n)], "y": random.choice(labels, n), "s": scores})
    table.loc[random.random(n) < one_of(0, 0.2), "s"] = np.nan
    table.loc[0, "s"] = 0.25
    table = table.assign(note=random.choice(["", "a, b", 'said "no"', "x; y", "ok"], n))
    table = table[data.draw(st.permutations(["id", "y", "s", *one_of([], ["note"])]))]
    separator, newline = one_of(",", ";", "\t", "|", " "), one_of("\n", "\r\n", "\r")
    text = table.to_csv(
        sep=separator,
        decimal=one_of(".", ","),
        index=one_of(False, True),
        na_rep=one_of("", "NA", "#N/A", "."),
        lineterminator="\n",
        quoting=one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    )
    text = text.replace("\n", one_of("", separator) + newline)
    text = one_of("", f"Results{newline}", f"Export, 3 March{newline * 2}") + text + one_of("", newline * 2)
    content = text.encode(one_of("utf-8", "utf-8-sig", "utf-16"))
    path = tmp_path_factory.mktemp("dialect") / "table.txt"
    path.write_bytes(one_of(bytes, gzip.compress)(content))
    dataset = read(path, id="id")
    np.testing.assert_array_equal(dataset.numbers["s"].values, table.s)
    assert dataset.ids.to_pylist() == table.id.tolist()
    assert dataset.labels["y"].mapped(list(dataset.labels["y"].names), "").tolist() == table.y.tolist()


@pytest.mark.parametrize(
    ("limit", "value", "words"),
    [
        ("ROWS", 3, "3 rows"),
        ("COLUMNS", 2, "2 columns"),
        ("STREAMED_BYTES", 20, "unpacked"),
        ("LABELS", 1, "limit is 1"),
    ],
)
def test_past_a_limit_the_refusal_states_it(saved, monkeypatch, limit, value, words):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(CutlineError, match=words):
        read(saved(gzip.compress(CLEAN.encode())))


def test_a_file_that_changes_after_it_is_opened_is_not_mixed_with_the_old_one(saved):
    dataset = read(saved(CLEAN))
    saved(CLEAN + "10,1,0.5\n")
    with pytest.raises(CutlineError, match="has changed"):
        dataset.labels_of(unwatched, "id")


def test_labels_that_end_in_a_number_do_not_make_spaces_the_separator(tmp_path):
    rows = [f"Stage {at % 3},Stage {at // 2 % 3}" for at in range(12)]
    (tmp_path / "t.csv").write_text("\n".join(["y,b", *rows]))
    assert Results(tmp_path / "t.csv", task="multiclass", predicted="b").values("n", "accuracy") == (12, 4 / 12)


def test_cells_that_pandas_would_drop_are_refused_even_where_warnings_are_ignored(saved):
    rows = [",,,,,,,", *(f"{n},{n % 2},0.{n}" for n in range(3000)), "9,1,0.5,,,0.7", "10,0,0.2"]
    path = saved("\n".join(["id,y,s", *rows, ""]))
    with warnings.catch_warnings(action="ignore"), pytest.raises(CutlineError, match="cannot be read as a table"):
        read(path)


def test_decimals_of_a_database_are_numbers_whatever_the_decimal_mark():
    scores = pd.Series([Decimal("1.234"), Decimal("0.500"), None, Decimal("10.000")])
    numbers = parse_numbers(scores, DecimalMark(",", known=True, stated=True))
    np.testing.assert_array_equal(numbers.values, [1.234, 0.5, np.nan, 10])


def test_a_percentage_with_both_marks_is_in_no_doubt():
    assert list(parse_numbers(pd.Series(["1%", "1,234.5%"]), DecimalMark()).values) == [0.01, 12.345]
