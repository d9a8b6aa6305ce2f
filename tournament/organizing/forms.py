"""The forms on an organizer's pages."""

from tournament.web.forms import CapField, DollarsField, LengthField, LineField, ServiceForm


class CapForm(ServiceForm):
    cap = CapField(
        label="New cap",
        help_text="Every seat's shares grow alike. If the table repeats, the cap on its series"
        " grows by as much.",
    )


class ExtendForm(ServiceForm):
    length = LengthField(label="Extend the day by", help_text="Such as 30 min, or 2 hours.")


class SponsorForm(ServiceForm):
    sponsor = LineField(help_text="The name is shown on the table's page.")
    cents = DollarsField(label="Amount")
    reference = LineField(required=False, help_text="Needed for real money. It isn't public.")


class ReasonForm(ServiceForm):
    reason = LineField(help_text="It goes into the public log.")
