"""The model language, and the engines that turn a model into a joint law to estimate from."""

from lse_gui.laws.edits import (
    names_of,
    normalised,
    region_of,
    table_of,
    with_parameter,
    with_region,
    with_table,
)
from lse_gui.laws.finite import Atoms, MeanTable
from lse_gui.laws.law import Law, Nodes
from lse_gui.laws.model import Model, Parameter
from lse_gui.laws.parsing import TotalError, parse
from lse_gui.laws.picture import Picture, Slice
from lse_gui.laws.reference import REFERENCE, Entry
from lse_gui.laws.syntax import ModelError
from lse_gui.laws.typed import function_of

__all__ = [
    "REFERENCE",
    "Atoms",
    "Entry",
    "Law",
    "MeanTable",
    "Model",
    "ModelError",
    "Nodes",
    "Parameter",
    "Picture",
    "Slice",
    "TotalError",
    "function_of",
    "names_of",
    "normalised",
    "parse",
    "region_of",
    "table_of",
    "with_parameter",
    "with_region",
    "with_table",
]
