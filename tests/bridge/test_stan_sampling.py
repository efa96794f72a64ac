"""Programs sampled by CmdStan."""

import json
import math
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from bayescheck import InputError, bridge_sampler
from bayescheck.cli.main import main
from bayescheck_stan import nuts
from bayescheck_stan.errors import StanError

pytestmark = pytest.mark.cmdstan

BINOMIAL = -2.397895
SHORT = {"iter_sampling": 1000}


def test_program_and_data(program, binomial_data, assert_near):
    result = bridge_sampler(str(program), data=binomial_data)
    assert_near(result, BINOMIAL, 0.001)
    assert result.logml == bridge_sampler(program, data=binomial_data).logml
    assert list(program.parent.iterdir()) == [program]


def test_cmdstanpy_path_is_left_alone(program, binomial_data, monkeypatch):
    cmdstan = nuts.require_cmdstan()
    monkeypatch.setattr(nuts, "find_cmdstan", lambda: cmdstan)
    monkeypatch.delenv("CMDSTAN", raising=False)
    nuts.sample(program, binomial_data, seed=1, chains=1)
    assert "CMDSTAN" not in os.environ


def test_six_digit_fit_with_saved_warmup(program, switches, assert_near):
    data = switches(simplexes=2, weights=4, factors=1, correlations=1, rows=2, vector_size=1)
    fit = nuts.sample(program, data, seed=3, sig_figs=6, save_warmup=True, thin=2)
    from_fit = bridge_sampler(fit, model=program, data=data)
    assert_near(from_fit, 0)
    files = getattr(fit, "runset", fit).csv_files
    assert bridge_sampler(files, model=program, data=data).logml == pytest.approx(from_fit.logml)
    assert_near(bridge_sampler(fit.draws_pd(), model=program, data=data), 0)


def test_fit_with_other_data(program, binomial_data):
    fit = nuts.sample(program, binomial_data, seed=1)
    with pytest.raises(InputError, match="data=data"):
        bridge_sampler(fit, model=program)
    with pytest.raises(InputError, match="do not belong"):
        bridge_sampler(fit, model=program, data=binomial_data | {"successes": 3})


@pytest.mark.parametrize("method", ["optimize", "pathfinder", "laplace_sample"])
def test_approximations_are_refused(method, program, binomial_data):
    from cmdstanpy import CmdStanModel

    model = CmdStanModel(exe_file=nuts.executable_for(program))
    fit = getattr(model, method)(binomial_data, seed=1)
    with pytest.raises(InputError, match="no MCMC draws"):
        bridge_sampler(fit, model=program, data=binomial_data)


@pytest.mark.slow
def test_tiny_errors_are_true_for_nuts_draws(program, binomial_data):
    results = [bridge_sampler(program, data=binomial_data, seed=seed) for seed in range(25)]
    scores = np.array([(r.logml + math.log(11)) / r.mcse_logml for r in results])
    assert max(r.mcse_logml for r in results) < 3e-4
    assert 0.5 < np.sqrt(np.mean(scores**2)) < 1.3


def test_each_chain_starts_where_told(program, switches):
    fit = nuts.sample(
        program,
        switches(vector_size=1),
        seed=1,
        chains=2,
        inits=[{"v": [-50.0]}, {"v": [50.0]}],
        **{"iter_warmup": 0, "iter_sampling": 1, "adapt_engaged": False, "step_size": 1e-6},
    )
    np.testing.assert_allclose(fit.stan_variable("v").ravel(), [-50, 50], atol=0.1)


def test_failed_sampling_names_the_cause(program, switches):
    with pytest.raises(StanError, match=r"(?s)Sampling kinds\.stan failed.*below -1"):
        nuts.sample(program, switches(rejecting=1), seed=1, inits={"r": [-5.0]})


def test_prior_data_restore_the_lost_mass(program, switches, assert_near):
    prior = switches(rates=1, halves=1, ordered_size=3)
    data = prior | {"trials": 10, "successes": 2}
    result = bridge_sampler(program, data=data, prior_data=prior, repetitions=2)
    assert_near(result, BINOMIAL)
    assert result.prior_mass.log_mass == pytest.approx(-math.log(12), abs=0.02)
    assert result.runs[0].logml == pytest.approx(BINOMIAL, abs=0.03)
    assert "normaliser is a constant" in result.notes[0].message


