"""Each kind of file that people bring gives its grids, a stated choice, or one clear refusal."""

import json
from fractions import Fraction as F

import pytest

import frenicle
from frenicle import InputError
from frenicle.formats.read import parse_grids

A = [[8, 1, 6], [3, 5, 7], [4, 9, 2]]
B = [[2, 7, 6], [9, 5, 1], [4, 3, 8]]
FOUR = [[16, 3, 2, 13], [5, 10, 11, 8], [9, 6, 7, 12], [4, 15, 14, 1]]
PUZZLE = [[None, 1, 6], [3, None, 7], [4, 9, None]]
MIXED = [[F(11, 2), 6], [F(-3, 2), F(3, 4)]]
LARGE = [[1_200_000, 950_000], [7, 4_000_001]]


def text(grid, gap=" "):
    return "".join(gap.join(map(str, row)) + "\n" for row in grid)


def flat(grid):
    return [value for row in grid for value in row]


def page(grid):
    rows = ("".join(f"<td>{'' if v is None else v}</td>" for v in row) for row in grid)
    return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>\n"


def read(source, size=None):
    return [grid.tolist() for grid in parse_grids(source, size)]


a, b, four = text(A), text(B), text(FOUR)

READ = {
    "order lines": [
        (f"3\n{a}4\n{four}0\n", [A, FOUR]),
        (f"3\n{a}\n4\n{four}\n-1\n", [A, FOUR]),
        (f"2\n3\n{a}4\n{four}", [A, FOUR]),
        (f"2\n\n3\n\n{a}\n4\n\n{four}", [A, FOUR]),
        (f"1\n3\n{a}", [A]),
        (f"2\n{a}{b}", [A, B]),
        (f"2\n{a}\n{b}", [A, B]),
        (f"3\n{a}\n{b}\n{a}", [A, B, A]),
        (f"3\n{four}{four}{four}", [FOUR] * 3),
        (f"2 3\n{a}{b}", [A, B]),
        (f"3 3\n{a}2 3\n1 2 3\n4 5 6\n0 0\n", [A, [[1, 2, 3], [4, 5, 6]]]),
        (f"1.\n{a}2.\n{b}", [A, B]),
        (f"3 {text([flat(A)])}", [A]),
        (f"3 15\n{a}", [A]),
        (f"3\n1\n5\n2\n1 2\n3 4\n3\n{a}", [[[5]], [[1, 2], [3, 4]], A]),
        (f"1\n5\n3\n{a}0", [[[5]], A]),
        ("2\n7 4\n5 9", [[[7, 4], [5, 9]]]),
        ("2\n2\n7 4\n5 9\n2\n1 2\n3 4\n", [[[7, 4], [5, 9]], [[1, 2], [3, 4]]]),
        (f"3\n{text([flat(A)])}4\n{text([flat(FOUR)])}", [A, FOUR]),
        (f"2\n{text([flat(A), flat(B)])}", [A, B]),
        (f"Case 1:\n3\n{a}Case 2:\n4\n{four}", [A, FOUR]),
        (f"3\n{A}\n4\n{FOUR}", [A, FOUR]),
        ("3\n816\n357\n492\n3\n276\n951\n438\n0", [A, B]),
        ("3,,\n8,1,6\n3,5,7\n4,9,2\n", [A]),
        ("3\n. 1 6\n3 . 7\n4 9 .", [PUZZLE]),
    ],
    "clue lists": [
        ("3 6\n1 2 1\n1 3 6\n2 1 3\n2 3 7\n3 1 4\n3 2 9\n", [PUZZLE]),
        ("% mine\n3 7\n\n1 2 1\n1 3 6\n2 1 3\n2 3 7\n3 1 4\n3 2 9\n1 2 1\n", [PUZZLE]),
        ("3,6\n0,1,1\n0,2,6\n1,0,3\n1,2,7\n2,0,4\n2,1,9\n", [PUZZLE]),
        ("3 1\n2 2 5", [[[None] * 3, [None, 5, None], [None] * 3]]),
        ("3 2\n2 2 5\n1 1 8", [[[8, None, None], [None, 5, None], [None] * 3]]),
        ("3 3\n1 1 8\n2 2 5\n3 3 2", [[[8, None, None], [None, 5, None], [None, None, 2]]]),
    ],
    "HTML": [
        (page(A) + "<p>and 1 2 3</p>" + page(FOUR), [A, FOUR]),
        (page(PUZZLE), [PUZZLE]),
        ("<TABLE><TR><TD>8<TD>1<TD>6<TR><TD>3<TD><B>5</B><TD>7<TR><TD>4<TD>9<TD>2</TABLE>", [A]),
        (page(A).replace("<table>", "").replace("</table>", ""), [A]),
        (page(A).replace("<table>", "<table><tr><th colspan=3>Lo Shu, 650 BC</th></tr>"), [A]),
        (page([["", "a", "b", "c"], *([r, *row] for r, row in enumerate(A))]), [A]),
        (page([["Born", 1471], ["Died", "Nuremberg"]]) + page(A), [A]),
        (f"<table><tr><td>{page(A)}</td><td>{page(B)}</td></tr></table>", [A, B]),
        (page(A).replace("5", "5<sup class='reference'>[1]</sup><!-- 9 -->"), [A]),
        (page(PUZZLE).replace("<td></td>", "<td>&nbsp;</td>"), [PUZZLE]),
        (page(PUZZLE).replace(">1<", "><input value='1'><"), [PUZZLE]),
        (page([["5&frac12;", 6], ["&minus;1<sup>1</sup>&frasl;<sub>2</sub>", "3/4"]]), [MIXED]),
        (page(A).replace("<td>", "<td colspan=2>"), [A]),
    ],
    "wikitext": [
        ("{|\n| 8 || 1 || 6\n|-\n| 3 || '''5''' || 7\n|-\n| 4 || 9 || 2\n|}", [A]),
        ("{|\n|+ Lo Shu 1\n|-\n|8\n|1\n|6\n|-\n|3\n|5\n|7\n|-\n|4\n|9\n|2\n|-\n|}", [A]),
        (
            "In 650 BC:\n{| class=wikitable\n! a !! b !! c\n|-\n| style='width:2em' | 8 || 1 || 6\n"
            "|- align=center\n| [[3 (number)|3]] || 5<ref>p. 9</ref> || 7\n|-\n| 4 || 9 || 2\n|}",
            [A],
        ),
        ("{|\n|-\n| || 1 || 6\n|-\n| 3 || || 7\n|-\n| 4 || 9 ||\n|}", [PUZZLE]),
        ("{|\n| {{frac|5|1|2}} || {{0}}6\n|-\n| −1{{frac|2}} || {{sfrac|3|4}}\n|}", [MIXED]),
    ],
    "numbers": [
        ("5 1/2,6\n-1 1/2,3/4", [MIXED]),
        ("5 1/2;6\n-1 1/2;3/4", [MIXED]),
        ("5 1/2\t6\n-1 1/2\t3/4", [MIXED]),
        ("| 5 1/2 | 6 |\n| -1 1/2 | 3/4 |", [MIXED]),
        ("5½ 6\n−1½ ¾", [MIXED]),
        ("5 ½  6\n-1 ½  ¾", [MIXED]),
        ("[[5 1/2, 6], [-1 1/2, 3/4]]", [MIXED]),
        ('="11/2",6\n\'-3/2,0 3/4', [MIXED]),
        ("5,5 6\n-1,5 0,75", [MIXED]),
        (r"5\frac12 & 6 \\ -1\,\tfrac{1}{2} & $\dfrac{3}{4}$", [MIXED]),
        (r"5{,}5 & \mbox{6} \\ -\frac{3}{2} & \nicefrac{3}{4}", [MIXED]),
        (r"\null & 1 & 6 \\ 3 & \phantom{0} & 7 \\ 4 & 9 & \underline{\hspace{1em}}", [PUZZLE]),
        ("1,200,000 950,000\n7 4,000,001", [LARGE]),
        ("1.200.000 950.000\n7 4.000.001", [LARGE]),
        ('"1,200,000","950,000"\n7,"4,000,001"', [LARGE]),
        ("1,200,000, 950,000\n7, 4,000,001", [LARGE]),
        ("1'200'000 950'000\n7 4'000'001", [LARGE]),
        ("0.30000000000000004 0.1\n0.7999999999999999 1", [[[F(3, 10), F(1, 10)], [F(4, 5), 1]]]),
    ],
    "sentences and captions": [
        ("?, 1, 6.\n3, ?, 7.\n4, 9, ?.", [PUZZLE]),
        ("_ 1 6; 3 _ 7; 4 9 _.", [PUZZLE]),
        ("8 1 6,\n3 5 7,\n4 9 2.", [A]),
        ("8 1 and 6\n3 5 and 7\n4 9 and 2", [A]),
        (f"n=3: {A} // true", [A]),
        ("8 1 6, 3 5 7, 4 9 2", [A]),
        ("8 1 6 = 15\n3 5 7 = 15\n4 9 2 = 15", [A]),
        ("Row 1: 8, 1, and 6\nRow 2: 3, 5 and 7\nRow 3: 4, 9, and 2.", [A]),
        ("Fila 1: 8, 1 y 6\nFila 2: 3, 5 y 7\nFila 3: 4, 9 y 2", [A]),
        ("第1行：8、1、6\n第2行：3、5、7\n第3行：4、9、2", [A]),
        ("Top row: 8 1 6\nMiddle row: 3 5 7\nBottom row: 4 9 2", [A]),
        (f"Lösung 1: {text([flat(A)])}Lösung 2: {text([flat(B)])}", [A, B]),
        (f"Решение 1: {A}\nРешение 2: {B}", [A, B]),
        (f"Carré n° 1 (somme 15)\n{a}Carré n° 2 (somme 15)\n{b}", [A, B]),
        (f"第 1 个\n{a}第 2 个\n{b}", [A, B]),
        (f"4 × 4 Quadrat\n{four}Zeilensummen: 34 34 34 34\nDiagonalen: 34 34", [FOUR]),
        (f"n = 3, Summe = 15\n{a}\nn = 4, Summe = 34\n{four}", [A, FOUR]),
        (f"k=1 s=15\n{a}k=2 s=15\n{b}", [A, B]),
        (f"{flat(A)} => true\n{flat(B)} -> false", [A, B]),
        (f"{A} True\nis_magic({B}) ➞ False", [A, B]),
        (f"{text([flat(A)])[:-1]} yes\n{text([flat(B)], ',')[:-1]},no", [A, B]),
        ("[ 8 1 6 / 3 5 7 / 4 9 2 ].", [A]),
        ("(8,1,6 / 3,5,7 / 4,9,2)", [A]),
        ("[8 1 6/3 5 7/4 9 2]", [A]),
        ("x = [| 8, 1, 6\n     | 3, 5, 7\n     | 4, 9, 2 |];", [A]),
        (" [, 1 2 3]\n [1,] 8 1 6\n [2,] 3 5 7\n [3,] 4 9 2", [A]),
    ],
    "bars": [
        ("? | 1 | 6 |\n3 | ? | 7 |\n4 | 9 | ? |", [PUZZLE]),
        ("  | 1 | 6 |\n3 |   | 7 |\n4 | 9 |   |", [PUZZLE]),
        ("| 8 | 1 | 6\n| 3 | 5 | 7\n| 4 | 9 | 2", [A]),
        ("8|1|6|\n------\n3|5|7|\n------\n4|9|2|\n\n2|7|6|\n9|5|1|\n4|3|8|", [A, B]),
        ("8|1|6|\n\n3|5|7|\n\n4|9|2|", [A]),
        ("sep=|\nLo Shu|||\n?|1|6||\n3|?|7||\n4|9|?||\n|||\n", [PUZZLE]),
        ('"?"|"1"|"6"|""\n"3"|"?"|"7"|""\n"4"|"9"|"?"|""', [PUZZLE]),
        ("1|2|3|\n4|5|6|", [[[1, 2, 3], [4, 5, 6]]]),
    ],
    "digits": [
        ("816\n357\n492\n\n276\n951\n438\n", [A, B]),
        ("816\n357\n492\n276\n951\n438\n", [A, B]),
        ("k=1, total=15\n816\n357\n492\n\nk=2, total=15\n276\n951\n438\n", [A, B]),
        ("3x3\n816\n357\n492", [A]),
        ("816357492\n276951438", [A, B]),
        (f".16\n3.7\n49.\n\n{b}", [PUZZLE, B]),
        ("012\n345\n\n12\n34", [[[0, 1, 2], [3, 4, 5]], [[1, 2], [3, 4]]]),
    ],
    "labels out of order": [
        (",2,0,1\n0,6,8,1\n1,7,3,5\n2,2,4,9", [A]),
        ("   2  0  1\n0  6  8  1\n1  7  3  5\n2  2  4  9", [A]),
        ("2,1,0,\n6,1,8,0\n7,5,3,1\n2,9,4,2", [A]),
        (",0,1,2\n2,4,9,2\n0,8,1,6\n1,3,5,7", [A]),
        ("2,0,1\n6,8,1\n7,3,5\n2,4,9", [A]),
        ("c,a,b\n6,8,1\n7,3,5\n2,4,9", [A]),
        ('"","V3","V1","V2"\n"1",6,8,1\n"2",7,3,5\n"3",2,4,9', [A]),
        ("col 3,col 2,col 1,id\n6,1,8,1\n7,5,3,2\n2,9,4,3", [A]),
        ("C,B,A,\n6,1,8,A\n7,5,3,B\n2,9,4,C", [A]),
        ("name,c,a,b\ntop,6,8,1\nmiddle,7,3,5\nlow,2,4,9", [A]),
        ("c,a,b,note\n6,8,1,seen\n7,3,5,seen\n2,4,9,new", [A]),
        ("R2C1,R1C1\n2,1", [[[1], [2]]]),
        (",0,,2\n0,8,1,6\n1,3,5,7\n2,4,9,2", [A]),
        ("row,2,0,1\n0,6,8,1\n1,7,3,5\n2,2,4,9", [A]),
        (",C,A,B\nB,7,3,5\nA,6,8,1\nC,2,4,9", [A]),
        ("   3  1  2\na  6  8  1\nb  7  3  5\nc  2  4  9", [A]),
        ("| C | A | B |\n|-|-|-|\n| 6 | 8 | 1 |\n| 7 | 3 | 5 |\n| 2 | 4 | 9 |", [A]),
    ],
}


