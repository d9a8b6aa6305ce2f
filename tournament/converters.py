from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    """`<id:name>` in a route. SQLite raises an error when it is asked for a longer number."""

    regex = "[0-9]{1,18}"
