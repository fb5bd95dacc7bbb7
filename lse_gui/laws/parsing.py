"""From statements to a model, checking each line as it comes."""

from typing import Any

import numpy as np

from lse_gui.arrays import Floats
from lse_gui.errors import InputError
from lse_gui.estimation.exact import Rational
from lse_gui.laws import families, joint
from lse_gui.laws.draws import Draw, draws_behind
from lse_gui.laws.expression import NO_NUMBER, ZERO, Expr, Number
from lse_gui.laws.focusing import focused
from lse_gui.laws.formulas import Scope, check_argument_count, constants, formula, items, suggestion
from lse_gui.laws.model import Model, Parameter
from lse_gui.laws.named import NAMED_LAWS
from lse_gui.laws.operations import quietly
from lse_gui.laws.reference import ENTRIES, REFERENCE
from lse_gui.laws.syntax import ModelError, Statement, Term, statements
from lse_gui.laws.system import columns, draw_into

_TRIALS = 4096
_MOST_STATEMENTS = 300


class TotalError(ModelError):
    """A table whose probabilities do not sum to 1."""

    def __init__(self, total: Rational, line: int) -> None:
        shown = total if total.denominator < 10**6 else f"{float(total):.15g}"
        super().__init__(f"The probabilities sum to {shown}, not 1.", line)
        self.total = total


@quietly
def parse(text: str) -> Model:
    """Raises `ModelError` at the first mistake."""
    builder = _Builder()
    for count, statement in enumerate(statements(text)):
        try:
            if count >= _MOST_STATEMENTS:
                raise InputError(f"A model can have at most {_MOST_STATEMENTS} statements.")
            builder.add(statement)
        except ModelError:
            raise
        except InputError as error:
            raise ModelError(str(error), statement.line) from None
    if not builder.variables:
        raise ModelError("There is no random variable yet. Add a line such as X ~ Normal(0, 1).", 1)
    return Model(builder.variables, tuple(builder.weights), tuple(builder.parameters))


def is_plain_number(term: Term) -> bool:
    """Whether it is written like 2, −0.5 or 1/3."""
    if term.kind == "operator" and term.text == "/" and term.parts[1].kind == "number":
        term = term.parts[0]
    if term.kind == "operator" and term.parts[0].text in ("-1", "+1"):
        term = term.parts[1]
    return term.kind == "number"


def table_rows(statement: Statement, scope: Scope) -> list[list[Number]]:
    complaint = f"Each row of this Table is written ({', '.join(statement.names)}, probability)."
    return [constants(row, scope, len(statement.names) + 1, complaint) for row in statement.term.parts]


def region_corners(statement: Statement, scope: Scope) -> list[list[Number]]:
    if len(statement.names) != 2:
        raise ModelError("A Region is the law of two variables: (X, Y) ~ Region(...).", statement.line)
    return [constants(corner, scope, 2, "Each corner is written (x, y).") for corner in statement.term.parts]


def _mentions(term: Term) -> set[str]:
    names, waiting = set(), [term]
    while waiting:
        term = waiting.pop()
        waiting += term.parts
        if term.kind == "name":
            names.add(term.text)
    return names


