"""Template tags and filters that draw a match, and spare a live page from drawing it twice."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any
from urllib.parse import urlencode

from django import template
from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.base import FilterExpression, NodeList, Parser, Token
from django.template.defaulttags import TemplateIfParser
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html

from agents.llm.provider import HOW_TO_ADD_A_MODEL
from arena.events import Event, told_plainly
from arena.game import AnyGame
from arena.text import listed, one_line
from nightpact.formats.dollars import dollars
from nightpact.formats.numbers import typeset
from tournament.spending.costs import needed_cap
from tournament.tables.access import is_open_to
from tournament.tables.models import Tournament
from tournament.tables.organizers import has_a_stake, is_run_by
from tournament.tables.visibility import Viewpoint
from tournament.watching.charts import chart_of
from tournament.watching.chronicle import Row, with_the_talk
from tournament.watching.emblems import Emblem, Place, emblem_of, ring_of, short_names
from tournament.watching.sight import Sight
from tournament.web.routes import absolute

register = template.Library()
register.filter("narrated", told_plainly)
register.filter(typeset)
register.filter("chart", chart_of)
register.filter(one_line)
register.filter(needed_cap)
register.filter(has_a_stake)
register.filter(absolute)
register.filter(is_open_to)
register.filter(is_run_by)
register.filter(with_the_talk)


@register.tag
def keep(parser: Parser, token: Token) -> template.Node:
    """`{% keep "night" 3 if CONDITION %}`, up to `{% endkeep %}`, wraps the element `#night-3`."""
    _, *words = token.split_contents()
    name, condition = words[: words.index("if")], words[words.index("if") + 1 :]
    contents = parser.parse(("endkeep",))
    parser.delete_first_token()
    parts = [parser.compile_filter(word) for word in name]
    return Keep(parts, TemplateIfParser(parser, condition).parse(), contents)


@register.tag
def shared(parser: Parser, token: Token) -> template.Node:
    """Up to `{% endshared %}`, drawn once for all the readers who share an `overview`.

    So it must show nothing but public facts of the table, and the values that follow the tag.
    """
    values = [parser.compile_filter(word) for word in token.split_contents()[1:]]
    contents = parser.parse(("endshared",))
    parser.delete_first_token()
    return Shared(values, contents)


class Keep(template.Node):
    def __init__(self, name: list[FilterExpression], condition: Any, nodelist: NodeList) -> None:
        self.name, self.condition, self.nodelist = name, condition, nodelist

    def render(self, context: template.Context) -> str:
        if not self.condition.eval(context):
            return self.nodelist.render(context)
        element = "-".join(str(part.resolve(context)) for part in self.name)
        return format_html('<div id="{}" hx-preserve></div>', element)


class Shared(template.Node):
    def __init__(self, values: list[FilterExpression], nodelist: NodeList) -> None:
        self.values, self.nodelist = values, nodelist

    def render(self, context: template.Context) -> str:
        if not (overview := context.get("overview")):
            return self.nodelist.render(context)
        # A coach is shown the names that the organizer has hidden from the public.
        key = (
            self,
            context["chronicle"].viewpoint.hidden,
            *(v.resolve(context) for v in self.values),
        )
        if key not in overview.drawn:
            overview.drawn[key] = self.nodelist.render(context)
        return str(overview.drawn[key])


@register.simple_tag(takes_context=True)
def poll_query(context: template.RequestContext) -> str:
    """What a live page sends with each poll: the reader's choices, and what they have seen."""
    query = {}
    if focus := context.get("focus"):
        query["agent"] = focus.number
    if context.request.GET.get("nights") == "all":
        query["nights"] = "all"
    if ticket := context.get("ticket"):
        query["ticket"] = ticket
    return urlencode(query | {"seen": context["stamp"]})


@register.simple_tag(takes_context=True)
def emblem(context: template.Context, name: str) -> Emblem:
    """The context's `chosen_emblem`, or the one that this name has at the page's table."""
    at_table = chronicle.emblems.get(name, "") if (chronicle := context.get("chronicle")) else ""
    return emblem_of(name, context.get("chosen_emblem") or at_table)


