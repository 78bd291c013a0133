"""The VisionQ authors' `taxonomy_codebook.json`: a tree of names, with no keys, leaf questions or cues."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from accounts.errors import RefusedError
from benchmark.curation.coverage.tables import SIDECAR
from benchmark.releases.imports.published import FINAL_NAMES
from taxonomy.codebook import Axis, Codebook, Entry, Group, Leaf, Reason, key_for, plain_question, tidy_name
from taxonomy.faults import MOST_ENTRIES

AXIS, LEAF = "top_cluster", "l1_cluster"
E = TypeVar("E", bound=Entry)


class Node(msgspec.Struct):
    name: str
    kind: str = ""
    definition: str = ""
    evaluator_question: str = ""
    positive_scope: str = ""
    negative_scope: str = ""
    children: list["Node"] = []


class Sidecar(msgspec.Struct):
    reason_codes: list[str] = []


class Root(Node):
    sidecar: Sidecar = msgspec.field(default_factory=Sidecar)


def to_tree(codebook: Codebook, number: int) -> dict[str, Any]:
    def node(entry: Entry, kind: str, **more: object) -> dict[str, object]:
        return {"name": entry.name, "kind": kind, "definition": entry.definition, **more}

    axes = [
        node(
            axis,
            AXIS,
            evaluator_question=axis.question,
            positive_scope=axis.includes,
            negative_scope=axis.excludes,
            children=[node(leaf, LEAF, children=[]) for leaf in leaves],
        )
        for axis, leaves in codebook.leaves_by_axis
    ]
    return {
        "name": codebook.name,
        "kind": "root",
        "revision_variant": f"version_{number}",
        "revision_source": "VisionQ Workbench",
        "revision_note": codebook.credit,
        "status": "published",
        "children": axes,
        "sidecar": {
            "name": SIDECAR,
            "kind": "sidecar",
            "definition": "Claims that cannot be checked by looking at the figure.",
            "reason_codes": [reason.key for reason in codebook.reasons],
            "children": [node(reason, "sidecar_cluster") for reason in codebook.reasons],
        },
    }


def from_tree(document: dict[str, Any], current: Codebook) -> Codebook:
    """An entry that `current` has by the same name keeps its key, and all that the tree does not say of it."""
    root = msgspec.convert(document, Root)
    paths = list(_paths(root, ()))
    if len(paths) > MOST_ENTRIES:
        raise RefusedError(f"It has more than {MOST_ENTRIES:,} entries.")
    taken = {*current.axis_by_key, *current.group_by_key, *current.entry_by_key, *current.former_by_key}

    def entry_for(node: Node, kind: type[E], known: Sequence[E]) -> E:
        name, by_name = tidy_name(node.name), {entry.name.casefold(): entry for entry in known}
        entry = by_name.get(name.casefold()) or by_name.get(FINAL_NAMES.get(name, name).casefold())
        entry = entry or kind(key_for(name, taken), name)
        taken.add(entry.key)
        return replace(entry, definition=node.definition)

    axes, groups, leaves = list[Axis](), list[Group](), list[Leaf]()
    for path in paths:
        node = path[-1]
        _check(path)
        if len(path) == 1:
            scope = {"includes": node.positive_scope, "excludes": node.negative_scope}
            axes.append(replace(entry_for(node, Axis, current.axes), question=node.evaluator_question, **scope))
        elif node.children:
            groups.append(replace(entry_for(node, Group, current.groups), axis=axes[-1].key))
        else:
            leaf = entry_for(node, Leaf, current.leaves)
            group = groups[-1].key if len(path) == 3 else leaf.group if leaf.axis == axes[-1].key else ""
            question = leaf.question or plain_question(leaf.name)
            leaves.append(replace(leaf, axis=axes[-1].key, group=group, question=question))

    leaf_keys, axis_keys = {leaf.key for leaf in leaves}, {axis.key for axis in axes}
    unlisted = {leaf.group for leaf in leaves} - {group.key for group in groups}
    return Codebook(
        name=root.name,
        credit=f"Imported from “{root.name}”. Questions and cues are those of the codebook that it replaced.",
        axes=tuple(axes),
        groups=(*groups, *(group for group in current.groups if group.key in unlisted)),
        leaves=tuple(
            replace(leaf, neighbours={key: when for key, when in leaf.neighbours.items() if key in leaf_keys})
            for leaf in leaves
        ),
        reasons=tuple(
            current.reason_by_key.get(code) or Reason(code, code.replace("_", " ").capitalize())
            for code in root.sidecar.reason_codes
        ),
        priority=tuple(key for key in current.priority if key in axis_keys),
    )


def _paths(parent: Node, above: tuple[Node, ...]) -> Iterator[tuple[Node, ...]]:
    for node in parent.children:
        yield (*above, node)
        yield from _paths(node, (*above, node))


def _check(path: tuple[Node, ...]) -> None:
    node, place = path[-1], " › ".join(step.name for step in path)
    if node.name in {step.name for step in path[:-1] if node.children or step.kind == node.kind}:
        raise RefusedError(f"“{node.name}” is inside itself, which is a cycle: {place}.")
    if len(path) == 1 and node.kind == LEAF:
        raise RefusedError(f"The leaf “{node.name}” has no axis. Put it among the children of one.")
    if len(path) > 3:
        raise RefusedError(f"{place} is too deep. A leaf lies in an axis, or in a group of an axis.")
