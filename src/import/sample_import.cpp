#include "import/sample_import.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>

#include "client/entry_tables.h"
#include "core/family_settings.h"
#include "core/row_sampler.h"
#include "import/local_names.h"
#include "import/type_guess.h"
#include "pg/messages.h"
#include "pg/table_mapping.h"

namespace hbase_fdw {
namespace {

constexpr size_t kMaxColumns = 1000;
// More qualifiers than this are taken for data if they look it.
constexpr size_t kFewQualifiers = 32;
constexpr size_t kSparseness = 4;

bool IsLocalIndex(std::string_view family) { return family.starts_with("L#"); }

bool IsPhoenixMarker(const Cell& cell) {
  return cell.value.size() == 1 &&
         (cell.qualifier == "_0" || cell.qualifier == std::string_view("\0\0\0\0", 4));
}

struct FamilySample {
  std::map<std::string, TypeEvidence, std::less<>> columns;  // until there are too many
  TypeEvidence values;
  size_t rows = 0;
  size_t cells = 0;
  std::string last_row;
  bool has_text_qualifiers = true;

  void Add(const Cell& cell) {
    if (std::exchange(last_row, cell.row) != cell.row) ++rows;
    ++cells;
    values.Add(cell.value);
    has_text_qualifiers = has_text_qualifiers && IsPlainText(cell.qualifier);
    if (columns.size() <= kMaxColumns) columns[std::string(cell.qualifier)].Add(cell.value);
  }

  // Names recur from row to row, and seldom start with a digit.
  [[nodiscard]] bool HasDataAsQualifiers() const {
    if (columns.size() <= kFewQualifiers) return false;
    const size_t numbered = std::ranges::count_if(columns, [](const auto& column) {
      return column.first[0] >= '0' && column.first[0] <= '9';
    });
    return 2 * numbered > columns.size() || kSparseness * cells < rows * columns.size() ||
           (rows > 1 && cells == columns.size());
  }
};

class TableSample {
 public:
  TableSample(Cluster& cluster, const std::string& hbase_name, int sample_rows) {
    SampleRequest request{hbase_name, static_cast<size_t>(sample_rows)};
    if (const auto description = DescribeIfAllowed(cluster, hbase_name)) {
      for (const std::string& family : description->families) {
        if (IsLocalIndex(family)) continue;
        request.families.push_back(family);
        families_[family];
      }
    }
    summary_ = SampleRows(cluster, request, [&](const RowPage& page) {
      for (const Cell& cell : page.cells) Add(cell);
    });
    table_.hbase_name = hbase_name;
    table_.key_columns = {0};
  }

  TableDefinition Define(const std::string& local_name) {
    if (is_phoenix_) {
      Notify(fmt::format("Phoenix seems to have written the table under {}", local_name), "",
             "Import it with OPTIONS (method 'phoenix') to get its real columns.");
    }
    TypeGuess key = keys_.GuessWithoutParsing();
    if (key.type == "boolean") key = {"bytea"};
    AddColumn({"row_key", key.type}, key);
    const bool fits_rows = !families_.empty() && std::ranges::all_of(families_, [&](auto& entry) {
      return AddFamily(entry.first, entry.second);
    });
    if (fits_rows) {
      table_.family = families_.begin()->first;
    } else {
      UseCellsLayout(local_name);
    }
    NameColumns(table_, local_name);
    for (size_t i = 0; i < guesses_.size(); ++i)
      Explain(table_.columns[i], guesses_[i], local_name);
    return table_;
  }

 private:
  void Add(const Cell& cell) {
    if (IsLocalIndex(cell.family)) return;
    if (std::exchange(last_key_, cell.row) != cell.row) keys_.Add(cell.row);
    FamilySample& family = families_[std::string(cell.family)];
    if (IsPhoenixMarker(cell) && cell.value == "x") is_phoenix_ = true;
    if (cell.qualifier != kEmptyRowMarker) family.Add(cell);
  }

