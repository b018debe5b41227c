"""MAT-files and SPSS files."""

import gzip
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.io import loadmat, savemat
from scipy.sparse import eye

from matclust import InputError, TooLargeError, load, readmatrix, readtable, save
from matclust.io._matfile import Unreadable, read_workspace, write_stored
from matclust.io._read import read_table

A = [[1, 2, 3, 4, 5], [2, 0, 0, 0, 0], [3, 0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("name", "variable", "expected"),
    [
        ("testmatrix_4.2c_SOL2", "testmatrix", A),
        ("testmatrix_6.1_SOL2", "testmatrix", A),
        ("testmulti_7.4_GLNX86", "a", A),
        ("testhdf5_7.4_GLNX86", "testdouble", [np.arange(9) * np.pi / 4]),
    ],
)
def test_every_version_gives_native_doubles(outside, name, variable, expected):
    path = outside(f"files/{name}.mat")
    for matrix in (load(path)[variable], readmatrix(path)):
        assert matrix.dtype == np.float64
        assert_allclose(matrix, expected, rtol=1e-15)


def test_classes(outside):
    S = load(outside("files/test_basic_v7.mat"))
    assert len(S) == 52
    assert S.int8_array.dtype == np.float64 and S.int8_array.tolist() == [[1, 2, 3], [4, 5, 6]]
    assert (S.single_array.dtype, S.logical_array.dtype) == (np.float32, bool)
    assert S.complex_array.ravel().tolist() == [1 + 2j, 2 + 4j, 4 + 8j]
    assert (S.char_scalar, S.char_empty, S.cell_scalar[0]) == ("Hello", "", "text")
    assert S.struct_array.shape == (1, 2) and list(S.struct_scalar) == ["name", "value", "data"]
    assert type(S.sparse_diag) is np.ndarray


@pytest.mark.parametrize("version", ["v7", "v73"])
def test_tables(outside, version):
    path = outside(f"files/test_tables_{version}.mat")
    S = load(path, "table_numeric", "table_row*")
    assert sorted(S) == ["table_numeric", "table_row_names"]
    assert S.table_numeric.to_numpy().tolist() == [[1.1, 4.4], [2.2, 5.5], [3.3, 6.6]]
    table = read_table(path, sheet="table_row_names")
    assert table.columns[0].texts() == ["R1", "R2", "R3"]
    assert table.matrix.tolist() == [[1, 4], [2, 5], [3, 6]]
    assert_array_equal(readtable(path, Sheet="table_nan").Var1, [1.1, np.nan, 3.3])
    with pytest.raises(InputError, match=r"several.*table_numeric \(3-by-2\).*Sheet="):
        read_table(path)


def test_text_beside_a_matrix_names_its_rows_and_columns(tmp_path):
    save(tmp_path / "a", X=np.eye(3, 2), names=["北京", "b", "c"], what=["p", "q"], k=3)
    assert readtable(tmp_path / "a.mat").to_dict("list") == {
        "names": ["北京", "b", "c"],
        "p": [1, 0, 0],
        "q": [0, 1, 0],
    }
    assert readmatrix(tmp_path / "a.mat").shape == (3, 2)


@pytest.mark.parametrize("version", ["-v7", "-v7.3"])
def test_what_is_saved_comes_back(tmp_path, version):
    frame = pd.DataFrame({"名": ["a", "北"], "n": [1, 2]})
    values = {"T": np.array([1, 2]), "words": ["é", ""], "s": {"values": 3, "b": "x"}, "t": frame}
    save(tmp_path / "a.mat", values, version, big=2**60 + 1, ragged=[[1], [2, 3]], none=[])
    S = load(tmp_path / "a.mat")
    assert (S.T.tolist(), S.words.tolist()) == ([[1], [2]], ["é", ""])
    assert (S.s.values.item(), S.s.b, S.big.item()) == (3, "x", 2**60 + 1)
    assert S.t.to_dict("list") == frame.to_dict("list")
    assert S.ragged[1, 0].tolist() == [[2], [3]] and S.none.size == 0
    save(tmp_path / "a.mat", S, more=1)
    assert sorted(load(tmp_path / "a.mat")) == sorted([*S, "more"])


def test_another_reader_sees_labels_as_a_column_of_doubles(tmp_path):
    save(tmp_path / "a.mat", T=np.array([1, 2]), X=np.arange(6.0).reshape(2, 3))
    seen = loadmat(tmp_path / "a.mat")
    assert seen["T"].dtype == np.float64 and seen["T"].shape == (2, 1)
    assert seen["X"].tolist() == [[0, 1, 2], [3, 4, 5]]


def test_text_that_scipy_wrote(tmp_path):
    names = ["北京", "上海😀"]
    savemat(tmp_path / "a.mat", {"one": "北京", "rows": names, "cells": np.array(names, object)})
    S = load(tmp_path / "a.mat")
    assert (S.one, S.rows.tolist(), S.cells.tolist()) == ("北京", ["北京 ", "上海😀"], names)


@pytest.mark.parametrize("version", ["-v7", "-v7.3"])
@pytest.mark.parametrize("index", [None, ["r", "s"], pd.to_datetime(["2020-01-01", "2021-05-06"])])
def test_a_table_keeps_its_kinds_of_column(tmp_path, version, index):
    columns = {"x": [0.1, np.nan], "ok": [True, False], "name": ["北😀", ""]}
    columns |= {"group": pd.Categorical(["u", None]), "span": pd.to_timedelta([1, 90], "s")}
    frame = pd.DataFrame(columns | {"day": pd.to_datetime(["2020-01-02 03:04", None])}, index)
    save(tmp_path / "a", version, S={"T": frame}, z=[1 + 2j], sparse=eye(2))
    S = load(tmp_path / "a")
    assert S.S.T.to_csv(index=False) == frame.to_csv(index=False)
    assert S.S.T.index.tolist() == frame.index.tolist() and S.S.T.group.dtype == "category"
    assert (S.z.item(), S.sparse.tolist()) == (1 + 2j, [[1, 0], [0, 1]])


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_what_the_first_release_saved(tmp_path, version):
    packed = (Path(__file__).parent / "data" / f"release-0.1-{version}.mat.gz").read_bytes()
    (tmp_path / "a.mat").write_bytes(gzip.decompress(packed))
    S = load(tmp_path / "a.mat")
    assert (S.s, S.names.tolist(), S.S.b.c) == ("北京😀", ["a", "上海"], "t")
    assert S.X.tolist() == [[0, 1, 2], [3, 4, 5]] and S.cube[1, 0, 1] == 5
    assert S.T.name.tolist() == ["北京", "b😀", ""] and S.T.index.tolist() == ["r1", "r2", "r3"]
    assert (S.T.g.iloc[2], S.T.d.iloc[0]) == ("v", pd.Timestamp("2020-01-02 03:04:05"))
    assert S.TT.index[1] == pd.Timestamp("2020-01-02") and S.sp.tolist() == [[1, 0], [0, 1]]


def test_both_versions_of_matlabs_objects_agree(outside):
    old, new = (load(outside(f"files/test_tables_{version}.mat")) for version in ("v7", "v73"))
    assert {name: repr(old[name]) for name in old} == {name: repr(new[name]) for name in new}
    assert old.cat_missing.tolist() == ["cat", "", "dog", "mouse"]
    assert old.timetable_from_starttime_calendarDuration.index[2] == pd.Timestamp("2020-07-01")


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_char_matrices_and_struct_arrays_are_written(tmp_path, version):
    structs = np.array([[("a",), ("北",)]], [("name", object)])
    write_stored(
        tmp_path / "a.mat", {"c": np.array([list("ab"), list("c北")]), "s": structs}, version
    )
    S = load(tmp_path / "a.mat")
    assert (S.c.tolist(), S.s.tolist()) == (["ab", "c北"], [[{"name": "a"}, {"name": "北"}]])


def test_a_pickle_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "ran"), "w")

    np.savez(tmp_path / "a.npz", trap=np.array([Trap()]), X=np.arange(3))
    found = read_workspace(tmp_path / "a.npz")
    assert isinstance(found["trap"], Unreadable) and found["X"].tolist() == [0, 1, 2]
    assert not (tmp_path / "ran").exists()


