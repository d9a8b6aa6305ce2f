"""The launch page."""

from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.shortcuts import redirect, render

from arena.games import DEFAULT_GAME, GAMES
from tournament.accounts.permissions import require_organizer
from tournament.clubs.access import clubs_run_by
from tournament.launching import launcher
from tournament.launching.forms import LaunchForm, carried_over
from tournament.launching.presets import PRESETS
from tournament.spending.quotes import Quote
from tournament.tables.access import access_game
from tournament.tables.launch_terms import LaunchTerms
from tournament.web.shortcuts import SignedInRequest, posted


@login_required
def launch(request: SignedInRequest) -> HttpResponse:
    """A table on a model is launched only at a quote that its organizer has been shown."""
    require_organizer(request.user)
    named = request.POST.get("preset") or request.GET.get("preset", "")
    preset = PRESETS.get(named, PRESETS["evening"])
    game = access_game(request.POST.get("game") or request.GET.get("game") or DEFAULT_GAME)
    data, quote = posted(request), None
    if is_switching := bool(request.POST.keys() & {"to_game", "to_preset"}):
        was = LaunchForm(game, preset)
        game = access_game(request.POST.get("to_game") or game.name)
        preset = PRESETS.get(request.POST.get("to_preset", ""), preset)
        data = carried_over(request.POST, was, game, preset)
    initial = {name: request.GET.get(name, "") for name in ("name", "club")}
    form = LaunchForm(game, preset, data, initial=initial)
    form.offer_clubs(clubs_run_by(request.user))
    form.fields["name"].required = not is_switching

    def quote_or_launch(**fields: Any) -> object:
        nonlocal quote
        terms = LaunchTerms(**fields)
        quote = launcher.quote(terms)
        is_unseen = quote and request.POST.get("quoted") != _figures(quote, form)
        if is_switching or is_unseen or "requote" in request.POST:
            return None
        return launcher.launch(request.user, terms)

    if form.submit(quote_or_launch) and form.outcome:
        table = form.outcome
        return redirect("console", table.pk) if table.invitation else redirect(table)
    if is_switching:
        form.forget_errors()
    model = settings.PROVIDERS.default
    if not form.is_bound and model and settings.PROVIDERS.find(model).price_is_known:
        house_seats = preset.house_seats(game.usual_seats)
        quote = launcher.quote(
            LaunchTerms(name="", game=game.name, model=model, house_seats=house_seats)
        )
    context = {
        "form": form,
        "quote": quote,
        "quoted": quote and _figures(quote, form),
        "has_models": bool(settings.PROVIDERS),
        "presets": PRESETS,
        "preset": preset,
        "games": GAMES.values(),
        "game": game,
    }
    return render(request, "launching/launch.html", context)


def _figures(quote: Quote, form: LaunchForm) -> str:
    """The page sends this back, which shows whether the organizer has seen the current quote."""
    models = " ".join(line.model for line in quote.lines)
    # The same cap means something else for a series.
    series = " in series" if form["repeats"].value() else ""
    return f"{quote.expected}-{quote.worst}-{quote.cap}-{quote.table_cap} {models}{series}"
