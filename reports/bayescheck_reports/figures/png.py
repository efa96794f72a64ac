"""Pixels as a PNG file."""

import struct
import zlib
from typing import Any

import numpy as np


def png(rgba: Any, dpi: int) -> bytes:
    """Encode the rows as they are. Pillow tries five filters on each, for three times the time."""
    height, width, _ = np.shape(rgba)
    rows = np.pad(np.reshape(rgba, (height, -1)), ((0, 0), (1, 0)))  # 0 leads an unfiltered row
    per_metre = round(dpi / 0.0254)
    chunks = (
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0),  # 8-bit RGBA
        b"pHYs" + struct.pack(">2IB", per_metre, per_metre, 1),
        b"IDAT" + zlib.compress(rows.data, 3),
        b"IEND",
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
