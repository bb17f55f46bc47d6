#include "pg/mapping_guard.h"

#include "pg/server.h"

extern "C" {
#include <access/genam.h>
#include <access/htup_details.h>
#include <access/table.h>
#include <catalog/pg_user_mapping.h>
#include <foreign/foreign.h>
#include <miscadmin.h>
#include <utils/acl.h>
#include <utils/rel.h>
}

namespace hbase_fdw {
namespace {

// Null stands for any server, or for any role.
void RefuseIfMapped(const char* server, const RoleSpec* role) noexcept {
  const Oid server_id = server != nullptr ? get_foreign_server_oid(server, true) : InvalidOid;
  const Oid role_id = role != nullptr && role->roletype != ROLESPEC_PUBLIC
                          ? get_rolespec_oid(role, true)
                          : InvalidOid;
  Relation catalog = table_open(UserMappingRelationId, AccessShareLock);
  SysScanDesc scan = systable_beginscan(catalog, InvalidOid, false, nullptr, 0, nullptr);
  while (HeapTuple tuple = systable_getnext(scan)) {
    const auto* mapping = As<FormData_pg_user_mapping>(GETSTRUCT(tuple));
    if ((server != nullptr && mapping->umserver != server_id) ||
        (role != nullptr && mapping->umuser != role_id) ||
        heap_attisnull(tuple, Anum_pg_user_mapping_umoptions, RelationGetDescr(catalog)) ||
        !IsHBaseServer(mapping->umserver)) {
      continue;
    }
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
            errmsg("only a superuser may make this change to server \"%s\" or its user mappings",
                   GetForeignServer(mapping->umserver)->servername),
            errdetail("A user mapping has options, which a superuser has set."),
            errhint("Ask a superuser to make this change."));
  }
  systable_endscan(scan);
  table_close(catalog, AccessShareLock);
}

}  // namespace

void GuardMappings(const Node* statement) noexcept {
  if (superuser()) return;
  if (IsA(statement, AlterForeignServerStmt)) {
    RefuseIfMapped(As<AlterForeignServerStmt>(statement)->servername, nullptr);
  } else if (IsA(statement, AlterUserMappingStmt)) {
    const auto* change = As<AlterUserMappingStmt>(statement);
    RefuseIfMapped(change->servername, change->user);
  } else if (IsA(statement, DropUserMappingStmt)) {
    const auto* drop = As<DropUserMappingStmt>(statement);
    RefuseIfMapped(drop->servername, drop->user);
  } else if (IsA(statement, DropOwnedStmt)) {
    for (const RoleSpec* role : Items<RoleSpec>(As<DropOwnedStmt>(statement)->roles))
      RefuseIfMapped(nullptr, role);
  }
}

}  // namespace hbase_fdw
