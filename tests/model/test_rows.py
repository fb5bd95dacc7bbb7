"""Which rows count: filters, text as X, weights, and the account of those left out."""

from fractions import Fraction

import numpy as np
import pytest

from lse_gui.errors import Undefined
from lse_gui.files.opening import Request, open_source
from lse_gui.model.analysis import analyse
from lse_gui.model.remarks import rows_left_out, rows_summary
from tests.truth import exact

BIRDS = "kind,wing,mass,share\ntern,1,2,1/2\ngull,2,9,1/4\ntern,3,6,1/4\ngull,NA,7,0\ntern,5,10,0\n"


def birds(**request):
    return open_source(BIRDS, Request(**request)).document


def test_a_text_column_filters_the_rows_and_every_other_is_accounted_for():
    analysis = analyse(birds().with_variables(filter_column="kind", filter_labels=("tern",)))
    assert analysis.require("llse").polynomials[0].coefficients.tolist() == [0, 2]
    assert rows_summary(analysis) == "3 of 5 rows used (2 filtered out)"
    assert list(rows_left_out(analysis)) == ["Line 3: filtered out", "Line 5: filtered out"]


def test_text_as_x_has_group_means_and_no_line():
    document = birds(x=("kind",), y=("mass",))
    analysis, labels = analyse(document), document.x_axis.labels
    means = analysis.require("mmse")(np.arange(2.0)[:, None])[:, 0]
    assert dict(zip(labels, means.tolist(), strict=True)) == {"tern": 6, "gull": 8}
    with pytest.raises(Undefined, match="Text has no powers"):
        analysis.require("llse")


def test_weights_are_exact_fractions_and_a_zero_leaves_its_row_out():
    analysis = analyse(birds(weights="share"))
    assert exact(analysis.moments.means[1]) == Fraction(19, 4)
    assert list(rows_left_out(analysis)) == ["Line 5: no wing", "Line 6: zero weight"]
