#include "client/thrift/reads.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "client/exceptions.h"
#include "client/meta_table.h"

namespace hbase_fdw::thrift {
namespace {

using Rows = std::vector<idl::Row>;

// The gateway allocates room for as many results as are asked for.
constexpr size_t kMaxResults = 100'000;
// It also holds them all at once, however much larger they are than the rows before them.
constexpr size_t kMaxResultsAPage = 1024;
constexpr size_t kMaxCellsAResult = 64;
constexpr int32_t kMetaRowsACall = 10'000;
// No table can have a family with a colon. See GatewayObserver.java.
constexpr std::string_view kReplyFamily = "hbase_fdw:reply";

template <class ScanOrGet>
void DescribeSelection(const CellSelection& selection, const ClusterOptions& options,
                       ScanOrGet& request) {
  for (const auto& [family, qualifiers] : selection.columns) {
    request.__isset.columns = true;
    idl::Column column;
    column.family = family;
    if (qualifiers.empty()) request.columns.push_back(column);
    for (const std::string& qualifier : qualifiers)
      request.columns.emplace_back(column).__set_qualifier(qualifier);
  }
  request.__set_versions(static_cast<int32_t>(
      std::min<uint32_t>(selection.versions, std::numeric_limits<int32_t>::max())));
  if (const auto times = selection.TimeRange()) {
    request.__isset.time_range = true;
    std::tie(request.time_range.first, request.time_range.stop) = *times;
  }
  if (selection.filter) {
    wire::Pair filter;
    filters::Describe(*selection.filter, filter);
    request.__set_filter(filter.SerializeAsString());
  }
  request.authorizations.labels = options.authorizations;
  request.__isset.authorizations = !options.authorizations.empty();
}

void Append(const Rows& rows, RowPage& page) {
  size_t bytes = 0;
  for (const idl::Row& row : rows) {
    bytes += row.key.size();
    for (const idl::Cell& cell : row.cells)
      bytes += cell.family.size() + cell.qualifier.size() + cell.value.size();
  }
  auto buffer = std::make_unique<std::string>();
  buffer->reserve(bytes);
  const auto keep = [&](const std::string& text) {
    return std::string_view(buffer->append(text)).substr(buffer->size() - text.size());
  };
  for (const idl::Row& row : rows) {
    if (row.key.empty() && !row.cells.empty()) throw MalformedReply("has a row without a key");
    const std::string_view key = keep(row.key);
    for (const idl::Cell& cell : row.cells) {
      page.cells.push_back(
          {key, keep(cell.family), keep(cell.qualifier), keep(cell.value), cell.timestamp});
    }
  }
  page.buffers.push_back(std::move(buffer));
}

CallPointer<Rows> StartResults(GatewayPool& pool, const std::string& table, const idl::Scan& scan) {
  return StartCall(pool, table, &Client::send_getScannerResults, &Client::recv_getScannerResults,
                   table, scan, scan.rows_a_call);
}

// A gateway's scan cannot choose which ends to include, so these lie just outside a key. They are
// empty, and so open, if there is nothing there.

std::string KeyAbove(std::string key) {
  if (key.size() < kMaxRowKeyBytes) return KeyAfter(key);
  while (key.ends_with('\xFF')) key.pop_back();
  if (!key.empty()) ++key.back();
  return key;
}

std::string KeyBelow(std::string key) {
  if (key.empty() || key.back() == '\0') return key.substr(0, std::max<size_t>(key.size(), 1) - 1);
  --key.back();
  key.resize(std::min(key.size() + sizeof(uint64_t), kMaxRowKeyBytes), '\xFF');
  return key;
}

idl::Scan ScanOf(const ScanOptions& options, const ClusterOptions& cluster) {
  idl::Scan scan;
  DescribeSelection(options.cells, cluster, scan);
  const std::string low(LowBound(options.range).row);
  const auto [high, includes_high] = HighBound(options.range);
  scan.start = options.reversed ? std::string(high) : low;
  scan.stop = options.reversed ? KeyBelow(low)
              : includes_high  ? KeyAbove(std::string(high))
                               : std::string(high);
  scan.reversed = options.reversed;
  scan.cache_blocks = options.cache_blocks;

  size_t results = std::min<size_t>(options.max_rows, kMaxResults);
  if (options.expected_row_bytes > 0)
    results = std::clamp<size_t>(options.max_bytes / options.expected_row_bytes, 1, results);
  if (options.splits_rows) {
    scan.__set_cells_a_result(static_cast<int32_t>(std::min(results, kMaxCellsAResult)));
    // The estimate is then of cells. Few rows fill a result.
    if (options.expected_row_bytes > 0)
      results = std::max<size_t>(4 * results / kMaxCellsAResult, 1);
  }
  results = std::min(results, kMaxResultsAPage);
  const bool first_may_be_outside = !scan.start.empty() && !options.range.Contains(scan.start);
  scan.rows_a_call = static_cast<int32_t>(results + (first_may_be_outside ? 1 : 0));
  return scan;
}

// Nothing if there may be more, and none of these is wanted.
std::optional<RowPage> PageOf(const Rows& rows, const idl::Scan& scan, const ScanOptions& options) {
  RowPage page;
  Append(rows, page);
  std::erase_if(page.cells, [&](const Cell& cell) {
    return !options.range.Contains(cell.row) ||
           (options.after && !options.after->IsBefore(cell.Column(), cell.timestamp));
  });
  if (std::cmp_less(rows.size(), scan.rows_a_call)) return page;
  const idl::Row& last = rows.back();
  const bool is_below = last.key < options.range.start;
  if (!options.range.Contains(last.key) && is_below == options.reversed) return page;
  if (page.cells.empty()) return std::nullopt;
  page.last_key = last.key;
  page.ends_within_row = options.splits_rows &&
                         (last.may_go_on || std::cmp_equal(last.cells.size(), scan.cells_a_result));
  return page;
}

CallPointer<RowPage> StartPage(GatewayPool& pool, const std::string& table,
                               const ScanOptions& options, idl::Scan scan) {
  if (!options.splits_rows) scan.__set_limit(scan.rows_a_call);  // It saves the gateway a call.
  return Chain(StartResults(pool, table, scan),
               [&pool, table, options, scan](const Rows& rows) mutable {
                 if (std::optional<RowPage> page = PageOf(rows, scan, options))
                   return Ended(std::move(*page));
                 if (std::cmp_greater(scan.rows_a_call, kMaxResults))
                   throw Unsupported("skip so many versions of a cell");
                 scan.rows_a_call *= 2;
                 return StartPage(pool, table, options, scan);
               });
}

CallPointer<RowPage> StartFiltered(GatewayPool& pool, const std::string& table, ScanOptions options,
                                   Filter filter) {
  options.cells.AddFilter(std::move(filter));
  return StartPage(pool, table, options, ScanOf(options, pool.options()));
}

// No scanner stays open, so it seeks to the column. Later families are read once that one has
// ended.
CallPointer<RowPage> StartRestOfRow(GatewayPool& pool, const std::string& table,
                                    const ScanOptions& options, const CellPlace& after) {
  ScanOptions own_family = options;
  own_family.cells.columns = {{after.family, own_family.cells.columns[after.family]}};
  return Chain(
      StartFiltered(pool, table, own_family, filters::SeekQualifiers({after.qualifier, ""})),
      [&pool, table, options, family = after.family](RowPage page) {
        if (page.cells.empty())
          return StartFiltered(pool, table, options, filters::FamiliesAfter(family));
        page.last_key = page.cells.back().row;
        page.ends_within_row = true;
        return Ended(std::move(page));
      });
}

CallPointer<RowPage> ContinueMetaScan(GatewayPool& pool, idl::Scan scan, RowPage page) {
  return Chain(StartResults(pool, kMetaTable, scan),
               [&pool, scan, page = std::move(page)](const Rows& rows) mutable {
                 Append(rows, page);
                 if (std::cmp_less(rows.size(), scan.rows_a_call)) return Ended(std::move(page));
                 scan.start = KeyAfter(rows.back().key);
                 return ContinueMetaScan(pool, scan, std::move(page));
               });
}

}  // namespace

CallPointer<RowPage> StartScan(GatewayPool& pool, const std::string& table, ScanOptions options) {
  options.on_more_cells = nullptr;  // A page is one reply.
  if (options.after) return StartRestOfRow(pool, table, options, *options.after);
  return StartPage(pool, table, options, ScanOf(options, pool.options()));
}

CallPointer<RowPage> StartMetaScan(GatewayPool& pool, const ScanOptions& options) {
  idl::Scan scan;
  DescribeSelection(options.cells, {}, scan);
  scan.start = options.range.start;
  scan.stop = options.range.stop;
  scan.cache_blocks = true;
  scan.rows_a_call = kMetaRowsACall;
  return ContinueMetaScan(pool, scan, {});
}

idl::Get GetOf(const std::string& key, const CellSelection& cells, const ClusterOptions& options) {
  idl::Get get;
  get.key = key;
  DescribeSelection(cells, options, get);
  return get;
}

CallPointer<RowPage> StartLookup(GatewayPool& pool, const std::string& table,
                                 const std::vector<std::string>& keys, const CellSelection& cells) {
  std::vector<idl::Get> gets = {GetOf(keys.front(), cells, pool.options())};
  // Each Get repeats the whole selection.
  const size_t selection_bytes = Encode(pool.options().thrift.value(), [&](Client& client) {
                                   client.send_getMultiple("", gets);
                                 }).size();
  for (size_t bytes = 0; gets.size() < keys.size();) {
    const std::string& key = keys[gets.size()];
    bytes += selection_bytes + key.size();
    if (bytes > kRequestBytes) break;
    gets.emplace_back(gets.front()).key = key;
  }
  return Then(
      StartCall(pool, table, &Client::send_getMultiple, &Client::recv_getMultiple, table, gets),
      [keys, count = gets.size()](const Rows& rows) {
        const auto answers = [](const idl::Row& row, const std::string& key) {
          return row.cells.empty() || row.key == key;
        };
        if (!std::ranges::equal(rows, std::span(keys).first(count), answers)) {
          throw MalformedReply("to a batch does not have the rows that were asked for");
        }
        RowPage page;
        Append(rows, page);
        if (count < keys.size()) page.last_key = keys[count - 1];
        return page;
      });
}

CallPointer<ObserverReply> StartObserverCall(GatewayPool& pool, const Region& region,
                                             std::string request) {
  // Without the observer, this reads one key at no time, and so nothing.
  idl::Scan scan;
  scan.start = region.keys.start;
  scan.stop = KeyAbove(scan.start);
  scan.__set_time_range({});
  scan.rows_a_call = 1;
  scan.__set_limit(1);
  scan.__isset.attributes = true;
  scan.attributes = {{"hbase_fdw.start_key", region.keys.start},
                     {"hbase_fdw.end_key", region.keys.stop}};
  scan.attributes["hbase_fdw.request"] = std::move(request);
  return Then(StartResults(pool, region.table, scan), [subject = SubjectOf(region)](Rows rows) {
    wire::Exception exception;
    if (rows.size() != 1 || rows[0].cells.size() != 1 || rows[0].cells[0].family != kReplyFamily) {
      exception.set_class_name("UnknownProtocolException");
      exception.set_stack_trace("No observer answered the scan");
      throw TranslateException(exception, subject);
    }
    idl::Cell& cell = rows[0].cells[0];
    if (cell.qualifier.empty()) return ObserverReply{std::move(cell.value), cell.timestamp};
    exception.set_class_name(cell.qualifier);
    exception.set_stack_trace(cell.value);
    throw TranslateException(exception, subject);
  });
}

}  // namespace hbase_fdw::thrift
