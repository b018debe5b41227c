import pytest

from matclust.io._read import read_table


@pytest.fixture
def read(tmp_path):
    """Read text as a file of the given name and encoding."""

    def read_text(text, name="a.csv", saved_as="utf-8", **settings):
        (tmp_path / name).write_bytes(text.encode(saved_as))
        return read_table(tmp_path / name, **settings)

    return read_text
