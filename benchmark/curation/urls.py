from django.urls import path

from benchmark.curation import views

page_patterns = [
    path("", views.project, name="project"),
    path("papers/<int:paper_id>/opt-out/", views.opt_out, name="opt_out"),
]
