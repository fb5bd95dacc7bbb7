"""Numerical integration against closed forms: the answers, and the honesty of their error estimates."""

from math import e, log, pi, sqrt

import numpy as np
import pytest

from lse_gui.errors import Undefined
from lse_gui.laws import parse

A, B, C, U = (f"{name} ~ Uniform(0, 1);" for name in "ABCY")
N = "Y ~ Normal(0, 1);"

# The model, some values of X, E[Y|X] there, and the mean squared error.
KNOWN = {
    "jump": ("X ~ Normal(0, 1); Z ~ Normal(1, 1); Y = sign(X)*Z", [-1e-6, 1e-6], [-1, 1], 1),
    "corner": (U + A + "X = 2*Y + A", [0.5, 1, 1.5, 2.5], [0.125, 0.25, 0.5, 0.875], 1 / 64),
    "two roots": (N + "X = Y^2", [0.1, 2], [0, 0], 1),
    "no formula for the root": (U + "X = Y + Y^3", [0.625, 2], [0.5, 1], 0),
    "circle": ("T ~ Uniform(0, 2*pi); X = cos(T); Y = abs(sin(T))", [-0.6, 0], [0.8, 1], 0),
    "maximum": (U + A + "X = max(Y, A)", [0.2, 0.8], [0.15, 0.6], 5 / 96),
    "extremes": (A + B + C + "X = min(A, B, C); Y = max(A, B, C)", [0.1, 0.7], [0.7, 0.9], 1 / 30),
    "clipped": (N + "X = max(Y, 0)", [0, 1], [-sqrt(2 / pi), 1], 1 / 2 - 1 / pi),
    "erased": (N + "K ~ Bernoulli(1/3); X = K*Y", [0, 1], [0, 1], 2 / 3),
    "one bit": (N + "Z ~ Normal(0, 1); X = Y + Z > 0", [0, 1], [-(pi**-0.5), pi**-0.5], 1 - 1 / pi),
    "rounded": ("Y ~ Exponential(1); X = floor(Y)", [3], [4 - 1 / (e - 1)], 1 - e / (e - 1) ** 2),
    "narrow noise": ("Y ~ Choice(-1, 1); X ~ Normal(Y, 0.001)", [-1, 0.999], [-1, 1], 0),
    "heavy tail": ("Y ~ Exponential(1); X ~ Exponential(Y)", [1, 49], [1, 0.04], 2 / 3),
    "heavy scatter": ("X ~ Gamma(3/2, 3/2); Y ~ Normal(0, 1/sqrt(X))", [0.01, 1], [0, 0], 3),
    "endless counts": (U + "X ~ Geometric(Y)", [1, 5], [2 / 3, 2 / 7], 10 / 3 - pi**2 / 3),
    "infinite prior density": ("Y ~ Beta(1/2, 1/2); X ~ Binomial(10, Y)", [0, 5], [1 / 22, 1 / 2], 1 / 88),
    "thinning": ("Y ~ Poisson(10); X ~ Binomial(Y, 0.3)", [0, 12], [7, 19], 7),
    "random shape": ("Y ~ Geometric(0.2); X ~ Gamma(Y, 2)", [2, 10], [4.2, 17], 4),
    "two-sided": ("Y ~ Laplace(0, 1); Z ~ Laplace(0, 1); X = Y + Z", [-3, 1], [-1.5, 0.5], 1),
    "disc": ("(X, Y) ~ Density(X^2 + Y^2 <= 1, (-1, 1), (-1, 1))", [0, 0.99], [0, 0], 1 / 4),
    "guarded formula": ("(X, Y) ~ Density((Y < X)*sqrt(X - Y), (0, 1), (0, 1))", [0.5], [0.2], 4 / 105),
    "peak in a box": (
        "(X, Y) ~ Density(exp(-(X^2 - X*Y + Y^2)*2/3), (-10, 10), (-10, 10))",
        [3],
        [1.5],
        3 / 4,
    ),
    "notched": (
        "(X, Y) ~ Region((0,0), (1,0), (1,3), (0,3), (0,2), (1/2,2), (1/2,1), (0,1))",
        [0.2],
        [1.5],
        53 / 60,
    ),
}


