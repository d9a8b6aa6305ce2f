"""Clubs."""

from django.http import Http404
from rest_framework import serializers as s
from rest_framework.permissions import IsAuthenticatedOrReadOnly

from tournament.api.fields import Count, Input, Line, Prose, Shape, Word
from tournament.api.operations import Caller, Organizing, Public, calls, operation
from tournament.clubs import management, models
from tournament.clubs.access import access_club, access_run_club, clubs_of, membership, tables_at
from tournament.tables.serializers import Tournament


class NewClub(Input):
    name = Line()
    description = Prose(required=False, allow_blank=True)

    sample = {"name": "The Owls"}


class ClubChange(NewClub):
    name = Line(required=False)


class Joining(Input):
    invitation = Line()

    sample = {"invitation": "from-its-organizers"}


class NewRole(Input):
    role = Word(models.Member.Role.choices)

    sample = {"role": "organizer"}


class NewBan(Input):
    username = Line()
    reason = Line(required=False, allow_blank=True)

    sample = {"username": "mallory"}


class NewAnnouncement(Input):
    text = Prose()
    tournament = Count(required=False, help_text="Left out: all that haven't ended.")

    sample = {"text": "Tonight's start is at eight."}


class NewHook(Input):
    kind = Word(models.Hook.Kind.choices)
    url = Line()

    sample = {"kind": "discord", "url": "https://discord.com/api/webhooks/1/token"}


class ClubDetail(Shape):
    id = s.IntegerField()
    name = s.CharField()
    description = s.CharField()


class Membership(Shape):
    club = ClubDetail()
    role = s.ChoiceField(models.Member.Role.choices)


class ClubMember(Shape):
    id = s.IntegerField()
    username = s.CharField(source="user.username")
    role = s.ChoiceField(models.Member.Role.choices)


class ClubBan(Shape):
    id = s.IntegerField()
    username = s.CharField(source="user.username")
    reason = s.CharField()


class ClubAnnouncement(Shape):
    id = s.IntegerField()
    author = s.CharField(source="author.username")
    text = s.CharField()
    made_at = s.DateTimeField()


class ClubHook(Shape):
    id = s.IntegerField()
    kind = s.ChoiceField(models.Hook.Kind.choices)
    host = s.CharField()
    secret = s.CharField(help_text="For a signed one.")
    trouble = s.CharField(help_text="Why the latest post failed.")


class ClubInvitation(Shape):
    invitation = s.CharField()


class Clubs(Organizing):
    get = calls(clubs_of, "List your clubs", gives=Membership, many=True)
    post = calls(
        management.found_club,
        "Found a club",
        takes=NewClub,
        gives=ClubDetail,
        created=True,
        idempotent=True,
    )


class Club(Public):
    permission_classes = (IsAuthenticatedOrReadOnly,)

    patch = calls(management.describe_club, "Change a club", takes=ClubChange, gives=ClubDetail)

    @operation("Get a club", gives=ClubDetail)
    def get(self, request: Caller, club_id: int) -> object:
        return access_club(club_id)


class Tables(Public):
    @operation("List a club's tables and cups", gives=Tournament, paged=True)
    def get(self, request: Caller, club_id: int) -> object:
        return tables_at(access_club(club_id), membership(club_id, request.user.pk))


class OwnMembership(Organizing):
    put = calls(management.join, "Join a club", takes=Joining)
    delete = calls(management.leave, "Leave a club")


class Invitation(Organizing):
    get = calls(access_run_club, "Get a club's invitation", gives=ClubInvitation)
    delete = calls(management.renew_invitation, "Replace a club's invitation")


class Members(Organizing):
    @operation("List a club's members", gives=ClubMember, paged=True)
    def get(self, request: Caller, club_id: int) -> object:
        return access_run_club(request.user, club_id).members.select_related("user")


class Member(Organizing):
    put = calls(management.set_role, "Change a member's role", takes=NewRole)
    delete = calls(management.remove_member, "Remove a member")


class Bans(Organizing):
    post = calls(management.ban, "Ban someone from a club", takes=NewBan)

    @operation("List a club's bans", gives=ClubBan, paged=True)
    def get(self, request: Caller, club_id: int) -> object:
        return access_run_club(request.user, club_id).bans.select_related("user")


class Ban(Organizing):
    delete = calls(management.lift_ban, "Lift a ban")


class Announcements(Organizing):
    post = calls(
        management.announce,
        "Make an announcement",
        takes=NewAnnouncement,
        gives=ClubAnnouncement,
        created=True,
        idempotent=True,
    )

    @operation("List a club's announcements", gives=ClubAnnouncement, paged=True)
    def get(self, request: Caller, club_id: int) -> object:
        if not (member := membership(club_id, request.user.pk)):
            raise Http404
        return member.club.announcements.select_related("author")


class Hooks(Organizing):
    post = calls(
        management.add_hook,
        "Post a club's news somewhere",
        takes=NewHook,
        gives=ClubHook,
        created=True,
    )

    @operation("List where a club posts", gives=ClubHook, many=True)
    def get(self, request: Caller, club_id: int) -> object:
        return access_run_club(request.user, club_id).hooks.all()


class Hook(Organizing):
    delete = calls(management.remove_hook, "Stop posting somewhere")
