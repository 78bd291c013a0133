"""Gates on what a judge would see in the crops."""

import re
from collections.abc import Iterator
from itertools import combinations

from annotation.evidence import Evidence, Tile, area, overlap
from annotation.gates.gate import Gate, Setting, Severity, quoted
from annotation.gates.mentions import CITATION, SELF_REFERENCE, first_name_in
from papers.looks import sketches_match

MIN_SHARE_VISIBLE = 0.4
SCORE = re.compile(r"\b(?:PSNR|SSIM|LPIPS|m?IoU|RMSE|EPE|FID)\b|\d\s?(?:dB|%|fps)|(?<![\d.$€£])\d{1,3}\.\d{2,}", re.I)


def crops_are_not_blank(evidence: Evidence, setting: Setting) -> str | None:
    if blank := [tile.method for tile in (*evidence.candidates, *evidence.context) if setting.look(tile).white]:
        return f"The crop of {quoted(blank)} is blank. Move its box, or use crops as printed if it is a drawing."
    return None


def crops_show_something(evidence: Evidence, setting: Setting) -> str | None:
    looks = [(tile.method, setting.look(tile)) for tile in evidence.candidates]
    if flat := [method for method, look in looks if look.flat and not look.white]:
        return f"The crop of {quoted(flat)} is one flat colour. Check that its box and masks are in the right place."
    return None


def candidates_differ(evidence: Evidence, setting: Setting) -> str | None:
    for a, b in combinations(evidence.candidates, 2):
        if sketches_match(setting.look(a).sketch, setting.look(b).sketch) and setting.same_pixels(a, b):
            return (
                f"The crops of {quoted([a.method, b.method])} are identical. "
                "If their outputs are drawn over the picture, use crops as printed; otherwise drop one."
            )
    return None


def winner_frame_is_ordinary(evidence: Evidence, setting: Setting) -> str | None:
    frames = {setting.look(tile).frame for tile in evidence.rivals}
    if evidence.winner and len(frames) == 1 and setting.look(evidence.winner).frame not in frames:
        return "Only the winner differs in its frame, which could give it away. Draw the boxes inside the frames."
    return None


def no_name_in_crops(evidence: Evidence, setting: Setting) -> str | None:
    for tile, text in _visible_text(evidence, setting):
        telling = SELF_REFERENCE.search(text) or CITATION.search(text)
        if name := first_name_in(text, setting.method_names) or (telling and telling.group()):
            return f"“{name}” can be read in the crop of {quoted([tile.method])}. Mask it, or tighten the box."
    return None


def no_score_in_crops(evidence: Evidence, setting: Setting) -> str | None:
    for tile, text in _visible_text(evidence, setting):
        if SCORE.search(text):
            return f"“{text}” in the crop of {quoted([tile.method])} looks like a score. Mask it, or tighten the box."
    return None


def _visible_text(evidence: Evidence, setting: Setting) -> Iterator[tuple[Tile, str]]:
    for tile in (*evidence.candidates, *evidence.context):
        for inscription in setting.inscriptions:
            box = inscription.box
            shown = overlap(box, tile.box) - sum(overlap(box, mask) for mask in tile.masks)
            if shown > MIN_SHARE_VISIBLE * area(box):
                yield tile, inscription.text


GATES = (
    Gate(crops_are_not_blank),
    Gate(crops_show_something, Severity.WARNS),
    Gate(candidates_differ),
    Gate(winner_frame_is_ordinary, Severity.WARNS),
    Gate(no_name_in_crops),
    Gate(no_score_in_crops, Severity.WARNS),
)
