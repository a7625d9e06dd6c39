"""The keywords that many functions share, as types. _options.pyi has those of each function too."""

from typing import Any, TypedDict

from ._keywords import FILE_GROUPS, TABLES


def keywords_of(*groups: str) -> dict[str, Any]:
    rows = (row for row in TABLES["sweep"] if row.group in groups)
    return {row.keyword: Any for row in rows if row.keyword not in ("", "output")} | {
        "progress": Any
    }


Options = TypedDict("Options", keywords_of("computing"), total=False)
FileOptions = TypedDict("FileOptions", keywords_of("computing", *FILE_GROUPS), total=False)
