"""The command doctor."""

from . import _core
from ._errors import Error
from ._results import Result
from ._run import events, finish


def _self_test(backend: str, device: int | None = None) -> str:
    try:
        dict(events("doctor", {"backend": backend, "devices": device}, {}, "test"))
    except Error as error:
        return f"FAILED: {error}"
    return "passed"


def doctor() -> Result:
    """Lists the SIMD level, the cores, the GPUs and NVRTC, and tests each back end.

    >>> nimbit.doctor().self_tests
    Result(reference='passed', cpu='passed')
    """
    machine = finish("doctor", {}, {})["data"]
    machine["devices"] = [
        Result(
            {
                "name": name,
                "capability": (major, minor),
                "memory": memory,
                "self_test": _self_test("cuda", device),
            }
        )
        for device, (name, major, minor, memory) in enumerate(machine["devices"])
    ]
    tests = {backend: _self_test(backend) for backend in ("reference", "cpu")}
    return Result({"version": _core.version(), **machine, "self_tests": Result(tests)})
