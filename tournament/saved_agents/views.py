"""A coach's pages for their saved agents, and an agent's public page."""

from functools import partial
from typing import Any, Final

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from agents.sentences import worded
from arena.games import GAMES
from arena.text import listed
from tournament.coaching.red_lines import described, red_lines_of
from tournament.coaching.views import as_shown
from tournament.saved_agents import editing, lineups, results, seating
from tournament.saved_agents.access import (
    access_agent,
    access_public_agent,
    access_version,
    agents_of,
    agents_with_latest,
)
from tournament.saved_agents.comparing import differences
from tournament.saved_agents.forms import (
    AgentForm,
    ImportForm,
    LessonForm,
    NewAgentForm,
    PlaybookForm,
)
from tournament.saved_agents.models import SavedAgent
from tournament.tables.access import access_game, access_own_seat
from tournament.watching.emblems import HUES, SHAPES
from tournament.web.shortcuts import SignedInRequest, attachment, number_in, posted, refusal_shown

ROWS_A_PAGE: Final = 20


@never_cache
@login_required
def agents(request: SignedInRequest) -> HttpResponse:
    form = NewAgentForm(posted(request))
    if form.submit(partial(editing.create_agent, request.user)):
        return redirect(form.outcome)
    return _list(request, form=form)


@require_POST
@login_required
def import_lineup(request: SignedInRequest) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES)
    if not form.submit(partial(lineups.import_agents, request.user)):
        return _list(request, import_form=form)
    names = (f"{one.name}, at version {one.latest.number}" for one in form.outcome)
    messages.success(request, f"Imported {listed(names)}.")
    return redirect("agents")


@require_safe
@never_cache
@login_required
def agent(request: SignedInRequest, agent_id: int) -> HttpResponse:
    own = access_agent(request.user, agent_id)
    newest_first = own.versions.order_by("-number")
    page = Paginator(newest_first, ROWS_A_PAGE).get_page(request.GET.get("page"))
    by_version = results.results_by_version(page)
    playbooks = []
    for game in GAMES.values():
        playbook = own.latest.playbook(game.name)
        playbooks.append((game, playbook, described(game, own.name, playbook.red_lines)))
    context = {
        "agent": own,
        "playbooks": playbooks,
        "page": page,
        "versions": [(version, by_version[version.pk]) for version in page],
        "sparrings": own.sparrings.defer("outcomes", "bout").order_by("-id")[:5],
    }
    return render(request, "saved_agents/agent.html", context)


@never_cache
@login_required
def edit(request: SignedInRequest, agent_id: int) -> HttpResponse:
    own = access_agent(request.user, agent_id)
    form = AgentForm.of(own, posted(request))
    if form.submit(partial(editing.change_agent, request.user, agent_id)):
        return _saved(request, form.outcome)
    context = {"agent": own, "form": form, "colours": HUES, "shapes": SHAPES}
    return render(request, "saved_agents/edit.html", context)


@never_cache
@login_required
def edit_playbook(request: SignedInRequest, agent_id: int, game: str) -> HttpResponse:
    own, chosen = access_agent(request.user, agent_id), access_game(game)
    form = PlaybookForm(own, chosen, posted(request))

    def save(based_on: int, **parts: Any) -> SavedAgent:
        playbooks = {chosen.name: editing.read_playbook(chosen, **parts)}
        return editing.change_agent(request.user, agent_id, based_on=based_on, playbooks=playbooks)

    if form.is_valid() and not form.only_redraws and form.submit(save):
        return _saved(request, form.outcome)
    context = {"agent": own, "game": chosen, "form": form}
    return render(request, "saved_agents/playbook.html", context)


