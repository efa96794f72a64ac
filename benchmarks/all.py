"""Runs every benchmark in turn, or those named. Needs environment.yml and peers.yml."""

import subprocess
import sys
from pathlib import Path

BENCHMARKS = (
    *("thesis_pipeline", "accuracy", "awkward", "bridge"),
    *("survey", "files", "throughput", "method"),
)

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n## benchmarks/{name}.py", flush=True)
        subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
