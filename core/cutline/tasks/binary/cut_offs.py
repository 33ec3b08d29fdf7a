"""Several thresholds of one model, each with its accuracy and likelihood ratios."""

from cutline.exhibits.sheet import Entry, Item, Sheet
from cutline.exhibits.sheets import estimate_of, metric_item, sheet
from cutline.metrics.binary import METRICS
from cutline.setup.thresholds import Origin, Threshold
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import first_reaching, last_within
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.score_figures import lines_of, scored
from cutline.tasks.binary.study import BinaryStudy
from cutline.work import Work

LISTED = ("sensitivity", "specificity", "ppv", "npv", "lr_positive", "lr_negative")
LEVELS = (0.8, 0.9, 0.95)
FEW_SCORES = 10


def _usual(sweep: Sweep) -> list[float]:
    """Every one where there are few; otherwise those that just reach each of `LEVELS` in either class."""
    tally = sweep.tally
    if tally.last <= FEW_SCORES:
        return [sweep.threshold(index) for index in range(1, tally.last)]
    levels = [level - 1e-12 for level in LEVELS]  # 9 of 10 must count as 90%
    indices = {int(first_reaching(tally.tp, level * tally.positives)) for level in levels}
    indices |= {int(last_within(tally.fp, (1 - level) * tally.negatives)) for level in levels}
    return [sweep.threshold(index) for index in indices if 0 < index < tally.last]


def cut_offs_sheet(study: BinaryStudy, work: Work) -> Sheet:
    """At the cuts that the user typed, and always at the thresholds in use."""
    active, say = scored(study), study.words
    model, typed = active.model, study.setup.bands.get(active.name)
    in_use = list(lines_of(study))
    others = [Cut(model, Threshold(value, Origin.GIVEN)) for value in typed or _usual(model.sweep)]
    others = [
        cut for cut in others if all(cut.value != own.value if typed else cut.index != own.index for own in in_use)
    ]
    metrics, rows = [METRICS[key] for key in LISTED], list[list[Entry]]()
    for cut in sorted([*in_use, *others], key=lambda cut: cut.value):
        is_active = cut is active
        name = Item(cut.condition, in_print=f"{cut.condition} (in use)" if is_active else "", is_strong=is_active)
        rows.append([name, *(estimate_of(study, cut, metric, work) for metric in metrics)])
    caption = say("Accuracy of {name} at several thresholds.", name=active.name)
    if not typed and model.sweep.tally.last > FEW_SCORES:
        caption += (
            " Beside the one in use, they are those that reach a sensitivity or a specificity of 80%, 90% and 95% in"
            " these data, and the intervals do not allow for that selection."
        )
    headings: list[Entry] = [say("Threshold"), *(metric_item(study, metric, is_short=True) for metric in metrics)]
    return sheet(study, say("Several thresholds"), caption, headings, rows, active.name)
