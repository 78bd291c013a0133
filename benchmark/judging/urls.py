from django.urls import path

from benchmark.judging import views

page_patterns = [
    path("results/", views.latest_results, name="results"),
    path("results/<int:number>/", views.results, name="release_results"),
    path("results/runs/<int:run_id>/", views.run, name="run"),
]
