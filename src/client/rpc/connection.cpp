#include "client/rpc/connection.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "client/net/connection_errors.h"
#include "client/net/security_context.h"

namespace hbase_fdw::rpc {
namespace {

constexpr size_t kFirstBufferBytes = 8U << 20U;
constexpr uint32_t kMaxCallId = std::numeric_limits<int32_t>::max();

CallError Refusal(const wire::Exception& exception, const Address& server) {
  CallError failure = TranslateException(exception, {server, ""});
  if (failure.state() != sqlstate::kInsufficientPrivilege) return failure;
  if (failure.detail().find("Authentication is required") != std::string::npos) {
    return net::WantsKerberos(server);
  }
  return SecurityFailure(
      fmt::format("HBase server {} refused this user's connection", server.ToString()),
      failure.detail(),
      R"(To act as the user mapping's "user", its principal must be one of Hadoop's proxy users.)");
}

}  // namespace

Exchange::Exchange(Connection& connection, const Request& request, std::string table, Duration now)
    : connection_(connection),
      subject_{connection.address_, std::move(table)},
      started_(now),
      timeout_(request.timeout) {
  connection_.Add(*this, request);
}

Exchange::~Exchange() { connection_.Drop(id_); }

std::optional<Reply> Exchange::Poll() {
  if (failure_) throw CallError(*failure_);
  if (reply_ && reply_->header.has_exception()) {
    throw TranslateException(reply_->header.exception(), subject_);
  }
  return std::exchange(reply_, std::nullopt);
}

Connection::Connection(net::Network& network, net::Destination destination, std::string greeting)
    : Activity(network),
      network_(network),
      destination_(std::move(destination)),
      greeting_(std::move(greeting)),
      incoming_(kFirstBufferBytes) {}

void Connection::Add(Exchange& call, const Request& request) {
  if (calls_.empty() && link_ && !link_->IsQuiet()) Close();
  call.id_ = NewCallId();
  outgoing_.push_back({call.id_, EncodeRequest(call.id_, request)});
  calls_.emplace(call.id_, &call);
}

uint32_t Connection::NewCallId() {
  return std::exchange(next_call_id_, (next_call_id_ + 1) % kMaxCallId);
}

void Connection::Notify(const Request& request) noexcept try {
  if (!link_ || !link_->is_open()) return;
  // A call whose reply has come no longer closes the socket when it is dropped.
  const pollfd readable{-1, POLLIN, POLLIN};
  Advance({&readable, 1}, network_.TimeWaited());
  if (!link_ || !outgoing_.empty()) return;
  const uint32_t call_id = NewCallId();
  unheeded_.insert(call_id);
  std::string bytes = EncodeRequest(call_id, request);
  sent_ = link_->Send(bytes);
  if (sent_ < bytes.size()) {
    outgoing_.push_back({kConnectionCallId, std::move(bytes)});
  } else {
    sent_ = 0;
  }
} catch (const std::exception&) {
  return;  // The next call finds the link broken, if it is.
}

void Connection::Drop(uint32_t call_id) noexcept {
  if (calls_.erase(call_id) == 0) return;
  if (!unanswered_.contains(call_id)) {
    const auto unsent = std::ranges::find(outgoing_, call_id, &Outgoing::call_id);
    if (unsent != outgoing_.end()) outgoing_.erase(unsent);
  }
  // HBase has no call to cancel another, but it stops working for a socket that has closed.
  if (calls_.empty() && (!unanswered_.empty() || !outgoing_.empty())) Close();
}

void Connection::Close() noexcept {
  link_.reset();
  outgoing_.clear();
  sent_ = 0;
  unanswered_.clear();
  unheeded_.clear();
  frame_length_.reset();
  incoming_.Clear();
}

void Connection::Advance(std::span<const pollfd> sockets, Duration now) {
  try {
    if (!link_) {
      outgoing_.push_front({kConnectionCallId, greeting_});
      link_.emplace(network_, destination_, now + network_.options().connect_timeout);
    }
    if (!link_->is_open()) link_->Open(sockets, now);
    if (link_->is_open()) {
      // First, since a server that is about to hang up says why.
      if (!sockets.empty() && sockets.front().revents != 0) Receive(now);
      Send();
    }
    ExpireCalls(now);
    if (calls_.empty() && !unanswered_.empty()) Close();
  } catch (const CallError& failure) {
    FailAll(failure);
  }
}

void Connection::AddSockets(std::vector<pollfd>& sockets) {
  if (link_) link_->AddSockets(sockets, !outgoing_.empty());
}

Duration Connection::NextDeadline(Duration now) const {
  Duration deadline = link_ && !link_->is_open() ? link_->NextStep(now) : Duration::max();
  for (const auto& [id, call] : calls_) {
    deadline = std::min<Duration>(deadline, call->started_ + call->timeout_);
  }
  return deadline;
}

void Connection::Send() {
  while (link_ && !outgoing_.empty()) {
    const Outgoing& next = outgoing_.front();
    if (next.call_id != kConnectionCallId) {
      // To finish the frame would be to make a write that its owner has given up long ago.
      if (!calls_.contains(next.call_id)) {
        throw net::ConnectionLost(address_, "It was closed to drop a call that was partly sent");
      }
      unanswered_.insert(next.call_id);
    }
    const size_t count = link_->Send(std::string_view(next.bytes).substr(sent_));
    if (count == 0) return;
    sent_ += count;
    if (sent_ < next.bytes.size()) continue;
    outgoing_.pop_front();
    sent_ = 0;
  }
}

void Connection::Receive(Duration now) {
  while (link_ && !calls_.empty()) {
    const size_t before = incoming_.bytes().size();
    const bool is_whole = incoming_.Fill(*link_, frame_length_.value_or(kLengthPrefixBytes));
    if (incoming_.bytes().size() > before) last_heard_ = now;
    if (!is_whole) return;
    std::string bytes = incoming_.Take();
    if (std::exchange(frame_length_, std::nullopt)) {
      Deliver(DecodeReply(std::move(bytes)));
    } else {
      frame_length_ = DecodeFrameLength(bytes);
    }
  }
}

void Connection::Deliver(Reply reply) {
  const uint32_t call_id = reply.header.call_id();
  if (call_id == kConnectionCallId && reply.header.has_exception()) {
    throw Refusal(reply.header.exception(), address_);
  }
  if (unheeded_.erase(call_id) != 0) return;
  if (unanswered_.erase(call_id) == 0) throw MalformedReply("answers a call that was not made");
  if (auto call = calls_.extract(call_id)) call.mapped()->reply_ = std::move(reply);
  // A server may refuse a request before it has all of it.
  if (!outgoing_.empty() && outgoing_.front().call_id == call_id) {
    throw net::ConnectionLost(address_, "The server broke off a request");
  }
}

void Connection::ExpireCalls(Duration now) {
  for (auto next = calls_.begin(); next != calls_.end();) {
    Exchange& call = *(next++)->second;
    if (now < call.started_ + call.timeout_) continue;
    // Retries must not join a connection that is silent altogether.
    if (last_heard_ <= call.started_) throw net::TimedOut(address_, call.timeout_);
    call.failure_ = net::TimedOut(address_, call.timeout_);
    Drop(call.id_);
  }
}

void Connection::FailAll(const CallError& failure) {
  for (const auto& [id, call] : calls_) {
    call->failure_ = failure.WithNoEffect(!unanswered_.contains(id));
  }
  calls_.clear();
  Close();
}

}  // namespace hbase_fdw::rpc
