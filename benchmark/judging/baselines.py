"""Judges that never read the question. A model must beat them to have shown anything."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from annotation.blind.question import seeded_rank


def random_choice(seed: int, question_key: str, choices: int) -> int:
    return int.from_bytes(seeded_rank(seed, "random baseline", question_key)) % choices


def sharpest(crops: Sequence[bytes]) -> int:
    """The first of equals wins."""
    return int(np.argmax([sharpness(crop) for crop in crops]))


def sharpness(png: bytes) -> float:
    """The variance of the four-neighbour Laplacian of the grey image, without its border."""
    grey = np.asarray(Image.open(BytesIO(png)).convert("L"), dtype=np.int16)
    laplacian = grey[:-2, 1:-1] + grey[2:, 1:-1] + grey[1:-1, :-2] + grey[1:-1, 2:] - 4 * grey[1:-1, 1:-1]
    return float(laplacian.var())
