"""What a report says of gains, bands and money."""

from collections.abc import Sequence

from cutline.exhibits.document import Document
from cutline.tasks.binary.bands import bands_sheet
from cutline.tasks.binary.gains import gains_plot, lift_plot, profit_plot
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import exact
from cutline.work import Work


def add_gains(document: Document, each_model: Sequence[BinaryStudy], work: Work) -> None:
    first = each_model[0]
    document.figures([gains_plot(first, work), lift_plot(first, work)])
    for one in each_model:
        document.table(bands_sheet(one, work))
    if first.cohort.rows.amount:
        document.figures([profit_plot(one, work) for one in each_model])


def money_methods(study: BinaryStudy) -> list[str]:
    amount, cost = study.cohort.rows.amount, study.setup.method.alert_cost
    sentences = [f'The amount found was the sum of "{amount}" over the true positives.'] if amount else []
    if amount and cost is not None:
        sentences.append(f"Profit was that amount, less {exact(cost)} for each flag.")
    return sentences
