"""MATLAB's TeX markup as matplotlib text: Unicode symbols, and mathtext for scripts."""

from __future__ import annotations

import re
import unicodedata
from functools import cache
from typing import Any

from matplotlib import rcParams
from matplotlib.font_manager import fontManager
from matplotlib.mathtext import MathTextParser

from matclust._compat.tables import printable
from matclust.mscript.graphics.model.colours import named_colour
from matclust.mscript.graphics.model.handles import Handle
from matclust.plot.fonts import text_style

_CHINESE_NAMES = {
    "宋体": "SimSun",
    "黑体": "SimHei",
    "楷体": "KaiTi",
    "微软雅黑": "Microsoft YaHei",
}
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
_TOKEN = re.compile(
    r"\\(?P<face>bf|it|sl|rm)|(?P<level>[_^])(?P<script>\{[^{}]*\}|[^{}\n])|(?P<brace>[{}])"
    r"|(?P<word>[A-Za-z0-9]+)|\\(?P<escaped>[\\{}_^])|(?P<other>.)",
    re.DOTALL,
)
_FACES = {"bf": "mathbf", "it": "mathit", "sl": "mathit", "rm": ""}
# LaTeX's commands that mathtext lacks, each with the nearest that it has.
_NEAREST = {
    **{"le": r"\leq", "ge": r"\geq", "bm": r"\mathbf", "textbf": r"\mathbf", "textit": r"\mathit"},
    **{"mbox": r"\text", "textrm": r"\text", "tfrac": r"\frac", "lVert": r"\|", "rVert": r"\|"},
    **dict.fromkeys("displaystyle textstyle limits big Big bigg Bigg".split(), ""),
}


@cache
def _parses(text: str) -> bool:
    try:
        for line in re.sub(r"[^\0-~]", "x", text).split("\n"):
            MathTextParser("path").parse(line)
    except ValueError:
        return False
    return True


def _leading_style(text: str) -> tuple[str, dict[str, Any]]:
    """The rest of a text, and the styles at its start, which apply to all of it."""
    style: dict[str, Any] = {}
    if re.fullmatch(r"\{\\[^{}]*(\{[^{}]*\}[^{}]*)*\}", text):
        text = text[1:-1]
    while (match := _STYLE.match(text)) and not (match[1] and r"\rm" in text[1:]):
        text, word, value = text[match.end() :].lstrip(), match[1] or match[2], match[3]
        if word in ("bf", "rm"):
            style["fontweight"] = "bold" if word == "bf" else "normal"
        elif word in ("it", "sl"):
            style["fontstyle"] = "italic"
        elif word == "fontsize" and value.isdigit():
            style["fontsize"] = int(value)
        elif word == "color" and (colour := named_colour(value)):
            style["color"] = colour
    return text, style


def _from_tex(text: str) -> tuple[str, bool]:
    """The text to draw, and whether it holds mathtext. Sizes and colours further in are dropped."""
    text = _STYLE.sub(lambda match: match[0] if match[1] else "", text)
    text = _SYMBOL.sub(lambda match: _SYMBOLS[match[1]], text)
    plain, marked, faces = "", "", [""]  # A face for each brace that is open.
    for token in _TOKEN.finditer(text):
        if token["face"]:
            faces[-1] = _FACES[token["face"]]
        elif token["brace"]:
            faces = [*faces, faces[-1]] if token[0] == "{" else faces[:-1] or [""]
        elif token["level"] and (script := _STYLE.sub("", token["script"].strip("{}"))) != "°":
            content = re.sub(r"([ $%#_])", r"\\\1", script)
            if content:
                marked += f"${token['level']}{{\\mathdefault{{{content}}}}}$"
            plain += token["level"] + script
        else:
            plain += (sign := "°" if token["level"] else token["escaped"] or token[0])
            is_set = token["word"] and faces[-1]
            marked += f"$\\{faces[-1]}{{{sign}}}$" if is_set else sign.replace("$", r"\$")
    if marked == plain.replace("$", r"\$"):
        return plain, False
    # A subscript and a superscript are stacked, but mathtext refuses two of a kind.
    forms = marked.replace("}$$", "}"), marked.replace("}$$", "}{}")
    return next(((form, True) for form in forms if _parses(form)), (plain, False))


def _from_latex(text: str) -> tuple[str, bool]:
    """As `_from_tex`, for text with mathematics between dollar signs."""
    parts = re.split(r"(?<!\\)\$+", text)
    for number, part in enumerate(parts):
        if number % 2:
            parts[number] = re.sub(r"\\([A-Za-z]+)", lambda m: _NEAREST.get(m[1], m[0]), part)
        else:
            part = re.sub(r"\\(?:text\w\w|emph)\{([^{}]*)\}|\\(?:bf|it|rm)\b ?", r"\1", part)
            parts[number] = re.sub(r"\\[,; ]|~", " ", re.sub(r"\\([%&_#])", r"\1", part))
    text = "$".join(parts)
    return text, "$" in text and _parses(text)


def convert(lines: list[str], interpreter: str) -> tuple[str, dict[str, Any]]:
    """A text, and the matplotlib properties with which it looks as it does in MATLAB."""
    text = "\n".join(printable(part.expandtabs()) for line in lines for part in line.split("\n"))
    style: dict[str, Any] = {}
    is_math = False
    if interpreter == "latex":
        text, is_math = _from_latex(text)
    elif interpreter == "tex" and re.search(r"[\\_^{}]", text):
        text, style = _leading_style(text)
        text, is_math = _from_tex(text)
    style |= text_style([text]) | {"parse_math": is_math}
    if is_math and "fontfamily" in style:  # mathtext uses only the first font.
        families = style["fontfamily"]
        style["fontfamily"] = families[len(rcParams["font.family"]) :] or families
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
    name = _installed(handle["FontName"])
    if name and not (style["parse_math"] and "fontfamily" in style):
        style["fontfamily"] = [name, *style.get("fontfamily", rcParams["font.family"])]
    colour = handle["TextColor"] or handle["Color"]
    return text, font(handle) | {"color": "black" if colour == "auto" else colour} | style


@cache
def _installed(name: str) -> str | None:
    name = _CHINESE_NAMES.get(name, name).lower()
    return next((font.name for font in fontManager.ttflist if font.name.lower() == name), None)
