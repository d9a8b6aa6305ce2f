"""A legal move drawn at random from a menu's schema, in any game."""

from random import Random
from typing import Any

from arena.menu import Menu, Move
from arena.schema import Schema


def random_move(menu: Menu, random: Random) -> Move:
    """It says nothing. What the schema allows and the rules don't is left out."""
    parts = {name: part for name, part in menu.parts().items() if name != "say"}
    return menu.check({name: _drawn(part, random) for name, part in parts.items()}).move


def _drawn(schema: Schema, random: Random) -> Any:
    match schema:
        case {"anyOf": forms}:
            return _drawn(random.choice(forms), random)
        case {"enum": values}:
            return random.choice(values)
        case {"type": "object", "properties": parts}:
            return {name: _drawn(part, random) for name, part in parts.items()}
        case {"type": "array", "items": item, "maxItems": most}:
            count = random.randint(schema.get("minItems", 0), most)
            return [_drawn(item, random) for _ in range(count)]
        case {"type": "integer", "minimum": least, "maximum": most}:
            return random.randint(least, most)
    return None
