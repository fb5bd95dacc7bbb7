"""From text to statements. Nothing here knows what a name means, and nothing is ever executed."""

import re
from dataclasses import dataclass

from lse_gui.errors import InputError
from lse_gui.laws.operations import COMPARISONS

_LONGEST_TEXT = 200_000
_DEEPEST_NESTING = 40
_TOKEN = re.compile(
    r"(?P<skip>\#[^\r\n]*|[^\S\r\n]+|[\ufeff\u200b])|(?P<newline>\r\n?|\n)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    r"|(?P<name>[^\W\d²³][^\W²³]*)|(?P<sign>\*\*|[<>=!]=|.)"
)
_SPELLINGS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "⋅": "*", "÷": "/", "≤": "<=", "≥": ">="}
_SPELLINGS |= {"≠": "!=", "∼": "~", "π": "pi", "[": "(", "]": ")"}
_SUPERSCRIPTS = {"²": "2", "³": "3"}
# What people bring from other languages, and what to write instead.
HABITS = {
    word: hint
    for words, hint in {
        "if else ?": "A comparison is worth 1 or 0, so write a choice as (Y > 0)*a + (Y <= 0)*b.",
        "and &": "For “and”, multiply the comparisons, as in (X > 0)*(Y > 0).",
        "or": "For “or”, take the greater comparison, as in max(X > 0, Y > 0).",
        "% mod": "For the remainder of a divided by b, write a - b*floor(a/b). Write a percentage as 0.05.",
        "{": "Braces mean nothing here. For a set, write Choice(1, 2, 5) or DiscreteUniform(1, 6).",
        "inf Inf infinity Infinity ∞": (
            "Every number must be finite. For a Density with no bound, give a wide range, such as (0, 1000)."
        ),
    }.items()
    for word in words.split()
}


class ModelError(InputError):
    """A mistake in a model's text. `line` counts from 1, and `reason` is the message without it."""

    def __init__(self, reason: str, line: int) -> None:
        super().__init__(f"Line {line}: {reason}")
        self.reason, self.line = reason, line


@dataclass(frozen=True)
class Term:
    """A piece of text: a token, or something built from `parts`. It spans text[start:end]."""

    kind: str  # number, name, sign or newline; or, with parts, operator, call or list
    text: str
    line: int
    start: int
    end: int
    parts: tuple["Term", ...] = ()


@dataclass(frozen=True)
class Statement:
    names: tuple[str, ...]
    random: bool  # written with ~
    term: Term
    line: int


def statements(text: str) -> list[Statement]:
    reader = _Reader(text)
    found = []
    while reader.waiting:
        if reader.next.kind == "newline":
            reader.take()
        else:
            found.append(reader.statement())
    return found


def lone_term(text: str) -> Term:
    reader = _Reader(text.strip())
    term = reader.comparison()
    reader.finish()
    if reader.waiting:
        raise ModelError("Write the formula on one line.", reader.next.line)
    return term


def _tokens(text: str) -> list[Term]:
    if len(text) > _LONGEST_TEXT:
        raise ModelError(f"A model can have at most {_LONGEST_TEXT:,} characters.", 1)
    tokens: list[Term] = []
    opened: list[int] = []
    line = 1
    for found in _TOKEN.finditer(text):
        kind, word = str(found.lastgroup), _SPELLINGS.get(found[0], found[0])
        if word == "(":
            opened.append(line)
        elif word == ")":
            if not opened:
                raise ModelError("This closing bracket has no opening one.", line)
            opened.pop()
        if word in _SUPERSCRIPTS:
            tokens.append(Term("sign", "^", line, *found.span()))
            kind, word = "number", _SUPERSCRIPTS[word]
        if kind != "skip" and not (kind == "newline" and opened):
            tokens.append(Term(kind, word.replace("−", "-"), line, *found.span()))
        line += kind == "newline"
    if opened:
        raise ModelError("A bracket opened here is never closed.", opened[0])
    return [*tokens, Term("newline", "", line, len(text), len(text))]


def _joined(operator: str, left: Term, right: Term) -> Term:
    return Term("operator", operator, left.line, left.start, right.end, (left, right))


