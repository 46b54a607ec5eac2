#!/usr/bin/env python3
"""What a query on a real tree costs with a server, with the packed reference and with plain rg.

usage: search.py SERVER[@PATH] TREE [QUERIES]

Every query that seed 1 makes from the tree is timed, however broad. They are written down as
`known`, so that nothing is shrunk, and the first page is not fetched again. What a run of one query
costs, which is mostly indexing, is taken off.
"""

import contextlib
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools import BUILD, harness

IDLE = "[[query]]\ntext = 'no-such-term'\n"


def children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def timed(command: list[str], folder: Path) -> list[float]:
    """Wall time, and the CPU of the server, of rg and of harness."""
    started, before = time.monotonic(), children_cpu()
    ticks: dict[bool, dict[str, int]] = {False: {}, True: {}}
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with contextlib.suppress(OSError):
                children = Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split()
                # The server is the child that is no worker. Each rg is a worker's child.
                for process in [str(run.pid), *children]:
                    name, _, rest = Path(f"/proc/{process}/stat").read_text().rpartition(")")
                    ticks[name.endswith("(harness")][process] = sum(map(int, rest.split()[11:13]))
            time.sleep(0.05)
    if run.returncode > 1:
        raise SystemExit(f"{' '.join(command)} failed")
    server, own = (sum(used.values()) / os.sysconf("SC_CLK_TCK") for used in ticks.values())
    return [time.monotonic() - started, server, children_cpu() - before - server - own, own]


def generated(server: str, tree: Path, count: int, folder: Path) -> str:
    """A query file. To list them, two quick twins of rg are asked, on the smallest files alone."""
    config = folder / "twins.toml"
    config.write_text(
        "[engine.rg]\npattern = ['--max-filesize=100', '-e', '{pattern}']\npacks = false\n"
        f"[engine.twin]\nextends = 'rg'\ndialect = '{server}'\n"
        "without = ['word', 'line', 'invert', 'several-patterns']\n"
    )
    sides = ["--config", config, "--engine", "twin", "--reference", "rg", "--corpus", tree]
    # A few cases run on files of their own, and are not listed.
    cases = ["--source", "corpus", "--generate", count + count // 10, "--seed", 1]
    rows = harness(*sides, *cases)["queries"][:count]
    return "".join(
        f"[[query]]\n{'text' if 'fixed' in row['flags'] else 'regex'} = "
        f"{json.dumps(row['query'], ensure_ascii=False)}\n"
        f"flags = {[flag for flag in row['flags'] if flag == 'ignore-case']}\nknown = 'timed'\n"
        for row in rows
    )


def compare(engine: str, tree: Path, queries: str, folder: Path) -> None:
    command = [str(BUILD / "harness"), "--engine", engine, "--corpus", str(tree), "--jobs", "1"]
    command += ["--source", "queries", "--query-file", "queries.toml", "--no-opinions"]
    command += ["--json", "report.json"]
    print("reference  wall ms   CPU ms: server       rg  harness   load")
    for label, packs in (("packed", "true"), ("plain", "false")):
        (folder / "harness.toml").write_text(
            f"engine.rg.packs = {packs}\nengine.{engine.partition('@')[0]}.paging.repeats = 1\n"
        )
        costs = []
        for text in (IDLE, queries):
            (folder / "queries.toml").write_text(text, encoding="utf-8")
            costs.append(timed(command, folder))
        rows = json.loads((folder / "report.json").read_text())["suites"][0]["queries"]
        wall, server, rg, own = (1000 * (b - a) / len(rows) for a, b in zip(*costs, strict=True))
        print(
            f"{label:9} {wall:8.1f} {server:16.1f} {rg:8.1f} {own:8.1f} {os.getloadavg()[0]:6.1f}",
            flush=True,
        )
    lines = [row["reference_lines"] for row in rows]
    print(
        f"{len(rows)} queries: {statistics.median(lines):.0f} lines at the median, "
        f"{statistics.mean(lines):.0f} on average, {max(lines)} at most"
    )


def main() -> None:
    engine, tree = sys.argv[1], Path(sys.argv[2]).resolve()
    count = int(sys.argv[3]) if len(sys.argv) > 3 else 500
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        compare(engine, tree, generated(engine.partition("@")[0], tree, count, folder), folder)


if __name__ == "__main__":
    main()
