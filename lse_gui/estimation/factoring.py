"""The R of a tall matrix's QR factorisation, by the quickest route that keeps its digits."""

from contextlib import suppress

import numpy as np

from lse_gui.arrays import Floats

# Pieces of this many cells stay in the cache, and are too small for BLAS to spread over threads.
_PIECE = 8000
# Cholesky's method loses the square of the condition number, so it serves only up to here.
_WELL_CONDITIONED = 30


def triangular_factor(columns: Floats) -> Floats:
    """From shape (columns, rows), an upper triangular R whose RᵀR is their products."""
    if columns.size > _PIECE:
        products = columns @ columns.T
        with suppress(np.linalg.LinAlgError):
            factor = np.asarray(np.linalg.cholesky(products, upper=True), float)
            if is_conditioned(factor, _WELL_CONDITIONED):
                return factor
    return _by_pieces(columns.T)


def is_conditioned(factor: Floats, limit: float) -> bool:
    """Whether the condition number, with each column scaled to length 1, is under the limit."""
    lengths = np.sqrt((factor * factor).sum(axis=0))
    if not lengths.all():
        return False
    # It is under 2/|det| (Guggenheimer, Edelman and Johnson), which usually spares an SVD.
    unit = factor / lengths
    return bool(abs(unit.diagonal().prod()) * limit > 2 or np.linalg.cond(unit) < limit)


def _by_pieces(matrix: Floats) -> Floats:
    width = matrix.shape[1]
    height = max(_PIECE // width, 4 * width)
    while len(matrix) > height:
        whole = len(matrix) - len(matrix) % height
        factors = np.asarray(np.linalg.qr(matrix[:whole].reshape(-1, height, width), mode="r"))
        matrix = np.concatenate([factors.reshape(-1, width), matrix[whole:]])
    return np.asarray(np.linalg.qr(matrix, mode="r"))