def test_links_to_other_files_are_not_followed(tmp_path):
    for name in ("a.mat", "b.mat"):
        save(tmp_path / name, "-v7.3", X=1)
    with h5py.File(tmp_path / "a.mat", "r+") as file:
        file["Y"] = h5py.ExternalLink(str(tmp_path / "b.mat"), "X")
    with pytest.raises(InputError, match="kept elsewhere"):
        load(tmp_path / "a.mat")


def test_a_variable_too_large_for_memory_is_refused_unread(tmp_path):
    save(tmp_path / "a.mat", "-v7.3", X=1)
    with h5py.File(tmp_path / "a.mat", "r+") as file:
        file.create_dataset("Y", (10**7, 10**7), "f8", chunks=(10, 10))
    with pytest.raises(TooLargeError, match=r"Reading a\.mat needs"):
        load(tmp_path / "a.mat")


@pytest.mark.parametrize("version", ["-v7", "-v7.3"])
@pytest.mark.parametrize("kept", [3, 100, 300])
def test_a_file_cut_short_is_said_to_be_damaged(tmp_path, version, kept):
    save(path := tmp_path / "a.mat", version, X=np.eye(9))
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="damaged"):
        load(path)


@pytest.mark.parametrize(("place", "byte"), [(176, 200), (176, 14), (145, 8)])
def test_a_wrong_type_code_is_said_to_be_damage(tmp_path, place, byte):
    """The places are the tag of X's values, and the flag that says that it is complex."""
    save(path := tmp_path / "a.mat", X=np.eye(3), Y=1)
    data = bytearray(path.read_bytes())
    data[place] = byte
    path.write_bytes(data)
    with pytest.raises(InputError, match="wrong type"):
        load(path)


