import dataclasses
import importlib
import json
import math
import subprocess
import sys
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from bayescheck import InputError, Prior, load, save, ttest_from_stats
from bayescheck.core import storage
from bayescheck.core.result import BULKY, Result
from bayescheck.core.types import Floats


class Quiet(Result):
    def blocks(self):
        return [self.kind]

    def records(self):
        return []


@dataclass(frozen=True, kw_only=True, repr=False)
class Leaf(Quiet):
    kind = "test_leaf"
    value: float
    extra: float | None = None

    def completed(self):
        return dataclasses.replace(self, extra=2.0)


@dataclass(frozen=True, kw_only=True, repr=False)
class Twin(Quiet):
    kind = "test_twin"
    value: float


@dataclass(frozen=True, kw_only=True, repr=False)
class Tree(Quiet):
    kind = "test_tree"
    count: int = 3
    side: Literal["less", "greater"] = "less"
    prior: Prior | None = None
    interval: tuple[float, float] | None = None
    named: dict[str, float | str] = field(default_factory=dict)
    anything: Any = None
    either: tuple[Leaf | Twin, ...] = ()
    nested: Result | None = None
    draws: Floats | None = field(default=None, metadata=BULKY)

    def __iter__(self):
        return iter(self.either)


def assert_same(left, right):
    assert type(left) is type(right)
    if dataclasses.is_dataclass(left):
        for each in dataclasses.fields(left):
            assert_same(getattr(left, each.name), getattr(right, each.name))
    elif isinstance(left, dict):
        assert_same(tuple(left.items()), tuple(right.items()))
    elif isinstance(left, tuple | list):
        for pair in zip(left, right, strict=True):
            assert_same(*pair)
    elif isinstance(left, np.ndarray):
        assert (left.dtype, left.shape, left.tobytes()) == (
            right.dtype,
            right.shape,
            right.tobytes(),
        )
    else:
        assert repr(left) == repr(right)


TREE = Tree(
    prior=Prior.cauchy(0, 0.2),
    interval=(-math.inf, -0.0),
    named={"$float": "nan", "$$array": math.nan, "kind": 5e-324, "Größe\udc80": "inf"},
    anything={"a": (1, None, math.inf, True)},
    either=(Twin(value=0.1), Leaf(value=1)),
    nested=Tree(nested=Twin(value=1 / 3)),
    draws=np.arange(6.0).reshape(2, 3).T,
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "saved.json"


def test_a_result_comes_back_whole_from_strict_json(path):
    assert_same(load(save(TREE, path)), TREE)
    document = json.loads(path.read_text(), parse_constant=pytest.fail)
    assert (document["format"], document["result"]["kind"]) == (1, "test_tree")
    assert document["software"]["numpy"] == np.__version__


def test_several_results_come_back_completed_and_as_a_list(path):
    assert_same(load(save((Leaf(value=1.0), TREE), path)), [Leaf(value=1.0, extra=2.0), TREE])
    assert_same(load(save([TREE], path)), [TREE])


def test_numpy_scalars_become_plain(path):
    saved = Tree(count=np.int64(2), interval=(np.float64("inf"), np.float32(0.5)))
    assert_same(load(save(saved, path)), Tree(count=2, interval=(math.inf, 0.5)))


@given(
    st.dictionaries(st.text("$floatry"), st.floats() | st.text()),
    arrays.arrays(
        st.sampled_from(["f8", "f4", "i8", "u1", "?", "U3"]),
        arrays.array_shapes(min_dims=0, min_side=0),
    ),
)
def test_every_bit_survives(tmp_path_factory, named, draws):
    tree = Tree(named=named, draws=draws)
    assert_same(load(save(tree, tmp_path_factory.mktemp("bits") / "saved.json")), tree)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"count": "3"}, "expected int.*result.count"),
        ({"count": 2.5}, "expected int"),
        ({"side": "up"}, "result.side"),
        ({"interval": [1]}, "expected 2 items"),
        ({"interval": "12"}, "expected tuple"),
        ({"named": [1]}, "result.named"),
        ({"unheard_of": 1}, "newer.*unheard_of"),
        ({"nested": {"kind": "test_twin"}}, "missing.*value"),
        ({"either": [{"kind": "test_tree"}]}, "does not belong"),
        ({"prior": {"family": "normal", "arguments": [0, -1]}}, "positive"),
        ({"draws": [1.0]}, "expected ndarray"),
        ({"draws": {"$array": {"dtype": "|O", "shape": [1], "base64": "AAAAAAAAAAA="}}}, "type"),
        ({"draws": {"$array": {"dtype": "<f8", "shape": [10**12], "base64": ""}}}, "damaged"),
        ({"draws": {"$array": {}}}, "damaged"),
        ({"kind": None}, "damaged"),
        ({"kind": "this"}, "no installed package knows.*'this'"),
    ],
)
def test_a_damaged_result_is_refused(path, change, message):
    document = json.loads(save(TREE, path).read_text())
    document["result"] |= change
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match=message):
        load(path)
    assert "this" not in sys.modules


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": 1, "res', "damaged"),
        (b"\x80\x04pickle", "damaged"),
        (b"[" * 100_000, "damaged"),
        (b'{"kind": "ttest"}', "not written by save"),
        (b'{"format": 1}', "no results"),
        (b'{"format": 2}', "format 2.*Upgrade"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_files_are_refused(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        load(path)


def test_a_missing_or_huge_file(path, monkeypatch):
    with pytest.raises(InputError, match="Cannot read"):
        load(path)
    save(TREE, path)
    monkeypatch.setattr(storage, "MAX_BYTES", 10)
    with pytest.raises(InputError, match="past that"):
        load(path)


@pytest.mark.parametrize("results", [[], 3, "text", [TREE, None]])
def test_only_results_are_saved(path, results):
    with pytest.raises(InputError, match="Only a result"):
        save(results, path)
    assert not path.exists()


def test_every_shipped_kind_is_registered():
    root = Path(__file__).parents[2]
    project = tomllib.loads((root / "pyproject.toml").read_text())
    shipped = {}
    for package in (root / "pybridge/bayescheck", root / "r_compat/bayescheck_r"):
        for file in package.rglob("*.py"):
            if "    kind: ClassVar[str] = " in file.read_text(encoding="utf-8"):
                name = ".".join(file.relative_to(package.parent).with_suffix("").parts)
                for cls in vars(importlib.import_module(name)).values():
                    if isinstance(cls, type) and cls.__module__ == name and "kind" in vars(cls):
                        shipped[cls.kind] = f"{name}:{cls.__name__}"
    assert project["project"]["entry-points"]["bayescheck.results"] == shipped


def test_a_fresh_process_finds_the_kind(path):
    result = ttest_from_stats(2.5, 20)
    code = "import sys, bayescheck; print(repr(bayescheck.load(sys.argv[1]).log_bf10))"
    printed = subprocess.check_output([sys.executable, "-c", code, save(result, path)])
    assert float(printed) == result.log_bf10
