"""Puts harness's questions to your engine. Its manual has the protocol: probe-protocol.md."""

from __future__ import annotations

import sys
from collections.abc import Callable

# The start and end of the match, then of each group: (-1, -1) if it is unset. Empty for no match.
Spans = list[tuple[int, int]]

VERSION = "0"  # EDIT: your engine's


def compile_pattern(pattern: str, flags: list[str]) -> Callable[[str], Spans]:
    """EDIT: call your engine. Raise ValueError if it refuses the pattern.

    Until then this stands in, and takes every pattern for plain text.
    """
    del flags

    def search(subject: str) -> Spans:
        start = subject.find(pattern)
        return [] if start < 0 else [(start, start + len(pattern))]

    return search


def answers(flags: list[str], pattern: str, subjects: list[str]) -> list[str]:
    try:
        search = compile_pattern(pattern, flags)
    except ValueError as error:
        return [f"refused ValueError {str(error).encode().hex()}"]
    return [",".join(f"{start},{end}" for start, end in search(text)) or "-" for text in subjects]


def main() -> None:
    # Say answers=spans if your engine reports no groups, or answers=match if only yes or no.
    print("build", f"version={VERSION}", "offsets=bytes", "answers=captures", sep="\t", flush=True)
    for line in sys.stdin:
        request, flags, _start, *texts = line.rstrip("\n").split("\t")
        # One character for each byte. If your engine reads UTF-8, decode that, say
        # offsets=characters above, and put always = ["utf"] in harness.toml.
        pattern, *subjects = [bytes.fromhex(text).decode("latin-1") for text in texts]
        print(request, *answers(flags.split(","), pattern, subjects), sep="\t", flush=True)


if __name__ == "__main__":
    main()
