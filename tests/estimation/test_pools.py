"""Summaries that come from an earlier pool and the difference, against those of the rows themselves."""

from collections import Counter

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lse_gui.estimation.bins import Bins
from lse_gui.estimation.estimates import Estimates
from lse_gui.estimation.parts import Part
from lse_gui.estimation.pools import Pool
from lse_gui.estimation.samples import Extent, Samples, Values
from lse_gui.model import edits
from lse_gui.model.analysis import analyse
from lse_gui.model.document import Grip
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.preparing import prepared
from lse_gui.model.readout import fit_line
from lse_gui.model.table import RowState

PARTS, PART_ROWS = 8, 60
ROWS = PARTS * PART_ROWS


def pool_of(x, y, weights, keep):
    whole = Part((x.copy(),), (y.copy(),), weights, keep.copy())
    return Pool(tuple(whole.sliced(slice(first, first + PART_ROWS)) for first in range(0, ROWS, PART_ROWS)))


def assert_same_fits(pool, bins, exact):
    found = Estimates(Samples(pool, exact, bins, 2), 1, 1)
    x, y, weights = pool.rows()
    truth = Estimates(Samples(Pool((Part((x[:, 0],), (y[:, 0],), weights),)), True, bins, 2), 1, 1)
    spread, tolerance = truth.target_moments.sd(0), 0 if exact else 1e-9
    pairs = [(found.polynomial(degree), truth.polynomial(degree)) for degree in range(3)]
    for mine, true in [*pairs, (found.conditional, truth.conditional)]:
        assert abs(mine.mse - true.mse) <= tolerance * (true.mse + tolerance * spread**2)
        assert np.abs(mine(x) - true(x)).max() <= tolerance * spread


@settings(max_examples=40)
@example(seed=0, tied=False, weighted=False, exact=False, steps=[("fling", 0.03), ("clean", 0)])
@example(
    seed=0,
    tied=False,
    weighted=True,
    exact=False,
    steps=[*[("drop", 0.5)] * 3, ("drop", 0.0625), ("fling", 0.03125)],
)
@given(
    seed=st.integers(0, 10**6),
    tied=st.booleans(),
    weighted=st.booleans(),
    exact=st.booleans(),
    steps=st.lists(
        st.tuples(
            st.sampled_from(["drop", "band", "restore", "move", "fling", "clean"]), st.floats(0.01, 0.7)
        ),
        min_size=2,
        max_size=6,
    ),
)
def test_any_run_of_edits_gives_the_summaries_of_the_rows_left(seed, tied, weighted, exact, steps):
    random = np.random.default_rng(seed)
    x = random.normal(size=ROWS).round(0 if tied else 3)
    y, keep = (x**2 + random.normal(size=ROWS)).round(3), np.ones(ROWS, bool)
    weights = 10.0 ** random.integers(-6, 6, ROWS) if weighted else None
    pool, bins = pool_of(x, y, weights, keep), None if tied else Bins(-3, 3, 7)
    for step, share in steps:
        some = random.random(ROWS) < share
        if step == "band":
            some = y > np.quantile(y, 1 - share)
        if step == "clean":
            some = np.abs(y) > 1e6
        if step in ("move", "fling"):
            y[some] = (random.normal(size=some.sum()) * (1e12 if step == "fling" else 1)).round(3)
        else:
            keep[some] = step == "restore"
        keep[:4], y[:4] = True, (0, 1, 4, 2)
        pool = pool_of(x, y, weights, keep).after(pool)
        assert_same_fits(pool, bins, exact)
        assert pool.summary(Extent()).tolist() == [[pick(v[keep]) for v in (x, y)] for pick in (min, max)]
        assert dict(pool.summary(Values(ROWS)).tolist()) == Counter(x[keep].tolist())


def test_a_long_chain_of_subtractions_does_not_drift():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(2, ROWS)).round(3)
    keep, bins = np.ones(ROWS, bool), Bins(-3, 3, 7)
    pool = pool_of(x, y, None, keep)
    for step in range(1000):
        rows = np.arange(step % PART_ROWS, ROWS, PART_ROWS)
        y[rows] = random.normal(size=PARTS).round(3) * (1e12 if step == 500 else 1)
        pool = pool_of(x, y, None, keep).after(pool)
        samples = Samples(pool, False, bins, 2)
        assert samples.gram(2).products[-1, -1] >= samples.conditional_mean().mse[0]
    assert_same_fits(pool, bins, exact=False)


