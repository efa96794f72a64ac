"""Stan programs with exact draws made here, so that no CmdStan is needed."""

import json
import math

import numpy as np
import pandas as pd
import pytest
import xarray
from scipy import stats

from bayescheck import InputError, bf, bridge_sampler
from bayescheck.bridge.diagnostics import BridgeWarning
from bayescheck.cli.main import main
from bayescheck_stan.errors import StanProgramError, ToolchainError
from bayescheck_stan.model import load_model

pytestmark = pytest.mark.filterwarnings("error::bayescheck.bridge.diagnostics.BridgeWarning")

BINOMIAL = -2.397895
SIZE = 4000


def six_digits(values):
    return np.char.mod("%.6g", values).astype(float)


def lkj_factors(rng, eta=2):
    """Cholesky factors from their independent beta partial correlations."""
    a, b, c = (2 * rng.beta(s, s, SIZE) - 1 for s in (eta + 0.5, eta + 0.5, eta))
    factors = np.zeros((SIZE, 3, 3))
    factors[:, 0, 0], factors[:, 1, 0], factors[:, 1, 1] = 1, a, np.sqrt(1 - a**2)
    factors[:, 2] = np.array([b, c * np.sqrt(1 - b**2), np.sqrt((1 - b**2) * (1 - c**2))]).T
    return factors


