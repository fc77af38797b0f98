"""`validate --command` on real programs, and the same limits for `--function`."""

import csv
import shlex
import shutil
import subprocess
import sys
import time

import psutil
import pytest
from seeds import one_in

import frenicle

SIAMESE = """
#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    int n = atoi(words[1]);
    for (int r = 0; r < n; r++, puts(""))
        for (int c = 0; c < n; c++)
            printf("%4d", n * ((r + c + 1 + n / 2) % n) + (r + 2 * c + 1) % n + 1);
}
"""


@pytest.fixture
def program(tmp_path):
    """A Python program that runs `body`, and then prints the right square."""

    def write(body):
        squares = {n: str(frenicle.construct(n)) for n in range(3, 13)}
        path = tmp_path / "my square.py"
        opening = f"import os, subprocess, sys, time\nn = int(sys.argv[1])\nsquares = {squares}\n"
        path.write_text(f"{opening}{body}\nprint(squares[n])\n")
        return shlex.join([sys.executable, "-S", str(path), "{n}"])

    return write


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
def test_a_right_program_in_c(cli, tmp_path):
    subprocess.run(["cc", "-xc", "-", "-o", tmp_path / "a.out"], input=SIAMESE.encode(), check=True)
    ran = cli(f"validate --command '{tmp_path}/a.out {{n}}' --orders 3..15:2")
    assert ran.code == 0 and "magic at orders 3..15:2" in ran.out


def test_one_that_fails_only_at_order_10(cli, program):
    command = program("squares[10] = squares[10].replace('100', '  0')")
    found = cli(f"validate --command {shlex.quote(command)} --orders 8..12 --format json")
    assert found.code == 1
    assert [r["order"] for r in found.json["results"] if not r["valid"]] == [10]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("time.sleep(600)", "it took longer than the limit of 3 s"),
        ("while True: print('1 2 3 ' * 1000)", "it printed more than the limit"),
        ("while True: print('oh' * 1000, file=sys.stderr)", "bytes to standard error"),
        ("os.abort()", "it was ended by signal 6"),
        ("1 / 0", "it exited with status 1: ZeroDivisionError"),
        ("sys.exit()", "it printed nothing"),
        ("squares[4] = 'no idea'", "what it printed is no square"),
        ("squares[4] = squares[3]", "it printed a 3×3 grid"),
    ],
)
def test_a_fault_fails_its_order_and_the_rest_go_on(program, fault, cause):
    limit = 3 if "sleep" in fault else 60
    found = frenicle.validate(
        command=program(f"if n == 4:\n    {fault}"), orders="3..5", order_limit=limit
    )
    assert [result.valid for result in found.results] == [True, False, True]
    assert cause in found.results[1].error


@pytest.mark.parametrize("ending", ["", "time.sleep(600)"])
def test_no_child_is_left_behind(program, tmp_path, ending):
    pids = tmp_path / "pids"
    body = (
        "children = [subprocess.Popen(['sleep', '600'], start_new_session=s) for s in (0, 1)]\n"
        f"open({str(pids)!r}, 'w').write(' '.join(str(child.pid) for child in children))\n{ending}"
    )
    assert frenicle.validate(command=program(body), orders=3, order_limit=3).valid == (not ending)
    left = [
        psutil.Process(pid) for pid in map(int, pids.read_text().split()) if psutil.pid_exists(pid)
    ]
    _, alive = psutil.wait_procs(left, 2)
    assert [process for process in alive if process.status() != psutil.STATUS_ZOMBIE] == []


def test_the_order_is_typed_too_and_no_shell_is_used(program, tmp_path):
    command = program("assert int(input()) == n and sys.argv[2:] == ['$HOME', '*']")
    assert frenicle.validate(command=f"{command} $HOME *", orders=3)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("no-such-program {n}", "no such program"),
        ("", "empty"),
        ("a 'b", "no closing"),
        ("cat | cat", "no shell"),
    ],
)
def test_a_command_that_cannot_run(command, message):
    with pytest.raises(frenicle.InputError, match=message):
        frenicle.validate(command=command)


def test_a_function_has_the_same_limit():
    def stubborn(n):
        while n == 4:
            time.sleep(0.01)
        return frenicle.construct(n)

    found = frenicle.validate(stubborn, orders="3..5", order_limit=1)
    assert [result.error for result in found.results] == [
        None,
        "it took longer than the limit of 1 s",
        None,
    ]


def test_a_function_that_makes_figures():
    found = frenicle.validate(lambda n: [[1], [6, 5], [2, 4, 3]], family="triangle", orders=[3, 4])
    assert [(r.order, r.error) for r in found.results] == [
        (3, None),
        (4, "it returned a triangle 3"),
    ]


