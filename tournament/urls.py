from django.urls import URLPattern, URLResolver, include, path

from tournament import failures
from tournament.web import accounts, unsent
from tournament.web.views import (
    books,
    coach,
    console,
    corner,
    entry,
    health,
    launch,
    orders,
    plans,
    ratings,
    replay,
    spectator,
    tokens,
    webhooks,
)

seat_patterns = [
    path("", corner.seat, name="seat"),
    path("checkout/", entry.checkout, name="checkout"),
    path("withdraw/", entry.withdraw, name="withdraw"),
    path("message/", corner.message, name="message"),
    path("temperament/", corner.temperament, name="temperament"),
    path("ready/", corner.ready, name="ready"),
    path("messages/<id:message_id>/keep/", orders.keep, name="keep_message"),
    path("messages/<id:message_id>/delete/", orders.delete_unread, name="delete_unread"),
    path("persona/delete/", orders.delete_persona, name="delete_persona"),
    path("notes/delete/", orders.delete_notes, name="delete_notes"),
    path("orders/<id:order_id>/", orders.edit, name="edit_order"),
    path("orders/<id:order_id>/pin/", orders.pin, name="pin_order"),
    path("orders/<id:order_id>/restore/", orders.restore, name="restore_order"),
    path("orders/<id:order_id>/delete/", orders.delete, name="delete_order"),
    path("orders/clear/", orders.clear, name="clear_orders"),
    path("messages/<id:message_id>/", corner.find_message, name="find_message"),
    path("plan/", plans.edit, name="edit_plan"),
    path("plan/delete/", plans.delete, name="delete_plan"),
    path("plan/clear/", plans.clear, name="clear_plan"),
    path("red-lines/", orders.draw_line, name="draw_line"),
    path("red-lines/erase/", orders.erase_line, name="erase_line"),
    path("red-lines/first/", orders.put_line_first, name="put_line_first"),
    path("sharing/", corner.sharing, name="sharing"),
    path("rehearsals/", corner.rehearse, name="rehearse"),
    path("rehearsals/<id:rehearsal_id>/", corner.rehearsal, name="rehearsal"),
]

console_patterns = [
    path("", console.console, name="console"),
    path("pause/", console.pause, name="pause"),
    path("resume/", console.resume, name="resume"),
    path("repeat/", console.repeat, name="repeat"),
    path("seats/<id:seat_id>/remove/", console.remove, name="remove"),
    path("seats/<id:seat_id>/hide/", console.hide_name, name="hide_name"),
    path("messages/hide/", console.hide_message, name="hide_message"),
    path("books/", books.books, name="books"),
    path("ledger.csv", books.ledger, name="ledger"),
    path("payments/<id:payment_id>/", books.record_payment, name="record_payment"),
    path("payouts/<id:payout_id>/", books.record_payout, name="record_payout"),
    path("payments/<id:payment_id>/reverse/", books.reverse_payment, name="reverse_payment"),
    path("payouts/<id:payout_id>/reverse/", books.reverse_payout, name="reverse_payout"),
    path("top-ups/<id:top_up_id>/reverse/", books.reverse_top_up, name="reverse_top_up"),
]

table_patterns: list[URLPattern | URLResolver] = [
    path("", spectator.table, name="table"),
    path("nights/<id:number>/", spectator.night, name="night"),
    path("chain/", spectator.chain, name="chain"),
    path("record.json", spectator.record, name="record"),
    path("calendar.ics", spectator.calendar, name="calendar"),
    path("replay/", replay.step, name="replay"),
    path("replay/<id:step>/", replay.step, name="replay"),
    path("coaching/<id:number>/", replay.coaching, name="published"),
    path("enter/", entry.enter, name="enter"),
    path("seat/", include(seat_patterns)),
    path("console/", include(console_patterns)),
    path("start/", console.start, name="start"),
    path("cancel/", console.cancel, name="cancel"),
    path("spending/", console.spending, name="spending"),
]

urlpatterns = [
    path("", spectator.front, name="front"),
    path("rules/", spectator.rules, name="rules"),
    path("rules/<slug:game>/", spectator.rules, name="rules"),
    path("leaderboard/", ratings.leaderboard, name="leaderboard"),
    path("leaderboard/<slug:game>/", ratings.leaderboard, name="leaderboard"),
    # Without the @, a browser would take the usernames "." and ".." for steps in the path.
    path("coaches/@<str:username>/", ratings.coach, name="profile"),
    path("house/<id:house_id>/", ratings.house, name="house"),
    path("unsubscribe/<str:token>/", coach.unsubscribe, name="unsubscribe"),
    path("tournaments/new/", launch.launch, name="launch"),
    path("tournaments/<id:table_id>/", include(table_patterns)),
    path("home/", coach.home, name="home"),
    path("home/top-up/", coach.top_up, name="top_up"),
    path("home/statement/", coach.statement, name="statement"),
    path("home/tokens/", tokens.tokens, name="tokens"),
    path("home/tokens/<id:token_id>/revoke/", tokens.revoke_token, name="revoke_token"),
    path("home/unsent/<uuid:unsent_id>/", unsent.unsent, name="unsent"),
    path("webhooks/<slug:method>/", webhooks.webhook, name="webhook"),
    path("accounts/email/", accounts.Addresses.as_view(), name="account_email"),
    path("accounts/", include("allauth.urls")),
    path("demo/<id:table_id>/<str:token>/", accounts.demo_sign_in, name="demo_sign_in"),
    path("api/v1/", include("tournament.api.urls")),
    path("healthz", health.healthz, name="healthz"),
    path("readyz", health.readyz, name="readyz"),
]

handler400 = failures.bad_request
handler404 = failures.not_found
handler500 = failures.server_error
