"""Turns what the library hands over into arrays and Python's objects."""

import io
import json
import re
from collections.abc import Collection, Iterator, Mapping, ValuesView
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# In the order of the library's ColumnType.
_COLUMN_TYPES = (np.int64, np.uint64, object)


class _ListOfValues(list[Any]):
    """A result's key `values`. It hides the mapping's method values(), and so stands in for it."""

    result: "Result"

    def __call__(self) -> ValuesView[Any]:
        return ValuesView(self.result)


def _show(value: Any) -> str:
    """As repr(), which refuses an integer of more than 4300 digits."""
    if isinstance(value, list):
        return f"[{', '.join(map(_show, value))}]"
    if isinstance(value, Fraction):
        return f"Fraction({_show(value.numerator)}, {_show(value.denominator)})"
    return str(Decimal(value)) if type(value) is int else repr(value)


class Result(Mapping[str, Any]):
    """The keys of a command's JSON, as attributes and as items. Numbers are Python's integers."""

    def __init__(self, items: Mapping[str, Any]) -> None:
        self.__dict__.update(items)
        if isinstance(items.get("values"), list):
            self.__dict__["values"] = values = _ListOfValues(items["values"])
            values.result = self

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"the result has no {name!r}, only {', '.join(self)}")

    def __getitem__(self, key: str) -> Any:
        return self.__dict__[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.__dict__)

    def __len__(self) -> int:
        return len(self.__dict__)

    def __repr__(self) -> str:
        return f"Result({', '.join(f'{key}={_show(value)}' for key, value in vars(self).items())})"


class Verdict(Result):
    """The answer of check() or congruent(). It is true only if that answer is yes."""

    def __bool__(self) -> bool:
        return self["ok" if "ok" in self else "congruent"] is True


def long_integer(digits: str) -> int:
    # Unlike int(), Decimal has no limit on the digits.
    return int(digits) if len(digits) < 600 else int(Decimal(digits))


def from_json(text: str | bytes, keys_of_text: Collection[str] = ()) -> Result:
    def convert(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            return Result({name: convert(each, name) for name, each in value.items()})
        if isinstance(value, list):
            return [convert(each, key) for each in value]
        if not isinstance(value, str) or key in keys_of_text:
            return value
        if key == "density":
            return Fraction(value)
        return long_integer(value) if re.fullmatch("-?[0-9]+", value) else value

    result: Result = convert(json.loads(text), "")
    return result


def from_npy(data: Array) -> Array:
    header = io.BytesIO(data[:1024].tobytes())
    np.lib.format.read_magic(header)
    shape, _, dtype = np.lib.format.read_array_header_1_0(header)
    return data[header.tell() :].view(dtype).reshape(shape)


def from_records(records: tuple[Array, list[tuple[str, int, Array]], list[str]]) -> Array:
    """A structured array. It shares the library's memory, unless some column needs objects."""
    data, columns, labels = records
    words = data.view(np.uint64).reshape(-1, len(columns))
    fields: dict[str, type] = {}
    objects: dict[str, Any] = {}
    for (given_name, column_type, high_bytes), low in zip(columns, words.T, strict=True):
        name = given_name
        while name in fields:
            name += "_2"
        fields[name] = _COLUMN_TYPES[column_type]
        if fields[name] is object:
            high = high_bytes.view(np.int64)
            high = np.pad(high, (0, len(low) - len(high)))
            objects[name] = (high.astype(object) << 64) + low.astype(object)
    if labels:
        objects[columns[0][0]] = labels
    plain = data.view(
        [(name, np.int64 if kind is object else kind) for name, kind in fields.items()]
    )
    if not objects:
        return plain
    rows = plain.astype([(name, object if name in objects else fields[name]) for name in fields])
    for name, values in objects.items():
        rows[name] = values
    return rows
