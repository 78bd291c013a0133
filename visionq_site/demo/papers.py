"""The demo's papers: small synthetic PDFs with honest comparisons, and what a careful annotator would find in them."""

from statistics import fmean

import cv2
import msgspec

from papers.proposals import PanelProposal, Role
from visionq_site.demo.experiments import EXPERIMENTS
from visionq_site.demo.experiments.trial import Trial
from visionq_site.demo.manuscript import Comparison, DemoClaim, Manuscript, read_manuscripts
from visionq_site.demo.scenes import paint_scene
from visionq_site.demo.typesetting import Section, Typesetter

OURS = " (ours)"
DATA_NOTE = (
    "Nothing here is new research. Every scene is painted by a program and then degraded in a known way, so the "
    "correct answer is known exactly. All the methods are classical ones under their usual names, each run with one "
    "fixed setting, so the results say little about which is best in general. Every panel is the unretouched output "
    "of the method that labels it."
)
CHART_CAPTION = "Mean peak signal-to-noise ratio over the scenes of the second experiment, in decibels."


class DemoFigure(msgspec.Struct):
    """A figure that is no comparison has neither panels nor claims."""

    number: str
    page: int
    panels: list[PanelProposal]
    claims: list[DemoClaim]


class DemoPaper(msgspec.Struct):
    file_name: str
    title: str
    pdf: bytes
    figures: list[DemoFigure]


def demo_papers() -> list[DemoPaper]:
    """They are the same bytes on every call."""
    return [_build_paper(f"synthetic-{name}.pdf", manuscript) for name, manuscript in read_manuscripts().items()]


def _build_paper(file_name: str, manuscript: Manuscript) -> DemoPaper:
    setter = Typesetter()
    setter.title(manuscript.title)
    figures = []
    for number, (comparison, text_below) in enumerate(zip(manuscript.comparisons, _text(manuscript), strict=True), 1):
        trials = [EXPERIMENTS[comparison.experiment](paint_scene(scene)) for scene in comparison.scenes]
        panels = _set_panels(setter, comparison, trials, manuscript)
        setter.caption(number, comparison.caption)
        figures.append(DemoFigure(str(number), setter.page_number, panels, comparison.claims))
        setter.sections(text_below, manuscript.text_columns)
    if manuscript.chart:
        setter.bar_chart(_mean_psnr(trials), "dB")
        setter.caption(len(figures) + 1, CHART_CAPTION)
        figures.append(DemoFigure(str(len(figures) + 1), setter.page_number, [], []))
    return DemoPaper(file_name, manuscript.title, setter.finish(), figures)


def _set_panels(
    setter: Typesetter, comparison: Comparison, trials: list[Trial], manuscript: Manuscript
) -> list[PanelProposal]:
    methods = [label.removesuffix(OURS) for label in comparison.columns[1:-1]]
    rows = [[trial.input, *(trial.outputs[method] for method in methods), trial.reference] for trial in trials]
    method_roles = [Role.PROPOSED if method == manuscript.proposed else Role.BASELINE for method in methods]
    roles = [Role.INPUT, *method_roles, Role.REFERENCE]
    boxes = setter.grid(rows, comparison.columns, labels_above=manuscript.labels_above)
    return [
        PanelProposal(box, label, role, group)
        for group, row in enumerate(boxes, 1)
        for box, label, role in zip(row, comparison.columns, roles, strict=True)
    ]


def _mean_psnr(trials: list[Trial]) -> dict[str, float]:
    return {
        method: fmean(cv2.PSNR(trial.outputs[method], trial.reference) for trial in trials)
        for method in trials[0].outputs
    }


def _text(manuscript: Manuscript) -> tuple[list[Section], list[Section]]:
    """The sections that follow the first comparison, and those that follow the second."""
    results = [
        " ".join([comparison.opening, *(claim.text for claim in comparison.claims)])
        for comparison in manuscript.comparisons
    ]
    return (
        [
            ("Abstract", [manuscript.abstract]),
            ("1. Introduction", [manuscript.introduction]),
            ("2. Method", [manuscript.method]),
            ("3. Synthetic Data", [DATA_NOTE]),
        ],
        [("4. Results", results), ("5. Conclusion", [manuscript.conclusion])],
    )
