"""Samples, nodes, pictures and slices."""

import numpy as np
import pytest

from lse_gui.errors import InputError, Undefined
from lse_gui.laws import parse


def centres(limits, cells):
    return limits[0] + (limits[1] - limits[0]) * (np.arange(cells) + 0.5) / cells


@pytest.mark.parametrize(
    "text",
    [
        "X ~ Beta(2, 3); Y ~ Binomial(5, X)",
        "X ~ Gamma(2, 3); Y ~ Poisson(X)",
        "X ~ Geometric(0.3); Y ~ DiscreteUniform(-1, X)",
        "X ~ Exponential(2); Y ~ Laplace(X, 2)",
        "X ~ Poisson(500); Y ~ Binomial(X, 0.4)",
        "(X, Y) ~ Table((0, 1, 0.2), (3, 2, 0.8))",
        "(X, Y) ~ Gaussian((1, 2), ((2, -1), (-1, 1)))",
        "(X, Y) ~ Region((0, 0), (4, 0), (1, 1), (0, 3))",
        "(X, Y) ~ Density(X*Y*(Y <= X), (0, 1), (0, 1))",
    ],
)
def test_samples_and_nodes_agree_with_the_moments(estimate, text):
    law, count = estimate(text).source, 20_000
    expected = law.gram(1).products.astype(float)
    samples = parse(text.replace(";", "\n")).sample(count, 1)
    terms = np.array([np.ones(count), samples["X"], samples["Y"]])
    products = terms[:, None] * terms
    assert (np.abs(products.mean(axis=2) - expected) <= 5 * products.std(axis=2) / count**0.5 + 1e-12).all()
    x, y, weights = law.nodes()
    terms = np.column_stack([np.ones(len(x)), x, y])
    assert (terms.T * weights) @ terms == pytest.approx(expected, rel=1e-3)


def test_a_seed_repeats_its_samples():
    model = parse("X ~ Normal(0, 1)\nY = 2*X")
    first, again, other = (model.sample(5, seed) for seed in (1, 1, 2))
    assert first["Y"].tolist() == (2 * again["X"]).tolist() != other["Y"].tolist()


def test_moments_have_a_frame_but_no_samples():
    model = parse("(X, Y) ~ Moments((10, 0), ((4, 0), (0, 1)))")
    picture = model.law(("X",), ("Y",)).picture()
    assert picture.x_range == pytest.approx((4, 16), abs=1)
    assert (picture.density, len(picture.atoms)) == (None, 0)
    with pytest.raises(InputError, match="no law to sample"):
        model.sample(1, 0)


@pytest.mark.parametrize(("quick", "tolerance"), [(False, 0.005), (True, 0.02)])
def test_the_picture_is_the_density(estimate, quick, tolerance):
    picture = estimate("X ~ Normal(0, 1); Y ~ Normal(X, 1)", quick=quick).source.picture()
    x, y = (
        centres(picture.x_range, len(picture.density))[:, None],
        centres(picture.y_range, len(picture.density)),
    )
    assert np.abs(picture.density - np.exp(-(x**2 + (y - x) ** 2) / 2) / (2 * np.pi)).max() < tolerance


def test_atoms_and_density_share_a_picture(estimate):
    picture = estimate("X ~ Bernoulli(1/4); Z ~ Uniform(0, 1); Y = X*Z").source.picture()
    assert picture.atoms == pytest.approx(np.array([[0, 0, 0.75]]))
    area = np.ptp(picture.x_range) * np.ptp(picture.y_range)
    assert picture.density.mean() * area == pytest.approx(0.25, abs=1e-3)


def test_values_of_a_discrete_observation(estimate):
    assert estimate("Y ~ Uniform(0, 1); X ~ Binomial(3, Y)").source.x_values().tolist() == [0, 1, 2, 3]
    endless = estimate("Y ~ Uniform(0, 1); X ~ Geometric(Y)").source.x_values()
    assert endless.tolist() == list(range(1, len(endless) + 1))
    assert estimate("Y ~ Normal(0, 1); X = max(Y, 0)").source.x_values() is None


def test_a_slice_of_a_coin_is_its_posterior(estimate):
    law = estimate("Y ~ Uniform(0, 1); X ~ Binomial(4, Y)").source
    found = law.slice(2)
    assert found.density == pytest.approx(30 * np.clip(found.y * (1 - found.y), 0, 1) ** 2, abs=0.01)
    with pytest.raises(Undefined, match="cannot take the value"):
        law.slice(2.5)


@pytest.mark.parametrize(
    ("text", "x", "atoms"),
    [
        ("Y ~ Choice(-1, 1); X ~ Normal(Y, 1)", np.log(3) / 2, [[-1, 0.25], [1, 0.75]]),
        ("Y ~ Normal(0, 1); X = Y^2", 4, [[-2, 0.5], [2, 0.5]]),
        ("Y ~ Uniform(0, 1); Z ~ Uniform(0, 1); X = max(Y, Z)", 0.4, [[0.4, 0.5]]),
        ("(X, Y) ~ Table((0, 1, 1/8), (0, 2, 3/8), (1, 1, 1/2))", 0, [[1, 0.25], [2, 0.75]]),
    ],
)
def test_atoms_of_a_slice(estimate, text, x, atoms):
    found = estimate(text).source.slice(x)
    assert found.atoms == pytest.approx(np.array(atoms), abs=1e-3)
    assert found.atoms[:, 1].sum() + np.trapezoid(found.density, found.y) == pytest.approx(1, abs=1e-2)
