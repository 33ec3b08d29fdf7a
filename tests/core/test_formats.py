"""One table as different programs save it."""

import gzip
import io
import json
import re
import struct
import warnings
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet
import pyreadstat
import pytest
import xlsxwriter
import xlwt
from odf import opendocument
from odf import table as ods
from odf.text import P
from sklearn.metrics import roc_auc_score

from cutline import CutlineError
from cutline.progress import unwatched
from cutline.reading import limits, sheet_marks, whole
from cutline.reading.formats import open_table
from cutline.reading.source import Layout, Source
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


def write_feather_1(table, path):
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pyarrow.feather.write_feather(table, path, version=1)


def write_arrow(table, path, opener=pa.ipc.new_file):
    with opener(path, table.schema) as writer:
        writer.write_table(table, max_chunksize=15)


WRITERS = {
    "xlsx": lambda path: WORDS.to_excel(path, startrow=2, startcol=1),
    "ods": lambda path: WORDS.to_excel(path, index=False, engine="odf"),
    "xls": write_xls,
    "text.xls": lambda path: WORDS.to_csv(path, sep="\t"),
    "parquet": lambda path: WORDS.astype({"a": "float32", "y": "category"}).set_index("id").to_parquet(path),
    "feather": WORDS.to_feather,
    "old.feather": lambda path: write_feather_1(WORDS, path),
    "arrows": lambda path: write_arrow(pa.table(WORDS), path, pa.ipc.new_stream),
    "jq.json": lambda path: path.write_text("\n".join(json.dumps(row, indent=2) for row in WORDS.to_dict("records"))),
    "text.json": WORDS.to_csv,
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


@pytest.mark.parametrize("suffix", sorted(WRITERS.keys() - {"text.xls", "text.json"}))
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
    kept, results = TABLE.drop([1, 2, 3]), evaluated(path, missing="haemolysed")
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


LOCKED_ODS = {
    "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
    "content.xml": np.random.default_rng(0).bytes(500),
    "META-INF/manifest.xml": '<manifest:manifest><manifest:file-entry manifest:full-path="content.xml">'
    "<manifest:encryption-data/></manifest:file-entry></manifest:manifest>",
}


def archive(**members):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as opened:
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
        (archive(**LOCKED_ODS), "password"),
        (archive(**{"spreadsheet.xlsx": archive(**{"xl/workbook.xml": ""})}), "zip archive"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600) + "WordDocument".encode("utf-16-le"), "document"),
        (b"\x89HDF\r\n", "HDF5"),
    ],
    ids=range(15),
)
def test_what_is_not_a_table_is_refused_for_what_it_is(tmp_path, content, words):
    (path := tmp_path / "table.xlsx").write_bytes(content)
    with pytest.raises(CutlineError, match=f"table.xlsx.*{words}"):
        evaluated(path)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(CutlineError, match="no file named absent"):
        evaluated(tmp_path / "absent.csv")
    with pytest.raises(CutlineError, match="folder without a table"):
        evaluated(tmp_path)
    for at in range(2):
        WORDS.to_parquet(tmp_path / f"part-0000{at}.snappy.parquet")
    with pytest.raises(CutlineError, match="folder that holds a table in parts"):
        evaluated(tmp_path)


def test_a_failure_of_the_system_is_not_called_damage(tmp_path):
    with pytest.raises(CutlineError) as refusal:
        evaluated(tmp_path / ("long" * 100))
    assert "damaged" not in str(refusal.value)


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


# 146,097 days, in the dates below, are exactly 400 years.
AUC = pytest.approx(roc_auc_score(TABLE.y, TABLE.a))


def check_column(path, shown):
    """Column "d" takes turns between two values. It is previewed, harmless unused, and groups the cases."""
    assert open_table(unwatched, Source(path)).preview["d"][:2] == shown
    assert evaluated(path, positive=1)("roc_auc").value == AUC
    grouped = evaluated(path, positive=1, group="d")
    for at, name in enumerate(shown):
        assert grouped.matrix(group=name) == counted_by_hand(TABLE.y[at::2], TABLE.a[at::2], 0.7)


