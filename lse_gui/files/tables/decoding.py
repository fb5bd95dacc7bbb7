"""Bytes to UTF-8, in chunks of whole rows."""

import codecs
import locale
import sys
from collections.abc import Callable, Iterator
from typing import BinaryIO

import numpy as np

from lse_gui.errors import InputError

FIRST_CHUNK_BYTES = 1 << 18
CHUNK_BYTES = 1 << 20
LONGEST_LINE = 1 << 24
# With every encoding to choose from, a short Western file is often taken for something else.
_LIKELY_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
if sys.platform == "win32" and locale.getencoding() in {"cp932", "cp949", *(f"cp125{n}" for n in range(9))}:
    _LIKELY_ENCODINGS.append(locale.getencoding())


class Chunks:
    """Iterates over a stream's text, with the share of it read so far."""

    def __init__(self, stream: BinaryIO, encoding: str | None) -> None:
        self.encoding = encoding
        self.chunk_bytes = CHUNK_BYTES
        self._stream = stream
        self._decoder = codecs.getincrementaldecoder(encoding)() if encoding else None

    def __iter__(self) -> Iterator[tuple[bytes, float]]:
        size = self._stream.seek(0, 2)
        self._stream.seek(0)
        rest, wanted, position = b"", FIRST_CHUNK_BYTES, 0
        while position < size:
            # A short tail joins the chunk before it, so that a table's footer is seen whole.
            block = self._stream.read(wanted if size - position > 1.25 * wanted else size - position)
            position = position + len(block) if block else size
            text = rest + self._as_utf8(block, position == size)
            end = len(text) if position == size else _end_of_rows(text)
            if end or position == size:
                yield text[:end], position / size
            rest, wanted = text[end:], self.chunk_bytes
            if len(rest) > LONGEST_LINE:
                raise InputError(f"No table found: a line is over {LONGEST_LINE >> 20} MB long.")

    def count_lines(self, tick: Callable[[], None]) -> int:
        """Those of the whole stream, many times quicker than by reading them."""
        position, count = self._stream.tell(), 0
        self._stream.seek(0)
        while block := self._stream.read(CHUNK_BYTES):
            tick()
            count += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        self._stream.seek(position)
        return count

    def _as_utf8(self, block: bytes, last: bool) -> bytes:
        if self._decoder is None:
            # ASCII is part of every likely encoding, so the choice waits for a block that tells them apart.
            if block.isascii() and b"\0" not in block:
                return block
            import chardet  # slow to load, and most files never get here

            found = chardet.detect(block, include_encodings=_LIKELY_ENCODINGS, max_bytes=len(block))
            self.encoding = found["encoding"]
            if self.encoding is None:
                raise InputError("It holds binary data, not text or a workbook.")
            self._decoder = codecs.getincrementaldecoder(self.encoding)()
        try:
            return self._decoder.decode(block, last).encode()
        except UnicodeError:
            raise InputError(f"The text is not {self.encoding}. Name its encoding with --encoding.") from None


def _end_of_rows(text: bytes) -> int:
    """The end of the last whole line, passing over line breaks within a quoted cell."""
    # A final CR may be half of a CRLF.
    last = end = text.rfind(b"\n") + 1 or text.rfind(b"\r", 0, -1) + 1
    quotes = text.count(b'"', 0, end) if b'"' in text else 0
    for _ in range(200):
        if quotes % 2 == 0:
            return end or last
        start = text.rfind(b"\n", 0, end - 1) + 1
        quotes -= text.count(b'"', start, end)
        end = start
    return last  # a stray quote, such as an inch mark
