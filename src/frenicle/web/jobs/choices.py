"""The entries of the page's menus."""

from frenicle.models.constructions.catalogue import METHODS
from frenicle.models.families import FAMILIES
from frenicle.models.family_names import rules_in_words
from frenicle.models.figures.shapes import FIGURES
from frenicle.models.newspapers import EXAMPLES, GRID, NEWSPAPERS
from frenicle.web.jobs.form import Form, Reply

_FIRST_SIZE = {"star": 6, "cycle": 4}
"""The size that a figure starts at, where that is not 3."""


def answer(form: Form, reply: Reply) -> None:
    built = {family for method in METHODS.values() for family in method.families}
    families = [_family(name) for name in [*FAMILIES, *FIGURES]]
    reply(
        choices={
            "families": families,
            "puzzles": [*families, *map(_newspaper, NEWSPAPERS)],
            "built": [_family(name) for name in FAMILIES if name in built],
            "methods": [
                {"name": name, "label": f"{name}: {method.orders}"}
                for name, method in METHODS.items()
            ],
        }
    )


def _family(name: str) -> dict[str, object]:
    """Describe a family. `starts` has the fields to set when it follows one of another `kind`."""
    kind, size = (name, _FIRST_SIZE.get(name, 3)) if name in FIGURES else ("grid", 4)
    meaning = " ".join(rules_in_words(name))
    starts = {"size": str(size), "totals": ""}
    return {"name": name, "kind": kind, "meaning": meaning, "starts": starts}


def _newspaper(name: str) -> dict[str, object]:
    starts = {"size": str(GRID.order), "totals": EXAMPLES[name], "values": "", "sum": ""}
    return {"name": name, "kind": name, "meaning": " ".join(NEWSPAPERS[name]), "starts": starts}
