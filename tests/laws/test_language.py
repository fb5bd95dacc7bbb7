import contextlib
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lse_gui.errors import InputError, Undefined
from lse_gui.laws import REFERENCE, ModelError, Parameter, TotalError, function_of, parse
from lse_gui.laws.coefficients import coefficients_of

X = "X ~ Normal(0, 1)\n"


def test_variables_and_parameters():
    model = parse("lambda = 2\nb = -1/4 # why\nc = b + 1\nX ~ Poisson(lambda)\nY = 0*X + c\nd = 1e-3")
    assert model.variables == ("X", "Y")
    assert model.parameters == (Parameter("lambda", 2, 1), Parameter("b", -0.25, 2), Parameter("d", 0.001, 6))


def test_what_people_type_is_tolerated():
    text = "\ufeffα = −2\r\n(X, Z) ∼ Table(  # (\r\n (1, 0, .5),\r\n (3, 0, 1/2),\r\n)\r\nY = α×X² + (X ≤ 1)"
    assert parse(text).law(("X",), ("Y",)).atoms().y[:, 0].tolist() == [-1, -18]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-X^2", -9),
        ("2^-1 + 2**3^2", 512.5),
        ("1 - X - 1", -3),
        ("12/X/2", 2),
        ("1 < X < 2", 0),
        ("(X == 3) + (X != 3)*5", 1),
        ("min(5, X, 4) + max(X, 1)", 6),
        ("floor(-X/2) + sign(-X) + abs(-X)", 0),
        ("exp(log(X)) + sqrt(X + 1) + cos(pi) + sin(0)", 4),
        ("(X < 0)*log(-X)", 0),
        ("ceil(X/2) + 10*ceil(X) + 100*ceil(-X/2)", -68),
        ("round(X/2) + 10*round(X/7) + 100*round(-X/2)", -98),
        ("7", 7),
    ],
)
def test_formulas(text, value):
    assert function_of(text, ["X"])(np.full(2, 3.0)) == pytest.approx([value, value])


