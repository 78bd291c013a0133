"""What must hold of any saved sheet, finished or not. The editor never breaks these; a script might."""

from collections import Counter
from collections.abc import Iterator, Sequence

from annotation.content import Content, Mask, Panel, Part

ROUNDING = 0.01


def faults_in(content: Content, width: float, height: float) -> Iterator[str]:
    """`width` and `height` are the page's and not the figure's, whose bounds someone may correct at any time."""
    parts: dict[str, Sequence[Part]] = {
        "method": content.methods,
        "example": content.examples,
        "panel": content.panels,
        "mask": content.masks,
        "claim": content.claims,
        "point": content.points,
    }
    keys = {kind: Counter(part.key for part in listed) for kind, listed in parts.items()}
    for kind, counts in keys.items():
        yield from (f"Two {kind}s have the key {key}." for key, count in counts.items() if count > 1)

    def dangling(owner: str, kind: str, *references: str | None) -> Iterator[str]:
        return (f"{owner} names the unknown {kind} {key}." for key in references if key and key not in keys[kind])

    boxed: list[Panel | Mask] = [*content.panels, *content.masks]
    for part in boxed:
        left, top, right, bottom = part.box
        # Written so that NaN fails too.
        if not (-ROUNDING <= left < right <= width + ROUNDING and -ROUNDING <= top < bottom <= height + ROUNDING):
            yield f"The box of {part.key} must have a positive size and lie within {width:g} by {height:g}."
    for panel in content.panels:
        yield from dangling(f"Panel {panel.key}", "method", panel.method)
        yield from dangling(f"Panel {panel.key}", "example", panel.example)
    for point in content.points:
        owner = f"Point {point.key}"
        yield from dangling(owner, "example", point.example)
        yield from dangling(owner, "claim", point.claim)
        yield from dangling(owner, "method", point.winner, *point.rivals)
        if point.leaf and point.reason:
            yield f"{owner} has both a leaf and a reason code; it can have only one."
        if point.winner in point.rivals or len(set(point.rivals)) < len(point.rivals):
            yield f"{owner} names a method twice among its winner and rivals."
