"""The API's addresses, under /api/v1/."""

from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularJSONAPIView

from tournament.accounts import api as accounts
from tournament.api import docs
from tournament.clubs import api as clubs
from tournament.coaching import api as coaching
from tournament.cups import api as cups
from tournament.entries import api as entries
from tournament.launching import api as launching
from tournament.lifecycle import api as lifecycle
from tournament.money import api as money
from tournament.organizing import api as organizing
from tournament.practice import api as practice
from tournament.programs import api as programs
from tournament.ratings import api as ratings
from tournament.saved_agents import api as saved_agents
from tournament.seasons import api as seasons
from tournament.tables import api as tables
from tournament.watching import api as watching

account_patterns = [
    path("", accounts.Me.as_view()),
    path("top-up/", accounts.TopUp.as_view()),
    path("statement/", money.Statement.as_view()),
    path("seats/", accounts.Seats.as_view()),
    path("tournaments/", accounts.Tables.as_view()),
    path("agents/", saved_agents.Agents.as_view()),
    path("agents/import/", saved_agents.Import.as_view()),
    path("agents/<id:agent_id>/", saved_agents.Agent.as_view()),
    path("agents/<id:agent_id>/compare/", saved_agents.Compare.as_view()),
    path("agents/<id:agent_id>/lineup/<slug:game>/", saved_agents.Export.as_view()),
    path("agents/<id:agent_id>/versions/", saved_agents.Versions.as_view()),
    path("agents/<id:agent_id>/versions/<id:number>/restore/", saved_agents.Restore.as_view()),
    path("agents/<id:agent_id>/sparrings/", practice.AgentSparrings.as_view()),
    path("sparrings/", practice.Sparrings.as_view()),
    path("sparrings/<id:sparring_id>/", practice.Sparring.as_view()),
    path("sparrings/<id:sparring_id>/<id:number>/", practice.SparredMatch.as_view()),
    path("practice/", practice.PracticeTables.as_view()),
    path("export/", accounts.Export.as_view()),
    path("close/", accounts.Close.as_view()),
    path("tokens/", accounts.Tokens.as_view()),
    path("tokens/<id:token_id>/", accounts.Token.as_view()),
]

seat_patterns = [
    path("", entries.Seat.as_view()),
    path("checkout/", entries.Checkout.as_view()),
    path("temperament/", coaching.SeatTemperament.as_view()),
    path("ready/", lifecycle.Ready.as_view()),
    path("turn/", programs.SeatTurn.as_view()),
    path("events/", coaching.Events.as_view()),
    path("debriefs/", coaching.Debriefs.as_view()),
    path("sealed-orders/", coaching.SealedOrders.as_view()),
    path("rehearsals/", coaching.Rehearsals.as_view()),
    path("rehearsals/<id:rehearsal_id>/", coaching.Rehearsal.as_view()),
    path("messages/", coaching.Messages.as_view()),
    path("messages/<id:message_id>/", coaching.Message.as_view()),
    path("messages/<id:message_id>/keep/", coaching.KeepMessage.as_view()),
    path("messages/<id:message_id>/unread/", coaching.UnreadMessage.as_view()),
    path("messages/<id:message_id>/draw/", coaching.OfferedLines.as_view()),
    path("scouting/", coaching.Scouting.as_view()),
    path("post-mortems/", coaching.PostMortems.as_view()),
    path("lessons/", saved_agents.Lessons.as_view()),
    path("save/", saved_agents.SaveSeat.as_view()),
    path("sparrings/", practice.SeatSparrings.as_view()),
    path("persona/", coaching.Persona.as_view()),
    path("notes/", coaching.Notes.as_view()),
    path("orders/", coaching.Orders.as_view()),
    path("orders/set-aside/", coaching.SetAside.as_view()),
    path("orders/<id:order_id>/", coaching.Order.as_view()),
    path("orders/<id:order_id>/pin/", coaching.PinOrder.as_view()),
    path("orders/<id:order_id>/restore/", coaching.RestoreOrder.as_view()),
    path("plan/", coaching.NightPlan.as_view()),
    path("plan/set-aside/", coaching.OffThePlan.as_view()),
    path("red-lines/", coaching.RedLines.as_view()),
    path("red-lines/erase/", coaching.EraseRedLine.as_view()),
    path("red-lines/first/", coaching.RedLineFirst.as_view()),
]

