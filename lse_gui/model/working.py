"""The working behind the fits, as a textbook would set it out."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from gmpy2 import mpq

from lse_gui.arrays import Rationals
from lse_gui.errors import Undefined
from lse_gui.estimation.estimates import ConditionalFit, PolynomialFit
from lse_gui.estimation.exact import Rational, rationals, typed
from lse_gui.estimation.groups import GroupMeans
from lse_gui.model.analysis import Analysis
from lse_gui.model.formula import Formula, Grid, Over, Writer
from lse_gui.model.innovations import innovations, letters
from lse_gui.model.numbers import cell_text, subscript, superscript

_MOST_COLUMNS, _MOST_VARIABLES = 10, 8
_FAR_MEANS = 100
# At an end of its range, a conditional mean is a limit taken from this near.
_LIMIT_ERROR = 1e-9


class Section(NamedTuple):
    title: str
    lines: list[Formula]
    role: str = "ink"


def working(analysis: Analysis) -> Iterator[Section]:
    """In the first convention's letters: pass the text through `analysis.say`."""
    vector = analysis.document.is_vector or len(analysis.variables.y) > 1
    parts: tuple[Callable[[Analysis, Writer], Section], ...] = (
        (_matrices, _vector_llse, _trace, _one_at_a_time) if vector else (_moments, _llse, _qlse)
    )
    if analysis.document.draft is not None:
        yield Section("Out of date", ["This is for the last model with no mistake."], "warning")
    # A fit that is switched off may be the answer that a class is asked for.
    parts = (
        parts
        if "llse" in analysis.shown
        else tuple(part for part in parts if part in (_moments, _matrices, _qlse))
    )
    for part in (*parts, _conditional_means, _orthogonality):
        with suppress(Undefined):
            yield part(analysis, Writer.of(analysis))


def _polynomial(analysis: Analysis, key: str) -> PolynomialFit:
    fit = analysis.require(key)  # type: ignore[arg-type]
    assert isinstance(fit, PolynomialFit)
    return fit


def _moments(analysis: Analysis, write: Writer) -> Section:
    if not (moments := analysis.moments):
        raise Undefined
    products, means = write.clean(moments.gram.products), [moments.clean_mean(i) for i in (0, 1)]
    mean_x, mean_y = (write.along(moments.sd(i)).result(means[i]) for i in (0, 1))

    def centred(name: str, i: int, j: int) -> Formula:
        first, second, result = "XY"[i], "XY"[j], write.result(moments.clean_covariance(i, j), stacked=False)
        relation = write.relation(products[i + 1, j + 1], means[i], means[j])
        if "≈" in relation and abs(means[i] * means[j]) > _FAR_MEANS * moments.sd(i) * moments.sd(j):
            # The rounded raw moments would cancel, and not give the result.
            rule = f"({first} − E[{first}])" + ("²" if i == j else f"({second} − E[{second}])")
            return [f"{name} = E[{rule}]", result]
        rule = f"E[{first}²] − E[{first}]²" if i == j else "E[XY] − E[X] E[Y]"
        taken = [write.factor(means[i]), *(["²"] if i == j else ["·", write.factor(means[j])])]
        return [f"{name} = {rule}", relation, write.inline(products[i + 1, j + 1]), " − ", taken, result]

    lines: list[Formula] = [
        ["E[X]", mean_x, ",    E[Y]", mean_y],
        centred("var(X)", 0, 0),
        centred("var(Y)", 1, 1),
        centred("cov(X, Y)", 0, 1),
    ]
    return Section(
        "Moments"
        + (", dividing by the number of rows" if analysis.sampled and not analysis.variables.weights else ""),
        lines,
    )


def _llse(analysis: Analysis, write: Writer) -> Section:
    fit, moments = _polynomial(analysis, "llse"), analysis.estimates.moments
    (mean_x, mean_y), (var_x, var_y) = map(moments.clean_mean, (0, 1)), moments.covariance.diagonal()
    covariance, along_x, along_y = (
        moments.clean_covariance(0, 1),
        *(write.along(moments.sd(i)) for i in (0, 1)),
    )
    if not var_x:
        return Section(
            "LLSE",
            [
                ["var(X) = 0,  so  L[Y|X] = E[Y]", along_y.result(mean_y)],
                ["MSE = var(Y)", write.result(var_y)],
            ],
            "llse",
        )
    relation = write.relation(mean_x, mean_y, var_x, covariance)
    shifted = ["(X ", "− " if mean_x >= 0 else "+ ", along_x.value(abs(mean_x)), ")"]
    lines: list[Formula] = [
        ["L[Y|X] = E[Y] + ", Over("cov(X, Y)", "var(X)"), " (X − E[X])"],
        [
            relation,
            along_y.value(mean_y),
            " + ",
            Over(write.inline(covariance), write.inline(var_x)),
            " ",
            shifted,
            write.polynomial(fit),
        ],
        ["MSE = var(Y) − ", Over("cov(X, Y)²", "var(X)"), write.error(fit)],
    ]
    return Section("LLSE", lines, "llse")


