"""The forms on a club's pages."""

from typing import Any

from django import forms

from tournament.clubs.models import Club, Hook
from tournament.web.forms import LineField, ProseField, ServiceForm


class ClubForm(ServiceForm):
    name = LineField()
    description = ProseField(required=False, widget=forms.Textarea({"rows": 3}))


class AnnouncementForm(ServiceForm):
    text = ProseField(label="Announcement", widget=forms.Textarea({"rows": 3}))

    def __init__(self, club: Club, *args: Any) -> None:
        super().__init__(*args)
        live = club.tables.filter(ended_at=None, cup=None).order_by("-id").values_list("pk", "name")
        self.fields["tournament"] = forms.TypedChoiceField(
            label="Email it to the entrants of",
            choices=[("", "everything that hasn't ended"), *live],
            coerce=int,
            empty_value=None,
            required=False,
        )


class BanForm(ServiceForm):
    username = LineField(help_text="A member, or anyone who has entered one of the club's tables.")
    reason = LineField(required=False, help_text="Only the club's organizers see it.")


class HookForm(ServiceForm):
    kind = forms.ChoiceField(label="Post to", choices=Hook.Kind.choices)
    url = LineField(label="The webhook's address", help_text="It isn't shown again.")
