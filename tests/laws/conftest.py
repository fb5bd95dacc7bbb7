import pytest

from lse_gui.estimation.estimates import Estimates
from lse_gui.laws import parse


@pytest.fixture(scope="session")
def estimate():
    """The estimates of a model whose lines are separated by semicolons. `.source` is its law."""

    def estimates(text, x="X", y="Y", quick=False):
        x, y = tuple(x.split()), tuple(y.split())
        return Estimates(parse(text.replace(";", "\n")).law(x, y, quick), len(x), len(y))

    return estimates
