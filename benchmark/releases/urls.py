from django.urls import path

from benchmark.releases import api, views

page_patterns = [
    path("releases/", views.releases, name="releases"),
    path("releases/import/", views.imports, name="imports"),
    path("releases/<int:number>/", views.release, name="release"),
    path("releases/<int:number>/questions/", views.questions, name="questions"),
    path("releases/<int:number>/rebuild/", views.rebuild, name="rebuild_release"),
    path("releases/<int:number>/exports/<str:format>/", views.export, name="export"),
    path("releases/<int:number>/composites/<str:key>.png", views.composite, name="composite"),
]
api_patterns = [path("projects/<slug:slug>/imports/<str:name>", api.upload_import, name="api_import")]
