from django.urls import path

from benchmark.providers import views

site_patterns = [
    path("connections/", views.connections, name="connections"),
    path("connections/<int:connection_id>/", views.connections, name="connection"),
    path("connections/<int:connection_id>/test/", views.test, name="test_connection"),
]
