"""The tables of a yes-or-no question."""

from collections.abc import Sequence
from dataclasses import replace

from cutline.errors import CutlineError
from cutline.exhibits.long_sheets import in_batches
from cutline.exhibits.matrix import Shown, confusion_sheet
from cutline.exhibits.sheet import Entry, Flat, Item, Percentage, Sheet, Value, count_item
from cutline.exhibits.sheets import NO_HEAD, estimate_of, metric_item, metrics_sheet, sheet
from cutline.metrics.aims import aim_of
from cutline.metrics.binary import METRICS
from cutline.metrics.zones import HERE, LIKELIHOOD_RATIO, SHARE, THERE
from cutline.statistics.sample import BinarySample
from cutline.statistics.tally import Array
from cutline.study.wording import range_text
from cutline.tasks.binary.cases import CELLS
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.matrix import censored_items, matrix_item
from cutline.tasks.binary.resampling import plausible_range
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.trade_off import HEADINGS, LISTED, trade_off_values
from cutline.tasks.binary.zones import ZONES, zones_of
from cutline.text import level, percent, prevalence_text
from cutline.vocabulary import either
from cutline.work import Work

FLAGGED, CLEARED = either(test="Test positive", model="Flagged"), either(test="Test negative", model="Not flagged")


def matrix_sheet(study: BinaryStudy, work: Work, shown: Shown = Shown.COUNTS) -> Sheet:
    cut, classes = study.active, study.cohort.classes
    names = [classes.positive_name, classes.negative_name], [study.words(FLAGGED), study.words(CLEARED)]
    cells = list(CELLS)

    def described(row: int, column: int, item: Item) -> Item:
        return matrix_item(cut, classes, cells[2 * row + column], item)

    tp, fp, fn, tn = cut.matrix
    table = confusion_sheet(study, [[tp, fn], [fp, tn]], names, shown, described)
    if cut.unknown:
        total, _, _, everyone = table.rows[-1]
        table = replace(table, rows=[*table.rows[:-1], [total, "?", "?", everyone]], unprintable=cut.unprintable)
    if cut.sample.censored:
        table = replace(table, rows=[*table.rows, ["Censored", *censored_items(cut)]])
    return table


def counts_sheet(study: BinaryStudy, is_weighted: bool = False) -> Sheet:
    """Of the cases, or the sums of their weights."""
    sample, classes, rows = study.cohort.sample, study.cohort.classes, list[list[Entry]]()
    has_censored = sample.censored > 0 and not is_weighted

    def with_total(positives: float, negatives: float, censored: int) -> list[Entry]:
        counts = [positives, negatives, *([censored] if has_censored else [])]
        return [count_item(count, sample.total) for count in (*counts, sum(counts))]

    for cut in study.compared:
        tp, fp, fn, tn = cut.matrix if is_weighted else cut.cases_behind
        flagged, cleared = cut.censored if has_censored else (0, 0)
        rows += [[cut.name, FLAGGED, *with_total(tp, fp, flagged)], ["", CLEARED, *with_total(fn, tn, cleared)]]
    positives, negatives = sample.totals if is_weighted else (sample.positives, sample.negatives)
    rows.append([study.words("All cases"), "", *with_total(positives, negatives, sample.censored)])
    names = [classes.positive_name, classes.negative_name, *(["Censored"] if has_censored else [])]
    caption = "Each model's result against the true outcome"
    if sample.weight is not None:
        caption += ": sums of the cases' weights" if is_weighted else ": numbers of cases"
    name = "Weighted counts" if is_weighted else "Counts"
    return sheet(study, name, study.words(f"{caption}."), [study.words("Model"), "Result", *names, "Total"], rows)


def _how_set(cut: Cut) -> str:
    if not (cut.model.has_scores or cut.parts):
        return cut.words("It gives labels, so it has no threshold")
    how = cut.words.of(cut.how_set)
    return how[0].upper() + how[1:]


def origins_sheet(study: BinaryStudy, work: Work) -> Sheet:
    rows: list[list[Entry]] = []
    for cut in study.cuts.values():
        how = _how_set(cut)
        if plausible := plausible_range(cut, study.setup.method, work):
            how += f"; {level(study.setup.method.confidence)} of resamples chose from {range_text(*plausible)}"
        rows.append([cut.name, cut.condition, how])
        if zones := zones_of(study, cut.name):
            rule_in, _, rule_out = zones.conditions
            rows.append([f"{cut.name}: rule in", rule_in, _how_set(zones.rule_in)])
            rows.append([f"{cut.name}: rule out", rule_out, _how_set(zones.rule_out)])
    headings = [study.words("Model"), study.words("Threshold"), "How it was set"]
    return sheet(study, study.words("Thresholds"), study.words("The thresholds, and how each was set."), headings, rows)


