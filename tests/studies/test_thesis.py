import functools
import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import bayescheck
from bayescheck.cli.main import main
from bayescheck.studies import populations
from bayescheck.studies.analyses import normality_factors
from bayescheck.studies.runner import run_study
from bayescheck.studies.thesis import illustrations, real_data, simulated
from bayescheck.studies.thesis.folder import Folder
from bayescheck.studies.thesis.grids import POPULATIONS, grids


def mixture_cdf(x):
    return 0.75 * stats.norm.cdf(x, 2) + 0.25 * stats.norm.cdf(x, -2)


def test_generators_draw_from_the_distributions_they_name():
    rng, n = np.random.default_rng(1), 50_000
    for x, cdf in (
        (populations.mixture(rng, n, location=2, theta=0.75), mixture_cdf),
        (populations.skew_normal(rng, n, alpha=-3, location=1), stats.skewnorm(-3, 1).cdf),
    ):
        assert stats.kstest(x, cdf).pvalue > 0.01
    for population in POPULATIONS.values():
        assert population.draw(rng, n).std() == pytest.approx(population.sd, rel=0.01)


def test_the_light_analysis_agrees_with_the_reference_values():
    x = bayescheck.example("new_haven").iloc[:, -1].to_numpy()
    found = normality_factors(x, hypotheses=["mixture", "thesis_bimodal"], seed=1)
    assert found["log_bf10_mixture"] == pytest.approx(-0.12, abs=0.1)
    assert found["log_bf10_thesis_bimodal"] == pytest.approx(-10.66, abs=0.1)


@pytest.mark.parametrize("number", [7, 8, 9])
def test_the_prior_grids_hold_the_recommended_priors(number):
    recommended = {7: "Normal(0.5, 0.1)", 8: "Normal(0, 1)", 9: "Cauchy(0, 0.2)"}[number]
    assert recommended in [str(*level.value.values()) for level in grids()[number].priors]


def test_the_drawn_densities_are_the_textbook_ones():
    normal, mixture, skewed, _ = (f.panels[0].lines for f in illustrations.model_figures(seed=1))
    theta, _, alpha = (panel.lines[0] for panel in illustrations.recommended_priors().panels)
    for line, density in (
        (normal[2], stats.norm(-3, 1.5).pdf),
        (mixture[1], lambda x: 0.75 * stats.norm.pdf(x, 1) + 0.25 * stats.norm.pdf(x, -1)),
        (skewed[1], stats.skewnorm(-10).pdf),
        (theta, stats.truncnorm(-5, 5, 0.5, 0.1).pdf),
        (alpha, lambda x: 0.2 / np.pi / (0.04 + x**2)),
    ):
        np.testing.assert_allclose(line.y, density(line.x), atol=1e-3)


def test_figures_put_the_normal_model_first_and_summarise_replications():
    rows = [
        {"lambda": 1, "theta": theta, "log_bf10_mixture": 10 * theta + r, "log_bf10_skewed": 2}
        for theta in (0.5, 0.1)
        for r in range(11)
    ]
    panels = simulated.mixture_panels(simulated.oriented(pd.DataFrame(rows))).panels
    lines = {panel.y_label: panel.lines[0] for panel in panels}
    assert [list(line.y) for line in lines.values()] == [[-6, -10], [4, 8], [-2, -2]]
    assert (list(lines["log BF₁₃"].lower), list(lines["log BF₁₃"].upper)) == ([0, 4], [8, 12])


def test_the_tutorial_figure_passes_through_its_published_value():
    line = real_data.tutorial_figure().panels[0].lines[0]
    assert round(np.interp(0.79, line.x, line.y)) == 17


@pytest.fixture
def folder(tmp_path):
    rng = np.random.default_rng(1)
    data = tmp_path / "data"
    data.mkdir()
    scores = {"mean_NEO": rng.normal(np.tile([1, 0], 20)), "Sex": ["M", "F"] * 20}
    pd.DataFrame(scores).to_csv(data / "Kitchen Rolls.csv", index=False)
    years = [*rng.integers(1, 15, 40), *"RRRRR", None]
    pd.DataFrame({"Name": "x", "Experience": years}).to_csv(data / "nba_2015.csv", index=False)
    for name in ("eye_1.csv", "eye_2.csv", "reading.csv", "keyboard.csv"):
        (data / name).write_text("other\n1\n2\n")
    return data


def test_real_data_come_from_the_folder_and_each_gap_has_its_reason(folder):
    real = real_data.RealData(Folder(folder), seed=1)
    figures = [*real.prior_figures(), *real.normality_figures()]
    (table,) = real.ttest_table()
    assert [figure.label[7:] for figure in figures] == ["5", "6", "15", "16"]
    assert "(N = 45)" in figures[-1].note
    means = pd.read_csv(folder / "Kitchen Rolls.csv").groupby("Sex")["mean_NEO"].mean()
    difference = f"−{means['M'] - means['F']:.3f}"
    assert [row[:5] for row in table.rows] == [
        ("Kitchen Rolls", "40", "mean_NEO", "F − M", difference)
    ]
    reasons = ["no file has 'bgg'", "'drp'", "any of eye_1.csv, eye_2.csv", "'invisibility'"]
    assert all(reason in item for reason, item in zip(reasons, real.missing, strict=True))


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--data", "absent"], "data folder absent"), (["--replications", "1"], "2 or more")],
)
def test_the_command_refuses_bad_options_before_any_work(options, message, tmp_path, capsys):
    assert main(["study", "thesis", "--out", str(tmp_path), *options]) == 2
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())


@pytest.mark.slow
def test_the_command_writes_every_figure_and_then_resumes(folder, tmp_path, capsys):
    out, saved = tmp_path / "out", tmp_path / "saved.json"
    command = ["study", "thesis", f"--out={out}", f"--data={folder}", "--replications=2"]
    assert main([*command, f"--save={saved}"]) == 0
    study, table = bayescheck.load(saved), (out / "thesis-study.csv").read_bytes()
    labels = {exhibit.label for section in study.sections for exhibit in section.exhibits}
    figures = {f"Figure {number}" for number in range(1, 19)} - {"Figure 17"}
    assert labels == figures | {"Table 2", "Table A", "Tutorial Figure 1"}
    page = (out / "thesis-study.html").read_text(encoding="utf-8")
    assert all(label in page.replace("\xa0", " ") for label in labels) and "Board games" in page
    frame = study.to_frame()
    assert frame["failure"].isna().all() and frame["mcse"].max() < 0.05

    capsys.readouterr()
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == study.to_dict()
    assert (out / "thesis-study.csv").read_bytes() == table


def test_a_grid_whose_every_cell_fails_says_why():
    grid = grids()[14]._replace(sizes=[2])
    run = functools.partial(run_study, replications=1, workers=1)
    with pytest.warns(UserWarning), pytest.raises(bayescheck.InputError, match="3 distinct"):
        grid.run(run)
