"""frenicle check"""

from collections import Counter
from typing import Any

import click

from frenicle.api.checking import checked, claim, lenient_problem
from frenicle.api.grids import filled, stacked
from frenicle.api.setting import Setting
from frenicle.api.showing.check import SHOWN, show_check, violation_data, violation_lines
from frenicle.api.stated import asked
from frenicle.cli import exits, options, output, problems
from frenicle.formats.kinds import PICTURES, REPORTS, check_drawing
from frenicle.models.checking.faults import Violation, violations
from frenicle.models.errors import InputError
from frenicle.models.grid import Grid
from frenicle.models.remarks import log
from frenicle.symmetry.dudeney import PATTERNS
from frenicle.symmetry.survey import Survey

MAX_EXPLAINED = 1000


@click.command()
@click.argument("file")
@options.size
@options.family
@options.problem_file
@options.target
@click.option("--values", metavar="V", help="Such as 1..9 or primes [any distinct numbers].")
@options.repeats
@options.block
@options.wrap
@options.step
@options.rules
@click.option("--draw", metavar="WHAT", help="In a picture: the path from 1 to n², or the stages.")
@output.options((*REPORTS, *PICTURES))
def command(file: str, draw: str | None, out: output.Output, **rest: Any) -> int:
    """Say what the square in FILE is, and what is wrong with it ("-" is standard input).

    Many squares are also grouped into classes, which finds duplicates. The exit code is 1 if any
    square is not of the family. FILE may be the square itself, in quotes.

    \b
    Examples:
      frenicle check square.txt
      echo 637/594/182 | frenicle check - --family blocks
      frenicle check square.csv --output broken-lines.png
    """
    check_drawing(draw, out.format)
    question = asked(problems.setting(rest), problems.source(file), rest["shape"], many=True)
    setting, grids = question.setting, question.grids
    for note in question.notes:
        log.info("%s", note)
    if len(grids) == 1:
        found = checked(lenient_problem(setting, filled(grids[0])), grids[0].numbers)
        show_check(found, out, draw=draw)
        valid = found.valid
    elif draw:
        raise InputError(f"the {draw} can be drawn for one square, not for {len(grids):,}")
    else:
        valid = _many(grids, setting, out)
    return exits.ANSWERED if valid else exits.IMPOSSIBLE


def _many(grids: list[Grid], setting: Setting, out: output.Output) -> bool:
    survey, posed = Survey(), {}
    for first, indexes, stack in stacked(grids):
        try:
            problem = posed[first.shape] = lenient_problem(setting, first)
        except InputError as error:
            raise InputError(f"square {indexes[0] + 1}: {error}" if indexes[0] else error) from None
        survey.add(problem, indexes, stack)
    invalid, classes = survey.invalid, [vars(found) for found in survey.classes]
    failures = {
        number: violations(posed[grids[number - 1].shape], grids[number - 1].numbers)
        for number in invalid[: MAX_EXPLAINED if out.format == "json" else SHOWN]
    }
    groups = Counter(found.dudeney for found in survey.classes)
    data = {
        "valid": not invalid,
        "family": problem.family,
        "squares": len(grids),
        "distinct": len(classes),
        "invalid": invalid,
        "properties": dict(survey.properties),
        "dudeney": {name: groups[name] for name in PATTERNS if groups[name]},
        "classes": classes,
        "violations": [
            {"square": number} | violation_data(fault)
            for number, faults in failures.items()
            for fault in faults
        ],
    }
    lines = _summary(data, failures, claim(problem))
    if out.format in PICTURES:
        from frenicle.pictures import marks, sheets

        shown = (marks.Board(c["canonical"], _members(c, 3)) for c in classes)
        with out.opened() as file:
            sheets.gallery(file, out.format, lines[0], shown)
    else:
        out.report(text="\n".join(lines), data=data)
    return not invalid


def _members(found: dict[str, Any], most: int) -> str:
    numbers = found["squares"]
    more = f" and {len(numbers) - most:,} more" if len(numbers) > most else ""
    noun = "squares" if len(numbers) > 1 else "square"
    return f"{noun} {', '.join(map(str, numbers[:most]))}{more}"


def _summary(
    data: dict[str, Any], failures: dict[int, tuple[Violation, ...]], kind: str
) -> list[str]:
    def listed(lines: list[str], count: int) -> list[str]:
        more = [f"and {count - SHOWN:,} more"] if count > SHOWN else []
        return [f"  {line}" for line in lines + more]

    bad, distinct = len(data["invalid"]), data["distinct"]
    verdict = (
        f"{bad:,} not {kind}" if bad else f"{'each' if kind.startswith('a ') else 'all'} {kind}"
    )
    noun = "classes" if distinct > 1 else "class"
    lines = [f"{data['squares']:,} squares in {distinct:,} {noun}, {verdict}"]
    lines += listed(
        [f"square {n}: {'; '.join(violation_lines(faults, 2))}" for n, faults in failures.items()],
        bad,
    )
    twins = [found for found in data["classes"] if len(found["squares"]) > 1]
    lines.append("duplicates under rotation and reflection:" + ("" if twins else " none"))
    lines += listed([_members(found, SHOWN) for found in twins[:SHOWN]], len(twins))
    for label, key in [("properties", "properties"), ("classes by Dudeney group", "dudeney")]:
        if data[key]:
            lines.append(f"{label}: {', '.join(f'{k} {n:,}' for k, n in data[key].items())}")
    return lines
