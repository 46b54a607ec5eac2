#!/usr/bin/env python3
"""`harness fuzz` beside seeded generation on one instrumented PCRE2, for equal CPU time.

Build the library with clang and -fsanitize-coverage=inline-8bit-counters,pc-table,inline-bool-flag.
Both runs start from nothing, use one job, and are stopped by the CPU time of all their processes,
so that other work on the machine matters little. edges.c counts the edges of both.
"""

import argparse
import json
import os
import signal
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from tools import BUILD, new


def cpu_seconds(pid: int) -> float:
    """Of a process, the children it has waited for, and those that are still running."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(cpu_seconds(int(child)) for child in children)


def measure(command: list[str], counter: Path, seconds: float) -> tuple[int, int, int, int]:
    """Gives the cases run, the edges reached, all the edges, and the findings."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = {
            **os.environ,
            "LD_PRELOAD": str(counter),
            "EDGES_FILE": str(folder / "edges"),
        }
        common = [
            "--jobs",
            "1",
            "--time",
            "1e6",
            "--source",
            "grammar,seeds,corpus",
            "--json",
            "report.json",
        ]
        with subprocess.Popen(
            [BUILD / "harness", *command, *common],
            cwd=folder,
            env=environment,
            stdout=subprocess.DEVNULL,
        ) as process:
            while cpu_seconds(process.pid) < seconds:
                if process.poll() is not None:
                    raise SystemExit("harness ended early")
                time.sleep(0.1)
            process.send_signal(signal.SIGINT)
        suite = json.loads((folder / "report.json").read_text())["suites"][0]
        edges = (folder / "edges").read_bytes()
        # One that was being shrunk at the signal may be a repeat.
        causes = sum(finding["forms"][0]["shrunk"] for finding in new(suite))
        return suite["cases"], sum(edges), len(edges), causes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path)
    parser.add_argument("--seconds", type=float, default=60, help="of CPU, for each run")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument(
        "--modes", nargs="+", choices=["seeded", "fuzz"], default=["seeded", "fuzz"]
    )
    options = parser.parse_args()
    library = options.library.resolve()
    pair = ["--engine", f"pcre2-jit@{library}", "--reference", f"pcre2@{library}"]
    with tempfile.TemporaryDirectory() as folder:
        counter = Path(folder) / "edges.so"
        source = Path(__file__).with_name("edges.c")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", source, "-o", counter], check=True)
        for mode in options.modes:
            command = ["fuzz", *pair] if mode == "fuzz" else pair
            runs = [
                measure([*command, "--seed", str(seed)], counter, options.seconds)
                for seed in options.seeds
            ]
            cases, edges, total, causes = zip(*runs, strict=True)
            print(f"{mode}: {statistics.median(cases):,.0f} cases", end="; ")
            print(f"edges {edges} of {total[0]}; causes {causes}", flush=True)


if __name__ == "__main__":
    main()
