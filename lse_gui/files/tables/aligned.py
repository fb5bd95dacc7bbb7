"""Lines whose cells are set apart by runs of spaces.

There a blank cell leaves no trace and a name may have a space in it, so positions on the line count too.
"""

import re
from collections import Counter
from collections.abc import Sequence

from lse_gui.files.tables.cell import Content, content
from lse_gui.files.tables.rows import filler, holds_value

_WORD = re.compile(r'"([^"]*)"(?![^ \t\r\n])|[^ \t\r\n]+')
_NAME_WITH_UNIT = re.compile(r"\S+(?:\s+(?:\([^)]*\)|\[[^]]*\]|(?:/|in)\s+\S+))?")
_WIDE_GAP = re.compile(r" *\t\s*| {2,}")


class AlignedColumns:
    def __init__(self, head: Sequence[str]) -> None:
        lines = [(line.expandtabs(), _words(line)) for line in map(_without_remark, head)]
        lines = [(line, words) for line, words in lines if holds_value(words) and not filler(words)]
        shapes = [(len(words), sum(map(_is_value, words))) for _, words in lines]
        weights = Counter(shapes)
        usual = max(weights, key=lambda shape: weights[shape] * shape[1], default=(0, 0))
        # Titles and footers would bridge the gaps between columns: leave out the wordy lines at either end.
        body = [i for i, (words, values) in enumerate(shapes) if words - values <= usual[0] - usual[1]]
        table = [line for line, _ in lines[body[0] : body[-1] + 1]] if body else []
        self._spans = _spans(table)
        if len(self._spans) < 2 or not all(map(self._place, table)):
            self._spans = []
        self._width = len(self._spans) or usual[0]

    def split(self, line: str) -> list[str]:
        line = _without_remark(line)
        words = _words(line)
        if words[:1] == ["#"] and not holds_value(words) and not filler(words[1:]):
            return ["#", *self.split(line.replace("#", " ", 1))]  # it may be the header
        if filler(words):
            return words
        if holds_value(words):
            # As many words as columns can still hide a blank cell, beside a label of two words.
            in_order = len(words) == self._width and _is_value(words[1 % len(words)])
            return words if in_order else self._place(line) or words
        spaced = _WIDE_GAP.split(line.strip())
        for names in (words, spaced, _NAME_WITH_UNIT.findall(line)):
            if len(names) == self._width:
                return names
        return (len(spaced) > 1 and self._place(line)) or words

    def _place(self, line: str) -> list[str] | None:
        """The words under their nearest columns, unless that would run a value into another word."""
        if not self._spans:
            return None
        cells: list[list[str]] = [[] for _ in self._spans]
        column = 0
        for word in _WORD.finditer(line.expandtabs()):
            while (
                column + 1 < len(cells)
                and word.start() + word.end() > self._spans[column][1] + self._spans[column + 1][0]
            ):
                column += 1
            cells[column].append(_unquoted(word))
        if any(len(words) > 1 and holds_value(words) for words in cells):
            return None
        return [" ".join(words) for words in cells]


def _spans(lines: Sequence[str]) -> list[tuple[int, int]]:
    """The stretches of the line that have a word in them somewhere."""
    spans: list[tuple[int, int]] = []
    for start, end in sorted({word.span() for line in lines for word in _WORD.finditer(line)}):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _without_remark(line: str) -> str:
    """The line up to a # that follows a number."""
    return re.sub(r"(?<=\d)\s+#\s[^\"]*$", "", line) if "#" in line else line


def _words(line: str) -> list[str]:
    return [_unquoted(word) for word in _WORD.finditer(line)]


def _unquoted(word: re.Match[str]) -> str:
    return (word[0] if word[1] is None else word[1]).strip()


def _is_value(word: str) -> bool:
    return content(word) is Content.VALUE
