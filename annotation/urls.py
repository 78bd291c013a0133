from django.urls import path

from annotation.views import agreement, records, review

page_patterns = [
    path("review/", records.records, name="review"),
    path("review/export.csv", records.export_records, name="export_records"),
    path("review/assign/", records.assign_records, name="assign_records"),
    path("review/gates/", records.gates, name="gates"),
    path("review/agreement/", agreement.agreement, name="agreement"),
    path("review/agreement/<int:case_id>/", agreement.adjudication, name="adjudication"),
    path("review/<int:point_id>/", review.review_point, name="review_point"),
    path("review/<int:point_id>/<int:index>.png", review.composite, name="review_composite"),
]
