from django.urls import path

from benchmark.curation.codebook.files import Format
from benchmark.curation.codebook.views import browsing, drafting, growing

page_patterns = [
    path("", browsing.codebook, name="codebook"),
    path("print/", browsing.printable, name="print_codebook"),
    path("leaves/<str:leaf_key>/", browsing.leaf, name="leaf"),
    path("examples/<int:point_id>.webp", browsing.example, name="leaf_example"),
    path("versions/", browsing.versions, name="codebook_versions"),
    *(path(each.file_name, browsing.export, {"format": each}, name=f"export_{each}_codebook") for each in Format),
    path("draft/", drafting.draft, name="draft"),
    path("draft/change/<str:change_kind>/", drafting.change, name="change_draft"),
    path("draft/drop/", drafting.drop, name="drop_from_draft"),
    path("draft/undo/", drafting.undo, name="undo_draft"),
    path("draft/import/", drafting.import_file, name="import_codebook"),
    path("draft/publish/", drafting.publish, name="publish_draft"),
    path("fit/", growing.fit, name="fit"),
    path("fit/fit.csv", growing.export_fit, name="export_fit"),
    path("construction/", growing.construction, name="construction"),
    path("construction/start/", growing.construct, name="construct"),
    path("construction/<int:construction_id>/names/", growing.naming, name="draft_names"),
    path("construction/proposals/<int:proposal_id>/", growing.proposal, name="proposal"),
    path("construction/proposals/<int:proposal_id>/decide/", growing.decide, name="decide_proposal"),
]
