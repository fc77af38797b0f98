"""Completing a grid, with its steps if they are asked for, or checking it."""

import re
import shlex

from frenicle.api.checking import check_all
from frenicle.api.completing import completed, search_options
from frenicle.api.goals import Goal
from frenicle.api.posing import pose_in
from frenicle.formats.read import Source
from frenicle.models.errors import unknown
from frenicle.reports.completion_report import Completion
from frenicle.reports.step import lit_cells
from frenicle.reports.survey_report import Survey, show_survey
from frenicle.reports.telling.legend import legend
from frenicle.solver.runtime.stop import Stop
from frenicle.web.jobs.form import SHAPING, Form, Reply, blaming, command, drawable
from frenicle.web.jobs.showing import Kept, parts_of

ACTIONS = "complete", "steps", "check"


def answer(form: Form, reply: Reply) -> None:
    action = form.text("action") or "complete"
    if action not in ACTIONS:
        raise unknown("action", action, ACTIONS)
    with blaming("grid"):
        source = Source.of_text(form.fields.get("grid", ""))
    reply(command=_command(form, action))
    if action == "check":
        _check(form, source, reply)
    else:
        _complete(form, source, action == "steps", reply)


def _command(form: Form, action: str) -> str:
    """Give a plain grid as an argument. Any other text is piped, lest it be taken for a file."""
    grid, verb = form.fields["grid"], "check" if action == "check" else "complete"
    options = form.arguments("family", "size", *SHAPING)
    if action == "steps":
        options.append("--steps")
    if re.fullmatch(r"[^-\n].*[\d.];.*", grid):
        return command(verb, grid, *options)
    return f"printf %s {shlex.quote(grid)} | {command(verb, '-', *options)}"


def _check(form: Form, source: Source, reply: Reply) -> None:
    with blaming("grid"):
        found = check_all(form.setting, source, form.text("size"))
    if isinstance(found, Survey):
        show_survey(found, written := Kept("text"))
        reply(parts=[{"lines": written.text}], isGood=found.valid)
        return
    figure, *lines = parts_of(found._repr_html_())
    reply(parts=[figure | {"caption": ""}, {"text": figure["caption"]}, *lines], isGood=found.valid)


def _complete(form: Form, source: Source, steps: bool, reply: Reply) -> None:
    stop = Stop.of_call()
    with blaming("grid"):
        posed = pose_in(form.setting, source, form.text("size"), stop, False)
        drawable(posed.problem.figure)
        result = completed(posed, search_options("auto", None, None), Goal(), steps, stop)
    parts = parts_of(result._repr_html_())
    reply(parts=parts, isGood=result.status == "solved", **_steps(result))


def _steps(result: Completion) -> dict[str, object]:
    if not result.steps:
        return {}
    figure = result.problem.figure
    steps = [
        {"text": step.text, "cell": step.cell and figure.cell(*step.cell), "lit": lit_cells(step)}
        for step in result.steps
    ]
    return {"steps": steps, "legend": legend(result.problem)}
