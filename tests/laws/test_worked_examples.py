"""The examples that a first course works by hand."""

from fractions import Fraction as F

import numpy as np
import pytest

from lse_gui.errors import Undefined


def line(estimates, degree=1):
    fit = estimates.polynomial(degree)
    assert fit.exact
    return list(fit.polynomials[0].coefficients), fit.mse


def at(fit, *xs):
    return fit(np.array(xs, float).reshape(len(xs), -1))[:, 0]


def test_uncorrelated_is_not_independent(estimate):
    found = estimate("(X, Y) ~ Table((-1, 0, 1/3), (0, 1, 1/3), (1, 0, 1/3))")
    assert line(found) == ([F(1, 3), 0], F(2, 9))
    assert list(at(found.conditional, -1, 0, 1)) == [0, 1, 0]
    assert found.conditional.mse == 0


@pytest.mark.parametrize("noise", ["Normal(0, sqrt(3))", "Uniform(-3, 3)"])
@pytest.mark.parametrize("alpha", [F(2), F(-1, 3)])
def test_noisy_channel_shrinks_by_the_signal_to_noise_ratio(estimate, alpha, noise):
    ratio = alpha**2 * 4 / 3
    found = estimate(f"alpha = {alpha}; Y ~ Normal(0, 2); Z ~ {noise}; X = alpha*Y + Z")
    assert line(found) == ([0, 1 / alpha / (1 + 1 / ratio)], 4 / (1 + ratio))


@pytest.mark.parametrize(("alpha", "beta"), [(1, 1), (1, 2), (-3, 5)])
def test_line_through_a_parabola(estimate, alpha, beta):
    found = estimate(f"X ~ Uniform(0, 1); Y = {alpha}*X + {beta}*X^2")
    assert line(found) == ([F(-beta, 6), alpha + beta], F(beta**2, 180))
    assert line(found, 2) == ([0, alpha, beta], 0)
    assert found.conditional.exact
    assert found.conditional.mse == 0


def test_second_moments_give_the_line_and_nothing_more(estimate):
    found = estimate("(Y, Z) ~ Moments((0, 0), ((1, 0), (0, 1/4))); X = Y + Z")
    assert line(found) == ([0, 1 / (1 + F(1, 4))], F(1, 5))
    for question in (lambda: found.polynomial(2), lambda: found.conditional, found.source.nodes):
        with pytest.raises(Undefined, match="only means and covariances"):
            question()


def test_uniform_on_a_region_gives_the_midpoint_of_each_slice(estimate):
    found = estimate("(X, Y) ~ Region((0, 0), (1, 0), (2, 1), (2, 2))")
    assert at(found.conditional, 0, 0.5, 1, 1.5, 2) == pytest.approx([0, 0.25, 0.5, 1, 1.5], abs=1e-9)
    assert float(found.conditional.mse) == pytest.approx(5 / 72, abs=1e-12)
    assert np.isnan(at(found.conditional, -0.1, 2.1)).all()


def test_known_values_factor_out(estimate):
    found = estimate("X ~ Uniform(0, 1); W ~ Uniform(0, 1); Y = (W + 2*X)^2")
    x = np.linspace(0, 1, 5)
    assert at(found.conditional, *x) == pytest.approx(1 / 3 + 2 * x + 4 * x**2, abs=1e-14)
    assert line(found, 2) == ([F(1, 3), 2, 4], found.conditional.mse)


@pytest.mark.parametrize("law", ["Exponential(1)", "Uniform(0, 2)", "DiscreteUniform(0, 5)", "Poisson(1)"])
def test_each_of_three_alike_is_a_third_of_their_sum(estimate, law):
    found = estimate(f"Y ~ {law}; A ~ {law}; B ~ {law}; X = Y + A + B")
    assert line(found)[0] == [0, F(1, 3)]
    assert at(found.conditional, 1, 3, 5) == pytest.approx([1 / 3, 1, 5 / 3], abs=1e-6)


def test_the_square_of_three_points_has_a_flat_line(estimate):
    found = estimate("X ~ Choice(-1, 0, 1); Y = X^2")
    assert line(found) == ([F(2, 3), 0], F(2, 9))
    assert list(at(found.conditional, -1, 0, 1)) == [1, 0, 1]


def test_for_gaussians_the_conditional_mean_is_the_line(estimate):
    found = estimate("(X, Y) ~ Gaussian((4, 1), ((2, 1), (1, 2.5)))")
    assert line(found) == ([-1, F(1, 2)], 2)
    assert line(found, 10) == ([-1, F(1, 2), *[0] * 9], 2)
    assert (found.conditional.exact, found.conditional.mse) == (True, 2)
    assert list(at(found.conditional, 2, 7)) == [0, 2.5]


def test_vectors_follow_the_matrix_formula(estimate):
    means, covariance = np.arange(4), np.array([[4, 1, 2, 0], [1, 3, 1, 1], [2, 1, 5, 2], [0, 1, 2, 6]])
    found = estimate(f"(A, B, C, D) ~ Gaussian({means.tolist()}, {covariance.tolist()})", "A B", "C D")
    gain = covariance[2:, :2] @ np.linalg.inv(covariance[:2, :2])
    x = np.array([[1.0, -2.0]])
    for fit in (found.polynomial(1), found.polynomial(2), found.conditional):
        assert fit(x) == pytest.approx(means[2:] + (x - means[:2]) @ gain.T)
        assert float(fit.mse) == pytest.approx(np.trace(covariance[2:, 2:] - gain @ covariance[:2, 2:]))
