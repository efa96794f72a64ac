"""Failures of the Stan toolchain that users are meant to read."""


class StanError(Exception):
    """A Stan program could not be compiled, loaded or sampled."""


class StanProgramError(StanError, ValueError):
    """The program, or the data given to it, is at fault."""


class ToolchainError(StanError, RuntimeError):
    """A tool is missing or failed. The message says what to install."""