def _qlse(analysis: Analysis, write: Writer) -> Section:
    if "qlse" not in analysis.shown:
        raise Undefined
    fit, write = _polynomial(analysis, "qlse"), Writer.of(analysis, 2)
    products = write.clean(analysis.estimates.gram(2).products)
    names = [["1", "E[X]", "E[X²]"], ["E[X]", "E[X²]", "E[X³]"], ["E[X²]", "E[X³]", "E[X⁴]"]]
    unknowns = Grid([["a"], ["b"], ["c"]])
    lines: list[Formula] = [
        [Grid(names), unknowns, " = ", Grid([["E[Y]"], ["E[XY]"], ["E[X²Y]"]])],
        [
            write.matrix(products[:3, :3]),
            unknowns,
            write.relation(*products[:3].flat),
            write.matrix(products[:3, 3:]),
        ],
        ["Q[Y|X] = a + bX + cX²", write.polynomial(fit)],
        ["MSE = E[Y²] − E[Y Q[Y|X]]", write.error(fit)],
    ]
    return Section("QLSE: the normal equations", lines, "qlse")


def _conditional_means(analysis: Analysis, write: Writer) -> Section:
    fit = analysis.fits.get("mmse")
    if not isinstance(fit, ConditionalFit):
        raise Undefined
    write, symbol = write._replace(exact=fit.exact, uncertainty=fit.uncertainty), analysis.symbol("mmse")
    lines: list[Formula] = []
    if (same := analysis.polynomial_like_mmse) and not analysis.document.is_vector:
        exact, polynomial = Writer.of(analysis, analysis.degree_of(same) or 1), _polynomial(analysis, same)
        why = ",  to within the integration error" * (not fit.exact)
        return Section(
            "MMSE",
            [
                [f"E[Y|X] = {analysis.symbol(same)}", why],
                ["E[Y|X]", exact.polynomial(polynomial)],
                ["MSE", exact.error(polynomial)],
            ],
            "mmse",
        )
    if rows := _table_of_means(analysis, fit, write):
        lines.append(Grid(rows, brackets=False))
    elif analysis.document.is_vector:
        lines.append("E[Y|X] = L[Y|X],  as the variables are jointly Gaussian")
    lines.append([f"MSE = E[Y²] − E[{symbol}²]", write.error(fit)])
    return Section("MMSE: the conditional means", lines, "mmse")


def _table_of_means(analysis: Analysis, fit: ConditionalFit, write: Writer) -> list[list[Formula]]:
    target, first, heading = analysis.variables.shown_y, slice(_MOST_COLUMNS), "x"
    chances: list[Rational] = []
    along_x = write.along(analysis.moments.sd(0) if analysis.moments else 0)
    spread = analysis.estimates.target_moments.sd(target)
    if isinstance(groups := fit.means, GroupMeans):
        weights, axes = groups.sums.powers[:, 0], [*map(analysis.document.axis, analysis.variables.x)]
        chances, means = (
            groups.rational(weights[first] / weights.sum()).tolist(),
            groups.rational(groups.sums.means[first, target]),
        )
        places: list[Formula] = [
            ", ".join(map(cell_text, key, axes)) for key in groups.sums.keys[first].tolist()
        ]
        if analysis.bins:
            heading, places = "bin from", [along_x.decimal(edge) for edge in typed(groups.spans()[0][first])]
        count = len(weights)
    elif table := analysis.law.mean_table():
        chances, means, count = table.probabilities[first].tolist(), table.means[first, target], len(table.x)
        places = [
            write.value(x[0]) if len(x) == 1 else ", ".join(map(write.inline, x)) for x in table.x[first]
        ]
    elif analysis.document.is_vector or analysis.extent is None:
        return []
    else:
        x = analysis.x_values()
        count, x = (
            max(len(x), _MOST_COLUMNS + 1),
            x[first] if len(x) else write.round_points(*analysis.extent[:, 0]),
        )
        values = fit(x[:, None])[:, target]
        known = ~np.isnan(values)
        places, means, write = (
            [along_x.decimal(v) for v in typed(x[known])],
            rationals(values[known]),
            write._replace(exact=False, uncertainty=max(write.uncertainty, _LIMIT_ERROR)),
        )
    rows: list[list[Formula]] = [
        [heading, *places],
        ["P(X = x)" if heading == "x" else "probability", *map(write.value, chances)],
    ]
    rows = [
        *rows[: 2 if chances else 1],
        [
            "E[Y | X = x]" if heading == "x" else "mean of Y",
            *(write.along(spread).value(write.dusted(mean)) for mean in means),
        ],
    ]
    return [[*row, "…"] if count > _MOST_COLUMNS else row for row in rows]


