from django.urls import path

from benchmark.releases import views

page_patterns = [
    path("releases/", views.releases, name="releases"),
    path("releases/<int:number>/", views.release, name="release"),
    path("releases/<int:number>/download/", views.download, name="download_release"),
    path("releases/<int:number>/composites/<str:key>.png", views.composite, name="composite"),
]
