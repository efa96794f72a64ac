import numpy as np
import pytest

from bayescheck import InputError, read_data

SCORES, OTHERS = np.random.default_rng(1).normal(50, 9, (2, 60)).round(1)
MEAN, SD, SUM = f"{SCORES.mean():.2f}", f"{SCORES.std(ddof=1):.1f}", f"{SCORES.sum():.1f}"
TABLES = {
    "long": ["id,group,score", *(f"{i},{'ab'[i % 2]},{x}" for i, x in enumerate(SCORES, 1))],
    "named": ["id,score", *(f"P{i},{x}" for i, x in enumerate(SCORES, 1))],
    "wide": ["score,other", *(f"{x},{y}" for x, y in zip(SCORES, OTHERS, strict=True))],
    "alone": ["score", *map(str, SCORES)],
}
LABELS = ["Mean score", "Average RT", "Overall", "Avg.", "Mean (all)", "Standard error", "All"]


@pytest.fixture
def read(tmp_path):
    def read(lines, *columns, **options):
        (path := tmp_path / "data.csv").write_text("\n".join(lines))
        return read_data(path, *columns, **options)

    return read


@pytest.mark.parametrize(
    ("table", "footer"),
    [
        ("long", [f",,{SUM}"]),
        ("long", [f",,{SCORES.mean():.1f}"]),
        ("long", [f",,{MEAN}", f",,{SD}"]),
        ("long", [",,60", f",,{MEAN}"]),
        ("long", [",,", ",,49", ",,8"]),
        ("long", [",,", ",a,49", ",b,51"]),
        ("long", [f",a,{SCORES[1::2].mean():.3f}", f",b,{SCORES[::2].mean():.3f}"]),
        ("long", [f"Media,,{MEAN}"]),
        *(("long", [f"{label},,51"]) for label in LABELS),
        ("named", [f"Mean score,{MEAN}"]),
        ("named", ["", "Mean of a,49", "Mean of b,51"]),
        ("wide", [",", f"{MEAN},{OTHERS.mean():.2f}"]),
        ("wide", [f"{SCORES.mean()},{OTHERS.mean()}"]),
        ("alone", [SUM]),
        ("alone", ["", MEAN, SD]),
    ],
)
def test_summary_rows_are_never_observations(read, table, footer):
    lines = TABLES[table] + footer
    for columns in ("score", None):
        with pytest.raises(InputError, match="--rows :61 leaves it out"):
            read(lines, columns)
    assert read(lines, "score", rows=":61")["score"].tolist() == SCORES.tolist()


DRAWS = {
    "Likert": lambda rng, n: rng.integers(1, 6, n),
    "counts": lambda rng, n: rng.poisson(0.4, n),
    "ages": lambda rng, n: rng.integers(18, 70, n),
    "times": lambda rng, n: rng.lognormal(0, 1, n).round(3),
}


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_clean_rows_are_not_taken_for_summaries(read, draw):
    rng = np.random.default_rng(2)
    for n in [5, 8, 12, 30, 100] * 4:
        x, y = draw(rng, n), draw(rng, n)
        some_ids = [f"{i if rng.random() > 0.1 else ''},{v}" for i, v in enumerate(x, 1)]
        unequal = [f"{v if i < n - 2 else ''},{x[i]}" for i, v in enumerate(y)]
        gaps = [f"{v}\n" if rng.random() < 0.1 else str(v) for v in x]
        for lines in (["id,x", *some_ids], ["y,x", *unequal], ["x", *gaps]):
            assert read(lines, "x")["x"].tolist() == x.tolist()


@pytest.mark.parametrize("last", ["61b,a,50.5", "pilot,a,50.5", ",a,50.5", "61,average,50.5"])
def test_an_odd_last_participant_is_kept(read, last):
    assert read([*TABLES["long"], last], "score")["score"].tolist() == [*SCORES, 50.5]


def test_a_groups_mean_between_observations_is_refused(read):
    lines = TABLES["long"]
    with pytest.raises(InputError, match="Row 12 is labelled 'Mean of a'"):
        read([*lines[:11], "Mean of a,a,50", *lines[11:]], "score")


@pytest.mark.parametrize(
    "text",
    [
        "id,start_date,end_date,y\n1,unknown,ongoing,30\n2,,,4\n3,,,5\n4,,,7\n",
        "respondent_id,start_date,end_date,y\n,,,30\n2,1/1/20,2/1/20,4\n3,1/1/20,2/1/20,5\n",
        "dose,y\n1,3.5\n1,4.1\n2,5.2\n2,2.2\n\ncontrol,3.7\ncontrol,4.4\n",
        "cond,y\n" + "partial,4\npartial,6\n" * 5 + "total,7\ntotal,7.5\n" * 5,
    ],
)
def test_rows_that_only_resemble_headers_or_summaries_are_read(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    expected = [float(line.rpartition(",")[2]) for line in text.split()[1:]]
    assert read_data(tmp_path / "a.csv", "y")["y"].tolist() == expected
