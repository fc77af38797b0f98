"""The series engine against counts found by others, or by other programs."""

import pytest
from seeds import later, one_in

import frenicle

# Raw and distinct counts at some sums, from separate programs: a Stanley decomposition by Normaliz
# of every flat, for distinct positive values; Normaliz and Burnside's lemma, for repeats from 0.
BY_SUM = {
    ("blocks", "3", True): {
        16: (32, 4),
        17: (128, 16),
        18: (408, 51),
        24: (12168, 1521),
        100: (189574904, 23696863),
        300: (67619808656, 8452476082),
        1000: (31599072976512, 3949884122064),
    },
    ("blocks", "4x3", True): {
        22: (144, 36),
        23: (304, 76),
        100: (3881946560, 970486640),
        1000: (10085846828229264, 2521461707057316),
    },
    ("blocks", "4", True): {
        34: (20352, 2544),
        35: (10880, 1360),
        100: (42778629120, 5347328640),
        1000: (2661410571135151360, 332676321391893920),
    },
    ("blocks", "3", False): {
        1: (8, 4),
        2: (34, 13),
        7: (1968, 416),
        100: (368026931, 48303086),
    },
    ("blocks", "4", False): {
        1: (12, 2),
        2: (74, 13),
        7: (16488, 2096),
        100: (364907456211, 45614007946),
    },
    ("blocks", "8", False): {
        1: (60, 8),
        2: (1610, 217),
        100: (342616382580776178095571, 42827047822937949030421),
    },
    ("magic", "4", False): {
        7: (10608, 1326),
        100: (239424575571, 29928794116),
    },
    ("magic", "4", True): {
        34: (7040, 880),
        35: (4000, 500),
        36: (22592, 2824),
        100: (23268978528, 2908622316),
        1000: (1717563791537647232, 214695473942205904),
    },
}

# The entry; the family, size and whether values are distinct and positive, or repeat from 0; what
# is counted, by what; the first index and the step; the degree, and a multiple of the period.
SEQUENCES = {
    ("A108576", "magic", 3, True, "raw", "bound", 9, 1, 3, 12): (
        "8 16 40 64 96 128 184 240 320 400 504 608 744 880 1056 1232 1440 1648 1904 2160 2464 "
        "2768 3120 3472 3880"
    ),
    ("A108577", "magic", 3, True, "distinct", "bound", 9, 1, 3, 12): (
        "1 2 5 8 12 16 23 30 40 50 63 76 93 110 132 154 180 206 238 270 308 346 390 434 485"
    ),
    ("A108578", "magic", 3, True, "raw", "sum", 15, 3, 2, 18): (
        "8 24 32 56 80 104 136 176 208 256 304 352 408 472 528 600 672 744 824 912 992 1088 1184 "
        "1280 1384"
    ),
    ("A108579", "magic", 3, True, "distinct", "sum", 15, 3, 2, 18): (
        "1 3 4 7 10 13 17 22 26 32 38 44 51 59 66 75 84 93 103 114 124 136 148 160 173"
    ),
    ("A173546", "semimagic", 3, True, "raw", "bound", 9, 1, 5, 60): (
        "72 288 936 2592 5760 11520 20952 35712 57168 88272 131112 189504 265752 365760 492480 "
        "653040 851472 1096416 1392768 1751904 2178864 2687184 3283632 3983760 4794984"
    ),
    ("A173547", "semimagic", 3, True, "raw", "sum", 15, 1, 4, 840): (
        "72 144 288 576 864 1440 2088 3024 3888 5904 6984 9432 12168 14904 17928 23832 26784 "
        "33048 39672 46584 53640 65592 72504 85248 98928"
    ),
    ("A173723", "semimagic", 3, True, "classes", "bound", 9, 1, 5, 60): (
        "1 4 13 36 80 160 291 496 794 1226 1821 2632 3691 5080 6840 9070 11826 15228 19344 24332 "
        "30262 37322 45606 55330 66597"
    ),
    ("A173725", "semimagic", 3, True, "classes", "sum", 15, 1, 4, 840): (
        "1 2 4 8 12 20 29 42 54 82 97 131 169 207 249 331 372 459 551 647 745 911 1007 1184 1374"
    ),
    ("A317252", "pandiagonal", 4, True, "classes", "bound", 16, 1, 5, 840): (
        "1 3 8 15 29 48 80 121 182 260 367 497 673 886 1158 1477 1875 2341 2913 3570 4355 5258 "
        "6323 7526 8933"
    ),
    ("A093199", "magic", 4, False, "raw", "sum", 0, 1, 7, 2): (
        "1 8 48 200 675 1904 4736 10608 21925 42328 77328 134680 225351 364000 570368 869856 "
        "1295433 1888296 2700400 3795176 5250795 7160912 9638784 12818000 16857581"
    ),
    ("A111158", "magic", 5, False, "raw", "sum", 0, 1, 14, 1260): (
        "1 20 449 6792 67063 484419 2750715 12919671 52083292 185179593 592791088 1736022657 "
        "4710111660 11959634412 28654640036 65224656452 141850935657 296163412400 596041392921 "
        "1160330645548 2191579277799 4026627536451 7213267409435"
    ),
    ("A014820", "pandiagonal", 4, False, "raw", "sum", 0, 2, 4, 2): (
        "1 8 33 96 225 456 833 1408 2241 3400 4961 7008 9633 12936 17025 22016 28033 35208 43681 "
        "53600 65121 78408 93633 110976 130625"
    ),
    ("A070212", "pandiagonal", 5, False, "raw", "sum", 0, 1, 8, 1): (
        "1 10 55 220 715 2001 4995 11385 24090 47905 90376 162955 282490 473110 768570 1215126 "
        "1875015 2830620 4189405 6089710 8707501 12264175 17035525 23361975 31660200"
    ),
    ("A125116", "franklin+pandiagonal", 8, False, "raw", "sum", 0, 4, 8, 4): (
        "1 32 417 3072 15585 60960 197057 550912 1374273 3127840 6602849 13089792 24605217 "
        "44188704 76283265 127213568 205777537 323968032 497842465 748559360 1103602017 "
        "1598210592 2277045057 3196102656"
    ),
    ("A002817", "semimagic", 3, False, "raw", "sum", 0, 1, 4, 1): (
        "1 6 21 55 120 231 406 666 1035 1540 2211 3081 4186 5565 7260 9316 11781 14706 18145 "
        "22155 26796 32131 38226 45150 52975"
    ),
    ("A001496", "semimagic", 4, False, "raw", "sum", 0, 1, 9, 1): (
        "1 24 282 2008 10147 40176 132724 381424 981541 2309384 5045326 10356424 20158151 "
        "37478624 66952936 115479776 193077449 313981688 498033282 772409528 1173759851 "
        "1750812624 2567527260 3706873040"
    ),
    ("A003438", "semimagic", 5, False, "raw", "sum", 0, 1, 16, 1): (
        "1 120 6210 153040 2224955 22069251 164176640 976395820 4855258305 20856798285 "
        "79315936751 272095118010 854560160105 2486299719645 6765755480415 17356306529251 "
        "42250330784180 98137852369965"
    ),
}
SLOW = {"A111158"}