@pytest.mark.parametrize(("text", "x", "means", "mse"), KNOWN.values(), ids=KNOWN)
def test_conditional_mean(estimate, text, x, means, mse):
    fit = estimate(text).conditional
    assert fit(np.array(x, float)[:, None])[:, 0] == pytest.approx(means, abs=1e-7)
    assert abs(float(fit.mse) - mse) <= fit.uncertainty * float(fit.variances[0])
    assert fit.uncertainty < 1e-4


@pytest.mark.parametrize("name", ["jump", "corner", "maximum", "clipped", "endless counts", "disc"])
def test_quick_answers_are_close(estimate, name):
    text, x, means, mse = KNOWN[name]
    fit = estimate(text, quick=True).conditional
    assert fit(np.array(x, float)[:, None])[:, 0] == pytest.approx(means, abs=1e-3)
    assert float(fit.mse) == pytest.approx(mse, rel=1e-2)


POISSONS = "Y ~ Poisson(20); A ~ Poisson(30); B ~ Poisson(50);"
READINGS = "Y ~ Gamma(2, 1); A ~ Poisson(Y); B ~ Poisson(Y); C ~ Poisson(Y);"


def geometrics(p):
    return "".join(f"{name} ~ Geometric({p});" for name in "YAB")


@pytest.mark.parametrize(
    ("text", "x", "means", "mse"),
    [
        (POISSONS + "X = Y + A + B", [50, 140, 150], [10, 28, 30], 16),
        (POISSONS + "X = (B + (A + Y))/10", [14, 15], [28, 30], 16),
        (geometrics("1/6") + "X = Y + A + B", [3, 45, 150], [1, 15, 50], 20),
        (geometrics("1/20") + "X = Y + A + B", [3, 150], [1, 50], 760 / 3),
        (READINGS + "X = A + B + C", [0, 10, 30], [0.5, 3, 8], 1 / 2),
        (POISSONS + "C ~ Binomial(Y, 1/2); X = A + B + C", [45, 135], [15, 25], 20 - 10 / 9),
        (POISSONS.replace("Y", "C") + "X = A + B + C; Y ~ Normal(C + A, 2)", [60, 150], [30, 75], 29),
    ],
)
def test_sums_of_endless_counts(estimate, text, x, means, mse):
    fit, at = estimate(text).conditional, np.array(x, float)[:, None]
    assert fit(at)[:, 0] == pytest.approx(means, abs=1e-6)
    assert float(fit.mse) == pytest.approx(mse, rel=1e-7)
    assert fit.means.errors_at(at).max() < 1e-5


def test_several_readings_of_one_rate(estimate):
    fit = estimate(READINGS, x="A B C").conditional
    at = np.array([[1, 2, 3], [10, 8, 9], [0, 0, 8], [0.5, 1, 1], [-1, 0, 0]])
    assert fit(at)[:, 0] == pytest.approx([2, 7.25, 2.5, np.nan, np.nan], abs=1e-9, nan_ok=True)
    assert abs(float(fit.mse) - 1 / 2) <= 2 * fit.uncertainty < 2e-3


def test_a_rough_mean_owns_up_to_its_error_at_each_value(estimate):
    fit, at = estimate(POISSONS + "X = Y + A + B", quick=True).conditional, np.arange(60.0, 150)[:, None]
    off = np.nan_to_num(np.abs(fit(at) - at / 5)[:, 0]) / sqrt(20)
    assert off.max() > fit.uncertainty
    assert (off <= fit.means.errors_at(at)).all()


def test_long_lists_of_points_agree_with_short_ones(estimate):
    fit = estimate("Y ~ Choice(-1, 1); X ~ Normal(Y, 1)").conditional
    for count, tolerance in ((50, 1e-12), (5000, 1e-3)):
        x = np.linspace(-4, 4, count)[:, None]
        assert fit(x) == pytest.approx(np.tanh(x), abs=tolerance)


