"""How often the search finds a weak spot that is not there, and one that is: weak_spots.py [TABLES [ROWS ...]]"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from cutline.options import Options
from cutline.run import study_of
from cutline.study.weak_spots import weak_spots_of
from cutline.work import Work
from support.planted import DESIGNS, is_planted, table_of


def finds(design, rows, seed, planted):
    """Anything at all; or, where there is one, a group that shares over half of their union with the planted one."""
    table = table_of(design, rows, seed, planted)
    spots = weak_spots_of(study_of([table], Options.of(DESIGNS[design])), Work()).spots
    true = is_planted(table)
    return any(not planted or 2 * (spot.rows & true).sum() > (spot.rows | true).sum() for spot in spots)


if __name__ == "__main__":
    tables, *sizes = [int(given) for given in sys.argv[1:]] or [200]
    for design in DESIGNS:
        shares = [
            f"{sum(finds(design, rows, seed, planted) for seed in range(count)) / count:.1%}"
            for rows in sizes or (400, 4000)
            for planted, count in ((False, tables), (True, max(tables // 5, 1)))
        ]
        print(f"| {design[0].upper()}{design[1:]} | {' | '.join(shares)} |", flush=True)
