"""Finding, keying and building libraries."""

import os
import sys
from pathlib import Path

import bridgestan
import pytest

from bayescheck_stan import library, toolchain
from bayescheck_stan.errors import StanProgramError, ToolchainError

PROGRAM = "parameters { real x; } model { x ~ std_normal(); }"


@pytest.fixture
def program(tmp_path, monkeypatch):
    monkeypatch.setenv("BAYESCHECK_CACHE", str(tmp_path / "cache"))
    (tmp_path / "my model.stan").write_text(PROGRAM)
    return tmp_path / "my model.stan"


def test_built_in_libraries_need_no_tools_and_name_no_folder(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(toolchain, "find_stan", None)
    for source in library.PROGRAMS.glob("*.stan"):
        path = library.library_for(source)
        assert path.parent == library.PACKAGED
        for word in (b"libtbb", b"site-packages", b"pip-build", os.fsencode(library.PROGRAMS)):
            assert word not in path.read_bytes()


def test_the_key_follows_nested_includes(tmp_path):
    (tmp_path / "a.stan").write_text('functions { #include "b.stan"\n}')
    (tmp_path / "b.stan").write_text("#include c.stan\n")
    keys = set()
    for value in (1, 2):
        (tmp_path / "c.stan").write_text(f"real f() {{ return {value}; }}")
        keys.add(library.source_hash(tmp_path / "a.stan", [tmp_path]))
    assert len(keys) == 2


def test_a_missing_compiler_says_what_to_install(program, monkeypatch):
    monkeypatch.delenv("CXX", raising=False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ToolchainError, match=r"needs a C\+\+ compiler.*apt install g\+\+"):
        library.library_for(program)


def test_a_missing_stan_says_what_to_install(program, monkeypatch):
    monkeypatch.setenv("CMDSTAN", str(program.parent))
    monkeypatch.setitem(sys.modules, "httpstan", None)
    with pytest.raises(ToolchainError, match="pip install httpstan"):
        library.library_for(program)


def test_a_failed_build_shows_its_command_and_leaves_no_library(program, monkeypatch):
    monkeypatch.setenv("CXX", "false")
    with pytest.raises(ToolchainError, match=r"false -std=c\+\+17"):
        library.library_for(program)
    assert not list(library.cache_folder().rglob("*.so"))


def test_a_syntax_error_is_the_programs_fault(program):
    program.write_text("parameters { real x } model {}")
    with pytest.raises(StanProgramError, match="line 1"):
        library.library_for(program)


def test_a_bridgestan_source_tree_is_used_once_and_cached(program, tmp_path, monkeypatch):
    """The client's call is real; the tree is a stand-in whose Makefile copies the program."""
    tree = tmp_path / "tree"
    tree.mkdir()
    (tree / "Makefile").write_text(
        "%_model.so: %.stan\n\tcp $< $@\n\techo $(STAN_THREADS) >> calls\n"
    )
    monkeypatch.setenv("BRIDGESTAN", str(tree))
    assert Path(bridgestan.compile.get_bridgestan_path()) == tree
    first, second = library.library_for(program), library.library_for(program)
    assert first == second
    assert first.read_text() == PROGRAM
    assert (tree / "calls").read_text() == "true\n"
