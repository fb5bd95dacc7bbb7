"""The model language, and the engines that turn a model into a joint law to estimate from.

The engines, behind `law.Law`, are loaded only when a model is first used.
"""

from lse_gui.laws.edits import (
    names_of,
    normalised,
    region_of,
    table_of,
    with_parameter,
    with_region,
    with_table,
)
from lse_gui.laws.model import Model, Parameter
from lse_gui.laws.parsing import TotalError, parse
from lse_gui.laws.reference import REFERENCE, Entry
from lse_gui.laws.syntax import ModelError
from lse_gui.laws.typed import function_of

__all__ = [
    "REFERENCE",
    "Entry",
    "Model",
    "ModelError",
    "Parameter",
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
