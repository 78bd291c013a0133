"""Text from PDFs, users and models stays text, on every page and in every download that a page links to."""

import csv
import html
import io
import json
import re
from urllib.parse import urljoin

import pytest
from django.apps import apps
from django.db.models import CharField, JSONField, TextField, Value
from django.db.models.functions import Concat, Left

from tests.visionq_site.routes import grow, urls

HOSTILE = r"""=1+1"'><x-bad>\bad%&"""
FREE_TEXT = re.compile(
    r"name|title|caption|venue|licence|task_type|claim|criterion|text|reasoning|note|review_note|skip_reason|message|"
    r"cause|summary|username"
)
IN_JSON = re.compile("FineNet|BlurNet|Sharper Wheels")
"""The factories' methods and titles, which documents hold too."""


@pytest.fixture
def hostile_urls(admin, annotator):
    values = grow(admin, annotator)
    for model in apps.get_models():
        rows = model._base_manager
        if model._meta.app_label in {"auth", "contenttypes"} or model.__name__ in {"AuditEvent", "WorkerProcess"}:
            continue
        for field in model._meta.fields:
            if isinstance(field, CharField | TextField) and FREE_TEXT.fullmatch(field.name) and not field.choices:
                rows.update(**{field.name: Left(Concat(Value(HOSTILE), field.name), field.max_length or 10_000)})
            elif isinstance(field, JSONField):
                for pk, value in rows.values_list("pk", field.name):
                    spoilt, count = IN_JSON.subn(lambda _: json.dumps(HOSTILE)[1:-1], json.dumps(value))
                    if count:
                        rows.filter(pk=pk).update(**{field.name: json.loads(spoilt)})
    admin.log("anything", detail=HOSTILE)
    return [f"/{url}" for url in urls(values) if url not in {"source/", "api/docs/"}]


def crawl(client, addresses):
    """Each kind of address once, whatever its ids."""
    seen = set()
    for address in addresses:
        if (kind := re.sub(r"\d+|(?<!download|..format)=[^&]*", "", address)) in seen:
            continue
        seen.add(kind)
        response = client.get(address)
        if response.status_code != 200 or re.match("image/png|application/(zip|pdf)", response["Content-Type"]):
            continue
        text = response.getvalue().decode(errors="replace")
        yield address, response, text
        if "html" in response["Content-Type"]:
            links = (urljoin(address, html.unescape(link)) for link in re.findall(r'<a [^>]*href="([^"#]+)', text))
            addresses += [link for link in links if link.startswith("/p/")]


def test_it_is_escaped_in_pages_tables_and_headers(hostile_urls, site_admin, client_of):
    met, wrong = set(), []
    for address, response, text in crawl(client_of(site_admin), hostile_urls):
        name = response.get("Content-Disposition", "")
        kind = "tex" if ".tex" in name else re.match(r"\w+/(\w+)", response["Content-Type"])[1]
        met |= {kind} if "x-bad" in text else set()
        faults = {
            "html": lambda text: "<x-bad" in text or '=1+1"' in text,
            "csv": lambda text: any(cell.startswith("=") for row in csv.reader(io.StringIO(text)) for cell in row),
            "tex": lambda text: r"\bad" in text or "bad%" in text,
        }
        if faults.get(kind, lambda text: False)(text) or response["X-Content-Type-Options"] != "nosniff":
            wrong.append(address)
    assert (wrong, met >= {"html", "csv", "tex", "json"}) == ([], True), met


@pytest.mark.browser
@pytest.mark.slow
def test_scripts_and_charts_make_no_element_of_it(hostile_urls, site_admin, client_of, page_of):
    page, in_charts = page_of(site_admin), 0
    for address, response, _ in list(crawl(client_of(site_admin), hostile_urls)):
        if "html" in response["Content-Type"] and "Content-Disposition" not in response:
            page.goto(address)
            assert page.locator("x-bad").count() == 0, address
            in_charts += page.locator("svg text", has_text="x-bad").count()
    assert in_charts
