"""Each function gives what its command prints."""

import io
import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import nimbit

ROWS = {
    "sweep 2..1000 --stat period,coaches --where prime": lambda **more: nimbit.sweep(
        range(2, 1001), stats=["period", "coaches"], where="prime", **more
    ),
    "sweep 300000 --full": lambda **more: nimbit.sweep(3e5, full=True, **more),
    "sweep 9,5,2^63 --stat m-7,m*m,sign,m": lambda **more: nimbit.sweep(
        [9, 5, 2**63], stats="m-7,m*m,sign,m", **more
    ),
    "sweep 3,7,11 --primes": lambda **more: nimbit.sweep(range(3, 12, 4), primes=True, **more),
    "sweep 5000 --stat coaches --first": lambda **more: nimbit.sweep(
        5000, stats="coaches", first=True, **more
    ),
    "sweep 5000 --records --limit 40": lambda **more: nimbit.sweep(
        "5000", records=True, limit=40, **more
    ),
    "sweep 5000 --stat coaches --histogram": lambda **more: nimbit.sweep(
        5000, stats="coaches", histogram=True, **more
    ),
    "orders 2^64-9..2^64-1 --base=-3": lambda **more: nimbit.orders(
        range(2**64 - 9, 2**64), base=-3, **more
    ),
    "orders 1e5 --primes --count-at 10,1000": lambda **more: nimbit.orders(
        10**5, primes=True, count_at=[10, 1000], **more
    ),
    "census --largest 1..9 --grundy --misere": lambda **more: nimbit.census(
        largest=range(1, 10), grundy=True, misere=True, **more
    ),
    "census --largest 12 --moves 3 --records": lambda **more: nimbit.census(
        largest=12, moves=3, records=True, **more
    ),
    "census a,b,a+b --for a=1..5,b=a+1..6": lambda **more: nimbit.census(
        "a,b,a+b", parameters={"a": range(1, 6), "b": "a+1..6"}, **more
    ),
    "census --heaps 2 --largest 1 --size 9x7 --stat p_positions": lambda **more: nimbit.census(
        heaps=2, largest=1, size=(9, 7), stats="p_positions", **more
    ),
}


def as_text(rows):
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


@pytest.mark.parametrize("line", ROWS)
def test_rows(command, line):
    printed = command(line.replace("*", "\\*"))
    assert as_text(ROWS[line]().tolist()) == printed
    assert as_text(row for batch in ROWS[line](batches=True) for row in batch.tolist()) == printed
    ROWS[line](output="out")
    assert Path("out").read_bytes() == printed


def test_orbits(command):
    for line, rows in (
        ("3..40", nimbit.orbit(range(3, 41))),
        ("16 --cycles", nimbit.orbit(16, cycles=True)),
    ):
        assert (
            as_text(rows.tolist()).split()
            == command(f"orbit {line} --format csv").replace(b",", b" ").split()[3:]
        )


def test_a_column_has_the_narrowest_type_that_its_job_allows():
    rows = nimbit.sweep([5, 2**63], stats="m-7,m*m,period%9")
    assert [rows.dtype[i] for i in range(4)] == [np.uint64, np.int64, object, np.int64]
    assert rows["m*m"][1] == 2**126
    usual = nimbit.sweep(10**5, stats="sum,go,sign,phi//order,(-1)^steps,lcm(m,period)")
    assert {usual.dtype[i] for i in range(7)} == {np.dtype(np.int64)}
    cycles = nimbit.census(largest=3, stats="period+1,2*period,period*preperiod,largest+1")
    assert {cycles.dtype[i] for i in range(1, 5)} == {np.dtype(np.int64)}
    assert nimbit.orbit(2**63)["term"][0] == 2**63
    games = nimbit.census("(1,0),(0,a)", parameters="a=1..1", size=10**9, stats="p_positions")
    assert (games.dtype[1], games["p_positions"].tolist()) == (np.int64, [5 * 10**17])


