"""A table that a database has counted stands for the full one."""

import re
import tracemalloc
from pathlib import Path

import duckdb
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import cutline
from cutline import CutlineError
from support.tables import Results, study

PAGE = (Path(__file__).parents[2] / "docs" / "files.md").read_text("utf-8")
QUERY = re.search(r"```sql\n(.*?)```", PAGE, re.DOTALL)[1]


def counted(predictions, folder):
    with duckdb.connect() as database:
        database.register("predictions", predictions)
        database.sql(QUERY).write_csv(str(folder / "counts.csv"))
    return folder / "counts.csv"


@pytest.mark.parametrize(("rows", "options"), [(5_000, {}), (5_000, {"choose": "youden"}), (250_000, {})])
def test_the_documented_query_gives_exactly_the_results_of_the_full_table(tmp_path, rows, options):
    table = study(rows, places=3).rename(columns={"y": "outcome", "a": "score"})
    table.loc[::97, "score"] = None
    options |= {"truth": "outcome", "score": "score"}
    full, from_counts = (
        cutline.evaluate(table, **options),
        cutline.evaluate(counted(table, tmp_path), count="n", **options),
    )
    # These are added up row by row, so that the order of the rows shows in the last binary digit.
    summed = full.metric.isin(["brier", "scaled_brier", "log_loss", "observed_expected"])
    assert from_counts[~summed].equals(full[~summed])
    assert_frame_equal(from_counts[summed], full[summed], rtol=1e-13, atol=0)


def test_ten_billion_cases_are_never_expanded():
    table = study(2_000, places=2)
    counts = table.groupby(["y", "a", "b"]).size().mul(5_000_000).reset_index(name="n")
    tracemalloc.start()
    results = Results(counts, score=["a", "b"], count="n", choose="youden")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    small = Results(table, score=["a", "b"], choose="youden", resamples=0)
    assert results("n", "a").value == 10**10
    for key in ("roc_auc", "average_precision", "mcc", "brier", "calibration_slope"):
        assert results(key, "a").value == pytest.approx(small(key, "a").value, rel=1e-9)
        assert 0 < results(key, "a").high - results(key, "a").low < 1e-3
    assert results("roc_auc", "b", versus="a").p < 1e-10
    assert peak < 200 * 2**20


@pytest.mark.parametrize("count", ["<5", ">100", "<0.5"])
def test_a_suppressed_count_is_refused_as_it_was_written(count):
    table = pd.DataFrame({"y": [0, 1, 0, 1], "s": [0, 0, 1, 1], "n": ["10", count, "20", "30"]})
    with pytest.raises(CutlineError, match=f'holds "{count}" in row 2'):
        Results(table, score="s", count="n")
