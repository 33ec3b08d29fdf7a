"""Cutline beside its peers, as ratios within one run: python tests/benchmarks/benchmark.py [SECTION ...]"""

import os
import sys
import tempfile
import time
from pathlib import Path

from cutline.metrics.binary import METRICS
from cutline.metrics.method import Method
from cutline.reshaping import configured
from cutline.run import study_of
from cutline.study.opening import analyse_ahead
from cutline.tasks.binary.choosing import choose
from cutline.tasks.binary.cuts import own_cut
from cutline.tasks.binary.reliability import calibration
from cutline.work import Work

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
sys.path.insert(0, str(Path(__file__).parent.parent))

from dataclasses import replace
from functools import partial
from itertools import takewhile

import numpy as np
import pandas as pd
import rapidstats
from sklearn import metrics as sk
from sklearn.metrics import average_precision_score, roc_auc_score, roc_curve

import cutline
from benchmarks import frames, processes
from benchmarks.features import FEATURES, as_arguments, cases, feature_times, options_for
from benchmarks.figure_editor import preview_after_an_edit
from benchmarks.processes import CUTLINE, as_csv, scores
from benchmarks.reports import report_times
from cutline.configure import setup_from
from cutline.data.binning import searchable
from cutline.metrics.goals import GOALS, Rule
from cutline.options import Options
from cutline.progress import unwatched
from cutline.reading.loading import load_dataset
from cutline.run import open_files
from cutline.setup.added import AddedModel
from cutline.statistics.losses import losses_of
from cutline.study.weak_spots import find_weak_spots
from support.planted import table_of
from support.tables import columns_for, graded, measured, study

MILLION, FOUR, HORIZON = 10**6, (2, 1.5, 1, 0.5), 1825
missed = []


