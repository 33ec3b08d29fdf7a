"""A model's scores in bands, from the most suspicious down: tenths of the cases, or between given cuts."""

from itertools import pairwise

from cutline.errors import CutlineError
from cutline.exhibits.sheet import Entry, Item, Sheet, count_item
from cutline.exhibits.sheets import estimate_of, metric_item, sheet
from cutline.metrics.zones import OF_A_BAND, RATE, RATE_THERE
from cutline.setup.thresholds import Origin, Threshold
from cutline.statistics.sweep import Sweep
from cutline.tasks.binary.cuts import Cut, Flagging
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.zones import Zone, offered
from cutline.work import Work


def tenths(sweep: Sweep) -> list[float]:
    """The thresholds that come nearest to each tenth. Ties stay together, so there may be fewer than nine."""
    tally, indices = sweep.tally, set[int]()
    total = sweep.matrix_at(0).n
    for wanted in (total * tenth / 10 for tenth in range(1, 10)):
        within = int(tally.last_flagging(wanted))
        near = within, min(within + 1, tally.last)
        indices.add(min(near, key=lambda at: round(abs(sweep.matrix_at(at).flagged - wanted) / total, 12)))
    return [sweep.threshold(index) for index in sorted(indices) if 0 < index < tally.last]


def _condition(strict: Cut | None, lenient: Cut | None) -> str:
    """Of the scores that the lenient cut flags and the strict one does not."""
    if strict is None:
        return "any score" if lenient is None else f"{lenient.sign} {lenient.text}"
    is_lower = strict.model.column.lower_is_positive
    if lenient is None:
        return f"{'>' if is_lower else '<'} {strict.text}"
    return f"> {strict.text} to {lenient.text}" if is_lower else f"{lenient.text} to < {strict.text}"


def bands_of(study: BinaryStudy, name: str) -> dict[str, Zone]:
    """By the scores that each holds."""
    model = study.models[name]
    if not model.has_scores:
        raise CutlineError(f"{name} gives labels, so it has no bands of scores.")
    sweep, bands = model.sweep, dict[str, Zone]()
    values = sorted(study.setup.bands.get(name) or tenths(sweep), key=lambda value: sweep.sign * value)
    cuts = [Cut(model, Threshold(value, Origin.GIVEN)) for value in values]
    for number, (strict, lenient) in enumerate(pairwise([None, *cuts, None]), 1):
        table = Flagging(model, strict.index if strict else 0, lenient.index if lenient else sweep.tally.last)
        unknown = next((end.unknown for end in (strict, lenient) if end and end.unknown), "")
        bands[_condition(strict, lenient)] = Zone(f"band_{number}", table, unknown)
    return bands


def bands_sheet(study: BinaryStudy, work: Work) -> Sheet:
    name, total, rows = study.active.name, study.cohort.sample.total, list[list[Entry]]()
    metrics = offered(study, OF_A_BAND)
    metrics = [metric for metric in metrics if metric is not RATE or RATE_THERE not in metrics]
    for condition, band in bands_of(study, name).items():
        matrix = band.known_matrix
        counts: list[Entry] = [count_item(n, total) for n in (matrix.flagged, matrix.tp)] if matrix else ["?", "?"]
        estimates = (estimate_of(study, band, metric, work) for metric in metrics)
        rows.append([Item(condition, is_strong=True), *counts, *estimates])
    cases = study.words("Cases") if study.cohort.sample.weight is None else "Weighted"
    headings: list[Entry] = [
        "Scores",
        cases,
        study.cohort.classes.positive_name,
        *(metric_item(study, m) for m in metrics),
    ]
    how = "at given cuts" if study.setup.bands.get(name) else "in tenths of the cases, with tied scores kept together"
    return sheet(study, "Score bands", f"Bands of {name}, {study.words(how)}.", headings, rows, name)
