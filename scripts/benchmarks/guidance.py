#!/usr/bin/env python3
"""`harness fuzz` beside seeded generation on an old release: the fixing commits that each finds.

LIST names commits, oldest first and one a line, and FOLDER/COMMIT/PROGRAM is the build of each.
The first commit is the release under test. Seeded generation gets its optimised build, --plain,
and `harness fuzz` its instrumented one, --covered. A finding counts for the commit that makes its
difference go away, and not at all if the last commit still has it.

Each run starts from nothing, uses one job, and is stopped by the processor time of all its
processes, so that other work on the machine matters little.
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

from tools import BUILD, Suite, harness, new


def cpu_seconds(pid: int) -> float:
    """Of a process, the children it has waited for, and those that are still running."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(cpu_seconds(int(child)) for child in children)


def explore(arguments: list[object], report: Path, seconds: float) -> Suite:
    common = [
        "--jobs",
        1,
        "--time",
        1e6,
        "--regressions",
        "none",
        "--no-opinions",
        "--json",
        report,
    ]
    with subprocess.Popen(
        [BUILD / "harness", *map(str, arguments + common)],
        cwd=report.parent,
        stdout=subprocess.DEVNULL,
    ) as process:
        while cpu_seconds(process.pid) < seconds:
            if process.poll() is not None:
                raise SystemExit("harness ended early")
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
    suites: list[Suite] = json.loads(report.read_text())["suites"]
    return suites[0]


def fixing_commits(options: argparse.Namespace, report: Path, ids: set[str]) -> set[str]:
    commits: list[str] = options.list.read_text().split()

    def still_differ(place: int, among: set[str]) -> set[str]:
        build = f"{options.engine}@{options.folder / commits[place] / options.program}"
        again = harness(
            "replay", report, *among, "--engine", build, "--config", options.config, "--jobs", 1
        )
        return among & {finding["id"] for finding in new(again)}

    def search(bad: int, good: int, among: set[str]) -> set[str]:
        if not among or good == bad + 1:
            return {commits[good]} if among else set()
        middle = (bad + good) // 2
        later = still_differ(middle, among)
        return search(bad, middle, among - later) | search(middle, good, later)

    last = len(commits) - 1
    shown = ids and still_differ(0, ids)
    return search(0, last, shown - still_differ(last, shown)) if shown else set()


def main() -> None:
    def path(name: str) -> Path:
        return Path(name).resolve()

    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("list", type=path)
    parser.add_argument("folder", type=path)
    parser.add_argument("--engine", required=True, help="the engine's name")
    parser.add_argument("--config", type=path, required=True, help="which describes the engine")
    parser.add_argument("--program", default="", help="the engine's file within a build")
    parser.add_argument("--plain", type=path, required=True)
    parser.add_argument("--covered", type=path, required=True)
    parser.add_argument("--reference", default="spec")
    parser.add_argument("--seconds", type=float, default=60, help="of processor time, for each run")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    parser.add_argument(
        "--modes", nargs="+", choices=["seeded", "fuzz"], default=["seeded", "fuzz"]
    )
    options = parser.parse_args()
    for mode in options.modes:
        command = ["fuzz"] if mode == "fuzz" else []
        engine = f"{options.engine}@{options.covered if mode == 'fuzz' else options.plain}"
        pair = ["--config", options.config, "--engine", engine, "--reference", options.reference]
        found = []
        for seed in options.seeds:
            with tempfile.TemporaryDirectory() as folder:
                report = Path(folder) / "report.json"
                suite = explore([*command, *pair, "--seed", seed], report, options.seconds)
                ids = {finding["id"] for finding in new(suite)}
                found.append(fixing_commits(options, report, ids))
            print(
                f"  {mode}, seed {seed}: {suite['cases']:,} cases, {len(ids)} findings,",
                f"{len(found[-1])} commits:",
                *sorted(found[-1]),
                flush=True,
            )
        mean = statistics.mean(map(len, found))
        print(f"{mode}: {mean:.1f} commits a run, {len(set().union(*found))} in all", flush=True)


if __name__ == "__main__":
    main()
