"""Reading the extracted claims of many figures."""

from collections.abc import Iterator

from django.db.models import QuerySet

from papers.models import Figure

BEST_CLAIMS = 4
"""Further down a figure's list, most sentences only describe it."""
FIGURES_PER_QUERY = 200


def proposed_claims(figures: QuerySet[Figure]) -> Iterator[tuple[Figure, list[str]]]:
    """A few figures at a time, and with no cursor left open, so that the caller may write meanwhile."""
    ids = list(figures.order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), FIGURES_PER_QUERY):
        batch = Figure.objects.filter(pk__in=ids[start : start + FIGURES_PER_QUERY]).order_by("pk")
        for figure in batch.only("paper", "proposals", "score", "boosted_for"):
            yield figure, [claim.text for claim in figure.proposed.claims[:BEST_CLAIMS]]
