"""The pages' addresses."""

from django.urls import URLPattern, URLResolver, include, path

from tournament.accounts import sign_in
from tournament.accounts import views as accounts
from tournament.clubs import views as clubs
from tournament.coaching import order_views
from tournament.coaching import views as coaching
from tournament.cups import views as cups
from tournament.entries import views as entries
from tournament.launching import views as launching
from tournament.lifecycle import views as lifecycle
from tournament.money import views as money
from tournament.organizing import views as organizing
from tournament.outages import views as outages
from tournament.practice import views as practice
from tournament.programs import views as programs
from tournament.ratings import views as ratings
from tournament.saved_agents import views as saved_agents
from tournament.seasons import views as seasons
from tournament.tables import views as tables
from tournament.watching import replay_views
from tournament.watching import views as watching
from tournament.web import error_pages, unsent

seat_patterns = [
    path("", coaching.seat, name="seat"),
    path("checkout/", entries.checkout, name="checkout"),
    path("withdraw/", entries.withdraw, name="withdraw"),
    path("message/", coaching.message, name="message"),
    path("temperament/", coaching.temperament, name="temperament"),
    path("ready/", lifecycle.ready, name="ready"),
    path("messages/<id:message_id>/keep/", order_views.keep_message, name="keep_message"),
    path("messages/<id:message_id>/delete/", order_views.delete_unread, name="delete_unread"),
    path("messages/<id:message_id>/draw/", order_views.draw_offered, name="draw_offered"),
    path("persona/delete/", order_views.delete_persona, name="delete_persona"),
    path("notes/delete/", order_views.delete_notes, name="delete_notes"),
    path("orders/", order_views.write_order, name="write_order"),
    path("orders/<id:order_id>/", order_views.edit_order, name="edit_order"),
    path("orders/<id:order_id>/pin/", order_views.pin_order, name="pin_order"),
    path("orders/<id:order_id>/restore/", order_views.restore_order, name="restore_order"),
    path("orders/<id:order_id>/delete/", order_views.delete_order, name="delete_order"),
    path("orders/clear/", order_views.clear_orders, name="clear_orders"),
    path("messages/<id:message_id>/", coaching.find_message, name="find_message"),
    path("plan/", order_views.edit_plan, name="edit_plan"),
    path("plan/delete/", order_views.delete_plan, name="delete_plan"),
    path("plan/clear/", order_views.clear_plan, name="clear_plan"),
    path("red-lines/", order_views.draw_line, name="draw_line"),
    path("red-lines/erase/", order_views.erase_line, name="erase_line"),
    path("red-lines/first/", order_views.put_line_first, name="put_line_first"),
    path("sharing/", coaching.sharing, name="sharing"),
    path("rehearsals/", coaching.rehearse, name="rehearse"),
    path("rehearsals/<id:rehearsal_id>/", coaching.rehearsal, name="rehearsal"),
    path("scouting/", coaching.scouting, name="scouting"),
    path("post-mortem/", coaching.post_mortem, name="post_mortem"),
    path("lesson/", saved_agents.keep_lesson, name="keep_lesson"),
    path("save/", saved_agents.save_seat, name="save_seat"),
    path("token/", programs.seat_token, name="seat_token"),
    path("spar/", practice.spar_seat, name="spar_seat"),
]

agent_patterns = [
    path("", saved_agents.agent, name="agent"),
    path("edit/", saved_agents.edit, name="edit_agent"),
    path("delete/", saved_agents.delete, name="delete_agent"),
    path("compare/", saved_agents.compare, name="compare_versions"),
    path("versions/<id:number>/restore/", saved_agents.restore, name="restore_version"),
    path("games/<slug:game>/", saved_agents.edit_playbook, name="edit_playbook"),
    path("games/<slug:game>/lineup.toml", saved_agents.export, name="export_agent"),
    path("games/<slug:game>/spar/", practice.spar_agent, name="spar_agent"),
]

console_patterns = [
    path("", organizing.console, name="console"),
    path("pause/", organizing.pause, name="pause"),
    path("resume/", organizing.resume, name="resume"),
    path("repeat/", organizing.repeat, name="repeat"),
    path("seats/<id:seat_id>/remove/", organizing.remove, name="remove"),
    path("seats/<id:seat_id>/disqualify/", organizing.disqualify, name="disqualify"),
    path("pairs/", organizing.pairs, name="pairs"),
    path("seats/<id:seat_id>/hide/", organizing.hide_name, name="hide_name"),
    path("messages/hide/", organizing.hide_message, name="hide_message"),
    path("books/", organizing.books, name="books"),
    path("ledger.csv", organizing.ledger, name="ledger"),
    path("payments/<id:payment_id>/", organizing.record_payment, name="record_payment"),
    path("payouts/<id:payout_id>/", organizing.record_payout, name="record_payout"),
    path("payments/<id:payment_id>/reverse/", organizing.reverse_payment, name="reverse_payment"),
    path("payouts/<id:payout_id>/reverse/", organizing.reverse_payout, name="reverse_payout"),
    path("top-ups/<id:top_up_id>/reverse/", organizing.reverse_top_up, name="reverse_top_up"),
]

