from urllib.parse import urlencode

from django.urls import reverse

from benchmark.judging.models import Run


class Links:
    """From a cell to its questions. Only those that every run in `within` answered are listed."""

    def __init__(self, slug: str, *within: Run) -> None:
        self._runs, self._within = reverse("run", args=[slug, 0]).removesuffix("0/"), within

    def to(self, run: Run, **filters: object) -> str:
        query = urlencode([*(("within", other.pk) for other in self._within if other != run), *filters.items()])
        return f"{self._runs}{run.pk}/{query and '?'}{query}"
