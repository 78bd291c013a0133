"""What differs between two versions of a data point, in a reviewer's words."""

from typing import NamedTuple

from annotation.evidence import Evidence
from taxonomy.codebook import Codebook


class Change(NamedTuple):
    what: str
    before: str
    after: str


def changes_between(before: Evidence, after: Evidence, codebook: Codebook) -> list[Change]:
    old, new = _facts(before, codebook), _facts(after, codebook)
    changes = [Change(what, old[what], new[what]) for what in old if old[what] != new[what]]
    earlier = {tile.method: tile for tile in (*before.candidates, *before.context)}
    for tile in (*after.candidates, *after.context):
        was = earlier.get(tile.method, tile)
        if was.box != tile.box:
            changes.append(Change(f"Panel of {tile.method}", "", "moved or resized"))
        if was.masks != tile.masks:
            changes.append(Change(f"Masks on {tile.method}", "", "changed"))
    return changes


def _facts(evidence: Evidence, codebook: Codebook) -> dict[str, str]:
    point = evidence.point
    return {
        "Claim": evidence.claim.text if evidence.claim else "",
        "Winner": evidence.winner.method if evidence.winner else "",
        "Rivals": ", ".join(sorted(tile.method for tile in evidence.rivals)),
        "Context": ", ".join(tile.method for tile in evidence.context),
        "Leaf": codebook.name_of(point.leaf or point.reason or ""),
        "Criterion": point.criterion,
        "Prompt": evidence.prompt,
        "About": point.scope,
        "Crops": evidence.crops,
    }
