"""Writing a PNG, which is most of the work of a release and much of an ingest.

Pillow and OpenCV take over twice as long for a file of the same size. Run-length deflate searches for nothing, so
its bytes do not depend on the processor.
"""

import struct

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from zlib_ng import zlib_ng

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BIT_DEPTH, GREY, RGB = 8, 0, 2
NO_FILTER, UP_FILTER = 0, 2


def png_of(image: Image.Image) -> bytes:
    """Lossless RGB, with no metadata."""
    pixels = np.asarray(image if image.mode == "RGB" else image.convert("RGB")).reshape(image.height, -1)
    rows = np.empty((image.height, 1 + pixels.shape[1]), np.uint8)
    rows[:, 0], rows[0, 1:] = UP_FILTER, pixels[0]
    np.subtract(pixels[1:], pixels[:-1], out=rows[1:, 1:])
    return _encoded(rows, image.width, RGB)


def grey_png_of(image: Image.Image) -> bytes:
    """For text on a plain ground, whose runs a filter would only break up."""
    rows = np.empty((image.height, 1 + image.width), np.uint8)
    rows[:, 0], rows[:, 1:] = NO_FILTER, np.asarray(image)
    return _encoded(rows, image.width, GREY)


def _encoded(rows: NDArray[np.uint8], width: int, colour_type: int) -> bytes:
    deflate = zlib_ng.compressobj(level=1, memLevel=9, strategy=zlib_ng.Z_RLE)
    header = struct.pack(">IIBBxxx", width, len(rows), BIT_DEPTH, colour_type)
    chunks = {b"IHDR": header, b"IDAT": deflate.compress(rows.data) + deflate.flush(), b"IEND": b""}
    return SIGNATURE + b"".join(_chunk(kind, data) for kind, data in chunks.items())


def _chunk(kind: bytes, data: bytes) -> bytes:
    return b"".join([len(data).to_bytes(4), kind, data, zlib_ng.crc32(data, zlib_ng.crc32(kind)).to_bytes(4)])