class _Builder:
    def __init__(self) -> None:
        self.scope: Scope = {}
        self.variables: Scope = {}
        self.weights: list[Expr] = []
        self.parameters: list[Parameter] = []
        # A fixed set of trial outcomes, on which conditions that involve random variables are tested.
        self._trials: dict[Expr, Any] = {}
        self._generator = np.random.default_rng(0)

    def add(self, statement: Statement) -> None:
        names, term = statement.names, statement.term
        for i, name in enumerate(names):
            if name in self.scope or name in names[:i]:
                raise InputError(f"{name} is defined twice.")
        if statement.random:
            values = self._law(statement)
        elif len(names) > 1:
            raise InputError("Define one name a line with =, or give several a joint law with ~.")
        else:
            values = [formula(term, self.scope)]
        for name, value in zip(names, values, strict=True):
            if value is NO_NUMBER:
                raise InputError(f"{name} is too large to compute.")
            if not np.isfinite(self._tried(value)).all():
                raise InputError(
                    f"{name} does not always have a value. Look for a division by zero, "
                    "the root or log of a negative number, or too large a power."
                )
            self.scope[name] = value
            if statement.random or _mentions(term) & self.variables.keys():
                self.variables[name] = value
            elif is_plain_number(term) and isinstance(value, Number):
                self.parameters.append(Parameter(name, value.rounded, statement.line))

    def _tried(self, expression: Expr) -> Floats:
        """Its values on the trials that can happen. Of `Moments` variables nothing is known, so none can."""
        if any(draw.family is families.UNSPECIFIED for draw in draws_behind([expression])):
            return np.empty(0)
        if isinstance(expression, Number):
            return np.array([expression.rounded])
        draw_into(self._trials, [expression, *self.weights], self._generator, _TRIALS)
        table = columns([expression, *self.weights], self._trials, _TRIALS)
        return table[table[:, 1:].all(axis=1), 0]

    def _law(self, statement: Statement) -> list[Expr]:
        call = statement.term
        laws = [entry.name for entry in REFERENCE if entry.kind in ("law", "joint law")]
        if call.kind not in ("call", "name"):
            raise InputError("After ~ comes one law, such as Normal(0, 1). For a formula, use =.")
        if call.text not in laws:
            raise InputError(f"There is no law called {call.text}.{suggestion(call.text, laws)}")
        if not call.parts:
            check_argument_count(call)
        if call.text in NAMED_LAWS:
            if len(statement.names) > 1:
                raise InputError(f"{call.text} is the law of one variable. Give each its own line.")
            return [self._named(call)]
        if call.text == "Table":
            return self._table(statement)
        if call.text == "Region":
            point, weight = joint.region(region_corners(statement, self.scope))
            if weight is NO_NUMBER:
                raise InputError("This Region is too large or too thin to compute with.")
            self.weights.append(weight)
            return point
        return self._density(statement) if call.text == "Density" else self._correlated(statement)

    def _named(self, call: Term) -> Expr:
        check_argument_count(call)
        law = NAMED_LAWS[call.text]
        arguments = [formula(part, self.scope) for part in call.parts]
        for complaint, holds in law.demands(*arguments).items():
            if not np.all(self._tried(holds)):
                sometimes = ", whatever values the variables take" if holds.symbols else ""
                raise InputError(f"In {ENTRIES[call.text].signature}, {complaint}{sometimes}.")
        if not all(np.isfinite(self._tried(argument)).all() for argument in arguments):
            raise InputError(f"An argument of {call.text} does not always have a value.")
        return law.build(*arguments)

    def _table(self, statement: Statement) -> list[Expr]:
        rows = table_rows(statement, self.scope)
        for row, term in zip(rows, statement.term.parts, strict=True):
            if row[-1].value < 0:
                raise ModelError("A probability cannot be negative.", term.line)
        if not joint.is_zero(sum((row[-1] for row in rows), start=ZERO - 1), 1):
            raise TotalError(sum(row[-1].value for row in rows), statement.line)
        return joint.table(rows)

    def _density(self, statement: Statement) -> list[Expr]:
        names, (shape, *sides) = statement.names, statement.term.parts
        complaint = f"Density takes a formula, then a range (from, to) for each of {', '.join(names)}."
        if len(sides) != len(names):
            raise InputError(complaint)
        if random := sorted(_mentions(shape) & self.variables.keys()):
            raise InputError(f"A Density's formula cannot use {random[0]}, a variable from another line.")
        point, origin, draws = [], [], [Draw(families.UNIFORM) for _ in names]
        for name, side, draw in zip(names, sides, draws, strict=True):
            low, high = constants(side, self.scope, 2, complaint)
            if low.value >= high.value:
                raise InputError(f"The range of {name} must run from a smaller number to a larger one.")
            point.append(low + (high - low) * draw)
            origin.append(float(min(max(low.value / (low.value - high.value), 0), 1)))
        weight = formula(shape, self.scope | dict(zip(names, point, strict=True)))
        values = self._tried(weight)
        point, crowded = focused(point, weight, draws, origin)
        if crowded is not weight:
            weight, values = crowded, np.append(values, self._tried(crowded))
        if not np.all(np.isfinite(values) & (values >= 0)):
            raise InputError("The density is negative, or has no value, on part of its box.")
        if not values.any():
            raise InputError("The density is zero on all, or nearly all, of its box.")
        self.weights.append(weight)
        return point

    def _correlated(self, statement: Statement) -> list[Expr]:
        call, size = statement.term, len(statement.names)
        complaint = f"{call.text} takes a list of {size} mean(s), then a {size} by {size} covariance matrix."
        if len(call.parts) != 2:
            raise InputError(complaint)
        means = constants(call.parts[0], self.scope, size, complaint)
        rows = [constants(row, self.scope, size, complaint) for row in items(call.parts[1], size, complaint)]
        return joint.correlated(
            means, rows, families.NORMAL if call.text == "Gaussian" else families.UNSPECIFIED
        )
