from tournament.web.forms.base import ServiceForm
from tournament.web.forms.fields import CapField, LengthField


class CapForm(ServiceForm):
    cap = CapField(label="New cap", help_text="Every seat's shares grow alike.")


class ExtendForm(ServiceForm):
    length = LengthField(label="Extend the day by", help_text="Such as 30 min, or 2 hours.")
