"""What Octave lacks, and the places where MATLAB is known to differ from it.

Expected values follow MATLAB's manual, or our recollection. None is a stored output.
"""

import pytest

from matclust.mscript import ScriptError, run_code

TABLE = """
t = table([1; 2; 3], {'a'; 'b'; 'c'}, 'VariableNames', {'n', 's'}, 'RowNames', {'p'; 'q'; 'r'});
"""
DIFFERENT_IN_OCTAVE = [
    # Indexed assignment keeps the target's class.
    ("x = [1 2]; x(1) = int8(5);", "isa(x, 'double')"),
    ("x = [1 2]; x(1) = 'a';", "isequal(x, [97 2])"),
    ("x = false(1, 2); x(1) = 5;", "islogical(x)"),
    ("x = 'ab'; x(1) = 99;", "strcmp(x, 'cb')"),
    ("x = single([1 2]); x(1) = int8(3);", "isa(x, 'single')"),
    # Deleting elements from a matrix leaves a row.
    ("x = magic(3); x([1 2]) = [];", "isequal(size(x), [1 7])"),
    # A row of braces nests every cell, empty ones too.
    ("x = {1, {}};", "numel(x) == 2"),
    ("x = sprintf('%d', 1.5);", "strcmp(x, '1.500000e+00')"),
    ("x = sprintf('%s', pi);", "strcmp(x, '3.141593e+00')"),
    ("x = sprintf('%d', 'ab');", "strcmp(x, '9798')"),
    ("x = sprintf('%d, %d;', 1, 2, 3);", "strcmp(x, '1, 2;3, ')"),
    ("x = sprintf('a%db', []);", "strcmp(x, 'ab')"),
    ("x = sprintf('%2$s %1$s', 'a', 'b');", "strcmp(x, 'b a')"),
    ("x = sprintf('50%');", "strcmp(x, '50')"),
    ("x = func2str(@(a) a + 1);", "strcmp(x, '@(a)a+1')"),
    ("x = [1 1] \\ 2;", "isequal(x, [2; 0])"),
    ("x = char(65.9);", "x == 'A'"),
    ("x = []; if 1 & (isempty(x) | x(1)), x = 1; end", "x == 1"),
    ("x = ones(2, 3, 4); k = {1, 1}; x(k{:}, end) = 5;", "x(1, 1, 4) == 5"),
    ("x = {}; for k = 1:2, x{end + 1}.a(end + 1) = k; end", "x{2}.a == 2"),
    ("x = 'a':'c';", "strcmp(x, 'abc')"),
    ("x = -1:1/3:1;", "isequal(x, -fliplr(x))"),
    ("try, error('a\\nb'); catch e, end", "numel(e.message) == 4"),
]
ABSENT_FROM_OCTAVE = [
    ('x = "a" + [1 2];', 'isequal(x, ["a1" "a2"])'),
    ("x = [\"a\", 'bc', 3];", 'isequal(x, ["a" "bc" "3"])'),
    ('x = ["a" "b"] == \'a\';', "isequal(x, [true false])"),
    ('x = "b" > "a";', "x"),
    ("x = \"a\"; x(3) = 'cd';", 'isequal(ismissing(x), [false true false]) && x(3) == "cd"'),
    ("x = \"abc\"; x{1}(2) = 'X';", 'x == "aXc"'),
    ("switch \"b\", case {'a', 'b'}, x = 1; end", "x == 1"),
    ("x = categorical({'u', 'v', 'u'}) == 'u';", "isequal(x, [true false true])"),
    ("x = categorical({'u'}); x(3) = 'w';", "isequal(double(x(3)), 2) && isundefined(x(2))"),
    ("x = [categorical({'v'}); categorical({'u'})];", "isequal(categories(x), {'v'; 'u'})"),
    (
        "x = categorical({'hi', 'lo'}, {'lo', 'hi'}, 'Ordinal', true) > 'lo';",
        "isequal(x, [true false])",
    ),
    (TABLE, "t.n(end) == 3 && strcmp(t.s{2}, 'b') && t{'q', 'n'} == 2 && t.(1)(1) == 1"),
    (TABLE + "u = t(t.n > 1, end);", "isequal(u.Properties.RowNames, {'q'; 'r'}) && width(u) == 1"),
    (TABLE + "u = t; t.n(2) = 9;", "t.n(2) == 9 && u.n(2) == 2"),
    (TABLE + "t.n(5) = 9;", "isequal(t.n', [1 2 3 0 9]) && numel(t.s) == 5"),
    (TABLE + "t.k = t.n * 2; t.s = [];", "isequal(t{:, :}, [1 2; 2 4; 3 6])"),
    (TABLE + "t.k(t.n > 2) = 7;", "isequal(t.k, [0; 0; 7])"),
    (TABLE + "t.k(1:2) = 7;", "isequal(t.k, [7; 7; 0])"),
    (TABLE + "t{:, 'n'} = [7; 8; 9];", "t.n(1) == 7"),
    (TABLE + "t(end + 1, :) = {4, 'd'};", "t.n(4) == 4 && strcmp(t.s{4}, 'd')"),
    (TABLE + "t(1, :) = t(3, :);", "t.n(1) == 3"),
    (TABLE + "t(2, :) = []; t(:, 's') = [];", "isequal(t.Variables, [1; 3])"),
    (TABLE + "t.Properties.VariableNames{1} = 'm';", "t.m(2) == 2"),
    (TABLE + "t.Properties.VariableNames('n') = {'m'};", "t.m(2) == 2"),
    (TABLE + "t.Properties.RowNames = {}; u = [t; t; {4, 'd'}];", "isequal(u.n', [1:3, 1:4])"),
    (TABLE + "u = [t, table([4; 5; 6])];", "u.Var1(3) == 6"),
    (TABLE + "u = t(:, 1) .* 2;", "u.n(3) == 6"),
    ('t = table(); t.a = [1; 2]; t.b = ["x"; "y"];', "isequal(size(t), [2 2])"),
    ("t = table(); for k = 1:2, t = [t; table(k)]; end", "isequal(t.k, [1; 2])"),
    ("t = table(); t(1, :) = {1, 2}; t(2, :) = {3, 4};", "isequal(t{:, :}, [1 2; 3 4])"),
    ("t = table(); for k = 1:3, t.a(k) = k; t.b{k} = 'x'; end", "isequal(t.a, [1; 2; 3])"),
    (TABLE + "t.k(:) = 7; t.m(:, 2) = 1;", "isequal([t.k, t.m], repmat([7 0 1], 3, 1))"),
    (TABLE + "t.n('q') = 9;", "t.n('q') == 9 && isequal(t.n({'r', 'q'}), [3; 9])"),
    (TABLE + "u = t([1 1], [1 1]);", "u.n_1('p_1') == 1"),
    (TABLE + "t(4, :) = {4, {'d'}}; t(5, :) = {5, \"e\"};", "isequal(t.s(4:5), {'d'; 'e'})"),
    (TABLE + "u = t; t{1, 'n'} = 5; t{2, 'n'} = 6;", "isequal([t.n, u.n], [5 1; 6 2; 3 3])"),
    (TABLE + "u = ~(t(:, 1) > 2) & t(:, 1) > 1;", "isequal(u.n, [false; true; false])"),
    (TABLE + "t.d = datetime(2020, 1, 1:3)'; t.n(4) = 1;", "numel(t.d) == 4"),
    (
        TABLE + "t.Properties.VariableUnits{'s'} = 'kg'; t.k = t.n;",
        "isequal(t.Properties.VariableUnits, {'', 'kg', ''})",
    ),
    ("t = cell2table(cell(0, 2)); t = [t; {'x', 1}]; t(2, :) = {'y', 2};", "sum(t{:, 2}) == 3"),
    ("x = [10 20]; x = x(categorical({'b', 'a'}));", "isequal(x, [20 10])"),
    ("d = datetime(2020, 1, 2); x = sprintf('%s', d) + \"\";", 'x == "" + d'),
    ("x = 0; for d = datetime(2020, 1, 1):datetime(2020, 1, 3), x = x + day(d); end", "x == 6"),
    ('x = {1}; x(2) = "a";', "isequal(x, {1, 'a'})"),
    ("x = struct(a=1, b=2);", "x.b == 2"),
]


@pytest.mark.parametrize(("code", "check"), DIFFERENT_IN_OCTAVE + ABSENT_FROM_OCTAVE)
def test_value(code, check):
    assert run_code(f"{code}\nholds = {check};").variables()["holds"] is True


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x = [1 2] || 1;", "must be scalars"),
        ("x = ['ab'; 'c'];", "1×2 and 1×1"),
        ("x = {1}; x(1) = 2;", "Use {} to fill a cell"),
        ("x = 1:3; x(1.5)", "not 1.5"),
        ("x = true(1, 2); x(1) = NaN;", "NaN cannot be converted"),
        (TABLE + "t.m", "no variable 'm'. It has n, s"),
        (TABLE + "t(4, :)", "Index 4 in position 1"),
        (TABLE + "t(1)", "two subscripts"),
        (TABLE + "t{:, :}", "'s' and 'n'"),
        (TABLE + "t.k = [1; 2];", "3 rows"),
        (TABLE + "t.n(1) = [];", "3 rows"),
        (TABLE + "t(1, 1) = 5;", "use {} to assign numbers"),
    ],
)
def test_error(code, words):
    with pytest.raises(ScriptError) as caught:
        run_code(code)
    assert words in caught.value.message
    assert caught.value.chinese != caught.value.message
