"""Giving meaning to the terms of a statement: formulas, constants and lists of them."""

from collections.abc import Callable, Iterable, Sequence
from difflib import get_close_matches
from functools import reduce

from gmpy2 import mpq

from lse_gui.laws.expression import LARGEST, NO_NUMBER, PI, Expr, Number, apply, number
from lse_gui.laws.reference import ENTRIES, REFERENCE
from lse_gui.laws.syntax import HABITS, ModelError, Term

# Of a formula with every name written out.
_DEEPEST = 150
_LARGEST_SIZE = 50_000
_OTHER_NAMES = {"ln": "log", "n": "Normal", "u": "Uniform", "exp": "Exponential", "bin": "Binomial"}

_FAILURES = {
    "/": "divides by zero or is too large",
    "^": "has a power that is too large or has no value",
    "sqrt": "takes the root of a negative number",
    "log": "takes the log of a number that is not positive",
}

_BY_FLOOR: dict[str, Callable[[Expr], Expr]] = {
    "ceil": lambda value: -apply("floor", -value),
    "round": lambda value: apply("floor", value + mpq(1, 2)),
}

Scope = dict[str, Expr]


def formula(term: Term, scope: Scope) -> Expr:
    # A long sum leans to the left, so that side is walked in a loop.
    operators = []
    while term.kind == "operator":
        operators.append(term)
        term = term.parts[0]
    result = _checked(_operand(term, scope), term)
    for operator in reversed(operators):
        result = _checked(apply(operator.text, result, formula(operator.parts[1], scope)), operator)
    return result


def constant(term: Term, scope: Scope) -> Number:
    value = formula(term, scope)
    if not isinstance(value, Number):
        raise ModelError("A joint law takes fixed numbers here, not random variables.", term.line)
    return value


def constants(term: Term, scope: Scope, count: int, complaint: str) -> list[Number]:
    return [constant(item, scope) for item in items(term, count, complaint)]


def items(term: Term, count: int, complaint: str) -> Sequence[Term]:
    """The entries of a bracketed list of known length."""
    found = term.parts if term.kind == "list" else (term,)
    if len(found) != count:
        raise ModelError(complaint, term.line)
    return found


def check_argument_count(call: Term) -> None:
    signature = ENTRIES[call.text].signature
    wanted, given = signature.count(",") + 1, len(call.parts)
    if given == 0 or (given != wanted and "..." not in signature):
        raise ModelError(
            f"{call.text} is written {signature}, but here it has {given} argument(s).", call.line
        )


def suggestion(word: str, known: Iterable[str]) -> str:
    by_lower_case = {name.lower(): name for name in known}
    other = _OTHER_NAMES.get(word.lower(), "")
    close = [by_lower_case[name] for name in get_close_matches(word.lower(), by_lower_case, 1, 0.7)]
    if other.lower() in by_lower_case:
        close = [other]
    return f" Did you mean {close[0]}?" if close else ""


def _operand(term: Term, scope: Scope) -> Expr:
    word = term.text
    if term.kind == "number":
        return _literal(term)
    if term.kind == "list":
        raise ModelError("One value belongs here, not a list. Write decimals with a point.", term.line)
    if term.kind == "name" and (word in scope or word == "pi"):
        return scope.get(word, PI)
    kind = ENTRIES[word].kind if word in ENTRIES else None
    functions = [entry.name for entry in REFERENCE if entry.kind == "function"]
    if term.kind == "call" and kind == "function":
        check_argument_count(term)
        arguments = [formula(part, scope) for part in term.parts]
        if word in ("min", "max"):
            return reduce(lambda a, b: apply(word, a, b), arguments)
        return _BY_FLOOR[word](*arguments) if word in _BY_FLOOR else apply(word, *arguments)
    if term.kind == "call" and (word in scope or word == "pi"):
        reason = f"{word} is not a function. To multiply, write {word}*(...)."
    elif kind == "function":
        reason = f"{word} needs brackets: {ENTRIES[word].signature}."
    elif kind:
        reason = f"A law goes after ~ on a line of its own, as in Z ~ {ENTRIES[word].signature}."
    elif word in HABITS:
        reason = HABITS[word]
    elif term.kind == "call":
        reason = f"There is no function called {word}.{suggestion(word, functions)}"
    elif len(word) > 1 and all(letter in scope for letter in word):
        reason = f"{word} is not defined. To multiply, write {'*'.join(word)}."
    else:
        hint = " For e^x, write exp(x)." if word == "e" else suggestion(word, [*scope, "pi"])
        reason = f"{word} is not defined before it is used.{hint}"
    raise ModelError(reason, term.line)


def _literal(term: Term) -> Number:
    digits, _, exponent = term.text.lower().partition("e")
    if len(term.text) <= 400 and abs(int(exponent or 0)) <= 400:
        whole, _, decimals = digits.partition(".")
        value = int(whole + decimals) * mpq(10) ** (int(exponent or 0) - len(decimals))
        if value == 0 or 1 / LARGEST <= abs(value) <= LARGEST:
            return number(value)
    raise ModelError("This number is too long, too large or too small.", term.line)


def _checked(expression: Expr, term: Term) -> Expr:
    if expression is NO_NUMBER:
        raise ModelError(f"This formula {_FAILURES.get(term.text, 'is too large')}.", term.line)
    if expression.depth > _DEEPEST or expression.size > _LARGEST_SIZE:
        raise ModelError("This formula is too long, once the names in it are written out.", term.line)
    return expression
