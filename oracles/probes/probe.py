"""The probe for Python's re module (docs/probe-protocol.md).

Its argument, if it has one, is the mode: `ascii` or `bytes`.
"""

from __future__ import annotations

import locale
import re
import signal
import sys
import unicodedata
import warnings
from collections.abc import Iterable
from types import FrameType
from typing import Any

OFFERS = "offers=with-groups,whole,prefix,region,names,replace,split"
BYTES = "bytes" in sys.argv[1:]
ALWAYS = re.ASCII if "ascii" in sys.argv[1:] else 0
OPTIONS = {
    "ignore-case": re.IGNORECASE,
    "multiline": re.MULTILINE,
    "dotall": re.DOTALL,
    "extended": re.VERBOSE,
    "c-locale": re.LOCALE,
}


def describe(error: Exception) -> str:
    # Python 3.13 renamed re.error, and the class is compared between builds.
    name = "PatternError" if isinstance(error, re.error) else type(error).__name__
    return f"{name} {str(error).encode(errors='replace').hex()}"


def spans(found: Iterable[tuple[int, int]]) -> str:
    return ",".join([f"{begin},{end}" for begin, end in found]) or "-"


def decode(text: str) -> str | bytes:
    return bytes.fromhex(text) if BYTES else bytes.fromhex(text).decode()


def hex_of(text: str | bytes | None) -> str:
    if isinstance(text, bytes):
        return text.hex()
    return "-" if text is None else text.encode(errors="surrogatepass").hex()


def ask(regex: re.Pattern[Any], subject: str | bytes, start: int, flags: dict[str, str]) -> str:
    limit = int(flags.get("limit", 0))
    if "replace" in flags:
        template = decode(flags["template"])
        return "=" + hex_of(regex.sub(template, subject, count=0 if "all" in flags else 1))
    if "split" in flags:
        pieces = regex.split(subject, maxsplit=max(limit - 1, 0))
        return "=" + "".join([hex_of(piece) + ";" for piece in pieces])
    if "all" in flags:
        matches = list(regex.finditer(subject, start))
        if "with-groups" in flags:
            return "".join([spans(match.regs) + ";" for match in matches]) or "-"
        return spans(map(re.Match.span, matches))
    call = (
        regex.fullmatch if "whole" in flags else regex.match if "prefix" in flags else regex.search
    )
    match = call(subject, start, len(subject) - limit)
    if match and "names" in flags:
        return spans([match.span(), *map(match.span, filter(None, flags["groups"].split(":")))])
    return spans(match.regs) if match else "-"


def abandon(_number: int, frame: FrameType | None) -> None:
    """re looks for signals as it matches, so a search can end without the probe ending."""
    if frame and frame.f_code is ask.__code__:
        raise TimeoutError


def search(regex: re.Pattern[Any], subject: str | bytes, start: int, flags: dict[str, str]) -> str:
    try:
        return ask(regex, subject, start, flags)
    except TimeoutError:
        return "abandoned"
    except (MemoryError, RecursionError):
        return "limit"
    except Exception as error:  # noqa: BLE001 - its class is the answer
        return f"error {describe(error)}"


def answer(
    flags: dict[str, str], start: int, pattern: str | bytes, subjects: list[Any]
) -> list[str]:
    try:
        regex = re.compile(pattern, sum({OPTIONS.get(flag, 0) for flag in flags}, ALWAYS))
    except (MemoryError, RecursionError):
        return ["limit"] * len(subjects)
    except Exception as error:  # noqa: BLE001 - its class is the answer
        return [f"refused {describe(error)}"]
    return [search(regex, subject, start, flags) for subject in subjects]


def send(*fields: str) -> None:
    sys.stdout.write("\t".join(fields) + "\n")
    sys.stdout.flush()


def main() -> None:
    warnings.simplefilter("ignore")  # re warns about syntax that it may one day change
    locale.setlocale(locale.LC_CTYPE, "C")
    signal.signal(signal.SIGURG, abandon)
    version = ".".join(map(str, sys.version_info[:3]))
    unicode = unicodedata.unidata_version
    build = "build", f"version={version}", f"unicode={unicode}"
    send(*build, "offsets=bytes" if BYTES else "offsets=characters", OFFERS)
    for line in sys.stdin:
        request, flags, start, *texts = line.rstrip("\n").split("\t")
        pattern, *subjects = map(decode, texts)
        options = dict(flag.partition("=")[::2] for flag in flags.split(","))
        send(request, *answer(options, int(start), pattern, subjects))


if __name__ == "__main__":
    main()
