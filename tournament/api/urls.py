from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.views import SpectacularJSONAPIView

from tournament.api.views import (
    account,
    coaching,
    console,
    docs,
    launching,
    ratings,
    seat,
    watching,
)

account_patterns = [
    path("", account.Me.as_view()),
    path("top-up/", account.TopUp.as_view()),
    path("statement/", account.Statement.as_view()),
    path("seats/", account.Seats.as_view()),
    path("tournaments/", account.Tables.as_view()),
    path("tokens/", account.Tokens.as_view()),
    path("tokens/<id:token_id>/", account.Token.as_view()),
]

seat_patterns = [
    path("", seat.Seat.as_view()),
    path("checkout/", seat.Checkout.as_view()),
    path("temperament/", seat.SeatTemperament.as_view()),
    path("ready/", seat.Ready.as_view()),
    path("events/", seat.Events.as_view()),
    path("debriefs/", seat.Debriefs.as_view()),
    path("sealed-orders/", seat.SealedOrders.as_view()),
    path("rehearsals/", seat.Rehearsals.as_view()),
    path("rehearsals/<id:rehearsal_id>/", seat.Rehearsal.as_view()),
    path("messages/", coaching.Messages.as_view()),
    path("messages/<id:message_id>/", coaching.Message.as_view()),
    path("messages/<id:message_id>/keep/", coaching.KeepMessage.as_view()),
    path("messages/<id:message_id>/unread/", coaching.UnreadMessage.as_view()),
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
    path("", console.Console.as_view()),
    path("start/", console.Start.as_view()),
    path("pause/", console.Pause.as_view()),
    path("resume/", console.Resume.as_view()),
    path("extend/", console.Extend.as_view()),
    path("cancel/", console.Cancel.as_view()),
    path("repeats/", console.Repeats.as_view()),
    path("seats/<id:seat_id>/", console.Entrant.as_view()),
    path("messages/", console.Messages.as_view()),
    path("messages/<slug:digest>/", console.Message.as_view()),
    path("spending/", console.Spending.as_view()),
    path("cap/", console.Cap.as_view()),
    path("ledger/", console.Ledger.as_view()),
    path("top-ups/", console.TopUps.as_view()),
    path("top-ups/<id:top_up_id>/", console.MistakenTopUp.as_view()),
    path("payments/<id:payment_id>/", console.Payment.as_view()),
    path("payouts/<id:payout_id>/", console.Payout.as_view()),
]

table_patterns: list[URLPattern | URLResolver] = [
    path("", watching.Table.as_view()),
    path("events/", watching.Events.as_view()),
    path("nights/", watching.Nights.as_view()),
    path("chain/", watching.Chain.as_view()),
    path("record/", watching.FinishedRecord.as_view()),
    path("replay/<id:step>/", watching.Replay.as_view()),
    path("coaching/<id:number>/orders/", watching.PublishedOrders.as_view()),
    path("coaching/<id:number>/messages/", watching.PublishedChat.as_view()),
    path("seat/", include(seat_patterns)),
    path("console/", include(console_patterns)),
]

urlpatterns = [
    path("games/", watching.Games.as_view()),
    path("payment-methods/", watching.PaymentMethods.as_view()),
    path("tournaments/", launching.Tables.as_view(), name="api_tournaments"),
    path("tournaments/<id:table_id>/", include(table_patterns)),
    path("leaderboard/<slug:game>/", ratings.Leaderboard.as_view()),
    path("coaches/@<str:username>/", ratings.Coach.as_view()),
    path("coaches/@<str:username>/history/", ratings.CoachHistory.as_view()),
    path("house/<id:house_id>/", ratings.HouseAgent.as_view()),
    path("house/<id:house_id>/history/", ratings.HouseHistory.as_view()),
    path("models/", launching.Models.as_view()),
    path("quotes/", launching.Quotes.as_view()),
    path("me/", include(account_patterns)),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
    path("docs/", docs.Docs.as_view(), name="api_docs"),
]
