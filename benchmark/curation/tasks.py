from typing import Any

import msgspec

from benchmark.curation.codebook.construction import CONSTRUCT, construct
from benchmark.curation.codebook.drafts import draft_of
from benchmark.curation.codebook.naming import DRAFT_WORDING
from benchmark.curation.coverage.boosting import BOOST, boost
from benchmark.curation.models import Proposal
from benchmark.providers.calling import Tally, calling
from benchmark.providers.calls import Answer, Ask, Ending, ModelSettings
from benchmark.providers.models import Connection
from jobs.attempts import Attempt, handles
from papers.text import count_of
from taxonomy.construction.wording import prompt_for, read_wording

handles(CONSTRUCT)(construct)
handles(BOOST)(boost)


@handles(DRAFT_WORDING)
def draft_wording(attempt: Attempt, proposals: list[int], connection: int, model: dict[str, Any]) -> None:
    """A second attempt asks for them all again, and gets those that were answered from the cache."""
    settings, codebook = msgspec.convert(model, ModelSettings), draft_of(attempt.access).codebook
    asks = [
        (each, Ask(prompt_for(each.phrases, [claim["text"] for claim in each.evidence], codebook)))
        for each in Proposal.objects.filter(pk__in=proposals)
    ]
    unusable = []

    def keep(answers: list[tuple[Proposal, Answer]]) -> None:
        for proposal, answer in answers:
            if answer.ending == Ending.ERROR or (wording := read_wording(answer.text, codebook)) is None:
                unusable.append(answer.text)
                continue
            fields = msgspec.structs.asdict(wording) | {"axis": wording.axis or proposal.axis}
            Proposal.objects.filter(pk=proposal.pk).update(drafted_by=settings.name, **fields)

    with calling(attempt, Connection.objects.filter(pk=connection).first(), settings) as caller:
        caller.ask_all(asks, keep, Tally(len(asks)))
    outcome = f"{count_of(len(asks) - len(unusable), 'name')} drafted"
    if unusable:
        sample = "".join(filter(str.isprintable, unusable[0][:100]))
        outcome += f"; {count_of(len(unusable), 'reply', 'replies')} could not be used, such as “{sample}”"
    with attempt.writing():
        attempt.finish(outcome)
