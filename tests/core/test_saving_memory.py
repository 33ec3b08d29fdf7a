"""What saves memory on millions of rows must not change a result."""

import pandas as pd

from cutline.statistics import ranking, sweep
from support.tables import Results, study


def test_long_sweeps_give_the_results_of_short_ones(monkeypatch):
    table, options = study(150_000), {"score": ["a", "b"], "metric": ["roc_auc", "average_precision"]}
    usual = Results(table, **options).frame
    for module in (ranking, sweep):
        monkeypatch.setattr(module, "WORTH_KEEPING", 0)
    pd.testing.assert_frame_equal(Results(table, **options).frame, usual, rtol=1e-9, atol=1e-11)
