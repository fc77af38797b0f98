"""Published counts. Each row of the table names its source."""

import csv

import pytest
from places import DATA, ROOT

import frenicle

with (DATA / "known_counts.csv").open() as file:
    ROWS = list(csv.DictReader(file))

# CP-SAT needs half a minute or far more for these, which both kernels count.
BEYOND_CPSAT = {"blocks 5x4", "blocks 5x5", "blocks 6x5", "blocks 6x6"}
LONG_FOR_CPSAT = {"blocks 5x3", "blocks 6x3", "blocks 6x4", "associative 5", "bimagic 5"}
LONG_FOR_CPSAT |= {"concentric 5", "pandiagonal 5", "ultramagic 5"}
BEYOND_TEN_MINUTES = {"ultramagic 7"}


def cases():
    for row in ROWS:
        name = f"{row['family']} {row['size']}"
        if row["effort"] not in ("quick", "slow") or name in BEYOND_TEN_MINUTES:
            continue
        slow = row["effort"] == "slow"
        engines = {
            "cells": name != "bimagic 6",
            "blocks": row["family"] == "blocks",
            "lines": row["family"] in ("magic", "semimagic", "bimagic") and int(row["size"]) >= 3,
            "sweep": row["family"] != "bimagic" and name not in ("magic 5", "semimagic 5"),
            "cpsat": not slow and name not in BEYOND_CPSAT,
        }
        for engine in filter(engines.get, engines):
            marks = []
            if slow:
                marks = [pytest.mark.slow]
            elif engine == "cpsat" and name in LONG_FOR_CPSAT:
                marks = [pytest.mark.thorough]
            yield pytest.param(row, engine, id=f"{name} {engine}", marks=marks)


@pytest.mark.parametrize(("row", "engine"), list(cases()))
def test_published_count(row, engine):
    for size in {row["size"], "x".join(row["size"].split("x")[::-1])}:
        found = frenicle.count(frenicle.problem(row["family"], size), engine=engine)
        assert (found.raw, found.distinct) == (int(row["raw"]), int(row["distinct"]))


def test_order_five():
    found = frenicle.count(frenicle.magic(5), up_to="all")
    assert (found.engine, found.distinct, found.classes) == ("lines", 275_305_224, 68_826_306)


@pytest.mark.parametrize(
    ("family", "size", "order"),
    [
        ("magic", 4, 32),
        ("magic", 5, 32),
        ("magic", 6, 192),
        ("magic", 9, 1536),
        ("pandiagonal", 4, 384),
        ("pandiagonal", 5, 28_800),
        ("associative", 5, 128),
        ("blocks", 4, 128),
        ("blocks", 5, 288),
        ("blocks", 6, 10_368),
    ],
)
def test_group_order(family, size, order):
    found = frenicle.group(frenicle.problem(family, size))
    assert (found.order, found.complement) == (order, True)


def test_the_results_page_s_data_agree_with_each_other_and_with_a_fresh_count():
    data = ROOT / "docs" / "data"
    by_size = {}
    for row in csv.DictReader((data / "blocks-by-sum.csv").read_text().splitlines()):
        by_size.setdefault(row["size"], []).append((int(row["sum"]), int(row["raw"])))
    terms = [int(line.split()[1]) for line in (data / "b263542.txt").read_text().splitlines()[1:]]
    published = [int(row["raw"]) for row in ROWS if row["family"] == "blocks"]
    assert terms == published + [sum(raw for _, raw in rows) for rows in by_size.values()]
    squares = [int(line.split()[1]) for line in (data / "b355256.txt").read_text().splitlines()[2:]]
    assert [8 * count for count in squares] == [terms[n * (n - 1) // 2 - 1] for n in range(2, 11)]
    fresh = frenicle.count(frenicle.blocks(7)).by_sum
    assert [(part.sum, part.raw) for part in fresh] == by_size["7x7"]
