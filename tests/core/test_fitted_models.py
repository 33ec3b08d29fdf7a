"""Combined and recalibrated models, against statsmodels and against what they must not claim."""

import io
import json
from dataclasses import replace
from decimal import Decimal
from unittest import mock

import duckdb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

import cutline
from cutline.errors import CutlineError
from cutline.exhibits.report import build_report
from cutline.metrics.binary import METRICS
from cutline.options import Options
from cutline.output import cases_as_csv
from cutline.progress import Cancelled, unwatched
from cutline.run import study_of
from cutline.setup.added import AddedModel
from cutline.setup.adding import with_one_added
from cutline.setup.composition import Composition, Kind, Section
from cutline.setup.names import Names
from cutline.study.opening import analyse
from cutline.study.slices import new_data_of, unlabelled_of
from cutline.tasks.binary import fitted
from cutline.tasks.binary.added_value import added_value
from cutline.tasks.binary.decisions import rules_of
from cutline.tasks.binary.fitted import equation
from cutline.work import Work
from support.projects import save_project
from support.reports import report_of, report_on, text_of
from support.tables import Results, study

NAME = "a + log(b)"


def table_of(n=200, seed=0):
    table, random = study(n, 0.4, seed=seed), np.random.default_rng(seed)
    more = {"w": random.uniform(1, 9, n), "k": random.integers(1, 4, n), "who": random.integers(n // 3, size=n)}
    return table.assign(b=np.exp(logit(table.b)), t=random.uniform(1, 100, n), **more)


def opened(table, validate=(), **options):
    usual = {"truth": "y", "score": ["a", "b"], "combine": "a,b", "log": "b"}
    return study_of([table], Options.of(usual | options), validate)


def terms(table):
    return np.column_stack([np.ones(len(table)), logit(table.a), np.log(table.b)])


def by_statsmodels(y, x, weights=None, offset=None):
    return sm.GLM(np.asarray(y, float), x, sm.families.Binomial(), offset, freq_weights=weights).fit(tol=1e-12)


@pytest.mark.parametrize("options", [{}, {"count": "k"}, {"weight": "w"}, {"reweigh": True, "prevalence": 0.1}])
def test_coefficients_are_those_of_statsmodels(options):
    table = table_of()
    reweighed = np.where(table.y, 0.1 / table.y.mean(), 0.9 / (1 - table.y.mean()))
    weights = {"count": table.k, "weight": table.w, "reweigh": reweighed}.get(next(iter(options), None))
    models = opened(table, recalibrate="a", recalibrate_intercept="a", **options).models
    x = terms(table)
    for name, expected in (
        (NAME, by_statsmodels(table.y, x, weights).params),
        ("a (recalibrated)", by_statsmodels(table.y, x[:, :2], weights).params),
        ("a (intercept recalibrated)", [*by_statsmodels(table.y, x[:, :1], weights, x[:, 1]).params, 1]),
    ):
        assert models[name].fitting.coefficients == pytest.approx(expected, abs=1e-7)


def test_follow_up_is_fitted_again_at_each_horizon():
    table = table_of()
    first = opened(table, time="t", horizon=50)
    for own in (first, first.at_horizon(70)):
        sample = own.cohort.sample
        expected = by_statsmodels((table.y == 1) & (table.t <= own.horizon), terms(table), sample.weight)
        assert own.models[NAME].fitting.coefficients == pytest.approx(expected.params, abs=1e-7)


def test_each_risk_comes_from_a_fit_without_its_id_however_the_rows_are_sorted():
    table = table_of()
    model = opened(table, id="who").models[NAME]
    fold, x, y = model.fitting.dealt.fold, terms(table), table.y.to_numpy()
    assert pd.Series(fold).groupby(table.who).nunique().max() == 1
    for held in (fold == 0, fold == 7):
        weights = (np.bincount(y) / np.bincount(y[~held]))[y[~held]]
        expected = expit(x[held] @ by_statsmodels(y[~held], x[~held], weights).params)
        assert model.predictions[held] == pytest.approx(expected, abs=1e-5)
    tied = table.assign(a=table.a.round(1).clip(0.1, 0.9), b=np.ceil(table.b))
    shuffled = tied.sample(frac=1, random_state=1)
    for options in ({}, {"id": "who"}, {"weight": "w"}):
        one, other = (opened(own, **options).models[NAME].roc_area.value for own in (tied, shuffled))
        assert one == pytest.approx(other, abs=1e-12)
    assert not np.array_equal(opened(table, id="who", seed=2).models[NAME].predictions, model.predictions)


def test_the_added_value():
    table = table_of().assign(b=lambda own: own.b * np.exp(own.y))
    own, x = opened(table), terms(table)
    full, smaller = by_statsmodels(table.y, x), by_statsmodels(table.y, x[:, :2])
    value = added_value(own, NAME, Work())
    assert value.test.value == pytest.approx(smaller.deviance - full.deviance)
    gain = roc_auc_score(table.y, own.models[NAME].predictions) - roc_auc_score(table.y, table.a)
    assert value.gains[0].value == pytest.approx(gain)
    assert value.sentence.startswith("b adds to a (likelihood-ratio")
    assert f"{gain:+.3f}" in value.sentence
    report = str(build_report(own, Work()).blocks)
    assert value.sentence in report
    assert equation(own.models[NAME]) in report
    assert equation(own.models[NAME]).endswith(f"{full.params[2]:.4g} × log(b)")
    results = cutline.evaluate(table, truth="y", score=["a", "b"], combine=["a", "b"], log="b", name={"a": "First"})
    assert results.query("metric == 'added_roc_auc'")[["model", "versus"]].values.tolist() == [
        [NAME, "a (recalibrated)"]
    ]
    # Copies of each row, and weights in other units, add no evidence.
    copies = opened(pd.concat([table.assign(who=range(len(table)))] * 4), id="who")
    assert added_value(copies, NAME, Work()).test.value == pytest.approx(value.test.value, rel=0.4)
    light, heavy = (added_value(opened(table.assign(w=table.w * by), weight="w"), NAME, Work()) for by in (1, 100))
    assert light.test.p == pytest.approx(heavy.test.p)


def test_useless_markers_are_seldom_called_useful():
    random, names, claims, areas = np.random.default_rng(3), list("abcdef"), 0, []
    for _ in range(40):
        table = pd.DataFrame(random.normal(size=(70, 6)), columns=names).assign(y=np.arange(70) % 2)
        own = opened(table, score=names, combine=names, log=None)
        area = own.result(own.cuts[" + ".join(names)], METRICS["roc_auc"], Work())
        claims, areas = claims + area.excludes(0.5), [*areas, area.value]
    assert "allowing for the fitting" in str(area.method)
    assert claims <= 3
    assert 0.44 < np.mean(areas) < 0.53


def test_non_detects_enter_the_fit_and_its_rule_at_half_their_limit():
    def as_a_lab_writes(table):
        written = table.b.astype(str).mask(table.b < 0.3, "<0.3").mask(table.b > 4, ">4").mask(table.b < 0.1, "ND")
        counted = table.b.clip(upper=4).mask(table.b < 0.3, 0.15)
        return table.assign(b=written), table.assign(b=counted)

    (table, counted), (new, new_counted) = as_a_lab_writes(table_of()), as_a_lab_writes(table_of(seed=1))
    assert {"<0.3", ">4", "ND"} <= set(table.b) & set(new.b)
    expected = expit(terms(new_counted) @ by_statsmodels(table.y, terms(counted)).params)
    own = opened(table, [new], lowest="b=ND", threshold=f"{NAME}=0.4")
    assert new_data_of(own, Work()).study.models[NAME].predictions == pytest.approx(expected)
    new.loc[0, "b"] = "lost"
    flags = duckdb.sql(f"SELECT {rules_of(own, 'sql', [NAME])} FROM new").df().flagged
    assert (flags[1:].tolist(), flags.isna()[0]) == ((expected >= 0.4)[1:].tolist(), True)
    assert "below a limit counts as half of that limit" in text_of(build_report(own, Work()))
    assert "lower than every number counts as 0.15" in rules_of(own, "text", [NAME])


def test_risks_that_were_rounded_to_0_or_1_count_as_half_way_there():
    table = table_of()
    table["a"] = expit(2 * logit(table.a)).round(1)
    counted = table.assign(a=table.a.clip(0.05, 0.95))
    assert {0, 0.1, 0.9, 1} <= set(table.a)
    expected = expit(terms(counted) @ by_statsmodels(table.y, terms(counted)).params)
    own = opened(table, [table], threshold=f"{NAME}=0.4")
    assert new_data_of(own, Work()).study.models[NAME].predictions == pytest.approx(expected)
    flags = duckdb.from_df(table).select(rules_of(own, "sql", [NAME])).df().flagged
    assert flags.tolist() == (expected >= 0.4).tolist()
    assert "risks of 0 and 1 count as 0.05 and 0.95" in rules_of(own, "text", [NAME])


def test_new_data_and_the_rule_have_the_fit_on_the_whole_first_set():
    table, new = table_of(), table_of(seed=1)
    expected = expit(terms(new) @ by_statsmodels(table.y, terms(table)).params)
    own = opened(table, [new], threshold=f"{NAME}=0.4")
    hidden = analyse(unwatched, own.cohort.dataset.files, replace(own.setup, hidden=frozenset("ab"))).following(own)
    for one in (own, hidden):
        later = new_data_of(one, Work()).study
        assert list(later.models) == list(one.models)
        assert later.models[NAME].predictions == pytest.approx(expected)
        flags = duckdb.sql(f"SELECT {rules_of(one, 'sql', [NAME])} FROM new").df().flagged
        assert flags.tolist() == (expected >= 0.4).tolist()
    assert f"{NAME} (fitted on the first set)" in cases_as_csv(later, ["all"])
    assert unlabelled_of(opened(table, [new.drop(columns="y")]), Work()).predictions[NAME] == pytest.approx(expected)
    rule = json.loads(rules_of(own, "json", [NAME]))["rules"][0]["score"]
    assert [term["transform"] for term in rule["terms"]] == ["logit", "log"]
    assert expit(terms(new) @ [rule["intercept"], *(t["coefficient"] for t in rule["terms"])]) == pytest.approx(
        expected
    )
    listed = pd.read_csv(io.StringIO(cases_as_csv(own, ["all"])))[f"{NAME} (cross-fitted)"]
    assert sorted(listed) == pytest.approx(sorted(own.models[NAME].predictions))


def test_it_follows_names_goes_with_a_part_and_is_saved(tmp_path):
    own = opened(table_of(), threshold=f"{NAME}=0.4")
    named = own.setup.named(Names((("b", "CRP"),)))
    assert (named.model_names[-1], list(named.thresholds)) == ("a + log(CRP)", ["a + log(CRP)"])
    assert own.setup_with(replace(own.setup.columns, models=own.setup.columns.models[:1])).added == ()
    save_project(unwatched, own, tmp_path / "p.cutline")
    again = study_of([tmp_path / "p.cutline"], Options())
    assert np.array_equal(again.models[NAME].predictions, own.models[NAME].predictions)


def test_a_table_of_counts_says_that_it_is_not_cross_fitted():
    counts = [200, 50, 40, 10, 20, 40, 50, 90]
    table = pd.DataFrame({"y": np.repeat([0, 1], 4), "a": [0, 0, 1, 1] * 2, "b": [0, 1] * 4, "k": counts})
    own = opened(table, count="k", log=None)
    expected = by_statsmodels(table.y, sm.add_constant(table[["a", "b"]]), table.k).fittedvalues
    assert own.models["a + b"].predictions == pytest.approx(expected.to_numpy())
    assert any("cannot be held out" in note.text for note in own.notes([own.cuts["a + b"]], Work()))
    with pytest.raises(CutlineError, match="a row for each case"):
        opened(table.assign(k=table.k // 5), count="k", log=None)


def but_for_the_first(table):
    """Only the first row keeps the classes from being separated."""
    return table.assign(b=np.where(table.index == 0, 2.9 - 1.8 * table.y[0], 1 + table.y + table.t / 101))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: t.assign(b=1 + t.y + t.t / 200), "fitted: the scores separate"),
        (lambda t: t.assign(b=1 + t.y * (t.t > 50)), "fitted: the scores separate"),
        (but_for_the_first, "held out to judge it, the scores separate"),
        (lambda t: t.assign(b=np.exp(3 * logit(t.a))), '"a" and "b" are collinear'),
        (lambda t: t.assign(b=3.3), '"b" is the same for every case'),
        (lambda t: t.head(14), "too few events"),
        (lambda t: t.assign(b=t.b.mask(t.index < 2, 0)), "in 2 rows it has a value of 0 or less"),
    ],
)
def test_what_cannot_be_fitted_has_a_cause(change, cause):
    with pytest.raises(CutlineError, match=cause):
        opened(change(table_of()))


def test_a_combination_takes_on_the_goal_of_its_parts():
    table = table_of()
    before = opened(table, combine=None, log=None, choose="sensitivity=0.95")
    setup = with_one_added(before.setup, AddedModel("combined", ("a", "b")))
    risks = (cut := analyse(unwatched, before.cohort.dataset.files, setup).cuts["a + b"]).model.predictions
    assert cut.matrix.tp == np.ceil(0.95 * table.y.sum()) == (risks[table.y == 1] >= cut.value).sum()


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("is_lower", [False, True])
def test_a_recalibration_restates_its_marker_only_where_it_keeps_its_order(sign, is_lower):
    table = study(300, strengths=(1.5,), risks=False).assign(a=lambda own: sign * own.a)
    options = {"score": "a", "recalibrate": "a", "resamples": 0, **({"lower_is_positive": "a"} if is_lower else {})}
    keeps_order = roc_auc_score(table.y, -table.a if is_lower else table.a) > 0.5
    found = Results(table, rank_by="roc_auc", **options)
    assert (found("roc_auc", "a (recalibrated)", "a").p is None) == keeps_order
    assert found("could_be_best", "a").value == keeps_order
    assert ("lowers its AUC" in found.notes) == keeps_order
    assert ("reverses the order of a" in found.notes) != keeps_order
    assert ("only through cross-fitting" in text_of(report_of(table, **options))) == keeps_order


def test_a_fit_to_counted_rows_is_not_said_to_be_cross_fitted():
    table = pd.DataFrame({"y": [0] * 4 + [1] * 4, "a": [1, 2, 3, 4] * 2, "k": [90, 50, 30, 10, 10, 30, 50, 60]})
    assert "cross-fitting" not in text_of(report_of(table, score="a", recalibrate="a", count="k"))


@pytest.mark.parametrize("prevalence", [0.02, 0.98])
def test_extreme_risks_are_listed_to_six_digits_of_their_distance_from_certainty(prevalence):
    table = study(3000, prevalence, strengths=(3,))
    own = study_of([table], Options.of({"truth": "y", "score": "a", "recalibrate": "a"}))
    listed = pd.read_csv(io.StringIO(cases_as_csv(own, ["all"])), dtype=str).iloc[:, -1].map(Decimal)
    distances = [min(risk, 1 - risk) for risk in listed]
    assert 0 < min(distances) < Decimal("0.00001")
    assert max(len(distance.normalize().as_tuple().digits) for distance in distances) == 6


def test_the_report_says_that_a_fitted_model_is_cut_on_its_risk():
    options = {"truth": "y", "score": ["a", "b"], "combine": "a,b", "threshold": 0.3, "resamples": 0}
    found = study_of([study()], Options.of(options)).viewed(active="a + b")
    said = text_of(report_on(found, Composition(Kind.BUSINESS, sections=tuple(Section))))
    assert "Flag a case when the risk from a + b is ≥ 0.3." in said
    assert "At a risk ≥ 0.3" in said
    assert "for a, b and the risk from a + b;" in said


def test_a_fit_can_be_cancelled_between_its_folds():
    whole = study_of([study(100)], Options.of({"truth": "y", "score": ["a", "b"], "combine": "a,b"}))

    def cancelling(_):
        if fits.call_count == 3:
            raise Cancelled

    with mock.patch.object(fitted, "fit_without", wraps=fitted.fit_without) as fits, pytest.raises(Cancelled):
        analyse(cancelling, whole.cohort.dataset.files, whole.setup)
    assert fits.call_count == 3
