"""Reading and saving, beside libraries that are told the format and check nothing."""

import pandas as pd
import pyreadstat
import rdata

import bayescheck as bc
from survey_cases.case import Case, InR, experiment, sample

TITLE = "Files"
WANTED = ["y", "g"]

# The size of the larger file, a writer, and the usual reader.
FORMATS = {
    "csv": (
        1_000_000,
        lambda frame, path: frame.to_csv(path, index=False),
        lambda path: pd.read_csv(path, usecols=WANTED),
    ),
    "xlsx": (
        20_000,
        lambda frame, path: frame.to_excel(path, index=False),
        lambda path: pd.read_excel(path, usecols=WANTED, engine="calamine"),
    ),
    "sav": (200_000, pyreadstat.write_sav, lambda path: pd.read_spss(path, usecols=WANTED)),
    "dta": (200_000, pyreadstat.write_dta, lambda path: pd.read_stata(path, columns=WANTED)),
    "parquet": (
        1_000_000,
        pd.DataFrame.to_parquet,
        lambda path: pd.read_parquet(path, columns=WANTED),
    ),
    "rds": (
        200_000,
        lambda frame, path: InR("saveRDS(d, path)", d=frame, path=path).repeat(1),
        rdata.read_rds,
    ),
}


def cases():
    for suffix, (largest, write, read) in FORMATS.items():
        for rows in (200, largest):
            frame, path = experiment(rows, predictors=8).round(4), f"{rows}.{suffix}"
            write(frame if suffix == "rds" else frame.astype({"g": str}), path)
            yield Case(
                "read_data",
                f"2 of 10 columns, {rows:,} rows of .{suffix}",
                lambda: bc.read_data(path, "y", labels="g"),
                {"rdata" if suffix == "rds" else "pandas": lambda: read(path)},
            )
    yield Case("example", "Old Faithful", lambda: bc.example("old_faithful"))

    results = {
        "a normality check": bc.check_normality(sample("skewed", 400)).completed(),
        "100 groups' checks": bc.check_normality("y", by="g", data=experiment(3000, groups=100)),
    }
    for task, result in results.items():
        yield Case("save", task, lambda: bc.save(result, "result.json"))
        bc.save(result, "result.json")
        yield Case("load", task, lambda: bc.load("result.json"))
