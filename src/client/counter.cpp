#include "client/counter.h"

#include <optional>

#include "client/nonce.h"
#include "client/write_limits.h"

namespace hbase_fdw {

int64_t AddToCounter(Cluster& cluster, const std::string& table, Increment increment) {
  CheckFamilyName(increment.family);
  CheckLimits(table, {increment.key, {{increment.family, increment.qualifier}}});
  increment.nonce = RandomNonce();
  Transport& transport = cluster.transport();

  // A nonce lives in one server's memory, so an attempt in doubt may be repeated only there.
  std::optional<CallError> doubt;
  std::shared_ptr<const RegionMap> map;
  try {
    return WithRetries(transport, Stage::kStarting, [&] {
      if (!doubt) map = cluster.Regions(table);
      try {
        return transport.Await(*transport.StartIncrement(map->Holding(increment.key), increment));
      } catch (const CallError& failure) {
        cluster.NoteFailure(*map, failure);
        if (doubt && failure.had_no_effect() && failure.remedy() != Remedy::kBackOff) {
          throw Error(failure);
        }
        if (!doubt && !failure.had_no_effect()) doubt = failure;
        throw;
      }
    });
  } catch (const Error& error) {
    if (doubt) throw UnknownOutcome(table, *doubt);
    // HBase has no class of exception for this.
    if (error.detail().find("Field is not a long") == std::string::npos) throw;
    throw Error(
        sqlstate::kInvalidBinaryRepresentation, "the cell is not a counter", error.detail(),
        "A counter has 8 bytes, as a bigint with encoding 'binary'. Add to any other number "
        "with UPDATE.");
  }
}

}  // namespace hbase_fdw
