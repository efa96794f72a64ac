import datetime
from decimal import Decimal
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
from numpy.testing import assert_array_equal

from bayescheck import InputError, read_data

R = Path(__file__).parent / "r"
NAN = np.nan
SCORE = [0.52, 1.25, NAN, 2.1]


def workbook(path, merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(path)
    return path


def test_a_sheet_with_a_title_margins_merged_cells_and_numbers_as_text(tmp_path):
    rows = [
        [],
        [None, "Pilot"],
        [None, "Who", "Measures"],
        [None, "group", "score", "id"],
        [None, "a", 0.52, 1],
        [None, None, "1.25", 2],
        [],
        [None, "b", "#N/A", 3],
        [None, None, 2.1, 4],
    ]
    path = workbook(tmp_path / "a.xlsx", ["C3:D3", "B5:B6", "B8:B9"], Data=rows, Notes=[["Hi"]])
    for frame in (read_data(path, "score", labels="group"), read_data(path)):
        assert_array_equal(frame["score"], SCORE)
        assert frame["group"].tolist() == list("aabb")


@pytest.mark.parametrize("doses", [("10 mg", "20 mg"), (10, 20)])
def test_a_merged_cell_names_a_group_but_is_not_many_observations(tmp_path, doses):
    rows = [["dose", "score"], [doses[0], 1], [None, 2], [doses[1], 3], [None, 4]]
    path = workbook(tmp_path / "a.xlsx", ["A2:A3", "A4:A5"], Data=rows)
    for frame in (read_data(path, "score", labels="dose"), read_data(path)):
        assert frame["dose"].tolist() == [str(dose) for dose in doses for _ in "12"]
    with pytest.raises(InputError, match=r"merged down into row 3|no numbers"):
        read_data(path, "dose")


@pytest.mark.parametrize("cell", ["#DIV/0!", datetime.date(2024, 1, 2), True, "2,5"])
def test_a_cell_that_is_no_number_is_refused_with_its_row(tmp_path, cell):
    path = workbook(tmp_path / "a.xlsx", Data=[[], ["x"], [1.5], [0.5], [cell]])
    with pytest.raises(InputError, match=r"once, in row 5"):
        read_data(path, "x")


def test_the_decimal_option_leaves_true_numbers_alone(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Data=[["x"], [1.234], ["2,5"], [1e-20]])
    assert read_data(path, "x", decimal=",")["x"].tolist() == [1.234, 2.5, 1e-20]


def test_a_sheet_is_never_picked_by_guessing(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Pilot=[["x"], [1]], Main=[["x", "y"], [2, 3]])
    with pytest.raises(InputError, match=r"'Pilot', 'Main'.*--sheet"):
        read_data(path, "x")
    with pytest.raises(InputError, match="Did you mean 'Main'"):
        read_data(path, "x", sheet="Mian")
    assert read_data(path, "y")["y"].tolist() == [3]
    assert read_data(path, "y").attrs["file"] == f"{path} (sheet Main)"
    assert [read_data(path, "x", sheet=s)["x"][0] for s in ("pilot", 2)] == [1, 2]


def test_the_content_decides_the_format(tmp_path):
    assert read_data(workbook(tmp_path / "a.csv", Data=[["x"], [1]]))["x"].tolist() == [1]
    (tmp_path / "a.xls").write_text("id\tx\n1\t2\n")
    assert read_data(tmp_path / "a.xls")["x"].tolist() == [2]


def test_spss(tmp_path):
    frame = pd.DataFrame(
        {
            "agree": [1.0, 5, 9, -1],
            "sex": [1.0, 2, 1, 3],
            "day": [datetime.date(2024, 1, 2)] * 4,
            "name": ["a ", "", "b", "c"],
        }
    )
    pyreadstat.write_sav(
        frame,
        path := tmp_path / "a.sav",
        variable_value_labels={"agree": {1: "No", 5: "Yes", 9: "Refused"}, "sex": {1: "F", 2: "M"}},
        missing_ranges={"agree": [9, {"lo": -9, "hi": -1}]},
    )
    read = read_data(path, "AGREE", labels=["sex", "name"])
    assert_array_equal(read["agree"], [1, 5, NAN, NAN])
    assert read["sex"].tolist() == ["F", "M", "F", "3"]
    assert read["name"].fillna("?").tolist() == ["a", "?", "b", "c"]
    assert_array_equal(read_data(path, "agree", missing="yes")["agree"], [1, NAN, NAN, NAN])
    assert read_data(path, rows="2:3")["sex"].tolist() == [2, 1]
    with pytest.raises(InputError, match="2024-01-02"):
        read_data(path, "day")


@pytest.mark.parametrize("version", [8, 15])
@pytest.mark.parametrize("copies", [1, 500])
def test_stata(tmp_path, version, copies):
    rows = {"score": [0.52, 1.25, "a", 2.1], "arm": [0, 1, 0, 1], "site": ["a", "", "b ", "c"]}
    pyreadstat.write_dta(
        pd.DataFrame({name: values * copies for name, values in rows.items()}),
        path := tmp_path / "a.dta",
        version=version,
        missing_user_values={"score": ["a"]},
        variable_value_labels={"arm": {0: "placebo", 1: "drug"}},
    )
    frame = read_data(path, "score", labels=["arm", "site"])
    assert_array_equal(frame["score"], SCORE * copies)
    assert frame["arm"].tolist() == ["placebo", "drug"] * 2 * copies
    assert frame["site"].fillna("?").tolist() == list("a?bc") * copies
    assert read_data(path, "arm")["arm"].tolist() == [0, 1, 0, 1] * copies


@pytest.mark.parametrize("suffix", ["dta", "parquet"])
def test_a_missing_code_matches_in_single_precision(tmp_path, suffix):
    frame = pd.DataFrame({"x": np.array([1.5, 99.9], np.float32)})
    (frame.to_stata if suffix == "dta" else frame.to_parquet)(path := tmp_path / f"a.{suffix}")
    assert_array_equal(read_data(path, "x", missing=99.9)["x"], [1.5, NAN])
    assert read_data(path, labels="x", missing=99.9)["x"].isna().tolist() == [False, True]


def test_parquet(tmp_path):
    pd.DataFrame(
        {
            "count": pd.array([1, None], "Int64"),
            "exact": [Decimal("1.250"), None],
            "dose": pd.Categorical([20, 5]),
            "wait": pd.to_timedelta([1, 2], "s"),
            "passed": [True, None],
            "typed": ["2.5", None],
        },
        index=[7, 3],
    ).to_parquet(path := tmp_path / "a.parquet")
    numbers = read_data(path, ["count", "exact", "dose", "passed"]).to_numpy()
    assert_array_equal(numbers, [[1, 1.25, 20, 1], [NAN, NAN, 5, NAN]])
    assert list(read_data(path)) == ["count", "exact", "dose", "wait", "passed", "typed"]
    assert_array_equal(read_data(path, "typed")["typed"], [2.5, NAN])
    assert read_data(path, labels="typed")["typed"].fillna("?").tolist() == ["2.5", "?"]
    with pytest.raises(InputError, match="no numbers"):
        read_data(path, "wait")


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        ("score", SCORE),
        ("count", [3, NAN, 5, 6]),
        ("passed", [1, NAN, 0, 1]),
        ("dose", [10, 5, NAN, 20]),
        ("typed", [1.5, 2, NAN, 3]),
        ("scaled", [1.04, 2.5, NAN, 4.2]),
        ("agree", [1, 5, NAN, NAN]),
        ("big", [1, 2, NAN, 4]),
    ],
)
def test_r_columns_give_their_values_and_never_their_codes(column, expected):
    assert_array_equal(read_data(R / "frame.rds", column)[column], expected)


