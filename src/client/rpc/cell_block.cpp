#include "client/rpc/cell_block.h"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <cstdint>

#include "client/bytes.h"
#include "client/call_error.h"

namespace hbase_fdw::rpc {
namespace {

constexpr size_t kKeySuffixBytes = sizeof(Cell::timestamp) + sizeof(CellAction);

std::string_view Take(std::string_view& bytes, size_t count) {
  if (count > bytes.size()) throw MalformedReply("has a cell that is cut short");
  const std::string_view front = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return front;
}

template <class Length>
size_t TakeLength(std::string_view& bytes) {
  return ReadBigEndian<Length>(Take(bytes, sizeof(Length)));
}

Cell TakeCell(std::string_view& block) {
  std::string_view bytes = Take(block, TakeLength<uint32_t>(block));
  const size_t key_length = TakeLength<uint32_t>(bytes);
  const size_t value_length = TakeLength<uint32_t>(bytes);
  std::string_view key = Take(bytes, key_length);

  Cell cell;
  cell.value = Take(bytes, value_length);
  cell.row = Take(key, TakeLength<uint16_t>(key));
  cell.family = Take(key, TakeLength<uint8_t>(key));
  if (key.size() < kKeySuffixBytes || cell.row.empty()) {
    throw MalformedReply("has a cell without a whole key");
  }
  cell.qualifier = key.substr(0, key.size() - kKeySuffixBytes);
  cell.timestamp = ReadBigEndian<int64_t>(key.substr(cell.qualifier.size()));
  return cell;
}

template <class T>
char* Put(char* out, T number) {
  boost::endian::endian_store<T, sizeof(T), boost::endian::order::big>(
      reinterpret_cast<unsigned char*>(out), number);
  return out + sizeof(T);
}

char* Put(char* out, std::string_view bytes) { return std::ranges::copy(bytes, out).out; }

}  // namespace

void AppendCell(std::string& block, const Cell& cell, CellAction action) {
  const size_t key_length = sizeof(uint16_t) + cell.row.size() + sizeof(uint8_t) +
                            cell.family.size() + cell.qualifier.size() + kKeySuffixBytes;
  const size_t length = (2 * sizeof(uint32_t)) + key_length + cell.value.size();
  // It grows once: appending field by field is among the largest costs of a load.
  const size_t start = block.size();
  block.resize(start + sizeof(uint32_t) + length);
  char* out = Put(&block[start], static_cast<uint32_t>(length));
  out = Put(out, static_cast<uint32_t>(key_length));
  out = Put(out, static_cast<uint32_t>(cell.value.size()));
  out = Put(out, static_cast<uint16_t>(cell.row.size()));
  out = Put(out, cell.row);
  out = Put(out, static_cast<uint8_t>(cell.family.size()));
  out = Put(out, cell.family);
  out = Put(out, cell.qualifier);
  out = Put(out, static_cast<uint64_t>(cell.timestamp));
  out = Put(out, static_cast<uint8_t>(action));
  Put(out, cell.value);
}

void TakeCells(std::string_view& block, size_t count, std::vector<Cell>& cells) {
  for (size_t i = 0; i < count; ++i) cells.push_back(TakeCell(block));
}

}  // namespace hbase_fdw::rpc
