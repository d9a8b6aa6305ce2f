"""What every form has, without its template's asking."""

from typing import Any, NamedTuple

from django import template
from django.core.exceptions import NON_FIELD_ERRORS
from django.forms import BaseForm
from django.template.defaulttags import CsrfTokenNode
from django.utils.html import format_html
from django.utils.safestring import SafeString

from tournament.web.unsent import AUTHOR_FIELD, signature_of

register = template.Library()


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
