"""The command `frenicle model`."""

from typing import Any

import click

from frenicle.api.exporting import model
from frenicle.cli import describing, emitting, exits
from frenicle.formats.kinds import MODELS


@click.command("model")
@describing.arguments
@emitting.options(MODELS)
def command(out: emitting.CommandOutput, **given: Any) -> int:
    """Write the problem for another solver: in MiniZinc, or as CP-SAT's proto.

    The proto is in protobuf's text format, or binary in a file that ends in .pb.

    \b
    Examples:
      frenicle model star 7 --output star.mzn
      frenicle model examples/sujiko.toml --format proto
    """
    text = model(describing.described(**given), "proto" if out.format == "pb" else out.format)
    with out.opened() as file:
        file.write(_binary(text) if out.format == "pb" else text.encode())
    return exits.ANSWERED


def _binary(proto: str) -> bytes:
    from google.protobuf import text_format
    from ortools.sat import cp_model_pb2

    return bytes(text_format.Parse(proto, cp_model_pb2.CpModelProto()).SerializeToString())
