"""What providers' docs and their users report that a strict schema is refused for."""

from itertools import combinations

KEYWORDS = {
    *("type", "enum", "anyOf", "maxLength", "items", "minItems", "maxItems", "minimum", "maximum"),
    *("properties", "required", "additionalProperties", "description"),
}
AZURES_LEVELS = 5
OPENAIS_ENUM_VALUES = 1_000


def objections(schema):
    """Each in words like the provider's."""
    found = [objection for part, _ in _walk(schema) for objection in _objections_to(part)]
    if max(level for _, level in _walk(schema)) > AZURES_LEVELS:
        found.append(f"Too many levels of nesting: the limit is {AZURES_LEVELS}.")
    if sum(len(part.get("enum", ())) for part, _ in _walk(schema)) > OPENAIS_ENUM_VALUES:
        found.append(f"Expected at most {OPENAIS_ENUM_VALUES} enum values in total.")
    return found


def _walk(schema, level=0):
    """Every part, with how many objects and arrays deep it is."""
    level += schema.get("type") in ("object", "array")
    yield schema, level
    items = [schema["items"]] if "items" in schema else []
    for part in (*schema.get("properties", {}).values(), *schema.get("anyOf", ()), *items):
        yield from _walk(part, level)


def _objections_to(part):
    yield from (f"'{keyword}' is not permitted." for keyword in part.keys() - KEYWORDS)
    if "enum" in part and not 0 < len(part["enum"]) == len(set(part["enum"])):
        yield "An enum is empty, or has a value twice."
    if part.get("type") == "object":
        if not part["properties"]:
            yield "properties: should be non-empty for OBJECT type"
        if part["required"] != list(part["properties"]):
            yield "'required' is required to be an array including every key in properties."
        if part["additionalProperties"] is not False:
            yield "'additionalProperties' is required to be supplied and to be false."

    branches = part.get("anyOf", ())
    objects = [branch["properties"] for branch in branches if branch.get("type") == "object"]
    others = [branch.get("type") for branch in branches if branch.get("type") != "object"]
    if None in others or len(set(others)) < len(others):
        yield "anyOf disambiguation failed: duplicate primitive types"
    if len(objects) < 2:
        return
    if len({next(iter(keys), None) for keys in objects}) < len(objects):
        yield "Objects provided via 'anyOf' must not share identical first keys."
    # Groq takes every list of words that all the branches have for what tells them apart.
    candidates = [key for key in objects[0] if all("enum" in one.get(key, {}) for one in objects)]
    if len(candidates) > 1:
        yield "anyOf disambiguation failed: discriminator: multiple candidate properties"
    elif candidates:
        values = [value for one in objects for value in one[candidates[0]]["enum"]]
        if len(set(values)) < len(values):
            yield "anyOf disambiguation failed: overlapping discriminator value"
    elif any(one.keys() & other.keys() for one, other in combinations(objects, 2)):
        yield "anyOf disambiguation failed: a required key of one variant appears in another"
