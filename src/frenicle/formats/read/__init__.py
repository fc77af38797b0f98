"""Reading grids from files and text. Every failure is an InputError that names its place.

1. `sources` takes off any `wrapping`, and picks the recogniser of the format. That yields tables of
   cell texts (`text_table`).
2. `cell_texts` says what each text means, by the grammar in `models.numbers`.
3. `blocks` parts each table at its gaps and captions, and `orders` obeys lines that give a size.
4. `abreast` parts squares that stand side by side. `margins` and `labels` set aside what surrounds
   a grid.
5. `cutting` takes what is left as one grid or as several. `table_grids` runs these steps.

`figure_rows` and `letters` take the place of the last three, for other figures and for unknowns.
`prose` finds what the words round a grid say of its sum.

A 0 is read as a number. Whether it means a blank depends on the values: see
`api.given_grids.blanked`.
"""

from frenicle.formats.read.sources import (
    Expected,
    Source,
    parse_grid,
    parse_grids,
    read_grid,
    read_grids,
)

__all__ = ["Expected", "Source", "parse_grid", "parse_grids", "read_grid", "read_grids"]
