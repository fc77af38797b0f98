"""Reading a form's fields, tracing an error to its field, and writing the command for a form.

A field is only ever text. Nothing here or in a job hands one to a function that opens files.
"""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

from frenicle.api.problems import ProblemOptions, problem
from frenicle.api.setting import Setting
from frenicle.models.errors import ImpossibleError, InputError, quoted
from frenicle.models.family_names import family_names
from frenicle.models.figures.figure import Figure
from frenicle.models.making import PartError
from frenicle.models.problem import Problem
from frenicle.pictures.figures import MAX_DRAWN_CELLS


class Reply(Protocol):
    """Sends the page some named parts of an answer."""

    def __call__(self, **parts: object) -> None: ...


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Lay any refusal in the block to this field, unless the error names another."""
    try:
        yield
    except PartError:
        raise
    except (InputError, ImpossibleError) as error:
        raise PartError(str(error), field) from None


def field_at_fault(error: Exception) -> str | None:
    return error.part if isinstance(error, PartError) else None


def drawable(figure: Figure) -> Figure:
    if figure.cells > MAX_DRAWN_CELLS:
        most = f"{MAX_DRAWN_CELLS:,} cells at most, not {figure.cells:,}"
        raise InputError(f"the page draws {most}. The command takes more")
    return figure


@dataclass(frozen=True)
class Form:
    """What was typed, by the name of each field. A field has the name of its option."""

    fields: dict[str, str]

    def __post_init__(self) -> None:
        for name, text in self.fields.items():
            if stray := re.search("[\0\ud800-\udfff]", text):
                raise PartError(f"cannot read the character {stray[0]!a}", name)

    def text(self, name: str) -> str | None:
        return self.fields.get(name, "").strip() or None

    def needed(self, name: str) -> str:
        if (text := self.text(name)) is None:
            raise PartError(f"give the {name}", name)
        return text

    def flag(self, name: str) -> bool:
        return self.text(name) is not None

    def number(self, name: str, least: int, most: int) -> int | None:
        if (text := self.text(name)) is None:
            return None
        if not re.fullmatch("[0-9]{1,18}", text) or not least <= int(text) <= most:
            why = f"give a whole number from {least:,} to {most:,}, not {quoted(text)}"
            raise PartError(why, name)
        return int(text)

    def without(self, name: str) -> "Form":
        return Form({**self.fields, name: ""})

    @property
    def family(self) -> str:
        with blaming("family"):
            return "+".join(family_names(self.text("family") or "magic"))

    @property
    def setting(self) -> Setting:
        """The setting of a grid. As with the command, its text may name a family but magic."""
        return Setting(None if self.family == "magic" else self.family, None, self.options)

    @property
    def rules(self) -> list[str]:
        return [line.strip() for line in (self.text("rules") or "").splitlines() if line.strip()]

    @property
    def options(self) -> ProblemOptions:
        """The options that shape a problem, less those that were left empty."""
        options = ProblemOptions()
        if values := self.text("values"):
            options["values"] = values
        if total := self.text("sum"):
            options["sum"] = total
        if totals := self.text("totals"):
            options["totals"] = totals
        if self.flag("repeats"):
            options["repeats"] = True
        if self.rules:
            options["rules"] = self.rules
        return options

    def problem(self) -> Problem:
        with blaming("size"):
            return problem(self.family, self.needed("size"), **self.options)

    def arguments(self, *names: str) -> list[str]:
        """Write these fields as the command's options."""
        words = []
        for name in names:
            if name == "rules":
                words += [word for rule in self.rules for word in ("--rule", rule)]
            elif name in _FLAGS:
                words += [f"--{name}"] if self.flag(name) else []
            elif (text := self.text(name)) and (name, text) not in _DEFAULTS:
                words += [f"--{name}", text]
        return words


SHAPING = "values", "sum", "totals", "repeats", "rules"
_FLAGS = "repeats", "steps", "hide-sum", "common-denominator"
_DEFAULTS = ("family", "magic"), ("key", "after"), ("paper", "a4")


def command(*words: str) -> str:
    """Write a command line for a POSIX shell."""
    return shlex.join(["frenicle", *words])
