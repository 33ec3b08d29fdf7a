"""The Python functions leave NumPy's threads as they found them."""

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import cutline
from cutline.api import results
from cutline.api.threads import one_blas_thread
from support.tables import study


def numpy_threads():
    return [own["num_threads"] for own in threadpool_info() if "numpy" in own["filepath"]]


pytestmark = pytest.mark.skipif(not numpy_threads(), reason="this NumPy has a BLAS whose threads cannot be set")


def test_they_are_off_during_a_call_and_back_after_it_even_if_it_fails(monkeypatch):
    during, run = [], results.run
    monkeypatch.setattr(results, "run", lambda *given: during.extend(numpy_threads()) or run(*given))
    with threadpool_limits(2, "blas"):
        with pytest.raises(cutline.CutlineError):
            cutline.evaluate(study(), truth="y", score="no such column")
        assert (during, numpy_threads()) == ([1], [2])


def test_calls_that_overlap_put_them_back_when_the_last_ends():
    first, second = one_blas_thread(), one_blas_thread()
    with threadpool_limits(2, "blas"):
        first.__enter__()
        second.__enter__()
        first.__exit__(None, None, None)
        assert numpy_threads() == [1]
        second.__exit__(None, None, None)
        assert numpy_threads() == [2]
