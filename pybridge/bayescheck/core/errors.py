"""The errors that users are meant to read."""


class InputError(ValueError):
    """The data or an option cannot be used. The message names the cause."""


def suggestion(typed: str, choices: list[str]) -> str:
    """Return a sentence that offers the closest of ``choices``, or else lists them."""
    import difflib

    folded = {choice.casefold(): choice for choice in choices}
    if close := difflib.get_close_matches(typed.casefold(), folded, n=1):
        return f"Did you mean {folded[close[0]]!r}?"
    more = f" and {len(choices) - 20:,} more" if len(choices) > 20 else ""
    return f"Choose from {', '.join(map(repr, choices[:20]))}{more}."
