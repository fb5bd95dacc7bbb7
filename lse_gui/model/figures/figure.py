"""A figure: vectors placed to scale, with marks only on the angles that are computed to be right."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import mul
from typing import Literal, NamedTuple

import numpy as np

from lse_gui.arrays import Floats, Rationals
from lse_gui.estimation.exact import Rational
from lse_gui.estimation.geometry import Frame, Geometry
from lse_gui.estimation.projection import Vector
from lse_gui.model.analysis import Analysis
from lse_gui.model.equations import digits_for_a_sum, trusted_digits
from lse_gui.model.numbers import number

AXES = np.eye(3)
_LARGEST_COSINE = 0.005


class Point(NamedTuple):
    label: str
    position: Floats
    # An estimator's key, or "target", "observation", "guess" or "neutral". It decides the colour.
    role: str


class Segment(NamedTuple):
    start: Floats
    end: Floats
    kind: Literal["vector", "error", "gap"]
    role: str
    label: str = ""


class RightAngle(NamedTuple):
    corner: Floats
    first: Floats
    second: Floats
    role: str


class Subspace(NamedTuple):
    """A line or a plane through the figure's origin, along one or two orthonormal directions."""

    directions: Floats
    label: str
    role: str


class Framing(NamedTuple):
    """What a figure chose so as to be legible. It is kept through a drag, so that nothing jumps."""

    centred: bool = False
    multiples: tuple[float, ...] = ()
    directions: tuple[Rationals, ...] = ()


class Lever(NamedTuple):
    """A way to move the guess: a step in the figure, and what that adds to its coefficients."""

    step: Floats
    change: Rationals


@dataclass
class Figure:
    points: list[Point] = field(default_factory=list)
    segments: list[Segment] = field(default_factory=list)
    right_angles: list[RightAngle] = field(default_factory=list)
    subspaces: list[Subspace] = field(default_factory=list)
    # One plain sentence on what is shown, or on why there is little to show.
    caption: str = ""
    # Pythagoras in symbols and then in numbers.
    identity: tuple[str, str] | None = None
    checks: list[str] = field(default_factory=list)
    framing: Framing = field(default_factory=Framing)
    levers: list[Lever] = field(default_factory=list)
    # All of it lies in the plane of the first and third axes.
    flat: bool = False

    def describe(self) -> str:
        lengths = [segment.label for segment in self.segments if segment.label]
        named = ", ".join(point.label for point in self.points if point.label)
        parts = [self.caption, named, *lengths, *(self.identity or ()), *self.checks]
        return ". ".join(part.rstrip(".") for part in parts if part) + "."


class Builder:
    """Draws up a figure in the span of at most three vectors, measured from `origin`."""

    def __init__(
        self, analysis: Analysis, origin: Vector, spanning: Sequence[Vector], geometry: Geometry | None = None
    ) -> None:
        self.figure = Figure()
        self.geometry = geometry or analysis.geometry
        self._analysis, self._say, self._origin = analysis, analysis.say, origin
        self._digits = trusted_digits(analysis, analysis.fits_uncertainty)
        self._frame = Frame(self.geometry, spanning)
        self._placed: dict[Vector, Floats] = {}
        self._named: list[Vector] = []

    def place(self, vector: Vector) -> Floats:
        if vector not in self._placed:
            self._placed[vector] = self._frame.place(vector - self._origin)
        return self._placed[vector]

    def point(self, vector: Vector, label: str, role: str) -> None:
        """Adds a point, or its label to a point that it coincides with."""
        points, label = self.figure.points, self._say(label)
        for i, other in enumerate(self._named):
            if self.geometry.is_zero(vector - other):
                if label not in points[i].label.split(" = "):
                    points[i] = Point(f"{points[i].label} = {label}", points[i].position, role)
                return
        self._named.append(vector)
        points.append(Point(label, self.place(vector), role))

    def arrow(self, start: Vector, end: Vector, label: str, role: str) -> None:
        self.segment(start, end, "vector", role)
        self.point(end, label, role)

    def segment(
        self, start: Vector, end: Vector, kind: Literal["vector", "error", "gap"], role: str, name: str = ""
    ) -> None:
        """Adds a segment, labelled with its length if it has a name, in place of any that it would cover."""
        if self.geometry.is_zero(difference := end - start):
            return
        # Without the root's last few bits, an error of exactly 1.2 reads so.
        length = float(f"{difference.length:.14g}")
        label = f"{self._say(name)} {number(length, min(self._digits, 3))}" if name else ""
        new = Segment(self.place(start), self.place(end), kind, role, label)
        self.figure.segments = [
            old for old in self.figure.segments if old.kind != kind or _gap(old, new) > 1e-9 * length
        ] + [new]

    def mark_if_right(self, corner: Vector, first: Vector, second: Vector, role: str) -> None:
        legs = first - corner, second - corner
        if any(map(self.geometry.is_zero, legs)) or not self.geometry.are_orthogonal(*legs):
            return
        mark = RightAngle(self.place(corner), self.place(first), self.place(second), role)
        # Legs that are barely longer than the source's own error pass the test at any angle.
        a, b = (mark.first - mark.corner).tolist(), (mark.second - mark.corner).tolist()
        if abs(sum(map(mul, a, b))) < _LARGEST_COSINE * math.hypot(*a) * math.hypot(*b):
            self.figure.right_angles.append(mark)

    def projection(self, origin: Vector, estimate: Vector, label: str, role: str) -> None:
        """An estimate of Y, its error, and the mark between them."""
        self.arrow(origin, estimate, label, role)
        self.segment(estimate, self.geometry.y, "error", role, "error")
        self.mark_if_right(estimate, origin, self.geometry.y, role)

    def subspace(self, directions: Floats, label: str, role: str) -> None:
        self.figure.subspaces.append(Subspace(np.atleast_2d(directions), self._say(label), role))

    def line_through(self, vector: Vector, label: str, role: str) -> None:
        position = self.place(vector)
        if size := np.abs(position).max():
            self.subspace(position / size / np.linalg.norm(position / size), label, role)

    def pythagoras(self, start: Vector, corner: Vector, end: Vector, names: tuple[str, str, str]) -> None:
        """States |end − start|² = |corner − start|² + |end − corner|², each side computed on its own."""
        sides = end - start, corner - start, end - corner
        squares = [0 if self.geometry.is_zero(side) else side.dot(side) for side in sides]
        digits = digits_for_a_sum(self._analysis, squares[1:], self._digits)
        whole, first, second = (number(square, digits) for square in squares)
        sign = "=" if self.geometry.are_orthogonal(*sides[1:]) else "≠"
        words = self._say(f"{names[0]} {sign} {names[1]} + {names[2]}")
        self.figure.identity = words, f"{whole} {sign} {first} + {second}"

    def check(self, error: Vector, against: Vector, name: str) -> None:
        """States the inner product of an error with a vector in any units."""
        self.figure.checks.append(f"{self._say(name)} = {self.number(self.geometry.product(error, against))}")

    def square(self, vector: Vector) -> str:
        return "0" if self.geometry.is_zero(vector) else self.number(vector.dot(vector))

    def number(self, value: Rational) -> str:
        return number(value, self._digits)


def _gap(one: Segment, other: Segment) -> float:
    return math.dist(one.start.tolist() + one.end.tolist(), other.start.tolist() + other.end.tolist())