@pytest.mark.parametrize(
    ("kind", "display", "values", "shown"),
    [
        ("dta", "%td", [21915, 146097 * 30], ["2020-01-01", "13960-01-01"]),
        ("dta", "%tc", [1500, 1e300], ["1960-01-01 00:00:01.500", "1e+300"]),
        ("sav", "DATE11", [86400, 86400 * 146097 * 30], ["1582-10-15", "13582-10-14"]),
        ("sav", "TIME8", [3600, 90000], ["01:00:00", "1 days 01:00:00"]),
        ("xport", "DATETIME20.", [60, 86400 * 146097 * 30], ["1960-01-01 00:01:00", "13960-01-01"]),
    ],
)
def test_any_date_in_a_statistical_file(tmp_path, kind, display, values, shown):
    table = TABLE.assign(d=np.resize(values, 40).astype(float))
    getattr(pyreadstat, f"write_{kind}")(table, path := tmp_path / "t", variable_format={"d": display})
    check_column(path, shown)


def test_a_stata_date_stored_in_32_bits(tmp_path):
    TABLE.assign(d=np.resize([21915, 21916], 40).astype("float32")).to_stata(path := tmp_path / "t.dta")
    before, _, after = path.read_bytes().rpartition(b"%9.0g")
    path.write_bytes(before + b"%td\0\0" + after)
    check_column(path, ["2020-01-01", "2020-01-02"])


@pytest.mark.parametrize("write", [pyarrow.parquet.write_table, write_arrow])
@pytest.mark.parametrize(
    ("values", "shown"),
    [
        (pa.array([0, 86400 * 146097 * 30_000], pa.timestamp("ms")), ["1970-01-01", "13970-01-01"]),
        (
            pa.array([0, 86400 * 146097 * 30_000], pa.timestamp("ms", "+01:00")),
            ["1970-01-01 01:00:00+01:00", "13970-01-01 01:00:00+01:00"],
        ),
        (pa.array([0, 146097 * 30], pa.date32()), ["1970-01-01", "13970-01-01"]),
        (pa.array([0, 60_000], pa.timestamp("ms", "Moon/Base")), ["1970-01-01", "1970-01-01 00:01:00"]),
        (pa.array([1, 2], pa.time64("ns")), ["00:00:00.000000001", "00:00:00.000000002"]),
        (pa.array([b"\xe4", b"\xf6"]).view(pa.string()), ["\\xe4", "\\xf6"]),
    ],
    ids=range(6),
)
def test_any_column_of_parquet_or_feather(tmp_path, write, values, shown):
    write(pa.table(TABLE).append_column("d", pa.concat_arrays([values] * 20)), path := tmp_path / "t")
    check_column(path, shown)


def test_a_column_that_cannot_be_converted_is_refused_only_when_used(tmp_path):
    records = pa.array([{"on": 146097 * 30}] * 40, pa.struct([("on", pa.date32())]))
    pyarrow.parquet.write_table(pa.table(TABLE).append_column("d", records), path := tmp_path / "t")
    assert evaluated(path, positive=1)("roc_auc").value == AUC
    with pytest.raises(CutlineError, match='"d".*cannot read'):
        evaluated(path, positive=1, group="d")


@pytest.mark.parametrize("write", [pyarrow.parquet.write_table, write_arrow])
def test_a_repeated_name_in_parquet_or_feather(tmp_path, write):
    write(pa.table([-TABLE.a, TABLE.y, TABLE.a], names=["a", "y", "a"]), path := tmp_path / "t")
    assert open_table(unwatched, Source(path)).names == ["a (column 1)", "y", "a (column 3)"]
    assert evaluated(path, positive=1, score="a (column 3)")("roc_auc").value == AUC


@pytest.mark.parametrize("encoding", ["cp1251", "mac_cyrillic", "euc_jp"])
@pytest.mark.parametrize("kind", ["dta", "sav", "xport", "json"])
def test_any_encoding_can_be_named_for_any_format(tmp_path, kind, encoding):
    word, path = "Болен".encode(encoding), tmp_path / "t"
    table = TABLE.assign(y=TABLE.y.map({1: "Q" * len(word), 0: "Good"}))
    if kind == "json":
        table.to_json(path, orient="records")
    else:
        getattr(pyreadstat, f"write_{kind}")(table, path)
    path.write_bytes(path.read_bytes().replace(b"Q" * len(word), word))
    assert evaluated(path, positive="Болен", encoding=encoding)("roc_auc").value == AUC
    with pytest.raises(CutlineError, match="--encoding"):
        evaluated(path, encoding="utf-8")


