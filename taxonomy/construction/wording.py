"""Asking a model for a cluster's name and definition, and reading its reply."""

import json
from collections.abc import Sequence

import msgspec

from taxonomy.codebook import Codebook
from taxonomy.faults import LONGEST_NAME, LONGEST_TEXT

CLAIMS_SHOWN = 12
LONGEST_CLAIM = 400
MOST_OBJECTS_TRIED = 20


class Wording(msgspec.Struct):
    name: str
    definition: str
    question: str = ""
    axis: str = ""
    """The key of an axis, or empty if the reply named none that the codebook has."""


def prompt_for(phrases: Sequence[str], claims: Sequence[str], codebook: Codebook) -> str:
    axes = "\n".join(f"- {axis.name}: {axis.definition}" for axis in codebook.axes_by_priority)
    quoted = "\n".join(f"- {claim[:LONGEST_CLAIM]}" for claim in claims[:CLAIMS_SHOWN])
    return f"""\
We are writing a codebook of the visual criteria by which papers compare the pictures that their methods produce.
These phrases recur together: {", ".join(phrases)}.

They come from sentences such as:
{quoted}

The codebook's axes, of which the first that fits wins:
{axes}

Describe the one criterion that the phrases share. Reply with a JSON object of four strings, and nothing else:
"name": one to three words, in title case
"definition": one sentence on what is true of a good picture
"question": what to ask a judge who sees two to four images, starting with "Which image" and naming no method
"axis": the name of one axis above"""


def read_wording(reply: str, codebook: Codebook) -> Wording | None:
    """From the last JSON object that will do, whatever stands round it."""
    starts = [place for place, character in enumerate(reply) if character == "{"]
    for start in reversed(starts[-MOST_OBJECTS_TRIED:]):
        try:
            given = msgspec.convert(json.JSONDecoder().raw_decode(reply, start)[0], Wording)
        except (ValueError, RecursionError, msgspec.ValidationError):
            continue
        name, definition, question, axis = (" ".join(text.split()) for text in msgspec.structs.astuple(given))
        is_short = len(name) <= LONGEST_NAME and max(len(definition), len(question)) <= LONGEST_TEXT
        if name and definition and is_short and f"{name}{definition}{question}".isprintable():
            keys = {label.casefold(): each.key for each in codebook.axes for label in (each.key, each.name)}
            return Wording(name, definition, question, keys.get(axis.casefold(), ""))
    return None
