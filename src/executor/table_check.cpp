#include "executor/table_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "client/bytes.h"
#include "core/opentsdb/layout_check.h"
#include "core/page_builder.h"
#include "core/range_set.h"
#include "core/row_sampler.h"
#include "executor/key_encoder.h"
#include "executor/row_decoder.h"
#include "executor/sample_slot.h"
#include "import/local_names.h"

namespace hbase_fdw {
namespace {

constexpr const char* kKeyItem = "row_key";

std::string Describe(const CellName& cell) {
  return Legible(cell.first) + ':' + Legible(cell.second);
}

TableMapping Strict(TableMapping table) {
  table.on_error = plan::ON_ERROR_STOP;
  return table;
}

class Checker {
 public:
  Checker(const TableMapping& table, Cluster& cluster, bool looks_elsewhere)
      : table_(Strict(table)),
        stops_(table.on_error == plan::ON_ERROR_STOP),
        looks_elsewhere_(looks_elsewhere),
        cluster_(cluster),
        decoder_(table_, false),
        slot_(table.relation_id),
        fields_(decoder_.UseAll().fields) {}

  std::vector<TableProblem> Run() {
    SampleRequest request = Request();
    request.families = table_.families;
    request.keys.start = table_.first_key;
    if (!table_.row_key.empty() && table_.row_key.front().IsLiteral()) {
      request.keys = StartingWith(table_.row_key.front().literal);
    }
    PageBuilder builder(decoder_.mapping(), 1);
    summary_ = SampleRows(cluster_, request, [&](const RowPage& cells) {
      for (const Cell& cell : cells.cells) seen_.emplace(cell.family, cell.qualifier);
      const plan::Page page = builder.Build(cells, request.keys, false, std::nullopt);
      const PageRows rows = decoder_.RowsOf(page);
      for (size_t row = 0; row < rows.size(); ++row) slot_.Fill([&] { CheckRow(rows, row); });
    });
    for (auto& [problem, rows, last_row] : faults_) {
      problem.detail =
          fmt::format("It affects {} of {} sampled rows. {}", rows, rows_, problem.detail);
      problems_.push_back(std::move(problem));
    }
    for (const ColumnMapping& column : table_.columns) {
      if (column.NamesCells() && !table_.HasCellsLayout()) CheckColumn(column);
    }
    if (table_.HasCellsLayout()) CheckRightsToFamilies();
    if (rows_ == 0 && problems_.empty()) CheckEmptiness();
    return problems_;
  }

 private:
  struct Fault {
    TableProblem first;
    size_t rows = 0;
    size_t last_row = 0;
  };

  [[nodiscard]] SampleRequest Request() const {
    return {table_.hbase_name,
            static_cast<size_t>(table_.sample_rows.value_or(kDefaultSampleRows))};
  }

  [[nodiscard]] std::string Naming(const ColumnMapping& column) const {
    return fmt::format(R"(column "{}" of foreign table "{}")", column.name, table_.relation_name);
  }

  void NoteFault(const TableProblem& problem) {
    auto fault = std::ranges::find_if(
        faults_, [&](const Fault& known) { return known.first.message == problem.message; });
    if (fault == faults_.end()) fault = faults_.insert(fault, {problem});
    if (std::exchange(fault->last_row, rows_) != rows_) ++fault->rows;
  }

  void CheckRow(const PageRows& rows, size_t row) {
    ++rows_;
    decoder_.Begin(rows, row, slot_.get());
    bool can_compute_salt = true;
    for (const size_t field : fields_) {
      const ColumnMapping& column = *decoder_[field].column;
      try {
        decoder_.Decode({{field}, {}});
        if (!slot_.get()->tts_isnull[column.number - 1]) valued_.insert(column.number);
      } catch (const Error& error) {
        if (column.role.canonical) can_compute_salt = false;
        NoteFault({column.key_piece ? kKeyItem : column.name, stops_, error.what(), error.detail(),
                   error.hint()});
      }
    }
    if (!can_compute_salt || !ContradictsSalt(table_, slot_.get(), rows.Key(row))) return;
    NoteFault(
        {kKeyItem, true,
         fmt::format(R"(row keys of foreign table "{}" do not have the salt that row_key gives)",
                     table_.relation_name),
         fmt::format(R"(One is "{}". A condition on the key will miss such rows.)",
                     Printable(rows.Key(row))),
         "Correct the formula or the number of buckets. If the formula is unknown, use "
         "{any_byte(N)} or {any_of(...)}."});
  }

  [[nodiscard]] bool IsSeen(const ColumnMapping& column) const {
    const auto next = seen_.lower_bound({column.family, column.qualifier});
    return next != seen_.end() && next->first == column.family &&
           (column.map ? next->second.starts_with(column.qualifier)
                       : next->second == column.qualifier);
  }

