#include "pg/guard.h"

#include <new>
#include <set>
#include <string_view>

extern "C" {
#include <access/xact.h>
#include <mb/pg_wchar.h>
#include <utils/resowner.h>
}

namespace hbase_fdw::guard_internal {
namespace {

// Text from a server may be anything, and only what is valid can be converted for the client.
void CopyText(std::array<char, Report::kTextBytes>& target, std::string_view text) noexcept {
  const int size = static_cast<int>(text.copy(target.data(), target.size() - 1));
  const int encoding = GetDatabaseEncoding() == PG_SQL_ASCII ? PG_UTF8 : GetDatabaseEncoding();
  for (int valid = 0; valid < size; ++valid) {
    valid += pg_encoding_verifymbstr(encoding, &target[valid], size - valid);
    if (valid < size) target[valid] = '?';
  }
  target[size] = '\0';
}

}  // namespace

const Report* DescribeCurrentException() noexcept {
  static Report report;
  report.sqlstate = ERRCODE_INTERNAL_ERROR;
  report.detail[0] = report.hint[0] = '\0';
  try {
    throw;
  } catch (const Error& error) {
    const SqlState state = error.state();
    report.sqlstate = MAKE_SQLSTATE(state[0], state[1], state[2], state[3], state[4]);
    CopyText(report.message, error.what());
    CopyText(report.detail, error.detail());
    CopyText(report.hint, error.hint());
  } catch (const std::bad_alloc&) {
    report.sqlstate = ERRCODE_OUT_OF_MEMORY;
    CopyText(report.message, "out of memory");
  } catch (const std::exception& error) {
    CopyText(report.message, error.what());
  } catch (...) {
    CopyText(report.message, "unknown exception in hbase_fdw");
  }
  return &report;
}

void Raise(const Report* report) noexcept {
  if (report == nullptr) PG_RE_THROW();
  ereport(ERROR, errcode(report->sqlstate), errmsg("%s", report->message.data()),
          report->detail[0] ? errdetail("%s", report->detail.data()) : 0,
          report->hint[0] ? errhint("%s", report->hint.data()) : 0);
  pg_unreachable();
}

void RunGuarded(void (*call)(void*) noexcept, void* argument) {
  PG_TRY();
  {
    call(argument);
  }
  PG_CATCH();
  {
    throw PgError{};
  }
  PG_END_TRY();
}

void ConvertDataError(MemoryContext caller) {
  MemoryContextSwitchTo(caller);
  ErrorData* error = CallPostgres([]() noexcept { return CopyErrorData(); });
  const int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);
  // JSON may also nest too deep, or name a character that a SQL_ASCII database cannot make.
  // Some types' input functions report a syntax error.
  if (category != ERRCODE_DATA_EXCEPTION && category != ERRCODE_PROGRAM_LIMIT_EXCEEDED &&
      category != ERRCODE_FEATURE_NOT_SUPPORTED && error->sqlerrcode != ERRCODE_SYNTAX_ERROR) {
    throw PgError{};
  }
  FlushErrorState();
  // An Error only views its SQLSTATE.
  static std::set<std::string> states;
  const SqlState state = *states.emplace(unpack_sql_state(error->sqlerrcode)).first;
  const std::string message = error->message;
  FreeErrorData(error);
  throw Error(state, message);
}

bool RunInSubtransaction(void (*call)(void*) noexcept, void* argument) noexcept {
  MemoryContext caller = CurrentMemoryContext;
  ResourceOwner owner = CurrentResourceOwner;
  volatile bool succeeded = true;
  BeginInternalSubTransaction(nullptr);
  MemoryContextSwitchTo(caller);
  PG_TRY();
  {
    call(argument);
    ReleaseCurrentSubTransaction();
  }
  PG_CATCH();
  {
    MemoryContextSwitchTo(caller);
    ErrorData* error = CopyErrorData();
    FlushErrorState();
    RollbackAndReleaseCurrentSubTransaction();
    CurrentResourceOwner = owner;
    if (error->sqlerrcode == ERRCODE_QUERY_CANCELED) ReThrowError(error);
    succeeded = false;
  }
  PG_END_TRY();
  MemoryContextSwitchTo(caller);
  CurrentResourceOwner = owner;
  return succeeded;
}

}  // namespace hbase_fdw::guard_internal
