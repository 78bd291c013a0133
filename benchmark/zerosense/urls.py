from django.urls import path

from benchmark.zerosense.views import runs, suites

page_patterns = [
    path("zerosense/", suites.suites, name="suites"),
    path("zerosense/new/", suites.new_suite, name="new_suite"),
    path("zerosense/<int:suite_id>/", suites.suite, name="suite"),
    path("zerosense/<int:suite_id>/twins/", suites.twins, name="twins"),
    path("zerosense/<int:suite_id>/export/", suites.export, name="export_suite"),
    path("zerosense/<int:suite_id>/read/", runs.new_run, name="new_reader_run"),
    path("zerosense/images/<int:page_id>.png", suites.image, name="twin_image"),
    path("zerosense/readings/<int:reading_id>/", runs.reading, name="reading"),
    path("zerosense/runs/<int:reader_run_id>/", runs.run, name="reader_run"),
    path("zerosense/runs/<int:reader_run_id>/scores.<str:extension>", runs.scores, name="reader_scores"),
    path("zerosense/runs/<int:reader_run_id>/rescore/", runs.rescore, name="rescore_reader_run"),
    path("zerosense/runs/<int:reader_run_id>/resume/", runs.resume, name="resume_reader_run"),
    path("zerosense/runs/<int:reader_run_id>/delete/", runs.delete, name="delete_reader_run"),
    path("zerosense/<int:suite_id>/delete/", suites.delete, name="delete_suite"),
]
