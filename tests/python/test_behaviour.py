"""Arguments, errors, warnings, progress, threads and Ctrl-C."""

import ctypes
import gc
import inspect
import pickle
import signal
import subprocess
import sys
import threading
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import nimbit

ENDLESS = {"m": 10**13, "full": True, "backend": "cpu"}


class SageInteger:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


class SageVector:
    def __init__(self, *entries):
        self.entries = entries

    def __len__(self):
        return len(self.entries)

    def __getitem__(self, place):
        return SageInteger(self.entries[place])


def test_a_vector_need_not_be_iterable():
    moves = [SageVector(1, 0), SageVector(0, 1)]
    assert nimbit.table(moves, SageVector(2, 2)).tolist() == [[True, False], [False, True]]


# Like Sage's real numbers, the last three are neither floats nor indices.
@pytest.mark.parametrize(
    "kind", [int, float, np.int32, np.uint64, np.array, SageInteger, np.float32, Decimal, Fraction]
)
def test_any_kind_of_integer(kind):
    assert nimbit.table([kind(2), kind(5)], kind(8), threads=kind(1)).nonzero()[0].tolist() == [
        0,
        1,
        4,
        7,
    ]
    assert nimbit.sweep([kind(6), kind(9)])["period"].tolist() == [5, 4]


def test_numbers_past_the_digits_that_python_converts():
    assert nimbit.solve([1, 2], 10**5000).after == [10**5000 - 1]
    assert f"after=[{'9' * 5000}]" in repr(nimbit.solve([1, 2], 10**5000))


def test_a_verdict_is_true_only_if_it_is_yes():
    Path("right.txt").write_text("1 3\n2 5\n3 11\n")
    Path("wrong.txt").write_text("1 3\n2 5\n3 7\n")
    assert nimbit.check("right.txt", sequence=1122)
    assert not nimbit.check("wrong.txt", sequence=1122)
    assert nimbit.congruent([1], 0, 2)
    assert not nimbit.congruent([1], 0, 1)


def test_results_and_reports_can_be_pickled():
    found = nimbit.quotient("kayles")
    report = nimbit.last_report()
    copies = pickle.loads(pickle.dumps((found, report)))
    assert copies == (found, report)
    assert "the checker passed" in repr(copies[1])
    assert copies[0].values[:3] == ["1", "a", "b"]
    assert list(copies[0].values()) == [found[key] for key in found]


def test_a_job_in_a_daemon_thread_lets_python_exit():
    script = """import nimbit, threading
started = threading.Event()
job = lambda: nimbit.sweep(10**13, full=True, summary=True, progress=lambda _: started.set())
threading.Thread(target=job, daemon=True).start()
started.wait()
class Slow:
    def __del__(self, sleep=__import__("time").sleep):
        sleep(0.2)
lingers = Slow()"""
    child = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert (child.returncode, child.stderr) == (0, b"")


