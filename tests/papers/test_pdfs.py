import io

import pytest
from django.core.files.storage import default_storage
from PIL import Image

from accounts.errors import RefusedError
from annotation.checks import findings_of
from annotation.content import Claim, Crops
from annotation.evidence import Tile
from annotation.pixels import Measurements, pixels_of
from annotation.sheets import create_sheet
from papers import files
from papers.crops import FigurePixels
from papers.figures import set_triage
from papers.intake.uploads import extract_again, receive
from papers.looks import look_of
from papers.models import Figure, Passage
from papers.proposals import Role
from tests import factories, pdfs
from tests.factories import upload, work

PDF = pdfs.paper()
BAD_FILES = {
    "notes.pdf": (b"<html>Please log in</html>", "not a PDF"),
    "empty.pdf": (b"", "empty"),
    "half.pdf": (PDF[: len(PDF) // 2], "truncated"),
    "locked.pdf": (pdfs.encrypted(), "password"),
    "scan.pdf": (pdfs.scanned(), "no text layer"),
}


def test_a_pdf_becomes_a_paper_with_its_figure_panels_and_claim(annotator):
    assert upload(annotator, "paper.pdf", PDF).message == "1 figure, 1 comparison"
    figure = annotator.project.figures.get()
    assert (figure.paper.title, figure.number, figure.caption) == (
        "Sharper Pictures by Looking Twice",
        "1",
        pdfs.CAPTION,
    )
    assert [panel.label for panel in figure.proposed.panels] == pdfs.COLUMNS * 2
    assert figure.proposed.claims[0].text == pdfs.CLAIM
    assert Passage.objects.filter(text__contains=pdfs.CLAIM).count() == 1
    assert Image.open(io.BytesIO(files.read(figure.image))).size == (figure.width, figure.height)


def test_the_gates_need_no_pixels_for_panels_that_were_kept_as_proposed(annotator):
    upload(annotator, "paper.pdf", PDF)
    sheet = create_sheet(annotator, annotator.project.figures.get())
    figure, measured = sheet.figure, Measurements(sheet, Crops.CLEAN)
    image = figure.clean_image or figure.image
    pixels = FigurePixels(files.read(image), figure.bounds)
    default_storage.delete(image)
    pixels_of.cache_clear()
    tiles = [Tile("", Role.BASELINE, panel.box) for panel in sheet.parsed.panels]
    assert len(tiles) == 2 * len(pdfs.COLUMNS)
    assert [measured.look(tile) for tile in tiles] == [look_of(pixels.cut(tile.box)) for tile in tiles]


def test_bad_files_are_reported_by_name_and_the_rest_go_on(annotator, client_of):
    client = client_of(annotator)
    for name, content in [*((name, content) for name, (content, _) in BAD_FILES.items()), ("good.pdf", PDF)]:
        assert client.put(f"/api/v1/projects/lab/uploads/{name}", content).status_code == 202
    work()
    page = client.get("/p/lab/papers/")
    causes = {problem.name: problem.job.message for problem in page.context["problems"]}
    assert causes.keys() == BAD_FILES.keys()
    for name, (_, cause) in BAD_FILES.items():
        assert cause in causes[name]
        assert name in page.text
    assert [document.name for document in annotator.project.documents.all()] == ["good.pdf"]
    assert annotator.project.papers.count() == 1


def test_a_pdf_without_captions_says_why_it_has_no_figures(annotator):
    upload(annotator, "slides.pdf", pdfs.paper(caption="Two scenes."))
    assert "It has no caption such as" in annotator.project.uploads.get().note


def test_the_same_pdf_twice_makes_one_paper(annotator):
    assert receive(annotator, "a.pdf", io.BytesIO(PDF), len(PDF))
    assert receive(annotator, "while-queued.pdf", io.BytesIO(PDF), len(PDF)) is None
    work()
    assert upload(annotator, "afterwards.PDF", PDF) is None
    assert (annotator.project.papers.count(), annotator.project.figures.count()) == (1, 1)


def test_another_project_gets_its_own_copy(annotator, outsider):
    upload(annotator, "a.pdf", PDF)
    upload(outsider, "2401.01234v2", PDF)
    assert outsider.project.figures.count() == 1


def test_a_supplement_joins_its_paper(annotator):
    upload(annotator, "paper.pdf", PDF)
    paper = annotator.project.papers.get()
    upload(annotator, "supplement.pdf", pdfs.paper("More Results", seed=1), paper)
    assert annotator.project.papers.get().title == paper.title
    assert (paper.documents.count(), paper.figures.count()) == (2, 2)


def test_a_file_past_the_limit_is_refused_unread(annotator):
    with pytest.raises(RefusedError, match="It is 600 MB, and the limit for such a file is 500 MB"):
        receive(annotator, "huge.pdf", None, 600 * 10**6)


def test_extracting_again_renews_what_nobody_has_touched(annotator):
    upload(annotator, "paper.pdf", PDF)
    Figure.objects.update(caption="From an older reading", proposals={})
    set_triage(annotator, Figure.objects.get(), Figure.Triage.OTHER)
    extract_again(annotator, annotator.project.documents.get())
    work()
    figure = Figure.objects.get()
    assert (figure.caption, len(figure.proposed.panels), figure.triage) == (pdfs.CAPTION, 8, "other")


def test_extracting_again_never_touches_work(annotator):
    upload(annotator, "paper.pdf", PDF)
    Figure.objects.update(caption="From an older reading")
    annotator.project.documents.update(letters="anolderreadingofthetext ")
    sheet = create_sheet(annotator, Figure.objects.get())
    content = factories.content(sheet.figure)
    content.claims = [Claim("c1", "An older reading of the text")]
    factories.save(annotator, sheet, content)
    work()
    before = list(Figure.objects.values()), list(annotator.project.sheets.values())
    extract_again(annotator, annotator.project.documents.get())
    work()
    assert (list(Figure.objects.values()), list(annotator.project.sheets.values())) == before
    assert [finding for finding in findings_of(sheet) if finding.blocks] == []


def test_correcting_a_figure_renders_it_again_and_moves_no_panel(annotator, client_of):
    upload(annotator, "paper.pdf", PDF)
    sheet = create_sheet(annotator, Figure.objects.get())
    region = {"number": "1a", "caption": "Only the\ntop row.", "left": 85, "top": 130, "right": 520, "bottom": 254}
    client_of(annotator).post(f"/p/lab/papers/figures/{sheet.figure_id}/", region)
    work()
    figure = Figure.objects.get()
    assert (figure.number, figure.caption, figure.box) == ("1a", "Only the top row.", [85, 130, 520, 254])
    assert figure.width / figure.height == pytest.approx(435 / 124, rel=0.01)
    assert [panel.label for panel in figure.proposed.panels] == pdfs.COLUMNS
    assert annotator.project.sheets.get().parsed == sheet.parsed


def test_a_missed_figure_can_be_added_but_not_twice(annotator, client_of):
    upload(annotator, "paper.pdf", PDF)
    Figure.objects.all().delete()
    url = f"/p/lab/papers/documents/{annotator.project.documents.get().pk}/pages/1/"
    region = {"number": "1", "caption": pdfs.CAPTION, "left": 85, "top": 130, "right": 520, "bottom": 362}
    client = client_of(annotator)
    client.post(url, region)
    work()
    assert "already has a figure 1" in client.post(url, region, follow=True).text
    figure = Figure.objects.get()
    assert (figure.triage, len(figure.proposed.panels), figure.proposed.claims[0].text) == ("comparison", 8, pdfs.CLAIM)


def test_a_figure_promoted_in_triage_gets_its_panels(annotator):
    upload(annotator, "paper.pdf", PDF)
    Figure.objects.update(triage="other", proposals={})
    set_triage(annotator, Figure.objects.get(), Figure.Triage.COMPARISON)
    work()
    assert [panel.label for panel in Figure.objects.get().proposed.panels] == pdfs.COLUMNS * 2
