"""Tables in: delimited and aligned text, workbooks and pasted cells."""

from lse_gui.files.tables.cell import read_cell, read_number
from lse_gui.files.tables.options import ImportOptions
from lse_gui.files.tables.reading import Reading, read_table

__all__ = ["ImportOptions", "Reading", "read_cell", "read_number", "read_table"]