def test_scale_invariant_prior_is_refused(program, switches):
    with pytest.raises(InputError, match="improper"):
        bridge_sampler(
            program,
            data=switches(scales=1, trials=3),
            prior_data=switches(scales=1),
            sampling=SHORT,
        )


def test_command_line_compares_programs(program, binomial_data, tmp_path, capsys):
    null = shutil.copy(program, tmp_path / "null model.stan")
    (tmp_path / "1.json").write_text(json.dumps(binomial_data))
    (tmp_path / "0.json").write_text(json.dumps(binomial_data | {"rates": 0}))
    files = list(map(str, [program, tmp_path / "1.json", null, tmp_path / "0.json"]))
    assert main(["bridge", *files, "--json"]) == 0
    truth = 1024 / 45 / 11
    assert json.loads(capsys.readouterr().out)["bf"] == pytest.approx(truth, rel=0.002)
    assert main(["bridge", *files, "--prior-prob", ".2", ".8", "--json"]) == 0
    probabilities = json.loads(capsys.readouterr().out)["probabilities"]
    assert probabilities[0] == pytest.approx(truth / (truth + 4), abs=0.001)


@pytest.fixture
def spaced_program(tmp_path):
    folder = tmp_path / "my models"
    (folder / "more parts").mkdir(parents=True)
    (folder / "more parts" / "likelihood.stan").write_text("k ~ binomial(10, theta);")
    (folder / "coin.stan").write_text(
        "data { int k; } parameters { real<lower=0, upper=1> theta; }\n"
        "model {\n#include likelihood.stan\n}"
    )
    (folder / "my data.json").write_text('{"k": 2}')
    return folder / "coin.stan"


@pytest.mark.slow
def test_two_processes_compile_once(spaced_program, tmp_path):
    folder = spaced_program.parent
    command = [sys.executable, "-c", "from bayescheck.cli.main import main; main()", "bridge"]
    command += [spaced_program, folder / "my data.json", "--json"]
    command += ["--include-path", folder / "more parts"]
    environment = os.environ | {"BAYESCHECK_CACHE": str(tmp_path / "my cache")}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen(command, env=environment, **pipes) for _ in range(2)]
    outputs, progress = zip(*(process.communicate() for process in processes), strict=True)
    assert "".join(progress).count("Compiling coin.stan") == 2, progress  # library and sampler
    for output in outputs:
        assert json.loads(output)["logml"] == pytest.approx(BINOMIAL, abs=0.002)


@pytest.mark.slow
def test_plain_cmdstanpy_fit(tmp_path, assert_near):
    from cmdstanpy import CmdStanModel

    (tmp_path / "elsewhere").mkdir()
    source, data_file = tmp_path / "elsewhere" / "coin.stan", tmp_path / "data.json"
    source.write_text(
        "data { int k; } parameters { real<lower=0, upper=1> p; } model { k ~ binomial(10, p); }"
    )
    data_file.write_text('{"k": 2}')
    model = CmdStanModel(stan_file=source)
    assert_near(bridge_sampler(model.sample(data_file, seed=1, show_progress=False)), BINOMIAL)
    fit = model.sample({"k": 2}, seed=1, show_progress=False)
    assert_near(bridge_sampler(fit, data={"k": 2}), BINOMIAL)
    assert_near(bridge_sampler(fit, model=model, data={"k": 2}), BINOMIAL)


def test_random_transformed_data_follow_the_fits_seed(tmp_path, assert_near):
    program = tmp_path / "random.stan"
    program.write_text(
        "transformed data { real m = normal_rng(0, 1); } parameters { real x; }"
        "model { x ~ normal(m, 1); }"
    )
    assert_near(bridge_sampler(nuts.sample(program, None, seed=5), model=program), 0)
    assert_near(bridge_sampler(program, seed=6), 0)
