"""The errors that users are meant to read."""


class InputError(ValueError):
    """The data or an option cannot be used. The message names the cause."""
