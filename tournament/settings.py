"""Settings, all from the environment. docs/settings.md describes them."""

import os
from importlib.util import find_spec
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from agents.llm.provider import BadSetting, Provider
from tournament import home

env = environ.Env()

try:
    PROVIDER = Provider.from_environment(os.environ)
except BadSetting as error:
    raise ImproperlyConfigured(str(error)) from None

SECRET_KEY = os.environ.get("NIGHTPACT_SECRET_KEY", "")
REDIS_URL = os.environ.get("REDIS_URL", "")
EMBEDDED = not (REDIS_URL or os.environ.get("DATABASE_URL"))
DATABASES: dict[str, dict[str, Any]]

if EMBEDDED:
    ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": home.folder() / "nightpact.sqlite3",
            # SQLite has no row locks. Taking its one write lock at BEGIN stands in for them.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL;PRAGMA synchronous=NORMAL",
            },
        }
    }
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float] = {"polling_interval": 0.02}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
else:
    for name, start in (("DATABASE_URL", "postgres"), ("REDIS_URL", "redis")):
        if not os.environ.get(name, "").startswith(start):
            raise ImproperlyConfigured(
                f"Set {name} to a {start}:// address, or unset both DATABASE_URL and REDIS_URL."
            )
    if not SECRET_KEY:
        raise ImproperlyConfigured("Set NIGHTPACT_SECRET_KEY to a long random string.")
    if not find_spec("psycopg"):
        raise ImproperlyConfigured("PostgreSQL needs a driver. Install nightpact[postgres].")
    ALLOWED_HOSTS = env.list("NIGHTPACT_HOSTS", default=["127.0.0.1", "localhost"])
    DATABASES = {"default": env.db("DATABASE_URL")}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = {
        "min_size": 2,
        "max_size": 20,
        "timeout": 10,
    }
    CACHES = {
        "default": {"BACKEND": "django.core.cache.backends.redis.RedisCache", "LOCATION": REDIS_URL}
    }
    CELERY_BROKER_URL = REDIS_URL
    # A frozen Redis must not hold up a request: fail fast, and let the tick send again.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_timeout": 2,
        "socket_connect_timeout": 2,
        "max_retries": 0,
    }

CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
# A task spends its life waiting for a model, or for a slot to call it in, and must not keep a
# bot or the tick waiting behind it. Threads are made only as they are needed.
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 1_024
CELERY_BEAT_SCHEDULE = {"tick": {"task": "tick", "schedule": 1.0, "options": {"expires": 5}}}

INSTALLED_APPS = [
    "tournament",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "tournament.web.middleware.content_security_policy",
    "tournament.web.middleware.body_limit",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tournament.web.middleware.readers_time_zone",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "tournament.urls"
WSGI_APPLICATION = "tournament.wsgi.application"
DATA_UPLOAD_MAX_MEMORY_SIZE = 1_000_000
TIME_ZONE = "UTC"
USE_I18N = False

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["tournament.templatetags.nightpact"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "tournament.web.forms.rendering.Renderer"
STATIC_URL = "static/"
# Served from the installed packages, so that there is no collecting step.
WHITENOISE_USE_FINDERS = True

AUTH_USER_MODEL = "tournament.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "front"
ACCOUNT_ADAPTER = "tournament.web.accounts.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Nightpact] "

SITE_URL = os.environ.get("NIGHTPACT_SITE_URL", "http://127.0.0.1:8000").rstrip("/")
DEFAULT_FROM_EMAIL = os.environ.get("NIGHTPACT_MAIL_FROM", "Nightpact <nightpact@localhost>")
EMAIL_TIMEOUT = 20
EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
if not EMBEDDED and os.environ.get("EMAIL_URL"):
    vars().update(env.email_url("EMAIL_URL"))

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {"TITLE": "Nightpact", "VERSION": "1", "SERVE_INCLUDE_SCHEMA": False}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django.request": {"level": "ERROR"},
        "django.server": {"handlers": [], "level": "CRITICAL"},
    },
}