def test_a_named_encoding_applies_to_names_and_value_labels(tmp_path):
    table = TABLE.rename(columns={"y": "QQQQQ"})
    pyreadstat.write_dta(table, path := tmp_path / "t", version=13, variable_value_labels={"QQQQQ": {1: "ZZZZZ"}})
    content = path.read_bytes().replace(b"QQQQQ", "исход".encode("cp1251"))
    path.write_bytes(content.replace(b"ZZZZZ", "Болен".encode("cp1251")))
    assert open_table(unwatched, Source(path)).layout.encoding == "cp1252"
    assert open_table(unwatched, Source(path, layout=Layout(encoding="cp1251"))).value_labels == {"исход": {1: "Болен"}}
    assert evaluated(path, truth="исход", positive="Болен", encoding="cp1251")("roc_auc").value == AUC


def sas_catalogue(name, labels):
    """No library writes one. A header and four pages: the second is the index, and the last holds the format."""
    content, page = bytearray(1024 + 4 * 4096), 4096

    def put(at, data):
        content[at : at + len(data)] = data

    put(12, bytes.fromhex("c2ea8163b31411cfbd92080009c7318c181f1011"))
    put(37, b"\x01")  # little-endian
    put(70, bytes([20]))  # UTF-8
    put(164, struct.pack("<2d", 2e9, 2e9))  # made and changed in 2023: Windows knows no time before 1970
    put(196, struct.pack("<3I", 1024, page, 4))
    put(216, b"9.0401M1")
    put(1024 + page + 856, (b"XLSR" + struct.pack("<IH", 4, 16)).ljust(50, b"\0") + b"O")
    block = (bytes(8) + name.ljust(8).encode() + bytes(22) + struct.pack("<2I", len(labels), len(labels))).ljust(
        106, b"\0"
    )
    for at, code in enumerate(labels):
        block += struct.pack("<2xH6xI8x", 24, at) + struct.pack(">d", -float(code))
    for label in labels.values():
        block += struct.pack("<8xH", len(label)) + label.encode() + b"\0"
    put(1024 + 3 * page + 16, struct.pack("<6xH8x", len(block)) + block)
    return content


@pytest.mark.parametrize("written", ["OUTCOME", "OUTCOME8.", "OUTCOME12.2", "outcome4."])
def test_sas_labels_whatever_the_width_of_the_format(tmp_path, written):
    pyreadstat.write_xport(TABLE, path := tmp_path / "t.xpt", variable_format={"y": written})
    (tmp_path / "formats.sas7bcat").write_bytes(sas_catalogue("OUTCOME", VALUE_LABELS["y"]))
    assert evaluated(path)("roc_auc").value == AUC


def with_formulas(path, results):
    """Column "risk" has formulas, with these results stored. A summary row has one without."""
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["y", "a", "risk"])
        for row, (y, a, result) in enumerate(zip(TABLE.y, TABLE.a, results, strict=True), 1):
            sheet.write_row(row, 0, [y, a])
            sheet.write_formula(row, 2, f"=B{row + 1}", None, result)
        sheet.write_row(41, 0, ["Mean", "=AVERAGE(B2:B41)"])
    return path


def rewrite(path, change):
    with zipfile.ZipFile(path) as opened:
        members = {name: change(name, opened.read(name)) for name in opened.namelist()}
    path.write_bytes(archive(**members))


@pytest.mark.parametrize("stored", [0, ""])
def test_formulas_that_were_never_calculated_are_refused_when_used(tmp_path, stored):
    path = with_formulas(tmp_path / "t.xlsx", [stored] * 40)
    assert evaluated(path, positive=1)("roc_auc").value == AUC
    with pytest.raises(CutlineError, match='"risk" has a formula.*row 2'):
        evaluated(path, positive=1, score="risk")


def test_one_formula_without_a_result_is_not_a_missing_value(tmp_path):
    path = workbook(tmp_path / "t.xlsx", Data=[["y", "a"], [1, 0.9], [0, 0.1], [0, "=B2"]])
    with pytest.raises(CutlineError, match='"a" has a formula.*row 4'):
        evaluated(path, positive=1)


