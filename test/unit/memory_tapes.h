// Temporary files for a GroupMerger, in memory.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <stdexcept>

#include "core/groups/record_spill.h"

namespace hbase_fdw {

class MemoryTapes final : public Tapes {
 public:
  Tape Create() override {
    open[++created];
    return created;
  }
  void Write(Tape tape, Words words) override {
    if (open.at(tape).is_rewound) throw std::logic_error("a tape is written after its rewinding");
    std::ranges::copy(words, std::back_inserter(open.at(tape).words));
  }
  void Rewind(Tape tape) override { open.at(tape).is_rewound = true; }
  bool Read(Tape tape, std::span<Word> words) override {
    Contents& contents = open.at(tape);
    if (!contents.is_rewound || contents.words.size() < words.size()) return false;
    for (Word& word : words) {
      word = contents.words.front();
      contents.words.pop_front();
    }
    return true;
  }
  void Drop(Tape tape) override { open.erase(tape); }

  struct Contents {
    std::deque<Word> words;
    bool is_rewound = false;
  };
  std::map<Tape, Contents> open;
  size_t created = 0;
};

}  // namespace hbase_fdw
