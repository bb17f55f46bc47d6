#include "client/thrift/messages.h"

#include <Gateway.h>
#include <fmt/format.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TVirtualTransport.h>

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "client/bytes.h"
#include "client/call_error.h"

namespace hbase_fdw::thrift {

struct Incomplete {
  size_t bytes_needed;
};

class Memory final : public apache::thrift::transport::TVirtualTransport<Memory> {
 public:
  Memory()
      : TVirtualTransport(std::make_shared<apache::thrift::TConfiguration>(kMaxMessageBytes)) {}

  uint32_t read(uint8_t* out, uint32_t count) {
    Skip(count);
    return input.copy(reinterpret_cast<char*>(out), count, position - count);
  }

  void Skip(uint32_t count) {
    if (count > input.size() - position) throw Incomplete{position + count};
    position += count;
  }

  void write(const uint8_t* bytes, uint32_t count) {
    output.append(reinterpret_cast<const char*>(bytes), count);
  }

  std::string_view input;
  size_t position = 0;
  std::string output;
};

namespace {

namespace protocol = apache::thrift::protocol;
using protocol::TType;

constexpr size_t kMaxDepth = 16;
constexpr size_t kMaxMethodNameBytes = 256;
// The library multiplies their number by up to 16, in an int.
constexpr size_t kMaxItems = 1U << 26U;

// The library allocates a string or a list by the length that it claims, before it reads any of it.
struct Limits {
  size_t string_bytes = kMaxMessageBytes;
  size_t items = kMaxItems;
};

std::shared_ptr<protocol::TProtocol> ProtocolOn(const std::shared_ptr<Memory>& memory,
                                                const ThriftOptions& options, Limits limits = {}) {
  // To the library, 0 is no limit.
  const auto bytes = static_cast<int32_t>(std::max<size_t>(limits.string_bytes, 1));
  const auto items = static_cast<int32_t>(std::clamp<size_t>(limits.items, 1, kMaxItems));
  if (options.is_compact)
    return std::make_shared<protocol::TCompactProtocolT<Memory>>(memory, bytes, items);
  return std::make_shared<protocol::TBinaryProtocolT<Memory>>(memory, bytes, items, true, true);
}

CallError NotThrift(const char* reason) {
  return MalformedReply(
      fmt::format("is not a message of this Thrift protocol ({})", PrintableText(reason)));
}

}  // namespace

std::string Encode(const ThriftOptions& options, const UseClient& send) {
  const auto memory = std::make_shared<Memory>();
  idl::GatewayClient client(ProtocolOn(memory, options));
  send(client);
  return std::move(memory->output);
}

void Decode(const ThriftOptions& options, std::string_view message, const UseClient& receive) try {
  const auto memory = std::make_shared<Memory>();
  memory->input = message;
  idl::GatewayClient client(ProtocolOn(memory, options, {message.size(), message.size()}));
  receive(client);
} catch (const Incomplete&) {
  throw MalformedReply("is cut short");
} catch (const idl::Failure&) {
  throw;
} catch (const apache::thrift::TApplicationException&) {
  throw;
} catch (const apache::thrift::TException& fault) {
  throw NotThrift(fault.what());
}

struct MessageEnd::Walk {
  // A struct, or else a container, whose items have these two types in turn.
  struct Level {
    bool is_struct = true;
    std::array<TType, 2> types{};
    uint64_t items_left = 0;
  };

  // Reads one value, or the start of one. It changes no level unless it has all the bytes.
  void Step() {
    std::string name;
    if (!is_begun) {
      protocol::TMessageType kind = protocol::T_REPLY;
      int32_t sequence = 0;
      reader->readMessageBegin(name, kind, sequence);
      is_begun = true;
      return;
    }
    Level& level = levels.back();
    TType type = level.items_left == 0 ? protocol::T_STOP : level.types.at(level.items_left % 2);
    int16_t field = 0;
    if (level.is_struct) reader->readFieldBegin(name, type, field);
    if (type == protocol::T_STOP && level.items_left == 0) {
      levels.pop_back();
      return;
    }
    const std::optional<Level> inner = Enter(type);
    if (!level.is_struct) --level.items_left;
    if (inner) levels.push_back(*inner);
    if (levels.size() > kMaxDepth) throw MalformedReply("is nested too deeply");
  }

  [[nodiscard]] std::optional<Level> Enter(TType type) const {
    Level inner{false};
    uint32_t size = 0;
    if (type == protocol::T_STRUCT) return Level();
    if (type == protocol::T_MAP) {
      reader->readMapBegin(inner.types[0], inner.types[1], size);
      inner.items_left = 2ULL * size;
    } else if (type == protocol::T_LIST || type == protocol::T_SET) {
      reader->readListBegin(inner.types[0], size);
      inner = {false, {inner.types[0], inner.types[0]}, size};
    } else if (type == protocol::T_STRING) {
      SkipString();
      return std::nullopt;
    } else {
      reader->skip(type);
      return std::nullopt;
    }
    return inner;
  }

  // The library would allocate and copy it.
  void SkipString() const {
    int32_t number = 0;
    reader->readI32(number);
    auto length = static_cast<uint32_t>(number);
    // There a number is in zigzag form, and a length is not.
    if (is_compact) length = (length << 1U) ^ (number < 0 ? ~0U : 0U);
    if (length > kMaxMessageBytes) throw MalformedReply("is too long");
    memory->Skip(length);
  }

  std::shared_ptr<Memory> memory = std::make_shared<Memory>();
  std::shared_ptr<protocol::TProtocol> reader;
  bool is_compact = false;
  bool is_begun = false;
  std::vector<Level> levels = {Level()};
  size_t bytes_needed = 0;
};

MessageEnd::MessageEnd(const ThriftOptions& options) : walk_(std::make_unique<Walk>()) {
  walk_->reader = ProtocolOn(walk_->memory, options, {.string_bytes = kMaxMethodNameBytes});
  walk_->is_compact = options.is_compact;
}

MessageEnd::~MessageEnd() = default;

bool MessageEnd::IsReached(std::string_view bytes) {
  if (bytes.size() < walk_->bytes_needed) return false;
  Memory& memory = *walk_->memory;
  memory.input = bytes;
  size_t before_step = 0;
  try {
    while (!walk_->levels.empty()) {
      before_step = memory.position;
      walk_->Step();
    }
  } catch (const Incomplete& incomplete) {
    memory.position = before_step;
    walk_->bytes_needed = incomplete.bytes_needed;
    return false;
  } catch (const apache::thrift::TException& fault) {
    throw NotThrift(fault.what());
  }
  if (memory.position != bytes.size()) throw MalformedReply("goes on after its end");
  return true;
}

}  // namespace hbase_fdw::thrift
