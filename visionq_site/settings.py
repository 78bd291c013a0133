"""Settings for one machine and for a team alike. docs/running.md lists the variables."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
from csp.constants import NONE, SELF, UNSAFE_INLINE

from visionq_site.environment import (
    address,
    bucket_options,
    choice,
    data_folder,
    env,
    host_port_and_cores,
    stored_secret,
    text,
    whole_number,
)
from visionq_site.request_log import hide_secret_links

django_stubs_ext.monkeypatch()

# The wheel keeps templates and static files inside this package; a checkout keeps them beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
ASSETS_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent

DATA_DIR = data_folder()
HOST, PORT, CORES = host_port_and_cores()
PUBLIC_URL = address("VISIONQ_URL", "http", "https").rstrip("/") or f"http://127.0.0.1:{PORT}"
SOURCE_URL = address("VISIONQ_SOURCE_URL", "http", "https")
JOB_STALE_SECONDS = whole_number("VISIONQ_JOB_STALE_SECONDS", 30, most=3600)
API_REQUESTS_A_MINUTE = whole_number("VISIONQ_API_REQUESTS_A_MINUTE", 3000, most=10**6)

DEBUG = text("VISIONQ_DEBUG") == "1"
SECRET_KEY = text("VISIONQ_SECRET_KEY") or stored_secret(DATA_DIR / "secret-key")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(PUBLIC_URL).hostname or ""]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
# Cookies ignore ports, so the default names would collide with any other Django site on this machine.
SESSION_COOKIE_NAME = f"visionq_session_{PORT}"
CSRF_COOKIE_NAME = "visionq_csrf"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = PUBLIC_URL.startswith("https:")
if SESSION_COOKIE_SECURE:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz\Z"]  # Health checks do not come through the proxy.
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    ALLAUTH_TRUSTED_PROXY_COUNT = 1  # Or everyone's failed logins would count against the proxy's address.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "script-src": [SELF],
        "style-src": [SELF, UNSAFE_INLINE],  # Observable Plot writes a style sheet into each chart.
        "img-src": [SELF, "data:", "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

INSTALLED_APPS = [
    "visionq_site.demo",
    "benchmark.curation",
    "benchmark.training",
    "benchmark.judging",
    "benchmark.zerosense",
    "benchmark.releases",
    "benchmark.providers",
    "annotation",
    "papers",
    "taxonomy",
    "jobs",
    "accounts",
    "allauth",
    "allauth.account",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular_sidecar",  # Swagger UI's files.
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "visionq_site.static_files.CompressedStaticFilesMiddleware",
    "visionq_site.request_log.RequestLogMiddleware",
    "csp.middleware.CSPMiddleware",
    "visionq_site.refusals.LimitsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "accounts.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "accounts.middleware.RefusalMiddleware",
]
ROOT_URLCONF = "visionq_site.urls"
FORM_RENDERER = "visionq_site.templating.FormRenderer"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "visionq_site.templating",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS_DIR / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0  # Browsers revalidate, so an upgrade never mixes old scripts with new pages.

DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "visionq.sqlite3",
        # Django's defaults give "database is locked" as soon as several people write.
        "OPTIONS": {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA journal_mode=WAL"},
    }
}
if database_url := address("DATABASE_URL", "postgres", "postgresql"):
    DATABASES["default"] = env.db_url_config(database_url)
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 10,
        **DATABASES["default"].get("OPTIONS", {}),
        "application_name": "visionq",  # A restore looks for it, to tell whether we are running.
    }
DATABASES["default"].update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.filebased.FileBasedCache", "LOCATION": DATA_DIR / "cache"},
    "process": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
}

MEDIA_ROOT = DATA_DIR / "files"
FILE_UPLOAD_TEMP_DIR = TEMP_DIR = DATA_DIR / "tmp"
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 10**6
MAX_FORM_BYTES = 500 * 10**6
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "visionq_site.storage.AtomicFileSystemStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if BUCKET := bucket_options():
    STORAGES["default"] = {
        "BACKEND": "visionq_site.bucket.BucketStorage",
        "OPTIONS": {**BUCKET, "max_memory_size": 16 * 2**20},  # By default a download of any size is held in memory.
    }

CELERY_BROKER_URL = address("REDIS_URL", "redis", "rediss")
# Kombu would otherwise have a request wait for as long as Redis is away.
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"max_retries": 0, "socket_connect_timeout": 2, "socket_timeout": 5}
if not CELERY_BROKER_URL:
    CELERY_BROKER_URL = "filesystem://localhost"
    CELERY_BROKER_TRANSPORT = "visionq_site.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": str(DATA_DIR / "queue"),
        "data_folder_out": str(DATA_DIR / "queue"),
        "polling_interval": 0.05,
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False  # A lost message costs only the wait for the next sweep.
# Together these keep a busy worker from taking messages that an idle one could act on.
CELERY_TASK_ACKS_LATE = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ACCOUNT_EMAIL_VERIFICATION = "none"
# A class behind one address logs in together; guessing is limited by account.
ACCOUNT_RATE_LIMITS = {"login": "300/m/ip", "login_failed": "60/m/ip,5/5m/key"}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["username*", "password1*", "password2*"]
PASSWORD_RESET_TIMEOUT = 24 * 3600
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["accounts.api.TokenAuthentication", "accounts.api.SessionAuthentication"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "accounts.api.AnyAccept",
    "DEFAULT_THROTTLE_CLASSES": ["accounts.api.RateLimit"],
    "DEFAULT_METADATA_CLASS": None,
    "URL_FORMAT_OVERRIDE": None,
    "FORMAT_SUFFIX_KWARG": None,
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["accounts.api.JSONRenderer"],
    "EXCEPTION_HANDLER": "accounts.api.error_response",
}

USE_I18N = False
TIME_ZONE = "UTC"
LOG_LEVEL = choice("VISIONQ_LOG_LEVEL", "warning", "info", "error").upper()
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name}: {message}", "style": "{"}},
    "filters": {"no_secrets": {"()": lambda: hide_secret_links}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["no_secrets"]}},
    "root": {"handlers": ["console"], "level": "ERROR" if LOG_LEVEL == "ERROR" else "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        **{name: {"level": LOG_LEVEL} for name in ("accounts", "jobs", "visionq_site")},
    },
}
