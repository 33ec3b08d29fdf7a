"""Steps that are kept with their object."""

import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

from cutline.remembering import forget, is_known, lazy, remembered


class Owner:
    __module__ = "cutline.made_up"  # only Cutline's own objects are looked into

    def __init__(self, *held):
        self.held, self.calls = held, []

    @lazy
    def itself(self):
        return [self]

    @remembered
    def times(self, factor):
        self.calls.append(factor)
        if len(self.calls) == 1 and factor == 0:
            raise ArithmeticError
        return self, 2 * factor


def test_threads_that_ask_together_share_one_result():
    together, calls = threading.Barrier(4), []

    @remembered
    def slow(owner):
        calls.append(sum(at for at in range(500_000)))  # long enough for the others to get a turn
        return object()

    def ask(owner):
        together.wait()
        return slow(owner)

    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(ask, [Owner()] * 4))
    assert (len(found), len(calls)) == (1, 1)


def test_a_step_is_kept_for_its_arguments_and_tried_again_after_a_failure():
    owner = Owner()
    with pytest.raises(ArithmeticError):
        owner.times(0)
    assert [owner.times(factor)[1] for factor in (0, 3, 0, 3)] == [0, 6, 0, 6]
    assert owner.calls == [0, 0, 3]


def test_what_is_forgotten_is_freed_without_the_garbage_collector():
    inner, other = [Owner(), Owner()], Owner()
    outer, references = Owner([inner[0]], {inner[1]: 1}), list(map(weakref.ref, inner))
    assert all(one.itself == [one] and one.times(1) == (one, 2) for one in (*inner, outer, other))
    gc.disable()
    try:
        forget(outer)
        assert (len(outer.held), is_known(outer, "itself"), is_known(other, "itself")) == (2, False, True)
        del inner, outer
        assert [reference() for reference in references] == [None, None]
    finally:
        gc.enable()