@pytest.mark.parametrize(
    ("source", "grids"),
    [pytest.param(*c, id=f"{kind} {n}") for kind in READ for n, c in enumerate(READ[kind])],
)
def test_read(source, grids):
    assert read(source) == grids
    assert read(f"\n{source}\n\n".replace("\n", "\r\n")) == grids


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (f"4\n{a}", "line 1: '4' is not the order"),
        (f"3\n3\n{a}4\n{four}", "line 1: '3' is not the order"),
        (f"3\n{a}4\n1 2 3 4\n5 6 7 8\n0", "line 5: '4' is not the order"),
        ("4 5\n1 1 16\n2 2 10\n3 3 7\n4 4 1", "line 1: '4 5' is not the order"),
        ("4 2\n1 1 16\n1 1 10", "line 3: row 1, column 1 already has the clue 16"),
        ("4 2\n1 1 16\n5 1 10", "line 3: row 5, column 1 is outside"),
        ("816\n357\n492\n\n276\n91\n438", "line 5: these lines may be rows of digits"),
        ('<instance format="XCSP3" type="CSP"></instance>', "XCSP3 constraint model"),
        (page(A).replace("5", "2<sup>n</sup>"), "table 1, row 2: '2 ^n'"),
        (page(A).replace("5", "5<br>5"), "table 1, row 2: '5 5'"),
        (page(A).replace("<td>7</td>", ""), "table 1, row 2: it has 2 cells"),
        (page(A).replace("<td>5</td><td>7", "<td colspan=2>5"), "row 2: column 3 is merged"),
        ("{|\n| 1 || 2\n|-\n| 3 || 4\n", "never ended"),
        ("{|\n| 1 || 2\n|-\n| 3 || {{sqrt|4}}\n|}", "table 1, row 2"),
        ("1,234 2,345\n3,456 4,567", "can be read in more than one way"),
        (f"2-Jan,3-Apr,4-May\n{text(A, ',')}", "line 1: '2-Jan' is a date"),
        ("4 201 450;4 236 265\n4 162 235;4 200 350", "line 1: '4 201 450' can be read in more"),
        ("8,1,True\n3,5,True\n4,9,False", "'True'"),
    ],
    ids=lambda value: value[-30:],
)
def test_refused(source, message):
    with pytest.raises(InputError) as refusal:
        read(source)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("source", "remark"),
    [
        ("816\n357\n492", "in grids of 3×3"),
        ("10\n20\n30", "one column, 3×1"),
        ("1 2 3 4 5 6 7 8 9", "a square of 3×3"),
        (json.dumps([flat(A), flat(B)]), "a square of 3×3"),
        (json.dumps([flat(A), flat(B)] * 4 + [flat(A)]), "one 9×9 grid. If each line is a square"),
        ("8 | 1 |\n3 | 5 |\n4 | 9 |", "read as 3×3"),
        ("c,a,b\n6,8,1\n7,3,5\n2,4,9", "labels are out of order"),
        ("0.30000000000000004 1\n2 3", "floating-point noise"),
    ],
)
def test_a_choice_is_stated_once(caplog, source, remark):
    read(source)
    assert len(caplog.messages) == 1 and remark in caplog.messages[0]


