import pytest

from accounts.errors import RefusedError
from benchmark.providers import runner
from benchmark.providers.calls import ModelSettings
from benchmark.providers.models import Connection
from benchmark.zerosense import runs
from benchmark.zerosense.models import ReaderRun
from benchmark.zerosense.readers import Engine, ModelReader
from benchmark.zerosense.scoring.result import Scoring
from benchmark.zerosense.suites import create_suite
from papers import files
from tests.benchmark.zerosense import making
from tests.benchmark.zerosense.making import finished, misread, pages_of, small, upload, zipped
from tests.model_server import completion, image_in, png_in, text_in


@pytest.fixture
def suite(admin):
    return making.suite(admin)


@pytest.fixture
def connection(admin, model_server, monkeypatch):
    monkeypatch.setattr(runner, "_backoff", lambda state: 0)
    connection = Connection.objects.create(name="Local", base_url=model_server.url, concurrency=1)
    connection.projects.add(admin.project)
    return connection


@pytest.fixture
def reader(suite, model_server):
    """The server reads as `misread` does, and counts a token for each 10 px squared."""
    texts = {files.read(page.image): misread(page) for page in pages_of(suite)}

    def answer(request):
        status, body = completion(texts[png_in(request)])
        body["usage"]["prompt_tokens"] = image_in(request).width ** 2 // 100 + 3
        return status, body

    model_server.answer = answer
    return answer


def model_run(admin, suite, connection, budget=None, **settings):
    model = ModelSettings("openai", "tiny-vlm", connection.base_url, **settings)
    return finished(runs.start_model_run(admin, suite, connection, ModelReader(model, "Read it.", budget)))


def values(run, condition):
    return [row.scores[condition].value for row in run.result.curves["accuracy"].rows]


def test_a_model_is_scored_against_the_tokens_that_its_server_counts(admin, suite, connection, reader, model_server):
    run = model_run(admin, suite, connection)
    assert (run.job.message, values(run, "natural")) == ("18 pages", [1, 1, 1])
    assert values(run, "zerosense") == pytest.approx([1, 1, 0.5], abs=0.01)
    assert run.result.scoring.axis == "reported"
    assert [point.vision_tokens for point in run.result.points] == [1296, 324, 81]

    again = model_run(admin, suite, connection)
    assert (again.name, again.result, len(model_server.requests)) == ("tiny-vlm (2)", run.result, 18)
    runs.rescore(admin, run, Scoring("qwen3-vl", 20))
    assert finished(run).result.calibration.pages == 3
    assert [point.vision_tokens for point in run.result.points] == [121, 36, 9]
    assert len(model_server.requests) == 18


def test_the_deepseek_preset_sends_its_makers_prompt_and_decoding(
    admin, suite, connection, reader, model_server, client_of
):
    client, url = client_of(admin), f"/p/lab/zerosense/{suite.pk}/read/?preset=deepseek-ocr"
    shown = {field.name: field.value() for field in client.get(url).context["form"] if field.value() is not None}
    client.post(url, shown | {"reader": "model", "connection": connection.pk})
    run = finished(ReaderRun.objects.get())
    request = model_server.requests[0]
    assert (request["model"], text_in(request), request["temperature"]) == ("deepseek-ai/DeepSeek-OCR", "Free OCR.", 0)
    assert (request["vllm_xargs"]["ngram_size"], request["vllm_xargs"]["window_size"]) == (30, 90)
    assert run.result.scoring.axis == "deepseek-ocr"
    assert "this family's rule gives 64" in client.get(f"/p/lab/zerosense/runs/{run.pk}/").text.replace("&#x27;", "'")


def test_failed_refused_and_cut_off_replies_are_counted_apart(admin, suite, connection, reader, model_server):
    second, third, fourth = (files.read(page.image) for page in pages_of(suite)[1:4])
    odd = {
        second: (400, {"error": {"message": "Bad image"}}),
        third: completion("", "content_filter"),
        fourth: completion("Half\0", "length"),
    }
    model_server.answer = lambda request: odd.get(png_in(request)) or reader(request)
    run = model_run(admin, suite, connection)
    assert run.job.message == "18 pages; 1 cut off, 1 refused, 1 failed"
    assert values(run, "natural") == pytest.approx([1, 2 / 3, 2 / 3])


def test_a_run_pauses_at_its_budget_and_pays_for_no_page_twice(admin, suite, connection, reader, model_server):
    run = model_run(admin, suite, connection, budget=20, input_price=0, output_price=10**6)
    assert (run.job.state, run.readings.count(), run.result) == ("failed", 4, None)
    runs.resume_run(admin, run, 100)
    assert (finished(run).job.state, len(model_server.requests)) == ("done", 18)


def test_a_run_needs_a_finished_suite_and_a_connection_of_its_project(admin, suite, connection):
    with pytest.raises(RefusedError, match="has not finished rendering"):
        runs.start_engine_run(admin, create_suite(admin, "", small()), Engine.RAPIDOCR)
    connection.projects.clear()
    with pytest.raises(RefusedError, match="not open to this project"):
        model_run(admin, suite, connection)


def test_rapidocr_reads_offline_and_is_plotted_against_pixels_per_em(admin):
    run = finished(runs.start_engine_run(admin, making.suite(admin, small(pages=1, steps=(180, 32))), Engine.RAPIDOCR))
    assert (run.result.axis_label, run.reader.version[:10]) == ("Pixels per em", "rapidocr 3")
    for condition in ("natural", "zerosense"):
        legible, illegible = values(run, condition)
        assert legible > 0.98 > 0.3 > illegible


def test_a_missing_tesseract_is_named(admin, suite, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "Tesseract is not installed" in finished(runs.start_engine_run(admin, suite, Engine.TESSERACT)).job.message


def test_pages_that_an_upload_lacks_count_as_missing(admin, suite):
    texts = {f"out/{page.key}.md": page.twin.text for page in pages_of(suite) if page.twin.pair.number > 1}
    run = finished(runs.upload_transcriptions(admin, suite, upload("Mine.zip", zipped(texts | {"__MACOSX/a.md": ""}))))
    assert (run.name, run.job.message) == ("Mine", "18 pages; 6 missing")
    assert values(run, "zerosense") == pytest.approx([2 / 3] * 3)
    with pytest.raises(RefusedError, match="no token counts"):
        runs.rescore(admin, run, Scoring("reported"))


def test_an_upload_for_another_suite_stores_nothing(admin, suite):
    run = finished(runs.upload_transcriptions(admin, suite, upload("a.jsonl", b'{"id": "9-full", "text": "a"}')))
    assert (run.job.state, run.readings.count()) == ("failed", 0)
    assert "the suite has no page '9-full'" in run.job.message
    with pytest.raises(RefusedError, match=r"a\.csv is not a \.jsonl"):
        runs.upload_transcriptions(admin, suite, upload("a.csv", b""))
