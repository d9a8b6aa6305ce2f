"""The site's environment variables. docs/reference/settings.md describes them."""

import re
from importlib.util import find_spec
from typing import Annotated, Any, Final, Self
from urllib.parse import parse_qsl, urlencode

from django.core.exceptions import ImproperlyConfigured
from environ import Env
from pydantic import AfterValidator, BeforeValidator, field_validator, model_validator

from agents.environment import BadSetting, Environment, variable

_AN_ADDRESS: Final = (
    "an address like those in deploy/example.env. In a password, write / as %2F and # as %23"
)
_A_WEB_ADDRESS: Final = "an address that begins with https:// or http://"


# `nightpact serve` sets this for its own process, before the settings are read.
SERVING: Final = "_NIGHTPACT_SERVING"
# Where the browser is sent, for each way to sign in with another account.
SIGN_IN_ORIGINS: Final = {
    "discord": "https://discord.com",
    "github": "https://github.com",
    "google": "https://accounts.google.com",
}
_APP_KEYS: Final = {"client_id": "client_id", "secret": "client_secret"}


def _digits(typed: str) -> str:
    if not re.fullmatch("[0-9]{1,9}", typed):
        raise ValueError("not digits alone")
    return typed


def _count(name: str, default: int, least: int = 0) -> Any:
    return variable(name, str(default), f"a whole number from {least}, such as {default}", ge=least)


Count = Annotated[int, BeforeValidator(_digits)]
Items = Annotated[list[str], BeforeValidator(lambda typed: re.findall(r"[^\s,;]+", typed))]
BaseUrl = Annotated[str, AfterValidator(lambda typed: typed.rstrip("/"))]


class Site(Environment):
    """What both the embedded mode and production read."""

    # Stripping a key would sign everyone out, and a blank address must not pass for none.
    verbatim = frozenset({"NIGHTPACT_SECRET_KEY", "DATABASE_URL", "REDIS_URL", "EMAIL_URL"})

    database_url: str = variable("DATABASE_URL", advice=_AN_ADDRESS, secret=True)
    redis_url: str = variable("REDIS_URL", secret=True)
    secret_key: str = variable("NIGHTPACT_SECRET_KEY", secret=True)
    url: BaseUrl | None = variable("NIGHTPACT_SITE_URL", None, _A_WEB_ADDRESS, secret=True)
    check_url: BaseUrl | None = variable("NIGHTPACT_CHECK_URL", None, _A_WEB_ADDRESS, secret=True)
    lease_seconds: Count = _count("NIGHTPACT_LEASE", 30, least=3)
    requests_a_minute: Count = _count("NIGHTPACT_REQUESTS_A_MINUTE", 480)
    metrics_address: str = variable("NIGHTPACT_METRICS")
    mail_from: str = variable("NIGHTPACT_MAIL_FROM")
    processors: Items = variable("NIGHTPACT_PROCESSORS")
    stripe_secret_key: str = variable("STRIPE_SECRET_KEY", secret=True)
    stripe_webhook_secret: str = variable("STRIPE_WEBHOOK_SECRET", secret=True)
    stripe_api_base: str = variable("STRIPE_API_BASE", "https://api.stripe.com")
    post_hosts: Items = variable("NIGHTPACT_POST_HOSTS", "discord.com, hooks.slack.com")
    discord_client_id: str = variable("DISCORD_CLIENT_ID")
    discord_client_secret: str = variable("DISCORD_CLIENT_SECRET", secret=True)
    github_client_id: str = variable("GITHUB_CLIENT_ID")
    github_client_secret: str = variable("GITHUB_CLIENT_SECRET", secret=True)
    google_client_id: str = variable("GOOGLE_CLIENT_ID")
    google_client_secret: str = variable("GOOGLE_CLIENT_SECRET", secret=True)

    @property
    def sign_ins(self) -> dict[str, dict[str, str]]:
        """By provider, as allauth takes an app."""
        apps = {
            name: {key: getattr(self, f"{name}_{ours}") for key, ours in _APP_KEYS.items()}
            for name in SIGN_IN_ORIGINS
        }
        return {name: app for name, app in apps.items() if any(app.values())}

    @property
    def is_embedded(self) -> bool:
        return not (self.database_url or self.redis_url)

    @model_validator(mode="after")
    def _both_stripe_secrets(self) -> Self:
        if bool(self.stripe_secret_key) != bool(self.stripe_webhook_secret):
            raise BadSetting("Set both STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET, or neither.")
        return self

    @model_validator(mode="after")
    def _both_halves_of_a_sign_in(self) -> Self:
        for name, app in self.sign_ins.items():
            if not all(app.values()):
                prefix = f"{name.upper()}_CLIENT"
                raise BadSetting(f"Set both {prefix}_ID and {prefix}_SECRET, or neither.")
        return self


