"""Django's settings. What an operator may change comes from the environment: see variables.py."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from agents.environment import BadSetting
from agents.llm.providers import Providers
from arena.games import GAMES
from nightpact import home
from tournament.config.variables import SERVING, SIGN_IN_ORIGINS, Production, Served, Site
from tournament.jobs.routing import MAIN_QUEUE, QUEUES, threads_for

try:
    PROVIDERS = Providers.from_environment()
    site = Site.read()
    production = None if site.is_embedded else Production.read()
    public = Served.read() if os.environ.get(SERVING) else production
except BadSetting as error:
    raise ImproperlyConfigured(str(error)) from None

# The whole site in one process, on SQLite, as `nightpact demo` and `nightpact serve` run it.
EMBEDDED = site.is_embedded
# For one person on their own machine: it has sign-in links, prints its emails, and needs no TLS.
DEMO = public is None

# Addresses and security

SECRET_KEY = site.secret_key
if public:
    ALLOWED_HOSTS = public.hosts or ["localhost", "127.0.0.1"]
    SITE_URL = site.url or f"https://{ALLOWED_HOSTS[0]}".rstrip("/")
    PROXIES = public.proxies
    if PROXIES:
        SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    if SITE_URL.startswith("https://"):
        SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
        SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]
        SECURE_HSTS_SECONDS = 365 * 86_400
        SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
else:
    ALLOWED_HOSTS = ["127.0.0.1", "localhost"]
    SITE_URL = site.url or "http://127.0.0.1:8000"
    PROXIES = 0
CHECK_URL = site.check_url or SITE_URL
METRICS_ADDRESS = site.metrics_address
POST_HOSTS = [host.lower() for host in site.post_hosts]
# A form may lead on to these, as signing in with another account does.
FORM_TARGETS = [SIGN_IN_ORIGINS[name] for name in site.sign_ins]

# The database and the cache

DATABASES: dict[str, dict[str, Any]]
CACHES: dict[str, dict[str, Any]]
# With these options, PostgreSQL plans each kind of query only once.
PREPARED = {"server_side_binding": True, "prepare_threshold": 2}
if production:
    DATABASES = {"default": production.database | {"CONN_HEALTH_CHECKS": True}}
    DATABASES["default"]["OPTIONS"] = PREPARED | DATABASES["default"].get("OPTIONS", {})
    DATABASES["default"]["OPTIONS"]["pool"] = {
        "min_size": 1,
        "max_size": production.connections,
        "timeout": 3,
        # Otherwise, after a long outage, the pool would back off for minutes more.
        "reconnect_timeout": 5,
    }
    # The cache holds only the counts for rate limits, which must outlast a failure of Redis.
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.db.DatabaseCache",
            "LOCATION": "rate_limits",
            "OPTIONS": {"MAX_ENTRIES": 20_000},
        }
    }
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": home.folder() / "nightpact.sqlite3",
            # SQLite has no row locks. Taking its one write lock at BEGIN stands in for them.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                # With FULL, even a power cut loses no payment.
                "init_command": "PRAGMA journal_mode=WAL;"
                f"PRAGMA synchronous={'NORMAL' if DEMO else 'FULL'}",
            },
        }
    }
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            "OPTIONS": {"MAX_ENTRIES": 20_000},
        }
    }
# How late a signed-in reader's poll may learn of a change. With 0, each poll reads its table.
GLANCE_SECONDS = 0 if EMBEDDED else 1

# For each web process: the requests that work at once, and the programs that may wait for a turn.
# The web server must have a thread for each of both.
WORKING_THREADS = 4 if production else 16
WAITING_PROGRAMS = production.waiting_programs if production else 100

# Jobs

LEASE_SECONDS = site.lease_seconds
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, float]
if production:
    CELERY_BROKER_URL = production.broker_url
    # A frozen Redis must not hold up a request: fail fast, and let the tick send again.
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "socket_timeout": 2,
        "socket_connect_timeout": 2,
        "max_retries": 0,
        # Redis needn't keep a copy of a message that a worker has taken: the job's row is one.
        "ack_emulation": False,
    }
    CELERY_BROKER_CONNECTION_MAX_RETRIES = None
    CELERY_WORKER_PREFETCH_MULTIPLIER = 1
else:
    CELERY_BROKER_URL = "memory://localhost/"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.02}
    CELERY_WORKER_PREFETCH_MULTIPLIER = 0
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {
    name: {"exchange": name, "routing_key": name} for name in QUEUES
}
CELERY_TASK_DEFAULT_QUEUE = MAIN_QUEUE
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
# A task spends its life waiting for a model, or for a slot to call it in, and must not keep a
# bot waiting behind it. Threads are made only as they are needed.
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = threads_for(PROVIDERS.limits.values())

# Apps, requests and pages

INSTALLED_APPS = [
    "tournament",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    *(f"allauth.socialaccount.providers.{name}" for name in site.sign_ins),
    "django_htmx",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "tournament.web.working_threads.few_at_work",
    "tournament.outages.presence.NoteVisits",
    "django.middleware.security.SecurityMiddleware",
    "tournament.watching.tickets.answer_tickets",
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
    "tournament.web.middleware.form_rate_limit",
    "tournament.web.unsent.KeepUnsentForms",
    "tournament.config.dead_ends.NoDeadEnds",
    "tournament.web.once.OncePerPress",
]
CSRF_FAILURE_VIEW = "tournament.web.unsent.csrf_failure"
ROOT_URLCONF = "tournament.config.urls"
WSGI_APPLICATION = "tournament.wsgi.application"
DATA_UPLOAD_MAX_MEMORY_SIZE = 1_000_000
TIME_ZONE = "UTC"
USE_I18N = False

SUBJECTS_WITH_TAGS = ("web", "watching", "coaching", "ratings", "organizing", "practice")
TEMPLATE_LOADERS = [
    "django.template.loaders.filesystem.Loader",
    "django.template.loaders.app_directories.Loader",
    "tournament.watching.game_templates.Loader",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Each subject keeps its own. Those in tournament/templates/ belong to the whole site.
        "DIRS": sorted(Path(__file__).parents[1].glob("*/templates")),
        "OPTIONS": {
            "loaders": [("django.template.loaders.cached.Loader", TEMPLATE_LOADERS)],
            "builtins": [f"tournament.{subject}.tags" for subject in SUBJECTS_WITH_TAGS],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "tournament.web.forms.Renderer"
STATIC_URL = "static/"
# The base styles and the logo, which the lab's report shares with the site.
STATICFILES_DIRS: list[object] = [Path(__file__).parents[2] / "nightpact/static"]
STATICFILES_DIRS += [
    (f"games/{name}", static)
    for name, game in GAMES.items()
    if (static := game.folder / "static").is_dir()
]
# Served from the installed packages, so that there is no collecting step.
WHITENOISE_USE_FINDERS = True

# Accounts

SIGN_IN_SCOPES = {"discord": ["identify", "email"], "github": ["user:email"], "google": ["email"]}
AUTH_USER_MODEL = "tournament.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}"}
    for name in ("MinimumLengthValidator", "CommonPasswordValidator")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "front"
ACCOUNT_ADAPTER = "tournament.accounts.sign_in.AccountAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
# Only a seat for real money insists on it.
ACCOUNT_EMAIL_VERIFICATION = "optional"
ACCOUNT_RATE_LIMITS = {
    "login": "30/m/ip",
    "login_failed": "10/m/ip,5/5m/key",
    "signup": "20/m/ip,100/h/ip",
}
SOCIALACCOUNT_PROVIDERS: dict[str, dict[str, Any]] = {
    name: {"APP": app, "SCOPE": SIGN_IN_SCOPES[name]} for name, app in site.sign_ins.items()
}
# A username is public, so they choose it, and aren't given their real name.
SOCIALACCOUNT_AUTO_SIGNUP = False
ALLAUTH_TRUSTED_PROXY_COUNT = PROXIES
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Nightpact] "

# Mail

DEFAULT_FROM_EMAIL = (
    site.mail_from
    or f"Nightpact <nightpact@{'localhost' if DEMO else urlsplit(SITE_URL).hostname}>"
)
EMAIL_TIMEOUT = 20
EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
if public:
    vars().update(public.mail)

# Payments

STRIPE_SECRET_KEY = site.stripe_secret_key
STRIPE_WEBHOOK_SECRET = site.stripe_webhook_secret
STRIPE_API_BASE = site.stripe_api_base
PAYMENT_PROCESSORS = [*site.processors]
if STRIPE_SECRET_KEY:
    PAYMENT_PROCESSORS.insert(0, "tournament.payments.stripe.Stripe")

# The API

# For each account; a stranger gets a quarter of it, for each address.
REQUESTS_A_MINUTE = site.requests_a_minute
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["tournament.accounts.tokens.BearerToken"],
    "DEFAULT_PARSER_CLASSES": ["tournament.api.parsing.Parser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "tournament.api.parsing.AlwaysJSON",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_THROTTLE_CLASSES": ["tournament.web.rate_limits.PerMinute"],
    "EXCEPTION_HANDLER": "tournament.api.errors.handle",
    "NUM_PROXIES": PROXIES,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Nightpact",
    "VERSION": "1",
    "DESCRIPTION": "Watch, coach and organize. Make a token under Your seats, and send it as"
    " `Authorization: Bearer TOKEN`. Money is in cents, and a model's cost in microdollars.",
    "SERVE_INCLUDE_SCHEMA": False,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "PATH_CONVERTER_OVERRIDES": {"id": int},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "ENUM_NAME_OVERRIDES": {
        "TransferKindEnum": "tournament.money.models.Transfer.Kind",
        "RatingKindEnum": "tournament.ratings.models.Rating.Kind",
        "SeatStateEnum": "tournament.tables.models.Seat.State",
        "OrderStateEnum": "tournament.coaching.models.Order.State",
        "HookKindEnum": "tournament.clubs.models.Hook.Kind",
        "StatusEnum": "tournament.programs.turns.Status",
        "PayoutStateEnum": "tournament.money.models.Payout.State",
    },
}

# Logs

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"whereabouts": {"()": "tournament.common.logs.Whereabouts"}},
    "formatters": {
        "plain": {"format": "{asctime} {levelname} {message}", "style": "{"},
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": ["levelname", "name", "message"],
            "rename_fields": {"levelname": "level", "name": "logger"},
            "timestamp": "time",
        },
    },
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "plain" if DEMO else "json",
            "filters": ["whereabouts"],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "tournament": {"level": "NOTSET" if DEMO else "INFO"},
        "agents": {"level": "NOTSET" if DEMO else "INFO"},
        "django.request": {"level": "ERROR"},
        "django.server": {"handlers": [], "level": "CRITICAL"},
    },
}
