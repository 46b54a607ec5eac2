"""The SQLite search probe with one planted fault in its upkeep: stale_probe.py FAULT."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "oracles/probes"))
from search_probe import Engine, Message, answer, main

FAULT = sys.argv[1]


class Stale(Engine):
    first_index = b""

    def update(self, edit: Message) -> None:
        if FAULT == "loses-edits" and not self.first_index:
            self.first_index = self.database.serialize()
        if f"misses-{edit['event']}" != FAULT:
            super().update(edit)

    def save(self) -> None:
        self.saved.write_bytes(self.first_index or self.database.serialize())


if FAULT == "offers-nothing":
    engine = Engine()
    print('{"version": "1"}', flush=True)
    for request in map(json.loads, sys.stdin):
        assert request["op"] in ("index", "files", "search")
        print(json.dumps(answer(engine, request)), flush=True)
else:
    main(Stale())
