"""The entries of the page's menus."""

from frenicle.models.constructions.catalogue import METHODS
from frenicle.models.families import FAMILIES
from frenicle.models.family_names import rules_in_words
from frenicle.models.figures.shapes import FIGURES
from frenicle.web.jobs.form import Form, Reply

_FIRST_SIZE = {"star": 6, "cycle": 4}
"""The size that a figure starts at, where that is not 3."""


def answer(form: Form, reply: Reply) -> None:
    built = {family for method in METHODS.values() for family in method.families}
    families = [_family(name) for name in [*FAMILIES, *FIGURES]]
    reply(
        choices={
            "families": families,
            "puzzles": families,
            "built": [_family(name) for name in FAMILIES if name in built],
            "methods": [
                {"name": name, "label": f"{name}: {method.orders}"}
                for name, method in METHODS.items()
            ],
        }
    )


def _family(name: str) -> dict[str, object]:
    size = str(_FIRST_SIZE.get(name, 3)) if name in FIGURES else None
    return {"name": name, "meaning": " ".join(rules_in_words(name)), "size": size}
