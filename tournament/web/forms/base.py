from collections.abc import Callable
from typing import Any

from django import forms

from tournament.errors import Refusal


class ServiceForm(forms.Form):
    """Parses input. The rules are the service's, so that every way in obeys the same ones."""

    # What the service returned.
    outcome: Any = None

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""

    def submit(self, service: Callable[..., object]) -> bool:
        """Call the service with the cleaned data. If it refuses, the form shows why."""
        if not self.is_valid():
            return False
        try:
            self.outcome = service(**self.cleaned_data)
        except Refusal as refusal:
            self.add_error(refusal.field if refusal.field in self.fields else None, str(refusal))
            return False
        return True
