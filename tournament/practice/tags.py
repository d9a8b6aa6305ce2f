"""Template filters for a sparring's figures."""

from django import template

register = template.Library()


@register.filter
def in_a_hundred(share: float) -> str:
    return f"{100 * share:.1f}".replace("-", "\N{MINUS SIGN}")