  void CheckColumn(const ColumnMapping& column) {
    const bool is_seen = IsSeen(column);
    if ((column.map || !is_seen) &&
        !MayRead(column.family, column.qualifier, column.map != nullptr)) {
      problems_.push_back(
          {column.name, true,
           fmt::format("HBase hides {}{}", column.map ? "some cells of " : "", Naming(column)),
           fmt::format(
               R"(HBase user "{}" has no right to read {}{}, and such cells read as missing.)",
               Legible(cluster_.options().Identity()), Describe({column.family, column.qualifier}),
               column.map ? "*" : ""),
           "Have an operator grant the right in HBase, or drop the column."});
    } else if (!is_seen && !summary_.cut_families.contains(column.family)) {
      ReportUnseen(column);
    } else if (is_seen && !valued_.contains(column.number) && IsHive(column)) {
      problems_.push_back(
          {column.name, false, Naming(column) + " has cells, but all read as NULL",
           "As in Hive, a cell that does not parse is NULL.",
           R"(Check its type. For a cell that Hive maps with #b, set "stored_as".)"});
    }
  }

  static bool IsHive(const ColumnMapping& column) {
    const plan::Encoding encoding = column.codec.stored.codec.encoding();
    return encoding == plan::ENCODING_HIVE || encoding == plan::ENCODING_HIVE_BINARY;
  }

  // Only a right to a whole family covers a qualifier that nobody would name in a grant.
  bool MayRead(const std::string& family, const std::string& qualifier, bool is_prefix) {
    return MayReadColumn(cluster_, table_.hbase_name, family,
                         is_prefix ? qualifier + std::string(kEmptyRowMarker) : qualifier);
  }

  void CheckRightsToFamilies() {
    std::set<std::string> families(table_.families.begin(), table_.families.end());
    for (const CellName& cell : seen_) families.insert(cell.first);
    for (const std::string& family : families) {
      if (MayRead(family, "", true)) continue;
      problems_.push_back(
          {"family", true,
           fmt::format(R"(HBase hides some cells of foreign table "{}")", table_.relation_name),
           fmt::format(R"(HBase user "{}" has no right to read all of family "{}".)",
                       Legible(cluster_.options().Identity()), Legible(family)),
           "Have an operator grant the right in HBase."});
    }
  }

  // Where the cells that the definition misses might be: in any family, and under any key.
  const std::set<CellName>& Elsewhere() {
    if (elsewhere_) return *elsewhere_;
    if (!looks_elsewhere_) return elsewhere_.emplace();
    elsewhere_ = seen_;
    SampleRows(cluster_, Request(), [&](const RowPage& page) {
      for (const Cell& cell : page.cells) elsewhere_->emplace(cell.family, cell.qualifier);
    });
    return *elsewhere_;
  }

  std::optional<CellName> NearMatch(const ColumnMapping& column) {
    std::optional<CellName> best;
    for (const CellName& cell : Elsewhere()) {
      const auto is_taken = [&](const ColumnMapping& other) {
        return other.family == cell.first && other.qualifier == cell.second;
      };
      if (!IsNearMatch(cell.second, column.qualifier) ||
          std::ranges::any_of(table_.columns, is_taken)) {
        continue;
      }
      if (!best || cell.first == column.family) best = cell;
    }
    return best;
  }

  void ReportUnseen(const ColumnMapping& column) {
    const std::optional<CellName> near = column.map ? std::nullopt : NearMatch(column);
    if (!near && (rows_ == 0 || column.if_missing)) return;
    std::string detail =
        fmt::format("None of {} sampled rows has {}{}", summary_.rows,
                    Describe({column.family, column.qualifier}), column.map ? "*" : "");
    std::string hint = "Check its family and qualifier, unless few rows have it.";
    if (near) {
      detail += fmt::format(", but the table has {}", Describe(*near));
      hint = near->first == column.family
                 ? "Set the column's option qualifier "
                 : fmt::format("Set the column's options family {}, qualifier ",
                               QuotedText(EscapedOption(near->first)));
      hint += QuotedText(EscapedOption(near->second)) + '.';
    }
    problems_.push_back({column.name, false, "no sampled row has a cell for " + Naming(column),
                         detail + '.', hint});
  }

  void CheckEmptiness() {
    if (Elsewhere().empty()) return;
    problems_.push_back(
        {kKeyItem, false,
         fmt::format(R"(foreign table "{}" has no rows, though its HBase table has)",
                     table_.relation_name),
         fmt::format("One of them has the cell {}.", Describe(*Elsewhere().begin())),
         "Check the families, and any literal text that row_key starts with."});
  }

  const TableMapping table_;
  const bool stops_;
  const bool looks_elsewhere_;
  Cluster& cluster_;
  RowDecoder decoder_;
  SampleSlot slot_;
  std::vector<size_t> fields_;

  SampleSummary summary_;
  size_t rows_ = 0;  // SQL's, which under the cells layout are not HBase's
  std::set<CellName> seen_;
  std::optional<std::set<CellName>> elsewhere_;
  std::set<AttrNumber> valued_;  // the columns that were not always NULL
  std::vector<Fault> faults_;
  std::vector<TableProblem> problems_;
};

}  // namespace

std::vector<TableProblem> CheckTable(const TableMapping& table,
                                     const std::shared_ptr<Cluster>& cluster,
                                     bool looks_elsewhere) {
  if (!table.series) return Checker(table, *cluster, looks_elsewhere).Run();
  const std::optional<Error> misfit =
      CheckSeriesLayout(cluster, table.hbase_name, table.families.front(), table.series->layout,
                        table.sample_rows.value_or(kDefaultSampleRows));
  if (!misfit) return {};
  return {{kKeyItem, true, misfit->what(), misfit->detail(), misfit->hint()}};
}

}  // namespace hbase_fdw
