import msgspec

from benchmark.releases.frozen import Summary


class Remark(msgspec.Struct):
    file: str
    line: int | None
    message: str
    is_fault: bool

    def __str__(self) -> str:
        return f"{self.file}{f', line {self.line}' if self.line else ''}: {self.message}"


class Report(msgspec.Struct):
    """A line with a fault cannot be imported. A note is about one that can, or that its authors do not score."""

    releases: list[Summary] = []
    faults: int = 0
    notes: int = 0
    faults_by_file: dict[str, int] = {}
    remarks: list[Remark] = []
