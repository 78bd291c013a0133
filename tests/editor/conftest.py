import pytest

from tests.editor import figures
from tests.editor.driver import Editor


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