@register.simple_tag(takes_context=True)
def short_name(context: template.Context, name: str, letters: int) -> str:
    chronicle = context.get("chronicle")
    return short_names(chronicle.terms.players if chronicle else (name,), letters)[name]


@register.simple_tag(takes_context=True)
def sight_query(context: template.Context, **changes: object) -> str:
    """The reader's choices for a finished match, with some changed. `seen_by` is for `as`."""
    changed = {"as" if name == "seen_by" else name: value for name, value in changes.items()}
    sight: Sight = context.get("sight") or Sight()
    return sight.with_(**changed)


@register.simple_tag(takes_context=True)
def focus_query(context: template.Context, row: Row | None = None) -> str:
    """To pick out that agent or, if it is picked out already, to show everyone."""
    everyone = "all" if "sight" in context else ""
    return sight_query(context, agent=row.number if row and row != context["focus"] else everyone)


@register.simple_tag(takes_context=True)
def story_url(context: template.Context, players: Iterable[str]) -> str:
    """Where to follow what passed among these players on the page's `night`."""
    chronicle, night = context["chronicle"], context["night"].number
    seats = sorted(chronicle.terms.players.index(name) + 1 for name in players)
    query = sight_query(context, **{"with": seats})
    return f"{reverse('night', args=[chronicle.table.pk, night])}?{query}"


@register.filter
def among(players: Iterable[str] | None) -> str:
    """What the script knows a conversation and its shape in the picture by. No name has a comma."""
    return ",".join(sorted(players or ()))


@register.filter
def stylesheet(game: AnyGame) -> str:
    return _stylesheet(game.name)


@cache
def _stylesheet(game_name: str) -> str:
    path = f"games/{game_name}/style.css"
    link = format_html('<link rel="stylesheet" href="{}">', static(path))
    return link if finders.find(path) else ""


@register.filter
def slot(game: AnyGame, name: str) -> tuple[str, str]:
    """For `include`: the game's own template, or else the plain one."""
    return f"games/{game.name}/{name}.html", f"games/{name}.html"


@register.filter
def stakes(table: Tournament) -> str:
    if table.cup_id:
        return "a place in its cup"
    if not table.has_pot:
        return "no prize"
    money = "cash" if table.is_real_money else "play money"
    return f"{dollars(table.pot_cents)} pot in {money}{' if it fills' * table.may_start_short}"


@register.filter
def of_kind(events: Iterable[Event] | None, kinds: str) -> list[Event]:
    """There are none before the first night."""
    wanted = kinds.split()
    return [event for event in events or () if event.kind in wanted]


@register.simple_tag(takes_context=True)
def lies_in_focus(context: template.Context, lies: Sequence[Any]) -> Sequence[Any]:
    """Those that the agent who is picked out told or heard. With none picked out, all."""
    row = context.get("focus")
    return [lie for lie in lies if not row or row.standing.player in (lie.liar, *lie.listeners)]


@register.filter
def aliased(name: str, viewpoint: Viewpoint) -> str:
    return viewpoint.name(name)


@register.filter
def ring(rows: Sequence[Row]) -> dict[str, Place]:
    """In the order of seats, so that nobody moves when the standings do."""
    return ring_of([row.standing.player for row in sorted(rows, key=lambda row: row.number)])


@register.filter
def names(rows: Sequence[Row]) -> str:
    return listed(row.standing.player for row in rows)


@register.filter
def have_unequal_prizes(rows: Sequence[Row]) -> bool:
    return len({row.seat.prize_cents for row in rows}) > 1


@register.filter
def is_of(row: Row, seat: object) -> bool:
    return row.seat == seat


@register.filter
def place_of(ring: Mapping[str, Place], name: str) -> Place:
    return ring[name]


@register.filter
def corners(ring: Mapping[str, Place], players: Iterable[str]) -> str:
    return " ".join(str(ring[player].corner) for player in players)


@register.filter
def pairs(mapping: Mapping[str, object]) -> list[tuple[str, object]]:
    """`.items` would find the player called "items"."""
    return list(mapping.items())


@register.simple_tag
def how_to_add_a_model() -> str:
    """Only in the demo is a coach also the one who runs the site."""
    if settings.PROVIDERS or not settings.DEMO:
        return ""
    return f"For model agents, restart the site with a model. {HOW_TO_ADD_A_MODEL}"
