"""Template tags and filters for any page: numbers, times and forms."""

from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django import template
from django.core.exceptions import NON_FIELD_ERRORS
from django.forms import BaseForm
from django.template.defaulttags import CsrfTokenNode
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from agents.llm.prices import plain
from arena.text import listed, signed
from nightpact.formats.dollars import dollars, fine_dollars
from nightpact.formats.durations import spelled
from nightpact.formats.numbers import figure
from tournament.web.routes import page_of
from tournament.web.unsent import AUTHOR_FIELD, signature_of

register = template.Library()
register.filter(dollars)
register.filter(fine_dollars)
register.filter("price", lambda price: f"${plain(price)}")
register.filter(figure)
register.filter(spelled)
register.filter(listed)
register.filter("signed", lambda number: signed(number).replace("-", "\N{MINUS SIGN}"))
register.filter("magnitude", lambda number: abs(number))


@register.filter
def moment(when: datetime) -> SafeString:
    """In the reader's chosen zone. If they have none, the page's script uses the browser's."""
    local = timezone.localtime(when)
    return format_html(
        '<time datetime="{}">{}</time>', when.isoformat(), f"{local:%a %d %b, %H:%M %Z}"
    )


@register.filter
def countdown(until: datetime) -> SafeString:
    """Counted from the server's clock, since the reader's may be wrong."""
    left = max(round((until - timezone.now()).total_seconds()), 0)
    hours, rest = divmod(left, 3_600)
    clock = f"{hours}:{rest // 60:02}:{rest % 60:02}" if hours else f"{rest // 60}:{rest % 60:02}"
    if hours >= 48:
        clock = f"{hours // 24} days"
    return format_html('<span class="countdown" role="timer" data-left="{}">{}</span>', left, clock)


@register.simple_tag(takes_context=True)
def return_here(context: template.Context) -> str:
    """The query that brings a visitor back after signing in, invitation and all."""
    request = context.get("request")
    if request is None:
        return ""
    on_the_way = request.path.startswith("/accounts/")
    address = request.get_full_path()
    # A refused form's page stands at its button's address.
    here = page_of(address) if request.method == "POST" else address
    target = request.GET.get("next") if on_the_way else here
    return f"?{urlencode({'next': target})}" if target and target != "/" else ""


@register.filter
def relabelled(form: BaseForm) -> BaseForm:
    """One of allauth's forms, with labels like the site's own."""
    form.label_suffix = ""
    for field in form:
        field.label = "Username or email" if field.name == "login" else field.label.capitalize()
        field.field.widget.attrs.pop("placeholder", None)
    return form


class Refused(NamedTuple):
    words: str
    label: str
    # The id of the field to go to, if any.
    field_id: str


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """In place of Django's tag: its token, and the account that the form is drawn for."""
    token = CsrfTokenNode().render(context)
    user = context.get("user")
    if not (token and user and user.is_authenticated):
        return format_html("{}", token)
    author = '<input type="hidden" name="{}" value="{}">'
    return format_html("{}" + author, token, AUTHOR_FIELD, signature_of(user))


@register.simple_tag(takes_context=True)
def refusals(context: template.Context) -> list[Refused]:
    """The errors of every form that the view has handed to the page."""
    values: list[Any] = list(context.flatten().values())
    # isinstance would evaluate whatever is lazy in the context.
    forms = {id(value): value for value in values if issubclass(type(value), BaseForm)}
    return [refused for form in forms.values() for refused in _errors_of(form)]


def _errors_of(form: BaseForm) -> list[Refused]:
    found = []
    for name, errors in form.errors.items():
        if name == NON_FIELD_ERRORS or form[name].is_hidden:
            found += [Refused(str(error), "", "") for error in errors]
        else:
            field = form[name]
            target = field.id_for_label or f"{field.auto_id}_0"
            found += [Refused(str(error), str(field.label), target) for error in errors]
    return found
