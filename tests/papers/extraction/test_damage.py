"""Files with a sound start and end, and faults between."""

import re
import zlib

import pytest

from papers.extraction.paper import extract_paper
from taxonomy.codebook import starter_codebook
from tests.papers.extraction.test_files import BOX, assert_refused
from tests.papers.extraction.typesetting import COMPARISON, LEFT, Paper


@pytest.fixture
def illustrated(paper: Paper) -> Paper:
    return paper.picture(BOX).caption(LEFT, 160, COMPARISON)


def store_caption(paper: Paper, *, deflated: bool, trim: int = 0) -> bytes:
    """Returns the bytes that the caption's drawing commands have in the file."""
    number = paper.page.get_contents()[-1]
    commands = paper.document.xref_stream(number)
    # Level 0 leaves a spoilt byte to the checksum alone.
    stream = zlib.compress(commands, 0) if deflated else commands
    stream = bytes(stream[: len(stream) - trim])
    paper.document.update_object(number, "<<>>")
    paper.document.update_stream(number, stream, compress=False)
    if deflated:
        paper.document.xref_set_key(number, "Filter", "/FlateDecode")
    return stream


def assert_whole(paper: Paper) -> None:
    assert [figure.caption for figure in extract_paper(paper.path, starter_codebook()).figures] == [COMPARISON]


@pytest.mark.parametrize("lost", ["page", "contents", "picture"])
def test_an_object_that_is_gone(illustrated: Paper, lost: str) -> None:
    page = illustrated.page
    number = {"page": page.xref, "contents": page.get_contents()[-1], "picture": page.get_images()[0][0]}[lost]
    path = illustrated.save()
    whole = re.compile(rb"(?<=\n)%d 0 obj.*?endobj" % number, re.DOTALL)
    path.write_bytes(whole.sub(lambda found: bytes(len(found[0])), path.read_bytes()))

    assert_refused(path, "damaged")


@pytest.mark.parametrize("deflated", [True, False])
def test_zeros_among_the_drawing_commands(illustrated: Paper, deflated: bool) -> None:
    stream = store_caption(illustrated, deflated=deflated)
    path = illustrated.save()
    path.write_bytes(path.read_bytes().replace(stream, stream[:-50] + bytes(20) + stream[-30:]))

    assert_refused(path, "damaged")


def test_bytes_dropped_from_the_drawing_commands(illustrated: Paper) -> None:
    stream = store_caption(illustrated, deflated=False)
    path = illustrated.save()
    path.write_bytes(path.read_bytes().replace(stream, stream.replace(b"Tf", b"f9")[:-5]))

    assert_refused(path, "damaged")


def test_a_missing_checksum_is_harmless(illustrated: Paper) -> None:
    store_caption(illustrated, deflated=True, trim=4)
    illustrated.save()

    assert_whole(illustrated)


def test_a_wrong_index_of_objects_is_harmless(illustrated: Paper) -> None:
    path = illustrated.save()
    path.write_bytes(path.read_bytes().replace(b"\n1 0 obj", b"\n% shifts every object\n1 0 obj", 1))

    assert_whole(illustrated)


@pytest.mark.parametrize("freed", [True, False])
def test_a_reference_to_nothing_is_harmless(illustrated: Paper, freed: bool) -> None:
    document = illustrated.document
    document.xref_set_key(illustrated.page.xref, "Group", f"{document.get_new_xref() if freed else 9999} 0 R")
    illustrated.save()

    assert_whole(illustrated)
