"""The failures that users are told about, in words meant for them."""


class InputError(ValueError):
    """A file, option or entry that cannot be used. The message names the cause."""


class Undefined(Exception):
    """A quantity that does not exist, or that the input does not determine. The message says why."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the job that called it."""
