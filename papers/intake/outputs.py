"""Recognising a lab's own outputs: one folder per method, with the same file names in each."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import PurePosixPath

from papers.extraction.methods import Methods
from papers.proposals import Role, UnreadableFileError

MAX_METHODS = 40
ROLE_ORDER = [Role.INPUT, Role.OTHER, Role.BASELINE, Role.PROPOSED, Role.REFERENCE]

Examples = dict[str, list[tuple[str, PurePosixPath]]]
"""For each example's name, its methods and their files, in the order that figures show them."""


@cache
def role_of(folder: str) -> Role:
    return Methods().role(folder.replace("_", " "))


def match_outputs(images: Sequence[PurePosixPath]) -> Examples:
    """Empty where no two folders share a file name, so that the images are figures in their own right."""
    levels = range(max((len(image.parts) for image in images), default=0) - 1)
    readings = [examples for level in levels if (examples := _examples_at(level, images))]
    if len(readings) > 1:
        # Scenes inside methods look just like methods inside scenes, unless a folder's name tells.
        readings = [
            examples for examples in readings if any(role_of(name) != Role.BASELINE for name in _methods(examples))
        ]
        if len(readings) != 1:
            raise UnreadableFileError(
                "It is unclear which level of its folders names the methods. Call one of them “ours”, “input” or “gt”."
            )
    if readings and len(_methods(readings[0])) > MAX_METHODS:
        raise UnreadableFileError(f"It has more than {MAX_METHODS} folders of outputs; there should be one per method.")
    return readings[0] if readings else {}


def _examples_at(level: int, images: Sequence[PurePosixPath]) -> Examples:
    found: defaultdict[str, dict[str, PurePosixPath]] = defaultdict(dict)
    shared_depth = len(PurePosixPath(posixpath.commonpath(images)).parts)
    for image in sorted(images):
        if shared_depth <= level < len(image.parts) - 1:
            *folders, _ = image.parts
            method = folders.pop(level)
            # Scripts often repeat the method in the file's name, as in "0001_ours.png".
            own_name = rf"[-_ .]{re.escape(method)}$|^{re.escape(method)}[-_ .]"
            stem = re.sub(own_name, "", image.stem, flags=re.IGNORECASE)
            found["/".join([*folders[shared_depth:], stem]).lower()].setdefault(method, image)
    return {
        name: sorted(outputs.items(), key=lambda output: ROLE_ORDER.index(role_of(output[0])))
        for name, outputs in sorted(found.items())
        if len(outputs) > 1
    }


def _methods(examples: Examples) -> set[str]:
    return {method for outputs in examples.values() for method, _ in outputs}
