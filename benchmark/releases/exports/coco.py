"""The panels that a release's questions show, as COCO boxes on their figures."""

from typing import Any

import msgspec

from benchmark.releases.exports.bundle import Bundle
from benchmark.releases.exports.workbench import write_card
from benchmark.releases.frozen import Region
from benchmark.releases.models import Release
from papers.files import sha256_of

CATEGORIES = {"output": 1, "input": 2, "reference": 3}


def write_coco(bundle: Bundle, release: Release) -> None:
    write_card(bundle, release)
    images: dict[str, dict[str, Any]] = {}
    panels: dict[tuple[int, Region], dict[str, Any]] = {}
    for question in release.frozen_questions():
        if (source := question.source) is None:
            continue
        place, path = source.figure, f"images/{sha256_of(question.figure_image)[:24]}.png"
        bundle.add_stored(path, question.figure_image)
        about = {"width": place.width, "height": place.height, "paper_id": question.paper_key, "figure": place.number}
        image_id = images.setdefault(path, {"id": len(images) + 1, "file_name": path, "split": question.side, **about})[
            "id"
        ]
        kinds = [("output", method) for method in question.methods] + [(role, None) for role in question.context_roles]
        for region, (category, method) in zip([*source.candidates, *source.context], kinds, strict=True):
            left, top, right, bottom = place.in_pixels(region.box)
            shape = {
                "bbox": [left, top, right - left, bottom - top],
                "area": (right - left) * (bottom - top),
                "iscrowd": 0,
            }
            panel = {"id": len(panels) + 1, "image_id": image_id, "category_id": CATEGORIES[category], **shape}
            panels.setdefault((image_id, region), panel | {"attributes": {"method": method}})
    document = {
        "info": {"description": release.summary.project},
        "licenses": [],
        "categories": [{"id": number, "name": name, "supercategory": "panel"} for name, number in CATEGORIES.items()],
        "images": list(images.values()),
        "annotations": list(panels.values()),
    }
    bundle.add("panels.json", msgspec.json.encode(document))
