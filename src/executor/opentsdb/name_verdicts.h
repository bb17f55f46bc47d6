// Runs conditions on OpenTSDB's names, to learn what they give for each uid. See name_test.h.
#pragma once

#include <map>
#include <optional>

#include "executor/constants.h"
#include "executor/opentsdb/uid_names.h"
#include "planner/name_test.h"

namespace hbase_fdw {

class NameVerdicts {
 public:
  NameVerdicts(UidNames& names, Constants& constants) : names_(names), constants_(constants) {}

  // `as_text` is the test's own, described. With it, only the names that may pass are read, and the
  // others fail even if the condition is NULL for them.
  plan::UidVerdicts Of(const NameTest& test, const std::optional<plan::Expression>& as_text);

 private:
  plan::UidVerdicts Resolve(const NameTest& test, const RangeSet& candidates);

  UidNames& names_;
  Constants& constants_;
  std::map<const NameTest*, plan::UidVerdicts> fixed_;  // those that no rescan can change
};

}  // namespace hbase_fdw