def test_real_spss_files(outside):
    iris = read_table(outside("files/iris.sav"))
    assert [column.kind for column in iris.columns] == ["number"] * 4 + ["category"]
    assert_allclose(iris.matrix[:, :4].mean(0), [5.8433, 3.0573, 3.7580, 1.1993], atol=5e-5)
    numbers = [1.1, 1.2, -1000.3, -1.4, 1000.3]
    packed = readtable(outside("files/sample.zsav"))
    assert packed.mynum.tolist() == numbers
    assert packed.mylabl.tolist() == ["Male", "Female", "Male", "Female", "Male"]
    gaps = readtable(outside("files/sample_missing.sav"))
    assert_array_equal(gaps.mynum, [*numbers, np.nan, np.nan])
    assert gaps.mydate.dtype.kind == "M" and gaps.mylabl.isna().sum() == 2


def test_labels_on_the_ends_of_a_scale_leave_it_numeric(tmp_path):
    frame = pd.DataFrame({"rating": [1.0, 3, 5], "sex": [1.0, 2, 1]})
    labels = {"rating": {1: "worst", 5: "best"}, "sex": {1: "男", 2: "女"}}
    pyreadstat.write_sav(frame, str(tmp_path / "a.sav"), variable_value_labels=labels)
    rating, sex = read_table((tmp_path / "a.sav").rename(tmp_path / "问卷.sav")).columns
    assert (rating.kind, sex.kind, sex.texts()) == ("number", "category", ["男", "女", "男"])


def test_items_that_share_their_answers_are_a_scale(tmp_path):
    frame = pd.DataFrame({"q1": [1.0, 4], "q2": [2.0, 3], "region": [1.0, 4]})
    often, where = dict(enumerate("abcd", 1)), dict(enumerate("nesw", 1))
    labels = {"q1": often, "q2": often, "region": where}
    path = str(tmp_path / "a.sav")
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, column_labels={"q1": "Tea"})
    found = [(column.ordered, column.label) for column in read_table(path).columns]
    assert found == [(True, "Tea"), (True, ""), (False, "")]


@pytest.mark.parametrize("damage", ["no such variable", "a variable of text"])
def test_damaged_value_labels_get_a_message_not_a_crash(tmp_path, damage):
    path = tmp_path / "a.sav"
    pyreadstat.write_sav(pd.DataFrame({"x": [1.0]}), path, variable_value_labels={"x": {1: "a"}})
    data = bytearray(path.read_bytes())
    labelled = data.index(np.array([4, 1, 1], "<i4").tobytes())
    data[labelled + 8 if damage == "no such variable" else 180] = 7
    path.write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_a_compressed_variable_is_read_whole_and_its_checksum_is_checked(tmp_path):
    X = np.random.default_rng(0).random((300, 100))
    savemat(path := tmp_path / "a.mat", {"X": X}, do_compression=True)
    found = load(path).X
    assert np.array_equal(found, X) and found.flags.writeable
    path.write_bytes(path.read_bytes()[:-4] + bytes(4))
    with pytest.raises(InputError, match="damaged"):
        load(path, nargout=1)
