"""The fields of a result that its JSON has."""


def public_fields(result: object) -> dict[str, object]:
    """Return a result's fields by name, less the private ones, as the start of its JSON."""
    return {name: value for name, value in vars(result).items() if not name.startswith("_")}
