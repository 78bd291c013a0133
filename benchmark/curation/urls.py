from django.urls import path

from benchmark.curation import views

page_patterns = [path("", views.project, name="project")]
