import gzip
import io
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from bayescheck import InputError, example, read_data
from bayescheck.core.sample import as_numbers, observed
from bayescheck.data import blocks, formats, table
from bayescheck.data.reader import column_names

CLEAN = [0.52, 1.25, 0.75, 2.10, 1.40, 0.95, 1.85, 1.10, 3.20, 0.60, 1.55, 1.30]
NAN = np.nan


@pytest.fixture
def read(tmp_path):
    def read(content, *columns, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_data(path, *columns, **options)

    return read


def test_every_ordinary_file_gives_the_clean_numbers(cases):
    paths = [p for p in (cases / "files").glob("*.[ct][sx][vt]") if "refuse" not in p.name]
    assert len(paths) >= 9
    for path in paths:
        whole = read_data(path).rename(columns=str.lower)["score"]
        for column in (read_data(path, "score").iloc[:, 0], whole):
            values, source = observed(column, "x")
            assert values.tolist() == CLEAN, path.name
            assert source.rows_dropped == (3 if path.name == "missing-codes.csv" else 0)
            assert source.file == str(path)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("text-among-numbers", r"'R' \(once, in row 7\).*--missing R"),
        ("two-columns-one-name", "Two columns are called 'score'"),
        ("header-only", "no observations"),
    ],
)
def test_the_unreadable_files_are_refused(cases, name, message):
    with pytest.raises(InputError, match=message):
        read_data(cases / "files" / f"refuse-{name}.csv", "score")


LAYOUTS = {
    "tabs": "id\tscore\n1\t0.5\n2\t-1.25\n3\t2\n",
    "bars": "id|score\n1|0.5\n2|-1.25\n3|2\n",
    "old Mac line ends": "id,score\r1,0.5\r2,-1.25\r3,2",
    "aligned by spaces": "  id   score\n   1     0.5\n   2   -1.25\n   3       2\n",
    "spaces and decimal commas": "id score\n1 0,5\n2 -1,25\n3 2\n",
    "space after comma": "A title\nid, score\n1, 0.5\n2, -1.25\n3, 2\n",
    "Excel's sep line": "sep=;\nid;score\n1;0,5\n2;-1,25\n3;2\n",
    "quoted decimal commas": 'id,score\n1,"0,5"\n2,"-1,25"\n3,2\n',
    "true minus": "id,score\n1,0.5\n2,−1.25\n3,+2\n",
    "exponents": "id;score\n1;5E-01\n2;-1,25E+00\n3;2\n",
    "percent": "id;score\n1;0,5 %\n2;-1,25 %\n3;2 %\n",
    "currency": "id,score\n1,$0.50\n2,-$1.25\n3,$2\n",
    "NumPy's header": "# id score\n1 0.5\n2 -1.25\n3 2\n",
    "title with a comma": "Pilot, spring\n\nscore\n0,5\n-1,25\n2\n",
    "title and gap": "Pilot\n\nscore\n0.5\n-1.25\n2\n",
    "title that repeats the name": "Score\nid,score\n1,0.5\n2,-1.25\n3,2\n",
    "title over two lines": '"Pilot\nstudy",\nid,score\n1,0.5\n2,-1.25\n3,2\n',
    "metadata": "Study,Pilot\nBy,Lab\n\nid,score\n1,0.5\n2,-1.25\n3,2\n",
    "merged header": ",Before,\nid,score,rt\n1,0.5,1\n2,-1.25,1\n3,2,1\n",
    "comments": "# made by, a program\n# a, b, c\nid,score\n1,0.5\n2,-1.25\n# end\n3,2\n",
    "pandas index": ",score\n0,0.5\n1,-1.25\n2,2\n",
    "trailing delimiters": "id,score\n1,0.5,\n2,-1.25,\n3,2,\n",
    "semicolons inside": "id,tags,score\n1,a;b,0.5\n2,a;c,-1.25\n3,b;c,2\n",
    "line break inside": 'id,note,score\n1,"well,\nfine",0.5\n2,,-1.25\n3,5" tall,2\n',
    "spacing": "\n\nid,score\n\n1,0.5\n  \n2,-1.25\n , \n3,2\n\n",
    "note": "id,score\n1,0.5\n2,-1.25\n3,2\nNote. Scores are raw\n",
    "padded note": "id,score\n1,0.5\n2,-1.25\n3,2\n,\nCollected in spring,\n",
    "older Qualtrics": "StartDate,EndDate,score\nStart,End,How?\n,,0.5\n,,-1.25\n,,2\n",
    "Qualtrics option": "StartDate,EndDate,score\nAnfang,Ende,1\n,,0.5\n,,-1.25\n,,2\n",
    "Qualtrics, no dates": "ResponseId,score\nResponse ID,1\nR_1,0.5\nR_2,-1.25\nR_3,2\n",
    "SurveyMonkey": "Respondent ID,Start Date,End Date,score\n,,,1\n7,,,0.5\n8,,,-1.25\n9,,,2\n",
    "no survey": "Start date,End date,score\nMay,June,0.5\nMay,July,-1.25\nJune,July,2\n",
    "first dates missing": "Start date,End date,score\n,,0.5\n2024-01-01,,-1.25\n,,2\n",
    "prose with a row's commas": 'id,note,score\nA,"a, b\nc, d",0.5\nB,,-1.25\nC,,2\n',
    "a list over two lines": 'id,note,score\n1,"a,b\nc,d",0.5\n2,,-1.25\n3,,2\n',
    "someone called Max": "name,score\nAda,0.5\nBo,-1.25\nMax,2\n",
    "a condition called total": "scale,score\ntotal,0.5\nverbal,-1.25\ntotal,2\n",
    "times of day": "start time,score\n2024-01-01 10:00,0.5\n2024-01-01 11:00,-1.25\nNA,2\n",
}


