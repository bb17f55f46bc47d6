// The part of the interface of HBase's Thrift2 gateway that the client speaks. Only the methods'
// names, and the fields' numbers and wire types, have to match HBase's own definitions.
//
// Enumerations are i32 here, and all text is binary.
namespace cpp hbase_fdw.idl

typedef map<binary, binary> Attributes

struct TimeRange {
  1: i64 first
  2: i64 stop
}

struct Column {
  1: binary family
  2: optional binary qualifier
  3: optional i64 timestamp
}

struct Cell {
  1: binary family
  2: binary qualifier
  3: binary value
  4: optional i64 timestamp
}

struct Row {
  1: binary key
  2: list<Cell> cells
  4: bool may_go_on
}

struct Authorizations {
  1: list<binary> labels
}

struct Get {
  1: binary key
  2: optional list<Column> columns
  4: optional TimeRange time_range
  5: optional i32 versions
  8: optional Authorizations authorizations
  15: optional binary filter
}

// It includes its start and not its stop, unless they are equal.
struct Scan {
  1: binary start
  2: binary stop
  3: optional list<Column> columns
  4: i32 rows_a_call
  5: optional i32 versions
  6: optional TimeRange time_range
  8: optional i32 cells_a_result
  9: optional Attributes attributes
  10: optional Authorizations authorizations
  11: bool reversed
  12: bool cache_blocks
  14: i32 read_type = 3  // positional reads
  15: optional i32 limit
  18: optional binary filter
}

struct Put {
  1: binary key
  2: list<Cell> cells
  5: Attributes attributes
}

struct Delete {
  1: binary key
  2: list<Column> columns
  4: i32 kind  // 0 for versions, 1 for columns, 2 for families
  6: Attributes attributes
}

union Mutation {
  1: Put put
  2: Delete removal
}

struct RowMutations {
  1: binary key
  2: list<Mutation> mutations
}

struct Addend {
  1: binary family
  2: binary qualifier
  3: i64 amount
}

struct Increment {
  1: binary key
  2: list<Addend> addends
}

struct TableName {
  1: binary name_space
  2: binary qualifier
}

// The gateway repeats some attributes in fields of their own, which would override them.
struct Family {
  1: binary name
  2: Attributes attributes
  3: Attributes configuration
}

struct Table {
  1: TableName name
  2: list<Family> families
  3: Attributes attributes
}

struct NameSpace {
  1: binary name
}

exception Failure {
  1: binary message
  2: bool can_retry = true
}

service Gateway {
  i32 getThriftServerType()

  list<Row> getScannerResults(1: binary table, 2: Scan scan, 3: i32 results) throws (1: Failure failure)
  list<Row> getMultiple(1: binary table, 2: list<Get> gets) throws (1: Failure failure)

  void putMultiple(1: binary table, 2: list<Put> puts) throws (1: Failure failure)
  // Its result is always an empty list.
  void deleteMultiple(1: binary table, 2: list<Delete> deletes) throws (1: Failure failure)
  void mutateRow(1: binary table, 2: RowMutations row) throws (1: Failure failure)
  bool checkAndMutate(1: binary table, 2: binary key, 3: binary family, 4: binary qualifier,
                      5: i32 comparison, 6: binary value, 7: RowMutations row) throws (1: Failure failure)
  Row increment(1: binary table, 2: Increment request) throws (1: Failure failure)

  list<binary> listNamespaces() throws (1: Failure failure)
  void createNamespace(1: NameSpace name_space) throws (1: Failure failure)
  void deleteNamespace(1: binary name) throws (1: Failure failure)

  list<TableName> getTableNamesByPattern(1: binary pattern, 2: bool with_system) throws (1: Failure failure)
  list<TableName> getTableNamesByNamespace(1: binary name) throws (1: Failure failure)
  list<Table> getTableDescriptorsByPattern(1: binary pattern, 2: bool with_system) throws (1: Failure failure)
  list<Table> getTableDescriptors(1: list<TableName> names) throws (1: Failure failure)
  bool isTableEnabled(1: TableName name) throws (1: Failure failure)

  void createTable(1: Table table, 2: list<binary> split_keys) throws (1: Failure failure)
  void modifyTable(1: Table table) throws (1: Failure failure)
  void disableTable(1: TableName name) throws (1: Failure failure)
  void enableTable(1: TableName name) throws (1: Failure failure)
  void truncateTable(1: TableName name, 2: bool keeps_splits) throws (1: Failure failure)
  void deleteTable(1: TableName name) throws (1: Failure failure)
}
