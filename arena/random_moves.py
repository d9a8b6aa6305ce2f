"""A legal move drawn at random from a menu's schema, in any game."""

from collections.abc import Sequence
from random import Random
from typing import Any, Final

from arena.menu import Menu, Move
from arena.schema import Schema

# A part that is still wasted after so many draws is left out.
TRIES: Final = 5


def random_move(menu: Menu, random: Random) -> Move:
    """It says nothing, and holds nothing that the rules would refuse or drop."""
    move: dict[str, Any] = {}
    for name, part in menu.parts().items():
        tries = (menu.check({name: sample(part, random)}) for _ in range(TRIES * (name != "say")))
        move |= next((one.move for one in tries if not menu.wasted(one.move)), {})
    return menu.check(move).move


def sample(schema: Schema, random: Random, words: Sequence[str] = ()) -> Any:
    """A value that fits one of `arena.schema`'s schemas. A text is some of the words."""
    if "anyOf" in schema:
        return sample(random.choice(schema["anyOf"]), random, words)
    if "enum" in schema:
        return random.choice(schema["enum"])
    match schema["type"]:
        case "string":
            chosen = random.choices(words, k=random.randint(1, 6)) if words else ()
            return " ".join(chosen)[: schema.get("maxLength")]
        case "integer":
            return random.randint(schema["minimum"], schema["maximum"])
        case "array":
            length = random.randint(schema.get("minItems", 0), schema["maxItems"])
            return [sample(schema["items"], random, words) for _ in range(length)]
        case "object":
            return {name: sample(one, random, words) for name, one in schema["properties"].items()}
    return None
