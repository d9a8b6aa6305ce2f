"""Finds "games/NAME/FILE" in that game's own folder."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from django.template import Origin
from django.template.loaders import filesystem

from arena.games import GAMES


class Loader(filesystem.Loader):
    def get_template_sources(self, template_name: str) -> Iterator[Origin]:
        match PurePosixPath(template_name).parts:
            case "games", name, file if name in GAMES:
                yield Origin(str(GAMES[name].folder / "templates" / file), template_name, self)
