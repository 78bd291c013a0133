"""Automatic checks on a data point. The same ones run for the editor, submission, review and release."""

from collections.abc import Iterable

from annotation.evidence import Evidence
from annotation.gates import candidates, claims, completeness, duplicates, names, pixels, wording
from annotation.gates.gate import Finding, Gate, Setting

GATES: tuple[Gate, ...] = tuple(
    gate for group in (completeness, names, candidates, pixels, claims, wording, duplicates) for gate in group.GATES
)
BUT_FOR_PIXELS = tuple(gate for gate in GATES if gate not in pixels.GATES)


def check(evidence: Evidence, setting: Setting, gates: Iterable[Gate] = GATES) -> list[Finding]:
    return [
        Finding(gate.name, gate.severity, message, evidence.point.key)
        for gate in gates
        if gate.applies_to(evidence) and (message := gate.check(evidence, setting))
    ]
