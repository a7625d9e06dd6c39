"""The tables of options in docs/commands.md are made from the library's tables.

To bring them up to date: PYTHONPATH=build/python python tests/python/test_reference.py

In that page, a comment such as <!-- options of sweep: own rows --> names a command and groups of
its options. Their table follows it.
"""

import re
from pathlib import Path

from nimbit._keywords import TABLES, Row

PAGE = Path(__file__).parents[2] / "docs/commands.md"


def line_of(row: Row) -> str:
    spellings, space, value = row.usage.partition(" ")
    usage = ", ".join(f"`{each}{space}{value}`" for each in spellings.split(","))
    cells = (usage, "Required" if row.is_required else row.usual, row.help)
    return (
        "| "
        + " | ".join(cell.replace("|", "\\|") for cell in cells).replace("|  |", "| |")
        + " |\n"
    )


def options_of(command: str) -> list[Row]:
    return [row for row in TABLES[command] if row.is_option]


def regenerated(page: str) -> str:
    def table(found: re.Match[str]) -> str:
        rows = [row for row in options_of(found[2]) if row.group in found[3].split()]
        header = "| Option | Default | Meaning |\n|---|---|---|\n"
        return found[1] + header + "".join(map(line_of, rows))

    return re.sub(r"(<!-- options of (\w+): ([a-z ]+) -->\n)(?:\|.*\n)*", table, page)


def test_the_tables_are_current() -> None:
    page = PAGE.read_text()
    assert page == regenerated(page), __doc__


def test_every_option_is_in_a_table() -> None:
    page = PAGE.read_text()
    lines = {line_of(row) for command in TABLES for row in options_of(command)}
    assert len(lines) > 70
    assert [line for line in lines if line not in page] == []


if __name__ == "__main__":
    PAGE.write_text(regenerated(PAGE.read_text()))
