"""What goes into reading a table besides its source, and what comes out."""

from dataclasses import dataclass, replace
from typing import Self

from lse_gui.errors import InputError
from lse_gui.model.table import Table

SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "pipe": "|"}


@dataclass(frozen=True)
class ImportOptions:
    """Each field is None for "work it out"."""

    header_row: int | None = None  # a line number from 1, or 0 for no header
    separator: str | None = None  # one character, or a key of SEPARATOR_NAMES
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    sheet: str | int | None = None  # a name or, failing that, a position from 1
    date_order: str | None = None  # "dmy" or "mdy"

    def checked(self) -> Self:
        """The options with the separator as a character. Raises InputError for one that makes no sense."""
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row is a line number from 1, or 0 for no header.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark is '.' or ',', not {self.decimal!r}.")
        if self.date_order not in (None, "dmy", "mdy"):
            raise InputError(f"The date order is dmy or mdy, not {self.date_order!r}.")
        if self.encoding is not None:
            try:
                "1".encode(self.encoding)
            except (LookupError, ValueError):
                raise InputError(f"Unknown encoding {self.encoding!r}. Try utf-8 or cp1252.") from None
        if self.separator is None:
            return self
        separator = (SEPARATOR_NAMES | {r"\t": "\t"}).get(self.separator.lower(), self.separator)
        if len(separator) != 1 or separator in '"\r\n\0':
            names = ", ".join(SEPARATOR_NAMES)
            raise InputError(f"The separator is one character or one of {names}; not {self.separator!r}.")
        return replace(self, separator=separator)


@dataclass(frozen=True)
class Reading:
    table: Table
    options: ImportOptions  # as settled; None where nothing in the file called for a choice
    sheets: tuple[str, ...]
    # By column, a cell with two readings and the option that settles it. The column holds one of them.
    ambiguities: dict[int, str]
    complete: bool = True  # False for a preview that stopped short of the end
