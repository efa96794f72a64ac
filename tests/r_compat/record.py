"""Record R's answers to the built-in cases: run this file in the environment of environment.yml."""

import json
from pathlib import Path

from bayescheck.core.types import DEFAULT_SEED
from bayescheck_r import session
from bayescheck_r.validation.cases import built_in_comparisons
from bayescheck_r.validation.oracle import Oracle
from bayescheck_r.validation.run import PARTS

if __name__ == "__main__":
    oracle = Oracle(DEFAULT_SEED)
    for _, checks in built_in_comparisons():
        list(checks(oracle))
    versions = session.versions(sorted({name for names in PARTS.values() for name in names}))
    lines = (
        f"  {json.dumps(case)}: {json.dumps(answer)}" for case, answer in oracle.answers.items()
    )
    head = f'{{"versions": {json.dumps(versions)},\n "seed": {oracle.seed},\n "answers": {{\n'
    Path(__file__).with_name("recorded.json").write_text(head + ",\n".join(lines) + "\n}}\n")
