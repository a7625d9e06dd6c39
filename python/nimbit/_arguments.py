"""Writes Python's values in the notation of the command line, which the library reads."""

import operator
import os
from collections.abc import Callable, Iterable, Mapping, Sized
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsFloat, SupportsIndex

from . import _core
from ._errors import Refusal

Number = SupportsIndex | float | str
Numbers = Number | Iterable[Number]
Game = str | Iterable[Numbers]

# It is an object in a list, and then a word in each of the library's copies.
_BYTES_OF_A_LISTED_NUMBER = 72


def integer(value: Any) -> int:
    """Python's, NumPy's and Sage's integers pass, and so does a real such as 1e9 that is exact."""
    try:
        return operator.index(value)
    except TypeError:
        if not isinstance(value, SupportsFloat) or is_list(value):
            raise
    real = float(value)
    if not real.is_integer() or abs(real) > 2**53 or value != real:
        raise Refusal(f"{value!r} is not an exact integer; write large numbers as 10**18")
    return int(real)


def number(value: Any) -> str:
    if isinstance(value, Fraction) and value.denominator != 1:
        return str(value)
    # Unlike str(), Decimal has no limit on the digits.
    return value if isinstance(value, str) else str(Decimal(integer(value)))


def is_list(value: object) -> bool:
    """Python also iterates over whatever has a length and items, as Sage's vectors do."""
    return (
        (
            isinstance(value, Iterable)
            or (isinstance(value, Sized) and hasattr(value, "__getitem__"))
        )
        and not isinstance(value, str | bytes)
        and getattr(value, "ndim", 1) != 0
    )


def joined(value: Any, separator: str = ",") -> str:
    return separator.join(map(number, value)) if is_list(value) else number(value)


def span(value: Any) -> str:
    """A number, or a range with the step 1."""
    if not isinstance(value, range):
        return number(value)
    if not value or value.step != 1:
        raise Refusal(f"{value!r} has to have the step 1, and must not be empty")
    return f"{number(value[0])}..{number(value[-1])}"


def position(value: Any) -> str:
    return f"({joined(value)})" if is_list(value) else number(value)


def game(value: Any) -> str:
    """Text, or moves, each of which is a number, a vector or text."""
    if isinstance(value, str):
        return value
    if isinstance(value, range) and value.step == 1:
        return span(value)
    return ",".join(map(position, value))


def window(value: Any) -> str:
    return span(value) if isinstance(value, str | range) else ",".join(map(span, value))


def line(value: Any) -> str:
    return value if isinstance(value, str) else ":".join(map(joined, value))


def assignments(value: Any) -> str:
    """{"a": range(1, 31), "b": "a+1..30"} is a=1..30,b=a+1..30."""
    if not isinstance(value, Mapping):
        return number(value)
    return ",".join(f"{name}={span(each)}" for name, each in value.items())


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value


def flag(value: Any) -> bool:
    """NumPy's truth values pass too, and so do 0 and 1."""
    if is_list(value) or value not in (False, True):
        raise TypeError(f"expected True or False, not {value!r}")
    return bool(value)


# For each type of option in the library's tables, the function that writes a value.
WRITERS: dict[str, Callable[[Any], Any]] = {
    "flag": flag,
    "text": text,
    "path": os.fspath,
    "number": number,
    "seconds": lambda value: repr(float(value)),
    "range": span,
    "list": joined,
    "size": lambda value: joined(value, "x"),
    "moves": game,
    "position": position,
    "window": window,
    "line": line,
    "assignments": assignments,
    "part": lambda value: joined(value, "/"),
}


def listed(value: Any) -> list[int]:
    """The arguments of a sweep that are no rising range."""
    if isinstance(value, range):
        count = (value.stop - value.start) // value.step
        if count * _BYTES_OF_A_LISTED_NUMBER > _core.free_memory():
            raise Refusal(f"{value!r} is too long to list in memory; take a rising range")
    numbers = [integer(each) for each in value]
    if not numbers or min(numbers) < 1 or max(numbers) >= 2**64:
        raise Refusal("a list needs at least one number, and each from 1 to 2^64 - 1")
    return numbers
