from django.urls import URLPattern, URLResolver, include, path

from benchmark.curation import views
from benchmark.curation.codebook import urls as codebook
from benchmark.curation.coverage import urls as coverage

page_patterns: list[URLPattern | URLResolver] = [
    path("", views.project, name="project"),
    path("papers/<int:paper_id>/opt-out/", views.opt_out, name="opt_out"),
    path("codebook/", include(codebook.page_patterns)),
    path("coverage/", include(coverage.page_patterns)),
]
