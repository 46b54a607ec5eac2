"""The probe for Python's re module (docs/probe-protocol.md)."""

from __future__ import annotations

import re
import signal
import sys
import unicodedata
import warnings
from collections.abc import Sequence
from types import FrameType

OPTIONS = {
    "ignore-case": re.IGNORECASE,
    "multiline": re.MULTILINE,
    "dotall": re.DOTALL,
    "extended": re.VERBOSE,
}


def describe(error: Exception) -> str:
    # Python 3.13 renamed re.error, and the class is compared between builds.
    name = "PatternError" if isinstance(error, re.error) else type(error).__name__
    return f"{name} {str(error).encode(errors='replace').hex()}"


def find(
    regex: re.Pattern[str], subject: str, start: int, every: bool
) -> Sequence[tuple[int, int]]:
    if every:
        return list(map(re.Match.span, regex.finditer(subject, start)))
    match = regex.search(subject, start)
    return match.regs if match else ()


def abandon(_number: int, frame: FrameType | None) -> None:
    """re looks for signals as it matches, so a search can end without the probe ending."""
    if frame and frame.f_code is find.__code__:
        raise TimeoutError


def search(regex: re.Pattern[str], subject: str, start: int, every: bool) -> str:
    try:
        spans = find(regex, subject, start, every)
    except TimeoutError:
        return "abandoned"
    except (MemoryError, RecursionError):
        return "limit"
    except Exception as error:  # noqa: BLE001 - its class is the answer
        return f"error {describe(error)}"
    return ",".join([f"{begin},{end}" for begin, end in spans]) if spans else "-"


def answer(flags: list[str], start: int, pattern: str, subjects: list[str]) -> list[str]:
    try:
        regex = re.compile(pattern, sum({OPTIONS.get(flag, 0) for flag in flags}))
    except (MemoryError, RecursionError):
        return ["limit"] * len(subjects)
    except Exception as error:  # noqa: BLE001 - its class is the answer
        return [f"refused {describe(error)}"]
    every = "all" in flags
    return [search(regex, subject, start, every) for subject in subjects]


def send(*fields: str) -> None:
    sys.stdout.write("\t".join(fields) + "\n")
    sys.stdout.flush()


def main() -> None:
    warnings.simplefilter("ignore")  # re warns about syntax that it may one day change
    signal.signal(signal.SIGURG, abandon)
    version = ".".join(map(str, sys.version_info[:3]))
    unicode = unicodedata.unidata_version
    send("build", f"version={version}", f"unicode={unicode}", "offsets=characters")
    for line in sys.stdin:
        request, flags, start, *texts = line.rstrip("\n").split("\t")
        pattern, *subjects = [bytes.fromhex(text).decode() for text in texts]
        send(request, *answer(flags.split(","), int(start), pattern, subjects))


if __name__ == "__main__":
    main()
