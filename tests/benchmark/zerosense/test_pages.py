import pytest
from playwright.sync_api import expect

from benchmark.zerosense.forms import FIRST_RECIPE
from benchmark.zerosense.models import ReaderRun, Suite
from benchmark.zerosense.runs import upload_transcriptions
from tests.benchmark.zerosense import making
from tests.benchmark.zerosense.making import SENTENCE, carry_out, finished, json_lines, pages_of, small, upload


def as_shown(client, url):
    return {
        field.name: field.value() for field in client.get(url).context["form"] if field.value() not in {None, False}
    }


def test_the_form_as_it_comes_gives_the_first_recipe_and_a_variant_starts_from_its_suite(admin, client_of):
    client, url = client_of(admin), "/p/lab/zerosense/new/"
    client.post(url, as_shown(client, url) | {"seed": 0})
    assert Suite.objects.get().recipe == FIRST_RECIPE
    like = making.suite(admin, small(source="files", seed=3, letters=True), [upload("a.txt", SENTENCE.encode())])
    url += f"?like={like.pk}"
    assert "Tau must be from" in client.post(url, as_shown(client, url) | {"tau": 7}).text
    client.post(url, as_shown(client, url))
    variant = Suite.objects.first()
    assert (variant.pk > like.pk, variant.recipe, str(variant.sources.get())) == (True, like.recipe, "a.txt")


def test_the_approximation_is_named_wherever_pages_or_scores_appear_and_replies_stay_text(admin, client_of):
    suite = making.suite(admin)
    lines = json_lines([{"id": pages_of(suite)[0].key, "text": "<script>alert(1)</script>"}])
    run = finished(upload_transcriptions(admin, suite, upload("a.jsonl", lines), "</script><b>"))
    ends = ["", f"{suite.pk}/", f"{suite.pk}/twins/", f"readings/{run.readings.earliest('pk').pk}/"]
    for end in [*ends, *(f"runs/{run.pk}/{each}" for each in ("", "?show=360", "scores.csv", "scores.json"))]:
        response = client_of(admin).get(f"/p/lab/zerosense/{end}")
        assert "word-frequency approximation" in response.text.lower(), end
        assert end.endswith("json") or not any(markup in response.text for markup in ("<script>alert", "</script><b>"))


@pytest.mark.browser
def test_from_an_empty_page_to_a_diff(admin, page_of, tmp_path):
    page = page_of(admin)
    page.goto("/p/lab/zerosense/")
    page.get_by_role("link", name="Make a suite").click()
    page.get_by_label("Pairs, at most").fill("2")
    page.get_by_label("Steps").fill("640, 90")
    page.get_by_role("button", name="Render the suite").click()
    expect(page.get_by_text("Queued")).to_be_visible()
    suite = finished(Suite.objects.get())
    expect(page.locator("#distribution svg")).to_contain_text("tau")

    (tmp_path / "mine.jsonl").write_bytes(json_lines({"id": p.key, "text": making.misread(p)} for p in pages_of(suite)))
    page.get_by_role("link", name="Run a reader").click()
    page.get_by_label("File").set_input_files(tmp_path / "mine.jsonl")
    page.get_by_role("button", name="Score them").click()
    expect(page.get_by_text("Queued")).to_be_visible()
    carry_out(ReaderRun.objects.get().job)
    expect(page.locator("#preservation svg")).to_contain_text("Raw OCR")
    expect(page.locator("#score-table tbody tr").last).to_contain_text("0.50")
    with page.expect_download() as download:
        page.locator("[data-download-chart=scores]").click()
    assert "word-frequency approximation" in download.value.path().read_text()

    page.locator("#pages tbody a").first.click()
    expect(page.locator(".diff").first.locator("del")).to_have_count(0)
    expect(page.locator(".diff").last.locator("del").first).to_be_visible()
