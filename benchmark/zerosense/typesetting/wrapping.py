"""Breaking text into lines. Widths are in ems."""

import re
from collections.abc import Iterable

from benchmark.zerosense.scripts import HAN_RANGE
from benchmark.zerosense.typesetting.faces import Face

LONGEST_UNBROKEN = 24
"""In characters. A longer run, such as an address, may be broken anywhere."""
_OPENING, _CLOSING = "（《〈【「『“‘", "，。、；：！？）》〉】」』”’…"
_RUN = rf"\S[^\s{HAN_RANGE}（《〈【「『]{{0,{LONGEST_UNBROKEN - 1}}}"
_UNIT = re.compile(rf"(\s*)([{_OPENING}]{{0,3}}(?:[{HAN_RANGE}]|{_RUN})[{_CLOSING}]{{0,3}})")

Unit = tuple[str, str]
"""What comes before it (nothing, a space or a line break), and a piece of text that is never broken."""


def units_of(text: str) -> list[Unit]:
    return [(gap and ("\n" if "\n" in gap else " "), piece) for gap, piece in _UNIT.findall(text.strip())]


def join(units: Iterable[Unit]) -> str:
    return "".join(map("".join, units)).lstrip()


class Lines:
    """Takes units one by one, for as long as they fit."""

    def __init__(self, face: Face, width: float, most: float = float("inf")) -> None:
        self.lines: list[list[Unit]] = []
        self.reach = 0.0
        """Of the last line."""
        self._measure, self._space = face.width, face.width(" ")
        self._width, self._most = width + 1e-9, most

    def has_room(self, gap: str, piece: str) -> bool:
        width = self._measure(piece)
        return width <= self._width if len(self.lines) < self._most else self._reach_with(gap, width) <= self._width

    def add(self, unit: Unit) -> bool:
        width = self._measure(unit[1])
        if (reach := self._reach_with(unit[0], width)) <= self._width:
            self.lines[-1].append(unit)
            self.reach = reach
        elif width <= self._width and len(self.lines) < self._most:
            self.lines.append([unit])
            self.reach = width
        else:
            return False
        return True

    def _reach_with(self, gap: str, width: float) -> float:
        if gap == "\n" or not self.lines:
            return float("inf")
        return self.reach + width + (self._space if gap else 0)


def wrap(units: Iterable[Unit], face: Face, width: float, most: float = float("inf")) -> list[list[Unit]]:
    """Stops at the first unit that does not fit."""
    lines = Lines(face, width, most)
    all(map(lines.add, units))
    return lines.lines