def _orthogonality(analysis: Analysis, write: Writer) -> Section:
    geometry, count = analysis.geometry, len(analysis.variables.x)
    if not analysis.moments or not analysis.fits:
        raise Undefined
    if count > 1:
        against = {f"X{subscript(i + 1)}": geometry.x(i) for i in range(min(count, _MOST_VARIABLES))}
    else:
        top = min(2, max(analysis.degree_of(key) or 1 for key in analysis.fits))
        against = {
            "X" + (superscript(k) if k > 1 else ""): geometry.space.generator(k) for k in range(1, top + 1)
        }
    rows: list[list[Formula]] = [["estimate", "E[error]", *(f"E[error·{name}]" for name in against)]]
    for key, fit in analysis.fits.items():
        error, cell = geometry.y - geometry.vector(fit), write._replace(exact=fit.exact and write.exact)
        rows.append(
            [
                analysis.symbol(key),
                *(cell.value(geometry.product(error, v)) for v in (geometry.one, *against.values())),
            ]
        )
    return Section("Orthogonality", [Grid(rows, brackets=False)])


def _matrices(analysis: Analysis, write: Writer) -> Section:
    if not (moments := analysis.moments):
        raise Undefined
    x, y = slice(len(analysis.variables.x)), slice(len(analysis.variables.x), None)
    count = len(moments.means)
    covariance = np.array(
        [[moments.clean_covariance(i, j) for j in range(count)] for i in range(count)], object
    )
    means = np.array([[moments.clean_mean(i) for i in range(count)]], object)
    lines: list[Formula] = [
        ["Σ_{X}", write.equals_matrix(covariance[x, x])],
        ["Σ_{YX}", write.equals_matrix(covariance[y, x]), ",   Σ_{Y}", write.equals_matrix(covariance[y, y])],
        [
            "E[X]ᵀ",
            write.equals_matrix(means[:, x]),
            ",   E[Y]ᵀ",
            write.equals_matrix(means[:, y]),
        ],
    ]
    return Section("Means and covariances", lines)


def _vector_llse(analysis: Analysis, write: Writer) -> Section:
    fit = _polynomial(analysis, "llse")
    coefficients = np.array([_clean_coefficients(analysis, fit, i) for i in range(len(fit.polynomials))])
    rule = "B Σ_{X} = Σ_{YX},  with Σ_{X} singular:  B" if fit.redundant else "B = Σ_{YX} Σ_{X}⁻¹"
    lines: list[Formula] = [
        "L[Y|X] = a + BX",
        [rule, write.equals_matrix(coefficients[:, 1:])],
        ["a = E[Y] − B E[X]", write.equals_matrix(coefficients[:, :1])],
    ]
    return Section("LLSE", lines, "llse")


def _clean_coefficients(analysis: Analysis, fit: PolynomialFit, target: int) -> Rationals:
    """With zeros for the terms that move the estimate by no more than dust."""
    polynomial, moments = fit.polynomials[target], analysis.estimates.moments
    noise = analysis.estimates.dust(target) + fit.uncertainty * analysis.estimates.target_moments.sd(target)
    sizes = [1.0, *map(moments.sd, range(len(analysis.variables.x)))]
    return np.array(
        [c * int(abs(c) * size > noise) for c, size in zip(polynomial.coefficients, sizes, strict=True)],
        object,
    )


def _clean_errors(analysis: Analysis, fit: PolynomialFit, write: Writer) -> Rationals:
    noises = [analysis.estimates.dust(i) ** 2 + fit.uncertainty * v for i, v in enumerate(fit.variances)]
    real = fit.errors > noises
    return np.where(np.outer(real, real), write.clean(fit.error_products), mpq(0))


def _trace(analysis: Analysis, write: Writer) -> Section:
    fit, count = _polynomial(analysis, "llse"), len(analysis.variables.x)
    covariance = analysis.estimates.moments.covariance
    slopes = np.array([polynomial.coefficients[1:] for polynomial in fit.polynomials])
    by_formula = np.trace(covariance[count:, count:] - slopes @ covariance[:count, count:])
    # The same error from its definition, as a quadratic form in the raw products.
    errors = np.hstack([-np.array([p.coefficients for p in fit.polynomials]), np.eye(len(slopes), dtype=int)])
    direct = np.trace(errors @ analysis.estimates.gram(1).products @ errors.T)
    lines: list[Formula] = [
        ["cov(error) = Σ_{Y} − B Σ_{XY}", write.equals_matrix(_clean_errors(analysis, fit, write))],
        ["tr(Σ_{Y} − B Σ_{XY})", write.result(write.dusted(by_formula, square=True))],
        ["E[‖Y − a − BX‖²]", write.result(write.dusted(direct, square=True))],
    ]
    return Section("The error, two ways", lines, "llse")


def _one_at_a_time(analysis: Analysis, write: Writer) -> Section:
    rows: list[list[Formula]] = [["given", "var(innovation)", "adds", "MSE"]]
    left = analysis.variance
    for i, step in enumerate(innovations(analysis)[: 2 * _MOST_VARIABLES]):
        left -= step.gain
        rows.append(
            [
                letters(i + 1),
                *map(write.inline, (step.news.dot(step.news), step.gain, write.dusted(left, square=True))),
            ]
        )
    return Section("One observation at a time", [Grid(rows, brackets=False)])
