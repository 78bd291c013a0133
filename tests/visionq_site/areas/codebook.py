from django.core.cache import cache

from benchmark.curation.codebook.construction import request_construction
from benchmark.curation.coverage.boosting import request_boost
from benchmark.curation.models import Construction
from tests import factories

RULES = {
    r"p/lab/codebook/(draft/publish|construction/\d+/names)/": "admin",
    r"p/lab/(codebook/(draft|fit|construction)|coverage)/.*": "reviewer",
    r"p/lab/codebook/.*": "annotator",
}


def grow(admin, author, values):
    admin.project.papers.update(task_type="image_restoration")
    construction = request_construction(admin, Construction.Source.CORPUS, fewest_papers=1)
    request_boost(admin)
    factories.work()
    cache.clear()  # So that the agreement page's queries are counted when it has to work its report out.
    ids = {"construction_id": construction.pk, "proposal_id": construction.proposals.first().pk}
    return {"leaf_key": "detail", "change_kind": "leaf", "table_name": "leaves", **ids}
