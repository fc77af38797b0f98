"""Pages to hand out, and their key. All sizes are in points."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from frenicle.models.errors import InputError
from frenicle.pictures.marks import MAX_NUMBERED, MarkedGrid
from frenicle.pictures.markup import (
    BOLD,
    INK,
    LEADING,
    Picture,
    centred,
    column,
    line,
    number,
    number_width,
    paragraphs,
    row,
    text,
    text_width,
    wrapped,
)
from frenicle.pictures.printing import on_paper
from frenicle.pictures.svg import extent, picture

PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}
MARGIN, GAP, FOOTER = 45, 22, 14
CAPTION = 30
"""The height of the words over a puzzle."""
LEAST_CELL, ROOMY_CELL, LARGEST_CELL = 11, 36, 160
"""A cell can still be read at the first size, and is easy to write in at the second."""
KEY_CELL, LABELLED_CELL = 26, 34
USUAL_PER_PAGE = (6, 4, 2, 1)
NEARLY = 0.85
"""Fewer puzzles go across a page if their cells keep this share of the largest size."""
MAX_TITLE_LINES = 3
BANK_ROW = 10
"""The most numbers to cross off in one row."""


@dataclass(frozen=True)
class Entry:
    """A puzzle or an answer. Its board's title is its number, and its notes are any steps."""

    board: MarkedGrid
    caption: str = ""
    """Such as "Sum"."""
    total: str | None = None
    """The number after the caption. If that is empty, a rule is drawn to write it on."""
    bank: Sequence[str] = ()
    """Numbers to cross off."""


@dataclass(frozen=True)
class Handout:
    """What one pupil gets, or the key to it."""

    entries: Sequence[Entry]
    name: str = ""
    """Such as "Sheet 7", where pupils have different ones."""


@dataclass(frozen=True)
class Stationery:
    """What all the pages have in common."""

    paper: str
    title: str
    opening: Sequence[str]
    """The instruction, or what the labels in a key mean."""
    remark: str = ""
    """Small print at the foot."""

    @property
    def width(self) -> float:
        return PAPERS[self.paper][0] - 2 * MARGIN

    @property
    def height(self) -> float:
        return PAPERS[self.paper][1] - 2 * MARGIN - FOOTER

    def heading(self) -> Picture:
        size = max(12, min(22, self.width / (BOLD * text_width(self.title) + 0.1)))
        lines = wrapped(self.title, self.width / size / BOLD)
        if len(lines) > MAX_TITLE_LINES:
            lines = [*lines[: MAX_TITLE_LINES - 1], lines[MAX_TITLE_LINES - 1][:-2] + "…"]
        return paragraphs(lines, self.width, size, middle=True, bold=True)

    def pages(self, bodies: Sequence[Picture], name: str = "") -> list[Picture]:
        """Put each body on a page, over a foot that numbers it."""
        (width, height), pages = PAPERS[self.paper], []
        foot = height - MARGIN
        for index, body in enumerate(bodies, 1):
            parts = [
                body.at(MARGIN, MARGIN),
                text(MARGIN, foot, self.remark, 9),
                centred(width / 2, foot, f"Page {index} of {len(bodies)}", 9),
                text(width - MARGIN, foot, name, 11, text_anchor="end", font_weight="bold"),
            ]
            pages.append(on_paper(Picture("".join(parts), width, height)))
        return pages


