"""The data options that the commands share."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from lse_gui.errors import InputError
from lse_gui.files.opening import Request, open_source
from lse_gui.files.saving import is_same_file
from lse_gui.files.tables import ImportOptions
from lse_gui.model.document import Document
from lse_gui.model.settings import requested_fits

FILE_HELP = "a table (CSV and its relatives, xlsx, xls, ods), a .model text or a saved .lse document"


def add_data_options(parser: ArgumentParser) -> None:
    data = parser.add_argument_group("data options")
    column: dict[str, Any] = {"action": "append", "default": [], "metavar": "COL"}
    data.add_argument("--x", **column, help="the observation, by name or position from 1; repeat for several")
    data.add_argument("--y", **column, help="the target, likewise")
    data.add_argument("--weights", metavar="COL", help="a column of weights or probabilities")
    data.add_argument("--degree", type=int, metavar="D", help="add the polynomial of this degree, 0 to 10")
    data.add_argument("--no-intercept", action="store_true", help="force that polynomial through the origin")
    data.add_argument("--bins", type=int, metavar="K", help="take the conditional mean over K equal bins")
    data.add_argument(
        "--guess", metavar="EXPR", help='compare a function of X, such as "1 + 2*X", with the LLSE'
    )
    data.add_argument(
        "--absolute", action="store_true", help="add the median and the line of least absolute error"
    )
    data.add_argument(
        "--at", action="append", default=[], metavar="V", help="predict here; --at=1,2 for a vector"
    )
    reading = parser.add_argument_group("reading a table (each is worked out unless given)")
    reading.add_argument(
        "--header-row", type=int, metavar="LINE", help="the line of column names, or 0 for none"
    )
    reading.add_argument(
        "--separator", metavar="S", help="a character, or comma, semicolon, tab, space or pipe"
    )
    reading.add_argument("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    reading.add_argument("--date-order", choices=["dmy", "mdy"], help="how to read 03/04/2025")
    reading.add_argument("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    reading.add_argument("--sheet", metavar="NAME", help="a workbook's sheet, by name or position from 1")


def request_of(given: Namespace) -> Request:
    options = ImportOptions(
        header_row=given.header_row,
        separator=given.separator,
        decimal=given.decimal,
        encoding=given.encoding,
        sheet=given.sheet,
        date_order=given.date_order,
    )
    fits = requested_fits(given.degree, not given.no_intercept, given.bins)
    return Request(
        tuple(given.x),
        tuple(given.y),
        given.weights,
        options,
        fits,
        given.guess,
        given.absolute,
        tuple(given.at),
    )


def protect_input(source: Path, out: Path) -> None:
    if is_same_file(source, out):
        raise InputError(f"{out.name} is the input, which is never written to.")


def document_of(given: Namespace) -> Document:
    """The document for a command that has no way to ask about an ambiguous file."""
    opened = open_source(Path(given.file), request_of(given))
    if doubt := opened.ambiguity(opened.document):
        raise InputError(doubt)
    return opened.document