def seconds(run, repeats=5):
    """The best of several runs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def report(what, ours, theirs, peer, at_most=None, unit="ms"):
    ratio = ours / theirs
    verdict = "" if at_most is None else f"target {at_most:.3g}: {'met' if ratio <= at_most else 'MISSED'}"
    if verdict.endswith("MISSED"):
        missed.append(what)
    amount = 1000 * ours if unit == "ms" else ours
    print(f"  {what:<58}{amount:8.1f} {unit}  {ratio:6.3f} x {peer:<26}{verdict}", flush=True)


def estimates():
    """AUC with its interval, and average precision"""
    for what, table in (
        ("a million rows, 50% positive", study(MILLION, 0.5)),
        ("a million rows, 1% positive", study(MILLION, 0.01)),
        ("a million rows, 11 distinct scores", study(MILLION, 0.3, places=1)),
        ("a million rows, 32-bit, not risks", study(MILLION, 0.3, risks=False).astype({"a": "float32"})),
        ("a thousand rows", study(1000)),
    ):
        y, a, large = table.y.to_numpy(dtype=bool), table.a.to_numpy(), len(table) == MILLION
        metrics = ["roc_auc", "average_precision"]
        ours = seconds(lambda: cutline.evaluate(table, truth="y", score="a", metric=metrics, resamples=0))
        rapid = seconds(lambda: (rapidstats.metrics.roc_auc(y, a), rapidstats.metrics.average_precision(y, a)))
        report(what, ours, rapid, "rapidstats", 0.2 if large else None)
        sklearn = seconds(lambda: (roc_auc_score(y, a), average_precision_score(y, a)), 2)
        report(what, ours, sklearn, "scikit-learn", 0.2 if large else None)


def intervals():
    """The interval of average precision; paired DeLong"""
    for rows, target in ((10_000, 0.2), (100_000, 0.1)):
        for prevalence in (0.5, 0.05):
            table = study(rows, prevalence)
            y, a = table.y.to_numpy(dtype=bool), table.a.to_numpy()
            # In ten parts: that is faster, and its Poisson bootstrap crashes on 2,000 at once.
            peers = (rapidstats.Bootstrap(200, seed=1, sampling_method=how) for how in ("poisson", "multinomial"))
            theirs = min(seconds(lambda: [peer.roc_auc(y, a) for _ in range(10)], 1) for peer in peers)
            ours = seconds(lambda: cutline.evaluate(table, truth="y", score="a", metric="average_precision"), 3)
            report(f"{rows:,} rows, {prevalence:.0%} positive", ours, theirs, "rapidstats' bootstrap", target)
    for prevalence in (0.5, 0.05):
        table = study(MILLION, prevalence)
        ours = seconds(lambda: cutline.evaluate(table, truth="y", score=["a", "b"], metric="roc_auc", resamples=0))
        theirs = seconds(lambda: (roc_auc_score(table.y, table.a), roc_auc_score(table.y, table.b)), 2)
        report(f"paired DeLong, a million rows, {prevalence:.0%} positive", ours, theirs, "two scikit-learn AUCs", 0.7)


def reading():
    """A million rows and seven columns, from the file to arrays"""

    def load(path, **columns):
        options = Options.of({"truth": "y", "score": list("abcd"), **columns})
        files = open_files(unwatched, [path], options)
        return load_dataset(unwatched, files, setup_from(options, files).columns.request)

    for places in (4, None):
        table = study(MILLION, strengths=[1] * 4, places=places)
        table = table.assign(id=np.arange(MILLION), site=np.resize(["Leuven", "Lund", "Rome"], MILLION))
        with tempfile.TemporaryDirectory() as folder:
            clean, european = Path(folder, "clean.csv"), Path(folder, "european.csv")
            table.to_csv(clean, index=False)
            table.to_csv(european, index=False, sep=";", decimal=",")
            theirs, digits = seconds(lambda: pd.read_csv(clean), 9), f"{places or 17} digits"
            report(f"clean, {digits}", seconds(lambda: load(clean), 9), theirs, "pandas.read_csv", 1.5)
            report(
                f"clean, {digits}, with IDs as text",
                seconds(lambda: load(clean, id="id"), 9),
                theirs,
                "pandas.read_csv",
                1.5,
            )
            report(
                f"semicolons and decimal commas, {digits}",
                seconds(lambda: load(european), 9),
                theirs,
                "pandas.read_csv",
                3,
            )


def long_form(cases=1_250_000):
    """Opening eight models: ten million rows against eight columns"""
    wide = study(cases, strengths=[1] * 8, places=4)
    models = [name for name in wide if name != "y"]
    wide = wide.assign(id=np.arange(cases))
    long = wide.melt(["id", "y"], var_name="model", value_name="risk")

    def load(path, **columns):
        options = Options.of({"truth": "y", "id": "id", **columns})
        files, setup = configured(unwatched, open_files(unwatched, [path], options), options)
        return analyse_ahead(unwatched, files, setup)

    with tempfile.TemporaryDirectory() as folder:
        for kind in ("parquet", "csv"):
            for name, table in (("wide", wide), ("long", long)):
                getattr(table, f"to_{kind}")(Path(folder, f"{name}.{kind}"), index=False)
            ours = seconds(lambda: load(Path(folder, f"long.{kind}"), score="risk", model_column="model"), 3)
            theirs = seconds(lambda: load(Path(folder, f"wide.{kind}"), score=models), 3)
            report(f"long form, {kind}, reading and sorting alone", ours, theirs, "wide form")
            ours, theirs = (
                min(frames.opening(Path(folder, f"{name}.{kind}"), id="id", **columns) for _ in range(3))
                for name, columns in (("long", {"score": "risk", "model_column": "model"}), ("wide", {"score": models}))
            )
            report(f"long form, {kind}, to curves in the window", ours, theirs, "wide form", 2)


def choosing():
    """Rules, out-of-bag figures and the calibration page"""
    table = study(MILLION, 0.3).assign(amount=np.random.default_rng(0).exponential(500, MILLION))
    ranked, slowest = study_of([table], Options.of({"truth": "y", "score": "a", "amount": "amount"})), {}
    ranked.work_ahead(unwatched)

    def fresh():
        """The window has sorted already."""
        model = replace(ranked.active.model)
        vars(model)["sweep"] = ranked.active.model.sweep
        return model

    for goal in GOALS.values():
        slowest[goal.key] = seconds(lambda: choose(fresh(), Rule(goal, *goal.presets[:1])))
    key = max(slowest, key=slowest.get)
    report(f"the slowest rule ({key}), a million rows", slowest[key], 0.1, "100 ms", 1)

    def page():
        cut = own_cut(fresh())
        calibration(unwatched, cut.model, Method())
        ranked.results(cut, [metric for metric in METRICS.values() if metric.requires == "risks"], Work())

    report("the calibration page, one model, a million rows", seconds(page, 3), 1, "1 s", 1)
    for prevalence in (0.5, 0.05):
        table = study(10_000, prevalence)
        y, a, random = table.y.to_numpy(), table.a.to_numpy(), np.random.default_rng(0)

        def loop():
            for _ in range(2000):
                rows = random.integers(len(y), size=len(y))
                fpr, tpr, thresholds = roc_curve(y[rows], a[rows])
                left = np.bincount(rows, minlength=len(y)) == 0
                flagged = a >= thresholds[np.argmax(tpr - fpr)]
                flagged[left & (y == 1)].mean(), flagged[left & (y == 0)].mean()

        options = {"truth": "y", "score": "a", "choose": "youden", "metric": "sensitivity_out_of_bag"}
        ours = seconds(lambda: cutline.evaluate(table, **options))
        report(
            f"out of bag, 10,000 rows, {prevalence:.0%} positive", ours, seconds(loop, 2), "a roc_curve loop", 1 / 30
        )


def tasks():
    """All estimates for several classes and for values, on a million rows; panning and zooming"""
    for count in (10, 3):
        names = list(range(count))
        table = graded(MILLION, names).drop(columns="b")
        y, chances = table.y.to_numpy(), table[columns_for(names)].to_numpy()

        def by_sklearn():
            said = chances.argmax(axis=1)
            for metric in (sk.accuracy_score, sk.balanced_accuracy_score, sk.cohen_kappa_score, sk.matthews_corrcoef):
                metric(y, said)
            sk.precision_recall_fscore_support(y, said)  # the averages of F1 and the macro AUC follow from these
            sk.roc_auc_score(y, chances, multi_class="ovr", average=None)
            sk.roc_auc_score(y, chances, multi_class="ovo"), sk.log_loss(y, chances)

        options = {"task": "multiclass", "truth": "y", "class_scores": columns_for(names), "resamples": 0}
        ours = seconds(lambda: cutline.evaluate(table, **options), 3)
        report(f"{count} classes with probabilities", ours, seconds(by_sklearn, 2), "scikit-learn", 1 / 3)
    table = measured(MILLION)
    y, a = table.y.to_numpy(), table.a.to_numpy()
    peers = sk.mean_absolute_error, sk.mean_squared_error, sk.root_mean_squared_error, sk.r2_score
    peers += sk.median_absolute_error, sk.mean_absolute_percentage_error
    ours = seconds(lambda: cutline.evaluate(table, task="regression", truth="y", predicted="a", resamples=0))
    theirs = seconds(lambda: [peer(y, a) for peer in peers])
    report("regression, with intervals", ours, theirs, "scikit-learn's estimates", 1)

    def estimates_alone():
        own, work = study_of([table], Options.of({"task": "regression", "truth": "y", "predicted": "a"})), Work()
        return [own.estimate(own.active, metric, work) for metric in own.metrics([own.active])]

    report("regression, the estimates alone", seconds(estimates_alone), theirs, "scikit-learn's estimates", 1)
    for rows in (3000, MILLION):
        for action in ("pan", "zoom", "limit"):
            report(
                f"{action} on the regression plot, {rows:,} rows",
                frames.scatter(measured(rows), action),
                0.016,
                "16 ms",
                1,
            )


def dragging():
    """From a mouse move to everything repainted, 95th percentile, four models"""
    pages = "Threshold", "Compare", "Choose", "In practice", "Calibration && benefit"
    small, large = (frames.drags(study(rows, strengths=FOUR), pages) for rows in (1000, 10 * MILLION))
    for page in pages:
        report(f"{page}, a thousand rows", small[page], 0.016, "16 ms", 1)
        report(f"{page}, ten million rows", large[page], 0.016, "16 ms", 1)
        report(f"{page}, ten million rows", large[page], small[page], "a thousand rows", 1.5)
    busy = frames.drags(study(190_000, 0.5, strengths=FOUR), ["Compare"], while_resampling=True)["Compare"]
    report("Compare, 190,000 rows, while resampling runs", busy, 0.016, "16 ms", 1)
    for view in ("Side by side", "Differences"):
        eight = frames.drags(study(MILLION, strengths=np.linspace(2, 0.5, 8)), ["Compare"], view=view)["Compare"]
        report(f"Compare, {view.lower()}, eight models, a million rows", eight, 0.016, "16 ms")
    report("scrolling Cases, ten million rows", frames.scroll(study(10 * MILLION)), 0.016, "16 ms", 1)


def candidates(count, size):
    random, y = np.random.default_rng(1), np.arange(size) % 3 == 0
    shared, strengths = random.normal(size=size), np.linspace(1.5, 1, count)
    logits = {f"m{at}": own * y + shared + random.normal(size=size) for at, own in enumerate(strengths)}
    return pd.DataFrame({"y": y.astype(int)} | {name: 1 / (1 + np.exp(-own)) for name, own in logits.items()})


def ranking(models=100, rows=100_000, listed=500):
    """Ranks, intervals, differences and the set that could be the best; a drag beside the ranking"""

    table = candidates(models, rows)
    names = list(table)[1:]
    ours = seconds(lambda: cutline.evaluate(table, truth="y", score=names, metric="roc_auc", rank_by="roc_auc"), 3)
    theirs = seconds(lambda: [roc_auc_score(table.y, table[name]) for name in names], 2)
    report(f"{models} models, {rows:,} rows", ours, theirs, "scikit-learn's AUCs", 0.5)
    for page, frame in frames.drags(candidates(listed, 2000), ["Threshold", "Compare"]).items():
        report(f"a drag on {page}, {listed} models", frame, 0.016, "16 ms", 1)


def opening():
    """To the start screen; from a CSV of a million rows and four models to curves that can be dragged"""
    ours, bare = (
        min(processes.launch(window) for _ in range(9)) for window in (processes.OUR_WINDOW, processes.BARE_WINDOW)
    )
    report("launch", ours, bare, "a bare window", 1.5)
    for what, table in (
        ("30% positive", study(MILLION, 0.3, FOUR)),
        ("0.1% positive", study(MILLION, 0.001, FOUR)),
        ("four decimal places", study(MILLION, 0.5, FOUR, places=4)),
        ("five distinct scores", study(MILLION, 0.3, FOUR).mul(4).round().clip(0, 4).div(4)),
    ):
        with as_csv(table) as path:

            def by_hand():
                read = pd.read_csv(path)
                for name in "abcd":
                    roc_curve(read.y, read[name]), sk.precision_recall_curve(read.y, read[name])

            ours = min(frames.opening(path, score=list("abcd")) for _ in range(3))
            report(what, ours, seconds(by_hand, 3), "pandas and scikit-learn", 0.5)


def sweep():
    """The command with three models and every default result, over sizes and prevalences, so that a cliff shows"""
    classes = list("vwxyz")
    second = [f"q_{name}" for name in classes]
    for rows in (1000, 10_000, 60_000, 200_000, MILLION):
        plain, random = study(rows, 0.3, FOUR[:3], places=6), np.random.default_rng(rows)
        five = graded(rows, classes).drop(columns="b")
        five[second] = graded(rows, classes, strength=1)[columns_for(classes)]
        with as_csv(plain) as path:
            theirs = min(processes.run(sys.executable, "-c", processes.YARDSTICK, path)[0] for _ in range(2))
        three = scores("abc")
        values = ["--truth", "y", "--task", "regression", *(f"--predicted={name}" for name in "abc")]
        chances = ["--truth", "y", "--task", "multiclass"]
        chances += [f"--class-scores={','.join(names)}" for names in (columns_for(classes), second)]
        for what, table, options, target in (
            ("30% positive", plain, three, 1.5),
            ("2% positive", study(rows, 0.02, FOUR[:3], places=6), three, 1.5),
            ("700 positives", study(rows, 700 / rows, FOUR[:3], places=6), three, 1.5),
            ("measured values", measured(rows, (3, 4, 5)), values, 1.5),
            ("repeated IDs", plain.assign(id=random.integers(rows // 3, size=rows)), [*three, "--id", "id"], 1.5),
            ("a rule", plain, [*three, "--choose", "youden"], 2.5),
            ("six subgroups", plain.assign(g=random.choice(list("ABCDEF"), rows)), [*three, "--group", "g"], 2.5),
            ("five classes, two models", five.round(6), chances, 2.5),
        ):
            with as_csv(table) as path:
                ours, _ = processes.run(CUTLINE, "evaluate", path, *options)
            report(f"{rows:,} rows, {what}", ours, theirs, "pandas and scikit-learn", target)


def subgroups():
    """`cutline evaluate` with 200 groups and their tests, as a whole process"""
    for rows in (100_000, MILLION):
        with as_csv(study(rows, places=6).assign(g=np.arange(rows) % 200)) as path:
            none, many = (
                min(processes.run(CUTLINE, "evaluate", path, *scores("ab"), *more)[0] for _ in range(2))
                for more in ([], ["--group", "g"])
            )
        report(f"{rows:,} rows in 200 groups", many, none, "no groups", 3)


def followed(rows, whole_days=False):
    """Three models' risks by the horizon, with a third of the cases censored before it; `ever` has no censoring."""
    table, random = study(rows, 0.3, FOUR[:3], places=6), np.random.default_rng(1)
    event = HORIZON * (random.random(rows) + np.where(table.y, 0, 1 + random.exponential(size=rows)))
    lost = random.exponential(2 * HORIZON, rows)
    lost = lost.clip(max=2 * HORIZON - 1)  # scikit-survival refuses an event on the very last day
    time = np.where(event <= lost, event, lost + (lost == lost.max()))
    return table.assign(ever=table.y, y=(event == time).astype(int), time=np.ceil(time) if whole_days else time)


