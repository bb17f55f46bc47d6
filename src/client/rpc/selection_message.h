// Writes a CellSelection into a Scan or a Get, which have the same fields for it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "client/cell_selection.h"
#include "client/cluster_options.h"
#include "hbase.pb.h"

namespace hbase_fdw::rpc {

template <class ScanOrGet>
void DescribeSelection(const CellSelection& selection, const ClusterOptions& options,
                       ScanOrGet& message) {
  if (!options.authorizations.empty()) {
    wire::Authorizations labels;
    labels.mutable_labels()->Add(options.authorizations.begin(), options.authorizations.end());
    wire::Pair& attribute = *message.add_attributes();
    attribute.set_name("VISIBILITY");
    attribute.set_value(labels.SerializeAsString());
  }
  for (const auto& [family, qualifiers] : selection.columns) {
    wire::Column& column = *message.add_columns();
    column.set_family(family);
    column.mutable_qualifiers()->Add(qualifiers.begin(), qualifiers.end());
  }
  if (selection.versions != 1) {
    message.set_max_versions(
        std::min<uint32_t>(selection.versions, std::numeric_limits<int32_t>::max()));
  }
  if (const auto times = selection.TimeRange()) {
    message.mutable_time_range()->set_from(times->first);
    message.mutable_time_range()->set_to(times->second);
  }
  if (selection.filter) {
    filters::Describe(*selection.filter, *message.mutable_filter());
    // HBase does not promise consistent rows when it puts off the families that are not tested.
    message.set_load_families_on_demand(false);
  }
}

}  // namespace hbase_fdw::rpc
