from django.urls import include, path

from tournament.web import accounts
from tournament.web.views import coach, health, organizer, spectator

table_patterns = [
    path("", spectator.table, name="table"),
    path("record.json", spectator.record, name="record"),
    path("enter/", coach.enter, name="enter"),
    path("seat/", coach.seat, name="seat"),
    path("seat/message/", coach.message, name="message"),
    path("seat/temperament/", coach.temperament, name="temperament"),
    path("seat/ready/", coach.ready, name="ready"),
    path("start/", organizer.start, name="start"),
    path("cancel/", organizer.cancel, name="cancel"),
]

urlpatterns = [
    path("", spectator.front, name="front"),
    path("tournaments/new/", organizer.launch, name="launch"),
    path("tournaments/<int:table_id>/", include(table_patterns)),
    path("home/", coach.home, name="home"),
    path("home/top-up/", coach.top_up, name="top_up"),
    path("accounts/", include("allauth.urls")),
    path("demo/<int:table_id>/<str:token>/", accounts.demo_sign_in, name="demo_sign_in"),
    path("api/v1/", include("tournament.api.urls")),
    path("healthz", health.healthz, name="healthz"),
]
