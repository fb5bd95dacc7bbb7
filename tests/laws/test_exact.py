"""Answers that must be exact, against plain fractions and closed forms."""

import math
from collections import defaultdict
from fractions import Fraction as F
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lse_gui.errors import Undefined

small = st.integers(-4, 4)


@given(st.lists(st.tuples(small, small, st.integers(1, 5)), min_size=1, max_size=8))
def test_a_table_is_its_own_sums(estimate, entries):
    total = sum(weight for *_, weight in entries)
    rows = [(F(x, 10), F(y, 3), F(weight, total)) for x, y, weight in entries]
    law = estimate(f"(X, Y) ~ Table({', '.join(f'({x}, {y}, {p})' for x, y, p in rows)})").source
    terms = [lambda x, y: 1, lambda x, y: x, lambda x, y: x * x, lambda x, y: y]
    expected = [[sum(p * u(x, y) * v(x, y) for x, y, p in rows) for v in terms] for u in terms]
    assert law.gram(2).exact
    assert law.gram(2).products.tolist() == expected
    chance, mass = defaultdict(F), defaultdict(F)
    for x, y, p in rows:
        chance[x] += p
        mass[x] += p * y
    table = law.mean_table()
    assert list(zip(table.x[:, 0], table.probabilities, table.means[:, 0], strict=True)) == [
        (x, chance[x], mass[x] / chance[x]) for x in sorted(chance)
    ]
    assert law.conditional_mean().mse[0] == sum(p * (y - mass[x] / chance[x]) ** 2 for x, y, p in rows)


@pytest.mark.parametrize(
    ("law", "mean", "variance", "third_central"),
    [
        ("Normal(1, sqrt(2))", 1, 2, 0),
        ("Uniform(1, 4)", F(5, 2), F(3, 4), 0),
        ("Exponential(2)", F(1, 2), F(1, 4), F(1, 4)),
        ("Laplace(1, 3)", 1, 18, 0),
        ("Beta(1, 2)", F(1, 3), F(1, 18), F(1, 135)),
        ("Gamma(3/2, 2)", F(3, 4), F(3, 8), F(3, 8)),
        ("Bernoulli(0.1)", F(1, 10), F(9, 100), F(9, 125)),
        ("Binomial(10^9, 1/4)", F(10**9, 4), F(3 * 10**9, 16), F(3 * 10**9, 32)),
        ("Poisson(2.5)", F(5, 2), F(5, 2), F(5, 2)),
        ("Geometric(1/3)", 3, 6, 30),
        ("DiscreteUniform(-2, 10^12)", F(10**12 - 2, 2), F((10**12 + 3) ** 2 - 1, 12), 0),
        ("Choice(0, 0, 3)", 1, 2, 2),
    ],
)
def test_moments_of_each_law(estimate, law, mean, variance, third_central):
    gram = estimate(f"Y ~ {law}; X = Y - {mean}").source.gram(2)
    assert gram.exact
    assert gram.products[1, :3].tolist() == [0, variance, third_central]


def test_hierarchies_are_exact(estimate):
    coin = estimate("Y ~ Beta(2, 3); X ~ Binomial(7, Y)").polynomial(3)
    assert coin.exact
    assert list(coin.polynomials[0].coefficients) == [F(2, 12), F(1, 12), 0, 0]
    gram = estimate("Y ~ Gamma(3, 2); X ~ Exponential(Y)").source.gram(1)
    assert gram.products[1].tolist() == [1, 4, 1]


@given(st.lists(st.tuples(small, small), min_size=3, max_size=7, unique=True))
def test_a_polygon_has_the_moments_of_the_shoelace_formula(estimate, points):
    # Sorting by angle about a point inside gives a simple polygon, often not a convex one.
    around = {math.atan2(y - 0.13, x - 0.29): (x, y) for x, y in [*points, (5, 5), (-5, 5), (0, -5)]}
    corners = [around[angle] for angle in sorted(around)]
    edges = [(a, b, c, d, a * d - b * c) for (a, b), (c, d) in pairwise([*corners, corners[0]])]
    area = F(sum(cross for *_, cross in edges), 2)
    gram = estimate(f"(X, Y) ~ Region{tuple(corners)}").source.gram(1)
    assert gram.exact
    assert gram.products[0, 2] * 6 * area == sum((b + d) * w for _, b, _, d, w in edges)
    assert gram.products[1, 1] * 12 * area == sum((a * a + a * c + c * c) * w for a, _, c, _, w in edges)
    assert gram.products[1, 2] * 24 * area == sum(
        (a * d + 2 * a * b + 2 * c * d + c * b) * w for a, b, c, d, w in edges
    )


@given(st.lists(st.tuples(small, small, small), min_size=4, max_size=4))
def test_linear_normal_models_have_the_line_as_conditional_mean(estimate, rows):
    lines = [f"{name} = {a}*A + {b}*B + {c}*C + 1" for name, (a, b, c) in zip("PQRY", rows, strict=True)]
    found = estimate(
        f"A ~ Normal(0, 1); B ~ Normal(A, sqrt(2)); C ~ Normal(1, 3); {';'.join(lines)}", "P Q R"
    )
    x = (np.array(rows[:3]) @ [0.5, -1, 2] + 1)[None]
    assert found.conditional.exact
    assert found.conditional.mse == found.polynomial(1).mse == found.polynomial(2).mse
    assert found.conditional(x) == pytest.approx(found.polynomial(1)(x), abs=1e-9)


def test_observations_that_contradict_each_other_have_no_conditional_mean(estimate):
    fit = estimate("Y ~ Normal(0, 1); A ~ Normal(Y, 1); B = 2*A", "A B").conditional
    np.testing.assert_equal(fit(np.array([[1.0, 2], [1, 3]])), [[0.5], [np.nan]])


def test_many_dice_are_summed_without_listing_every_throw(estimate):
    dice = [f"D{i}" for i in range(15)]
    text = "".join(f"{die} ~ DiscreteUniform(1, 6);" for die in dice) + f"X = {'+'.join(dice)}"
    table = estimate(text, y="D0").source.mean_table()
    assert table.means[:, 0].tolist() == [F(total, 15) for total in range(15, 91)]


def test_decimals_are_exact_when_values_are_compared(estimate):
    law = estimate("A ~ Choice(0.1, 0.3); Y ~ Choice(0.2, 0); X = A + Y").source
    assert law.x_values().tolist() == [0.1, 0.3, 0.5]
    assert law.conditional_mean()(np.array([[0.1 + 0.2]])) == pytest.approx(0.1)


def test_an_irrational_answer_is_not_called_exact(estimate):
    fit = estimate("X ~ Uniform(0, pi); Y = X^2").polynomial(1)
    assert not fit.exact
    assert float(fit.polynomials[0].coefficients[1]) == pytest.approx(math.pi, rel=1e-15)


def test_several_observations_need_to_be_discrete_or_gaussian(estimate):
    assert estimate("A ~ Bernoulli(1/3); B ~ Bernoulli(1/2); Y = A*B", "A B").conditional.mse == 0
    coins = estimate("Y ~ Uniform(0, 1); A ~ Bernoulli(Y); B ~ Bernoulli(Y)", "A B").conditional
    assert coins(np.array([[0.0, 0], [1, 0], [1, 1]]))[:, 0] == pytest.approx([1 / 4, 1 / 2, 3 / 4])
    with pytest.raises(Undefined, match="discrete or jointly Gaussian"):
        estimate("Y ~ Uniform(0, 1); A ~ Normal(Y, 1); B ~ Normal(Y, 1)", "A B").source.conditional_mean()
