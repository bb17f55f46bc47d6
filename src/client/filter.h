// HBase's stock filters, as a Scan or a Get carries them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/key_range.h"

namespace hbase_fdw {

namespace wire {
class Pair;
}

struct Filter {
  std::string class_name;
  std::string message;
};

namespace filters {

void Describe(Filter filter, wire::Pair& pair);

// No filter, but it travels as one does.
Filter BytesComparator(std::string_view bytes);

// Of at least one filter. In AllOf, a filter never sees a cell that an earlier one rejected.
Filter AllOf(std::vector<Filter> members);
Filter AnyOf(std::vector<Filter> members);

// ---- Of rows ----

// Seeks from one range to the next. They are ascending and disjoint, and start with row keys.
Filter RowsIn(std::span<const KeyRange> ranges);
Filter RandomRows(float chance);

// These two pass the rows in which a pattern finds nothing. It is Java's, with a character for each
// byte. Both keep a region from sending a row in pieces.
Filter KeyUnlike(std::string_view pattern);
Filter CellUnlike(std::string_view family, std::string_view qualifier, std::string_view pattern,
                  bool passes_if_missing);

// Passes the rows whose newest version of the cell has the value, or which lack it if given none.
Filter CellIs(std::string_view family, std::string_view qualifier,
              std::optional<std::string_view> value);

// ---- Of cells ----

Filter Family(std::string_view family, bool is_equal);
Filter FamiliesAfter(std::string_view family);
Filter NotEmpty();
// Those inside the range, or those outside it.
Filter Qualifiers(const KeyRange& range, bool inside);
// The same as those inside, but it seeks to the start, and on to the next row from the end.
Filter SeekQualifiers(const KeyRange& range);
Filter FirstCellOfRow();
Filter WithoutValues();

}  // namespace filters
}  // namespace hbase_fdw
