from django.urls import include, path

import accounts.urls
import annotation.editor.urls
import annotation.urls
import benchmark.curation.urls
import benchmark.judging.urls
import benchmark.providers.urls
import benchmark.releases.urls
import benchmark.training.urls
import benchmark.zerosense.urls
import jobs.urls
import papers.urls
from visionq_site import refusals, views
from visionq_site.demo.views import explore

project_pages = [
    *annotation.editor.urls.page_patterns,
    *annotation.urls.page_patterns,
    *papers.urls.page_patterns,
    *benchmark.curation.urls.page_patterns,
    *benchmark.releases.urls.page_patterns,
    *benchmark.judging.urls.page_patterns,
    *benchmark.training.urls.page_patterns,
    *benchmark.zerosense.urls.page_patterns,
    *jobs.urls.page_patterns,
    *accounts.urls.page_patterns,
]
urlpatterns = [
    path("api/", include("visionq_site.api.urls")),
    path("p/<slug:slug>/", include(project_pages)),
    path("healthz", views.healthz, name="healthz"),
    path("source/", views.source, name="source"),
    path("demo/", explore, name="start_demo"),
    *benchmark.providers.urls.site_patterns,
    *jobs.urls.site_patterns,
    *accounts.urls.site_patterns,
]
handler400 = refusals.bad_request
handler404 = refusals.not_found
handler500 = refusals.server_error
