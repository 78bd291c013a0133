from django.urls import path

from annotation.editor import pages

page_patterns = [
    path("annotate/", pages.annotate, name="annotate"),
    path("figures/<int:figure_id>/annotate/", pages.annotate_figure, name="annotate_figure"),
    path("annotate/<int:sheet_id>/", pages.sheet, name="sheet"),
]