  void AddColumn(ColumnDefinition column, TypeGuess guess) {
    if (guess.is_binary) column.options.emplace_back("encoding", "binary");
    table_.columns.push_back(std::move(column));
    guesses_.push_back(std::move(guess));
  }

  // Returns false if neither columns nor a map can show it.
  bool AddFamily(const std::string& name, const FamilySample& family) {
    // A few large cells cut a row short too, and the columns after them would be missing.
    const bool is_map = family.columns.empty() || family.HasDataAsQualifiers() ||
                        summary_.cut_families.contains(name) ||
                        table_.columns.size() + family.columns.size() > kMaxColumns;
    if (!is_map) {
      for (const auto& [qualifier, evidence] : family.columns) {
        const TypeGuess guess = evidence.Guess();
        AddColumn({qualifier, guess.type, name, qualifier}, guess);
      }
      return true;
    }
    const TypeGuess guess = family.values.GuessWithoutParsing();
    AddColumn({name, "jsonb", name, {}, {{"source", "family"}, {"value_type", guess.type}}}, guess);
    return family.has_text_qualifiers;
  }

  void UseCellsLayout(const std::string& local_name) {
    Notify(fmt::format("{} has one row for each cell", local_name),
           families_.empty()
               ? "The table is empty, and HBase does not tell this user its families."
               : "A family has too many qualifiers for columns, and they are not text.");
    table_.columns.resize(1);
    guesses_.resize(1);
    table_.columns.insert(
        table_.columns.end(),
        {{"family", "text"}, {"qualifier", "bytea"}, {"version", "bigint"}, {"value", "bytea"}});
    table_.options.emplace_back("layout", "cells");
  }

  void Explain(const ColumnDefinition& column, const TypeGuess& guess,
               const std::string& local_name) const {
    const bool is_map = column.type == "jsonb";
    const std::string name = QuotedName(column.name);
    if (is_map) {
      Notify(fmt::format(R"(column {} of {} holds all of family "{}", as jsonb)", name, local_name,
                         Legible(column.family)),
             families_.at(column.family).columns.empty()
                 ? "The sample has none of its cells."
                 : "Its qualifiers vary too much, or its rows are too wide, for columns.");
    }
    if (guess.alternatives.empty()) return;
    std::vector<std::string> remedies;
    remedies.reserve(guess.alternatives.size());
    for (const std::string& type : guess.alternatives) {
      remedies.push_back(
          fmt::format("For {}{}: ALTER FOREIGN TABLE {} ALTER COLUMN {} {}{};", type,
                      guess.lacks_charset ? " in LATIN1, say" : "", local_name, name,
                      is_map ? fmt::format("OPTIONS (SET value_type '{}')", type) : "TYPE " + type,
                      guess.lacks_charset
                          ? fmt::format(", ALTER COLUMN {} OPTIONS (ADD charset 'LATIN1')", name)
                          : ""));
    }
    Notify(fmt::format("column {} of {} is read as {}, but may be {}", name, local_name, guess.type,
                       fmt::join(guess.alternatives, " or ")),
           guess.doubt, fmt::format("{}", fmt::join(remedies, "\n")));
  }

  SampleSummary summary_;
  TypeEvidence keys_;
  std::string last_key_;
  std::map<std::string, FamilySample> families_;
  bool is_phoenix_ = false;
  TableDefinition table_;
  std::vector<TypeGuess> guesses_;  // for the first columns
};

}  // namespace

std::vector<RemoteTable> SampledTablesIn(const std::shared_ptr<Cluster>& cluster,
                                         const std::string& name_space, int sample_rows) {
  std::vector<std::string> names = cluster->transport().master().ListTablesIn(name_space);
  std::erase_if(names, IsNamedLikeEntryTable);
  std::ranges::sort(names);
  std::vector<RemoteTable> tables;
  tables.reserve(names.size());
  for (const std::string& name : names) {
    tables.push_back(
        {std::string(SplitTableName(name).qualifier), [=](const auto& local_name) {
           return TableSample(*cluster, NormalizeTableName(name), sample_rows).Define(local_name);
         }});
  }
  return tables;
}

}  // namespace hbase_fdw
