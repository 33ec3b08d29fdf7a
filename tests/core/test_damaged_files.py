"""Whatever is done to a file, reading it gives data or a refusal. CUTLINE_FUZZ sets the number of trials."""

import gzip
import os
import random

import numpy as np
import pyreadstat
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline import CutlineError
from cutline.options import Options
from cutline.progress import unwatched
from cutline.reading import proposals
from cutline.run import open_files
from cutline.tasks.registry import propose_truth
from support.tables import study

TABLE = study(25, places=2).assign(id=[f"P{at}" for at in range(25)], y=np.resize(["yes", "no", "no"], 25))
PIECES = [
    b'"',
    b",",
    b";",
    b"\t",
    b"\n",
    b"\r",
    b" ",
    b"\0",
    b"\xff",
    b"\xef\xbb\xbf",
    b"e999",
    b"<",
    b"%",
    b"-",
    b"{",
    b"]",
    "é".encode(),
]
WRITERS = {
    "csv": lambda path: TABLE.to_csv(path, index=False),
    "txt": lambda path: TABLE.to_csv(path, sep=";", decimal=",", encoding="utf-16"),
    "gz": lambda path: path.write_bytes(gzip.compress(TABLE.to_csv(sep=" ", index=False).encode())),
    "json": lambda path: TABLE.to_json(path, orient="records"),
    "jsonl": lambda path: TABLE.to_json(path, orient="records", lines=True),
    "xlsx": TABLE.to_excel,
    "ods": lambda path: TABLE.to_excel(path, engine="odf"),
    "feather": TABLE.to_feather,
    "parquet": TABLE.to_parquet,
    "sav": lambda path: pyreadstat.write_sav(TABLE, path),
    "dta": TABLE.to_stata,
}


def damaged(content, choose):
    for _ in range(choose.randint(1, 4)):
        at, other = choose.randrange(len(content) + 1), choose.randrange(len(content) + 1)
        inserted = choose.choice([choose.choice(PIECES), choose.randbytes(1), content[other : other + 30], b""])
        content = content[:at] + inserted + content[at + choose.choice([0, 1, len(inserted), len(inserted), 999]) :]
    return content


@pytest.mark.parametrize("kind", WRITERS)
def test_a_damaged_file_gives_data_or_a_refusal(tmp_path, kind):
    WRITERS[kind](path := tmp_path / f"t.{kind}")
    rows, area = cutline.evaluate(path, truth="y", score="a", id="id", metric=["n", "roc_auc"]).value
    assert (rows, area) == (len(TABLE), pytest.approx(roc_auc_score(TABLE.y == "yes", TABLE.a)))
    whole, choose, refused = path.read_bytes(), random.Random(kind), 0
    for _ in range(int(os.environ.get("CUTLINE_FUZZ", 25))):
        path.write_bytes(damaged(whole, choose))
        try:
            propose_truth(proposals.profile(unwatched, open_files(unwatched, [path], Options())))
            results = cutline.evaluate(path, truth="y", score="a", id="id", metric=["n", "roc_auc"], resamples=0)
        except CutlineError:
            refused += 1
        else:
            assert 1 <= results.value[0] <= 2 * rows
    assert refused > 0


@pytest.mark.parametrize(("kind", "above"), [("csv", 1), ("jsonl", 0)])
@pytest.mark.parametrize(("encoding", "rows"), [("utf-8", 20), ("utf-8", 3000), ("cp1252", 20)])
def test_a_byte_that_the_encoding_lacks_is_refused_with_its_line(tmp_path, kind, above, encoding, rows):
    table, path = study(rows).assign(id=[f"P{at}" for at in range(1, rows)] + ["QQ"]), tmp_path / f"t.{kind}"
    text = table.to_csv(index=False) if kind == "csv" else table.to_json(orient="records", lines=True)
    path.write_bytes(text.encode().replace(b"QQ", b"Q\x81"))
    with pytest.raises(CutlineError, match=f"the encoding {encoding} throughout: see line {rows + above}\\."):
        cutline.evaluate(path, truth="y", score="a", id="id", encoding=encoding)
