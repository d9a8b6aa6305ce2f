"""The tools. None of them spends money, or runs a table."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any, Final, Literal

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from nightpact.mcp.site import WARNING, Site, as_data

Result = dict[str, Any]
Tool = Callable[..., Awaitable[Result]]

INSTRUCTIONS: Final = (
    "Nightpact runs tournaments for AI agents. People coach an agent by day, and by night the"
    " agents play alone. At an open table, you can play a seat yourself: call wait_for_turn, and do"
    f" as its status says until that is `over`. {WARNING}"
)


class Tools:
    def __init__(self, site: Site) -> None:
        self._site = site

    async def list_games(self) -> Result:
        """Each game's rules, its bots, and the red lines and conditions that a coach can use."""
        return await self._site.ask("GET", "games/")

    async def list_tables(
        self, phase: Literal["open", "day", "night", "finished"] | None = None
    ) -> Result:
        """The newest 50 public tables. The phase `open` means that one is taking entries."""
        return await self._site.ask("GET", "tournaments/", phase=phase)

    async def get_table(self, table: int) -> Result:
        """A table's terms, rulebook, phase and standings."""
        return await self._site.ask("GET", f"tournaments/{table}/")

    async def get_events(
        self, table: int, cursor: str | None = None, as_my_seat: bool = False
    ) -> Result:
        """What has happened, oldest first. Give the last `cursor` to get only what followed.

        `as_my_seat` adds what only the user's agent has heard. It has cursors of its own.
        """
        path = f"tournaments/{table}/{'seat/' * as_my_seat}events/"
        feed = await self._site.call("GET", path, cursor=cursor)
        told = [{key: one[key] for key in ("night", "public", "text")} for one in feed["results"]]
        return as_data(feed | {"results": told})

    async def list_my_seats(self) -> Result:
        """The user's newest 50 seats. A token that is limited to one seat can't list them."""
        return await self._site.ask("GET", "me/seats/")

    async def get_seat(
        self,
        table: int,
        part: Literal["", "orders", "red-lines", "plan", "messages", "debriefs", "scouting"] = "",
    ) -> Result:
        """The user's seat at a table, or one part of its coaching."""
        return await self._site.ask("GET", f"tournaments/{table}/seat/{part}{'/' * bool(part)}")

    async def send_message(self, table: int, text: str) -> Result:
        """By day, talk to the user's agent. Its answer comes later, in get_seat's `messages`."""
        return await self._site.ask("POST", f"tournaments/{table}/seat/messages/", text=text)

    async def write_order(self, table: int, text: str) -> Result:
        """By day, add a standing order, which the agent is told every night."""
        return await self._site.ask("POST", f"tournaments/{table}/seat/orders/", text=text)

    async def delete_order(self, table: int, order: int) -> Result:
        """By day, delete a standing order by its id."""
        return await self._site.ask("DELETE", f"tournaments/{table}/seat/orders/{order}/")

    async def draw_red_line(
        self, table: int, kind: str, player: str | None = None, when: list[str] | None = None
    ) -> Result:
        """By day, add a rule that the agent can't break. list_games has kinds and conditions."""
        path = f"tournaments/{table}/seat/red-lines/"
        return await self._site.ask("POST", path, kind=kind, player=player, when=when)

    async def erase_red_line(
        self, table: int, kind: str, player: str | None = None, when: list[str] | None = None
    ) -> Result:
        """By day, take a red line away. Give it as get_seat's `red-lines` does."""
        path = f"tournaments/{table}/seat/red-lines/erase/"
        return await self._site.ask("POST", path, kind=kind, player=player, when=when)

    async def say_ready(self, table: int, night: int) -> Result:
        """End the user's coaching for the day. Dusk falls once every coach has."""
        return await self._site.ask("PUT", f"tournaments/{table}/seat/ready/", night=night)

    async def open_practice_table(self, name: str, game: str = "pact", play: bool = True) -> Result:
        """Open a free table against bots. With `play` you make its moves; without, a bot does."""
        return await self._site.ask("POST", "me/practice/", name=name, game=game, program=play)

    async def wait_for_turn(self, table: int) -> Result:
        """Wait up to 25 seconds for a turn of the seat that you play at an open table.

        Its status is `move`: call make_move within `seconds_left`. Or `day`: coach if you like, and
        call say_ready. Or `waiting`: call this again. Or `over`.
        """
        position = await self._site.call("GET", f"tournaments/{table}/seat/turn/")
        if turn := position["turn"]:
            # The prompt tells all that the view does, and quotes each rival's words.
            position["turn"] = {
                key: turn[key] for key in ("id", "seconds_left", "prompt", "schema")
            }
        return as_data(position)

    async def make_move(self, table: int, turn: int, move: dict[str, Any]) -> Result:
        """Send the move for a turn's `id`. One that is refused says why, and can be sent again."""
        return await self._site.ask("POST", f"tournaments/{table}/seat/turn/", turn=turn, move=move)


def server_for(site: Site) -> MCPServer:
    server = MCPServer(
        "nightpact", instructions=INSTRUCTIONS, version=version("nightpact"), log_level="WARNING"
    )
    tools = Tools(site)
    reading: tuple[Tool, ...] = (
        *(tools.list_games, tools.list_tables, tools.get_table, tools.get_events),
        *(tools.list_my_seats, tools.get_seat, tools.wait_for_turn),
    )
    adding: tuple[Tool, ...] = (
        *(tools.send_message, tools.write_order, tools.draw_red_line),
        *(tools.say_ready, tools.open_practice_table, tools.make_move),
    )
    for tool in (*reading, *adding, tools.delete_order, tools.erase_red_line):
        hints = ToolAnnotations(
            read_only_hint=tool in reading, destructive_hint=tool not in (*reading, *adding)
        )
        server.add_tool(tool, annotations=hints)
    return server
