// Partial groups as runs of 64-bit words, which can be hashed, compared and spilled as they are.
//
// A record is a word that gives its size and its key's, and then fields. A field is a word that
// gives its tag and its length, and then its bytes, padded with zeros. So of two keys with as many
// fields, neither is a prefix of the other.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace hbase_fdw {

using Word = uint64_t;
using Words = std::span<const Word>;

inline constexpr unsigned kHalfWordBits = 32;

// A state that can be merged without PostgreSQL.
struct NarrowState {
  static constexpr unsigned kCountBits = 48;
  static constexpr uint64_t kMaxCount = (uint64_t{1} << kCountBits) - 1;
  static constexpr uint32_t kMaxScale = 1000;

  uint64_t count = 0;  // of inputs
  uint32_t scale = 0;
  int64_t value = 0;  // unscaled

  static NarrowState Load(const Word* words) {
    return {words[0] & kMaxCount, static_cast<uint32_t>(words[0] >> kCountBits),
            static_cast<int64_t>(words[1])};
  }
  void Store(Word* words) const {
    words[0] = Word{scale} << kCountBits | count;
    words[1] = value;
  }
};

inline constexpr size_t kNarrowStateWords = 2;

// The upper half of its first word is free for other uses.
class RecordField {
 public:
  enum Tag : uint8_t { kNull, kValue, kNarrowState, kOpaqueState };

  explicit RecordField(const Word* words) : words_(words) {}

  static constexpr Word Header(Tag tag, size_t bytes) { return bytes << kTagBits | tag; }
  static constexpr size_t WordsFor(size_t bytes) {
    return 1 + ((bytes + sizeof(Word) - 1) / sizeof(Word));
  }

  static constexpr size_t kStateWords = 1 + kNarrowStateWords;

  // These return the end of the field.
  static Word* WriteNull(Word* field) {
    *field = Header(kNull, 0);
    return field + 1;
  }
  static Word* WriteInteger(Word* field, int64_t value) {
    field[0] = Header(kValue, sizeof value);
    field[1] = value;
    return field + 2;
  }
  static Word* WriteState(Word* field, NarrowState state) {
    *field = Header(kNarrowState, kNarrowStateWords * sizeof(Word));
    state.Store(field + 1);
    return field + kStateWords;
  }
  static Word* WriteBytes(Word* field, std::string_view bytes, Tag tag) {
    const size_t count = WordsFor(bytes.size());
    field[count - 1] = 0;
    field[0] = Header(tag, bytes.size());
    bytes.copy(reinterpret_cast<char*>(field + 1), bytes.size());
    return field + count;
  }

  [[nodiscard]] Tag tag() const { return static_cast<Tag>(*words_ % (1U << kTagBits)); }
  [[nodiscard]] Words words() const { return {words_, WordsFor(length())}; }
  [[nodiscard]] RecordField Next() const { return RecordField(words_ + WordsFor(length())); }

  [[nodiscard]] int64_t integer() const { return static_cast<int64_t>(words_[1]); }
  [[nodiscard]] NarrowState state() const { return NarrowState::Load(words_ + 1); }
  // Aligned as a word is.
  [[nodiscard]] std::string_view bytes() const {
    return {reinterpret_cast<const char*>(words_ + 1), length()};
  }

 private:
  // That leaves room for PostgreSQL's largest value.
  static constexpr unsigned kTagBits = 2;

  [[nodiscard]] size_t length() const { return static_cast<uint32_t>(*words_) >> kTagBits; }

  const Word* words_;
};

class Record {
 public:
  explicit Record(const Word* words) : words_(words) {}

  static constexpr Word Header(Word words, Word key_words) {
    return key_words << kHalfWordBits | words;
  }

  [[nodiscard]] Words words() const { return {words_, static_cast<uint32_t>(*words_)}; }
  [[nodiscard]] Words key() const { return {words_ + 1, *words_ >> kHalfWordBits}; }
  [[nodiscard]] RecordField AfterKey() const { return RecordField(words_ + 1 + key().size()); }

  // It is its own iterator.
  Record operator*() const { return *this; }
  void operator++() { words_ += words().size(); }
  bool operator==(const Record&) const = default;

 private:
  const Word* words_;
};

// Records laid end to end. Each is written as Begin, key fields, EndKey, other fields and End.
class RecordBatch {
 public:
  // Small enough to stay in the processor's cache, with what its records look up.
  static constexpr size_t kFullWords = 768;

  void Begin() {
    start_ = size_;
    Extend(1);
  }
  void EndKey() { key_words_ = size_ - start_ - 1; }
  void End() { storage_[start_] = Record::Header(size_ - start_, key_words_); }

  void AddNull() { RecordField::WriteNull(Extend(1)); }
  void AddInteger(int64_t value) { RecordField::WriteInteger(Extend(2), value); }
  void AddState(NarrowState state) {
    RecordField::WriteState(Extend(RecordField::kStateWords), state);
  }
  void AddBytes(std::string_view bytes, RecordField::Tag tag = RecordField::kValue) {
    RecordField::WriteBytes(Extend(RecordField::WordsFor(bytes.size())), bytes, tag);
  }
  // Whole fields, or whole records. Returns their copy.
  Word* AddWords(Words words) {
    Word* copy = Extend(words.size());
    for (size_t i = 0; i < words.size(); ++i) copy[i] = words[i];
    return copy;
  }
  // Room for the caller to fill.
  Word* Extend(size_t count) {
    if (size_ + count > capacity_) [[unlikely]]
      Grow(size_ + count + kFullWords);
    size_ += count;
    return storage_.data() + size_ - count;
  }

  void Clear() { size_ = 0; }
  [[nodiscard]] bool IsFull() const { return size_ >= kFullWords; }
  [[nodiscard]] Words words() const { return {storage_.data(), size_}; }
  [[nodiscard]] Record begin() const { return Record(storage_.data()); }
  [[nodiscard]] Record end() const { return Record(storage_.data() + size_); }

 private:
  [[gnu::noinline]] void Grow(size_t words) {
    if (!std::in_range<uint32_t>(words)) throw std::bad_alloc();
    storage_.resize(words);
    capacity_ = words;
  }

  std::vector<Word> storage_;
  // These are of another type than a word, so that the compiler can keep them in registers.
  uint32_t size_ = 0;
  uint32_t capacity_ = 0;
  uint32_t start_ = 0;  // of the record being written
  uint32_t key_words_ = 0;
};

}  // namespace hbase_fdw
