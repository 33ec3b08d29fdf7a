"""The search for weak spots: what it finds, what it leaves alone, and what a report says of it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score, roc_auc_score

import cutline
from cutline.exhibits.report import build_report
from cutline.exhibits.sheet import text_of
from cutline.options import Options
from cutline.progress import Cancelled
from cutline.run import study_of
from cutline.statistics.losses import losses_of
from cutline.statistics.sample import BinarySample
from cutline.study.weak_spots import weak_spot_summary, weak_spots_of
from cutline.work import Work
from support.planted import BINARY, DESIGNS, is_planted, table_of


def searched(table, **options):
    return weak_spots_of(study_of([table], Options.of(options or BINARY)), Work())


@pytest.mark.parametrize("design", sorted(DESIGNS.keys() - {"rare positives"}))
def test_a_planted_group_is_found_and_none_without_it(design):
    table = table_of(design, 4000, 1, planted=True, further=1)
    found, true = searched(table, **DESIGNS[design]).spots[0].rows, is_planted(table)
    assert (found & true).sum() > 0.7 * (found | true).sum()
    assert not searched(table_of(design, 2000, 1, further=1), **DESIGNS[design]).spots


def test_the_mean_placement_of_either_class_is_one_minus_the_auc():
    random = np.random.default_rng(0)
    y, scores, weights = random.random(200) < 0.3, random.integers(0, 9, 200) / 1, random.random(200) + 0.1
    loss = losses_of(BinarySample(y, weight=weights), scores, lower_is_positive=True).loss
    for own in (y, ~y):
        expected = 1 - roc_auc_score(y, -scores, sample_weight=weights)
        assert np.average(loss[own], weights=weights[own]) == pytest.approx(expected)


def test_where_picks_the_rows_of_a_result_in_any_row_order(tmp_path):
    table, random = table_of("scores", 3000, 2), np.random.default_rng(0)
    days = np.datetime64("2023-01-01") + random.integers(0, 700, 3000)
    crp = random.integers(0, 100, 3000)
    fails = (days >= np.datetime64("2024-01-01")) & (crp >= 50) & (np.arange(3000) % 20 > 0)
    texts = np.where(np.arange(3000) % 20, np.where(crp < 10, "<10", crp.astype(str)), "")
    table = table.assign(
        p=np.where(fails, -table.p, table.p), seen=pd.DatetimeIndex(days).strftime("%d.%m.%Y"), crp=texts
    )
    table.to_csv(path := tmp_path / "visits.csv", index=False)
    asked = BINARY | {"metric": "n", "weak_spots": True}
    spots, shuffled = (
        cutline.evaluate(own, **asked).query("metric == 'weak_spot'")
        for own in (path, table.sample(frac=1, random_state=1))
    )
    spot = spots.iloc[0]
    assert spot.group == "seen>=2024-01-01 and crp>=50"
    assert spot.p <= spot.p_adjusted / 2 < 1e-6
    assert spot.value == pytest.approx(
        np.subtract(*(roc_auc_score(table.y[on], table.p[on]) for on in (fails, ~fails)))
    )
    assert cutline.evaluate(path, **BINARY, metric="n", where=spot.group.split(" and ")).value[0] == fails.sum()
    assert list(shuffled.p_adjusted) == pytest.approx(list(spots.p_adjusted), rel=1e-6, abs=0)


def test_ids_text_copies_and_doubtful_columns_are_skipped_and_named():
    table = table_of("follow-up", 600, 0, further=0)
    table = table.assign(
        serial=np.random.default_rng(0).permutation(600) + 1000,
        remark=[f"seen by {at}" for at in range(600)],
        dead=table.y.map({0: "alive", 1: "dead"}),
        flagged=table.p > 2,
        percent=(10 * table.p).round(1),
        weeks=table.t * 52,
        day=[f"0{at % 9 + 1}/0{at % 7 + 1}/2024" for at in range(600)],
    )
    study = study_of([table], Options.of(DESIGNS["follow-up"] | {"weak_spots": True}))
    results, (verdict, skipped) = weak_spot_summary(study, Work())
    assert not results
    assert verdict.startswith("A search of 3 columns confirmed no group")
    assert "does not rule out" in verdict
    assert skipped == (
        'Not searched: "serial" (an ID); "remark" (an ID or free text); "dead" (a copy of the outcome); "flagged" and '
        '"percent" (a copy of a model); "weeks" (a copy of the time of follow-up); "day" (an open question, which '
        "splitting by it asks)."
    )


def test_a_report_has_the_figures_unless_a_subtraction_would_expose_someone():
    table = table_of("scores", 3000, 1, planted=True, further=0)
    true = is_planted(table)

    def reported(table, **options):
        sheets = build_report(study_of([table], Options.of(BINARY | {"weak_spots": True} | options)), Work()).sheets
        return [[list(map(text_of, row)) for row in one.rows] for one in sheets if one.name == "Weak spots"]

    ((own, rest),) = reported(table, threshold=1)
    assert (own[0], rest[0]) == ("site = North and age ≥ 60", "All other cases")
    for row, part in ((own, table[true]), (rest, table[~true])):
        figures = [f"{roc_auc_score(part.y, part.p):.3f}", f"{recall_score(part.y, part.p >= 1):.1%}"]
        assert row[1:5] == [f"{len(part):,}", f"{part.y.sum():,}", *figures]
    ward = np.where(true & (true.cumsum() > 2), "A", "B")  # the same but for two people
    assert not reported(table.assign(ward_id=ward), group="ward_id")


def test_the_search_can_be_cancelled():
    def progress(fraction):
        if fraction > 0.6:
            raise Cancelled

    with pytest.raises(Cancelled):
        weak_spots_of(study_of([table_of("scores", 300, 0)], Options.of(BINARY)), Work(progress))