class Public(Site):
    """What a site for real users reads besides, and its stricter checks."""

    hosts: Items = variable("NIGHTPACT_HOSTS")
    proxies: Count = _count("NIGHTPACT_PROXIES", 1)
    email_url: str = variable("EMAIL_URL", advice=_AN_ADDRESS, secret=True)

    @property
    def mail(self) -> dict[str, Any]:
        """Django's EMAIL_ settings, if EMAIL_URL is set."""
        if not self.email_url:
            return {}
        mail: dict[str, Any] = Env.email_url_config(self.email_url)
        if mail["EMAIL_PORT"] == 465:
            # That port speaks TLS from the first byte, but the library takes smtps:// for STARTTLS.
            mail |= {"EMAIL_USE_SSL": True, "EMAIL_USE_TLS": False}
        if mail["EMAIL_BACKEND"] == "django.core.mail.backends.smtp.EmailBackend":
            mail["EMAIL_BACKEND"] = "tournament.notices.smtp.EmailBackend"
        return mail

    @field_validator("secret_key")
    @classmethod
    def _long_enough(cls, key: str) -> str:
        if len(key.strip()) < 50:
            raise BadSetting("Set NIGHTPACT_SECRET_KEY to 50 or more random characters.")
        return key

    @field_validator("url", "check_url")
    @classmethod
    def _on_the_web(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("https://", "http://")):
            raise ValueError("another scheme")
        return url

    @field_validator("email_url")
    @classmethod
    def _a_mail_server(cls, url: str) -> str:
        try:
            if url:
                Env.email_url_config(url)
        except ImproperlyConfigured as error:
            raise ValueError("another scheme") from error
        return url


class Served(Public):
    """For `nightpact serve`. With no address or no mail, nobody could use the site."""

    @model_validator(mode="after")
    def _can_be_used(self) -> Self:
        if not self.is_embedded:
            raise BadSetting("`serve` keeps its data in SQLite. Unset DATABASE_URL and REDIS_URL.")
        if not self.hosts:
            raise BadSetting("Set NIGHTPACT_HOSTS to the site's host name.")
        if not self.email_url:
            raise BadSetting("Set EMAIL_URL to a mail server, as in deploy/serve/example.env.")
        return self


class Production(Public):
    """For the site on PostgreSQL and Redis."""

    connections: Count = _count("NIGHTPACT_CONNECTIONS", 6, least=2)
    # None by default, since a web server may have been started with only a few threads.
    waiting_programs: Count = _count("NIGHTPACT_WAITING_PROGRAMS", 0)

    @property
    def database(self) -> dict[str, Any]:
        """As an entry of Django's DATABASES."""
        return dict(Env.db_url_config(self.database_url))

    @property
    def broker_url(self) -> str:
        """Celery checks no certificate unless the address asks it to."""
        if not self.redis_url.startswith("rediss://"):
            return self.redis_url
        address, _, query = self.redis_url.partition("?")
        checks = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
        return f"{address}?{urlencode(checks | dict(parse_qsl(query)))}"

    @field_validator("database_url")
    @classmethod
    def _postgres(cls, url: str) -> str:
        _require_scheme("DATABASE_URL", url, "postgres")
        # It raises ValueError for an address that it can't read.
        Env.db_url_config(url)
        return url

    @field_validator("redis_url")
    @classmethod
    def _redis(cls, url: str) -> str:
        _require_scheme("REDIS_URL", url, "redis")
        return url

    @model_validator(mode="after")
    def _has_a_driver(self) -> Self:
        if not find_spec("psycopg"):
            raise BadSetting("PostgreSQL needs a driver. Install nightpact[postgres].")
        return self


def _require_scheme(name: str, url: str, scheme: str) -> None:
    if not url.startswith(scheme):
        raise BadSetting(
            f"Set {name} to a {scheme}:// address, or unset both DATABASE_URL and REDIS_URL."
        )
