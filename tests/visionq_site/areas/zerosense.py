from benchmark.zerosense.suites import request_export
from tests.benchmark.zerosense import making

RULES = {
    r"p/lab/zerosense/(new|\d+/(export|read|delete)|runs/\d+/(rescore|resume|delete))/": "admin",
    r"p/lab/zerosense/.*": "reviewer",
}


def grow(admin, author, values):
    suite = making.suite(admin, making.small(pages=2, steps=(180, 90)))
    run = making.uploaded_run(admin, suite)
    making.carry_out(request_export(admin, suite))
    reading = run.readings.earliest("pk")
    return {
        "suite_id": suite.pk,
        "reader_run_id": run.pk,
        "reading_id": reading.pk,
        "page_id": reading.page_id,
        "extension": "csv",
    }
