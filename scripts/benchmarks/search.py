#!/usr/bin/env python3
"""What a query on a real tree costs with a server, with the packed reference and with plain rg.

usage: search.py SERVER[@PATH] TREE [QUERIES [MOST_LINES]]

The generated queries are written down as `known`, so that nothing is shrunk, and the first page is
not fetched again. What a run of one query costs, which is mostly indexing, is taken off. With
MOST_LINES, broader queries are left out: their time goes on the server's reply.
"""

import contextlib
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools import BUILD, harness


def children_cpu() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def timed(command: list[str], folder: Path) -> tuple[float, float, float]:
    """Wall time, the server's CPU, and all other CPU. The server is the child that is no worker."""
    started, before, servers = time.monotonic(), children_cpu(), {}
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with contextlib.suppress(OSError):
                for child in Path(f"/proc/{run.pid}/task/{run.pid}/children").read_text().split():
                    name, _, rest = Path(f"/proc/{child}/stat").read_text().rpartition(")")
                    if not name.endswith("(harness"):
                        servers[child] = sum(map(int, rest.split()[11:13]))
            time.sleep(0.02)
    if run.returncode > 1:
        raise SystemExit(f"{' '.join(command)} failed")
    server = sum(servers.values()) / os.sysconf("SC_CLK_TCK")
    return time.monotonic() - started, server, children_cpu() - before - server


def main() -> None:
    engine, tree = sys.argv[1], Path(sys.argv[2]).resolve()
    count = int(sys.argv[3]) if len(sys.argv) > 3 else 500
    sides = ["--engine", "rg", "--reference", "rg", "--source", "corpus", "--corpus", tree]
    rows = harness(*sides, "--generate", count, "--seed", 1)["queries"]
    # A server need not have the other flags, and without them a query would be another one.
    rows = [row for row in rows if set(row["flags"]) <= {"fixed", "ignore-case"}]
    if len(sys.argv) > 4:
        rows = [row for row in rows if row["reference_lines"] <= int(sys.argv[4])]
    queries = [
        f"[[query]]\n{'text' if 'fixed' in row['flags'] else 'regex'} = "
        f"{json.dumps(row['query'], ensure_ascii=False)}\n"
        f"flags = {[flag for flag in row['flags'] if flag == 'ignore-case']}\nknown = 'timed'\n"
        for row in rows
    ]
    lines = sum(row["reference_lines"] for row in rows) // len(rows)
    print(f"{len(rows)} queries of {lines} lines on average; load {os.getloadavg()[0]:.1f}")
    print("reference   wall ms   server's CPU ms   other CPU ms, for each query")
    command = [str(BUILD / "harness"), "--engine", engine, "--corpus", str(tree), "--jobs", "1"]
    command += ["--source", "queries", "--query-file", "queries.toml", "--no-opinions"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for label, packs in (("packed", "true"), ("plain", "false")):
            (folder / "harness.toml").write_text(
                f"engine.rg.packs = {packs}\nengine.{engine.partition('@')[0]}.paging.repeats = 1\n"
            )
            costs = []
            for text in ("[[query]]\ntext = 'no-such-term'\n", "".join(queries)):
                (folder / "queries.toml").write_text(text, encoding="utf-8")
                costs.append(timed(command, folder))
            wall, server, other = (1000 * (b - a) / len(rows) for a, b in zip(*costs, strict=True))
            print(f"{label:9} {wall:9.1f} {server:17.1f} {other:14.1f}")


if __name__ == "__main__":
    main()
