#include "pg/functions/rights.h"

#include <fmt/format.h>

#include "pg/guard.h"
#include "pg/options.h"
#include "pg/versions.h"

extern "C" {
#include <catalog/objectaddress.h>
#include <miscadmin.h>
#include <storage/lmgr.h>
#include <utils/acl.h>
}

namespace hbase_fdw {
namespace {

void LockIfAllowed(Oid relation_id, AclResult verdict) noexcept {
  if (verdict != ACLCHECK_OK) {
    aclcheck_error(verdict, get_relkind_objtype(get_rel_relkind(relation_id)),
                   get_rel_name(relation_id));
  }
  LockRelationOid(relation_id, AccessShareLock);
}

}  // namespace

void RefuseUnlessUpdatable(const Server& server) {
  if (ServerOptions(server.id).Flag("updatable").value_or(true)) return;
  throw Error(sqlstate::kObjectNotInPrerequisiteState,
              fmt::format(R"(server "{}" does not allow changes to HBase)", server.name),
              R"(Its option "updatable" is false.)",
              "Use another server, or have its owner change the option.");
}

TableMapping OwnedTable(Oid relation_id) {
  CallPostgres([&]() noexcept {
    LockIfAllowed(relation_id,
                  OwnsRelation(relation_id, GetUserId()) ? ACLCHECK_OK : ACLCHECK_NOT_OWNER);
  });
  return LoadTableMapping(relation_id);
}

TableMapping ReadableTable(Oid relation_id) {
  CallPostgres([&]() noexcept {
    LockIfAllowed(relation_id, pg_class_aclcheck(relation_id, GetUserId(), ACL_SELECT));
  });
  return LoadTableMapping(relation_id);
}

}  // namespace hbase_fdw