def test_batches_and_empty_results_agree_on_types():
    # The squares pass 2^63 in the middle of this range.
    job = {"n": range(3_036_000_000, 3_038_000_000), "stats": "N^2", "threads": 1}
    batches = list(nimbit.orders(**job, batches=True))
    assert batches[0]["N^2"].max() < 2**63 < batches[-1]["N^2"].max()
    assert {batch.dtype for batch in batches} == {nimbit.orders(**job, where="N==1").dtype}
    assert np.concatenate(batches)["N^2"][-1].item() == 3_037_999_999**2


def test_no_rows_still_have_their_columns():
    assert nimbit.sweep(10, where="m>20").dtype.names == ("m", "period")
    assert nimbit.census("a", parameters="a=1..3", where="a>9").shape == (0,)


TABLES = {
    "wythoff --size 30x50 --grundy": lambda **more: nimbit.table(
        "wythoff", (30, 50), grundy=True, **more
    ),
    "'(2,1) (1,3)' --size 64 --misere": lambda **more: nimbit.table(
        [(2, 1), (1, 3)], 64, misere=True, **more
    ),
    "1..300 --size 3e6 --grundy": lambda **more: nimbit.table(
        range(1, 301), 3_000_000, grundy=True, **more
    ),
    "nim:3 --size 9 --grundy --slice z=5 --value 2": lambda **more: nimbit.table(
        "nim:3", 9, grundy=True, slice={"z": 5}, value=2, **more
    ),
    "wythoff --size 99 --grundy --line 0,1:2,1": lambda **more: nimbit.table(
        "wythoff", 99, grundy=True, line=((0, 1), (2, 1)), **more
    ),
    "'(2,1) (1,3)' --size 1e30 --window 1e20..1e20+99,7..70 --every 3": lambda **more: nimbit.table(
        np.array([[2, 1], [1, 3]]),
        10**30,
        window=(range(10**20, 10**20 + 100), "7..70"),
        every=3,
        **more,
    ),
    "kayles --size 3 --max-heap 3 --misere": lambda **more: nimbit.table(
        "kayles", 3, max_heap=3, misere=True, **more
    ),
    "'(1,0) (-1,1)' --size 9 --defeated '(0,0)'": lambda **more: nimbit.table(
        [(1, 0), (-1, 1)], 9, defeated=[(0, 0)], **more
    ),
}


@pytest.mark.parametrize("line", TABLES)
def test_tables(command, line):
    expected = np.load(io.BytesIO(command(f"table {line} --format npy")))
    found = TABLES[line]()
    assert found.dtype == expected.dtype
    assert np.array_equal(found, expected)
    assert np.array_equal(np.concatenate(list(TABLES[line](batches=True))), expected.ravel())


def test_picked_cells_and_iterates(command):
    picked = nimbit.table("squares", 9999, grundy=True, first=True)
    assert as_text(picked.tolist()) == command("table squares --size 9999 --grundy --first")
    expected = np.load(
        io.BytesIO(command("star '(4,0) (0,3)' --size 40 --misere --all-steps --format npy"))
    )
    assert np.array_equal(
        nimbit.star([(4, 0), (0, 3)], 40, misere=True, all_steps=True).sets, expected
    )


