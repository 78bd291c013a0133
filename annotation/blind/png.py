"""Writing a PNG, which is most of the work of a release.

Pillow and OpenCV take over twice as long for a file of the same size. Run-length deflate searches for nothing, so
its bytes do not depend on the processor.
"""

import struct

import numpy as np
from PIL import Image
from zlib_ng import zlib_ng

SIGNATURE = b"\x89PNG\r\n\x1a\n"
BIT_DEPTH, RGB, UP_FILTER = 8, 2, 2


def png_of(image: Image.Image) -> bytes:
    """Lossless RGB, with no metadata."""
    pixels = np.asarray(image if image.mode == "RGB" else image.convert("RGB")).reshape(image.height, -1)
    rows = np.empty((image.height, 1 + pixels.shape[1]), np.uint8)
    rows[:, 0], rows[0, 1:] = UP_FILTER, pixels[0]
    np.subtract(pixels[1:], pixels[:-1], out=rows[1:, 1:])
    deflate = zlib_ng.compressobj(level=1, memLevel=9, strategy=zlib_ng.Z_RLE)
    header = struct.pack(">IIBBxxx", image.width, image.height, BIT_DEPTH, RGB)
    chunks = {b"IHDR": header, b"IDAT": deflate.compress(rows.data) + deflate.flush(), b"IEND": b""}
    return SIGNATURE + b"".join(_chunk(kind, data) for kind, data in chunks.items())


def _chunk(kind: bytes, data: bytes) -> bytes:
    return b"".join([len(data).to_bytes(4), kind, data, zlib_ng.crc32(data, zlib_ng.crc32(kind)).to_bytes(4)])