class _Reader:
    """Recursive descent, with a method for each level of precedence."""

    def __init__(self, text: str) -> None:
        self.waiting = _tokens(text)[::-1]
        self._depth = 0
        self._last = self.next

    @property
    def next(self) -> Term:
        return self.waiting[-1]

    def take(self) -> Term:
        self._last = self.waiting.pop()
        return self._last

    def statement(self) -> Statement:
        line = self.next.line
        left = self._atom() if self.next.text == "(" else self.take()
        names = left.parts if left.kind == "list" else (left,)
        if left.kind == "name" and self.next.text == "|":
            raise ModelError(
                f"Leave out the condition: the law's arguments carry it, as in {left.text} ~ Normal(Z, 1).",
                line,
            )
        if left.kind == "name" and self.next.text == ",":
            raise ModelError("Give each variable its own line, or write (X, Y) ~ for a joint law.", line)
        if any(name.kind != "name" for name in names) or self.next.text not in ("=", "~"):
            raise ModelError("Start a line with a name and = or ~, as in a = 2 or X ~ Normal(0, 1).", line)
        random = self.take().text == "~"
        term = self.comparison()
        self.finish()
        return Statement(tuple(name.text for name in names), random, term, line)

    def finish(self) -> None:
        if self.next.kind != "newline":
            raise self._unexpected()
        self.take()

    def comparison(self) -> Term:
        left = self._sum()
        chain = None
        while self.next.text in COMPARISONS:
            link = _joined(self.take().text, left, right := self._sum())
            chain, left = link if chain is None else _joined("*", chain, link), right
        return chain or left

    def _sum(self) -> Term:
        term = self._product()
        while self.next.text in ("+", "-"):
            term = _joined(self.take().text, term, self._product())
        return term

    def _product(self) -> Term:
        term = self._signed()
        while self.next.text in ("*", "/"):
            term = _joined(self.take().text, term, self._signed())
        return term

    def _signed(self) -> Term:
        self._depth += 1
        if self._depth > _DEEPEST_NESTING:
            raise ModelError("This formula is nested too deeply.", self.next.line)
        if self.next.text in ("+", "-"):
            sign = self.take()
            one = Term("number", sign.text + "1", sign.line, sign.start, sign.end)
            term = _joined("*", one, self._signed())
        else:
            term = self._atom()
            if self.next.text == "^":
                term = _joined(self.take().text, term, self._signed())
        self._depth -= 1
        return term

    def _atom(self) -> Term:
        first = self.next
        if first.kind in ("number", "name"):
            self.take()
            if first.kind == "number" or self.next.text != "(":
                return first
        elif first.text != "(":
            if first.kind == "newline" or first.text in (")", ","):
                raise ModelError("A number, name or formula is missing here.", first.line)
            raise self._unexpected()
        self.take()
        items = []
        while self.next.text != ")":
            items.append(self.comparison())
            if self.next.text == ",":
                self.take()
            elif self.next.text != ")":
                raise self._unexpected()
        end = self.take().end
        if first.kind == "name":
            return Term("call", first.text, first.line, first.start, end, tuple(items))
        if not items:
            raise ModelError("These brackets are empty.", first.line)
        if len(items) == 1:
            return Term(items[0].kind, items[0].text, items[0].line, first.start, end, items[0].parts)
        return Term("list", "", first.line, first.start, end, tuple(items))

    def _unexpected(self) -> ModelError:
        before, word = self._last.text, self.next.text
        if hint := HABITS.get(word) or HABITS.get(before):
            reason = hint
        elif self.next.kind in ("number", "name") or word == "(":
            example = f", as in {before}*{word}" if "(" not in word and before != ")" else ""
            reason = f"Something is missing between “{before}” and “{word}”. To multiply, write *{example}."
        elif word == "=":
            reason = "= only defines a name, once a line. To compare, write ==; give arguments without names."
        elif word == ",":
            reason = "A comma belongs inside brackets. Write decimals with a point, as in 0.5."
        elif word == "|":
            reason = "| has no meaning here. Write abs(X), or put a condition in a law's arguments."
        else:
            reason = f"“{word if word.isprintable() else ascii(word)}” is not expected here."
        return ModelError(reason, self.next.line)
