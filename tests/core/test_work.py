"""Pieces that are done side by side."""

import pytest

from cutline.work import WORTH_THREADS, side_by_side


def test_work_side_by_side_keeps_its_order_and_stops_at_the_first_failure(monkeypatch):
    def doubled(at):
        begun.append(at)
        if at >= 40:
            raise ValueError(at)
        return 2 * at

    monkeypatch.setattr("os.cpu_count", lambda: 3)
    begun = []
    assert side_by_side(doubled, range(40), WORTH_THREADS) == list(range(0, 80, 2))
    with pytest.raises(ValueError, match=r"^40$"):
        side_by_side(doubled, range(1000), WORTH_THREADS)
    assert max(begun) <= 42