@pytest.fixture
def summed(monkeypatch):
    """The number of rows in each part that is read to be summarised."""
    counts, summarise = [], Part._summarise

    def counting(part, kind):
        counts.append(part.count)
        return summarise(part, kind)

    monkeypatch.setattr(Part, "_summarise", counting)
    return counts


@pytest.mark.parametrize("tied", [False, True])
def test_an_edit_across_every_block_sums_only_the_rows_that_it_changed(summed, tied):
    x, y = np.random.default_rng(0).normal(size=(2, 300_000))
    documents = [from_arrays(x.round() if tied else x, y)]
    prepared(analyse(documents[0]))
    rows = np.flatnonzero(np.hypot(x - 1, y) < 0.1)
    for change in (
        lambda last: edits.set_state(last, rows, RowState.EXCLUDED),
        lambda last: edits.set_state(last, rows, RowState.INCLUDED),
        lambda last: edits.put_down(edits.hold(last, Grip(rows), np.zeros(len(rows)), y[rows] + 1)),
        lambda last: edits.set_cell(last, 7, 1, 0.25),
    ):
        summed.clear()
        documents.append(change(documents[-1]))
        prepared(analyse(documents[-1]))
        # One block may be read, to see that X is still continuous.
        assert sum(count > len(rows) for count in summed) <= 1


def test_erasing_the_noise_from_every_block_leaves_a_perfect_line():
    random = np.random.default_rng(0)
    x = random.integers(0, 1000, 200_000).astype(float)
    y, noisy = 2 * x + 1, np.arange(0, len(x), 1000)
    y[noisy] += 1e9 * random.normal(size=len(noisy))
    document = from_arrays(x, y)
    prepared(analyse(document))
    cleaned = analyse(edits.set_state(document, noisy, RowState.ERASED))
    assert fit_line(cleaned, "qlse") == ("Q[Y|X] = 1 + 2 X", "0", "1")
    assert cleaned.extent.tolist() == [[0, 1], [999, 1999]]


@given(
    low=st.sampled_from([0, -3.7, 0.1, 1.7e9, -1e15, 1e-200]),
    width=st.sampled_from([0.9, 1, 64, 1e-3, 1e140]),
    count=st.integers(1, 1000),
)
def test_many_values_at_once_fall_in_the_bins_that_their_edges_say(low, width, count):
    bins = Bins(low, max(low + width, np.nextafter(low, np.inf)), count)
    edges = bins.edge(np.arange(-60, count + 61))
    x = np.concatenate([edges, *(np.nextafter(edges, side) for side in (-np.inf, np.inf)), [-1e150, 1e150]])
    x = np.tile(np.append(x, bins.centre(np.arange(count))), 2)
    expected = (x[:, None] >= edges[1:-1]).sum(axis=1) - 60
    assert bins.index(x).tolist() == np.where(x == bins.high, count - 1, expected).tolist()


@pytest.mark.parametrize("far", [1e9, 1e15])
def test_erasing_a_far_group_leaves_none_of_its_rounding_in_the_others(far):
    random = np.random.default_rng(1)
    x = np.repeat(random.integers(0, 5, 72_000), 2).astype(float)
    y = x + np.repeat(random.random(72_000), 2) * np.tile([1, -1], 72_000)
    rows = np.flatnonzero(np.repeat(random.random(72_000) < 0.07, 2))
    expected = np.delete((y - x) ** 2, rows).mean()
    x[rows], y[rows] = 9, far + random.normal(size=len(rows))
    prepared(analyse(document := from_arrays(x, y)))
    cleaned = analyse(edits.set_state(document, rows, RowState.ERASED))
    assert float(cleaned.require("mmse").mse) == pytest.approx(expected, rel=1e-13)
    assert cleaned.coincide("llse", "mmse")
