"""Which of a file's other columns look worth splitting by."""

from cutline.data.groups import suggested_cut
from cutline.progress import Progress
from cutline.reading.cells import is_missing
from cutline.reading.files import Files
from cutline.reading.labels import natural_order
from cutline.reading.proposals import names_a_prediction
from cutline.setup.columns import Columns
from cutline.setup.grouping import Grouping
from cutline.text import exact, label_key, listed

MOST_SUGGESTED, MOST_LOOKED_AT, MOST_LABELS = 6, 60, 12


def suggested_groupings(progress: Progress, files: Files, columns: Columns) -> list[tuple[Grouping, str]]:
    """Each with a few words on its groups, from the first rows. Columns of a few labels come before measurements."""
    labelled, measured, used = [], [], columns.request.names
    for name in [name for name in files.columns if name not in used][:MOST_LOOKED_AT]:
        cells = [cell for cell in files.preview(name) if not is_missing(cell)]
        labels = sorted(set(cells), key=natural_order)
        if 2 <= len(labels) <= min(MOST_LABELS, len(cells) / 3):
            labelled.append((Grouping(name), listed(labels, most=4, quote=False)))
        elif len(labels) == len(cells) and (label_key(name).endswith("id") or all(map(str.isdigit, labels))):
            continue  # probably an ID
        elif not names_a_prediction(name) and (cut := suggested_cut(cells)) is not None:
            measured.append((Grouping(name, (cut,)), f"Below {exact(cut)}, and from there up"))
    return [*labelled, *measured][:MOST_SUGGESTED]