OBJECTS = {
    "sweep 1000 --stat sum,phi/order --summary": lambda: nimbit.sweep(
        1000, stats="sum,phi/order", summary=True
    ),
    "census --largest 9 --summary": lambda: nimbit.census(largest=9, summary=True),
    "table 2,5,7 --size 10^50 --grundy --summary": lambda: nimbit.table(
        {2, 5, 7}, 10**50, grundy=True, summary=True
    ),
    "star 4,9 --size 72 --misere --limit": lambda: nimbit.star([4, 9], 72, misere=True, limit=True),
    "quotient octal:0.123": lambda: nimbit.quotient("octal:0.123"),
    "quotient 1,3,4 --max-heap 5": lambda: nimbit.quotient([1, 3, 4], max_heap=5),
    "solve kayles 10^20 9 --misere": lambda: nimbit.solve("kayles", 10**20, 9, misere=True),
    "congruent kayles 1,8 5 --misere": lambda: nimbit.congruent("kayles", [1, 8], 5, misere=True),
    "go 7": lambda: nimbit.go(7),
    "solve kayles 7 11 10^20": lambda: nimbit.solve("kayles", 7, 11, 10**20),
    "solve wythoff '(10^30,10^31)'": lambda: nimbit.solve("wythoff", (10**30, 10**31)),
    "period 2,5,7 --grundy --misere": lambda: nimbit.period([2, 5, 7], grundy=True, misere=True),
    "strategy '(1,5) (5,1) (6,6)' --summary": lambda: nimbit.strategy(
        [(1, 5), (5, 1), (6, 6)], summary=True
    ),
    "strategy kayles --max-heap 3 --misere": lambda: nimbit.strategy(
        "kayles", max_heap=3, misere=True
    ),
    "congruent '(1,0) (0,1) (-1,1)' 0,1 0,2 --misere": lambda: nimbit.congruent(
        "(1,0) (0,1) (-1,1)", (0, 1), (0, 2), misere=True
    ),
    "smith 2..4 3 3 --degree 2": lambda: nimbit.smith(range(2, 5), 3, 3, degree=2),
    "smith --box 4 4 4 --class 3": lambda: nimbit.smith(4, 4, 4, box=True, symmetry=3),
    "noncrossing 4 --polynomial": lambda: nimbit.noncrossing(4, polynomial=True),
}


def as_json(value):
    if isinstance(value, nimbit.Result):
        return {key: as_json(value[key]) for key in value if key != "sets"}
    if isinstance(value, list):
        return [as_json(each) for each in value]
    return str(value) if type(value) in (int, Fraction) else value


@pytest.mark.parametrize("line", OBJECTS)
def test_objects(command, line):
    expected = json.loads(command(line + " --json"))
    del expected["run"]
    assert as_json(OBJECTS[line]()) == expected


def test_misere_heaps_and_a_quotient_that_is_cut_short():
    assert nimbit.table("kayles", 12, genus=True)[[5, 11]].tolist() == ["4^146", "6^46"]
    assert nimbit.table("kayles", 6, grundy=True, misere=True).tolist() == [1, 0, 2, 3, 0, 1]
    with pytest.warns(nimbit.NimbitWarning, match="partial"):
        assert not nimbit.quotient("dawson-kayles", budget=0.2, output="part.json").proved
    assert nimbit.check("part.json").ok


def test_files(command):
    assert nimbit.terms("A137606", 100) == [
        int(word) for word in command("bfile A137606 --terms 100").split()[1::2]
    ]
    assert nimbit.bfile("A001122", Path("b.txt"), upto=10**4, header=True).computed > 0
    assert Path("b.txt").read_bytes() == command("bfile A001122 --upto 1e4 --header")
    assert nimbit.check("b.txt").ok
    Path("wrong.txt").write_text("1 3\n2 5\n3 12\n")
    assert nimbit.check("wrong.txt", sequence="A001122").first_difference == {
        "at": 3,
        "found": 12,
        "expected": 11,
        "line": 3,
    }
    nimbit.strategy([(1, 3), (2, -1)], output="proof.json")
    assert nimbit.check("proof.json").ok
    nimbit.sweep(999, output="plot.pdf", log=True)
    assert Path("plot.pdf").read_bytes() == command("sweep 999 --log --format pdf")


def test_groups_and_parameters() -> None:
    least = nimbit.orders(range(3, 300), primes=True, where="index<=3", by="index", stats="min(N)")
    assert least.tolist() == [(1, 3), (2, 7), (3, 43)]
    assert least.dtype == np.dtype([("index", np.int64), ("min(N)", np.int64)])
    roots = nimbit.orders(
        100, primes=True, parameters={"b": range(4, 7)}, where="index(b)==1", stats="N", limit=1
    )
    assert roots[["b", "N"]].tolist() == [(5, 2), (6, 11)]
    # The types hold the values of every combination, and of a sum.
    powers = nimbit.sweep(2, parameters={"a": range(1, 71)}, stats="m^a")
    assert powers["m^a"][-1] == 2**70
    assert nimbit.sweep(4, count_at=[4], stats="sum(2^62)").tolist() == [(4, 2**64)]
