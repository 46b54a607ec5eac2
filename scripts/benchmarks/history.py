#!/usr/bin/env python3
"""How well harness tells causes apart, with an engine's own history as the truth.

FOLDER holds one build for each commit that LIST names, oldest first, as FOLDER/COMMIT. LIST has a
line for each: the commit, then `match` if it changes what compiles or matches. A finding's cause is
the first commit that changes the engine's answer to its case.

  causes  the oldest build against the newest: reports for each commit, and commits found
  undo    accept at a commit, then test the one before: the share of its hits that are red
  quiet   accept at the newest build, then count the fresh seeds that are quiet
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from tools import Finding, Suite, form, harness, new

# A report lists at most this many case numbers for one form.
MOST_CASES = 1000
# The fixed sources would be the same for every seed, and the ledger lists their cases exactly.
GENERATED = ["--source", "grammar,seeds"]


@dataclass
class History:
    options: argparse.Namespace
    commits: list[str]
    matching: set[str]
    scratch: Path

    def build(self, commit: str) -> str:
        return (
            f"{self.options.engine}@{self.options.folder.resolve() / commit / self.options.program}"
        )

    def run(self, commit: str, seed: int, *more: object, report: Path | None = None) -> Suite:
        common = ["--jobs", self.options.jobs, *self.config()]
        return harness(
            "--engine", self.build(commit), "--seed", seed, *common, *more, report=report
        )

    def config(self) -> list[object]:
        return ["--config", self.options.config.resolve()] if self.options.config else []


def causes(history: History) -> None:
    report = history.scratch / "report.json"
    oldest, newest = history.commits[0], history.commits[-1]
    options = history.options
    pair = ["--reference", history.build(newest), "--generate", options.generate]
    findings = new(history.run(oldest, options.seed, *pair, report=report))
    unchanged = {finding["id"]: finding for finding in findings}
    fixed: dict[str, list[Finding]] = {}
    for commit in history.commits[1:]:
        if not unchanged:
            break
        engine = ["--engine", history.build(commit), *history.config()]
        again = harness("replay", report, *unchanged, *engine, "--jobs", 1)
        answers = {finding["id"]: finding["engine_answer"] for finding in new(again)}
        for name, finding in list(unchanged.items()):
            if answers.get(name) != finding["engine_answer"]:
                fixed.setdefault(commit, []).append(unchanged.pop(name))
    for commit, own in fixed.items():
        print(f"  {commit}: " + "; ".join(map(form, own)))
    print(
        f"{len(findings)} reports for {len(fixed)} commits: {len(findings) / len(fixed):.2f} each"
    )
    found = len(history.matching & set(fixed))
    print(f"{found} of the {len(history.matching)} commits marked `match` have a report")


def red_cases(suite: Suite) -> tuple[set[int], float]:
    """The numbers of the cases that gave a new finding, and up to which number that is complete."""
    lists = [
        [int(number) for number in each.get("cases", "").split()]
        for finding in new(suite)
        for each in finding["forms"]
    ]
    cut = min((each[-1] for each in lists if len(each) == MOST_CASES), default=float("inf"))
    return {number for each in lists for number in each}, cut


def undo(history: History) -> None:
    options = history.options
    pair = [*GENERATED, "--reference", options.reference, "--generate", options.generate]
    totals: Counter[str] = Counter()
    for i in range(len(history.commits) - 1, options.step - 1, -options.every):
        before, after = history.commits[i - options.step], history.commits[i]
        regressed, cut = red_cases(
            history.run(before, options.seed + 1, *pair, "--base", history.build(after))
        )
        if not regressed:
            continue
        ledger = history.scratch / after
        history.run(after, options.seed, *pair, "--regressions", ledger, "--accept", "baseline")
        # The builds may differ in their tables, for which harness would refuse the ledger.
        for file in ledger.glob("*.toml"):
            lines = file.read_text().split("\n")
            file.write_text(
                "\n".join(line for line in lines if not line.startswith("engine_build"))
            )
        red, other_cut = red_cases(
            history.run(before, options.seed + 1, *pair, "--regressions", ledger)
        )
        hits = {number for number in regressed if number <= min(cut, other_cut)}
        totals.update(hits=len(hits), red=len(hits & red), fixes=1, seen=bool(hits & red))
        print(
            f"  {before} for {after}: {len(hits & red)} of {len(hits)} are red",
            sorted(hits - red)[:8] or "",
            flush=True,
        )
    print(
        f"{totals['red']} of {totals['hits']} hits are red ({totals['red'] / totals['hits']:.1%}), and some hit of {totals['seen']} of {totals['fixes']} fixes"
    )


def quiet(history: History) -> None:
    options = history.options
    newest = history.commits[-1]
    pair = [
        *GENERATED,
        "--reference",
        options.reference,
        "--regressions",
        history.scratch / "quiet",
    ]
    accepted = new(
        history.run(
            newest, options.seed, *pair, "--generate", options.accept, "--accept", "baseline"
        )
    )
    print(
        f"accepted {len(accepted)} findings, of {sum(len(each['forms']) for each in accepted)} forms"
    )
    with_base = ["--base", history.build(newest), "--fail-on", "unlisted"]
    for how, cases, seeds, more in (
        ("without a base", 500, 20, []),
        ("with one", 10_000, 10, with_base),
    ):
        loud = 0
        for seed in range(options.seed + 100, options.seed + 100 + seeds):
            suite = history.run(newest, seed, *pair, "--generate", cases, *more)
            news = [finding for finding in suite["findings"] if finding["fails"]]
            loud += bool(news)
            for finding in news:
                print(f"  seed {seed}: {form(finding)}")
        print(
            f"{how}, {seeds - loud} of {seeds} fresh seeds of {cases} cases are quiet", flush=True
        )


def main() -> None:
    parts = {"causes": causes, "undo": undo, "quiet": quiet}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("list", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--engine", required=True, help="the engine's name")
    parser.add_argument("--program", default="", help="the engine's file within a build")
    parser.add_argument("--config", type=Path, help="a harness.toml that describes the engine")
    parser.add_argument("--reference", default="spec", help="for `undo` and `quiet`")
    parser.add_argument(
        "--generate", type=int, default=30_000, help="cases for `causes` and `undo`"
    )
    parser.add_argument("--accept", type=int, default=60_000, help="cases that `quiet` accepts")
    parser.add_argument("--step", type=int, default=1, help="commits to undo at once")
    parser.add_argument("--every", type=int, default=1, help="undo only one commit in this many")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    rows = [
        line.split()
        for line in options.list.read_text().splitlines()
        if line.strip() and not line.startswith("#")
    ]
    with tempfile.TemporaryDirectory() as scratch:
        history = History(
            options,
            [row[0] for row in rows],
            {row[0] for row in rows if row[1:2] == ["match"]},
            Path(scratch),
        )
        for part in options.parts:
            parts[part](history)


if __name__ == "__main__":
    main()
