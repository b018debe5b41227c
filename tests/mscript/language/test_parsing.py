import random
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from matclust.mscript import ScriptError, run, syntax
from matclust.mscript.evaluator.files import File
from matclust.mscript.evaluator.statements import translate
from matclust.mscript.parsing.files import read_program
from matclust.mscript.parsing.statements import parse
from matclust.mscript.session import Session

SNIPPETS = Path(__file__).with_name("snippets.txt").read_text().splitlines()
PIECES = [*"()[]{}'\",;:.@~=+-*/\\^&|<>%!?\n\t 1x，\0", "...", "end", "if ", "for ", "function "]
PIECES += ["else", "case ", "try ", "catch ", "\n%{\n", "\n%}\n", "arguments\n", "global ", "break"]


def first(code):
    return parse(code).body[0]


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("hold on", "hold('on')"),
        ("close all;", "close('all')"),
        ("load ../data/a-b.txt % why", "load('../data/a-b.txt')"),
        ("save out.txt x -ascii", "save('out.txt','x','-ascii')"),
        ("title 'It''s 50%, or so'", "title('It''s 50%, or so')"),
        ('load "my data.mat"', "load('my data.mat')"),
        ("['a'f(1)0]", "['a',f(1),0]"),
        ("xlabel 距离", "xlabel('距离')"),
        ("disp a(1, 2), x", "disp('a(1, 2)')"),
        ("a -1", "a('-1')"),
        ("a - 1", "a-1"),
        ("a == 1", "a==1"),
        ("disp (1)", "disp(1)"),
        ("f(a, Name=1)", "f(a,'Name',1)"),
        ("[1, 2 ... more\n 3 % note\n\n 4 5 6]", "[1,2,3;4,5,6]"),
    ],
)
def test_expression_or_command(code, call):
    assert syntax.source_text(first(code).expression) == call


def test_comments_sections_and_lines_are_kept():
    code = "%% Data\nx = [1\n2]; % two\n%{\nno\n%{\n%}\n%}\n% last"
    section, assignment, block, last = parse(code).body
    assert (section.text, section.is_section) == (" Data", True)
    assert (assignment.line, assignment.last_line, assignment.comment) == (2, 3, " two")
    assert (block.text, last.line) == ("no\n%{\n%}", 9)


@pytest.mark.parametrize("end", ["", "end\n"])
def test_functions_may_all_lack_their_end(end):
    program = parse("".join(f"function y = {name}(x)\nif x, y = 1; end\n{end}" for name in "abc"))
    assert [(f.name, len(f.body)) for f in program.functions] == [("a", 1), ("b", 1), ("c", 1)]


@pytest.mark.parametrize(
    ("code", "line", "words"),
    [
        ("x = 1;\nfor k = 1:3\nx = 2;", 2, "'for' has no 'end'"),
        ("x = 1;\nend", 2, "belongs to no block"),
        ("x = [1 2\n3 4", 1, "has no ']'"),
        ("x = 'abc", 1, "no closing quote"),
        ("\nx = max(1，2)", 2, "'，' is allowed only in text"),
        ("if x = 1, end", 1, "'='"),
        ("x + 1 = 2", 1, "left of '='"),
        ("x = (1", 1, "the line ends"),
        ("x = " + "(" * 100_000, 1, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_syntax_error(code, line, words):
    with pytest.raises(ScriptError) as caught:
        parse(code)
    assert caught.value.stack[0].line == line
    assert words in caught.value.message


def parses_and_translates_or_says_why(code):
    try:
        program = parse(code)
    except ScriptError as error:
        assert error.stack
        return
    file = File(program, Session())
    assert callable(translate(file, program.body, [], {}))
    for function in program.functions:
        assert callable(translate(file, function.body, function.parameters, {}))


@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text(code):
    parses_and_translates_or_says_why(code)


def test_damaged_code(count=2000):
    rng = random.Random(1)
    for _ in range(count):
        code = rng.choice(SNIPPETS)
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(code) + 1)
            code = code[:place] + rng.choice(PIECES) + code[place + rng.randint(0, 2) :]
        parses_and_translates_or_says_why(code)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8", "聚类"),
        ("utf-8-sig", "聚类"),
        ("utf-16", "聚类"),
        ("gbk", "聚类"),
        ("gbk", "距离"),
        ("gbk", "样本"),
        ("gbk", "对原始数据进行标准化，然后画出聚类图"),
        ("big5", "對原始資料進行標準化，然後畫出聚類圖"),
        ("cp1251", "Расстояние между объектами"),
        ("cp1252", "Größe der Fläche für die Übung"),
        ("shift_jis", "クラスター分析の結果を表示する"),
    ],
)
def test_encodings(tmp_path, encoding, words):
    code = f"x = rand(20, 2);\r\nZ = linkage(x, 'average');\r\ndisp('{words}')\r\n"
    (tmp_path / "a.m").write_bytes(code.encode(encoding))
    for needs_comments in (True, False):
        program = read_program(tmp_path / "a.m", needs_comments=needs_comments)
        assert program.body[-1].expression.arguments[0].value == words
        assert "\r\n".join(program.lines) == code


def test_the_encoding_of_comments_is_detected_only_to_quote_them(tmp_path, monkeypatch):
    script = tmp_path / "a.m"
    script.write_bytes("x = 1:3; % 对原始数据进行标准化\n".encode("gbk"))
    with monkeypatch.context() as patch:
        patch.setattr("matclust.io._encoding.detect_encoding", None)
        assert run(script)["x"].tolist() == [1, 2, 3]
    line = "y = x(4); % 然后画出聚类图"
    script.write_bytes(script.read_bytes() + line.encode("gbk"))
    with pytest.raises(ScriptError) as caught:
        run(script)
    assert caught.value.stack[0].text == line


def test_live_script(tmp_path):
    paragraph = (
        '<w:p><w:pPr><w:pStyle w:val="{}"/></w:pPr><w:r><w:t><![CDATA[{}]]></w:t></w:r></w:p>'
    )
    parts = [("code", "x = 1 < 2;\ny = 2;"), ("text", "Prose"), ("code", "z = 3")]
    with zipfile.ZipFile(tmp_path / "a.mlx", "w") as archive:
        archive.writestr(
            "matlab/document.xml",
            '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            + "".join(paragraph.format(*part) for part in parts)
            + "</w:document>",
        )
    assert read_program(tmp_path / "a.mlx").lines == ["x = 1 < 2;", "y = 2;", "z = 3"]
    (tmp_path / "b.mlx").write_bytes((tmp_path / "a.mlx").read_bytes()[:60])
    with pytest.raises(ScriptError, match="damaged"):
        read_program(tmp_path / "b.mlx")
