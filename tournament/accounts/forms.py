"""The forms on a user's own pages."""

from django import forms

from tournament.web.forms import LineField, ServiceForm


class PreferencesForm(ServiceForm):
    time_zone = LineField(
        required=False, help_text="Such as Europe/Paris. Left empty, your browser's."
    )
    wants_mail = forms.BooleanField(label="Email me at dawn and before dusk", required=False)


class TokenForm(ServiceForm):
    name = LineField(label="What it is for", help_text="Such as “my laptop”.")


class ClosingForm(ServiceForm):
    username = LineField(label="Your username", help_text="To show that you mean it.")
