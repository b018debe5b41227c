"""MATLAB's TeX markup as matplotlib text: Unicode symbols, and mathtext for scripts."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import Any

from matplotlib import rcParams
from matplotlib.mathtext import MathTextParser

from matclust._compat.tables import printable
from matclust.mscript.graphics.model.colours import named_colour
from matclust.mscript.graphics.model.handles import Handle
from matclust.plot.fonts import text_style

_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
    tau upsilon phi chi psi omega"""
_SIGNS = """leq≤ le≤ geq≥ ge≥ neq≠ approx≈ sim∼ equiv≡ cong≅ propto∝ pm± times× div÷ cdot· ast∗
    circ° bullet• infty∞ partial∂ nabla∇ int∫ surd√ prime′ ldots… in∈ ni∋ cap∩ cup∪ subset⊂
    subseteq⊆ supset⊃ supseteq⊇ forall∀ exists∃ neg¬ wedge∧ vee∨ perp⊥ angle∠ mid| langle⟨ rangle⟩
    leftarrow← rightarrow→ uparrow↑ downarrow↓ leftrightarrow↔ Leftarrow⇐ Rightarrow⇒
    Leftrightarrow⇔ otimes⊗ oplus⊕ oslash∅ copyright© Reℜ Imℑ alephℵ
    varthetaϑ varsigmaς varpiϖ varphiφ varepsilonε"""


def _greek(name: str) -> str:
    case = "CAPITAL" if name[0].isupper() else "SMALL"
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('MBD', 'MD')}")


_SYMBOLS = {word[:-1]: word[-1] for word in _SIGNS.split()}
_SYMBOLS |= {name: _greek(name) for word in _GREEK.split() for name in (word, word.title())}
_SYMBOLS |= {"newline": "\n"}
_SYMBOL = re.compile(r"\\(" + "|".join(sorted(_SYMBOLS, key=len, reverse=True)) + ")")
_STYLE = re.compile(r"\\(bf|it|sl|rm)|\\(fontname|fontsize|color)(?:\[rgb\])?\{([^}]*)\}")
# An escaped character; a subscript or superscript; a brace; or any other character.
_TOKEN = re.compile(r"\\([\\{}_^])|([_^])(?:\{([^{}]*)\}|([^{}\n]))|([{}])|(.)", re.DOTALL)


@cache
def _parses(text: str) -> bool:
    try:
        for line in re.sub(r"[^\0-~]", "x", text).split("\n"):
            MathTextParser("path").parse(line)
    except ValueError:
        return False
    return True


def _whole_text_style(text: str) -> dict[str, Any]:
    """Styles at the start of a text apply to all of it. Those further in are dropped."""
    style: dict[str, Any] = {}
    text = text.lstrip("{")
    while match := _STYLE.match(text):
        text, word, value = text[match.end() :].lstrip(), match[1] or match[2], match[3]
        if word in ("bf", "rm"):
            style["fontweight"] = "bold" if word == "bf" else "normal"
        elif word in ("it", "sl"):
            style["fontstyle"] = "italic"
        elif word == "fontsize" and value.isdigit():
            style["fontsize"] = int(value)
        elif word == "color" and (colour := named_colour(value)):
            style["color"] = colour
    return style


def _from_tex(text: str) -> tuple[str, bool]:
    """The text to draw, and whether it holds mathtext."""
    text = _SYMBOL.sub(lambda match: _SYMBOLS[match[1]], _STYLE.sub("", text))
    plain, marked, has_scripts = "", "", False
    for escaped, level, group, single, _, other in _TOKEN.findall(text):
        if level and (group or single) != "°":
            content = re.sub(r"([ $%#_])", r"\\\1", group or single)
            marked += f"${level}{{\\mathdefault{{{content}}}}}$" if content else ""
            plain, has_scripts = plain + level + (group or single), True
        else:
            plain += (sign := escaped or other or group or single)
            marked += sign.replace("$", r"\$")
    marked = re.sub(r"(?<=\})\$\$(?=[_^])", "{}", marked)
    return (marked, True) if has_scripts and _parses(marked) else (plain, False)


def convert(lines: list[str], interpreter: str) -> tuple[str, dict[str, Any]]:
    """A text, and the matplotlib properties with which it looks as it does in MATLAB."""
    text = "\n".join(printable(part.expandtabs()) for line in lines for part in line.split("\n"))
    style, is_math = {}, False
    if interpreter == "latex":
        text = re.sub(r"\\text(?:bf|it|rm)\{([^{}$]*)\}", r"\1", text.replace("$$", "$"))
        is_math = "$" in text and _parses(text)
    elif interpreter == "tex" and re.search(r"[\\_^{}]", text):
        style, (text, is_math) = _whole_text_style(text), _from_tex(text)
    style |= text_style([text]) | {"parse_math": is_math}
    if is_math and "fontfamily" in style:  # mathtext uses only the first font.
        style["fontfamily"] = (
            style["fontfamily"][len(rcParams["font.family"]) :] or style["fontfamily"]
        )
    return text, style


def font(handle: Handle) -> dict[str, Any]:
    """An object's font size, weight and angle."""
    return {
        "fontsize": handle["FontSize"],
        "fontweight": "bold" if handle["FontWeight"] in ("bold", "demi") else "normal",
        "fontstyle": handle["FontAngle"],
    }


def styled(handle: Handle, lines: list[str] | None = None) -> tuple[str, dict[str, Any]]:
    """The text of an object, by default its String, with all its properties."""
    text, style = convert(handle["String"] if lines is None else lines, handle["Interpreter"])
    colour = handle["TextColor"] or handle["Color"]
    return text, font(handle) | {"color": "black" if colour == "auto" else colour} | with_font(
        handle, style
    )


def with_font(handle: Handle, style: dict[str, Any]) -> dict[str, Any]:
    """`style`, with the object's FontName first if that font is installed."""
    name = _installed(handle["FontName"])
    if name is None or (style["parse_math"] and "fontfamily" in style):
        return style
    return style | {"fontfamily": [name, *style.get("fontfamily", rcParams["font.family"])]}


@cache
def _installed(name: str) -> str | None:
    from matplotlib.font_manager import fontManager

    name = {"宋体": "SimSun", "黑体": "SimHei", "楷体": "KaiTi", "微软雅黑": "Microsoft YaHei"}.get(
        name, name
    )
    return next((f.name for f in fontManager.ttflist if f.name.lower() == name.lower()), None)
