from pathlib import Path

import pytest

from bayescheck import InputError
from bayescheck.core.files import write_atomically


def test_replacing_keeps_the_mode_and_follows_links(tmp_path):
    (target := tmp_path / "a").write_bytes(b"old")
    target.chmod(0o600)
    (link := tmp_path / "link").symlink_to(target)
    write_atomically(link, b"new")
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)
    assert link.is_symlink()


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    (target := tmp_path / "a").write_text("old")

    def write_half(path, _):
        path.write_text("ne")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(InputError, match="No space left"):
        write_atomically(target, b"new")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "old"}


@pytest.mark.parametrize("name", ["missing/a", "."])
def test_impossible_paths(tmp_path, name):
    with pytest.raises(InputError, match="Cannot write"):
        write_atomically(tmp_path / name, b"")
