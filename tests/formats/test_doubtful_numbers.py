"""Cells that look like numbers are never taken for a title or a letter in silence."""

import pytest

import frenicle


@pytest.mark.parametrize("number", ["1e999", "1e-999999999", "1e+9999", "1.23457e+15"])
@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("{},,\n,,\n,,2\n", 1),
        ("2,,\n,,\n,{},\n", 3),
        ("{} . .\n. 5 .\n. . .", 1),
        ("a . .\n. {} .\n. . .", 2),
    ],
)
def test_a_number_that_is_too_long_is_refused_by_name(text, line, number):
    with pytest.raises(frenicle.InputError, match=f"line {line}: '.*' is rounded or too long"):
        frenicle.complete(text.format(number))


def test_a_mistyped_number_alone_in_its_row_is_no_title():
    with pytest.raises(frenicle.InputError, match=r"line 1: '1\.\.5' is not a number"):
        frenicle.complete("1..5,,\n,5,\n,,2\n")


def test_e_is_a_letter_where_another_cell_says_so(caplog):
    assert frenicle.complete("e . .; . 5 .; . . 1e+6").unknowns == {"e": 2}
    assert not caplog.messages
    assert frenicle.complete("a . .; . 25 .; . . 2e+1").unknowns == {"a": 30}
    assert "'2e+1' is read as a number" in caplog.text


@pytest.mark.parametrize(
    ("text", "warned"),
    [(".8 1 6\n.3 5 7", True), (".8 .1 .6\n.3 .5 .7", False), (".5 1 1.5\n2 3 4", False)],
)
def test_a_dot_that_may_be_a_blank_is_warned_of(cli, text, warned):
    ran = cli("check - --family semimagic", text)
    assert ("If the dot is a blank" in ran.err) == warned
