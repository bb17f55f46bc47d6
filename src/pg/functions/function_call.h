// The arguments and results of an SQL function, for C++ code.
#pragma once

#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/cluster.h"
#include "pg/guard.h"
#include "pg/server.h"
#include "pg/server_encoding.h"
#include "pg/session_clusters.h"

// Defines a function that SQL can call. Its body is C++ code with a FunctionCall named `call`.
#define HBASE_FDW_FUNCTION(name)               \
  static void name##_body(FunctionCall& call); \
  extern "C" {                                 \
  PGDLLEXPORT Datum name(PG_FUNCTION_ARGS);    \
  PG_FUNCTION_INFO_V1(name);                   \
  Datum name(PG_FUNCTION_ARGS) {               \
    return EnterCpp([&] {                      \
      FunctionCall call(fcinfo);               \
      name##_body(call);                       \
      return call.result();                    \
    });                                        \
  }                                            \
  }                                            \
  static void name##_body(FunctionCall& call)

namespace hbase_fdw {

// An empty one is NULL.
using ResultField = std::optional<Datum>;

class FunctionCall {
 public:
  explicit FunctionCall(FunctionCallInfo info) : info_(info) {}

  // Each throws if the argument, or an element of it, is NULL.
  [[nodiscard]] Datum Argument(int index) const;
  [[nodiscard]] std::string Bytes(int index) const;  // of a text or a bytea
  [[nodiscard]] std::vector<std::string> BytesArray(int index) const;
  // The members of a jsonb object, as UTF-8 text. Nothing unless all are scalars or null.
  using Scalars = std::map<std::string, std::optional<std::string>>;
  [[nodiscard]] std::optional<Scalars> JsonScalars(int index) const;

  // Most functions start with (server, table_name). The current user must have USAGE on the server.
  [[nodiscard]] Server server() const { return UsableServer(Bytes(0)); }
  [[nodiscard]] std::string table_name() const { return NormalizeTableName(ToUtf8(Bytes(1))); }

  // For a function that changes HBase.
  void RefuseIfReadOnly() const;

  // For a function that returns one value.
  void Return(Datum value) { result_ = value; }
  [[nodiscard]] Datum result() const { return result_; }

  // For a function that returns a table. It must start it even if there are no rows.
  void StartRows();
  void AddRow(std::initializer_list<ResultField> fields);

 private:
  [[nodiscard]] std::string Name() const;
  [[noreturn]] void RefuseNull(int index, const char* what) const;

  FunctionCallInfo info_;
  Datum result_ = 0;
};

std::shared_ptr<Cluster> ClusterOfCurrentUser(const Server& server);

// Bytes that are not valid text come out as the HBase shell prints them.
ResultField TextField(const std::optional<std::string>& text);
ResultField TextArrayField(const std::optional<std::vector<std::string>>& texts);

}  // namespace hbase_fdw