@pytest.mark.parametrize(
    "body", ["print('Enter the order n: ', end='')", "squares[n] = '\\n'.join(squares[n].split())"]
)
def test_a_prompt_or_one_number_a_line(program, body):
    assert frenicle.validate(command=program(body), orders=[3, 4])


def test_a_module_that_never_loads(cli, tmp_path):
    (tmp_path / "top.py").write_text("while True: pass")
    ran = cli(f"validate --function {tmp_path}/top.py:f --order-limit 0.3")
    assert ran.code == 3 and "was loading" in ran.err


ASK = "input({!r})".format


@pytest.mark.parametrize(
    "body",
    [
        ASK("Enter size "),
        ASK("Enter size"),
        ASK("Size of square (e.g. 3, 5, 7) "),
        ASK("Magic squares, version 2\n\nOrder [3-15] - "),
        ASK("An odd number from 3 to 15 "),
        ASK("Choose from\n3 5 7\n"),
        ASK(">>> "),
        "input(); print(squares[n]); input('Press Enter to exit'); sys.exit()",
        "input('n? '); print(squares[n], end=' '); input('Press Enter'); sys.exit()",
        "squares[n] += '\\nNone'",
        "squares[n] = squares[n].replace('\\n', '\\nNone\\n')",
        "squares[n] = '\\x1b[2J\\x1b[H\\x1b[1;32m' + squares[n].replace(' ', '\\x1b[0m ')",
        "assert [int(line) for line in sys.stdin] == [n]",
    ],
)
@one_in(3)
def test_talk_neither_fails_a_right_program_nor_saves_a_wrong_one(program, body):
    wrong = (
        "squares[4] = squares[4].replace('16', '61')\n"
        "squares[6] += '\\n1 2 3 4 5 6'\n"
        "squares[7] = '0 ' + squares[7]\n"
        "squares[8] += '\\nAnd again\\n' + squares[8]\n"
        "squares[9] = squares[9].replace('81', 'None')\n"
    )
    found = frenicle.validate(command=program(wrong + body), orders="3..9")
    assert [result.order for result in found.results if result.valid] == [3, 5]


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("print('Odd orders only'); sys.exit(1)", "it exited with status 1: Odd orders only"),
        ("sys.exit('No\\a 3\\n\\tat Main.main')", "it exited with status 1: No\\x07 3"),
        ("print('Odd orders only'); sys.exit()", "what it printed is no square: Odd orders only"),
        ("print(squares[n]); sys.exit('oh')", "after its square, it exited with status 1: oh"),
    ],
)
def test_a_failure_shows_the_reason_that_was_printed(program, body, error):
    assert frenicle.validate(command=program(body), orders=4).results[0].error == error


def test_a_row_too_many_does_not_pass_for_part_of_a_prompt(program):
    found = frenicle.validate(command=program("input('Size '); print('1 1 1')"), orders=3)
    assert found.results[0].error == "it printed a 4×3 grid"


def test_a_prompt_before_a_rectangle(program):
    command = program("input('Rows '); squares[2] = '1 7 6 4\\n8 2 3 5'")
    assert frenicle.validate(command=command, problem=frenicle.problem("semimagic", "2x4"))


def test_a_second_function_is_refused(cli):
    ran = cli("validate --function a:b --function c:d")
    assert ran.code == 2 and "--function is given 2 times" in ran.err


def test_each_of_several_programs_gets_a_mark(cli):
    python = f"{shlex.quote(sys.executable)} -S -c"
    good, sly = f"{python} \"print('816/357/492')\"", f"{python} \"raise SystemExit('=1+1')\""
    commands = " ".join(f"--command {shlex.quote(each)}" for each in (good, sly, "=SUM(1)"))
    ran = cli(f"validate {commands} --orders 3,4 --format csv")
    head, *rows = csv.reader(ran.out.splitlines())
    assert ran.code == 1 and head == ["subject", "passed", "tried", "order 3", "order 4"]
    assert rows[0][:4] == [good, "1", "2", "pass"] and rows[0][4].startswith("fail: ")
    assert rows[1][1] == "0" and "=1+1" in rows[1][3] and rows[2][0] == "'=SUM(1)"
    assert not any(entry[0] in "=+-@" for row in rows for entry in row)
    assert f"{good}: 1 of 1\n" in cli(f"validate {commands} --orders 3").out
    found = frenicle.validate(commands=[good, sly], orders=3)
    assert [result.valid for result in found.results] == [True, False]


def test_a_process_that_cannot_be_looked_into_does_no_harm(program, monkeypatch):
    def refuse(process):
        raise SystemError

    monkeypatch.setattr(psutil.Process, "environ", refuse)
    assert frenicle.validate(command=program(""), orders=3)