@pytest.mark.parametrize("content", LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(read, content):
    assert read(content, "score")["score"].tolist() == [0.5, -1.25, 2]
    assert read(content)["score"].tolist() == [0.5, -1.25, 2]


@pytest.mark.parametrize(
    "content",
    [
        "0.5\n-1.25\n2\n",
        "0,5\n-1,25\n2\n",
        "0.5, -1.25, 2\n",
        "0.5,-1.25,2",
        "0,5 -1,25 2",
        "0,5;-1,25;2",
        "\ufeff0.5\r\n \r\n-1.25\r\n2\r\n",
    ],
)
def test_a_plain_list_keeps_its_first_number(read, content):
    assert read(content).to_dict("list") == {"column1": [0.5, -1.25, 2]}


SETTLED = [
    ('id,x\n1,"1,234"\n2,987\n', "1.234 or 1234", {"decimal": "."}, [1234, 987]),
    ("id;x\n1;1,234\n2;2,500\n", "row 2", {"decimal": ","}, [1.234, 2.5]),
    ("id;x\n1;1.234\n2;2.500\n", "--decimal", {"decimal": ","}, [1234, 2500]),
    ('ticked,x\n"1,2","1,234"\n3,987\n', "--decimal", {"decimal": "."}, [1234, 987]),
    ("version;x\n1.1;1,234\n1.1;2,500\n", "--decimal", {"decimal": ","}, [1.234, 2.5]),
    ("x\n987\n1.204\n850\n", "'1.204' in row 3", {"decimal": ","}, [987, 1204, 850]),
    ('id,x\n1,0.52\n2,"1,234"\n', "--decimal", {"decimal": "."}, [0.52, 1234]),
    ("x,y\nms,s\n1,2\n3,4\n", "--rows 3:", {"rows": "3:"}, [1, 3]),
    ("id,x\n1,1\n2,3\nMean,2\n", "Row 4 .*'Mean'.*--rows :3", {"rows": ":3"}, [1, 3]),
    ("id,x\n1,1\n2,3\n\nM,2\nSD,1.4\n", "Row 5 .*--rows :3", {"rows": ":3"}, [1, 3]),
    ("who,x\nAda,1\nBo,3\nTotal:,4\n", "Row 4", {"rows": "2:4"}, [1, 3, 4]),
    ("id,x\n1,1\n2,3\n3,8\n,4\n", "Row 5 .*mean or total", {"rows": ":4"}, [1, 3, 8]),
    ("id,x\n1,1\n2,3\n\nOther,\n7,9\n", "Row 5 .*another table", {"rows": ":3"}, [1, 3]),
    ("id,x\n1,1\n2,3\nthe end\n", "Row 4 .*1 cell", {"rows": ":3"}, [1, 3]),
    ("y,x\nHow old?,1\n22,3\n23,4\n25,5\n", "Row 2 .*--rows 3:", {"rows": "3:"}, [3, 4, 5]),
    ("y,x\nHow old?,1\n22,3\n23,4\n25,5\n", "--rows 2:", {"rows": "2:"}, [1, 3, 4, 5]),
    ("id,x\n1,1\n2,inf\n", "infinite.*row 3", {"missing": "inf"}, [1, NAN]),
    ("id,x\n1,1\n2,#DIV/0!\n", "'#DIV/0!'", {"missing": "#DIV/0!"}, [1, NAN]),
    ("т,x\nа,1\nЃ,2\n".encode("cp1251"), "--encoding", {"encoding": "cp1251"}, [1, 2]),
]


@pytest.mark.parametrize(("content", "message", "options", "expected"), SETTLED)
def test_a_refusal_names_the_option_that_settles_it(read, content, message, options, expected):
    with pytest.raises(InputError, match=message):
        read(content, "x")
    assert_array_equal(read(content, "x", **options)["x"], expected)


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("0,52\n1,25\n", {"decimal": ","}, {"column1": [0.52, 1.25]}),
        ("0,52\n1,25\n", {"delimiter": ","}, {"column1": [0, 1], "column2": [52, 25]}),
        ("who,2019\nAda,1\nBo,2\n", {"header": 1}, {"who": ["Ada", "Bo"], "2019": [1, 2]}),
        ("Ada,1\nBo,2\n", {"header": 0}, {"column1": ["Ada", "Bo"], "column2": [1, 2]}),
        ("2019;2020\n3;1\n", {"header": 1}, {"2019": [3], "2020": [1]}),
        ("0\n0.5\n1.5\n", {"header": 1}, {"0": [0.5, 1.5]}),
    ],
)
def test_a_first_row_that_reads_two_ways_is_refused(read, content, options, expected):
    with pytest.raises(InputError, match=f"--{next(iter(options))}"):
        read(content)
    assert read(content, **options).to_dict("list") == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,x\n1,0,52\n2,1,25\n", "2 cell.*have 3.*decimal commas"),
        ("id,x\n1,0.5\n2,1,25\n3,2\n", "Row 3 .*3 cell"),
        ("id,x,y\n1,5,6\n2,7\n3,8,9\n", "Row 3 .*2 cell"),
        ('x,note\n1,a\n2,"\n3,b\n4,c\n', "quotation mark in row 3"),
        ('id,note,x\n1,ok,2\n2,"great,3\n3,"bad,4\n4,x,6\n', "quotation mark in row 3"),
        ('id,note,x\r1,ok,2\r2,"a,3\r3,b,\r4,c",6\r5,d,7', "quotation mark in row 3"),
        ('g\tx\nctl\t2\n"\t3\n"\t4\ntrt\t6\n', "quotation mark in row 3"),
        ('x\tg\n2\tctl\n3\t"\n4\t"\n6\ttrt\n', "quotation mark in row 3"),
        ("id;x\n1;0,5\n2;1.25\n3;2,5\n", "'1.25'.*row 3.*one notation"),
        ("id,x\n1,0.04\n2,5%\n3,0.1\n", "'5%'.*row 3"),
        ("id,x\n1,2024-01-05\n2,2024-01-06\n", "no numbers"),
        ("id;x\n1;05.01.2024\n2;06.01.2024\n", "no numbers"),
        ("id,x\n1,3\n2,0x10\n3,1_0\n", "'0x10'.*1 other"),
        ("id,x\n1,3\n2,<5\n", "'<5'"),
        ("Title\n\nid,x\n1,3\n \n\n2,R\n3,R\n", r"'R' \(2 times, first in row 7\)"),
        ("id,x\n1,3\nid,x\n2,4\n", "'x'.*row 3"),
        ("", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not text"),
    ],
)
def test_what_would_be_misread_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, "x")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('id,x\n1,"1,234.5"\n2,"2,000"\n', [1234.5, 2000]),
        ("id;x\n1;1.234,5\n2;2.000\n", [1234.5, 2000]),
        ("id;x\n1;1 234,5\n2;2\u202f000\n", [1234.5, 2000]),
        ("id;x\n1;1'234.5\n2;2'000\n", [1234.5, 2000]),
        ("y;x\n0,5;1,234\n0,7;2,500\n", [1.234, 2.5]),
        ('y,x\n0.5,"1,234"\n0.7,987\n', [1234, 987]),
        ("x\n1.234\n2.500\n3\n", [1.234, 2.5, 3]),
        ('x\n1.5\n""\n2\n', [1.5, NAN, 2]),
        ("id,x\n1,TRUE\n2,FALSE\n", [1, 0]),
    ],
)
def test_notations(read, content, expected):
    assert_array_equal(read(content, "x")["x"], expected)


