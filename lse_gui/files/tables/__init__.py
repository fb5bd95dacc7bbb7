"""Tables in: delimited and aligned text, workbooks and pasted cells.

A source (`text`, `workbook`) gives rows of strings. `layout` finds the table in the first of them,
`screening` sets aside the rows that are not data, and `column` settles each column's format and converts it.
"""

from lse_gui.files.tables.cell import read_cell, read_number
from lse_gui.files.tables.options import ImportOptions, Reading
from lse_gui.files.tables.reading import read_table

__all__ = ["ImportOptions", "Reading", "read_cell", "read_number", "read_table"]
