"""What a benchmark is given, and what it reports."""

from dataclasses import dataclass
from pathlib import Path

import msgspec


@dataclass(frozen=True)
class Options:
    label_studio: str | None
    inspect: str | None
    data: Path | None
    figures: list[int]
    times: float


class Row(msgspec.Struct, omit_defaults=True):
    """`bound` is a target for our figure, and `ratio_target` for how many times better it is than the peer's."""

    name: str
    unit: str
    ours: float
    peer: float | None = None
    ratio_target: float | None = None
    bound: float | None = None
    more_is_better: bool = False
    remark: str = ""

    @property
    def ratio(self) -> float | None:
        if not (self.peer and self.ours):
            return None
        return self.ours / self.peer if self.more_is_better else self.peer / self.ours

    @property
    def met(self) -> bool | None:
        """None if no target could be checked."""
        checks = []
        if self.bound is not None:
            checks.append(self.ours >= self.bound if self.more_is_better else self.ours <= self.bound)
        if self.ratio and self.ratio_target:
            checks.append(self.ratio >= self.ratio_target)
        return all(checks) if checks else None

    def as_json(self) -> dict:
        return msgspec.to_builtins(self) | {"ratio": self.ratio, "met": self.met}

    def __str__(self) -> str:
        beside = f"peer {_figure(self.peer)}, {self.ratio:.1f}x" if self.peer and self.ratio else ""
        targets = [f"{self.ratio_target:g}x"] if self.ratio_target else []
        targets += [] if self.bound is None else [f"{'≥' if self.more_is_better else '≤'} {self.bound:g}"]
        verdict = {True: "met", False: "MISSED", None: ""}[self.met]
        ours = f"{_figure(self.ours):>7} {self.unit:7}"
        return f"{self.name[:64]:64} {ours} {beside:20} {', '.join(targets):12} {verdict:6} {self.remark}".rstrip()


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
