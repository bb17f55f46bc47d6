#include "executor/explain.h"

#include <fmt/format.h>

#include <array>
#include <string>
#include <vector>

#include "pg/guard.h"
#include "pg/versions.h"

extern "C" {
#include <foreign/foreign.h>
#include <utils/ruleutils.h>
}

namespace hbase_fdw {
namespace {

using plan::Page;

constexpr std::array kOperationNames = {"Scan", "Lookup", "Aggregate", "Top-N"};
constexpr std::array kOrderNames = {"", "Ascending", "Descending"};

void Show(ExplainState* output, const char* label, const std::string& text) {
  if (text.empty()) return;
  CallPostgres([&]() noexcept { ExplainPropertyText(label, text.c_str(), output); });
}

// The deparser would look for the plan node that sets each, and has no plan here.
Node* WithPlainParameters(const Node* node) noexcept {
  if (!IsA(node, Param)) return MapChildren(node, WithPlainParameters);
  Param* plain = Copy(As<Param>(node));
  plain->paramkind = PARAM_EXTERN;
  return As<Node>(plain);
}

std::vector<std::string> AsSql(const TableMapping& table, const List* expressions) {
  std::vector<std::string> texts;
  for (Node* expression : Items<Node>(expressions)) {
    texts.emplace_back(CallPostgres([&]() noexcept {
      List* context = deparse_context_for(table.relation_name.c_str(), table.relation_id);
      return deparse_expression(WithPlainParameters(expression), context, false, false);
    }));
  }
  return texts;
}

std::string Joined(const std::vector<std::string>& texts, std::string_view separator) {
  return fmt::to_string(fmt::join(texts, separator));
}

std::string SortKeys(const ScanSource& source) {
  std::vector<std::string> keys = AsSql(source.table, source.spec.sort_keys);
  for (int i = 0; i < std::ssize(keys); ++i) {
    const bool descending = list_nth_int(source.spec.descending, i) != 0;
    const bool nulls_first = list_nth_int(source.spec.nulls_first, i) != 0;
    if (descending) keys[i] += " DESC";
    if (nulls_first != descending) keys[i] += nulls_first ? " NULLS FIRST" : " NULLS LAST";
  }
  return Joined(keys, ", ");
}

// What the regions said if the scan ran, and otherwise what they say now.
EndpointCoverage CoverageOf(const ScanSource& source, const Scan* scan) {
  if (scan != nullptr) {
    const ReadStatistics& reads = scan->statistics().reads;
    const size_t lacking = reads.regions_without_endpoint.size();
    EndpointCoverage coverage;
    coverage.regions = std::max(reads.regions.size(), lacking);
    coverage.regions_with_endpoint = coverage.regions - lacking;
    coverage.problem = reads.endpoint_problem;
    return coverage;
  }
  try {
    return ProbeEndpoint(*source.cluster, source.table.hbase_name);
  } catch (const Error&) {
    return {};  // A plan can be shown without HBase. Running it will give the error.
  }
}

std::string MissingCoprocessor(const ScanSource& source, const Scan* scan) {
  const EndpointCoverage coverage = CoverageOf(source, scan);
  if (coverage.IsComplete()) return "";
  const char* attach = CallPostgres([&]() noexcept {
    return psprintf("SELECT hbase_attach_coprocessor(%s, %s)",
                    quote_literal_cstr(GetForeignServer(source.table.server_id)->servername),
                    quote_literal_cstr(source.table.hbase_name.c_str()));
  });
  return fmt::format(
      "{} of {} regions run only HBase's stock filters, since {}. A superuser can run {}.",
      coverage.regions - coverage.regions_with_endpoint, coverage.regions,
      coverage.problem.empty() ? "they lack the coprocessor"
                               : fmt::format("their coprocessor declined ({})", coverage.problem),
      attach);
}

std::string KeptLocal(const ScanSource& source, const Scan* scan) {
  if (!source.spec.pushdown) return "Everything, since hbase_fdw.pushdown is off.";
  std::vector<std::string> reasons;
  for (const List* list : {source.spec.kept_local, source.spec.top_n_refusal}) {
    for (const String* reason : Items<String>(list)) reasons.emplace_back(reason->sval);
  }
  if (source.spec.FiltersRemotely()) reasons.push_back(MissingCoprocessor(source, scan));
  std::erase(reasons, "");
  return Joined(reasons, " ");
}

std::string DescribeScannerReason(Page::ScannerReason reason, const std::string& detail) {
  switch (reason) {
    case Page::NOT_ALLOWED:
      return "The setting hbase_fdw.file_reader is off. Turn it on.";
    case Page::SWITCHED_OFF:
      return fmt::format("An operator has set {} to false, in hbase-site.xml or on the table.",
                         detail);
    case Page::SECURITY:
      return "HBase checks this user's rights cell by cell. Grant READ on the table or its "
             "families.";
    case Page::UNKNOWN_OBSERVER:
      return fmt::format(
          "The observer {} may change what scans see. If it does not, list it in "
          "hbase_fdw.harmless.observers in hbase-site.xml.",
          detail);
    case Page::FAMILY_SETTING:
      return fmt::format("Only the scanner applies {}. Alter the table, if it is not needed.",
                         detail);
    case Page::BLOCK_ENCODING:
      return fmt::format(
          "The file reader does not know the block encoding {}. Alter DATA_BLOCK_ENCODING to "
          "NONE, PREFIX, DIFF, FAST_DIFF or ROW_INDEX_V1, and run a major compaction.",
          detail);
    case Page::IRREGULAR_ROWS:
      return "Some rows have cell tags, tied versions or empty qualifiers, which only the scanner "
             "resolves. A major compaction may settle them.";
    case Page::HBASE_VERSION:
      return "The file reader does not know this version of HBase. See the region server's log.";
    case Page::UNREADABLE_BLOCK:
      return "The file reader could not decode a block. See the region server's log.";
    case Page::REVERSED:
      return "Only the scanner reads backwards.";
    default:
      return "The coprocessor gave a reason that this version does not know.";
  }
}

void ShowStatistics(const ScanStatistics& statistics, const TableMapping& table,
                    ExplainState* output) {
  const auto show = [&](const char* label, uint64_t count) {
    CallPostgres([&]() noexcept { ExplainPropertyUInteger(label, nullptr, count, output); });
  };
  show("Regions", statistics.reads.regions.size());
  show("Rows Read",
       statistics.rows_from_cache + statistics.rows_from_files + statistics.rows_from_scanner);
  if (table.series && !table.series->layout.series.annotations()) {
    show("Points Read", statistics.points_read);
    show("Histograms Skipped", statistics.histograms_skipped);
  }
  show("Rows Sent", statistics.rows_sent);
  show("Rows Handed Back", statistics.rows_handed_back);
  show("Rows From Cache", statistics.rows_from_cache);
  show("Rows From Files", statistics.rows_from_files);
  show("Rows From Scanner", statistics.rows_from_scanner);
  show("Retries", statistics.reads.retries);
  std::vector<std::string> reasons;
  reasons.reserve(statistics.scanner_reasons.size());
  for (const auto& [reason, detail] : statistics.scanner_reasons) {
    reasons.push_back(DescribeScannerReason(reason, detail));
  }
  Show(output, "Scanner Reason", Joined(reasons, " "));
  if (const char* why = statistics.why_index_was_not_used) Show(output, "Index Not Used", why);
}

}  // namespace

void ExplainTable(const std::string& hbase_name, ExplainState* output) {
  Show(output, "HBase Table", hbase_name);
}

void ExplainScan(const ForeignScanState* node, const Scan* scan, ExplainState* output) {
  const ScanSource source(node);
  const ScanSpec& spec = source.spec;
  const auto show_sql = [&](const char* label, const List* expressions, std::string_view between) {
    Show(output, label, Joined(AsSql(source.table, expressions), between));
  };
  ExplainTable(source.table.hbase_name, output);
  const bool is_index_scan = spec.index != NIL && spec.operation == Operation::kScan;
  Show(output, "HBase Operation",
       is_index_scan ? "Index Scan" : kOperationNames.at(static_cast<size_t>(spec.operation)));
  if (spec.index != NIL) Show(output, "Index", spec.IndexName());
  show_sql("Index Ranges", spec.index_conditions, " AND ");
  show_sql("Key Ranges", spec.key_conditions, " AND ");
  show_sql("Skip Scan", spec.seek_conditions, " AND ");
  Show(output, "Key Order", kOrderNames.at(static_cast<size_t>(spec.key_order)));
  if (spec.FiltersRemotely()) show_sql("Remote Filter", spec.conditions, " AND ");
  show_sql("Remote Group Key", spec.group_keys, ", ");
  show_sql("Remote Aggregates", spec.aggregates, ", ");
  if (spec.finishes_groups) {
    show_sql("Finalize Group Key", CallPostgres([&]() noexcept { return spec.FinalKeys(); }), ", ");
    show_sql("Finalize Aggregates", CallPostgres([&]() noexcept { return spec.FinalAggregates(); }),
             ", ");
  }
  if (spec.ranked_aggregate != kNowhere) {
    const List* aggregates = CallPostgres([&]() noexcept { return spec.FinalAggregates(); });
    Show(output, "Top Groups By",
         AsSql(source.table, aggregates).at(spec.ranked_aggregate) +
             (linitial_int(spec.descending) != 0 ? " DESC" : ""));
  }
  Show(output, "Remote Sort Key", SortKeys(source));
  Show(output, "Kept Local", KeptLocal(source, scan));
  if (!output->analyze || scan == nullptr) return;
  ShowStatistics(scan->statistics(), source.table, output);
  if (const uint64_t bytes = scan->bytes_spilled(); bytes > 0) {
    CallPostgres([&]() noexcept {
      ExplainPropertyUInteger("Groups Spilled", "kB", (bytes + 1023) / 1024, output);
    });
  }
}

}  // namespace hbase_fdw
