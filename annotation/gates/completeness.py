"""Gates that ask whether a data point has all its parts."""

from annotation.evidence import Evidence
from annotation.gates.gate import Gate, Setting, quoted

REFERENCE_AXIS = "reference_fidelity"
PROMPT_AXIS = "prompt_match"


def has_claim(evidence: Evidence, setting: Setting) -> str | None:
    if evidence.claim is None or not evidence.claim.text.strip():
        return "Choose the claim that this data point rests on."
    return None


def has_leaf_or_reason(evidence: Evidence, setting: Setting) -> str | None:
    point, codebook = evidence.point, setting.codebook
    if point.leaf in codebook.leaf_by_key or point.reason in codebook.reason_by_key:
        return None
    if former := codebook.former_by_key.get(point.leaf or point.reason or ""):
        advice = "Choose the one that fits." if former.successors else "Choose another leaf or reason code."
        return f"{former.name} has been {codebook.fate_of(former)}. {advice}"
    if unknown := point.leaf or point.reason:
        return f"“{unknown}” is not in the current codebook. Choose another leaf or reason code."
    return "Choose a leaf, or a reason code if the claim is out of scope."


def has_winner_and_rival(evidence: Evidence, setting: Setting) -> str | None:
    point = evidence.point
    if point.example is None:
        return "Choose the example that the claim is about."
    if point.winner is None:
        return "Choose the method that the authors say is better."
    if not point.rivals:
        return "Choose at least one rival that the winner is compared with."
    return None


def candidates_have_panels(evidence: Evidence, setting: Setting) -> str | None:
    if evidence.point.example and evidence.without_panel:
        kind = "zoom" if evidence.point.zoom else "main"
        return (
            f"This example has no such {kind} tile for {quoted(evidence.without_panel)}. Draw it, or drop the method."
        )
    return None


def is_confirmed(evidence: Evidence, setting: Setting) -> str | None:
    if evidence.unconfirmed_panels and not evidence.point.reason:
        return "Some of its panels are still only proposed. Check them and accept them."
    if not evidence.point.confirmed:
        return "It is still a suggestion. Check it and confirm it."
    return None


def reference_is_shown(evidence: Evidence, setting: Setting) -> str | None:
    if _axis(evidence, setting) == REFERENCE_AXIS and not evidence.context:
        return "This leaf needs a reference, and the example has none. Box its reference or input, or change the leaf."
    return None


def prompt_is_shown(evidence: Evidence, setting: Setting) -> str | None:
    if _axis(evidence, setting) == PROMPT_AXIS and not evidence.prompt:
        return "This leaf needs a prompt, and the example has none. Enter its prompt, or change the leaf."
    return None


def _axis(evidence: Evidence, setting: Setting) -> str | None:
    leaf = setting.codebook.leaf_by_key.get(evidence.point.leaf or "")
    return leaf.axis if leaf else None


GATES = (
    Gate(has_claim, out_of_scope_too=True),
    Gate(has_leaf_or_reason, out_of_scope_too=True),
    Gate(has_winner_and_rival),
    Gate(candidates_have_panels),
    Gate(is_confirmed, out_of_scope_too=True),
    Gate(reference_is_shown),
    Gate(prompt_is_shown),
)
