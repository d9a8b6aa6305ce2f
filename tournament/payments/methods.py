"""The ways to pay that this site offers."""

import re
from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.module_loading import import_string

from tournament.payments.contract import Method, Processor


class PlayMoney(Method):
    name = "play"
    label = "Play money"
    real_money = False
    funds_prizes = True


class Cash(Method):
    name = "cash"
    label = "Real money that the organizer collects, for a cash prize"
    funds_prizes = True


def methods() -> dict[str, Method]:
    return _methods(tuple(settings.PAYMENT_PROCESSORS))


def processor_named(name: str) -> Processor | None:
    method = methods().get(name)
    return method if isinstance(method, Processor) else None


@cache
def _methods(paths: tuple[str, ...]) -> dict[str, Method]:
    found: dict[str, Method] = {method.name: method for method in (PlayMoney(), Cash())}
    for path in paths:
        try:
            processor = import_string(path)()
        except (ImportError, TypeError) as error:
            raise ImproperlyConfigured(f"NIGHTPACT_PROCESSORS names {path}: {error}") from None
        name = getattr(processor, "name", "")
        is_whole = isinstance(processor, Processor) and hasattr(processor, "label")
        if not (is_whole and re.fullmatch("[a-z0-9_-]{1,20}", name)) or name in found:
            raise ImproperlyConfigured(
                f"NIGHTPACT_PROCESSORS names {path}, which must be a Processor with a label and a"
                " name of its own, of up to 20 small letters."
            )
        found[name] = processor
    return found
