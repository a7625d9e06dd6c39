"""What nimbit raises and warns of."""


class Error(Exception):
    """The base of nimbit's exceptions."""


class WrongValue(Error):
    """Verification found a wrong value. Nothing of this job should be used."""


class Refusal(Error, ValueError):
    """The input is bad, or past a limit."""


class MachineFailure(Error):
    """A disk, a device or the memory failed the job."""


class OutOfMemory(MachineFailure, MemoryError):
    """The memory ran out."""


class Undecided(Error):
    """No answer was proved within the budget."""


class NimbitWarning(UserWarning):
    """The job goes on, but its result may not be what was meant."""


# In the order of the library's kinds of error.
KINDS = (OutOfMemory, WrongValue, Refusal, MachineFailure, Undecided)