def _here_and_there(
    study: BinaryStudy, work: Work, name: str, keys: Sequence[str], ending: str | None, headings: Sequence[Entry]
) -> Sheet:
    """Each metric on these data and, with an `ending` for its key, elsewhere."""
    cut, rows = study.active, list[list[Entry]]()
    for key in keys:
        there: Entry = estimate_of(study, cut, METRICS[key + ending], work) if ending else ""
        rows.append([metric_item(study, METRICS[key]), estimate_of(study, cut, METRICS[key], work), there])
    return sheet(study, name, f"{name}, for {cut.caption}.", ["Metric", *headings], rows, cut.caption)


def expectation_sheet(study: BinaryStudy, work: Work) -> Sheet:
    ending = "_out_of_bag" if study.active.threshold.rule and study.active.splits else None
    headings = (
        "On these data",
        Item(
            study.words.either(test="On new data", model="On new cases"),
            detail="choosing by this goal",
            in_print="Out of bag (range)",
        ),
    )
    table = _here_and_there(study, work, "What to expect", ("sensitivity", "specificity"), ending, headings)
    if (aim := aim_of(study.active.threshold.rule)) is None:
        return table
    here, there = (estimate_of(study, study.active, metric, work) for metric in aim)
    return replace(table, rows=[[metric_item(study, aim.here, True), here, there if ending else ""], *table.rows])


def _weighted_to(sample: BinarySample) -> Item:
    prevalence = f"prevalence {prevalence_text(round(sample.prevalence, 12))}"
    return Item("In my population", detail=prevalence, in_print=f"At a {prevalence}", is_strong=True)


def predictive_values_sheet(study: BinaryStudy, work: Work) -> Sheet:
    sample, there = study.cohort.sample, study.setup.method.prevalence
    if sample.is_reweighed:
        return _here_and_there(study, work, "Predictive values", ("ppv", "npv"), None, [_weighted_to(sample), ""])
    here = f"prevalence {percent(sample.prevalence)}"
    mine = f"prevalence {prevalence_text(there)}" if there else "pick a prevalence"
    headings = (
        Item("In these data", detail=here, in_print=f"In these data, {here}"),
        Item("In my population", detail=mine, in_print=f"At a {mine}" if there else "", is_strong=True),
    )
    return _here_and_there(
        study, work, "Predictive values", ("ppv", "npv"), "_at_prevalence" if there else None, headings
    )


def at_one_threshold(study: BinaryStudy) -> list[Cut]:
    """The models that give risks. Net benefits compare only at one threshold: the active one's, if it is among them."""
    own = [cut for cut in study.cuts.values() if cut.model.gives_risks]
    front = study.active if study.active in own else next(iter(own), study.active)
    return [front.kept_for(cut.model) for cut in own]


def risks_sheet(study: BinaryStudy, work: Work) -> Sheet:
    cuts, metrics = at_one_threshold(study), [metric for metric in METRICS.values() if metric.requires == "risks"]
    caption = f"Calibration, and net benefit at {cuts[0].text}."
    return metrics_sheet(study, work, {cut.name: cut for cut in cuts}, metrics, caption, NO_HEAD)


def zones_sheet(study: BinaryStudy, work: Work) -> Sheet:
    cut, classes = study.active, study.cohort.classes
    if (zones := zones_of(study, cut.name)) is None:
        raise CutlineError("Add a grey zone first.")
    metrics = SHARE, LIKELIHOOD_RATIO, *(THERE if THERE[0].applies(study.setup.method) else HERE)
    rows: list[list[Entry]] = [
        [
            Item(ZONES[zone.key], detail=condition, in_print=f"{ZONES[zone.key]}: {condition}", is_strong=True),
            *("?" if count is None else count_item(count, cut.sample.total) for count in zone.counts.values()),
            *(estimate_of(study, zone, metric, work) for metric in metrics),
        ]
        for zone, condition in zip(zones.each, zones.conditions, strict=True)
    ]
    headings: list[Entry] = [
        "Zone",
        classes.positive_name,
        classes.negative_name,
        *(metric_item(study, m) for m in metrics),
    ]
    table = sheet(study, "Zones", f"The zones of {cut.name}.", headings, rows, cut.name)
    return replace(table, unprintable=zones.rule_in.unprintable or zones.rule_out.unprintable)


def thresholds_sheet(study: BinaryStudy, work: Work) -> Flat:
    model, method, words = study.active.model, study.setup.method, study.words
    if not model.has_scores:
        raise CutlineError(study.words("{name} gives labels, so it has no thresholds.", name=model.name))
    first, size = model.sweep.first, model.sweep.tally.last + 1 - model.sweep.first

    def column(key: str, at: Array) -> list[Value]:
        values = trade_off_values(model, key, at + first, method)
        shown = [Percentage(value) for value in values] if key in METRICS else values
        return [value if value == value else "undefined" for value in shown]

    context = study.cohort.context | {words("Flagged when"): f"{model.name} {study.active.sign} {words('threshold')}"}
    rows = in_batches(size, lambda at: [column(key, at) for key in LISTED])
    return Flat(words("Thresholds"), list(map(words, HEADINGS)), size, rows, context)
