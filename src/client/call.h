// Work that is under way, and the ways to build larger work out of it.
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "client/call_error.h"

namespace hbase_fdw {

using Duration = std::chrono::steady_clock::duration;

// A call in flight. Destroying it drops the call, without waiting. It must not outlive its
// transport.
template <class T>
class Call {
 public:
  virtual ~Call() = default;
  // Never waits. Empty until the call ends; then it yields the result, or throws, once.
  virtual std::optional<T> Poll() = 0;
};

template <class T>
using CallPointer = std::unique_ptr<Call<T>>;

// A call whose Poll() is the function.
template <class F, class T = typename std::invoke_result_t<F&>::value_type>
CallPointer<T> Polling(F poll) {
  class Polled final : public Call<T> {
   public:
    explicit Polled(F function) : function_(std::move(function)) {}
    std::optional<T> Poll() override { return function_(); }

   private:
    F function_;
  };
  return std::make_unique<Polled>(std::move(poll));
}

template <class T>
CallPointer<T> Ended(T result) {
  return Polling(
      [result = std::move(result)]() mutable { return std::optional(std::move(result)); });
}

// The same call, with its result passed through `convert`.
template <class T, class Convert, class Result = std::invoke_result_t<Convert, T>>
CallPointer<Result> Then(CallPointer<T> call, Convert convert) {
  return Polling([call = std::move(call), convert = std::move(convert)]() mutable {
    std::optional<T> value = call->Poll();
    return value ? std::optional<Result>(convert(std::move(*value))) : std::nullopt;
  });
}

// The same call, with its failure passed to `recover`, which gives a result or throws.
template <class T, class Recover>
CallPointer<T> Catch(CallPointer<T> call, Recover recover) {
  return Polling([call = std::move(call), recover = std::move(recover)] {
    try {
      return call->Poll();
    } catch (const CallError& failure) {
      return std::optional<T>(std::in_place, recover(failure));
    }
  });
}

// The call that `start` makes of the first one's result.
template <class T, class Start, class Next = std::invoke_result_t<Start, T>>
Next Chain(CallPointer<T> first, Start start) {
  return Polling([first = std::move(first), start = std::move(start), next = Next()]() mutable {
    if (!next) {
      if (std::optional<T> value = first->Poll()) next = start(std::move(*value));
    }
    return next ? next->Poll() : std::nullopt;
  });
}

// It ends when all have, or when one fails.
template <class T>
CallPointer<std::vector<T>> All(std::vector<CallPointer<T>> calls) {
  std::vector<T> results(calls.size());
  return Polling([calls = std::move(calls), results = std::move(results)]() mutable {
    bool have_ended = true;
    for (size_t i = 0; i < calls.size(); ++i) {
      if (std::optional<T> result = calls[i] ? calls[i]->Poll() : std::nullopt) {
        results[i] = std::move(*result);
        calls[i].reset();
      }
      have_ended = have_ended && !calls[i];
    }
    return have_ended ? std::optional(std::move(results)) : std::nullopt;
  });
}

}  // namespace hbase_fdw
