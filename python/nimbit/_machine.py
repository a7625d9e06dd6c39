"""The command doctor."""

from . import _core
from ._errors import Error
from ._results import Result
from ._run import Options, finish


def _self_test(options: Options, device: int = 0) -> str:
    try:
        finish("self_test", {"device": device}, options)
    except Error as error:
        return f"FAILED: {error}"
    return "passed"


def doctor() -> Result:
    """Lists the SIMD level, the cores, the GPUs and NVRTC, and tests each back end.

    >>> nimbit.doctor().self_tests
    Result(reference='passed', cpu='passed')
    """
    machine = finish("machine", {}, {})["data"]
    machine["devices"] = [
        Result(
            {
                "name": name,
                "capability": (major, minor),
                "memory": memory,
                "self_test": _self_test({"backend": "cuda"}, device),
            }
        )
        for device, (name, major, minor, memory) in enumerate(machine["devices"])
    ]
    tests = {
        "reference": _self_test({"backend": "reference"}),
        "cpu": _self_test({"backend": "cpu"}),
    }
    return Result({"version": _core.version(), **machine, "self_tests": Result(tests)})
