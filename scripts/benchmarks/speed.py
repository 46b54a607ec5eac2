#!/usr/bin/env python3
"""Each path's speed, as a ratio to a yardstick that is measured beside it."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from tools import BUILD, PLANTED, Suite

options = argparse.Namespace()


@dataclass
class Cost:
    wall: float
    cpu: float  # of the process and all that it started
    megabytes: float  # the largest of them


def measure(command: list[object], feed: Path | None = None) -> Cost:
    with tempfile.TemporaryDirectory() as folder, open(feed or os.devnull) as source:
        started = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdin=source, stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode not in (0, 1):
            raise SystemExit(f"{command} ended with {child.returncode}")
        return Cost(
            time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
        )


def explore(engine: str, reference: str, cases: int, *more: object) -> tuple[Cost, Suite]:
    with tempfile.NamedTemporaryFile() as report:
        sides = ["--engine", engine, "--reference", reference]
        run = [*sides, "--generate", cases, "--seed", options.seed]
        cost = measure([BUILD / "harness", *run, "--no-opinions", "--json", report.name, *more])
        return cost, json.loads(Path(report.name).read_text())["suites"][0]


def bare_loop(*arguments: object) -> bytes:
    return subprocess.run(
        [BUILD / "bare_loop", *map(str, (options.seed, *arguments))],
        check=True,
        capture_output=True,
    ).stdout


GRAMMAR = ("--source", "grammar")


def libraries(cases: int) -> None:
    peer = subprocess.run(
        [sys.executable, Path(__file__).with_name("peers.py"), "speed"],
        capture_output=True,
        text=True,
        check=False,
    )
    for engine, reference in [
        ("pcre2-jit", "pcre2"),
        ("pcre2", "pcre2-unoptimized"),
        ("re2", "pcre2"),
        ("oniguruma", "pcre2"),
    ]:
        checks, seconds = map(float, bare_loop(engine, reference, cases).split())
        cost, suite = explore(engine, reference, cases, *GRAMMAR, "--jobs", 1)
        rate = (suite["checks"] + suite["skipped"]) / cost.cpu
        print(
            f"{engine} against {reference}: {rate:,.0f} checks/s a core; the bare loop makes {checks / seconds:,.0f}: {rate * seconds / checks:.0%}"
        )
        if engine == "pcre2-jit" and peer.returncode == 0:
            print(f"  Hypothesis makes {int(peer.stdout):,}: {rate / int(peer.stdout):.0f} times")


def specification(cases: int) -> None:
    itself, spec = (
        explore("pcre2", reference, cases, *GRAMMAR, "--jobs", 1, "--regressions", "none")[0].cpu
        for reference in ("pcre2", "spec")
    )
    print(
        f"pcre2 against spec: {cases / spec:,.0f} cases/s a core; against itself {cases / itself:,.0f}: {itself / spec:.0%}"
    )


def common_bug(cases: int) -> None:
    clean, _ = explore(
        "planted@count-wraps-at-256", "pcre2", cases, *GRAMMAR, *PLANTED, "--jobs", 1
    )
    buggy, suite = explore(
        "planted@last-empty-branch-dropped", "pcre2", cases, *GRAMMAR, *PLANTED, "--jobs", 1
    )
    hits = sum(finding["hits"] for finding in suite["findings"])
    print(
        f"an engine with a common bug ({hits:,} hits in {cases:,} cases): {clean.cpu / buggy.cpu:.0%} of the speed with a rare one"
    )


def many_bugs(cases: int) -> None:
    if not (options.old and options.new):
        print("many-bugs needs two builds of one engine: --old NAME@PATH --new NAME@PATH")
        return

    def seconds(engine: str, reference: str, *more: object) -> float:
        return explore(engine, reference, cases, *GRAMMAR, "--jobs", 1, *more)[0].cpu

    clean = seconds(options.new, options.new)
    print(f"the new build against itself: {cases / clean:,.0f} cases/s a core")
    for what, taken in [
        ("against itself", seconds(options.old, options.old)),
        ("against the new one", seconds(options.old, options.new)),
        ("and as its own base", seconds(options.old, options.new, "--base", options.old)),
    ]:
        print(f"  the old build {what}: {clean / taken:.2f} of that speed")


def shards(cases: int) -> None:
    """Eight shards of a thousand, beside one process that runs the same cases."""

    def seconds(shard: str) -> float:
        return explore("pcre2-jit", "pcre2", 1000 * cases, "--jobs", 1, "--shard", shard)[0].cpu

    apart = sum(seconds(f"{number}/1000") for number in range(7, 1001, 125))
    print(f"shards of {cases:,} cases take {apart / seconds('7/125'):.2f} times the work")


def probe_time(engine: str, reference: str, cases: int, *more: object) -> float:
    """What the slower probe takes for the cases when it reads them from a file."""
    slowest = 0.0
    for side in ("engine", "reference"):
        printed = bare_loop(engine, reference, cases, *more, "--requests", side)
        command, _, requests = printed.partition(b"\n")
        with tempfile.NamedTemporaryFile() as feed:
            Path(feed.name).write_bytes(requests)
            if b".so" not in command:
                wall = measure(["timeout", 60, *command.decode().split("\t")], Path(feed.name)).wall
                slowest = max(slowest, wall * cases / requests.count(b"\n"))
    return slowest


def probes(cases: int) -> None:
    for engine, reference in [("python", "python"), ("python", "pcre2"), ("go", "pcre2")]:
        slowest = probe_time(engine, reference, cases)
        cost, _ = explore(engine, reference, cases, *GRAMMAR)
        print(
            f"{engine}, {reference}: {cases / cost.wall:,.0f} cases/s; from a file, the slower probe makes {cases / slowest:,.0f}: {slowest / cost.wall:.0%}"
        )


def bare_time(engine: str, cases: int, *more: object) -> float:
    """For both sides. Go has a probe, and the other engines timed here have plugins."""
    if engine == "go":
        return 2 * probe_time(engine, engine, cases, *more)
    return float(bare_loop(engine, engine, cases, *more).split()[1])


def operations(cases: int) -> None:
    """Each engine against itself, so that no time goes on shrinking."""
    for engine, names, count in [
        ("pcre2", "match all test whole prefix region names replace partial", cases // 2),
        ("re2", "set prefilter", cases // 10),
        ("oniguruma", "last", cases // 4),
        ("hyperscan", "ends", cases // 200),
        ("go", "split", cases // 4),
    ]:
        for name in names.split():
            only = ("--operation", name)
            cost, _ = explore(engine, engine, count, *GRAMMAR, *only, "--jobs", 1)
            bare = bare_time(engine, count, *only)
            print(
                f"{name} on {engine}: {count / cost.cpu:,.0f} cases/s a core; the bare loop makes {count / bare:,.0f}: {bare / cost.cpu:.0%}"
            )


def scaling(cases: int) -> None:
    one, two = (
        explore("pcre2-jit", "pcre2", cases, *GRAMMAR, "--jobs", jobs)[0] for jobs in (1, 2)
    )
    print(f"two jobs give {one.wall / two.wall:.2f} times one")
    quick = min(explore("pcre2", "pcre2-unoptimized", 500)[0].wall for _ in range(5))
    print(f"--generate 500 with the fixed sources takes {quick:.2f} s")
    with tempfile.TemporaryDirectory() as ledger:
        entry = "[[entry]]\nengine = 'pcre2'\nreference = 'pcre2-unoptimized'\npattern = '(a|b)+c{%d}'\nsubject = 'abc'\n"
        (Path(ledger) / "large.toml").write_text("".join(entry % number for number in range(5000)))
        laden = min(
            explore("pcre2", "pcre2-unoptimized", 500, "--regressions", ledger)[0].wall
            for _ in range(5)
        )
    print(f"and {laden:.2f} s with a ledger of 5,000 entries")


def memory(cases: int) -> None:
    small, large = (
        explore("pcre2-jit", "pcre2", count, *GRAMMAR)[0].megabytes for count in (cases, 10 * cases)
    )
    print(
        f"the largest process holds {small:.0f} MB after {cases:,} cases, and {large:.0f} MB after {10 * cases:,}"
    )


def main() -> None:
    parts = {
        "libraries": (libraries, 1_000_000),
        "specification": (specification, 1_000_000),
        "common-bug": (common_bug, 300_000),
        "many-bugs": (many_bugs, 30_000),
        "shards": (shards, 20_000),
        "probes": (probes, 150_000),
        "operations": (operations, 200_000),
        "scaling": (scaling, 1_000_000),
        "memory": (memory, 1_000_000),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of cases")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--old", help="for many-bugs: an engine, as NAME@PATH")
    parser.add_argument("--new", help="a later build of it, with its bugs fixed")
    parser.parse_args(namespace=options)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    for name in options.parts:
        part, cases = parts[name]
        part(int(cases * options.scale))


if __name__ == "__main__":
    main()
