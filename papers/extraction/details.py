"""The title, venue and year that a paper prints."""

import re

from papers.extraction.geometry import Rect
from papers.extraction.layout import Layout
from papers.extraction.page import Line, Page

FEWEST_TITLE_LETTERS = 6
SHORTEST_ABSTRACT = 450
TITLE_DEPTH = 0.6
"""The share of the first page, from its top, in which a title is looked for."""
SAME_TYPE, WIDEST_TITLE_PITCH = 0.93, 1.9
NOT_A_TITLE = re.compile(
    r"arxiv:|^abstract\b|^(research |original |review )?(article|paper)$|^contents lists|^https?:|^www\.", re.IGNORECASE
)
FOOTNOTE_MARKS = "*∗⋆†‡§¶ "

VENUES = {
    "CVPR": r"CVPR|Conference on Computer Vision and Pattern Recognition",
    "ICCV": r"ICCV|International Conference on Computer Vision",
    "ECCV": r"ECCV|European Conference on Computer Vision",
    "WACV": r"WACV|Winter Conference on Applications of Computer Vision",
    "ACCV": r"ACCV|Asian Conference on Computer Vision",
    "BMVC": r"BMVC|British Machine Vision Conference",
    "3DV": r"3DV|International Conference on 3D Vision",
    "NeurIPS": r"NeurIPS|NIPS|Neural Information Processing Systems",
    "ICLR": r"ICLR|International Conference on Learning Representations",
    "ICML": r"ICML|International Conference on Machine Learning",
    "AAAI": r"AAAI|Association for the Advancement of Artificial",
    "IJCAI": r"IJCAI|International Joint Conference on Artificial Intelligence",
    "MICCAI": r"MICCAI",
    "SIGGRAPH Asia": r"SIGGRAPH Asia",
    "SIGGRAPH": r"SIGGRAPH",
    "SIGIR": r"SIGIR",
    "ACM MM": r"ACM International Conference on Multimedia|ACM Multimedia",
    "TOG": r"ACM Trans(?:actions on|\.) Graph",
    "TPAMI": r"Transactions on Pattern Analysis and Machine Intelligence",
    "TIP": r"Transactions on Image Processing",
    "TCSVT": r"Transactions on Circuits and Systems for Video Technology",
    "TVCG": r"Transactions on Visualization and Computer Graphics",
    "TMM": r"Transactions on Multimedia",
    "IJCV": r"International Journal of Computer Vision",
    "arXiv": r"arXiv:\d{4}\.\d+",
}
YEAR = re.compile(r"(?<![\d.])(?:19[89]|20[0-4])\d(?![\d.]\d)")
SHORT_YEAR = re.compile(r"[A-Z]{2}\s?[-’']([0-4]\d)\b")
IMPRINT_HEAD, IMPRINT_FOOT = 0.1, 0.8
"""A venue is printed above or below these shares of the first page's height; in between it is merely cited."""


def find_title(layout: Layout) -> str:
    """The largest type near the top of the first page that has any."""
    page = next(page for page in layout.pages if page.lines)
    figures = [region.box for region in layout.regions if region.page is page]
    # Elsevier prints the journal's name larger than the title, in a banner that ends with its address.
    banner = max((line.baseline for line in page.lines if "journal homepage" in line.text), default=0)
    lines = sorted(page.lines, key=lambda line: (round(line.baseline), line.box.x0))
    candidates = [line for line in lines if line.baseline > banner and _could_be_title(line, page, figures)]
    if not candidates:
        return ""
    title = [max(candidates, key=lambda line: round(line.size, 1))]
    size = title[0].size
    for line in lines:
        if line.level and line.size > SAME_TYPE * size and not NOT_A_TITLE.search(line.text):
            step = (line.baseline - title[-1].baseline) / size
            if 0.3 < step < WIDEST_TITLE_PITCH or (abs(step) < 0.1 and line.box.x0 > title[-1].box.x0):
                title.append(line)
            elif -WIDEST_TITLE_PITCH < (line.baseline - title[0].baseline) / size < -0.3:
                title.insert(0, line)
    return layout.vocabulary.join(line.text for line in title).strip(FOOTNOTE_MARKS)


def find_abstract(layout: Layout) -> str:
    """The first long paragraph."""
    return next((passage.text for passage in layout.passages if len(passage.text) > SHORTEST_ABSTRACT), "")


def find_venue(page: Page, subject: str) -> tuple[str, int | None]:
    """From the margins of the first page, or else the subject in the file's metadata."""
    head, foot = IMPRINT_HEAD * page.box.height, IMPRINT_FOOT * page.box.height
    body_size = max(page.lines, key=lambda line: len(line.text)).size if page.lines else 0
    printed = [
        line.text
        for line in page.lines
        if not line.level or line.baseline < head or (line.baseline > foot and _is_imprint(line, body_size))
    ]
    for venue, pattern in VENUES.items():
        for index, text in enumerate([*printed, subject]):
            if re.search(rf"\b(?:{pattern})", text, re.IGNORECASE if " " in pattern else 0):
                return venue, _year(" ".join([text, *printed[max(index - 1, 0) : index + 2]]))
    return "", None


def _year(imprint: str) -> int | None:
    if year := YEAR.search(imprint):
        return int(year[0])
    short = SHORT_YEAR.search(imprint)
    return 2000 + int(short[1]) if short else None


def _is_imprint(line: Line, body_size: float) -> bool:
    return line.size < 0.95 * body_size or bool(re.search(r"Conference|Proceedings|©|Copyright", line.text))


def _could_be_title(line: Line, page: Page, figures: list[Rect]) -> bool:
    return (
        line.level
        and line.baseline < TITLE_DEPTH * page.box.height
        and sum(map(str.isalpha, line.text)) >= FEWEST_TITLE_LETTERS
        and not NOT_A_TITLE.search(line.text)
        and not any(figure.holds_middle_of(line.box) for figure in figures)
    )
