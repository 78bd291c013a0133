import re

# General sentence splitters know neither "Fig. 3" nor "Li et al. [4]", and cost more than the rest of extraction.
ABBREVIATIONS = ["Fig", "Figs", "fig", "Tab", "Sec", "Eq", "Eqn", "al", "vs", "cf", "e.g", "i.e", "w.r.t", "resp", "No"]
SENTENCE_BREAK = re.compile(
    "[.!?]"
    + "".join(rf"(?<!\b{re.escape(word)}\.)" for word in ABBREVIATIONS)
    + r"[)”\"]?(?:\s+(?=[A-Z“\"]|\([a-zA-Z]\)|\(?\d\)|\d[A-Z]|\[\d|[a-z]+[A-Z])|(?=[A-Z][a-z]+\s))"
)


def sentence_spans(text: str, start: int = 0) -> list[tuple[int, int]]:
    """Where each sentence starts and ends, from `start` on."""
    spans = []
    for stop in SENTENCE_BREAK.finditer(text, start):
        spans.append((start, stop.start() + len(stop[0].rstrip())))
        start = stop.end()
    return [*spans, (start, len(text))] if start < len(text) else spans
