"""What a report says of gains, bands and money."""

from collections.abc import Iterable

from cutline.exhibits.document import Document
from cutline.tasks.binary.bands import bands_sheet
from cutline.tasks.binary.gains import gains_plot, lift_plot, profit_plot
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import exact
from cutline.work import Work


def add_gains(document: Document, each_model: Iterable[BinaryStudy], work: Work) -> None:
    """For the models that have bands or, with an amount, for all."""
    wanted = [
        one
        for one in each_model
        if one.active.model.has_scores and (one.cohort.rows.amount or one.active.name in one.setup.bands)
    ]
    if not (wanted and wanted[0].cohort.sample.has_both_classes):
        return
    document.heading("Gains and score bands", 2)
    document.figures([gains_plot(wanted[0], work), lift_plot(wanted[0], work)])
    for one in wanted:
        document.table(bands_sheet(one, work))
    if wanted[0].cohort.rows.amount:
        document.figures([profit_plot(one, work) for one in wanted])


def money_methods(study: BinaryStudy) -> list[str]:
    amount, cost = study.cohort.rows.amount, study.setup.method.alert_cost
    sentences = [f'The amount found was the sum of "{amount}" over the true positives.'] if amount else []
    if amount and cost is not None:
        sentences.append(f"Profit was that amount, less {exact(cost)} for each flag.")
    return sentences
