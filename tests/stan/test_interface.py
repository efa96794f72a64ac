"""Every entry point of the C interface, through BridgeStan's own client."""

from concurrent.futures import ThreadPoolExecutor

import bridgestan
import numpy as np
import pytest

from bayescheck_stan.errors import StanProgramError
from bayescheck_stan.model import constrain, load_built_in, log_densities, unconstrain

X = np.array([-1.0, 0.5, 2.0])
DATA = {
    **{"N": 3, "x": X, "weight": np.ones(3), "G": 0, "grid": []},
    "mu_prior": [1, 0, 1, 0, -np.inf, np.inf],
    "sigma_prior": [5, 2, 1, 0, 0, np.inf],
}
POINT = np.array([0.3, -0.2])


@pytest.fixture
def model():
    return load_built_in("null", DATA)


def by_hand(mu, log_sigma):
    """The null model's log density with its Jacobian, gradient and Hessian."""
    precision, sigma, r = np.exp(-2 * log_sigma), np.exp(log_sigma), X - mu
    value = -2 * np.log(2 * np.pi) - mu**2 / 2 - sigma - log_sigma - precision * (r @ r) / 2
    gradient = [-mu + precision * r.sum(), -sigma - 1 + precision * (r @ r)]
    cross = -2 * precision * r.sum()
    hessian = [[-1 - 3 * precision, cross], [cross, -sigma - 2 * precision * (r @ r)]]
    return value, np.array(gradient), np.array(hessian)


def test_names_and_sizes(model):
    assert isinstance(model, bridgestan.StanModel)
    assert model.name() == "stan_null_model"
    assert "Stan version: 2." in model.model_info()
    assert model.param_names() == model.param_unc_names() == ["mu", "sigma"]
    assert model.param_names(include_gq=True)[2:] == ["skewness", "excess_kurtosis", "modes"]
    assert (model.param_num(), model.param_unc_num(), model.param_num(include_gq=True)) == (2, 2, 5)


def test_derivatives(model):
    value, gradient, hessian = by_hand(*POINT)
    assert model.log_density(POINT, propto=False) == pytest.approx(value)
    assert model.log_density(POINT, propto=False, jacobian=False) == pytest.approx(value - POINT[1])
    for propto in (False, True):
        found, first = model.log_density_gradient(POINT, propto=propto)
        assert found == pytest.approx(model.log_density(POINT, propto=propto))
        assert first == pytest.approx(gradient)
    assert model.log_density_hessian(POINT)[2] == pytest.approx(hessian, rel=1e-6)
    product = model.log_density_hessian_vector_product(POINT, np.array([1.0, 2.0]))[1]
    assert product == pytest.approx(hessian @ [1, 2], rel=1e-6)


def test_transforms(model):
    values = model.param_constrain(POINT)
    assert values == pytest.approx([0.3, np.exp(-0.2)])
    assert model.param_unconstrain(values) == pytest.approx(POINT)
    assert model.param_unconstrain_json({"mu": 0.3, "sigma": values[1]}) == pytest.approx(POINT)
    assert model.param_constrain(POINT, include_gq=True, rng=model.new_rng(1))[2:].tolist() == [
        0,
        0,
        1,
    ]
    with pytest.raises(RuntimeError, match="Lower bounded variable"):
        model.param_unconstrain(np.array([0.0, -1.0]))


def test_initialisation_keeps_given_values_and_draws_the_rest(model):
    first, second = (model.param_initialize(model.new_rng(seed), {"mu": 5}) for seed in (1, 2))
    assert first[0] == second[0] == 5
    assert first[1] != second[1]
    assert abs(first[1]) <= 2
    with pytest.raises(RuntimeError, match="Initialization failed"):
        model.param_initialize(model.new_rng(1), {"mu": 1e200})


@pytest.mark.parametrize("has_array_entry_points", [True, False])
def test_arrays_of_points(model, has_array_entry_points, monkeypatch):
    if not has_array_entry_points:  # as in a library that BridgeStan itself built
        for name in ("log_densities", "constrain", "unconstrain"):
            monkeypatch.setattr(model.stanlib, f"bayescheck_{name}", None)
    points = np.array([POINT, [np.nan, 0], [1.0, 0.5]])
    expected = [by_hand(*POINT)[0], -np.inf, by_hand(1.0, 0.5)[0]]
    assert log_densities(model, points) == pytest.approx(expected)
    assert constrain(model, points[::2])[:, 1] == pytest.approx(np.exp([-0.2, 0.5]))
    free = unconstrain(model, np.array([[1.0, 1.0], [1.0, -1.0]]))
    assert free[0].tolist() == [1, 0]
    assert np.isnan(free[1]).all()
    with pytest.raises(ValueError, match="rows of 2"):
        log_densities(model, np.zeros((4, 3)))


def test_each_thread_has_its_own_tape(model):
    def gradients(seed):
        points = np.random.default_rng(seed).normal(size=(500, 2))
        return [model.log_density_gradient(p)[1] - by_hand(*p)[1] for p in points]

    with ThreadPoolExecutor(4) as pool:
        assert np.abs(list(pool.map(gradients, range(4)))).max() < 1e-8


def test_models_of_one_program_keep_their_own_data(model):
    shifted = load_built_in("null", DATA | {"x": X + 1})
    assert shifted.log_density(POINT, propto=False) != pytest.approx(by_hand(*POINT)[0])
    del shifted
    assert model.log_density(POINT, propto=False) == pytest.approx(by_hand(*POINT)[0])


def test_wrong_data_are_named():
    with pytest.raises(StanProgramError, match="weight"):
        load_built_in("null", DATA | {"weight": [1, 1]})