def test_many_draws_go_to_a_lattice(estimate):
    names = [f"A{i}" for i in range(6)]
    fit = estimate(
        "".join(f"{n} ~ Exponential(1);" for n in names) + f"X = {'+'.join(names)}", y="A0"
    ).conditional
    assert fit(np.array([[3.0], [9]]))[:, 0] == pytest.approx([0.5, 1.5], abs=1e-2)
    assert abs(float(fit.mse) - 5 / 6) <= fit.uncertainty < 0.02


@pytest.mark.parametrize(
    ("text", "mean", "square"),
    [
        ("X ~ Normal(0, 1); Y = exp(X)", sqrt(e), e**2),
        ("X ~ Uniform(1, 2); Y = 1/X", log(2), 1 / 2),
        ("X ~ Uniform(0, 1); Y = log(X)", -1, 2),
        ("X ~ Uniform(0, 1); Y = (1 - X)^(-1/4)", 4 / 3, 2),
        ("X ~ Uniform(0, 1); Y = X^100000", 1 / 100001, 1 / 200001),
        ("X ~ Poisson(2); Y = 2^X", e**2, e**6),
        ("X ~ Poisson(10); Y = exp(X)", e ** (10 * (e - 1)), e ** (10 * (e * e - 1))),
        ("X ~ Geometric(1/2); Y = 1.4^X", 7 / 3, 49),
        ("N ~ Poisson(1); X ~ Poisson(N); Y = abs(X)", 1, 3),
        ("X ~ Uniform(0, 1); Y = (1 - X)^(-0.3)", 1 / 0.7, 1 / 0.4),
        ("X ~ Uniform(0, 1); Y = X^(-0.45)", 1 / 0.55, 1 / 0.1),
        ("X ~ Choice(1, 2); Y = sqrt(X)", (1 + sqrt(2)) / 2, 3 / 2),
    ],
)
def test_inner_products_are_within_their_stated_error(estimate, text, mean, square):
    gram = estimate(text).source.gram(2)
    variance = square - mean**2
    assert 0 < gram.error < 1e-4
    assert abs(float(gram.products[0, -1]) - mean) <= gram.error * sqrt(variance)
    assert abs(float(gram.products[-1, -1] - gram.products[0, -1] ** 2) - variance) <= gram.error * variance


@pytest.mark.parametrize(
    ("text", "degree", "named"),
    [
        (U + "X ~ Geometric(Y)", 1, "X²"),
        (U + "X ~ Geometric(1 - Y)", 1, "X²"),
        ("Y ~ Gamma(3, 1); X ~ Exponential(Y)", 2, "X⁴"),
        ("Y ~ Exponential(3); X = exp(Y)", 2, "X⁴"),
        ("X ~ Normal(0, 1); Z ~ Normal(1, 1); Y = X/Z", 0, "Y²"),
        ("X ~ Uniform(0, 1); Y = 1/sqrt(X)", 0, "Y²"),
        ("X ~ Geometric(1/2); Y = 2^X", 0, "Y²"),
        ("X ~ Geometric(1/2); Y = 1.42^X", 0, "Y²"),
        ("X ~ Geometric(1/2); Y = sqrt(2^X)", 0, "Y²"),
    ],
)
def test_a_moment_that_does_not_exist_is_named(estimate, text, degree, named):
    law = estimate(text).source
    with pytest.raises(Undefined, match=rf"E\[{named}\] is infinite"):
        law.gram(degree)
    if degree:
        assert law.gram(degree - 1).products[0, 0] == 1


def test_values_too_rare_to_list_still_count_in_the_error(estimate):
    fit = estimate("X ~ Geometric(1/2); Z ~ Choice(0, 2); Y = Z*1.4^X").conditional
    assert float(fit.mse) == pytest.approx(49, rel=1e-6)


