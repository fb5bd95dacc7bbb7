"""Which rows count: filters, text as X, weights, and the account of those left out."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lse_gui.errors import Undefined
from lse_gui.files.opening import Request, open_source
from lse_gui.model.analysis import analyse
from lse_gui.model.from_arrays import from_arrays
from lse_gui.model.numbering import Numbering
from lse_gui.model.remarks import rows_left_out, rows_summary
from lse_gui.model.table import BLOCK_ROWS, RowState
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


@settings(max_examples=20)
@given(st.integers(0, 10**6), st.sampled_from([0, 0.5, 0.9999]), st.booleans())
def test_lines_skip_the_erased_rows(seed, share, whole_block):
    random, rows = np.random.default_rng(seed), np.arange(3 * BLOCK_ROWS + 5)
    gone = (random.random(len(rows)) < share) | (whole_block & (rows // BLOCK_ROWS == 1))
    table = from_arrays(rows, rows).table.with_state(rows[gone], RowState.ERASED)
    numbering, kept = Numbering(table), rows[~gone]
    lines = np.flatnonzero(random.random(len(kept)) < 0.3)
    assert numbering.count == len(kept)
    assert numbering.rows_at(np.append(lines, len(kept))).tolist() == kept[lines].tolist()
    assert numbering.lines_of(kept[lines]).tolist() == lines.tolist()
    assert [numbering.row_at(line) for line in lines[::999].tolist()] == kept[lines[::999]].tolist()
