"""Count what is on the shelves."""

from collections import Counter

MAX_ITEMS = 1_000


class Inventory:
    def __init__(self, *names: str) -> None:
        self._counts = Counter(names)

    def get_count(self, name: str = "needle") -> int:
        # TODO: ignore case
        return min(self._counts[name], MAX_ITEMS)

    def __repr__(self) -> str:
        return f"{{{len(self._counts)}}}"