def test_a_name_with_a_comma_or_space_above_one_column(read):
    assert read("time, s\n0,5\n1,25\n", "time, s").iloc[:, 0].tolist() == [0.5, 1.25]
    assert read("my time\n1 234\n2 500\n", "my time").iloc[:, 0].tolist() == [1234, 2500]


def test_a_cell_of_data_is_not_taken_for_the_header(read):
    with pytest.raises(InputError, match="no column called 'yes'"):
        read("who,answer\nAda,yes\nBo,no\n", labels="yes")
    assert read("Age,31\nHand,left\n\nid,x\n1,2\n", "x")["x"].tolist() == [2]


def test_missing_codes_match_by_value(read):
    content = "g;x\n-99;-99,0\na;-99\nb;1,5\n-99.0;R\n"
    frame = read(content, "x", labels="g", missing=[-99, "R"])
    assert_array_equal(frame["x"], [NAN, NAN, 1.5, NAN])
    assert frame["g"].isna().tolist() == [True, False, False, True]


@pytest.mark.parametrize("codes", ["4,5", "4 5", "4, 5", "4;5", "4,R"])
def test_a_list_of_missing_codes_is_refused(read, codes):
    with pytest.raises(InputError, match="--missing 4 --missing"):
        read("x\n1\n4\n4.5\n5\n", "x", missing=codes)


