#!/usr/bin/env python3
"""How well findings are grouped by cause, on faults planted in real PCRE2.

The true cause of a finding is known exactly: it is each fault that makes its case differ when that
fault is planted alone. Needs the build that scripts/test makes.
"""

import argparse
import math
import re
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from tools import PLANTED, ROOT, Finding, Suite, form, harness, new

FAULTS = re.findall(
    r'^    \{"([a-z0-9-]+)"', (ROOT / "tests/tools/planted_faults.hpp").read_text(), re.M
)


class Bench:
    def __init__(self, folder: Path, jobs: int) -> None:
        self.folder = folder
        self.report = folder / "report.json"
        self.jobs = jobs

    def explore(self, faults: str, seed: int, *more: object) -> Suite:
        engine = ["--engine", f"planted-unoptimized@{faults}", "--source", "grammar,seeds,corpus"]
        return harness(
            *PLANTED, *engine, "--seed", seed, "--jobs", self.jobs, *more, report=self.report
        )

    def causes(self, findings: list[Finding]) -> dict[str, list[Finding]]:
        """Of these findings of the last report, those that each fault explains."""
        explained: dict[str, list[Finding]] = {}
        ids = [finding["id"] for finding in findings]
        for fault in FAULTS if ids else []:
            again = harness(
                "replay",
                self.report,
                *ids,
                *PLANTED,
                "--engine",
                f"planted-unoptimized@{fault}",
                "--jobs",
                1,
            )
            still = {(finding["id"], finding["kind"]) for finding in new(again)}
            if mine := [
                finding for finding in findings if (finding["id"], finding["kind"]) in still
            ]:
                explained[fault] = mine
        return explained


def grouping(bench: Bench, budget: list[object], later: list[object], seeds: int) -> None:
    ledger = ["--regressions", bench.folder / "all"]
    findings = new(bench.explore("all", 1, *budget, *ledger, "--accept", "baseline"))
    explained = bench.causes(findings)
    for fault in FAULTS:
        print(f"  {fault}: " + "; ".join(map(form, explained.get(fault, []))))
    joint = [f for f in findings if not any(f in mine for mine in explained.values())]
    print("  only with several faults at once: " + "; ".join(map(form, joint)))
    print(
        f"{len(findings)} reports for {len(explained)} of {len(FAULTS)} causes: {len(findings) / len(explained):.2f} each"
    )

    # For each fresh seed, the first case that reports an accepted fault again.
    firsts: list[float] = []
    for seed in range(100, 100 + seeds):
        findings = new(bench.explore("all", seed, *later, *ledger))
        unmet = [mine for fault, mine in bench.causes(findings).items() if fault not in explained]
        again = [f for f in findings if not any(f in mine for mine in unmet)]
        for finding in again:
            print(f"  again: {form(finding)}")
        firsts.append(min((each["case"] for f in again for each in f["forms"]), default=math.inf))
    for cases in (500, 10_000, math.inf):
        quiet = sum(first >= cases for first in firsts)
        within = "all their" if cases == math.inf else cases
        print(f"after accepting them, {quiet} of {seeds} fresh seeds are quiet for {within} cases")


def hiding(bench: Bench, budget: list[object]) -> None:
    """Accepts all that each fault shows alone, then plants them all."""
    visible = set(bench.causes(new(bench.explore("all", 2, *budget))))
    hidden = 0
    for fault in FAULTS:
        ledger = ["--regressions", bench.folder / fault]
        bench.explore(fault, 1, *budget, *ledger, "--accept", "baseline")
        lost = visible - {fault} - set(bench.causes(new(bench.explore("all", 2, *budget, *ledger))))
        hidden += len(lost)
        if lost:
            print(f"  accepting {fault} hides {', '.join(sorted(lost))}")
    print(
        f"{hidden} hidden, of {len(FAULTS) * len(visible) - len(visible)} pairs of an accepted fault and another that is reported without a ledger"
    )


def stability(bench: Bench, budget: list[object], seeds: int) -> None:
    same = total = 0
    evaluations: list[int] = []
    for fault in FAULTS:
        runs = [
            findings
            for seed in range(seeds)
            if (findings := new(bench.explore(fault, seed, *budget)))
        ]
        evaluations += [findings[0]["forms"][0]["evaluations"] for findings in runs]
        forms = Counter(form(findings[0]) for findings in runs).most_common()
        same += forms[0][1] if forms else 0
        total += len(runs)
        print(f"  {fault}: " + "; ".join(f"{shown} x{count}" for shown, count in forms))
    print(
        f"the smallest form is the usual one in {same} of {total} runs ({same / total:.0%}); median {statistics.median(evaluations):.0f} evaluations"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["grouping", "hiding", "stability"])
    parser.add_argument(
        "--time", type=float, default=60, help="seconds for the run that is accepted"
    )
    parser.add_argument("--generate", type=int, default=100_000, help="cases for every other run")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    cases: list[object] = ["--generate", options.generate]
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), options.jobs)
        if "grouping" in options.parts:
            grouping(bench, ["--time", options.time], cases, options.seeds)
        if "hiding" in options.parts:
            hiding(bench, cases)
        if "stability" in options.parts:
            stability(bench, cases, options.seeds)


if __name__ == "__main__":
    main()
