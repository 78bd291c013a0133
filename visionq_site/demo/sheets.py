"""The sheets that a careful annotator would make of the demo's figures."""

from annotation.content import Claim, Content, Origin, Point, Scope
from annotation.sheets import content_from_proposals
from papers.models import Figure
from papers.proposals import Proposals
from visionq_site.demo.papers import DemoFigure


def finished_content(truth: DemoFigure, figure: Figure) -> Content:
    content = content_from_proposals(Proposals(truth.panels))
    for panel in content.panels:
        panel.origin = Origin.DRAWN
    method_keys = {method.name: method.key for method in content.methods}
    for number, claim in enumerate(truth.claims, 1):
        passage = figure.paper.documents.get().passages.filter(text__contains=claim.text).get()
        content.claims.append(Claim(f"c{number}", claim.text, passage.page, passage.box))
        content.points += [
            Point(
                f"d{number}-{group}",
                example=content.examples[group - 1].key,
                claim=f"c{number}",
                scope=Scope.FIGURE if len(claim.examples) == len(content.examples) else Scope.EXAMPLE,
                winner=method_keys[claim.winner] if claim.leaf else None,
                rivals=[method_keys[rival] for rival in claim.rivals] if claim.leaf else [],
                leaf=claim.leaf,
                reason=claim.reason,
                confirmed=True,
            )
            for group in claim.examples
        ]
    return content
