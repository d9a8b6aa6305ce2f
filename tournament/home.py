"""The embedded mode's data folder."""

import os
import secrets
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured


def folder() -> Path:
    return Path(os.environ.get("NIGHTPACT_HOME", "").strip() or "~/.nightpact").expanduser()


def secret_key() -> str:
    """The folder's own key, so that sign-ins outlive a restart. Makes both if need be."""
    path = folder() / "secret-key"
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Can't keep data in {folder()}: {error.strerror}. Set NIGHTPACT_HOME to a folder"
            " that you can write to."
        ) from None
