"""One table as different programs save it."""

import gzip
import io
import json
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from sklearn.metrics import roc_auc_score

from cutline import CutlineError
from cutline.progress import unwatched
from cutline.reading import limits, whole
from cutline.reading.formats import open_table
from cutline.reading.source import Source
from support.tables import Results, counted_by_hand, study

TABLE = study(40, places=2)[["y", "a"]].assign(id=[f"{at:03}" for at in range(40)])
TABLE.loc[0, "a"] = 0.7
WORDS = TABLE.assign(y=TABLE.y.map({1: "Poor", 0: "Good"}))
VALUE_LABELS = {"y": {1: "Poor", 0: "Good"}}


def write_xls(path):
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    for row, cells in enumerate([list(WORDS), *WORDS.to_numpy().tolist()]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


WRITERS = {
    "xlsx": lambda path: WORDS.to_excel(path, startrow=2, startcol=1),
    "ods": lambda path: WORDS.to_excel(path, index=False, engine="odf"),
    "xls": write_xls,
    "text.xls": lambda path: WORDS.to_csv(path, sep="\t"),
    "parquet": lambda path: WORDS.astype({"a": "float32", "y": "category"}).set_index("id").to_parquet(path),
    "feather": WORDS.to_feather,
    "jsonl": lambda path: WORDS.to_json(path, orient="records", lines=True),
    "jsonl.gz": lambda path: WORDS.to_json(path, orient="records", lines=True),
    "json": lambda path: WORDS.to_json(path, orient="records", indent=2),
    "wrapped.json": lambda path: path.write_text(json.dumps({"n": 40, "data": WORDS.to_dict("records")})),
    "sav": lambda path: pyreadstat.write_sav(TABLE, path, variable_value_labels=VALUE_LABELS),
    "zsav": lambda path: pyreadstat.write_sav(TABLE, path, variable_value_labels=VALUE_LABELS, compress=True),
    "dta": lambda path: TABLE.astype({"a": "float32"}).to_stata(path, value_labels=VALUE_LABELS),
    "new.dta": lambda path: pyreadstat.write_dta(TABLE, path, variable_value_labels=VALUE_LABELS),
    "xpt": lambda path: pyreadstat.write_xport(WORDS, path),
}


def evaluated(path, **options):
    return Results(path, **{"score": "a", "positive": "Poor", "threshold": 0.7, "resamples": 0} | options)


@pytest.mark.parametrize("suffix", WRITERS)
def test_each_format_gives_the_same_numbers_and_is_left_as_it_was(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"table.{suffix}")
    before = path.read_bytes()
    results = evaluated(path, id="id")
    assert results.matrix() == counted_by_hand(TABLE.y, TABLE.a, 0.7)
    assert results.values("roc_auc", "n_excluded") == pytest.approx((roc_auc_score(TABLE.y, TABLE.a), 0))
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("suffix", sorted(WRITERS.keys() - {"text.xls"}))
def test_a_file_cut_short_is_refused(tmp_path, suffix):
    WRITERS[suffix](path := tmp_path / f"table.{suffix}")
    path.write_bytes(path.read_bytes()[: int(0.8 * path.stat().st_size) + 3])
    with pytest.raises(CutlineError, match="cut short"):
        evaluated(path)


def test_json_keeps_long_ids_apart_and_reads_numbers_beside_text(tmp_path, monkeypatch):
    monkeypatch.setattr(whole, "RECORDS_AT_ONCE", 7)
    records = TABLE.assign(id=2**53 + np.arange(40)).to_dict("records")
    del records[3]["id"]
    records[10]["a"], records[20]["a"], records[30]["a"] = None, "<0.7", 1
    (path := tmp_path / "t.jsonl").write_text("\n".join(map(json.dumps, records)))
    kept = TABLE.assign(a=TABLE.a.mask(TABLE.index == 20, 0.69).mask(TABLE.index == 30, 1)).drop(10)
    results = evaluated(path, positive=1, id="id")
    assert results.matrix() == counted_by_hand(kept.y, kept.a, 0.7)
    assert results("sensitivity").method == "Wilson"  # with a repeated ID it would be resampled


def test_json_with_half_an_emoji_and_a_number_beyond_floats(tmp_path):
    records = [{"y": 1, "a": 10**400, "g": "x\ud83d"}, {"y": 0, "a": 2, "g": "x\ud83d"}, {"y": 1, "a": 1, "g": "z"}]
    (path := tmp_path / "t.json").write_text(json.dumps(records))
    assert open_table(unwatched, Source(path)).preview["g"] == ["x?", "x?", "z"]
    results = evaluated(path, positive=1, group="g")
    assert (results("roc_auc").value, results("roc_auc", group="x?").value) == (0.5, 1)


def test_a_broken_line_of_json_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(whole, "RECORDS_AT_ONCE", 7)
    lines = list(map(json.dumps, WORDS.to_dict("records")))
    lines[24] = lines[24].replace(":", "", 1)
    (path := tmp_path / "t.jsonl").write_text("\n".join(lines))
    with pytest.raises(CutlineError, match="line 25 "):
        evaluated(path)


def test_declared_missing_codes_and_codes_labelled_as_missing_are_no_scores(tmp_path):
    table = TABLE.copy()
    table.loc[1, "a"], table.loc[2, "y"], table.loc[3, "a"] = -99, 9, 999
    labels = {"y": {**VALUE_LABELS["y"], 9: "Lost"}, "a": {999: "Haemolysed", 0.7: "High"}}
    pyreadstat.write_sav(
        table, path := tmp_path / "t.sav", variable_value_labels=labels, missing_ranges={"a": [-99], "y": [9]}
    )
    kept, results = TABLE.drop([1, 2, 3]), evaluated(path)
    assert results.matrix() == counted_by_hand(kept.y, kept.a, 0.7)
    assert "Haemolysed" in results.notes


def test_a_labelled_scale_that_starts_at_minus_one_keeps_its_rows(tmp_path):
    table = pd.DataFrame({"y": [0, 0, 1, 1], "a": [-1, 0, 0, 1]})
    labels = {"a": {-1: "Better", 0: "Same", 1: "Worse"}}
    pyreadstat.write_sav(table, path := tmp_path / "t.sav", variable_value_labels=labels)
    assert evaluated(path, positive=1).values("n", "roc_auc") == (4, roc_auc_score(table.y, table.a))


def test_statas_lettered_missing_values(tmp_path):
    table = TABLE.astype({"a": object})
    table.loc[1, "a"] = "a"
    pyreadstat.write_dta(table, path := tmp_path / "t.dta", missing_user_values={"a": ["a"]})
    assert evaluated(path, positive=1).values("n", "n_excluded") == (39, 1)


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_the_first_sheet_with_the_named_columns_is_read_unless_one_is_named(tmp_path):
    header = ["y", "a"]
    path = workbook(
        tmp_path / "t.xlsx", Notes=[["About"]], Train=[header, [1, 0.9], [0, 0.1]], Test=[header, [1, 0.1], [0, 0.9]]
    )
    assert evaluated(path, positive=1)("roc_auc").value == 1
    assert 'sheet "Train"' in evaluated(path, positive=1).notes
    assert evaluated(path, positive=1, sheet="test")("roc_auc").value == 0
    with pytest.raises(CutlineError, match='"Notes", "Train" and "Test"'):
        evaluated(path, sheet="Other")


def test_a_sheet_with_numbers_typed_text_errors_and_a_footer(tmp_path):
    rows = [
        ["id", "y", "a"],
        [1, 1, 1.234],
        [2, "1", "0,8"],
        [],
        [3, 0, "<0,01"],
        [4, 0, "#DIV/0!"],
        [5, 0, 0.9],
        ["Mean", 0.4, 0.7],
    ]
    results = evaluated(workbook(tmp_path / "t.xlsx", Data=rows), positive=1, threshold=1.234)
    assert results.values("n", "n_excluded", "roc_auc", "tp") == (4, 2, 0.75, 1)
    assert 'Row 8: a summary row ("Mean")' in results.notes


def test_a_cell_merged_over_rows_belongs_to_each(tmp_path):
    rows = [["id", "y", "a"], ["P1", 1, 0.9], [None, None, 0.2], ["P2", 0, 0.1]]
    book = openpyxl.load_workbook(path := workbook(tmp_path / "t.xlsx", Data=rows))
    book.active.merge_cells("A2:A3")
    book.active.merge_cells("B2:B3")
    book.save(path)
    results = evaluated(path, positive=1, id="id")
    assert results.matrix() == {"tp": 1, "fp": 0, "fn": 1, "tn": 1}
    assert "2 IDs" in results.notes


def archive(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as opened:
        for name, content in members.items():
            opened.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf\r\n \r\n", "empty"),
        (b"y,a\n", "no rows"),
        (b"%PDF-1.7\n", "PDF"),
        (b"<html><table>", "web page"),
        (np.random.default_rng(0).bytes(5000), "not a table"),
        (archive(document="text"), "not a table"),
        (b'{"y": {"deep": 1}}', "not a list of records"),
        (gzip.compress(b"y,a\n1,0.5\n" * 50)[:-12], "cut short"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
        (b"\x1c\0\0\0\0\0\0\0ENCRYPTEDSAV" + bytes(100), "password"),
    ],
    ids=range(11),
)
def test_what_is_not_a_table_is_refused_for_what_it_is(tmp_path, content, words):
    (path := tmp_path / "table.xlsx").write_bytes(content)
    with pytest.raises(CutlineError, match=f"table.xlsx.*{words}"):
        evaluated(path)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(CutlineError, match="no file named absent"):
        evaluated(tmp_path / "absent.csv")
    with pytest.raises(CutlineError, match="folder|permission"):
        evaluated(tmp_path)


def test_a_workbook_that_unpacks_too_far_is_refused_unread(tmp_path, monkeypatch):
    WRITERS["xlsx"](path := tmp_path / "t.xlsx")
    monkeypatch.setattr(limits, "WHOLE_BYTES", path.stat().st_size + 1)
    with pytest.raises(CutlineError, match="unpacked"):
        evaluated(path)


@pytest.mark.parametrize("dtype", ["Float64", "Float32", "float32[pyarrow]", "float16", "object", "str", "category"])
def test_a_dataframes_scores_in_any_type(dtype):
    table = pd.DataFrame(
        {"y": pd.array([True, False, True, None]), "a": pd.Series([0.7, 0.2, None, 0.9]).astype(dtype)}
    )
    assert evaluated(table, positive=True).values("tp", "tn", "n_excluded") == (1, 1, 2)
