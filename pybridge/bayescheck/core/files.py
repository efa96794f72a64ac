"""Writing output files without ever leaving half of one."""

import os
import shutil
import uuid
from pathlib import Path

from bayescheck.core.errors import InputError


def write_atomically(path: str | os.PathLike[str], content: bytes) -> Path:
    """Replace ``path`` with ``content`` in one step, or leave it as it was."""
    target = Path(path).expanduser().resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        draft.write_bytes(content)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if draft.exists():
            draft.unlink()
    return target
