"""Finding an installed font for the characters that the usual one lacks."""

import functools
from pathlib import Path

from matplotlib import font_manager, ft2font

from bayescheck.core.errors import InputError

FIGURE_FONT = "DejaVu Sans"


def missing_font(characters: str) -> InputError:
    """Return the error for characters that cannot be drawn."""
    codes = ", ".join(f"U+{ord(character):04X}" for character in characters[:5])
    return InputError(
        f"No installed font has {characters[:5]!r} ({codes}). Install one that does, such as a "
        "Noto font, or give the name another spelling with the labels option."
    )


def figure_families(text: str) -> list[str]:
    """Return the font families that together draw ``text``, the figures' own first."""
    own = font_manager.get_font(
        font_manager.findfont(font_manager.FontProperties(family=[FIGURE_FONT]))
    )
    lacking = [c for c in text if c != "\n" and not own.get_char_index(ord(c))]
    return [FIGURE_FONT, *dict.fromkeys(map(installed_family, lacking))]


@functools.cache
def installed_family(character: str) -> str:
    """Return the family of a system font that has this character, and let Matplotlib use it."""
    for path in _system_fonts():
        try:
            font = ft2font.FT2Font(path)
        except (OSError, RuntimeError):  # Fonts of bitmaps, such as color emoji, do not load.
            continue
        # A last-resort font has a box for every character.
        is_real = font.scalable and "lastresort" not in font.family_name.lower().replace(" ", "")
        if is_real and font.get_char_index(ord(character)):
            _register(path)
            return font.family_name
    _system_fonts.cache_clear()  # The user may now install one.
    raise missing_font(character)


@functools.cache
def _system_fonts() -> list[str]:
    """List the fonts afresh, as Matplotlib's own list misses any installed since its first run."""

    def plainest_first(path: str) -> tuple[bool, bool, str]:
        name = Path(path).stem.lower()
        styled = any(word in name for word in ("bold", "italic", "oblique", "light", "mono"))
        return styled, "sans" not in name, name

    return sorted(font_manager.findSystemFonts(), key=plainest_first)


@functools.cache
def _register(path: str) -> None:
    font_manager.fontManager.addfont(path)
