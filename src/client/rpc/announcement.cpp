#include "client/rpc/announcement.h"

#include <algorithm>

#include "client/bytes.h"
#include "client/meta_table.h"
#include "client/rpc/registry.h"

namespace hbase_fdw::rpc {

// A node may start with 0xFF, a length, and so many bytes that name its writer.
std::optional<Address> ReadAnnouncement(std::string_view data, bool is_of_region) {
  constexpr size_t kHeaderBytes = 1 + sizeof(uint32_t);
  if (data.size() >= kHeaderBytes && data.front() == '\xFF') {
    data.remove_prefix(
        std::min(data.size(), kHeaderBytes + ReadBigEndian<uint32_t>(data.substr(1))));
  }
  if (data.empty()) return std::nullopt;
  if (!data.starts_with(kProtobufMagic)) throw MalformedReply("of ZooKeeper names no server");
  const auto announced = ParseMessage<wire::Announcement>(data.substr(kProtobufMagic.size()));
  const bool is_open = announced.region_state() == wire::Announcement().region_state();
  return is_open || !is_of_region ? ToAddress(announced.server()) : std::nullopt;
}

}  // namespace hbase_fdw::rpc
