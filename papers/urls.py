from django.urls import path

from papers.views import figures, files, papers

page_patterns = [
    path("papers/", papers.papers, name="papers"),
    path("papers/clear-uploads/", papers.clear_uploads, name="clear_uploads"),
    path("papers/<int:paper_id>/", papers.paper, name="paper"),
    path("papers/figures/<int:figure_id>/", figures.correct_figure, name="correct_figure"),
    path("papers/documents/<int:document_id>/pages/<int:number>/", figures.add_figure, name="add_figure"),
    path("triage/", figures.triage, name="triage"),
    path("figures/<int:figure_id>/files/<str:sha256>", files.figure_file, name="figure_file"),
    path("documents/<int:document_id>/extract/", papers.extract_again, name="extract_again"),
    path("documents/<int:document_id>/pdf", files.document_file, name="document_file"),
    path("documents/<int:document_id>/pages/<int:number>/<str:sha256>", files.page_image, name="page_image"),
]
