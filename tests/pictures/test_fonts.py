"""Titles in letters that the usual font lacks."""

import copy

import matplotlib
import pytest
import typst
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.font_manager import fontManager

import frenicle

TITLE = "魔方陣 \U00030000"


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Install a font that has the title's letters, after matplotlib has made its list."""
    paths = []
    monkeypatch.setattr(fontManager, "ttflist", copy.copy(fontManager.ttflist))
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: paths)

    def install(name):
        pen, builder = TTGlyphPen(None), FontBuilder(1000)
        pen.moveTo((0, 0))
        pen.lineTo((400, 700))
        pen.lineTo((800, 0))
        pen.closePath()
        builder.setupGlyphOrder([".notdef", "peak"])
        builder.setupCharacterMap({ord(letter): "peak" for letter in TITLE if letter != " "})
        builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "peak": pen.glyph()})
        builder.setupHorizontalMetrics({".notdef": (900, 0), "peak": (900, 0)})
        builder.setupHorizontalHeader(ascent=800, descent=-200)
        builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
        builder.setupOS2()
        builder.setupPost()
        paths.append(str(tmp_path / f"{name}.ttf"))
        builder.save(paths[-1])

    return install


def drawn(path, result=None):
    frenicle.write(result or frenicle.count(frenicle.magic(3)), path, title=TITLE)
    return path.read_bytes()


@pytest.mark.parametrize("result", [None, frenicle.construct(3)], ids=["chart", "square"])
def test_letters_that_no_font_has_are_warned_of_once(install, tmp_path, caplog, result):
    drawn(tmp_path / "a.svg", result)
    assert not caplog.messages
    drawn(tmp_path / "a.png", result)
    assert len(caplog.messages) == 1 and TITLE[-1] in caplog.text and "boxes" in caplog.text


def test_a_chart_uses_an_installed_font_and_the_users_own_first(install, tmp_path, caplog):
    install("Alder")
    install("Birch")
    assert b"Alder" in drawn(tmp_path / "a.pdf")
    with matplotlib.rc_context({"font.family": "Birch"}):
        assert b"Birch" in drawn(tmp_path / "b.pdf")
    assert not caplog.messages


def test_hindi_is_not_set_in_a_font_that_would_misspell_it(tmp_path):
    """Typst's own font for mathematics has the letters, but piles them on one another."""
    if "DejaVu Sans" not in typst.Fonts(include_embedded_fonts=False).families():
        pytest.skip("the usual font is not installed, so Typst's own are needed")
    frenicle.write([[1]], path := tmp_path / "square.pdf", title="जादुई वर्ग")
    assert b"NewCMMath" not in path.read_bytes()
