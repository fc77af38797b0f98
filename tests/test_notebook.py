"""The example notebook runs, and its three methods agree."""

import json
from pathlib import Path

import pytest

NOTEBOOK = Path(__file__).parent.parent / "examples" / "blocks_study.ipynb"


def test_the_study(capsys):
    pytest.importorskip("matplotlib").use("Agg")
    names = {}
    for cell in json.loads(NOTEBOOK.read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert "The list agrees: True\nThe sample agrees: True" in capsys.readouterr().out
    assert len(names["right"].patches) == len(names["rows"]) > 1
    names["plt"].close(names["figure"])
