"""The lines kernel: magic and semi-magic squares, built from whole lines.

A series is a set of n values with the line sum, as a bit mask. Up to the order of its rows and
columns, a semi-magic square is n disjoint series (the rows), and n more (the columns) that each
meet every row once. The search is in three stages.

1. Choose rows depth first, by their lowest bits, and carry along the series that meet every
   chosen row once: the transversals.
2. Cover the values by transversals, one through each value of the first row. Once n − 1 are
   disjoint, the rest of the values make the last. This goes breadth first, a vector at a time.
3. The transversals that also meet every column are the possible diagonals. Each matches columns
   to rows, so it is a permutation. The lines can be ordered to put two of them on the diagonals
   exactly when one is the other composed with an involution that has n mod 2 fixed points.

Each {rows, columns}, with each such {diagonal, diagonal}, is one orbit of squares. Transposition
is removed by making the column through the lowest bit, the head, a later series than the first
row. Where that bit is the middle value, each series is followed by its complement, and only the
earlier of the two is a first row. Its squares have twins, unless their head is that complement.

Every level of stages 1 and 2 has a gate, (wait, period), which skips `wait` nodes and then passes
every period-th. That splits a search into pieces, or samples it.
"""

import numpy as np

from frenicle.models.numbers import Array
from frenicle.solver.runtime.compiling import helper, kernel
from frenicle.solver.runtime.native import (
    PAD,
    call,
    fill,
    keep_meeting,
    keep_meeting_once,
    keep_missing,
    lanes,
    lowest,
    peek,
    popcount,
    raised,
    scratch,
)

MAX_ORDER = 6
BUFFER = 512
CODES = 64
"""`row_of` has the row of each bit, and from this place on the code of each bit's value."""

# The rows of `book`, which has a column for each level. A list runs from one row to the next.
FREE, FREE_END, CROSS, CROSS_END, HEADS, HEADS_END, ROW, USED = range(8)
THROUGH, THROUGH_END, GROUP, GROUP_END, COVERS, COVERS_END, NEXT, NOTES = range(8, 16)
# The columns of the row NOTES.
FOUND, HELD, ROOM, COMPLEMENT, VISIT, FLUSH, HEAD, WAITING, DIAGONALS, DIAGONALS_END = range(10)


@helper
def _missing(words: Array, start: int, end: int, mask: int, to: int) -> int:
    while start < end:
        to = keep_missing(words, start, end, (mask,), to)
        start += lanes(words)
    return to


@helper
def _meeting_once(words: Array, start: int, end: int, mask: int, to: int) -> int:
    while start < end:
        to = keep_meeting_once(words, start, end, (mask,), to)
        start += lanes(words)
    return to


@helper
def _filed(book: Array) -> None:
    book[NOTES, HELD] += 1
    if book[NOTES, HELD] == book[NOTES, ROOM]:
        book[NOTES, ROOM] = call(book[NOTES, FLUSH], book[NOTES, HELD])
        book[NOTES, HELD] = 0


@helper
def _has_twin(book: Array, head: int) -> int:
    complement = book[NOTES, COMPLEMENT]
    return int((complement != 0) & (complement != head))


@helper
def _code(n: int, diagonal: int, columns: Array, cover: int, row_of: Array) -> int:
    code = 0
    for j in range(n - 1):
        code = code * n + peek(row_of, lowest(diagonal & peek(columns, 8 * cover + j)))
    return code


@helper
def _report(
    n: int, book: Array, columns: Array, row_of: Array, main: int, anti: int, out: Array
) -> None:
    """Put the lines in the order that has these diagonals, or with none as they come."""
    across = down = 0x543210  # four bits for each position
    if main:
        across = down = place = column_of = 0
        for j in range(n):
            column_of |= j << 4 * peek(row_of, lowest(main & peek(columns, j)))
        for j in range(n):  # without a branch, since none could be foreseen
            row = peek(row_of, lowest(main & peek(columns, j)))
            other = peek(row_of, lowest(anti & peek(columns, j)))
            partner = column_of >> 4 * other & 7
            near, is_first = n // 2 if partner == j else place, -int(partner >= j)
            across |= (j << 4 * near | partner << 4 * (n - 1 - near)) & is_first
            down |= (row << 4 * near | other << 4 * (n - 1 - near)) & is_first
            place += partner > j
    square, ordered = out[book[NOTES, HELD]], scratch(MAX_ORDER)
    for j in range(n):
        ordered[j] = peek(columns, across >> 4 * j & 7)
    for i in range(n):
        values = book[ROW, down >> 4 * i & 7]
        for j in range(n):
            square[n * i + j] = peek(row_of, CODES + lowest(values & ordered[j]))
    square[n * n] = _has_twin(book, columns[0])
    _filed(book)