def puzzle_pages(
    handouts: Sequence[Handout], style: Stationery, per_page: int | None
) -> list[Picture]:
    """Lay out each pupil's puzzles from a new page, as large as they can be."""
    handouts = _in_one_type(handouts)
    entries, before = handouts[0].entries, []
    instruction = paragraphs(style.opening, style.width, 12)
    if instruction.height > style.height / 3:
        before = _flowed(style, _lines(style.opening, style.width, 10))
        instruction = paragraphs(["Fill in the blanks, by the rules on page 1."], style.width, 12)
    head = column([style.heading(), _name_line(style.width), instruction], 12)
    height = style.height - head.height - GAP / 2
    if per_page is None:
        fitting = (
            k
            for k in USUAL_PER_PAGE
            if _arranged(entries[0], k, style.width, height)[0] >= ROOMY_CELL
        )
        per_page = math.ceil(len(entries) / math.ceil(len(entries) / next(fitting, 1)))
    per_page = min(per_page, len(entries))
    cell, across = _arranged(entries[0], per_page, style.width, height)
    if cell < LEAST_CELL and per_page > 1:
        raise InputError(f"{per_page:,} of these to a page would be too small to read")
    pages, pitch = [], (style.width + GAP) / across
    step = height / math.ceil(per_page / across)
    for handout in handouts:
        drawn, bodies = [_entry(entry, cell, pitch - GAP) for entry in handout.entries], []
        for start in range(0, len(drawn), per_page):
            own, body = drawn[start : start + per_page], head.body
            for index, at in enumerate(range(0, len(own), across)):
                band = row(own[at : at + across], pitch)
                top = head.height + GAP / 2 + index * step + (step - band.height) / 3
                body += band.at(-GAP / 2, top)
            bodies.append(Picture(body, style.width, style.height))
        pages += style.pages([*before, *bodies], handout.name)
    return pages


def key_pages(handouts: Sequence[Handout], style: Stationery) -> list[Picture]:
    """Lay out the answers, small, with any steps beside them. Pupils' keys share pages."""
    bands = [*_lines(style.opening, style.width, 9), _space(GAP / 2)]
    for handout in _in_one_type(handouts):
        own = list(_answers(handout.entries, style))
        if handout.name:
            own[0] = _left_column([paragraphs([handout.name], style.width, 13, bold=True), own[0]])
        whole = _left_column(own)
        bands += [whole] if whole.height < style.height / 2 else own
    return style.pages(_flowed(style, bands))


def bare_pages(handouts: Sequence[Handout]) -> list[Picture]:
    """Draw each figure in black on a page of its own size, with any total under it."""
    pages = []
    for entry in (entry for handout in _in_one_type(handouts) for entry in handout.entries):
        drawn = picture(replace(entry.board, black=True), 48)
        words = f"{entry.caption} {entry.total}"
        below = centred(
            drawn.width / 2, 12, words, min(13, drawn.width / text_width(words)), "black"
        )
        pages.append(column([drawn, Picture(below, drawn.width, 20 if entry.total else 0)]))
    return pages


def _in_one_type(handouts: Sequence[Handout]) -> list[Handout]:
    """Give all the numbers one size."""
    boards = [entry.board for handout in handouts for entry in handout.entries]
    if not boards[0].numbered:
        side = max(boards[0].grid.shape)
        raise InputError(f"a puzzle sheet holds orders up to {MAX_NUMBERED}, not {side}")
    widest = max(board.word_width for board in boards)

    def widened(entry: Entry) -> Entry:
        return replace(entry, board=replace(entry.board, least_width=widest))

    return [replace(own, entries=list(map(widened, own.entries))) for own in handouts]


def _name_line(width: float) -> Picture:
    parts = []
    for word, start, end in [("Name", 0, 0.64 * width), ("Date", 0.68 * width, width)]:
        left = start + 12 * text_width(word) + 6
        parts += [text(start, 16, word, 12), line(left + 22j, end + 22j, INK, 0.6)]
    return Picture("".join(parts), width, 26)


def _arranged(entry: Entry, count: int, width: float, height: float) -> tuple[float, int]:
    """Find the largest cell with which so many puzzles fit, and how many then go across."""
    rows, columns = extent(entry.board)
    rows += _bank(entry.bank, columns, 1).height

    def cell(across: int) -> float:
        tall = height / math.ceil(count / across) - CAPTION - GAP / 2
        return min(LARGEST_CELL, ((width + GAP) / across - GAP) / columns, tall / rows)

    largest = max(map(cell, range(1, count + 1)))
    across = next(k for k in range(1, count + 1) if cell(k) >= min(largest, NEARLY * largest))
    return cell(across), across


def _bank(words: Sequence[str], width: float, cell: float) -> Picture:
    """Draw numbers to cross off, in rows of about one length."""
    if not words:
        return _space(0)
    across = math.ceil(len(words) / math.ceil(len(words) / BANK_ROW))
    pitch = min(0.7 * cell, width / across)
    size = pitch * min(0.5, 0.7 / max(map(number_width, words)))
    drawn = [
        Picture(number(pitch * (0.5 + 0.6j), word, size), pitch, 1.1 * pitch) for word in words
    ]
    return column(row(drawn[at : at + across], pitch) for at in range(0, len(drawn), across))