@pytest.mark.parametrize(
    ("source", "size", "grids"),
    [
        (json.dumps([flat(A)] * 9), 3, [A] * 9),
        (json.dumps({"squares": [flat(A)] * 9}), "3x3", [A] * 9),
        (json.dumps([flat(A), flat(B)]), (2, 9), [[flat(A), flat(B)]]),
        (a + b, "6x3", [A + B]),
        ("1 2 3 4 5 6", "2x3", [[[1, 2, 3], [4, 5, 6]]]),
        ("\n".join(str(10 * v) for v in flat(A)), 3, [[[10 * v for v in row] for row in A]]),
        ("816\n357\n492", "3x1", [[[816], [357], [492]]]),
        ("1122\n3344", "2x4", [[[1, 1, 2, 2], [3, 3, 4, 4]]]),
        (",0,1,2\n0,8,1,6\n1,3,5,7\n2,4,9,2", 3, [A]),
    ],
)
def test_a_size_settles_the_shape(caplog, tmp_path, source, size, grids):
    (tmp_path / "in").write_text(source)
    assert frenicle.read(tmp_path / "in", many=True, size=size) == grids
    assert not caplog.messages


@pytest.mark.parametrize(
    "line",
    [
        "check -",
        "validate -",
        "complete -",
        "construct --product {0} {0}",
        "count magic 3 --clues -",
    ],
)
def test_each_command_that_reads_takes_a_size(cli, tmp_path, line):
    (path := tmp_path / "in").write_text(column := text([[v] for v in flat(A)]))
    assert cli(f"{line.format(path)} --size 3", stdin=column).code == 0
    ran = cli(f"{line.format(path)} --size 4", stdin=column)
    assert ran.code == 2 and "line 1: 9×1 cells do not make grids of 4×4" in ran.err


def test_rows_of_digits_are_held_to_the_rules(cli):
    ran = cli("check - --family blocks --format json", stdin="637\n594\n182\n\n637\n594\n128\n")
    assert (ran.code, ran.json["invalid"]) == (1, [2])
