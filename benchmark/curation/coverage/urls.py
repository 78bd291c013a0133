from django.urls import path

from benchmark.curation.coverage import views

page_patterns = [
    path("", views.fields, name="coverage"),
    path("leaves/", views.leaves, name="coverage_leaves"),
    path("leaves/boost/", views.boost, name="boost"),
    path("papers/", views.papers, name="coverage_papers"),
    path("selective/", views.selective, name="coverage_selective"),
    path("<str:table_name>.csv", views.download, name="coverage_csv"),
]