@pytest.mark.parametrize(
    ("law", "line", "mse"),
    [
        ("(X, Y) ~ Density(exp(-(X^2 - X*Y + Y^2)), (-50, 50), (-50, 50))", [0, 0.5], 0.5),
        ("(X, Y) ~ Density(exp(-(X^2 - X*Y + Y^2)), (-1e5, 1e5), (-1e4, 1e5))", [0, 0.5], 0.5),
        ("(X, Y) ~ Density(exp(-X^2/2 - (Y - X)^2/2), (-50, 50), (-50, 50))", [0, 1], 1),
        ("(X, Y) ~ Density(exp(-(X - 3)^2/2 - abs(Y - X - 70)), (-90, 200), (0, 500))", [70, 1], 2),
        ("(X, Y) ~ Density(exp(-X - Y)*(X < Y), (0, 1e4), (0, 1e4))", [1, 1], 1),
        ("(X, Y) ~ Density(1/(1 + X^2 + Y^2)^4, (-1000, 1000), (-1000, 1000))", [0, 0], 1 / 4),
        ("X ~ Density(exp(-X^2), (-900, 900)); Y ~ Normal(2*X, 1)", [0, 2], 1),
    ],
)
def test_the_mass_is_found_in_a_wide_box(estimate, law, line, mse):
    found, x = estimate(law), np.array([[1.0], [2]])
    for fit in (found.polynomial(1), found.conditional):
        assert fit(x) == pytest.approx(line[0] + line[1] * x, abs=1e-6)
        assert float(fit.mse) == pytest.approx(mse, rel=1e-6)


def test_samples_from_a_wide_box_have_its_law():
    drawn = parse("(X, Y) ~ Density(exp(-X^2/2 - (Y - X)^2/2), (-500, 500), (-500, 500))").sample(20_000, 1)
    assert np.cov(drawn["X"], drawn["Y"]) == pytest.approx(np.array([[1, 1], [1, 2]]), abs=0.06)


def test_a_peaked_polynomial_density_stays_exact(estimate):
    assert estimate("(X, Y) ~ Density(X^40*Y, (0, 1), (0, 1))").polynomial(1).exact


def test_a_density_with_no_finite_integral_is_named(estimate):
    with pytest.raises(Undefined, match="cannot be normalised"):
        estimate("(X, Y) ~ Density(1/X, (0, 1), (0, 1))").source.gram(1)


def test_two_values_leave_nothing_for_a_square(estimate):
    found = estimate(N + "X = sign(Y)")
    assert found.polynomial(2).redundant == ((2,),)
    assert found.source.conditional_mean().grouping == "values"


@pytest.mark.parametrize(
    "signal", ["Uniform(-1, 2)", "Normal(1, 2)", "Exponential(2)", "Poisson(2)", "Choice(0, 1, 5)"]
)
@pytest.mark.parametrize("noise", ["Uniform(0, 1)", "Laplace(0, 1)", "Bernoulli(1/3)"])
@pytest.mark.parametrize("formula", ["abs(Y) + Z", "max(Y, Z)", "Y^2 - Z", "Y > Z"])
def test_each_estimator_is_no_worse_than_the_last(estimate, signal, noise, formula):
    found = estimate(f"Y ~ {signal}; Z ~ {noise}; X = {formula}")
    fits = [found.polynomial(0), found.polynomial(1), found.polynomial(2), found.conditional]
    slack = sum(fit.uncertainty for fit in fits) * float(fits[0].mse)
    assert (np.diff([float(fit.mse) for fit in fits]) <= slack).all()
    x, y, weights = found.source.nodes()
    assert weights @ np.nan_to_num(y - found.conditional(x))[:, 0] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    "text",
    [
        "X ~ Uniform(0, 1); Y = (X/3 + 1e-200)^390",
        "X ~ Poisson(1e9); Y ~ Binomial(X, 1/2)",
        "Y ~ DiscreteUniform(1, 10^9); X ~ DiscreteUniform(1, Y)",
        U + A + "X = floor(250*Y*A) + A",
    ],
)
def test_huge_models_still_get_an_answer(estimate, text):
    found = estimate(text, quick=True)
    assert 0 <= found.conditional.mse <= found.conditional.variances[0]