def test_a_missing_code_may_hold_commas_and_spaces(read):
    frame = read("g;x\nno;3, 4\nyes;3\nno;-9,9\n", missing=["3, 4", "-9,9", "no answer"])
    assert_array_equal(frame["x"], [NAN, 3, NAN])
    assert frame["g"].notna().all()


def test_a_full_stop_is_no_group(read):
    assert read("g,x\nm,1\n.,2\n", labels="g")["g"].isna().tolist() == [False, True]


def test_a_column_of_words_is_refused_with_the_files_row(read):
    with pytest.raises(InputError, match=r"'ctl' \(2 times, first in row 2\)"):
        as_numbers(read("g,x\nctl,1\nctl,2\n")["g"], "g")


def test_an_undeclared_code_is_pointed_out(read):
    with pytest.warns(UserWarning, match=r"-99 \(once, in row 3\).*--missing -99"):
        assert read("x\n1\n-99\n2\n3\n", "x")["x"].tolist() == [1, -99, 2, 3]


def test_labels_that_look_the_same_are_the_same(read):
    content = "g,x\n a ,1\na\u00a0,2\né,3\ne\u0301,4\n1.0,5\n1,6\nnull,7\n01,8\n"
    assert read(content, labels="g")["g"].tolist() == [*"aaéé11", "null", "01"]
    with pytest.warns(UserWarning, match="'Male' and 'male'"):
        read("g,x\nMale,1\nmale,2\n", labels="g")


def test_stray_text_stops_only_its_own_column(read):
    frame = read("Title\nid,years,x,x\n1,5,1,2\n2,R,3,4\n3,R,5,6\n")
    assert list(frame) == ["id", "years", "x (column 3)", "x (column 4)"]
    assert frame["years"].tolist() == ["5", "R", "R"]
    assert as_numbers(frame["id"], "id").tolist() == [1, 2, 3]
    with pytest.raises(InputError, match=r"'R' \(2 times, first in row 4\)"):
        as_numbers(frame["years"], "years")


def test_columns_are_found_loosely_but_never_guessed(read):
    content = "Reaction  Time,a,A\n1,2,3\n"
    assert list(read(content, ["A", " reaction time"])) == ["A", "Reaction Time"]
    with pytest.raises(InputError, match="Did you mean 'Reaction Time'"):
        read(content, "reaction tmie")
    with pytest.raises(InputError, match="twice"):
        read(content, "a", labels="a")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Größe", "°C", "€", "Ü"])
