import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

from visionq_site.starting import wait_until_released

os.environ["DJANGO_SETTINGS_MODULE"] = "visionq_site.settings"
application = get_wsgi_application()
import_module("visionq_site.urls")  # Django would leave it to each process's first request.
gc.freeze()  # What is loaded by now stays for good, so collections need not walk it.
wait_until_released()
