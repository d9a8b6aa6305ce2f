"""`nightpact mcp`: check the site's address and the token, then serve the tools."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Final
from urllib.parse import urlsplit

from agents.environment import Environment, variable
from nightpact.terminal.arguments import Parser
from nightpact.terminal.failures import fail

DEMO: Final = "http://127.0.0.1:8000"


class Settings(Environment):
    # It goes in a header, which takes only printable ASCII.
    token: str = variable(
        "NIGHTPACT_TOKEN", advice="the token alone, on one line", secret=True, pattern="^[ -~]*$"
    )


def main(arguments: Sequence[str]) -> None:
    parser = Parser(
        "mcp",
        "Serve the Model Context Protocol on standard input and output, so that an assistant can"
        " watch, coach and play at a site. To do more than watch, set NIGHTPACT_TOKEN.",
    )
    parser.add_argument("site", nargs="?", default=DEMO, metavar="SITE", help=f"default {DEMO}")
    address = urlsplit(parser.parse_args(arguments).site.strip())
    if address.scheme not in ("http", "https") or not address.hostname:
        fail(f"Give the site's address with its http:// or https://, such as {DEMO}.")
    token = Settings.read().token
    if not find_spec("mcp"):
        fail("This needs an extra: pip install 'nightpact[mcp]'.")

    from nightpact.mcp.site import Site
    from nightpact.mcp.tools import server_for

    server_for(Site(f"{address.scheme}://{address.netloc}", token)).run()
