from django.urls import path

from annotation.editor import pages

page_patterns = [
    path("annotate/", pages.annotate, name="annotate"),
    path("annotate/<int:sheet_id>/", pages.sheet, name="sheet"),
]
