"""Weights, times and dates: from the file, through the questions, to a project and back."""

import datetime
from dataclasses import replace

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import cutline
from cutline import CutlineError
from cutline.options import Options
from cutline.progress import unwatched
from cutline.project import recovery
from cutline.project.restoring import restored
from cutline.questions import Unanswered
from cutline.reading.days import parse_dates
from cutline.reading.numbers import DecimalMark
from cutline.run import from_project, study_of
from cutline.study.opening import analyse
from cutline.study.slices import new_data_of
from cutline.work import Work
from support.followed import dated, followed, incidence
from support.projects import save_project

TABLE = followed()
RISK = incidence(TABLE.days, TABLE.event, 730)
PLAIN = {"truth": "event", "score": "risk", "resamples": 0}
TIMED, DATED = {"time": "days", "horizon": 730}, {"time": "last_seen", "start": "entry", "horizon": 730}


def opened(table, validate=(), **options):
    return study_of([table], Options.of(PLAIN | options), validate)


def risk(table, **options):
    return opened(table, **options).cohort.sample.prevalence


def days_of(*cells):
    return parse_dates(pd.Series(cells, range(2, 2 + len(cells)), name="seen"), DecimalMark())


@pytest.mark.parametrize(
    ("cell", "fraction"),
    [
        *((text, 0) for text in ("2021-03-14", "2021/3/14", "14.3.2021", "14/03/21", "3/14/2021", "20210314")),
        *((text, 0) for text in ("14 Mar 2021", "14MAR2021", "March 14th, 2021", "14. März 2021", "14-Mar-21")),
        *((text, 0.75) for text in ("2021-03-14T18:00:00+02:00", "3/14/2021 6:00 PM", "14MAR2021:18:00:00")),
        ("3/14/2021 12:00 AM", 0),
        (20210314, 0),
        (datetime.date(2021, 3, 14), 0),
        (pd.Timestamp("2021-03-14 06:00"), 0.25),
        (pd.Timestamp("2021-03-14 06:00", tz="Asia/Tokyo"), 0.25),
    ],
)
def test_a_date_is_read_however_it_is_written(cell, fraction):
    dates = days_of(cell, None)
    assert dates.values[0] == (datetime.date(2021, 3, 14) - datetime.date(1970, 1, 1)).days + fraction
    assert np.isnan(dates.values[1])
    assert dates.if_month_first is None
    assert dates.texts.empty


def test_what_is_no_date_is_kept_as_text():
    cells = ["ongoing", "2021-02-30", "9999-12-31", "44269", "<2021-03-14", "2021-03", "2021-03-14 25:00"]
    assert days_of("2021-03-14", "NA", *cells).unreadable.tolist() == cells


def test_a_column_with_both_orders_is_refused_with_its_rows():
    with pytest.raises(CutlineError, match=r"25/01/2020.*row 3.*01/26/2020.*row 4"):
        days_of("01/02/2020", "25/01/2020", "01/26/2020")


@pytest.mark.parametrize("kind", ["csv", "xlsx", "parquet", "sav"])
def test_two_dates_give_the_risk_of_their_durations(tmp_path, kind):
    table, path = dated(TABLE, "%m/%d/%Y"), tmp_path / f"t.{kind}"
    if kind != "csv":
        table[["entry", "last_seen"]] = table[["entry", "last_seen"]].apply(pd.to_datetime)
    if kind == "sav":
        pyreadstat.write_sav(table, path)
    else:
        getattr(table, "to_excel" if kind == "xlsx" else f"to_{kind}")(path, index=False)
    assert risk(path, **DATED) == pytest.approx(RISK)


def test_an_open_order_is_asked_and_the_other_column_suggests_it():
    start = pd.Timestamp("2010-03-04")
    ends = (start + pd.to_timedelta(TABLE.days, "D")).dt.strftime("%m/%d/%Y")
    table = TABLE.drop(columns="days").assign(entry="03/04/2010", last_seen=ends)
    with pytest.raises(Unanswered, match="03/04/2010.*--month-first entry.*--day-first entry"):
        risk(table, **DATED)
    assert risk(table, **DATED, month_first="entry") == pytest.approx(RISK)
    with pytest.raises(CutlineError, match='"last_seen" lies before "entry" in row'):
        risk(table, **DATED, day_first="entry")


def test_dates_are_not_paired_with_plain_numbers():
    with pytest.raises(CutlineError, match="plain numbers"):
        risk(dated(TABLE).assign(entry=0), **DATED)
    assert risk(TABLE.assign(entry=100, last_seen=TABLE.days + 100), **DATED) == pytest.approx(RISK)


@pytest.mark.parametrize(
    ("table", "options", "named", "column"),
    [
        (TABLE, {}, "--time days --horizon T", "days"),
        (TABLE.rename(columns={"days": "futime"}).sort_values("futime"), {}, "--time futime", "futime"),
        (TABLE.assign(CNSR=1 - TABLE.event), {"truth": "CNSR"}, '"CNSR" is 0', "days"),
        (followed(competing=True), {"positive": "1", "negative": ["0", "2"]}, "--time days", "days"),
        (dated(TABLE), {}, "--time last_seen --horizon T --start entry", "last_seen"),
        (TABLE.drop(columns="days").assign(sample_weight=2.5), {}, "--weight sample_weight", "sample_weight"),
        (TABLE.assign(ipw=2), {"task": "regression", "truth": "days"}, "--weight ipw", "ipw"),
    ],
)
def test_a_time_or_a_weight_is_asked_about(table, options, named, column):
    with pytest.raises(Unanswered, match=named):
        opened(table, **options)
    assert opened(table, **options, as_is=column).cohort.sample.n == 200