def write_chains(folder, rng, data_file="", warmup=0, divergent=0):
    """Write the binomial posterior as CmdStan would, at six digits."""
    paths = [folder / f"run {chain}.csv" for chain in (1, 2)]
    for path in paths:
        rate = np.r_[np.full(warmup, 0.999), rng.beta(3, 9, SIZE // 2)]
        flags = np.arange(rate.size) < divergent
        header = (
            f"# model = kinds_model\n# method = sample (Default)\n#     num_warmup = {warmup}\n"
            f"#     save_warmup = {str(bool(warmup)).lower()}\n#     thin = 1 (Default)\n# data\n"
            f"#   file = {data_file or ' (Default)'}\n# output\n#   file = output.csv (Default)\n"
            "lp__,divergent__,rate.1,constant,coin"
        )
        lp = 3 * np.log(rate) + 9 * np.log1p(-rate)
        rows = np.column_stack([lp, flags, rate, 7 + 0 * rate, rate > 0.3])
        np.savetxt(path, rows, "%.6g", ",", header=header, comments="", footer="# Elapsed Time")
    return paths


@pytest.mark.parametrize("method", ["auto", "normal", "warp3"])
def test_tilde_keeps_its_constants(method, program, binomial_data, rng, assert_near):
    model = load_model(program, binomial_data)
    assert_near(bridge_sampler(rng.beta(3, 9, SIZE), model=model, method=method), BINOMIAL, 0.003)


@pytest.mark.parametrize("rounded", [np.asarray, six_digits])
class TestPriorsIntegrateToOne:
    @pytest.mark.parametrize("weights", [2, 5])
    def test_simplex(self, weights, rounded, program, switches, rng, assert_near):
        draws = {"w": rounded(rng.dirichlet(np.arange(weights) + 2, (SIZE, 2)))}
        data = switches(simplexes=2, weights=weights)
        assert_near(bridge_sampler(draws, model=program, data=data), 0)

    def test_cholesky_factor(self, rounded, program, switches, rng, assert_near):
        draws = {"L": rounded(lkj_factors(rng))[:, None]}
        assert_near(bridge_sampler(draws, model=program, data=switches(factors=1)), 0)

    def test_correlation_matrix(self, rounded, program, switches, rng, assert_near):
        factors = lkj_factors(rng)
        draws = {"R": rounded(factors @ factors.swapaxes(1, 2))[:, None]}
        assert_near(bridge_sampler(draws, model=program, data=switches(correlations=1)), 0)


def test_vector_of_one(program, switches, rng, assert_near):
    draws = pd.DataFrame({"v[1]": rng.normal(1, 2, SIZE)})
    result = bridge_sampler(draws, model=program, data=switches(vector_size=1))
    assert_near(result, 0)
    assert result.notes == ()


def test_matrix_columns_are_matched_by_name(program, switches, rng, assert_near):
    matrix = rng.normal([[11, 12, 13], [21, 22, 23]], 0.1, (SIZE, 2, 3))
    order = [(1, 2), (0, 0), (1, 0), (0, 2), (0, 1), (1, 1)]
    frame = pd.DataFrame({f"m[{i + 1},{j + 1}]": matrix[:, i, j] for i, j in order})
    dataset = xarray.Dataset({"m": (("chain", "draw", "i", "j"), matrix.reshape(4, -1, 2, 3))})
    for draws in (frame.assign(constant=7, coin=1), dataset):
        assert_near(bridge_sampler(draws, model=program, data=switches(rows=2)), 0)
    with pytest.raises(InputError, match=r"draws have m\.2\.3.*do not belong"):
        bridge_sampler(frame, model=program, data=switches(rows=1))
    with pytest.raises(InputError, match=r"program has m\.3\.1"):
        bridge_sampler(frame, model=program, data=switches(rows=3))


def test_draw_on_a_bound(program, binomial_data, rng, assert_near):
    draws = rng.beta(3, 9, SIZE)
    draws[[0, 3500]] = 0, 1
    result = bridge_sampler(draws, model=program, data=binomial_data)
    assert_near(result, BINOMIAL)
    assert "2 draw(s) on a parameter's bound" in result.notes[0].message
    draws[:200] = 1.5
    with pytest.raises(InputError, match="beyond a parameter's bound"):
        bridge_sampler(draws, model=program, data=binomial_data)


def test_rejected_proposals_have_zero_density(program, switches, rng, assert_near):
    draws = stats.truncnorm.rvs(-1, np.inf, size=SIZE, random_state=rng)
    with pytest.warns(BridgeWarning, match="Zero density"):
        result = bridge_sampler(draws, model=program, data=switches(rejecting=1), method="normal")
    assert_near(result, stats.norm.logcdf(1))


def test_unit_vector_is_refused(program, switches, rng):
    draws = {"direction": stats.uniform_direction(3).rvs((SIZE, 1), random_state=rng)}
    with pytest.raises(InputError, match="direction is a unit_vector"):
        bridge_sampler(draws, model=program, data=switches(directions=1))


def test_cut_priors_are_pointed_out_and_travel(program, switches, rng, assert_near):
    normal = rng.normal(size=(SIZE, 5))
    draws = {"half": abs(normal[:, :1]), "o": np.sort(normal[:, 1:4]), "v": 1 + 2 * normal[:, 4:]}
    data = switches(halves=1, ordered_size=3, vector_size=1)
    result = bridge_sampler(draws, model=program, data=data)
    assert_near(result, -math.log(2 * 6))
    assert "constrained: half, o." in result.notes[0].message
    assert "prior_data" in str(bf(result, 0.0))


def test_no_parameters(program, switches):
    result = bridge_sampler(program, data=switches(trials=10, successes=2))
    assert result.logml == pytest.approx(math.log(45 / 1024), abs=1e-12)
    assert result.mcse_logml == 0
    assert "Exact" in str(result)


def test_threads_change_nothing(program, binomial_data, rng):
    draws = rng.beta(3, 9, SIZE)
    one, two = (bridge_sampler(draws, model=program, data=binomial_data, cores=n) for n in (1, 2))
    assert one.logml == two.logml


def test_csv_files(program, binomial_data, rng, tmp_path, assert_near):
    paths = write_chains(tmp_path, rng, warmup=300)
    result = bridge_sampler(paths, model=program, data=binomial_data)
    assert_near(result, BINOMIAL)
    assert (result.chains, result.draws, result.name) == (2, SIZE, "kinds")


def test_program_and_data_are_found_or_asked_for(
    program, binomial_data, rng, tmp_path, assert_near
):
    data_file = tmp_path / "my data.json"
    write_chains(tmp_path, rng, data_file)
    with pytest.raises(InputError, match="data=data"):
        bridge_sampler(tmp_path)
    data_file.write_text(json.dumps(binomial_data))
    (tmp_path / "kinds.stan").write_text(program.read_text())
    assert_near(bridge_sampler(tmp_path), BINOMIAL)
    for path in tmp_path.glob("*.csv"):
        path.write_text(path.read_text().replace("kinds_model", "lost_model"))
    with pytest.raises(InputError, match=r"Cannot find lost\.stan.*model="):
        bridge_sampler(tmp_path)


def test_data_of_another_fit(program, binomial_data, rng, tmp_path):
    with pytest.raises(InputError, match=r"do not belong to this fit.*lp__"):
        bridge_sampler(
            write_chains(tmp_path, rng), model=program, data=binomial_data | {"trials": 11}
        )


def test_rounding_is_not_taken_for_other_data(program, switches, rng, assert_near):
    matrix = rng.normal([11, 12, 13], 0.1, (SIZE, 1, 3))
    lp = -((matrix - [11, 12, 13]) ** 2).sum(axis=(1, 2)) / 0.02
    draws = {"m": six_digits(matrix), "lp__": six_digits(lp)}
    assert_near(bridge_sampler(draws, model=program, data=switches(rows=1)), 0)


def test_divergences_are_reported(program, binomial_data, rng, tmp_path):
    with pytest.warns(BridgeWarning, match="6 of 4,000 transitions diverged"):
        bridge_sampler(write_chains(tmp_path, rng, divergent=3), model=program, data=binomial_data)


def test_syntax_error(tmp_path):
    (tmp_path / "bad one.stan").write_text("parameters { real x }")
    with pytest.raises(StanProgramError, match=r"(?s)bad one\.stan.*Syntax error"):
        bridge_sampler(tmp_path / "bad one.stan")


def test_missing_cmdstan_says_how_to_get_it(program, binomial_data, monkeypatch):
    monkeypatch.setattr("bayescheck_stan.nuts.find_cmdstan", lambda: None)
    with pytest.raises(ToolchainError, match="conda install"):
        bridge_sampler(program, data=binomial_data)


@pytest.mark.parametrize(
    ("prior", "cause"),
    [
        ({"flats": 1}, "improper: it does not fall off in flat.1"),
        ({"flats": 2}, r"same parameters.*flat\.2.*prior_only"),
        ({"flats": 1, "trials": 10}, "switch nothing off"),
    ],
)
def test_unusable_prior_data(prior, cause, program, switches):
    with pytest.raises(InputError, match=cause):
        bridge_sampler(program, data=switches(flats=1, trials=10), prior_data=switches(**prior))


def test_command_line(program, binomial_data, rng, tmp_path, capsys):
    data_file = tmp_path / "my data.json"
    data_file.write_text(json.dumps(binomial_data))
    files = list(map(str, [program, data_file, *write_chains(tmp_path, rng)]))
    assert main(["bridge", *files, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["logml"] == pytest.approx(BINOMIAL, abs=0.002)
    assert main(["bridge", *files, "--maxiter", "1"]) == 1
    assert "did not converge" in capsys.readouterr().out
    assert main(["bridge", str(program), "absent.json"]) == 2
    assert "absent.json" in capsys.readouterr().err


def test_command_line_compares_saved_fits(program, binomial_data, rng, tmp_path, capsys):
    (tmp_path / "data.json").write_text(json.dumps(binomial_data))
    folders = [tmp_path / "fit 1", tmp_path / "fit 2"]
    for folder in folders:
        folder.mkdir()
        write_chains(folder, rng)
    command = list(map(str, ["bridge", "--json", program, program, tmp_path / "data.json"]))
    assert main([*command, *map(str, folders)]) == 0
    assert 0 < abs(json.loads(capsys.readouterr().out)["log_bf"]) < 0.002
    assert main([*command, str(folders[0])]) == 2
    assert "for each program" in capsys.readouterr().err


def test_draws_are_not_ignored_by_a_program_without_parameters(program, switches, rng):
    draws = pd.DataFrame({"rate[1]": rng.beta(3, 9, 500), "lp__": 0.0})
    with pytest.raises(InputError, match="do not belong"):
        bridge_sampler(draws, model=program, data=switches(trials=10, successes=2))