@helper
def _report_pairs(
    n: int, size: int, words: Array, links: Array, book: Array, first: int, columns: Array,
    row_of: Array, fits: Array, out: Array,
) -> None:  # fmt: skip
    """Report each pair that fits among the diagonals of one cover, which start at `first`."""
    cover, end = peek(links, first), first + 2
    while end < book[NOTES, DIAGONALS_END] and peek(links, end) == cover:
        end += 1
    if end == first + 2:  # the commonest case, and the caller has seen that they fit
        _report(n, book, columns[cover], row_of, words[first], words[first + 1], out)
        return
    for at in range(first, end - 1):
        entry = 2 * size * _code(n, peek(words, at), columns, cover, row_of)
        for other in range(at + 1, end):
            partner, shared = 2 * size * _code(n, peek(words, other), columns, cover, row_of), 0
            for k in range(size):
                shared |= peek(fits, entry + size + k) & peek(fits, partner + k)
            if shared:
                _report(n, book, columns[cover], row_of, words[at], words[other], out)


@helper
def _pair_diagonals(
    n: int, words: Array, links: Array, book: Array, columns: Array, row_of: Array, fits: Array,
    out: Array,
) -> None:  # fmt: skip
    """Count the pairs that fit among the waiting diagonals, each linked to its cover."""
    size = 12 if n == 6 else 2 if n == 5 else 1
    start, end, visit = book[NOTES, DIAGONALS], book[NOTES, DIAGONALS_END], book[NOTES, VISIT]
    seen, previous, found, first, reported = scratch(12), -1, 0, start, -1
    for at in range(start, end):
        cover = peek(links, at)
        entry = 2 * size * _code(n, peek(words, at), columns, cover, row_of)
        same, pairs = -int(cover == previous), 0
        for k in range(size):
            earlier = seen[k] & same
            pairs += popcount(earlier & peek(fits, entry + size + k))
            seen[k] = earlier | peek(fits, entry + k)
        found += pairs * peek(columns, 8 * cover + 7)
        previous = cover
        if visit:
            first = first if same else at
            if pairs and cover != reported:
                reported = cover
                _report_pairs(n, size, words, links, book, first, columns, row_of, fits, out)
    book[NOTES, FOUND] += found
    book[NOTES, DIAGONALS_END], book[NOTES, WAITING] = start, 0


@helper
def _finish_covers(
    n: int, words: Array, links: Array, book: Array, gates: Array, columns: Array, row_of: Array,
    fits: Array, out: Array,
) -> None:  # fmt: skip
    """Stage 3, for each cover at the last level."""
    head, everything = book[NOTES, HEAD], book[USED, n]
    cross, cross_end = book[CROSS, n + 1], book[CROSS_END, n + 1]
    at, end, period = book[NEXT, n - 2], book[COVERS_END, n - 2], gates[2 * n - 2, 1]
    cover, to, weight = book[NOTES, WAITING], book[NOTES, DIAGONALS_END], 1 + _has_twin(book, head)
    full = book[NOTES, DIAGONALS] + BUFFER
    c = scratch(MAX_ORDER)
    while at < end and cover < BUFFER and to < full:
        node, rest = at, everything ^ head
        for j in range(n - 2, 0, -1):
            c[j] = peek(words, node)
            rest ^= c[j]
            node = peek(links, node)
        c[0], c[n - 1] = head, rest
        for j in range(n):
            columns[np.uint64(cover), j] = c[j]
        columns[np.uint64(cover), 7] = weight
        at += period
        if not len(fits):
            book[NOTES, FOUND] += weight
            if book[NOTES, VISIT]:
                _report(n, book, columns[cover], row_of, 0, 0, out)
            continue
        masks = c[1], c[2], c[min(3, n - 1)], c[min(4, n - 1)], rest
        k, before = cross, to
        while k < cross_end:
            fill(links, to, cover)
            to = keep_meeting(words, k, cross_end, masks, to)
            k += lanes(words)
        to -= to == before + 1
        cover += 1
    book[NEXT, n - 2], book[NOTES, WAITING], book[NOTES, DIAGONALS_END] = at, cover, to


