"""What Seta raises."""


class Error(Exception):
    """The base of the others."""


class InputError(Error, ValueError):
    """An argument, a file, a space or an action cannot be used."""


class PlayError(Error, RuntimeError):
    """An environment or a policy misbehaved. What it raised, if anything, is the `__cause__`."""
