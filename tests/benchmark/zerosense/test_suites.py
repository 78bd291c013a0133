import io
import json
import zipfile

import pytest
from django.core.exceptions import PermissionDenied

from accounts.errors import RefusedError
from benchmark.providers.models import Connection
from benchmark.zerosense import building
from benchmark.zerosense.folder import write_folder
from benchmark.zerosense.models import Page, Reading
from benchmark.zerosense.recipe import Source
from benchmark.zerosense.suites import create_suite, delete_suite, request_export
from papers import files
from tests import factories, pdfs
from tests.benchmark.zerosense import making
from tests.benchmark.zerosense.making import SENTENCE, annotated, carry_out, pages_of, png, small, upload, zipped


def exported(admin, suite):
    carry_out(request_export(admin, suite))
    suite.refresh_from_db()
    with zipfile.ZipFile(io.BytesIO(files.read(suite.export_file))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_worker_and_the_command_make_the_same_bytes(admin, tmp_path):
    recipe = small(letters=True)
    suite = making.suite(admin, recipe)
    assert (suite.name, suite.job.message) == ("Suite 1", "3 pairs, 27 images")
    write_folder(tmp_path, recipe, making.rendered(recipe))
    direct = {str(path.relative_to(tmp_path)): path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert exported(admin, suite) == direct
    assert [step.em for step in suite.summary.steps] == [22, 11, 5.5]


def test_a_killed_render_goes_on_from_its_last_batch(admin, monkeypatch):
    sources = [annotated("a.png", ((20, 20, 380, 200), f"{n} {SENTENCE}" * n)) for n in range(4)]
    archive = zipped({"x/a.json": json.dumps(sources), "x/a.png": png(), "x/notes.doc": "", "b.txt": SENTENCE * 20})
    recipe = small(source=Source.FILES, pages=6, steps=(64,))
    whole = making.suite(admin, recipe, [upload("pages.zip", archive)])

    store, batches = building._store, []

    def die_every_other_time(attempt, suite, before, batch, place):
        batches.append([each.name for each in batch])
        if len(batches) % 2 == 0:
            raise RefusedError("Killed")
        return store(attempt, suite, before, batch, place)

    monkeypatch.setattr(building, "PAIRS_AT_ONCE", 2)
    monkeypatch.setattr(building, "_store", die_every_other_time)
    suite = create_suite(admin, "Again", recipe, files_of=whole)
    while carry_out(suite.job).state != "done":
        assert len(batches) < 9
    assert batches[1::2] == batches[2::2]
    assert len(batches) == 7
    assert exported(admin, suite) == exported(admin, whole)
    assert list(map(str, suite.left_out.all())) == ["a.png: It has no text."]
    assert suite.job.message == "6 pairs, 12 images; 1 page left out"


def test_a_suite_of_the_projects_papers_respects_opt_outs(admin, client_of):
    with pytest.raises(RefusedError, match="no PDFs yet"):
        create_suite(admin, "", small(source=Source.PAPERS))
    first, second = (factories.figure(admin.project) for _ in range(2))
    for seed, figure in enumerate((first, second)):
        figure.document.file, figure.document.name = files.store(pdfs.paper(seed=seed), ".pdf"), "2401.01234v2"
        figure.document.save()
    suite = making.suite(admin, small(source=Source.PAPERS, steps=(64,)))
    assert len({pair.name for pair in suite.pairs.all()}) == 2
    exported(admin, suite)
    assert client_of(admin).get(f"/p/lab/zerosense/{suite.pk}/export/").status_code == 200

    first.paper.opted_out = True
    first.paper.save()
    assert client_of(admin).get(f"/p/lab/zerosense/{suite.pk}/export/").status_code == 404
    with pytest.raises(RefusedError, match="opted out"):
        request_export(admin, suite)
    assert [each.paper for each in create_suite(admin, "", suite.recipe).sources.all()] == [second.paper]


@pytest.mark.parametrize(
    ("source", "names", "cause"),
    [
        (Source.FILES, [], "Add the files"),
        (Source.FILES, ["a.docx"], "a.docx is not a kind of file"),
        (Source.FILES, ["a.txt", "a.txt"], "Two files are called a.txt"),
        (Source.BUILT_IN, ["a.txt"], "a.txt would not be used"),
    ],
)
def test_the_wrong_files_are_refused_at_once(admin, source, names, cause):
    with pytest.raises(RefusedError, match=cause):
        create_suite(admin, "", small(source=source), [upload(name, b"a") for name in names])
    assert not admin.project.jobs.exists()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("a.zip", "a.zip: It is not a zip archive"), ("a.pdf", "No page could be made. a.pdf: The file is not a PDF")],
)
def test_a_suite_with_no_usable_page_fails_with_the_cause(admin, name, cause):
    suite = making.suite(admin, small(source=Source.FILES), [upload(name, b"nothing")])
    assert (suite.job.state, suite.summary) == ("failed", None)
    assert suite.job.message.startswith(cause)


def test_models_are_loaded_only_for_projects_that_may(admin, reviewer):
    with pytest.raises(PermissionDenied):
        create_suite(reviewer, "", small())
    with pytest.raises(RefusedError, match="local connection"):
        create_suite(admin, "", small(model="some/model"))
    Connection.objects.create(name="Here", api="local").projects.add(admin.project)
    assert create_suite(admin, "", small(model="some/model")).job.queue == "training"


def test_deleting_takes_the_runs_and_stops_the_work(admin):
    kept, suite = making.suite(admin), making.suite(admin)
    making.uploaded_run(admin, suite)
    job = request_export(admin, suite)
    delete_suite(admin, suite)
    job.refresh_from_db()
    assert (job.state, list(Page.objects.all()), Reading.objects.count()) == ("cancelled", pages_of(kept), 0)
    assert "has been deleted" in carry_out(job).message
