import os
from importlib import import_module

from visionq_site.starting import loading_for_good, wait_until_released

os.environ["DJANGO_SETTINGS_MODULE"] = "visionq_site.settings"
with loading_for_good():
    application = import_module("django.core.wsgi").get_wsgi_application()
    import_module("visionq_site.urls")  # Django would leave it to each process's first request.
wait_until_released()
