import io

import pytest
from PIL import Image

from papers.intake.uploads import extract_again
from papers.models import Figure
from tests import factories, pdfs


def test_a_pdf_goes_in_and_its_paper_figure_and_files_come_out(api):
    pdf = pdfs.paper()
    api.finish("PUT uploads/wheels.pdf", pdf)
    assert api("PUT uploads/again.pdf", pdf, status=202) == {"job": None}
    [paper] = api.all("papers/?file=wheels.pdf")
    [figure] = api.all(f"figures/?paper_id={paper['id']}")
    assert api(f"GET documents/{paper['pdfs'][0]['id']}.pdf") == pdf
    assert Image.open(io.BytesIO(api(f"GET figures/{figure['id']}.png"))).size == (figure["width"], figure["height"])

    changed = api(f"PATCH papers/{paper['id']}/", {"year": 2021})
    assert changed == paper | {"year": 2021}
    assert "year: Ensure" in api.refusal(f"PATCH papers/{paper['id']}/", {"year": 21})
    assert (api.all("papers/?year=2021"), api.all("papers/?title=absent")) == ([changed], [])

    missed = {"document_id": figure["document_id"], "page": 1, "number": "S1", "box": [85, 130, 300, 362]}
    api.finish("POST figures/", missed)
    assert [each["box"] for each in api.all("figures/?number=S1")] == [missed["box"]]


@pytest.mark.parametrize(
    ("units", "box"),
    [("pixels", [220, -3, 440, 220]), ("fractions", [0.25, 0, 0.5, 0.5]), ("points", [105, 60, 160, 115])],
)
def test_a_detectors_panels_reach_the_next_sheet_in_page_points(api, project, units, box):
    figure = factories.figure(project)
    found = {"figure_id": figure.pk, "panels": [{"box": box, "method": "Mine", "role": "proposed"}]}
    assert api("PUT proposals/", {"units": units, "figures": [found]}) == {"figures": 1, "panels": 1}
    opened = api("POST sheets/next/")["next"]
    [panel], [method] = opened["content"]["panels"], opened["content"]["methods"]
    assert (panel["box"], panel["origin"]) == ([105, 60, 160, 115], "proposed")
    assert (method["name"], method["role"], opened["excerpts"][0]["text"]) == ("Mine", "proposed", factories.CLAIM)


@pytest.mark.parametrize(
    "box", [[0.1, 0.1, 0.4, 0.5], [400, 200, 100, 100], [800, 400, 1600, 900], [0, 0, 1e308, 1e308]]
)
def test_one_box_in_the_wrong_units_refuses_the_whole_upload(api, project, box):
    good, bad = factories.figure(project), factories.figure(project)
    figures = [{"figure_id": good.pk, "panels": []}, {"figure_id": bad.pk, "panels": [{"box": box}]}]
    assert f"figure {bad.pk}, which in pixels is [0, 0, 880, 440]" in api.refusal(
        "PUT proposals/", {"figures": figures}
    )
    assert Figure.objects.get(pk=good.pk).proposed == good.proposed


def test_proposals_cannot_name_another_projects_figure(api, outsider):
    theirs = {"figure_id": factories.figure(outsider.project).pk, "panels": []}
    assert "not in this project" in api.refusal("PUT proposals/", {"figures": [theirs]})


def test_reading_the_pdf_again_keeps_a_detectors_panels(api, admin):
    api.finish("PUT uploads/wheels.pdf", pdfs.paper())
    figure = Figure.objects.get()
    api("PUT proposals/", {"figures": [{"figure_id": figure.pk, "panels": [{"box": [0, 0, 50, 50]}]}]})
    extract_again(admin, figure.document)
    factories.work()
    assert len(Figure.objects.get().proposed.panels) == 1
