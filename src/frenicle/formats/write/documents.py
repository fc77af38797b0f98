"""Writing sections in any format that is not a picture."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from frenicle.formats.write import styles
from frenicle.formats.write.controls import printable
from frenicle.formats.write.count_tables import escaped
from frenicle.formats.write.sections import Item, Section


def write(file: BinaryIO, sections: Sequence[Section], format: str) -> None:
    if format == "xlsx":
        from frenicle.formats.write import workbook

        workbook.write_sections(file, sections)
    else:
        parts = {"markdown": _markdown, "latex": _latex}.get(format, _commented)(sections, format)
        file.write(printable("\n".join(filter(None, parts))).encode())


def _grid(item: Item, format: str) -> str:
    return b"".join(styles.grid_chunks(item.grid, format)).decode()


def _commented(sections: Sequence[Section], format: str) -> Iterator[str]:
    """Text and CSV hold their words in comments, so that they can be read back as grids."""

    def comments(lines: Sequence[str]) -> str:
        rows = [[" ".join(["#", *line.split()])] for line in lines if line]
        if format != "csv":
            return "".join(f"{line}\n" for (line,) in rows)
        csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
        return text.getvalue()

    for section in sections:
        yield comments(section.opening)
        for item in section.items:
            yield comments([item.title]) + _grid(item, format) + comments(item.notes)


def _markdown(sections: Sequence[Section], format: str) -> Iterator[str]:
    def paragraphs(lines: Sequence[str]) -> Iterator[str]:
        return (escaped(line, format) + "\n" for line in lines)

    for section in sections:
        if len(sections) > 1:
            yield f"## {section.title}\n"
        yield from paragraphs(section.opening)
        for item in section.items:
            if item.title:
                yield f"### {escaped(item.title, format)}\n"
            yield _grid(item, format)
            yield from paragraphs(item.notes)


def _latex(sections: Sequence[Section], format: str) -> Iterator[str]:
    """Yield the parts of a document's body, which needs no package."""

    def paragraphs(lines: Sequence[str]) -> Iterator[str]:
        return (f"\\noindent {escaped(line, format)}\n" for line in lines)

    for index, section in enumerate(sections):
        if len(sections) > 1:
            new_page = "\\newpage\n" if index else ""
            yield f"{new_page}\\section*{{{section.title}}}\n"
        yield from paragraphs(section.opening)
        for item in section.items:
            title = (
                f"\\textbf{{{escaped(item.title, format)}}}\\par\\nopagebreak\\smallskip\\noindent"
            )
            roomy = "\\renewcommand{\\arraystretch}{1.8}%\n"
            rows = re.sub(r"(?m)(?:^|(?<=&)) +(?=&|\\\\)", r" \\phantom{00} ", _grid(item, format))
            table = f"{{{roomy}{rows if item.grid.figure.is_grid else _grid(item, format)}}}"
            yield f"\\bigskip\\noindent{title if item.title else ''}{table}\\medskip\n"
            yield from paragraphs(item.notes)