def test_calculated_zeros_are_numbers(tmp_path):
    risks = TABLE.a.where(TABLE.a > 0.5, 0).tolist()
    path = with_formulas(tmp_path / "t.xlsx", [risk or 0 for risk in risks])
    assert evaluated(path, positive=1, score="risk")("roc_auc").value == pytest.approx(roc_auc_score(TABLE.y, risks))
    rewrite(with_formulas(path, [0] * 40), lambda _, content: content.replace(b' fullCalcOnLoad="1"', b""))
    assert evaluated(path, positive=1, score="risk").values("n", "roc_auc") == (40, 0.5)


def test_a_row_of_nothing_but_errors_is_counted(tmp_path):
    rows = [["y", "a"], [1, 0.9], ["#N/A", "#N/A"], [], [0, "#DIV/0!"], [0, 0.1]]
    assert evaluated(workbook(tmp_path / "t.xlsx", Data=rows), positive=1).values("n", "n_excluded") == (2, 2)


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: xml,
        lambda xml: re.sub(rb' r="\w+"', b"", xml),
        lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="),
        lambda xml: re.sub(rb'(r="\d+") hidden="1"', rb'hidden="true" \1', xml),
    ],
    ids=["as Excel does", "unnumbered", "prefixed", "in another order"],
)
def test_hidden_rows_and_formulas_however_the_sheet_is_written(tmp_path, monkeypatch, change):
    monkeypatch.setattr(sheet_marks, "PIECE_BYTES", 300)
    rows = [["y", "a", "risk"], *([y, a, "=1"] for y, a in zip(TABLE.y, TABLE.a, strict=True))]
    book = openpyxl.load_workbook(path := workbook(tmp_path / "t.xlsx", Notes=[["About"]] * 9, Data=rows))
    book["Notes"].row_dimensions[5].hidden = True
    for row in (1, 3, 4, 41, 42):  # the first is the header, and the last is empty
        book["Data"].row_dimensions[row].hidden = True
    book.save(path)
    rewrite(path, lambda name, content: change(content) if "worksheets/" in name else content)
    table = open_table(unwatched, Source(path))
    assert table.hidden_rows.tolist() == [3, 4, 41]
    assert len(table.read(unwatched, ["y", "a"]).frame) == 40
    with pytest.raises(CutlineError, match="formula.*row 2"):
        table.read(unwatched, ["risk"])


def test_merged_cells_hidden_rows_and_formulas_in_ods(tmp_path):
    def cell(value, **options):
        if isinstance(value, str):
            (made := ods.TableCell(valuetype="string", **options)).addElement(P(text=value))
            return made
        return ods.TableCell(valuetype="float", value=value, **options)

    def add(sheet, *cells, **options):
        sheet.addElement(row := ods.TableRow(**options))
        for one in cells:
            row.addElement(one)

    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(notes := ods.Table(name="Notes"))
    add(notes, cell("About"), visibility="collapse", numberrowsrepeated=9)
    book.spreadsheet.addElement(data := ods.Table(name="Data"))
    add(data, *map(cell, ["u", "v", "y", "a", "risk"]))
    add(data, cell(7, numbercolumnsrepeated=2), cell(0), cell(0.1), visibility="filter", numberrowsrepeated=2)
    add(data, cell(7, numbercolumnsrepeated=2), cell(1, numberrowsspanned=2), cell(0.9, formula="of:=0.9"))
    add(data, cell(7), cell(8), ods.CoveredTableCell(), cell(0.2), ods.TableCell(formula="of:=IF([.D5]>0;1;0)"))
    add(data, cell(7), cell(8), cell(0), cell(0.8), visibility="collapse")
    book.save(path := tmp_path / "t.ods")
    assert evaluated(path, positive=1, hidden_rows="include").matrix() == {"tp": 1, "fp": 1, "fn": 1, "tn": 2}
    assert open_table(unwatched, Source(path)).hidden_rows.tolist() == [2, 3, 6]
    with pytest.raises(CutlineError, match='"risk" has a formula.*row 5'):
        evaluated(path, positive=1, score="risk")
