"""Automatic checks on a data point. The same ones run for the editor, submission, review and release."""

from annotation.evidence import Evidence
from annotation.gates import candidates, claims, completeness, duplicates, names, pixels, wording
from annotation.gates.gate import Finding, Gate, Setting

GATES: tuple[Gate, ...] = tuple(
    gate for group in (completeness, names, candidates, pixels, claims, wording, duplicates) for gate in group.GATES
)


def check(evidence: Evidence, setting: Setting) -> list[Finding]:
    return [
        Finding(gate.name, gate.severity, message, evidence.point.key)
        for gate in GATES
        if gate.applies_to(evidence) and (message := gate.check(evidence, setting))
    ]