def test_flint_keeps_nothing_of_a_finished_job():
    class Heap(ctypes.Structure):
        _fields_ = (
            ("others", ctypes.c_uint * 7),
            ("used", ctypes.c_uint),
            ("rest", ctypes.c_uint * 2),
        )

    measure = ctypes.CDLL(None).mallinfo
    measure.restype = Heap
    used = []
    for _ in range(2):
        for _ in range(20):
            nimbit.smith(8, 8, 8, threads=1)
            nimbit.noncrossing(40, polynomial=True, threads=1)
        gc.collect()
        used.append(measure().used)
    assert used[1] - used[0] < 1_000_000


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nimbit.sweep(1e18), "exact"),
        (lambda: nimbit.sweep(2.5), "exact"),
        (lambda: nimbit.sweep(Decimal("1.00000000000000000001")), "exact"),
        (lambda: nimbit.orders(range(10**30, 1, -1000)), "too long"),
        (lambda: nimbit.sweep(9, offset=1), "`output`"),
        (lambda: nimbit.sweep([]), "at least one"),
        (lambda: nimbit.sweep(range(5, 5)), "empty"),
        (lambda: nimbit.sweep([3, -1]), "from 1"),
        (lambda: nimbit.sweep(range(10)), "m "),
        (lambda: nimbit.sweep(9, stats="perod"), "perod"),
        (lambda: nimbit.sweep(9, backend="gpu"), "cuda"),
        (lambda: nimbit.sweep(9, force=True), "output"),
        (lambda: nimbit.sweep(9, summary=True, batches=True), "batches"),
        (lambda: nimbit.sweep(10**15), "`batches`"),
        (lambda: nimbit.table("1,2", 10**15), "`batches`"),
        (lambda: nimbit.table("1,2\0", 9), "null"),
        (lambda: nimbit.table("wythoff", 9, max_heap=3), "`max_heap`"),
        (lambda: nimbit.solve("kayles"), "position"),
        (lambda: nimbit.sweep(9, threads=0), "`threads`"),
        (lambda: nimbit.sweep(9, count_at=[5], stats="m"), "`stats` lists aggregates"),
        (lambda: nimbit.smith(2, 2, 2, symmetry=3), "`symmetry` is for `box`"),
        (lambda: nimbit.check("file", misere=True), "give it with `game`"),
        (lambda: nimbit.period([1], budget=-1), "not a time"),
        (lambda: nimbit.table([1], 9, format="csv"), "`output`"),
        (lambda: nimbit.check("missing-\udcff.txt"), "missing"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(nimbit.Refusal, match=cause) as raised:
        call()
    assert isinstance(raised.value, ValueError)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nimbit.sweep(9, ful=True, batches=True), "unexpected .*'ful'"),
        (lambda: nimbit.sweep(9, stat="m"), "unexpected .*'stat'"),
        (lambda: nimbit.sweep(9, range=5), "unexpected .*'range'"),
        (lambda: nimbit.sweep(9, quiet=True), "unexpected .*'quiet'"),
        (lambda: nimbit.orders(9, full=True), "unexpected .*'full'"),
        (lambda: nimbit.solve([1], 5, output="out"), "unexpected .*'output'"),
        (lambda: nimbit.terms("A001122", 3, header=True), "unexpected .*'header'"),
        (lambda: nimbit.sweep(9, full="no"), "`full`: expected True or False"),
        (lambda: nimbit.sweep(9, limit=[3]), "`limit`"),
        (lambda: nimbit.table(None, 9), "`game`"),
    ],
)
def test_a_misspelt_or_wrongly_typed_keyword_is_an_error(call, cause):
    with pytest.raises(TypeError, match=cause):
        call()


def test_signatures_and_docstrings_show_the_options():
    assert str(inspect.signature(nimbit.strategy)).startswith("(game: 'Game', *, ")
    assert inspect.signature(nimbit.period).parameters["grundy"].default is False
    assert {"stats", "count_at", "shard"} < set(inspect.signature(nimbit.sweep).parameters)
    assert "force" not in inspect.signature(nimbit.solve).parameters
    assert "\nsymmetry=N: With `box`, counts" in nimbit.smith.__doc__


def test_other_errors():
    with pytest.raises(TypeError, match="gruny"):
        nimbit.table("1,2", 9, gruny=True)
    with pytest.raises(TypeError, match="`where`: expected text, not function"):
        nimbit.sweep(9, where=lambda row: True)
    with pytest.raises(nimbit.Undecided, match="budget"):
        nimbit.period("octal:0.007", budget=0.05)
    with pytest.raises(nimbit.MachineFailure, match="space"):
        nimbit.sweep(9, output="/dev/full")


def test_a_warning_names_the_caller():
    with pytest.warns(nimbit.NimbitWarning, match="gz") as caught:
        nimbit.sweep(9, output="rows.gz")
    assert caught[0].filename == __file__