@helper
def _extend_covers(k: int, words: Array, links: Array, book: Array, period: int) -> None:
    """Fill level k + 1 from level k, until the one is full or the other is spent."""
    at, end, to = book[NEXT, k], book[COVERS_END, k], book[COVERS, k + 1]
    group, group_end, full = book[GROUP, k + 1], book[GROUP_END, k + 1], to + BUFFER
    while at < end and to < full:
        used = peek(words, at)
        if k > 1:
            used |= peek(words, peek(links, at))
        if k > 2:
            used |= peek(words, peek(links, peek(links, at)))
        i = group
        while True:
            fill(links, to, at)
            to = keep_missing(words, i, group_end, (used,), to)
            i += lanes(words)
            if i >= group_end:
                break
        at += period
    book[NEXT, k], book[COVERS_END, k + 1] = at, to


@helper
def _group_transversals(n: int, words: Array, book: Array, top: int) -> int:
    """List the transversals through each value of the first row but the head's, shortest first."""
    values = book[ROW, 0]
    for k in range(1, n):
        values &= values - 1
        end = _meeting_once(words, book[CROSS, n], book[CROSS_END, n], values & -values, top)
        while k > 1 and book[THROUGH_END, k - 1] - book[THROUGH, k - 1] > end - top:
            book[THROUGH, k], book[THROUGH_END, k] = book[THROUGH, k - 1], book[THROUGH_END, k - 1]
            k -= 1
        book[THROUGH, k], book[THROUGH_END, k] = top, end
        top = end
    return top + PAD


@helper
def _cover(
    n: int, words: Array, links: Array, book: Array, gates: Array, columns: Array, row_of: Array,
    fits: Array, out: Array,
) -> None:  # fmt: skip
    """Stage 2. Level k lists k-th columns, each linked to the column before it."""
    for i in range(n):
        row = book[ROW, i]
        for _ in range(n):
            row_of[np.uint64(lowest(row))] = i
            row &= row - 1
    cross, cross_end = book[CROSS, n], book[CROSS_END, n]
    top = _group_transversals(n, words, book, cross_end + PAD)
    for k in range(1, n - 1):
        size = book[THROUGH_END, k] - book[THROUGH, k] + PAD
        book[GROUP, k], book[COVERS, k] = top, top + size * (k > 1)
        top += 2 * size + BUFFER
    book[CROSS, n + 1] = top
    book[NOTES, DIAGONALS] = book[NOTES, DIAGONALS_END] = top + cross_end - cross + PAD
    heads = book[HEADS, n] + gates[n, 0]
    while heads < book[HEADS_END, n]:
        book[NOTES, HEAD] = head = peek(words, heads)
        heads += gates[n, 1]
        for k in range(1, n - 1):
            through, through_end = book[THROUGH, k], book[THROUGH_END, k]
            book[GROUP_END, k] = _missing(words, through, through_end, head, book[GROUP, k])
        if len(fits):
            book[CROSS_END, n + 1] = _meeting_once(words, cross, cross_end, head, top)
        book[COVERS_END, 1], book[NEXT, 1] = book[GROUP_END, 1], book[COVERS, 1] + gates[n + 1, 0]
        k = 1
        while k:
            if book[NEXT, k] >= book[COVERS_END, k]:
                gates[n + k, 0] = book[NEXT, k] - book[COVERS_END, k]
                k -= 1
            elif k < n - 2:
                _extend_covers(k, words, links, book, gates[n + k, 1])
                k += 1
                book[NEXT, k] = book[COVERS, k] + gates[n + k, 0]
            else:
                _finish_covers(n, words, links, book, gates, columns, row_of, fits, out)
                if book[NEXT, k] < book[COVERS_END, k]:
                    _pair_diagonals(n, words, links, book, columns, row_of, fits, out)
    gates[n, 0] = heads - book[HEADS_END, n]
    _pair_diagonals(n, words, links, book, columns, row_of, fits, out)