console_patterns = [
    path("", organizing.Console.as_view()),
    path("start/", organizing.Start.as_view()),
    path("pause/", organizing.Pause.as_view()),
    path("resume/", organizing.Resume.as_view()),
    path("extend/", organizing.Extend.as_view()),
    path("cancel/", organizing.Cancel.as_view()),
    path("repeats/", organizing.Repeats.as_view()),
    path("seats/<id:seat_id>/", organizing.Entrant.as_view()),
    path("seats/<id:seat_id>/disqualify/", organizing.Disqualification.as_view()),
    path("pairs/", organizing.Pairs.as_view()),
    path("messages/", organizing.Messages.as_view()),
    path("messages/<slug:digest>/", organizing.Message.as_view()),
    path("spending/", organizing.Spending.as_view()),
    path("cap/", organizing.Cap.as_view()),
    path("ledger/", organizing.Ledger.as_view()),
    path("top-ups/", organizing.TopUps.as_view()),
    path("top-ups/<id:top_up_id>/", organizing.MistakenTopUp.as_view()),
    path("payments/<id:payment_id>/", organizing.Payment.as_view()),
    path("payouts/<id:payout_id>/", organizing.Payout.as_view()),
]

club_patterns = [
    path("", clubs.Club.as_view()),
    path("tournaments/", clubs.Tables.as_view()),
    path("seasons/", seasons.ClubSeasons.as_view()),
    path("membership/", clubs.OwnMembership.as_view()),
    path("invitation/", clubs.Invitation.as_view()),
    path("members/", clubs.Members.as_view()),
    path("members/<id:member_id>/", clubs.Member.as_view()),
    path("bans/", clubs.Bans.as_view()),
    path("bans/<id:ban_id>/", clubs.Ban.as_view()),
    path("announcements/", clubs.Announcements.as_view()),
    path("hooks/", clubs.Hooks.as_view()),
    path("hooks/<id:hook_id>/", clubs.Hook.as_view()),
]

table_patterns: list[URLPattern | URLResolver] = [
    path("", watching.Table.as_view()),
    path("events/", watching.Events.as_view()),
    path("nights/", watching.Nights.as_view()),
    path("chain/", tables.Chain.as_view()),
    path("record/", tables.FinishedRecord.as_view()),
    path("replay/<id:step>/", watching.Replay.as_view()),
    path("coaching/<id:number>/orders/", watching.PublishedOrders.as_view()),
    path("coaching/<id:number>/messages/", watching.PublishedChat.as_view()),
    path("seat/", include(seat_patterns)),
    path("console/", include(console_patterns)),
]

urlpatterns = [
    path("games/", tables.Games.as_view()),
    path("payment-methods/", money.PaymentMethods.as_view()),
    path("tournaments/", launching.Tables.as_view(), name="api_tournaments"),
    path("tournaments/<id:table_id>/", include(table_patterns)),
    path("cups/", launching.Cups.as_view()),
    path("cups/<id:cup_id>/", cups.Cup.as_view()),
    path("clubs/", clubs.Clubs.as_view()),
    path("clubs/<id:club_id>/", include(club_patterns)),
    path("seasons/", seasons.Seasons.as_view()),
    path("seasons/<id:season_id>/", seasons.Season.as_view()),
    path("seasons/<id:season_id>/stop/", seasons.Stop.as_view()),
    path("leaderboard/<slug:game>/", ratings.Leaderboard.as_view()),
    path("coaches/@<str:username>/", ratings.Coach.as_view()),
    path("coaches/@<str:username>/history/", ratings.CoachHistory.as_view()),
    path("agents/<id:agent_id>/", saved_agents.PublicAgent.as_view()),
    path("house/<id:house_id>/", ratings.HouseAgent.as_view()),
    path("house/<id:house_id>/history/", ratings.HouseHistory.as_view()),
    path("models/", launching.Models.as_view()),
    path("quotes/", launching.Quotes.as_view()),
    path("me/", include(account_patterns)),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
    path("docs/", docs.Docs.as_view(), name="api_docs"),
]
