"""Random values for the JSON schemas that `arena.schema` can produce."""

WORDS = ("pact", "dawn", "trust", "me", "tonight", "we", "sign", "Zoë's", "約束", "well?")


def sample(schema, rng):
    """A value that satisfies the schema, drawn from a `random.Random`."""
    if "anyOf" in schema:
        return sample(rng.choice(schema["anyOf"]), rng)
    if "enum" in schema:
        return rng.choice(schema["enum"])
    match schema["type"]:
        case "null":
            return None
        case "string":
            words = rng.choices(WORDS, k=rng.randint(1, 6))
            return " ".join(words)[: schema.get("maxLength")]
        case "integer":
            return rng.randint(schema["minimum"], schema["maximum"])
        case "array":
            length = rng.randint(schema.get("minItems", 0), schema["maxItems"])
            return [sample(schema["items"], rng) for _ in range(length)]
        case "object":
            return {name: sample(part, rng) for name, part in schema["properties"].items()}
    raise ValueError(f"No sampler for the schema {schema}.")
