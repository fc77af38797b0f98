"""`frenicle.write` gives a result the file that its command does."""

import pytest
from seeds import one_in

import frenicle

NEAR_MISS, HOMEWORK = "8 1 6; 3 5 7; 9 4 2", "8 . .; . . 7; . . ."
STAR = frenicle.problem("star", 6)
CASES = {
    "puzzle magic 3 --seed 1": lambda: frenicle.puzzle(frenicle.magic(3), seed=1),
    "puzzle magic 3 --values 1..20 --difficulty easy --number 2 --steps --seed 1": lambda: (
        frenicle.puzzles(
            frenicle.magic(3, values="1..20"), 2, difficulty="easy", steps=True, seed=1
        )
    ),
    f"complete '{HOMEWORK}' --steps": lambda: frenicle.complete(HOMEWORK, steps=True),
    f"complete '{HOMEWORK}' --values positive --smallest-sum": lambda: frenicle.complete(
        HOMEWORK, values="positive", smallest_sum=True
    ),
    "complete '. . .; . 6 .; . . .'": lambda: frenicle.complete(". . .; . 6 .; . . ."),
    f"check '{NEAR_MISS}'": lambda: frenicle.check(NEAR_MISS),
    "count magic 3 --values 1..11": lambda: frenicle.count(frenicle.magic(3, values="1..11")),
    "count magic 3 --by-cell 1,1 --up-to all": lambda: frenicle.count(
        frenicle.magic(3), by_cell=(1, 1), up_to="all"
    ),
}


@pytest.mark.parametrize("line", CASES)
@one_in(3)
def test_the_file_is_the_commands(cli, tmp_path, line):
    for ending in ("txt", "json", "svg"):
        theirs, ours = tmp_path / f"command.{ending}", tmp_path / f"library.{ending}"
        cli(f"{line} -o {theirs}")
        frenicle.write(CASES[line](), ours)
        assert ours.read_bytes() == theirs.read_bytes()


def test_the_clues_of_a_figure_are_written_as_that_figure(tmp_path):
    made, path = frenicle.puzzle(STAR, difficulty="easy", seed=1), tmp_path / "a.txt"
    frenicle.write(made.clues, path)
    assert path.read_text() == f"{made}\n"
    frenicle.write([made.clues, made.clues], path)
    assert frenicle.read(path, many=True, family="star") == [made.clues] * 2


def test_a_key_explains_its_labels_and_a_figure_shows_them(tmp_path):
    path = tmp_path / "a.svg"
    frenicle.write(
        [frenicle.puzzle(frenicle.problem("cycle", 4), steps=True, seed=1)], path, title="Week 3"
    )
    wanted = ["Week 3", "the cells are r1c1 to r1c8", "side 1 is r1c1 + r1c2 + r1c3", ">r1c8<"]
    assert [words for words in wanted if words not in path.read_text()] == []


def test_what_cannot_be_written_is_refused_and_leaves_no_file(tmp_path):
    puzzles = [frenicle.puzzle(frenicle.magic(3, values=v), seed=1) for v in ("1..9", "0..8")]
    for result, name, message in [
        (puzzles, "a.txt", "one set of rules"),
        ([frenicle.check(NEAR_MISS)] * 2, "a.txt", "only one other result"),
        (frenicle.check(NEAR_MISS), "a.csv", "cannot be written as csv"),
        (frenicle.complete(". . .; . 6 .; . . ."), "a.csv", "no grid to write as csv"),
        (frenicle.count(frenicle.magic(6), engine="cells", time_limit=0), "a.txt", "was stopped"),
    ]:
        with pytest.raises(frenicle.InputError, match=message):
            frenicle.write(result, tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a\0b", "a\ud800b.txt"])
@pytest.mark.parametrize(
    "use",
    [
        lambda name: frenicle.write([[1]], name),
        lambda name: frenicle.write(frenicle.check([[1]]), name),
        lambda name: frenicle.count(frenicle.magic(3), checkpoint=name),
        frenicle.read,
        frenicle.read_problem,
    ],
)
def test_a_name_that_no_file_can_have_is_refused(use, name):
    with pytest.raises(frenicle.InputError, match="a file's name cannot hold"):
        use(name)