def test_an_array_is_not_a_copy_and_outlives_its_job():
    rows = nimbit.sweep(10**5)
    cells = nimbit.table("wythoff", 300, grundy=True)
    gc.collect()
    assert not rows.flags.owndata
    assert not cells.flags.owndata
    rows["period"] += 1
    assert (rows[5]["period"], cells[3, 4]) == (6, 2)


class Enough(Exception):
    pass


def test_other_threads_run_meanwhile_and_progress_may_end_a_job():
    found = []
    other = threading.Thread(target=lambda: found.append(nimbit.terms("A001122", 3)))

    def watch(now):
        assert (now.unit, now.total) == ("values of m", 10**13)
        if other.ident is None:
            other.start()
        if found:
            raise Enough

    with pytest.raises(Enough):
        nimbit.sweep(**ENDLESS, summary=True, progress=watch)
    assert found == [[3, 5, 11]]


def test_leaving_the_batches_stops_the_job():
    for batch in nimbit.sweep(**ENDLESS, batches=True):
        assert batch["m"][:5].tolist() == [1, 2, 3, 4, 6]
        break
    assert nimbit.go(4).period == 6


def interrupt(call):
    """Presses Ctrl-C in another Python once its progress line shows. Returns what it printed."""
    script = f"""import nimbit, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    nimbit.{call}
except KeyboardInterrupt:
    print(nimbit.terms("A001122", 3))"""
    with subprocess.Popen(
        [sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as child:
        assert child.stderr.read(10) == b"\rnimbit: ["
        child.send_signal(signal.SIGINT)
        printed = child.communicate()[0]
    assert child.returncode == 0
    return printed


@pytest.mark.parametrize(
    "call",
    [
        "sweep(10**13, full=True, summary=True",
        "table('squares', 10**8, grundy=True",
        "table('grundy', 10**8",
        "census(largest=40, summary=True",
    ],
)
def test_ctrl_c_leaves_the_module_usable(call):
    assert interrupt(call + ", progress=True)") == b"[3, 5, 11]\n"


def test_a_range_with_a_step_is_sieved():
    found = nimbit.orders(range(1, 10**12, 1000003), primes=True, where="index==1", summary=True)
    assert found["count"] == 13995  # from PARI/GP
    for sweep in nimbit.sweep, nimbit.orders:
        stepped = range(40, 3000, 14)
        options = {"stats": "order", "where": "order<50 || order>900"}
        assert sweep(stepped, **options).tolist() == sweep(list(stepped), **options).tolist()


def test_a_range_with_a_step_keeps_its_marks_and_its_members():
    assert nimbit.orders(range(1, 101, 2), count_at="10^n").tolist() == [(1, 1), (10, 5), (100, 50)]
    with pytest.raises(nimbit.Refusal, match="parenthesis"):
        nimbit.orders(range(1, 100, 7), where="N>50)||(N<10")


def test_a_base_may_be_a_fraction():
    found = nimbit.orders(41, base=Fraction(3, 2), primes=True, where="index==1", stats="N")
    assert found["N"].tolist() == [7, 11, 17, 31, 37, 41]  # A320384


def test_a_range_with_a_step_resumes_the_checkpoint_of_its_list():
    stepped = range(2**62, 2**62 + 10**7, 10)

    def stop(now):
        if now.done > 0:
            raise Enough

    for swept in list(stepped), stepped:
        with pytest.raises(Enough):
            nimbit.sweep(swept, summary=True, output="out", progress=stop)
        assert Path("out.nimbit-checkpoint").exists()


def test_ctrl_c_saves_a_checkpoint_from_which_the_same_call_resumes():
    interrupt("sweep(10**13, full=True, summary=True, output='out', progress=True)")
    assert b"state.sweep" in Path("out.nimbit-checkpoint").read_bytes()

    saved = nimbit.sweep(10**13, full=True, summary=True, output="out", dry_run=True).estimate.done
    assert saved > 0

    def watch(now):
        assert now.total == 10**13
        assert now.share >= saved
        raise Enough

    with pytest.raises(Enough):
        nimbit.sweep(10**13, full=True, summary=True, output="out", progress=watch)
