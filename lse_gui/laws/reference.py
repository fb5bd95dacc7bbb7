"""The words of the language, for the reference, the highlighter and the messages."""

from dataclasses import dataclass
from typing import Literal

from lse_gui.laws.named import NAMED_LAWS


@dataclass(frozen=True)
class Entry:
    name: str
    kind: Literal["law", "joint law", "function", "constant"]
    signature: str
    description: str


_JOINT_LAWS = {
    "Table": ("(x, y, probability), ...", "A list of outcomes, whose probabilities sum to 1."),
    "Region": ("(x, y), (x, y), (x, y), ...", "Uniform on the polygon with these corners, convex or not."),
    "Density": ("formula, (x0, x1), (y0, y1)", "Proportional to the formula on a box."),
    "Gaussian": ("(means), ((covariance), (rows))", "Jointly normal, for any number of variables."),
    "Moments": ("(means), ((covariance), (rows))", "Means and covariances alone: enough for the LLSE."),
}
_FUNCTIONS = {
    "min": ("a, b, ...", "The least of the values."),
    "max": ("a, b, ...", "The greatest of the values."),
    "abs": ("x", "The absolute value."),
    "sqrt": ("x", "The square root."),
    "exp": ("x", "e to the power x."),
    "log": ("x", "The natural logarithm."),
    "sin": ("x", "The sine, of radians."),
    "cos": ("x", "The cosine, of radians."),
    "floor": ("x", "The greatest whole number not above x."),
    "ceil": ("x", "The least whole number not below x."),
    "round": ("x", "The nearest whole number. A half goes up."),
    "sign": ("x", "−1, 0 or 1."),
}
REFERENCE = (
    *(Entry(name, "law", f"{name}({law.arguments})", law.description) for name, law in NAMED_LAWS.items()),
    *(Entry(name, "joint law", f"{name}({takes})", text) for name, (takes, text) in _JOINT_LAWS.items()),
    *(Entry(name, "function", f"{name}({takes})", text) for name, (takes, text) in _FUNCTIONS.items()),
    Entry("pi", "constant", "pi", "3.14159..."),
)
ENTRIES = {entry.name: entry for entry in REFERENCE}
