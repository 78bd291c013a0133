"""From a project's claims to proposals, and from those to the draft."""

import json

import msgspec
import pytest

from accounts.errors import ConflictError
from benchmark.curation.codebook import construction as actions
from benchmark.curation.codebook.drafts import draft_of, undo_step
from benchmark.curation.codebook.publishing import publish_draft
from benchmark.curation.models import Construction
from benchmark.providers.models import Connection
from papers.proposals import ClaimProposal, Proposals
from tests import factories
from tests.model_server import completion
from tests.taxonomy.test_construction import SLIDES

Source = Construction.Source


def claiming(project, *texts, **options):
    figure = factories.figure(project, **options)
    claims = [ClaimProposal(text, 1, (0, 0, 1, 1)) for text in texts]
    figure.proposals = msgspec.to_builtins(Proposals(figure.proposed.panels, claims))
    figure.save()
    return figure


def construct(access, source=Source.CORPUS, fewest_papers=2):
    made = actions.request_construction(access, source, fewest_papers)
    factories.work()
    return list(made.proposals.all())


@pytest.fixture
def proposals(reviewer):
    for paper in range(1, 5):
        claiming(reviewer.project, *(claim.text for claim in SLIDES if claim.paper == paper))
    return construct(reviewer)


def states(access, proposals):
    return [type(each).objects.get(pk=each.pk).state_in(draft_of(access).codebook) for each in proposals]


def test_a_proposal_has_its_claims_as_evidence_one_paper_after_another(proposals):
    assert [(each.claims, each.papers) for each in proposals] == [(4, 3), (2, 2)]
    assert [claim["text"] for claim in proposals[0].evidence] == [claim.text for claim in SLIDES[:4]]


def test_accepting_adds_a_leaf_to_the_draft_once_and_undoing_opens_it_again(reviewer, proposals):
    actions.accept(reviewer, proposals[0])
    assert set(draft_of(reviewer).codebook.leaves[-1].cues) >= {"chromatin", "nucleoli"}
    with pytest.raises(ConflictError):
        actions.accept(reviewer, proposals[0])
    actions.accept_as_cues(reviewer, proposals[1], "color")
    assert "uneven staining" in draft_of(reviewer).codebook.leaf_by_key["color"].cues
    assert states(reviewer, proposals) == ["accepted", "accepted"]
    undo_step(reviewer)
    assert states(reviewer, proposals) == ["accepted", "open"]


def test_decisions_outlast_another_construction(reviewer, proposals):
    actions.accept(reviewer, proposals[0])
    actions.reject(reviewer, proposals[1])
    assert states(reviewer, construct(reviewer)) == ["accepted", "rejected"]


def test_an_edit_that_is_refused_keeps_what_was_typed(reviewer, proposals, client_of):
    url, client = f"/p/lab/codebook/construction/proposals/{proposals[0].pk}/", client_of(reviewer)
    typed = {"name": "Blur", "place": "object_form", "definition": "Nuclei can be read.", "cues": "nuclei; chromatin"}
    page = client.post(url, typed).text
    assert "repeats that of leaf 1" in page
    assert "Nuclei can be read." in page
    client.post(url, typed | {"name": "Nuclear Detail"})
    assert draft_of(reviewer).codebook.leaf_by_key["nuclear_detail"].cues == ("nuclei", "chromatin")


def test_fit_counts_misfits_and_clusters_only_them(reviewer, annotator, client_of):
    claiming(reviewer.project, SLIDES[4].text)
    for _ in range(3):
        factories.submitted_sheet(annotator)
    for reason in ("no_leaf_fits", "no_leaf_fits", "metric_calibration"):
        factories.submitted_sheet(annotator, leaf=None, winner=None, rivals=[], reason=reason)
    [cluster, *_] = construct(reviewer, Source.MISFITS)
    assert (cluster.claims, {claim["text"] for claim in cluster.evidence}) == (2, {factories.CLAIM})
    fit = client_of(reviewer).get("/p/lab/codebook/fit/").context["fit"]
    assert (fit.in_scope.value, fit.overall.value, len(fit.unused)) == (6 / 10, 6 / 12, 50)
    assert "misfit,No leaf fits,4\r\n" in client_of(reviewer).get("/p/lab/codebook/fit/fit.csv").text


def test_a_models_wording_is_marked_as_such_all_the_way_into_the_codebook(admin, proposals, model_server, client_of):
    wording = {"name": "Nuclear Detail", "definition": "Nuclei are legible.", "axis": "object form"}
    reply = f"Sure {{}}:\n```json\n{json.dumps(wording)}\n```"
    model_server.answer = lambda request: completion(reply if SLIDES[1].text in str(request) else "I cannot say.")
    connection = Connection.objects.create(name="Server", base_url=model_server.url)
    connection.projects.add(admin.project)
    client, url = client_of(admin), f"/p/lab/codebook/construction/{proposals[0].construction_id}/names/"
    client.post(url, {"connection": connection.pk, "model": "tiny-vlm"})
    factories.work()
    assert "1 name drafted; 1 reply could not be used" in client.get("/p/lab/codebook/construction/").text
    drafted, plain = construct(admin)
    assert (plain.name, plain.drafted_by) == ("Uneven Staining", "")
    assert draft_of(admin).step == 0
    actions.accept(admin, drafted)
    leaf = publish_draft(admin).codebook.leaf_by_key["nuclear_detail"]
    assert (leaf.axis, leaf.definition, leaf.drafted_by) == ("object_form", "Nuclei are legible.", "tiny-vlm")
    assert "Model-drafted" in client.get("/p/lab/codebook/?q=nuclei").text
