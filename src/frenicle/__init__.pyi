from .api.checking import canonical, check, classes
from .api.completing import complete, completions
from .api.constructing import construct, product
from .api.counting import count
from .api.estimating import estimate
from .api.exporting import model
from .api.files import read, write
from .api.formulas import formula
from .api.graphs import labelling
from .api.groups import group
from .api.problems import blocks, cp_model, magic, problem, read_problem, semimagic
from .api.puzzle_making import puzzle, puzzles
from .api.sheets import sheet
from .api.sizes import count_by_size
from .api.streaming import batches, sample, solutions
from .api.validating import validate
from .models.checking.faults import Violation
from .models.errors import FrenicleError, ImpossibleError, InputError, LimitError
from .models.problem import Problem
from .models.rules import rule
from .reports.check_report import Check
from .reports.completion_report import Completion
from .reports.count_report import BoundCount, CellCount, Count, SumCount, ValueCount
from .reports.estimate_report import Estimate
from .reports.formula_report import Formula
from .reports.puzzle_report import Puzzle
from .reports.recurrence_report import RowFormula
from .reports.sheet_report import Sheet
from .reports.square import Square
from .reports.step import Step
from .reports.symmetry_report import Generator, Group
from .reports.validation_report import Validation, Verdict
from .solver.counting.series.generating import Series
from .solver.counting.strips.recurrence import Recurrence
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
    "Recurrence",
    "RowFormula",
    "Series",
    "Sheet",
    "Square",
    "Step",
    "SumCount",
    "Validation",
    "ValueCount",
    "Verdict",
    "Violation",
    "batches",
    "blocks",
    "canonical",
    "check",
    "classes",
    "complete",
    "completions",
    "construct",
    "count",
    "count_by_size",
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
    "sample",
    "semimagic",
    "sheet",
    "solutions",
    "validate",
    "write",
]