@require_safe
@never_cache
@login_required
def compare(request: SignedInRequest, agent_id: int) -> HttpResponse:
    own = access_agent(request.user, agent_id)
    new = access_version(own, number_in(request.GET, "new") or own.latest.number)
    old = access_version(own, number_in(request.GET, "old") or max(new.number - 1, 1))
    by_version = results.results_by_version([old, new])
    context = {
        "agent": own,
        "old": old,
        "new": new,
        "versions": [(version, by_version[version.pk]) for version in (old, new)],
        "differences": differences(old, new, own.name),
        "games": [game for game in GAMES.values() if game.name in old.playbooks | new.playbooks],
    }
    return render(request, "saved_agents/compare.html", context)


@require_POST
@login_required
def restore(request: SignedInRequest, agent_id: int, number: int) -> HttpResponse:
    return _saved(request, editing.restore_version(request.user, agent_id, number))


@login_required
def delete(request: SignedInRequest, agent_id: int) -> HttpResponse:
    own = access_agent(request.user, agent_id)
    if request.method != "POST":
        return render(request, "saved_agents/delete.html", {"agent": own})
    editing.delete_agent(request.user, agent_id)
    messages.success(request, f"Deleted {own.name}.")
    return redirect("agents")


@require_safe
@never_cache
@login_required
def export(request: SignedInRequest, agent_id: int, game: str) -> HttpResponse:
    own, chosen = access_agent(request.user, agent_id), access_game(game)
    name = f"{slugify(own.name) or 'agent'}-{chosen.name}.toml"
    return attachment(lineups.export_agent(own, chosen).encode(), "application/toml", name)


@require_safe
@never_cache
def public_page(request: HttpRequest, agent_id: int) -> HttpResponse:
    shown = access_public_agent(agent_id, request.user.pk)
    page = Paginator(results.public_history(shown), ROWS_A_PAGE).get_page(request.GET.get("page"))
    context = {"agent": shown, "records": results.public_records(shown), "page": page}
    return render(request, "saved_agents/public.html", context)


@never_cache
@login_required
def save_seat(request: SignedInRequest, table_id: int) -> HttpResponse:
    own = access_own_seat(request.user, table_id)
    if request.method == "POST":
        leave_out = set(request.POST.getlist("lines")) - set(request.POST.getlist("ticked"))
        with refusal_shown(request):
            save = as_shown(seating.save_seat, request, table_id)
            return _saved(request, save(leave_out=leave_out))
        return redirect("save_seat", table_id)
    draft = seating.Draft.of(own)
    named = [line for line in red_lines_of(own) if line.player]
    context = {
        "own_seat": own,
        "draft": draft,
        "differences": draft.differences(own),
        "naming_a_rival": seating.naming_a_rival(own, draft.playbook.orders),
        "left_behind": described(own.tournament.game, own.name, named),
        "is_full": not draft.agent and agents_of(request.user).count() >= editing.MOST_AGENTS,
    }
    return render(request, "saved_agents/save_seat.html", context)


@never_cache
@login_required
def keep_lesson(request: SignedInRequest, table_id: int) -> HttpResponse:
    own = access_own_seat(request.user, table_id)
    exchange = own.postmortems.filter(pk=number_in(request.GET, "from") or 0).first()
    # The agent is asked to end with the lesson.
    lesson = "".join(worded(exchange.answer)[-1:]) if exchange else ""
    form = LessonForm(posted(request), initial={"text": lesson})
    if form.submit(partial(seating.keep_lesson, request.user, table_id)):
        return _saved(request, form.outcome)
    context = {"own_seat": own, "form": form, "exchange": exchange}
    return render(request, "saved_agents/lesson.html", context)


def _list(request: SignedInRequest, **refused: Any) -> HttpResponse:
    own = agents_with_latest(request.user)
    context = {
        "agents": own,
        "is_full": len(own) >= editing.MOST_AGENTS,
        "form": NewAgentForm(),
        "import_form": ImportForm(),
    }
    return render(request, "saved_agents/agents.html", context | refused)


def _saved(request: SignedInRequest, saved: SavedAgent) -> HttpResponse:
    messages.success(request, f"{saved.name} is saved, at version {saved.latest.number}.")
    return redirect(saved)