def test_a_typed_polynomial_is_read_exactly():
    assert coefficients_of("(x - 0.1)*(X + 1/3)", ["X", "x"], 2).tolist() == [F(-1, 30), F(7, 30), 1]
    assert coefficients_of("0", ["X"], 2).tolist() == [0]
    assert [coefficients_of(text, ["X"], 2) for text in ("X^3", "1/X", "2^X", "abs(X)")] == [None] * 4


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "no random variable"),
        (X + "Y = 2X", 2, "2*X"),
        (X + "Y = x + 1", 2, "Did you mean X?"),
        (X + "Y = ln(X)", 2, "Did you mean log?"),
        (X + "Y = X(1 + X)", 2, "X*(...)"),
        (X + "\nY = (X + 1\nZ = 2", 3, "never closed"),
        (X + "X = 1", 2, "defined twice"),
        (X + "Y = sqrt(X)", 2, "does not always have a value"),
        (X + "Y = X + Normal(0, 1)", 2, "line of its own"),
        (X + "Y ~ Normal(0, X)", 2, "sd cannot be negative"),
        (X + "Y = __import__(1)", 2, "no function called"),
        (X + "Y = X.real", 2, "not expected"),
        (X + "Y = 1 if X > 0.5 else 0", 2, "worth 1 or 0"),
        (X + "Y = if(X > 0, 1, 0)", 2, "worth 1 or 0"),
        (X + "Y = X > 0 and X < 1", 2, "multiply the comparisons"),
        (X + "Y = X % 2", 2, "a - b*floor(a/b)"),
        (X + "Y = mod(X, 2)", 2, "a - b*floor(a/b)"),
        (X + "Y|X ~ Normal(X, 1)", 2, "Leave out the condition"),
        ("X, Y ~ Uniform(0, 1)", 1, "its own line"),
        ("X ~ Uniform{1, 2}", 1, "Choice("),
        ("X ~ Density(exp(-X), (0, inf))", 1, "a wide range"),
        ("X ~ Density(exp(X), (-∞, 0))", 1, "a wide range"),
        ("X ~ normal(0, 1)", 1, "Did you mean Normal?"),
        ("X ~ Normal(0)", 1, "Normal(mean, sd)"),
        ("X ~ Binomial(2.5, 0.5)", 1, "n must be a whole number"),
        ("X ~ Bernoulli(1.5)", 1, "between 0 and 1"),
        ("X ~ Uniform(2, 1)", 1, "a cannot be greater than b"),
        ("a = 0,5", 1, "decimals with a point"),
        ("a = 1/0", 1, "divides by zero"),
        ("a = 9^9^9^9", 1, "too large"),
        ("a = 1e999999999", 1, "too large"),
        ("a = " + "(" * 999 + "1" + ")" * 999, 1, "nested too deeply"),
        (X + "Y = X" + " + X" * 9999, 2, "too long"),
        ("(X, Y) ~ Table(\n(0, 0, 2),\n(1, 1, -1))", 3, "cannot be negative"),
        ("(X, Y) ~ Table((0, 1))", 1, "(X, Y, probability)"),
        ("(X, Y) ~ Gaussian((0, 0), ((1, 2), (2, 1)))", 1, "not positive semi-definite"),
        ("(X, Y) ~ Moments((0, 0), ((0, 1), (1, 1)))", 1, "not positive semi-definite"),
        ("(X, Y) ~ Gaussian((0, 0), ((1, 0), (0.5, 1)))", 1, "symmetric"),
        ("(X, Y) ~ Region((0, 0), (1, 1), (1, 0), (0, 1))", 1, "edges of this Region cross"),
        ("(X, Y) ~ Region((0, 0), (1, 1), (2, 2))", 1, "no area"),
        ("(X, Y) ~ Density(X - Y, (0, 1), (0, 1))", 1, "negative"),
        ("(X, Y) ~ Density(X > 2, (0, 1), (0, 1))", 1, "zero"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_mistake_is_named_on_its_line(text, line, words):
    with pytest.raises(ModelError) as raised:
        parse(text)
    assert raised.value.line == line
    assert words in raised.value.reason


def test_a_wrong_total_is_carried():
    with pytest.raises(TotalError) as raised:
        parse("(X, Y) ~ Table((0, 0, 1/2), (1, 1, 1/3))")
    assert raised.value.total == F(5, 6)


def test_an_unknown_variable_is_named():
    with pytest.raises(InputError, match="no variable Q"):
        parse(X).law(("X",), ("Q",))


def test_parsing_does_not_import_scipy():
    script = "import sys, lse_gui.laws as l; l.parse('X ~ Gamma(2, 1)'); assert 'scipy' not in sys.modules"
    subprocess.run([sys.executable, "-c", script], check=True)


WORDS = [entry.name for entry in REFERENCE] + [*"XYa()(),,~=+-*/^<#\n 012", "1e300", "0.5", "=="]
formulas = st.recursive(
    st.sampled_from(["X", "X", "0", "1", "-2", "1/3", "pi", "1e200"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from([*"+-*/^<,", "=="]), inner)
        | st.builds(
            "{}({})".format, st.sampled_from([e.name for e in REFERENCE if e.kind == "function"]), inner
        )
    ),
    max_leaves=4,
)
laws = st.builds(
    "{} ~ {}({})".format,
    st.sampled_from(["Y", "Y", "(Y, Z)"]),
    st.sampled_from([entry.name for entry in REFERENCE if "law" in entry.kind]),
    st.lists(formulas, min_size=1, max_size=3).map(", ".join),
)


@settings(max_examples=300)
@given(st.text(max_size=20) | st.lists(st.sampled_from(WORDS), max_size=20).map("".join))
def test_any_text_is_a_model_or_a_mistake(text):
    for whole in (text, X + "Y = " + text, "(X, Y) ~ " + text):
        with contextlib.suppress(ModelError):
            assert parse(whole).variables


@settings(max_examples=150)
@given(
    st.sampled_from(["Uniform(0, 1)", "Poisson(1)", "Choice(1, 2)"]), laws | formulas.map("Y = X + {}".format)
)
def test_any_model_has_an_answer_or_a_reason(first, second):
    with contextlib.suppress(ModelError, Undefined):
        law = parse(f"X ~ {first}\n{second}").law(("Y",), ("X",), quick=True)
        assert np.isfinite([*law.picture().x_range, *law.picture().y_range]).all()
        assert law.conditional_mean().mse[0] >= 0
        assert np.isfinite(law.gram(2).error)


def test_an_edge_may_not_cross_an_upright_one():
    with pytest.raises(ModelError, match="cross"):
        parse("(X, Y) ~ Region((6, 2), (0, 0), (4, 0), (4, 4))")
