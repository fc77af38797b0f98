"""What the labels in a worked key mean."""

from frenicle.models.figures.figure import Listed
from frenicle.models.problem import Problem
from frenicle.reports.instructions import cell_names


def legend(problem: Problem) -> list[str]:
    """Explain the names of the cells, and list the lines whose names do not tell their cells."""
    lines, figure = [cell_names(problem)], problem.figure
    if figure.is_grid:
        lines.append("Rows are counted from the top, and columns from the left.")
    elif not figure.places:
        lines.append("Rows are counted from the top, and the cells in a row from the left.")
        return lines
    elif len(figure.rows) == 1 and not figure.names:
        ends = f"{figure.symbol(0)} to {figure.symbol(figure.cells - 1)}"
        lines = [f"In order, the cells are {ends}, and S is the {problem.sum_noun}."]
    named = [
        f"{rule.label(cells)} is {' + '.join(map(problem.figure.symbol, cells.tolist()))}"
        for rule in problem.totals
        if isinstance(rule.groups, Listed) and not rule.unnamed
        for cells in rule.groups.cells()
    ]
    if named:
        lines.append(f"In the steps, {'; '.join(named)}.")
    return lines
