"""Magic labellings of graphs."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack

from frenicle.api.problems import ProblemOptions, with_clues
from frenicle.models.errors import InputError, as_flag, quoted, unknown
from frenicle.models.family_names import one_sum
from frenicle.models.figures.graph_layout import graph_plan
from frenicle.models.grid import GridLike
from frenicle.models.making import Frame, framed
from frenicle.models.problem import Problem
from frenicle.symmetry.discovery import automorphisms
from frenicle.symmetry.group import MAX_GROUP_CELLS

if TYPE_CHECKING:
    import networkx as nx

_RULES = {
    "edge-magic": "Every edge, with its two ends, has one sum.",
    "vertex-magic": "Every vertex, with the edges that meet there, has one sum.",
}


def labelling(
    graph: "nx.Graph[Any]",
    kind: str = "edge-magic",
    *,
    vertices: bool = True,
    clues: GridLike = None,
    **options: Unpack[ProblemOptions],
) -> Problem:
    """Make a problem of the `"edge-magic"` or `"vertex-magic"` labellings of a networkx graph.

    Row 1 holds the vertices and row 2 the edges, each in the graph's order. With `vertices` false
    only the edges hold values. `distinct` is up to the graph's automorphisms. The options are those
    of `problem`.

    >>> import frenicle, networkx
    >>> frenicle.count(frenicle.labelling(networkx.complete_graph(5), "edge-magic")).distinct
    4
    """
    import networkx as nx

    if not isinstance(graph, nx.Graph) or graph.is_directed() or not graph.number_of_edges():
        raise InputError(f"expected an undirected networkx graph with an edge, not {quoted(graph)}")
    if kind not in _RULES:
        raise unknown("kind of labelling", kind, _RULES)
    if kind == "edge-magic" and (
        not as_flag(vertices, "vertices") or nx.number_of_selfloops(graph)
    ):
        raise InputError("an edge-magic labelling needs values on the vertices, and no loop")
    if not as_flag(vertices, "vertices") and next(nx.isolates(graph), None) is not None:
        raise InputError("with no values on the vertices, each must have an edge")
    if len(graph) + graph.number_of_edges() > MAX_GROUP_CELLS:
        raise InputError(f"a graph has {MAX_GROUP_CELLS:,} vertices and edges at most")
    if strays := [key for key in ("block", "wrap", "step", "totals") if options.get(key)]:
        raise InputError(f"{strays[0]} does not apply to a graph")
    drawing, lines = graph_plan(graph, kind == "edge-magic", vertices, automorphisms).drawn()
    wording = _RULES[kind] if vertices else "The edges that meet at a vertex have one sum."
    frame = Frame(kind, drawing, one_sum(drawing, lines), [wording])
    shaping = options.get("values"), options.get("sum"), options.get("repeats", False)
    made = framed(frame, *shaping, options.get("rules", ()))
    title = f"{kind} graph of {len(graph)} vertices and {graph.number_of_edges()} edges"
    return with_clues(replace(made, title=title), clues)
