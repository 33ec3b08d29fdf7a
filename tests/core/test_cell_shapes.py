"""Lists in a cell, NumPy files, a case on several rows, coded classes and patterns."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import cutline
from cutline import CutlineError
from cutline.options import Options
from cutline.progress import unwatched
from cutline.project.reopening import reloaded
from cutline.questions import Ruling, Unanswered
from cutline.reading.formats import open_table
from cutline.reading.lists import parse_lists
from cutline.reading.source import Source
from cutline.run import study_of
from support.projects import save_project
from support.tables import Results, coded, spread_over_rows, study

TABLE = study(60, places=3)
TABLE.loc[:2, "a"] = 0.0
PAIRS = [[round(1 - score, 3), score] for score in TABLE.a]
AUC = roc_auc_score(TABLE.y, TABLE.a)


def auc(table, **options):
    return Results(table, metric="roc_auc", **options)("roc_auc").value


def sparse(pair):
    places = [at for at, value in enumerate(pair) if value]
    return {"type": 0, "size": 2, "indices": places, "values": [pair[at] for at in places]}


def vector(pair):
    return sparse(pair) if pair[0] > 0.6 else {"type": 1, "size": None, "indices": None, "values": pair}


@pytest.mark.parametrize(
    "form",
    [
        list,
        tuple,
        np.array,
        vector,
        str,
        lambda pair: str(np.array(pair)),
        lambda pair: repr(np.array(pair, np.float32)),
        lambda pair: str(list(np.array(pair))),
        lambda pair: "[{}; {}]".format(*pair).replace(".", ","),
        lambda pair: "(2,{indices},{values})".format(**sparse(pair)) if pair[0] > 0.6 else str(pair),
        lambda pair: str(pair) if pair[0] > 0.6 else np.array(pair),
    ],
)
def test_each_form_of_a_list_gives_its_elements(form):
    lists = parse_lists(pd.Series([*map(form, PAIRS), None]))
    assert lists.lengths.tolist() == [2] * 60 + [-1]
    assert np.array([lists.element(0), lists.element(1)]).T[:60].tolist() == PAIRS


def test_lists_in_files_and_frames(tmp_path):
    table = TABLE[["y"]].assign(p=PAIRS)
    table.to_csv(tmp_path / "t.csv", index=False)
    table.to_json(tmp_path / "t.json", orient="records")
    for name, cells in (("fixed", pa.array(PAIRS, pa.list_(pa.float32(), 2))), ("spark", [*map(vector, PAIRS)])):
        pq.write_table(pa.table({"y": TABLE.y, "p": cells}), tmp_path / name, row_group_size=25)
    for given in (table, *tmp_path.iterdir()):
        assert auc(given, score="p[1]") == pytest.approx(AUC)
        with pytest.raises(CutlineError, match=r'holds lists.*"p\[1\]"'):
            auc(given, score="p")


def test_a_list_of_another_length_is_left_out():
    table = TABLE[["y"]].assign(p=[[0.2, 0.3, 0.5], None, *PAIRS[2:]])
    results = Results(table, score="p[1]", resamples=0)
    assert results.values("n_excluded", "roc_auc") == pytest.approx((2, roc_auc_score(TABLE.y[2:], TABLE.a[2:])))
    assert "a list of 3, not of 2" in results.notes


def test_an_embedding_offers_only_what_is_named(tmp_path):
    TABLE.assign(e=[[*range(300), score] for score in TABLE.a]).to_parquet(path := tmp_path / "t.parquet")
    assert open_table(unwatched, Source(path)).names == ["y", "a", "b", "e"]
    assert auc(path, score="e[300]") == pytest.approx(AUC)


def test_numpy_files(tmp_path):
    y, pairs = TABLE.y.to_numpy(), np.array(PAIRS)
    np.savez_compressed(tmp_path / "all.npz", y=y, p=pairs.astype(">f8"), classes=np.array(["no", "yes"]))
    np.save(tmp_path / "records.npy", TABLE.to_records(index=False))
    np.save(tmp_path / "y.npy", y)
    np.save(tmp_path / "p.npy", np.asfortranarray(pairs))
    both = [tmp_path / "y.npy", tmp_path / "p.npy"]
    assert auc(tmp_path / "all.npz", score="p[1]") == pytest.approx(AUC)
    assert auc(tmp_path / "records.npy", score="a") == pytest.approx(AUC)
    assert auc(both, score="p[1]", by_row_order=True) == pytest.approx(AUC)
    with pytest.raises(CutlineError, match="--by-row-order"):
        auc(both, score="p[1]")


def test_numpy_files_that_are_refused(tmp_path):
    np.savez(tmp_path / "objects.npz", y=TABLE.y, a=TABLE.a.to_numpy(dtype=object))
    np.save(tmp_path / "cube.npy", np.zeros((3, 3, 3)))
    np.save(tmp_path / "short.npy", TABLE.a)
    (tmp_path / "short.npy").write_bytes((tmp_path / "short.npy").read_bytes()[:-9])
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**7, 1000)})
    with zipfile.ZipFile(tmp_path / "huge.npz", "w") as archive:
        archive.writestr("a.npy", header.getvalue())
    causes = {"objects": "Python objects", "cube": "one or two dimensions", "short": "cut short", "huge": "2 GB"}
    for path in tmp_path.iterdir():
        with pytest.raises(CutlineError, match=causes[path.stem]):
            open_table(unwatched, Source(path))


def test_a_case_on_several_rows():
    cases = TABLE.assign(sex=["f", "m"] * 30, w=np.arange(60) % 3 + 1.0)
    table = spread_over_rows(cases).sample(frac=1, random_state=0)
    results = Results(table, score="a", id="record_id", group="sex", weight="w", resamples=0)
    women = cases[cases.sex == "f"]
    assert results.values("n", "n_excluded") == (60, 0)
    assert results("roc_auc", group="f").value == pytest.approx(roc_auc_score(women.y, women.a, sample_weight=women.w))
    assert '120 rows were merged by "record_id" into 60 cases' in results.notes
    with pytest.raises(Unanswered, match="different rows.*--id record_id") as refusal:
        auc(table, score="a")
    assert [question.role for question in refusal.value.questions] == [Ruling.ID]


def test_an_id_with_several_scores_is_not_merged():
    table = spread_over_rows(TABLE)
    results = Results(pd.concat([table, table[:1].assign(a=0.9)]), score="a", id="record_id", resamples=0)
    assert results.values("n_excluded", "roc_auc") == pytest.approx((3, roc_auc_score(TABLE.y[1:], TABLE.a[1:])))
    assert 'not merged, as for "R0"' in results.notes
    with pytest.raises(CutlineError, match="60 IDs with several outcomes"):
        auc(pd.concat([table, table]), score="a", id="record_id")


def test_coded_classes():
    table, options = coded(), {"task": "multiclass", "metric": "log_loss"}
    expected = log_loss(table.y, table[["stone", "tumour", "cyst"]])
    for given in ({2: "cyst", 0: "stone", 1: "tumour"}, "0=stone,1=tumour,2=cyst"):
        assert Results(table, class_scores=given, **options)("log_loss").value == pytest.approx(expected)
    lists = table[["y"]].assign(p=table[["stone", "tumour", "cyst"]].to_numpy().tolist())
    assert Results(lists, class_scores="p[0],p[1],p[2]", **options)("log_loss").value == pytest.approx(expected)
    for given, cause in {
        "cyst,stone,tumour": "--class-scores 2=cyst,0=stone,1=tumour",
        "0=stone,1=tumour": 'none is given for "2"',
        "0=stone,1=tumour,1=cyst": "One class is given two",
        "0=stone,tumour,cyst": "for every column",
    }.items():
        with pytest.raises(CutlineError, match=cause):
            Results(table, class_scores=given, **options)


def test_patterns():
    table = TABLE.rename(columns={"y": "p_true", "a": "p_a", "b": "p_b"}).assign(p_w=1.0)

    def models(table, score):
        found = cutline.evaluate(table, truth="p_true", score=score, weight="p_w", metric="roc_auc")
        return list(dict.fromkeys(found.model))

    assert models(table, "p_*") == ["p_a", "p_b"]
    assert models(table.assign(**{"p_*": TABLE.a}), "p_*") == ["p_*"]
    for pattern, cause in (("q*", "matches no column"), ("p_t*", "already in use")):
        with pytest.raises(CutlineError, match=cause):
            models(table, pattern)


def test_all_at_once_through_a_project_a_reload_and_new_data(tmp_path):
    cases = coded()
    lists = cases[["y"]].assign(p=[json.dumps(row) for row in cases[["cyst", "stone", "tumour"]].to_numpy().tolist()])
    spread_over_rows(lists).to_csv(path := tmp_path / "t.csv", index=False)
    options = {"truth": "y", "task": "multiclass", "id": "record_id", "class_scores": "2=p[0],0=p[1],1=p[2]"}
    expected = log_loss(cases.y, cases[["stone", "tumour", "cyst"]])
    first = study_of([path], Options.of(options), [path])
    save_project(unwatched, reloaded(unwatched, first, [Source(path), Source(path)]), tmp_path / "t.cutline")
    path.unlink()
    found = cutline.evaluate(tmp_path / "t.cutline", metric="log_loss")
    assert found.value[found.versus.isna()].tolist() == pytest.approx([expected] * 2)
    assert "were merged" in " ".join(found.attrs["notes"])
