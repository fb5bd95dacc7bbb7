"""What to draw of the law of one observation and one target, as plain data."""

from dataclasses import dataclass, field

import numpy as np

from lse_gui.arrays import Floats, Mask
from lse_gui.estimation.groups import distinct_rows
from lse_gui.laws.means import snapped
from lse_gui.laws.rules import quantiles

Range = tuple[float, float]

_MOST_ATOMS = 20_000
# Atoms this much less likely than the likeliest are not worth framing or drawing.
_FAINT = 1e-4
_SLICE_CELLS = 120


@dataclass(frozen=True, eq=False)
class Picture:
    x_range: Range
    y_range: Range
    # Rows of (x, y, probability).
    atoms: Floats = field(default_factory=lambda: np.empty((0, 3)))
    # The density of all that is not atoms, indexed [x, y], on equal cells that fill the two ranges.
    # Probability along a line or curve shows as a ridge about two cells wide.
    density: Floats | None = None


@dataclass(frozen=True, eq=False)
class Slice:
    """The law of Y given X = x. The atoms' probabilities and the density's area come to about 1."""

    # Rows of (y, probability).
    atoms: Floats
    # The density at evenly spaced y. Both are empty if there are only atoms.
    y: Floats
    density: Floats


def frame(values: Floats, weights: Floats) -> Range:
    """A range that holds nearly all the probability. A heavy tail is cut off rather than dwarf the rest."""
    step = max(1, len(values) // 4000) | 1 if np.ptp(weights) == 0 else 1
    levels = np.array([0, 0.002, 0.05, 0.95, 0.998, 1])
    least, low, inner_low, inner_high, high, greatest = quantiles(values[::step], weights[::step], levels)
    bulk = inner_high - inner_low
    if bulk > 0:
        low, high = max(low, inner_low - 1.5 * bulk), min(high, inner_high + 1.5 * bulk)
    near = 0.1 * (high - low)
    return padded(least if least > low - near else low, greatest if greatest < high + near else high)


def padded(low: float, high: float) -> Range:
    margin = 0.04 * (high - low) or max(1.0, abs(low) / 100)
    return float(low - margin), float(high + margin)


def atoms_among(outputs: Floats, weights: Floats) -> Floats:
    """Rows of (values..., probability), with equal outcomes merged."""
    if not len(outputs):
        return np.empty((0, outputs.shape[1] + 1))
    codes = np.zeros(len(outputs))
    for column in snapped(outputs).T:
        values, where = distinct_rows(column[:, None])
        codes = codes * len(values) + where
    keys, group = distinct_rows(codes[:, None])
    atoms = np.empty((len(keys), outputs.shape[1] + 1))
    atoms[group, :-1], atoms[:, -1] = outputs, np.bincount(group, weights)
    return atoms


def picture_of(
    outputs: Floats, weights: Floats, atoms: Floats, spread: Mask, cells: int, whole: bool
) -> Picture:
    """From evenly spread outcomes, of which `spread` are not atoms. `whole` frames even unlikely atoms."""
    if whole and len(atoms) <= 200:
        return Picture(
            padded(atoms[:, 0].min(), atoms[:, 0].max()), padded(atoms[:, 1].min(), atoms[:, 1].max()), atoms
        )
    ranges = [frame(column, weights) for column in outputs.T]
    atoms = atoms[atoms[:, 2] >= _FAINT * atoms[:, 2].max(initial=0)]
    atoms = atoms[
        np.all([(low <= v) & (v <= high) for v, (low, high) in zip(atoms.T, ranges, strict=False)], axis=0)
    ]
    if len(atoms) > _MOST_ATOMS:
        atoms, spread = atoms[:0], np.ones_like(spread)
    density = _density(outputs[spread], weights[spread], ranges, cells) if spread.any() else None
    return Picture(ranges[0], ranges[1], atoms, density)


def slice_of(y: Floats, weights: Floats, listed: bool) -> Slice:
    """From a list of atoms, or else from evenly spread outcomes, among which an atom's value recurs."""
    weights = weights / weights.sum()
    _, group, repeats = np.unique(snapped(y), return_inverse=True, return_counts=True)
    recurs = repeats[group] > 4
    atomic = recurs | listed | (weights[recurs].sum() > 0.99)
    atoms = atoms_among(y[atomic, None], weights[atomic])
    atoms = atoms[atoms[:, 1] >= _FAINT * atoms[:, 1].max(initial=0)]
    if weights[~atomic].sum() < _FAINT:
        return Slice(atoms, np.empty(0), np.empty(0))
    low, high = frame(y[~atomic], weights[~atomic])
    centres = low + (high - low) * (np.arange(_SLICE_CELLS) + 0.5) / _SLICE_CELLS
    density = _density(y[~atomic, None], weights[~atomic], [(low, high)], _SLICE_CELLS)
    # The blur would round off the ends of the support, so what it does to a level law there is undone.
    first, last = max(low, y[~atomic].min()), min(high, y[~atomic].max())
    level = np.linspace(first, last, 4000)[:, None]
    kept = _density(level, np.full(len(level), (last - first) / len(level)), [(low, high)], _SLICE_CELLS)
    inside = (first <= centres) & (centres <= last)
    return Slice(
        atoms, centres, np.where(inside, density / np.maximum(kept, 0.4), 0) if inside.sum() > 8 else density
    )


def _density(outputs: Floats, weights: Floats, ranges: list[Range], cells: int) -> Floats:
    """A histogram, counted on half cells and then blurred, which hides the pattern of the points."""
    size, index = 2 * cells + 2, np.zeros(len(outputs), np.intp)
    for column, (low, high) in zip(outputs.T, ranges, strict=True):
        place = np.clip((column - low) * (2 * cells / (high - low)) + 1, 0, size - 1)
        index = index * size + place.astype(np.intp)
    grid = np.bincount(index, weights, size ** len(ranges)).reshape((size,) * len(ranges))
    offsets = (np.arange(size) - 1.5 - 2 * np.arange(cells)[:, None]) / 2
    blur = np.exp(-0.5 * (offsets / 0.8) ** 2) * (np.abs(offsets) < 2.5)
    blur[:, [0, -1]] = 0
    blur /= blur[:, size // 2].sum()
    for low, high in ranges:
        grid = np.tensordot(grid, blur, (0, 1)) * (cells / (high - low))
    return grid.astype(float)