@helper
def _add_row(n: int, words: Array, book: Array, k: int, at: int, spare: int) -> bool:
    """Take words[at] as row k, and make the lists of level k + 1. False if they fall short."""
    book[ROW, k] = row = peek(words, at)
    book[USED, k + 1] = book[USED, k] | row
    if k == n - 1 and not spare:
        for column in range(CROSS, HEADS_END + 1):
            book[column, n] = book[column, k]
        return True
    book[HEADS, k + 1] = to = book[CROSS_END, k] + PAD
    to = _meeting_once(words, book[HEADS, k], book[HEADS_END, k], row, to)
    if to == book[HEADS, k + 1]:
        return False
    book[HEADS_END, k + 1] = book[FREE, k + 1] = to
    to = _missing(words, at + 1, book[FREE_END, k], row, to)
    if to - book[FREE, k + 1] < n - 1 - k:
        return False
    book[FREE_END, k + 1] = book[CROSS, k + 1] = to
    book[CROSS_END, k + 1] = _meeting_once(words, book[CROSS, k], book[CROSS_END, k], row, to)
    return True


@kernel
def search(
    order: tuple[int, ...],
    series: Array,
    codes: Array,
    jobs: Array,
    spare: int,
    gates: Array,
    fits: Array,
    visit: bool,
    flag: Array,
    out: Array,
    flush: int,
) -> None:
    """Search below some first rows. `order` is n zeros, so that n is known when compiling.

    A job is (start and end of the series of one sum, index of the first row, key, complement).
    The complement is that of the first row, or 0 if there are no twins. With `visit` the reports
    are (each cell's code..., twin), and otherwise (key, 0, orbits) for each job.
    """
    n, longest = len(order), 0
    for job in range(len(jobs)):
        longest = max(longest, jobs[job, 1] - jobs[job, 0])
    # One array holds every list, each above the last. `links` is in step with it.
    words = np.empty((5 * n + 4) * (longest + BUFFER + 2 * PAD), dtype=series.dtype)
    links = np.empty_like(words)
    book = np.zeros((NOTES + 1, 16), dtype=np.int64)
    columns = np.zeros((BUFFER, 8), dtype=np.int64)
    row_of = np.zeros(2 * CODES, dtype=np.int64)
    for bit in range(len(codes)):
        row_of[CODES + bit] = codes[bit]
    book[NOTES, ROOM], book[NOTES, VISIT], book[NOTES, FLUSH] = 1, visit, flush
    for job in range(len(jobs)):
        start, size, first = jobs[job, 0], jobs[job, 1] - jobs[job, 0], jobs[job, 2] - jobs[job, 0]
        if job == 0 or start != jobs[job - 1, 0]:
            for k in range(size):
                words[k] = series[start + k]
        bit, end = peek(words, first) & -peek(words, first), first
        while end < size and words[end] & bit:
            end += 1
        book[HEADS, 0], book[HEADS_END, 0] = first + 1, end
        book[FREE_END, 0] = book[CROSS_END, 0] = size
        book[NOTES, FOUND], book[NOTES, COMPLEMENT] = 0, jobs[job, 4]
        k = int(_add_row(n, words, book, 0, first, spare))
        while k and not raised(flag):
            at = book[FREE, k]
            row = peek(words, at)
            if at == book[FREE_END, k] or popcount(~book[USED, k] & (row & -row) - 1) > spare:
                k -= 1
                continue
            book[FREE, k] += 1
            gates[k, 0] -= 1
            if gates[k, 0] < 0:
                gates[k, 0] += gates[k, 1]
                if _add_row(n, words, book, k, at, spare):
                    if k < n - 1:
                        k += 1
                    else:
                        _cover(n, words, links, book, gates, columns, row_of, fits, out)
        if book[NOTES, FOUND] and not visit:
            report = out[book[NOTES, HELD]]
            report[0], report[1], report[2] = jobs[job, 3], 0, book[NOTES, FOUND]
            _filed(book)
    call(flush, book[NOTES, HELD])
