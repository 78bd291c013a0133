from django.urls import include, path

from annotation.editor import api, pages

page_patterns = [
    path("annotate/", pages.annotate, name="annotate"),
    path("annotate/<int:sheet_id>/", pages.sheet, name="sheet"),
]

sheet_patterns = [
    path("", api.sheet_detail, name="api_sheet"),
    path("content/", api.content),
    path("submit/", api.submit),
    path("skip/", api.skip),
    path("revisions/", api.revisions),
    path("revisions/<int:number>/", api.revision),
    path("codebook/", api.codebook),
    path("search/", api.search),
    path("leaves/", api.leaves),
    path("points/<str:key>/questions/", api.questions),
    path("points/<str:key>/questions/<int:index>.png", api.composite, name="api_composite"),
]
api_patterns = [path("sheets/<int:sheet_id>/", include(sheet_patterns))]
