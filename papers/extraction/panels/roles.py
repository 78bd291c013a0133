"""The role of each panel, where the other panels of its figure say more than its own name does."""

from collections import Counter

from papers.extraction.methods import ABLATED, GROUND_TRUTH, METHOD_LIKE, PLAIN_WORDS, SETTING, Methods
from papers.proposals import Role

FEWEST_CROPS = 3


def find_roles(names: list[str], groups: list[int], details: set[int], methods: Methods) -> list[Role]:
    by_name = _roles_by_name(names, methods)
    wholes = Counter(group for index, group in enumerate(groups) if index not in details)
    crops = Counter(groups[index] for index in details)

    def role(index: int, name: str) -> Role:
        # The one whole picture beside each method's crop of it bears the picture's name, if any.
        is_overview = index not in details and wholes[groups[index]] == 1 and crops[groups[index]] >= FEWEST_CROPS
        if is_overview and by_name[name] in (Role.BASELINE, Role.OTHER) and not methods.is_cited(name):
            return Role.REFERENCE if name else Role.INPUT
        return by_name[name]

    return [role(index, name) for index, name in enumerate(names)]


def _roles_by_name(names: list[str], methods: Methods) -> dict[str, Role]:
    roles = {name: methods.role(name) for name in names}
    # Beside a ground truth, a "reference" is something that the methods were given.
    if any(map(GROUND_TRUTH.search, roles)):
        given = (name for name in roles if name.lower().startswith("ref") and roles[name] is Role.REFERENCE)
        roles |= dict.fromkeys(given, Role.INPUT)
    # Authors put the input first, and name it in plain words of their field: "Shadow image", "Underwater".
    named_plainly = methods.likelihood(names[0]) == PLAIN_WORDS
    rivals = [name for name, role in roles.items() if role is Role.BASELINE and name != names[0]]
    if named_plainly and Role.INPUT not in roles.values() and rivals and all(map(methods.is_cited, rivals)):
        roles[names[0]] = Role.INPUT
    compared = [name for name, role in roles.items() if role is Role.BASELINE]
    if Role.PROPOSED not in roles.values() and len(compared) > 1 and _could_be_own(compared[-1], methods):
        roles[compared[-1]] = Role.PROPOSED
    return roles


def _could_be_own(last: str, methods: Methods) -> bool:
    """Authors put their own method last, and do not cite it."""
    ruled_out = ABLATED.search(last) or SETTING.search(last) or methods.is_cited(last)
    return methods.likelihood(last) > METHOD_LIKE and not ruled_out
