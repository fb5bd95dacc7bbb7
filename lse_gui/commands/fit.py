"""lse-gui fit: the numbers, with no window."""

import json
from argparse import ArgumentParser, Namespace

from lse_gui.commands.options import FILE_HELP, add_data_options, document_of
from lse_gui.errors import InputError
from lse_gui.files.opening import points_to_predict
from lse_gui.model.analysis import analyse
from lse_gui.model.experiments.functions import typed_function
from lse_gui.model.remarks import rows_summary
from lse_gui.model.report import as_json, as_text


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=FILE_HELP)
    parser.add_argument("--json", action="store_true", help="print JSON, at full precision")
    add_data_options(parser)


def run(given: Namespace) -> None:
    document = document_of(given)
    document = document.with_fits(shown=document.fits.shown | {"mean", "llse", "qlse", "mmse"})
    analysis, at = analyse(document), points_to_predict(document, given.at)
    if analysis.sampled and not analysis.sampled.count:
        raise InputError(f"There is nothing to fit: {rows_summary(analysis)}.")
    if given.guess is not None:
        typed_function(analysis, given.guess)
    if given.json:
        print(json.dumps(as_json(analysis, at, given.absolute), allow_nan=False))
    else:
        print(as_text(analysis, at, given.absolute))
