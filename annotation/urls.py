from django.urls import path

from annotation import views

page_patterns = [
    path("review/", views.review_list, name="review"),
    path("review/<int:point_id>/", views.review_point, name="review_point"),
    path("review/<int:point_id>/<str:fingerprint>/<int:index>.png", views.review_composite, name="review_composite"),
]
