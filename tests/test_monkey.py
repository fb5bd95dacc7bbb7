"""A short run of the monkey. A fault reaches pytest as an exception, a Qt warning or a failed assertion."""

import numpy as np
import pytest

from lse_gui.model.from_arrays import from_arrays
from tests.monkey import Monkey


@pytest.mark.parametrize("seed", [1, 2])
def test_random_use_raises_nothing_and_shows_no_nan(open_window, seed):
    monkey = Monkey(open_window(), seed)
    for _ in range(200):
        monkey.act()
    assert monkey.window.isVisible()


def test_closing_in_mid_computation_leaves_nothing_running(open_window):
    driver = open_window()
    x = np.random.default_rng(0).normal(size=2_000_000)
    driver.window.keeper.start(from_arrays(x, x**2))
    assert driver.session.worker.busy
    assert driver.window.close() and not driver.session.worker.busy
