"""How one release differs from another."""

from typing import NamedTuple

from benchmark.releases.models import Release


class Difference(NamedTuple):
    added: set[str]
    removed: set[str]
    changed: set[str]
    """The same question, with other pixels, another order or another answer."""
    moved: set[str]
    """To another side of the split."""
    same: int


def previous_of(release: Release) -> Release | None:
    return release.project.releases.filter(number__lt=release.number, is_imported=release.is_imported).first()


def difference(earlier: Release, later: Release) -> Difference:
    return later.remembered(f"difference-from-{earlier.pk}", lambda: _compare(earlier, later))


def _compare(earlier: Release, later: Release) -> Difference:
    before, after = (
        {
            key: ((composite, winner), side)
            for key, composite, winner, side in release.questions.order_by().values_list(
                "key", "composite", "winner", "side"
            )
        }
        for release in (earlier, later)
    )
    shared = before.keys() & after.keys()
    changed = {key for key in shared if before[key][0] != after[key][0]}
    moved = {key for key in shared if before[key][1] != after[key][1]}
    return Difference(after.keys() - shared, before.keys() - shared, changed, moved, len(shared - changed - moved))