def test_an_ordinary_file_asks_nothing():
    table = TABLE.drop(columns="days").assign(weight=70, Time=np.arange(200), years=30 + TABLE.days // 60)
    assert risk(table.assign(stay_days=TABLE.days)) == TABLE.event.mean()
    assert risk(TABLE, score=["risk", "days"]) == TABLE.event.mean()


def test_a_chance_of_survival_becomes_the_very_risk():
    table = TABLE.assign(risk=(1 - TABLE.risk).round(4))
    with pytest.raises(Unanswered, match="--survival risk"):
        opened(table, **TIMED)
    study = opened(table, **TIMED, survival="risk")
    assert study.cohort.dataset.numbers["risk"].values.tolist() == TABLE.risk.tolist()
    with pytest.raises(CutlineError, match="not within 0 to 1"):
        opened(table.assign(risk=100 * table.risk), **TIMED, survival="risk")


def test_only_new_data_may_lack_a_competing_status_and_they_ask_for_no_new_role():
    table = followed(competing=True)
    with pytest.raises(CutlineError, match='no label "3"'):
        opened(table, **TIMED, positive="1", negative="0", competing="3")
    study = opened(table, [TABLE.assign(sample_weight=2)], **TIMED, positive="1", competing="2")
    new = new_data_of(study, Work())
    assert new.study.cohort.sample.prevalence == pytest.approx(RISK)
    assert any("not weighted" in note.text and note.warns for note in new.notes)
    assert new_data_of(opened(TABLE.drop(columns="days"), [TABLE]), Work()).study.cohort.sample.n == 200


@pytest.mark.parametrize("column", ["w", "days"])
def test_a_bad_weight_or_time_is_refused_or_left_out_with_its_row(tmp_path, column):
    def with_cell(cell, **options):
        table = TABLE.assign(w=2).astype(str)
        table.loc[5, column] = cell
        table.to_csv(tmp_path / "t.csv", index=False)
        return opened(tmp_path / "t.csv", **TIMED, weight="w", **options)

    for cell in ("-3", "inf", "<1"):
        with pytest.raises(CutlineError, match=f'"{column}" holds .* in row 7'):
            with_cell(cell, as_is=column)
    with pytest.raises(Unanswered):
        with_cell("lost")
    for study in (with_cell(""), with_cell("lost", missing=f"{column}=lost")):
        assert study.cohort.rows.left_out_summary.startswith(f'1 row left out. Row 7: "{column}"')


def test_another_weight_column_gives_another_sample():
    table = TABLE.drop(columns="days").assign(u=1 + TABLE.event, v=3 - TABLE.event)
    study = opened(table, weight="u")
    for name in ("v", None, "u"):
        setup = study.setup_with(replace(study.setup.columns, weight=name))
        study = analyse(unwatched, study.source.dataset.files, setup, study.source)
        assert study.cohort.sample.prevalence == pytest.approx(np.average(table.event, weights=table.get(name)))


@pytest.mark.parametrize(
    "options",
    [
        DATED | {"horizon": 1, "risk_horizon": 2, "time_unit": "years", "survival": "risk"},
        {"as_is": "last_seen", "prevalence": 0.1, "reweigh": True},
    ],
    ids=["follow-up", "reweighed"],
)
def test_projects_and_crash_records_keep_it_all(tmp_path, options):
    for seed, name in enumerate(("a.csv", "b.csv")):
        table = dated(followed(seed=seed), "%d/%m/%Y").assign(w=1 + np.arange(200) % 4)
        table.loc[3, "last_seen"] = "ongoing"
        table.assign(risk=1 - table.risk).to_csv(tmp_path / name, index=False)
    study = opened(tmp_path / "a.csv", [tmp_path / "b.csv"], weight="w", **options)
    save_project(unwatched, study, path := tmp_path / "p.cutline")
    (tmp_path / "record").write_bytes(recovery.record(study, None, None))
    again = restored(unwatched, recovery.recorded(tmp_path / "record"), {}, "").study
    assert again.setup == from_project(unwatched, path, Options(), {}).setup == study.setup
    assert again.cohort.sample.prevalence == study.cohort.sample.prevalence
    metrics = ["prevalence", "roc_auc", "n"]
    direct = cutline.evaluate(
        tmp_path / "a.csv", validate=tmp_path / "b.csv", metric=metrics, weight="w", **PLAIN, **options
    )
    pd.testing.assert_frame_equal(cutline.evaluate(path, metric=metrics), direct)


@pytest.mark.parametrize("clock", ["18:00 CET", "18:00:00 CEST", "6:00 PM EST", "6:00 p.m.", "18:00 UTC"])
def test_a_time_zone_is_ignored_by_its_name_too(clock):
    (days,) = parse_dates(pd.Series([f"1970-01-11 {clock}"]), DecimalMark()).values
    assert days == 10.75