def follow_up(rows=MILLION):
    """Follow-up beside its peers and beside the same rows uncensored; its drags; weighted beside unweighted"""
    options, three = {"time": "time", "horizon": HORIZON}, scores("abc")
    for what, whole_days in (("continuous times", False), ("whole days", True)):
        table = followed(rows, whole_days)
        peers = processes.survival_peers(table, HORIZON)
        for metric, peer, target in ("roc_auc", "scikit-survival", 1 / 3), ("concordance_harrell", "lifelines", 1 / 5):
            run = partial(cutline.evaluate, table, truth="y", score="a", metric=metric, **options)
            theirs, value = peers[metric]
            assert abs(run().value[0] - value) < 1e-3, f"{peer} works out another {metric}"
            report(f"{metric}, {rows:,} rows, {what}", seconds(run, 3), theirs, peer, target)
        with as_csv(table) as path:
            ours = processes.best_run(CUTLINE, "evaluate", path, *three, "--time=time", f"--horizon={HORIZON}")
        with as_csv(table.assign(y=table.ever).drop(columns="time")) as path:
            plain = processes.best_run(CUTLINE, "evaluate", path, *three)
        report(f"all results, three models, {what}", ours, plain, "the same rows uncensored", 2)
    weighted = study(rows, 0.3, FOUR[:3], places=6).assign(w=np.random.default_rng(2).uniform(1, 10, rows).round(3))
    with as_csv(weighted) as path:
        ours, plain = (
            processes.best_run(CUTLINE, "evaluate", path, *three, f"--{how}=w") for how in ("weight", "as-is")
        )
    report("all results, three models, weighted", ours, plain, "the same rows unweighted")
    options["score"] = list("abc")
    for page, took in frames.drags(followed(rows), ["Threshold", "Compare"], **options).items():
        report(f"dragging a threshold, {page}, {rows:,} rows", took, 0.016, "16 ms", 1)
    took = frames.drags(weighted, ["Threshold"], score=list("abc"), weight="w")["Threshold"]
    report(f"dragging a threshold, weighted, {rows:,} rows", took, 0.016, "16 ms", 1)
    took = frames.horizon(followed(rows // 10), **options)
    report(f"dragging the horizon, {rows // 10:,} rows", took, 0.05, "50 ms", 1)


def weak_spots(rows=100_000, most=MILLION):
    """The search beside sliceline, which is given the bins; a million rows of 30 columns as a whole process"""
    table = table_of("scores", rows, 1, planted=True, further=9)
    cohort = study_of([table], Options.of({"truth": "y", "score": "p"})).cohort
    ours = seconds(
        lambda: find_weak_spots(unwatched, cohort, cohort.models["p"], searchable(unwatched, cohort, ()), deepest=2), 3
    )
    others = (table[name] for name in table.columns.drop(["y", "p"]))
    bins = [pd.factorize(pd.qcut(own, 10) if own.nunique() > 10 else own)[0] for own in others]
    theirs = processes.slice_peer(np.column_stack(bins), losses_of(cohort.sample, table.p.to_numpy()).loss)
    report(f"{rows:,} rows of 12 columns, two conditions deep", ours, theirs, "sliceline", 1 / 5)
    with as_csv(table_of("scores", most, 1, planted=True, further=27)) as path:
        took, peak = processes.run(CUTLINE, "evaluate", path, *scores("p"), "--metric=n", "--weak-spots")
    report(f"{most:,} rows of 30 columns, three conditions deep", took, 1, "1 s")
    report("  its peak memory", peak, 2048, "2 GB", 1, "MB")


def added_models(rows=100_000):
    """A fitted model ready to be drawn, beside opening its file"""
    for parts in ("a", "ab", "abcdefgh"):
        options = Options.of({"truth": "y", "score": list(parts)})
        added = AddedModel("combined" if parts[1:] else "recalibrated", tuple(parts))
        with as_csv(study(rows, strengths=[1] * len(parts))) as path:

            def opened():
                return analyse_ahead(unwatched, *configured(unwatched, open_files(unwatched, [path], options), options))

            def add(own):
                # Eight can be shown at once, so the parts are hidden.
                setup = replace(own.setup, added=(added,), hidden=frozenset(parts))
                analyse_ahead(unwatched, own.cohort.dataset.files, setup, own.source)

            fresh = [opened() for _ in range(3)]
            report(added.name, seconds(lambda: add(fresh.pop()), 3), seconds(opened, 3), "opening the file", 3)


def commands():
    """The command as a whole process: ten times the rows, memory"""
    earlier = None
    for rows in (MILLION, 10 * MILLION):
        with as_csv(table := study(rows, 0.3, FOUR)) as path:
            table.to_parquet(path.with_suffix(".parquet"))
            for kind in (".parquet", ".csv"):
                took, peak = processes.run(CUTLINE, "evaluate", path.with_suffix(kind), *scores("abcd"))
                report(f"evaluate, {rows:,} rows, four models, {kind}", took, 1, "1 s")
                report("  its peak memory", peak, 1536, "1.5 GB", 1, "MB")
        if earlier:
            report("  its time", took, earlier[0], "a tenth of the rows", 13)
            report("  its memory", peak, earlier[1], "a tenth of the rows", 11, "MB")
        earlier = took, peak


def publishing():
    """The report beside `evaluate`, as whole commands; the figure editor's preview on a million rows"""
    for what, took, plain in report_times():
        report(what, took, plain, "evaluate", 3)
    for added in ((), ("Calibration",)):
        took = preview_after_an_edit(study(MILLION), added) / 1000
        report(f"preview after an edit, {1 + len(added)} of panels", took, 0.15, "150 ms", 1)


def features():
    """Each kind of study through Python, the command and the window, beside a plain one of the same size"""
    for rows in (10_000, 100_000):
        plain = None
        for what, times in feature_times(rows):
            plain = plain or times
            for interface, took in times.items():
                report(f"{what}, {rows:,} rows, {interface}", took, plain[interface], "a plain study")


def months():
    """Five metrics of two models in each of twelve months, from a CSV: Cutline's with their intervals and tests"""
    keys = ["roc_auc", "average_precision", "brier", "sensitivity", "specificity"]
    options = {"truth": "y", "score": ["a", "b"], "as_is": "person", "group": "seen", "period": "month"}

    def bare(path):
        table = pd.read_csv(path)
        for own in (table, *(own for _, own in table.groupby(pd.to_datetime(table.seen).dt.to_period("M")))):
            for name in "ab":
                for metric in (roc_auc_score, average_precision_score, sk.brier_score_loss):
                    metric(own.y, own[name])
                sk.confusion_matrix(own.y, own[name] >= 0.5)

    for rows in (10_000, 100_000, MILLION):
        with as_csv(cases(rows)) as path:
            ours = seconds(lambda: cutline.evaluate(path, metric=keys, **options), 3)
            report(f"{rows:,} rows", ours, seconds(lambda: bare(path), 3), "pandas and scikit-learn", 0.5)


def _of_three(step):
    """A stall that Cutline causes comes in every run. A shared machine adds others, anywhere."""
    seconds, stalls, peaks = ([run[key] for run in step] for key in ("seconds", "stall", "peak"))
    return {"seconds": np.median(seconds), "stall": min(stalls), "peak": max(peaks)}


def tours():
    """Every page, dialog, rule and export in the window: the whole time, the longest stall, Cancel and peak memory"""
    fifty, groups = [f"k{at}" for at in range(50)], np.arange(100_000) % 200
    classes = ["--truth", "y", "--task", "multiclass", "--class-scores", ",".join(columns_for(fifty))]
    values = ["--truth", "y", "--task", "regression", "--predicted", "a", "--predicted", "b"]
    together = ("non-detects", "IDs", "a filter"), ("follow-up", "weights"), ("folds", "amounts", "a combination")
    with_features = [
        (", ".join(names), partial(cases, 100_000), as_arguments(options_for(*(FEATURES[one][0] for one in names))))
        for names in (*together, ("months",))
    ]
    times = {}
    for what, make, options in (
        ("1,000 rows", lambda: study(1000, 0.3, FOUR), scores("abcd")),
        ("100,000 rows", lambda: study(100_000, 0.5, FOUR), scores("abcd")),
        ("a million rows", lambda: study(MILLION, 0.3, FOUR), scores("abcd")),
        ("ten million rows", lambda: study(10 * MILLION, 0.3, FOUR), scores("abcd")),
        ("8 models, 0.1% positive", lambda: study(MILLION, 0.001, np.linspace(2, 0.5, 8)), scores("abcdefgh")),
        *with_features,
        ("200 subgroups", lambda: study(100_000).assign(g=groups), [*scores("ab"), "--group", "g"]),
        ("500 models", lambda: candidates(500, 10_000), ["--truth", "y", "--score", "m*"]),
        ("50 classes", lambda: graded(10_000, fifty), [*classes, "--predicted", "b"]),
        ("regression, ten million rows", lambda: measured(10 * MILLION), values),
    ):
        with as_csv(make()) as path:
            runs = [processes.tour(path, *options) for _ in range(3)]
        steps = {name: _of_three([run[name] for run in runs]) for name in runs[0]}
        opened = dict(takewhile(lambda step: step[0] != "Close", steps.items()))
        worst = max(steps, key=lambda name: steps[name]["stall"])
        del opened["At rest"]  # nobody waits for that
        slowest = max(opened, key=lambda name: steps[name]["seconds"])
        times[what] = steps["Open, to curves"]["seconds"], sum(step["seconds"] for step in opened.values())
        print(f"  {what}: curves in {times[what][0]:.2f} s, the whole tour in {times[what][1]:.1f} s")
        report(f"  slowest: {slowest}", steps[slowest]["seconds"], 1, "1 s")
        report(f"  longest stall: {worst}", steps[worst]["stall"], 0.1, "100 ms", 1)
        report("  in any one run", max(step["stall"] for run in runs for step in run.values()), 0.1, "100 ms")
        report("  Cancel", steps["Cancel"]["seconds"], 0.3, "300 ms", 1)
        report("  peak memory", steps["Report"]["peak"], 2048, "2 GB", 1, "MB")
        report("  after opening its project too", steps["Cancel"]["peak"], 2048, "2 GB", 1, "MB")
    for at, what in enumerate(("to curves", "the whole tour")):
        report(f"ten million rows, {what}", times["ten million rows"][at], times["a million rows"][at], "a million", 13)


SECTIONS = (
    estimates,
    intervals,
    reading,
    long_form,
    choosing,
    tasks,
    dragging,
    ranking,
    opening,
    sweep,
    follow_up,
    weak_spots,
    added_models,
    commands,
    publishing,
    features,
    months,
    subgroups,
    tours,
)

if __name__ == "__main__":
    sections = {section.__name__: section for section in SECTIONS}
    for name in sys.argv[1:] or sections:
        print(f"{name}: {sections[name].__doc__}")
        sections[name]()
    sys.exit(bool(missed))
