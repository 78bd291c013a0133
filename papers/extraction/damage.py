"""Whether MuPDF, which reads on past any fault, has lost something that the pages show."""

import re
import zlib

import pymupdf

LOST_CONTENT = re.compile(
    r"zlib error|cannot find XObject|non-page object|cannot load (?:page|content)|content stream is not a stream"
    r"|corrupt object stream|no XObject subtype|jpeg error|Failed to (?:read|decode) JPX|image (?:width|height) is zero"
    r"|too many syntax errors|unknown keyword: '.*[^\n -~]"
)
"""Of MuPDF's warnings. Sound papers give many others: about fonts, colour spaces, lengths and stray operators."""
BYTES_DROPPED = ("repairing PDF document", "encountered syntax errors")
"""Either alone is harmless."""
REFERENCE = re.compile(r"(\d+) \d+ R\b")
NOT_DRAWN = re.compile(
    r"/(?:Parent|Metadata|Thumb|PieceInfo|Annots|B|PTEX\.InfoDict|FontDescriptor)(?: \d+ \d+ R|\[[^\]]*\])"
)
DEFLATED = re.compile(r"/Filter\[?/FlateDecode")
PICTURE = "/Subtype/Image"
HEADER_BYTES, CHECKSUM_BYTES = 2, 4
CHUNK_BYTES = 1 << 14
"""Inflated a little at a time, as a stream can grow a thousandfold."""
PLAIN_COMMANDS = re.compile(r"<</Length[\d R]+>>")
SHOWS_TEXT = re.compile(rb"\sBT\s")
BLANKED = bytes(16)
INLINE_PICTURE = re.compile(rb"\sID\s")
FLUSHED = b"\x00\x00\xff\xff"


def met_lost_content() -> bool:
    """Since MuPDF's warnings were last cleared. Pictures are judged so: they are too large to decode twice."""
    warnings = pymupdf.TOOLS.mupdf_warnings()
    return bool(LOST_CONTENT.search(warnings)) or all(sign in warnings for sign in BYTES_DROPPED)


def has_spoilt_objects(document: pymupdf.Document) -> bool:
    """Among those that the pages are drawn from. A wrong index of objects is harmless, as MuPDF rebuilds it."""
    waiting = [document.page_xref(index) for index in range(document.page_count)]
    seen = set(waiting)
    while waiting:
        number = waiting.pop()
        source = _source(document, number)
        # A sound file may refer to an object that it never had.
        if source is None or (source == "null" and document.is_repaired):
            return True
        if DEFLATED.search(source) and PICTURE not in source and not _inflates(document.xref_stream_raw(number) or b""):
            return True
        if _is_blanked(document, number, source):
            return True
        used = set(map(int, REFERENCE.findall(NOT_DRAWN.sub("", source)))) - seen
        seen |= used
        waiting += used
    return False


def _source(document: pymupdf.Document, number: int) -> str | None:
    """None for an object that is there but cannot be parsed."""
    if not 0 < number < document.xref_length():
        return "null"
    try:
        return str(document.xref_object(number, compressed=True))
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        return "null" if "cannot find object" in str(error) else None


def _is_blanked(document: pymupdf.Document, number: int, source: str) -> bool:
    """Uncompressed drawing commands have no checksum, and MuPDF reads a run of zeros in them as white space."""
    if not PLAIN_COMMANDS.fullmatch(source):
        return False
    commands = document.xref_stream_raw(number) or b""
    return BLANKED in commands and bool(SHOWS_TEXT.search(commands)) and not INLINE_PICTURE.search(commands)


def _inflates(stream: bytes) -> bool:
    """MuPDF ignores the checksum. Some writers leave it out, or leave the stream empty or unclosed."""
    inflater, checksum = zlib.decompressobj(-zlib.MAX_WBITS), zlib.adler32(b"")
    try:
        for start in range(HEADER_BYTES, len(stream), CHUNK_BYTES):
            checksum = zlib.adler32(inflater.decompress(stream[start : start + CHUNK_BYTES]), checksum)
    except zlib.error:
        return False
    if not inflater.eof:
        return len(stream) <= HEADER_BYTES or stream.rstrip().endswith(FLUSHED)
    stated = inflater.unused_data[:CHECKSUM_BYTES]
    return len(stated) < CHECKSUM_BYTES or int.from_bytes(stated) == checksum
