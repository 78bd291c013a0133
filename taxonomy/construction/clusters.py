"""Gathering atoms into clusters, each of which could be a leaf."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from taxonomy.codebook import Codebook
from taxonomy.construction.atoms import Atom, Claim
from taxonomy.suggest import leaf_cued_by, suggest_leaves

LEAST_SHARED_CLAIMS = 3
LEAST_OVERLAP = 0.5
CLAIMS_THAT_VOTE = 50


@dataclass
class Cluster:
    atoms: list[Atom]
    """The commonest first."""
    claims: set[int]
    leaf: str | None
    """The leaf whose name or cues have its words, if one has."""


def clusters_of(atoms: Sequence[Atom], codebook: Codebook) -> list[Cluster]:
    """Atoms with one head word go together. Each such family, the largest first, then joins a cluster that the codebook
    gives the same leaf, or one that is mostly in the same claims; failing both, it starts one."""
    families = defaultdict[str, list[Atom]](list)
    for atom in atoms:
        families[atom.head].append(atom)
    clusters: list[Cluster] = []
    for family in sorted((_family(each, codebook) for each in families.values()), key=lambda each: -len(each.claims)):
        if cluster := next((cluster for cluster in clusters if _belong_together(cluster, family)), None):
            cluster.atoms += family.atoms
            cluster.claims |= family.claims
        else:
            clusters.append(family)
    for cluster in clusters:
        cluster.atoms.sort(key=lambda atom: -len(atom.claims))
    return sorted(clusters, key=lambda cluster: -len(cluster.claims))


def axis_of(cluster: Cluster, claims: Sequence[Claim], codebook: Codebook) -> str:
    """Its leaf's; else the one that most of its claims suggest, with ties going by the priority order."""
    if cluster.leaf:
        return codebook.leaf_by_key[cluster.leaf].axis
    suggested = (suggest_leaves(claims[index].text, codebook) for index in sorted(cluster.claims)[:CLAIMS_THAT_VOTE])
    votes = Counter(codebook.leaf_by_key[keys[0]].axis for keys in suggested if keys)
    return max((axis.key for axis in codebook.axes_by_priority), key=lambda key: votes[key])


def _family(atoms: list[Atom], codebook: Codebook) -> Cluster:
    votes = Counter[str]()
    for atom in atoms:
        for variant, count in atom.variants.items():
            if leaf := leaf_cued_by(variant.split()[-1], codebook):
                votes[leaf] += count
    return Cluster(
        atoms, {index for atom in atoms for index in atom.claims}, max(votes, key=votes.__getitem__, default=None)
    )


def _belong_together(cluster: Cluster, family: Cluster) -> bool:
    if cluster.leaf and family.leaf:
        return cluster.leaf == family.leaf
    shared = len(cluster.claims & family.claims)
    return shared >= LEAST_SHARED_CLAIMS and 2 * shared >= LEAST_OVERLAP * (len(cluster.claims) + len(family.claims))