def test_encodings(read, encoding, name):
    assert read(f"{name}\n1\n".encode(encoding)).to_dict("list") == {name: [1]}


def test_row_numbers_hold_across_batches(read, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 64)
    lines = ["Title", "id,x", *(" " if n % 7 == 0 else f"{n},{n}" for n in range(3, 400))]
    assert read("\n".join(lines), "x")["x"].tolist() == [n for n in range(3, 400) if n % 7]
    assert read("\n".join(lines), "x", rows="299:302")["x"].tolist() == [299, 300, 302]
    with pytest.raises(InputError, match=r"row 400\)"):
        read("\n".join([*lines, "400,R"]), "x")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("size", [5, 16, 61])
def test_a_block_may_end_inside_a_quoted_cell(read, monkeypatch, end, size):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", size)
    notes = [f'say ""é""{end * (n % 3)}then{end * (n % 2)}{"stop" * n}' for n in range(40)]
    content = end.join(["x,note", *(f'{n},"{note}"' for n, note in enumerate(notes))])
    frame = read(content, "x", labels="note")
    assert frame["x"].tolist() == list(range(40))
    assert frame["note"].tolist() == [note.replace('""', '"') for note in notes]
    with pytest.raises(InputError, match="Row 42 "):
        read(f"{content}{end}1,2,3", "x")


def test_standard_input_can_be_read_twice(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"id;x\n1;0,5\n")))
    assert column_names("-") == ["id", "x"]
    frame = read_data("-", "x")
    assert (frame["x"].tolist(), frame.attrs["file"]) == ([0.5], "standard input")


def test_compressed_text(tmp_path):
    (tmp_path / "data.csv.gz").write_bytes(gzip.compress(b"id,x\n1,0.5\n"))
    assert read_data(tmp_path / "data.csv.gz", "x")["x"].tolist() == [0.5]


def test_paths_that_are_no_file(tmp_path):
    (tmp_path / "scores.csv").touch()
    with pytest.raises(InputError, match=r"no file .*Did you mean 'scores\.csv'"):
        read_data(tmp_path / "score.csv")
    with pytest.raises(InputError, match="not a file"):
        read_data(tmp_path)


@pytest.mark.parametrize(
    "options",
    [
        {"sheet": "a"},
        {"decimal": ";"},
        {"delimiter": "::"},
        {"encoding": "nonsense"},
        {"header": -1},
        {"header": 9},
        {"rows": "5:2"},
        {"rows": "7:"},
    ],
)
def test_bad_options(read, options):
    with pytest.raises(InputError):
        read("id,x\n1,2\n", **options)


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(table, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="more than 2 rows"):
        read("x\n1\n2\n3\n")
    monkeypatch.setattr(formats, "MAX_BYTES", 4)
    with pytest.raises(InputError, match="larger than"):
        read("x\n1\n2\n")


def test_examples():
    # R: mean(nhtemp), colMeans(faithful).
    assert example("new_haven")["temperature"].mean() == pytest.approx(51.16)
    assert example("old_faithful").mean().tolist() == pytest.approx([3.487783, 70.897059])
    shapes = {"sleep": (10, 3), "tooth_growth": (60, 3), "iris": (150, 5), "mtcars": (32, 12)}
    assert {name: example(name).shape for name in shapes} == shapes
    assert example("iris").attrs["file"] == "example:iris"
    with pytest.raises(InputError, match="Did you mean 'old_faithful'"):
        example("faithful")


@given(
    st.lists(st.floats(allow_infinity=False), min_size=1, max_size=20),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (",", ",")]),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_what_pandas_writes_is_read_bit_for_bit(tmp_path_factory, values, marks, encoding):
    values = [0.25, *values]
    path = tmp_path_factory.mktemp("written") / "data.csv"
    frame = pd.DataFrame({"who": "a b", "x": values})
    frame.to_csv(path, sep=marks[0], decimal=marks[1], encoding=encoding)
    assert_array_equal(read_data(path, "x")["x"], values)


@given(st.text('x1,;."\n\t -#', max_size=30))
def test_any_text_is_read_or_refused_for_a_reason(tmp_path_factory, content):
    path = tmp_path_factory.mktemp("any") / "data.csv"
    path.write_text(content)
    try:
        assert len(read_data(path))
    except InputError as error:
        assert "Cannot read" not in str(error)
