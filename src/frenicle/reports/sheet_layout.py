"""The choices that can be made for a sheet of puzzles."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from frenicle.formats import destination
from frenicle.formats.kinds import PICTURES
from frenicle.models.errors import InputError, as_flag, quoted, unknown
from frenicle.models.numbers import whole

if TYPE_CHECKING:
    from frenicle.reports.output import Output

PAPERS, KEYS = ("a4", "letter"), ("after", "apart", "none")
MAX_TITLE = 200
MAX_PER_PAGE = 100


@dataclass(frozen=True, kw_only=True)
class SheetLayout:
    """The choices for a sheet, checked. None stands for the usual one."""

    title: str = ""
    paper: str | None = None
    per_page: int | None = None
    key: str | None = None
    common_denominator: bool = False
    bare: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.title, str) or len(self.title) > MAX_TITLE:
            raise InputError(
                f"a title is text of {MAX_TITLE} letters at most, not {quoted(self.title)}"
            )
        if self.paper is not None:
            vars(self)["paper"] = str(self.paper).lower()
        for what, choice, offered in [("paper", self.paper, PAPERS), ("key", self.key, KEYS)]:
            if choice not in (None, *offered):
                raise unknown(what, choice, offered)
        if self.per_page is not None:
            vars(self)["per_page"] = count = whole(self.per_page, "the number to a page")
            if count > MAX_PER_PAGE:
                raise InputError(f"a page holds {MAX_PER_PAGE} puzzles at most, not {count:,}")
        as_flag(self.common_denominator, "common_denominator")
        if as_flag(self.bare, "bare") and (self.title or self.paper or self.per_page):
            raise InputError("a bare figure has no title, paper or number to a page")

    def key_for(self, out: "Output") -> str:
        """Say where the key goes, and refuse any choice that does not suit the output."""
        printed_only = self.paper or self.per_page or self.common_denominator or self.bare
        if printed_only and out.format not in PICTURES:
            raise InputError(
                "paper, a number to a page, a common denominator and a bare figure are for "
                f"pdf, svg or png, not for {out.format}"
            )
        if out.format == "json" and self.key not in (None, "after"):
            raise InputError("JSON always has each solution, so the key cannot be moved")
        usual = ("apart" if out.path else "none") if self.bare else "after"
        key = self.key or usual
        if key == "apart":
            if out.path is None:
                raise InputError("a key apart goes to a file beside the sheet's: add --output")
            destination.check_writable(destination.marked_name(out.path, "-key"))
        return key
