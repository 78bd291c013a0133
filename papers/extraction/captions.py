"""How captions begin."""

import re

FIGURE_NUMBER = r"(?:[A-Z]{1,2}[.-]?)?\d{1,3}(?:[.-]\d{1,2}(?!\d))?"
_AFTER_NUMBER = r"(?:\s*[:|–—]|\s*\.(?!\d)|\s*$|\s+-\s|\s+(?=[A-Z]|\d[A-Z]|\(?a\)?\s[A-Z]))"
FIGURE_CAPTION = re.compile(
    r"(?:(?:Supplementa(?:ry|l)|Suppl?\.|Extended Data|Appendix)\s+)?(?i:fig(?:ure)?)\s?\.?\s*"
    rf"(?P<number>{FIGURE_NUMBER}|[IVX]+(?=[.:])|[A-Z](?=[.:])){_AFTER_NUMBER}"
)
TABLE_CAPTION = re.compile(rf"(?i:table|tab\.|algorithm|listing)\s*(?:{FIGURE_NUMBER}|[IVXL]+|[A-Z]){_AFTER_NUMBER}")


def starts_caption(text: str) -> bool:
    return bool(FIGURE_CAPTION.match(text) or TABLE_CAPTION.match(text))


def figure_number(caption: str) -> str:
    start = FIGURE_CAPTION.match(caption)
    return start["number"] if start else ""
