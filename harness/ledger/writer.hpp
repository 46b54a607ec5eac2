// Every change to the ledger. It holds a lock on the folder, reads the files afresh, and replaces
// each one whole, so that two runs at once, a full disk or a kill lose nothing.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/ledger/ledger.hpp"
#include "support/toml_editor.hpp"

namespace harness {

class LedgerWriter {
 public:
  explicit LedgerWriter(Path folder);

  // Adds the entry, or merges its covers and fixed cases into a known entry for the same case. An
  // existing entry that must agree becomes known only with `bless`; otherwise this returns false.
  bool add(const Entry& entry, bool bless = false);
  // Adds the entry's cases and covers to the known entry with this id. False if there is none.
  bool extend(const std::string& id, Entry entry);
  // Records the new answers of changed cases, and turns gone cases into ones that must agree.
  void update(const EntryResult& result, const Build& engine, const Build& reference);
  // Gives the files written.
  std::vector<Path> commit();

 private:
  struct File {
    TomlEditor editor;
    std::vector<Entry> entries;
    bool edited = false;
  };
  struct Found {
    File* file = nullptr;
    const Entry* entry = nullptr;
    const toml::table* table = nullptr;
  };
  // What is to be added to an entry that is already there.
  struct Addition {
    Found found;
    Entry joined;  // the entry with all of it
  };
  void join(const Found& found, const Entry& entry);
  Found find_in_range(const Entry& like);
  File& open(const Path& path);
  template <typename Test>
  Found find(const Entry& like, const Test& test);

  Path folder_;
  Descriptor lock_;
  std::map<Path, File> files_;
  Strings added_;
  std::map<const Entry*, Addition> additions_;
};

}  // namespace harness
