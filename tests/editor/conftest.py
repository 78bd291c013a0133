import pytest
from django.core.servers.basehttp import WSGIRequestHandler

from tests.editor import figures
from tests.editor.driver import Editor


@pytest.fixture
def page_of(live_server, new_page, client_of, monkeypatch):
    """A page in a browser profile of its own, logged in."""

    # Django's test server otherwise waits 40 ms between the head and the body of each of the editor's modules.
    monkeypatch.setattr(WSGIRequestHandler, "disable_nagle_algorithm", True)

    def open_page(access, *, first_time=False, **options):
        page = new_page(base_url=live_server.url, **options)
        if not first_time:
            page.context.add_init_script("location.host && localStorage.setItem('visionq.guide-seen', '1')")
        page.set_default_timeout(15_000)
        cookies = client_of(access).cookies.items()
        page.context.add_cookies(
            [{"name": name, "value": each.value, "url": live_server.url} for name, each in cookies]
        )
        opened.append(page.context)
        return page

    opened = []
    yield open_page
    # A save that arrived later would race the emptying of the database.
    for context in opened:
        context.close()


@pytest.fixture
def editor_of(page_of):
    """The editor at the next figure in this person's queue."""

    def open_editor(access, **options):
        page = page_of(access, **options)
        page.goto(f"/p/{access.project.slug}/annotate/")
        return Editor(page)

    return open_editor


@pytest.fixture
def figure(project):
    return figures.comparison(project)


@pytest.fixture
def editor(editor_of, annotator, figure):
    return editor_of(annotator)


@pytest.fixture
def blank_editor(editor_of, annotator, project):
    """At a figure for which no panel was proposed, once its tiles have been read."""
    figures.comparison(project, proposals=False)
    opened = editor_of(annotator)
    opened.wait_for_tiles()
    return opened
