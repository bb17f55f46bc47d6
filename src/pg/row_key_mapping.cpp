#include "pg/row_key_mapping.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/bytes.h"
#include "core/row_key_salts.h"
#include "pg/guard.h"
#include "pg/server_encoding.h"

extern "C" {
#include <common/md5.h>
}

namespace hbase_fdw {
namespace {

std::string Md5(std::string_view bytes) {
  std::string digest(MD5_DIGEST_LENGTH, '\0');
  CallPostgres([&]() noexcept {
    const char* problem = nullptr;
    auto* output = reinterpret_cast<uint8*>(digest.data());
    if (pg_md5_binary(bytes.data(), bytes.size(), output, &problem)) return;
    ereport(ERROR, errcode(ERRCODE_INTERNAL_ERROR),
            errmsg("could not compute the MD5 salt of a row key: %s", problem));
  });
  return digest;
}

[[noreturn]] void RefuseKey(const TableMapping& table, std::string_view problem, std::string detail,
                            std::string hint) {
  throw Error(sqlstate::kInvalidTableDefinition,
              fmt::format(R"(row_key of foreign table "{}" {})", table.relation_name, problem),
              std::move(detail), std::move(hint));
}

ColumnMapping& NamedColumn(TableMapping& table, const std::string& utf8_name) {
  const std::string name = FromUtf8(utf8_name);
  for (const std::string& candidate : {name, AsciiLower(name)}) {
    const auto found = std::ranges::find(table.columns, candidate, &ColumnMapping::name);
    if (found != table.columns.end()) return *found;
  }
  throw Error(sqlstate::kUndefinedColumn,
              fmt::format(R"(row_key names column "{}", which foreign table "{}" does not have)",
                          name, table.relation_name),
              "", "Correct the option row_key, or add the column.");
}

void PlaceInKey(TableMapping& table, size_t index) {
  const TemplatePiece& piece = table.row_key_template[index];
  ColumnMapping& column = NamedColumn(table, piece.text);
  if (column.key_piece) {
    RefuseKey(table, fmt::format(R"(names column "{}" twice)", column.name), "",
              "Name it once, or add a column for the other part.");
  }
  column.source = Source::kKeyPart;
  column.key_piece = index;
  column.role.canonical = true;
  column.role.reversed = piece.IsReversed();
  column.role.from_max = piece.IsReversedLong();
}

void MarkSaltInput(TableMapping& table, const std::string& name) {
  ColumnMapping& column = NamedColumn(table, name);
  if (!column.key_piece && (column.source != Source::kCell || table.HasCellsLayout())) {
    RefuseKey(table, fmt::format(R"(cannot compute a salt from column "{}")", column.name),
              "A salt comes from parts of the key, or under layout 'rows' from cells.",
              "Name another column, or use any_byte or any_of.");
  }
  column.role.canonical = true;
}

// `cells` has the columns that have been given a field so far.
SaltInput InputOf(TableMapping& table, const TemplatePiece& piece, const std::string& name,
                  std::vector<AttrNumber>& cells) {
  const ColumnMapping& column = NamedColumn(table, name);
  if (piece.salt && piece.salt->modulus != 0 && !HoldsWholeNumber(column.codec.stored)) {
    RefuseKey(table, fmt::format(R"(cannot take {} of column "{}")", piece.function, column.name),
              fmt::format("Its type is {}.", column.codec.TypeName()),
              "Name an integer, or a timestamp that is stored as one. For another formula, use "
              "any_byte or any_of.");
  }
  if (column.key_piece) return {*column.key_piece, column.codec.stored, column.number};
  const size_t cell = std::ranges::find(cells, column.number) - cells.begin();
  if (cell == cells.size()) cells.push_back(column.number);
  return {table.row_key_template.size() + cell,
          column.codec.stored,
          column.number,
          column.family,
          column.qualifier,
          column.element};
}

void CheckThatPiecesEnd(const TableMapping& table) {
  const auto name_of = [&](size_t index) {
    const TemplatePiece& piece = table.row_key_template[index];
    return FromUtf8(piece.is_column ? piece.text : FormatRowKeyTemplate({&piece, 1}));
  };
  for (size_t i = 0; i + 1 < table.row_key.size(); ++i) {
    if (!table.row_key[i].IsOpenEnded() || table.row_key[i + 1].IsLiteral()) continue;
    RefuseKey(table, fmt::format(R"(does not say where "{}" ends)", name_of(i)),
              fmt::format(R"(Its width varies, and "{}" follows it directly.)", name_of(i + 1)),
              table.row_key[i].salt
                  ? "Put a delimiter between them, or pad the salt to one width."
                  : "Put a delimiter between them, or give the first a fixed width: char(n), the "
                    R"(option "width", or a number with encoding 'binary'.)");
  }
}

}  // namespace

void FindKeyColumns(TableMapping& table) {
  for (size_t piece = 0; piece < table.row_key_template.size(); ++piece) {
    if (table.row_key_template[piece].is_column) PlaceInKey(table, piece);
  }
  for (const TemplatePiece& piece : table.row_key_template) {
    for (const std::string& name : piece.salt_columns) MarkSaltInput(table, name);
  }
}

void LayOutRowKey(TableMapping& table, const Options& options) {
  std::vector<AttrNumber> cells;
  for (const TemplatePiece& piece : table.row_key_template) {
    KeyPiece& place = table.row_key.emplace_back();
    if (piece.is_column) {
      place.stored = NamedColumn(table, piece.text).codec.stored;
    } else if (!piece.salt) {
      place.literal = piece.text;
    }
    place.salt = piece.salt;
    place.md5 = Md5;
    for (const std::string& name : piece.salt_columns) {
      place.salt_inputs.push_back(InputOf(table, piece, name, cells));
    }
  }
  ImplySeparators(table.row_key, options.Flag("row_key_order_optimizable").value_or(true));
  CheckThatPiecesEnd(table);
}

void DescribeRowKey(const TableMapping& table, plan::Mapping& mapping) {
  for (const KeyPiece& piece : table.row_key) {
    plan::KeyPiece& message = *mapping.add_row_key();
    if (piece.IsLiteral()) {
      message.set_literal(piece.literal);
    } else if (piece.IsSeparated()) {
      message.mutable_separators()->set_after_value(piece.separator);
      message.mutable_separators()->set_after_null(piece.null_separator);
    } else if (piece.ShowsOwnLength()) {
      message.set_ordered(true);
    } else {
      message.set_width(piece.Width());
    }
  }
}

}  // namespace hbase_fdw
