"""The error that bad input raises."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message names the cause, and the fix if there is one."""
