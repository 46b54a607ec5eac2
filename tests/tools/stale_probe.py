"""The SQLite search probe with one planted fault in its upkeep: stale_probe.py FAULT."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[2] / "oracles/probes"))
from search_probe import Engine, Message, main

FAULT = sys.argv[1]


class Stale(Engine):
    first_index = b""

    def update(self, edit: Message) -> None:
        if FAULT == "loses-edits" and not self.first_index:
            self.first_index = self.database.serialize()
        if FAULT != f"misses-{edit['event']}":
            super().update(edit)

    def save(self) -> None:
        self.saved.write_bytes(self.first_index or self.database.serialize())


main(Stale())
