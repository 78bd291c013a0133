from django.urls import path

from taxonomy import views

page_patterns = [path("codebook/", views.codebook, name="codebook")]