club_patterns = [
    path("", clubs.club, name="club"),
    path("join/", clubs.join, name="join_club"),
    path("leave/", clubs.leave, name="leave_club"),
    path("season/", seasons.begin, name="begin_season"),
    path("manage/", clubs.manage, name="manage_club"),
    path("manage/about/", clubs.describe, name="describe_club"),
    path("manage/invitation/", clubs.renew_invitation, name="renew_invitation"),
    path("manage/announce/", clubs.announce, name="announce"),
    path("manage/members/<id:member_id>/", clubs.set_role, name="set_role"),
    path("manage/members/<id:member_id>/remove/", clubs.remove_member, name="remove_member"),
    path("manage/bans/", clubs.ban, name="ban"),
    path("manage/bans/<id:ban_id>/lift/", clubs.lift_ban, name="lift_ban"),
    path("manage/hooks/", clubs.add_hook, name="add_hook"),
    path("manage/hooks/<id:hook_id>/remove/", clubs.remove_hook, name="remove_hook"),
]

table_patterns: list[URLPattern | URLResolver] = [
    path("", watching.table, name="table"),
    path("nights/<id:number>/", watching.night, name="night"),
    path("chain/", tables.chain, name="chain"),
    path("record.json", tables.record, name="record"),
    path("calendar.ics", watching.calendar, name="calendar"),
    path("picture.png", replay_views.table_picture, name="table_picture"),
    path("replay/", replay_views.replay, name="replay"),
    path("replay/<id:step>/", replay_views.replay, name="replay"),
    path("replay/<id:step>/picture.png", replay_views.step_picture, name="replay_picture"),
    path("moments/", replay_views.moment, name="moment"),
    path("moments/<id:number>/", replay_views.moment, name="moment"),
    path("moments/<id:number>/picture.png", replay_views.moment_picture, name="moment_picture"),
    path("coaching/<id:number>/", watching.published_coaching, name="published"),
    path("enter/", entries.enter, name="enter"),
    path("seat/", include(seat_patterns)),
    path("console/", include(console_patterns)),
    path("start/", organizing.start, name="start"),
    path("cancel/", organizing.cancel, name="cancel"),
    path("spending/", organizing.spending, name="spending"),
]

urlpatterns = [
    path("", watching.front, name="front"),
    path("rules/", watching.rules, name="rules"),
    path("rules/<slug:game>/", watching.rules, name="rules"),
    path("leaderboard/", ratings.leaderboard, name="leaderboard"),
    path("leaderboard/<slug:game>/", ratings.leaderboard, name="leaderboard"),
    # Without the @, a browser would take the usernames "." and ".." for steps in the path.
    path("coaches/@<str:username>/", ratings.coach, name="profile"),
    path("agents/<id:agent_id>/", saved_agents.public_page, name="public_agent"),
    path("house/<id:house_id>/", ratings.house, name="house"),
    path("unsubscribe/<str:token>/", accounts.unsubscribe, name="unsubscribe"),
    path("tournaments/", watching.tables, name="tables"),
    path("tournaments/new/", launching.launch, name="launch"),
    path("tournaments/<id:table_id>/", include(table_patterns)),
    path("cups/<id:cup_id>/", cups.cup, name="cup"),
    path("clubs/", clubs.clubs, name="clubs"),
    path("clubs/<id:club_id>/", include(club_patterns)),
    path("seasons/<id:season_id>/", seasons.season, name="season"),
    path("seasons/<id:season_id>/calendar.ics", seasons.calendar, name="season_calendar"),
    path("seasons/<id:season_id>/stop/", seasons.stop, name="stop_season"),
    path("home/", accounts.home, name="home"),
    path("home/agents/", saved_agents.agents, name="agents"),
    path("home/agents/import/", saved_agents.import_lineup, name="import_agents"),
    path("home/agents/<id:agent_id>/", include(agent_patterns)),
    path("home/practice/", practice.practise, name="practise"),
    path("home/sparrings/<id:sparring_id>/", practice.sparring, name="sparring"),
    path("home/sparrings/<id:sparring_id>/<id:number>/", practice.match, name="sparring_match"),
    path("home/export.json", accounts.export, name="export_data"),
    path("home/close/", accounts.close, name="close_account"),
    path("home/top-up/", money.top_up, name="top_up"),
    path("home/statement/", money.statement, name="statement"),
    path("home/tokens/", accounts.tokens, name="tokens"),
    path("home/tokens/<id:token_id>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("home/unsent/<uuid:unsent_id>/", unsent.unsent, name="unsent"),
    path("webhooks/<slug:method>/", entries.webhook, name="webhook"),
    path("accounts/email/", sign_in.EmailAddressesView.as_view(), name="account_email"),
    path("accounts/", include("allauth.urls")),
    path("demo/<id:table_id>/<str:token>/", sign_in.demo_sign_in, name="demo_sign_in"),
    path("api/v1/", include("tournament.config.api_urls")),
    path("healthz", outages.healthz, name="healthz"),
    path("readyz", outages.readyz, name="readyz"),
]

handler400 = error_pages.bad_request
handler404 = error_pages.not_found
handler500 = error_pages.server_error