@pytest.mark.parametrize("column", ["group", "grade", "day", "moment"])
def test_r_factors_and_dates_are_not_numbers(column):
    with pytest.raises(InputError, match="no numbers"):
        read_data(R / "frame.rds", column)


def test_r_labels():
    frame = read_data(R / "frame.rds", labels=["group", "agree"]).fillna("?")
    assert frame.to_dict("list") == {
        "group": ["b", "Größe", "b", "?"],
        "agree": ["No", "Yes", "?", "?"],
    }
    assert list(read_data(R / "frame.rds")["dose"].cat.categories) == ["5", "10", "20"]


def test_r_objects():
    assert read_data(R / "vector.rds").to_dict("list") == {"vector": [0.52, 1.25]}
    assert_array_equal(read_data(R / "matrix.rds", "score")["score"], SCORE)
    assert_array_equal(read_data(R / "workspace.RData", sheet="first")["score"], SCORE)
    assert read_data(R / "workspace.RData", "rt")["rt"].tolist() == [1, 2, 3, 4]
    with pytest.raises(InputError, match=r"'first', 'second'.*--sheet"):
        read_data(R / "workspace.RData", "score")
    with pytest.raises(InputError, match="not a data frame"):
        read_data(R / "function.rds")


@pytest.mark.parametrize("name", ["csv.csv", "csv2.csv", "table.txt", "table-tabs.txt"])
def test_text_that_r_wrote(name):
    for frame in (read_data(R / f"write-{name}", "score"), read_data(R / f"write-{name}")):
        assert_array_equal(frame["score"], [1.04, 2.5, NAN, 4.2])


@pytest.mark.parametrize("suffix", [".xlsx", ".sav", ".dta", ".parquet", ".rds", ".RData"])
def test_a_damaged_file_is_refused(tmp_path, suffix):
    (path := tmp_path / f"a{suffix}").write_bytes(b"\x1f\x8b not what it says")
    with pytest.raises(InputError, match="Cannot read"):
        read_data(path)
