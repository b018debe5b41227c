from matclust._compat.tables import TextTable, show, width


def test_wide_and_combining_characters_line_up():
    table = TextTable(["名称", "n"], [["乌鲁木齐", "1"], ["cafe\u0301", "20"]], left=(0,))
    assert [width(line) for line in str(table).splitlines()] == [12, 12, 12]


def test_names_stay_text():
    table = TextTable(["<b>"], [["<script>\x1b[2J\n$x$"]], "<i>", "a & b")
    assert "\x1b" not in str(table)
    assert len(str(table).splitlines()) == 4
    page = table._repr_html_()
    assert "&lt;script&gt;" in page and "a &amp; b" in page
    assert "<i>" not in page and "<script>" not in page


def test_show_prints_outside_a_notebook(capsys):
    show(TextTable(["a", "b"], [["1", "22"]], "Title"))
    assert capsys.readouterr().out == "Title\na   b\n1  22\n"
