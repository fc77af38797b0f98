"""A grid that is too large for its numbers to be read, as an image in shades of blue."""

import struct
import zlib
from base64 import b64encode

import numpy as np

from frenicle.models.grid import Grid

MAX_PIXELS = 1000
"""A grid with a longer side is sampled."""


def shades(grid: Grid) -> str:
    """Make a PNG as a `data:` address: white for a blank, and from light to dark as values rise."""
    stride = -(-max(grid.shape) // MAX_PIXELS) | 1
    numbers, given = grid.numbers[::stride, ::stride].astype(float), grid.given[::stride, ::stride]
    pixels = np.zeros(numbers.shape, dtype=np.uint8)
    if given.any():
        above = numbers[given] - numbers[given].min()
        pixels[given] = 1 + 254 * above / (above.max() or 1)
    palette = np.vstack([[255] * 3, np.linspace((240, 246, 255), (8, 48, 107), 255)])
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", *pixels.shape[::-1], 8, 3, 0, 0, 0),
        b"PLTE": palette.astype(np.uint8).tobytes(),
        b"IDAT": zlib.compress(np.pad(pixels, ((0, 0), (1, 0))).tobytes()),
        b"IEND": b"",
    }
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        for kind, data in chunks.items()
    )
    return "data:image/png;base64," + b64encode(png).decode()