def _entry(entry: Entry, cell: float, room: float, size: float = 13) -> Picture:
    """Draw a board under its number and its total, and over any numbers to cross off."""
    drawn, label, total = picture(entry.board, cell), entry.board.title, entry.total
    total_width = 0 if total is None else number_width(total) if total else 3
    lengths = [BOLD * text_width(label) + 0.8 if label else 0, text_width(f"{entry.caption} ")]
    needed = sum(lengths) + total_width
    height, size = CAPTION * size / 13, min(size * min(1.25, max(1, cell / 90)), room / needed)
    width, y = max(drawn.width, needed * size), height / 2
    left = (width - needed * size) / 2 if not label else 0
    start = left + sum(lengths) * size
    words = text(left, y, label, size, font_weight="bold") if label else ""
    if entry.caption:
        words += text(left + lengths[0] * size, y, entry.caption, size)
    if total:
        words += number(complex(start + total_width * size / 2, y), total, size)
    elif total is not None:
        base = (y + size / 2) * 1j
        words += line(start + base, start + total_width * size + base, INK, 0.6)
    return column([Picture(words, width, height), drawn, _bank(entry.bank, drawn.width, cell)])


def _answers(entries: Sequence[Entry], style: Stationery) -> Iterator[Picture]:
    """Yield the bands of a key: rows of answers, or each answer with its steps."""
    board, width = entries[0].board, style.width
    rows, columns = extent(board)
    cell: float = LABELLED_CELL if board.labelled and not board.grid.figure.is_grid else KEY_CELL
    if board.grid.figure.printed or any("/" in word for own in board.words for word in own):
        cell = LABELLED_CELL
    cell = min(cell * max(1, board.word_width / 2), width / columns, 0.75 * style.height / rows)
    if not any(entry.board.notes for entry in entries):
        across = max(1, int(width / (columns * cell + GAP / 2)))
        drawn = [_entry(entry, cell, width / across - GAP / 2, 9) for entry in entries]
        pitch = (width + GAP / 2) / across
        for at in range(0, len(drawn), across):
            own = (each.at(k * pitch, 0) for k, each in enumerate(drawn[at : at + across]))
            yield Picture("".join(own), width, drawn[at].height + GAP / 2)
        return
    for entry in entries:
        answer = _entry(entry, cell, max(columns * cell, width / 4), 9)
        left = max(answer.width, width / 4) + GAP / 2
        steps = (
            _left_column(list(_lines(entry.board.notes, width - left, 9)))
            if left < width / 2
            else None
        )
        if steps and steps.height < 0.8 * style.height:
            height = max(answer.height, steps.height + 4)
            yield Picture(answer.body + steps.at(left, 4), width, height + GAP / 2)
        else:
            yield answer._replace(height=answer.height + GAP / 4)
            yield from _lines(entry.board.notes, width, 9)
            yield _space(GAP / 2)


def _space(height: float) -> Picture:
    return Picture("", 0, height)


def _lines(texts: Iterable[str], width: float, size: float) -> Iterator[Picture]:
    """Yield text a line at a time, so that it can run over pages. A step's number hangs."""
    for words in texts:
        label = found[0] if (found := re.match(r"\d+\. ", words)) else ""
        left, middle = 3 * size if label else 0, LEADING * size / 2
        opening = (
            text(left - size / 2, middle, label.strip(), size, text_anchor="end") if label else ""
        )
        for part in wrapped(words.removeprefix(label), (width - left) / size):
            yield Picture(opening + text(left, middle, part, size), width, LEADING * size)
            opening = ""


def _left_column(bands: Sequence[Picture]) -> Picture:
    return column(band._replace(width=0) for band in bands)


def _flowed(style: Stationery, bands: Iterable[Picture]) -> list[Picture]:
    """Fill pages with bands, under the title."""
    head = [style.heading(), _space(GAP / 2)]
    room = style.height - _left_column(head).height
    pages: list[list[Picture]] = [[]]
    used = 0.0
    for band in bands:
        if band.body and used + band.height > room and any(each.body for each in pages[-1]):
            pages, used = [*pages, []], 0
        pages[-1].append(band)
        used += band.height
    return [_left_column([*head, *page]) for page in pages]