# OEIS A183994: grids of 0, 1 and 2 whose 2×2 blocks have one sum, from 2×2 up.
TERNARY = [81, 309, 977, 3309, 10449, 35565, 118097, 418461]

# OEIS A263542: the same with 0 up to the number of cells less 1, each once.
PERMUTATIONS = {
    "2": 24,
    "3x2": 112,
    "3": 376,
    "4x2": 768,
    "4x3": 2160,
    "4": 20352,
    "5x2": 5376,
    "5x3": 5904,
    "6x2": 64512,
    "5x4": 86208,
    "6x3": 56736,
}


def case(*values, slow):
    return pytest.param(*values, marks=[pytest.mark.slow] * slow, id=str(values[0]))


def posed(name, size, distinct):
    values = "positive" if distinct else "nonnegative"
    return frenicle.problem(name, size, values=values, repeats=not distinct)


@pytest.mark.parametrize(
    ("name", "size", "distinct"), [later(*key) if key[1] == "4x3" else key for key in BY_SUM]
)
@one_in(3)
def test_counts_by_sum(name, size, distinct):
    known = BY_SUM[name, size, distinct]
    found = frenicle.count(posed(name, size, distinct), sums=range(1001))
    assert {s: (found.by_sum[s].raw, found.by_sum[s].distinct) for s in known} == known


@pytest.mark.parametrize(
    ("entry", "details"), [case(key[0], key, slow=key[0] in SLOW) for key in SEQUENCES]
)
@one_in(3)
def test_oeis(entry, details):
    _, name, size, distinct, counted, by, first, step, degree, period = details
    known = [int(term) for term in SEQUENCES[details].split()]
    up_to = "all" if counted == "classes" else "dihedral"
    series = getattr(frenicle.formula(posed(name, size, distinct), by=by, up_to=up_to), counted)
    assert series.terms(range(first, first + step * len(known), step)) == known
    assert not any(series.terms(range(first)))
    assert (series.degree, period % series.period) == (degree, 0)


@pytest.mark.parametrize("size", [case(n, slow=n > 7) for n in range(2, 2 + len(TERNARY))])
@pytest.mark.parametrize("engine", ["series", "cells"])
@one_in(3)
def test_a183994(size, engine):
    found = frenicle.count(posed("blocks", size, False), bound=2, engine=engine)
    assert found.raw == TERNARY[size - 2]


@pytest.mark.parametrize("size", [case(s, slow=s[0] > "4") for s in PERMUTATIONS])
@one_in(3)
def test_a263542(size):
    problem = frenicle.blocks(size, values="nonnegative")
    *fewer, last = frenicle.count(problem, bound=range(problem.cells), engine="series").by_bound
    assert (last.raw, any(row.raw for row in fewer)) == (PERMUTATIONS[size], False)


@pytest.mark.parametrize(("size", "known"), [(1, 1), (2, 3), (3, 47)])
def test_a355256(size, known):
    assert frenicle.formula(posed("blocks", size, True), by="bound").distinct[size * size] == known


def test_a051235():
    assert frenicle.formula(posed("most-perfect", 4, True), by="bound").distinct[16] == 48


def test_macmahons_formula_holds_at_a_huge_sum():
    """OEIS A002817."""
    n = 10**18 + 1
    series = frenicle.formula(posed("semimagic", 3, False)).raw
    assert series[n - 1] == n * (n + 1) * (n * n + n + 2) // 8


def test_order_five_with_distinct_values_is_refused_with_its_cost():
    with pytest.raises(frenicle.InputError, match=r"hours and .* GB"):
        frenicle.formula(posed("magic", 5, True))
