from .api.checking import Check, canonical, check, classes
from .api.completing import Completion, complete, completions
from .api.constructing import construct, product
from .api.counting import BoundCount, CellCount, Count, SumCount, count
from .api.estimating import Estimate, estimate
from .api.exporting import model
from .api.files import read, write
from .api.formulas import Formula, formula
from .api.graphs import labelling
from .api.groups import Generator, Group, group
from .api.listing import solutions
from .api.problems import blocks, cp_model, magic, problem, read_problem, semimagic
from .api.puzzles import Puzzle, puzzle, puzzles
from .api.square import Square
from .api.steps import Step
from .api.validating import Validation, Verdict, validate
from .models.checking.faults import Violation
from .models.errors import FrenicleError, ImpossibleError, InputError, LimitError
from .models.problem import Problem
from .models.rules import rule
from .solver.counting.series.generating import Series
from .solver.runtime.control import Control

__all__ = [
    "BoundCount",
    "CellCount",
    "Check",
    "Completion",
    "Control",
    "Count",
    "Estimate",
    "Formula",
    "FrenicleError",
    "Generator",
    "Group",
    "ImpossibleError",
    "InputError",
    "LimitError",
    "Problem",
    "Puzzle",
    "Series",
    "Square",
    "Step",
    "SumCount",
    "Validation",
    "Verdict",
    "Violation",
    "blocks",
    "canonical",
    "check",
    "classes",
    "complete",
    "completions",
    "construct",
    "count",
    "cp_model",
    "estimate",
    "formula",
    "group",
    "labelling",
    "magic",
    "model",
    "problem",
    "product",
    "puzzle",
    "puzzles",
    "read",
    "read_problem",
    "rule",
    "semimagic",
    "solutions",
    "validate",
    "write",
]
