\echo Use "CREATE EXTENSION hbase_fdw" to load this file. \quit

CREATE FUNCTION hbase_fdw_handler() RETURNS fdw_handler
AS 'MODULE_PATHNAME' LANGUAGE C STRICT;

CREATE FUNCTION hbase_fdw_validator(options text[], catalog oid) RETURNS void
AS 'MODULE_PATHNAME' LANGUAGE C STRICT;

CREATE FOREIGN DATA WRAPPER hbase_fdw HANDLER hbase_fdw_handler VALIDATOR hbase_fdw_validator;

-- For the planner alone, which puts it in place of an aggregate that regions start below a join.
CREATE FUNCTION hbase_fdw_merge_step(internal, VARIADIC "any") RETURNS internal
AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_fdw_merge_result(internal) RETURNS void
AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE AGGREGATE hbase_fdw_merge(VARIADIC "any")
(SFUNC = hbase_fdw_merge_step, STYPE = internal, SSPACE = 128, FINALFUNC = hbase_fdw_merge_result);
GRANT EXECUTE ON FUNCTION hbase_fdw_merge(VARIADIC "any") TO PUBLIC;

-- median(x) is percentile_cont(0.5) WITHIN GROUP (ORDER BY x), and also works over a window.
CREATE FUNCTION hbase_fdw_median(inputs double precision[]) RETURNS double precision
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY input) FROM unnest(inputs) input);

CREATE FUNCTION hbase_fdw_median(inputs interval[]) RETURNS interval
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN (SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY input) FROM unnest(inputs) input);

CREATE AGGREGATE median(double precision)
(SFUNC = array_append, STYPE = double precision[], FINALFUNC = hbase_fdw_median, PARALLEL = SAFE);

CREATE AGGREGATE median(interval)
(SFUNC = array_append, STYPE = interval[], FINALFUNC = hbase_fdw_median, PARALLEL = SAFE);

-- Checks each changed definition as a whole, and keeps what is renamed on its cells. PostgreSQL
-- lets ALTER VIEW and ALTER INDEX rename the columns of any relation, so those count too.
CREATE FUNCTION hbase_fdw_after_ddl() RETURNS event_trigger
AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE EVENT TRIGGER hbase_fdw_after_ddl ON ddl_command_end
WHEN TAG IN ('CREATE FOREIGN TABLE', 'ALTER FOREIGN TABLE', 'ALTER TABLE', 'ALTER VIEW',
             'ALTER MATERIALIZED VIEW', 'ALTER INDEX')
EXECUTE FUNCTION hbase_fdw_after_ddl();
ALTER EVENT TRIGGER hbase_fdw_after_ddl ENABLE ALWAYS;

-- Keeps other roles from undoing what a superuser has put in a user mapping.
CREATE FUNCTION hbase_fdw_before_ddl() RETURNS event_trigger
AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE EVENT TRIGGER hbase_fdw_before_ddl ON ddl_command_start
WHEN TAG IN ('ALTER SERVER', 'ALTER USER MAPPING', 'DROP USER MAPPING', 'DROP OWNED')
EXECUTE FUNCTION hbase_fdw_before_ddl();
ALTER EVENT TRIGGER hbase_fdw_before_ddl ENABLE ALWAYS;

CREATE FUNCTION hbase_check(server text)
RETURNS TABLE (item text, status text, detail text, hint text)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10;

CREATE FUNCTION hbase_status(server text)
RETURNS TABLE (role text, address text, started_at timestamptz, regions bigint,
               requests_per_second bigint, used_heap_mb bigint, max_heap_mb bigint)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10;

CREATE FUNCTION hbase_statistics(server text)
RETURNS TABLE (region_server text, jar_version text, pages bigint, refusals bigint, failures bigint,
               running_pages bigint, waiting_pages bigint, page_bytes bigint, rows_from_cache bigint,
               rows_from_files bigint, rows_from_scanner bigint, cache_hits bigint,
               cache_bytes bigint, cache_limit_bytes bigint)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10;

CREATE FUNCTION hbase_connections()
RETURNS TABLE (server text, hbase_user text, address text, service text, calls integer, tls boolean,
               protection text)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10;

CREATE FUNCTION hbase_disconnect(server text) RETURNS boolean
AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_namespaces(server text) RETURNS TABLE (name text)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10;

CREATE FUNCTION hbase_tables(server text)
RETURNS TABLE (table_name text, enabled boolean, families text[], coprocessor_jar text)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 100;

CREATE FUNCTION hbase_regions(server text, table_name text)
RETURNS TABLE (region_name text, start_key bytea, end_key bytea, region_server text)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 100;

CREATE FUNCTION hbase_families(server text, table_name text)
RETURNS TABLE (family text, versions integer, min_versions integer, ttl interval,
               keep_deleted_cells text, compression text, data_block_encoding text,
               bloomfilter text, blocksize integer, blockcache boolean, in_memory boolean,
               replication_scope integer)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 3;

CREATE FUNCTION hbase_check_table(foreign_table regclass)
RETURNS TABLE (item text, status text, detail text, hint text)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10;

CREATE FUNCTION hbase_indexes(foreign_table regclass)
RETURNS TABLE (name text, columns text[], state text, table_name text)
AS 'MODULE_PATHNAME' LANGUAGE C ROWS 3;

CREATE FUNCTION hbase_import_hive(
  server text, name text, columns text, mapping text, table_name text, properties jsonb DEFAULT '{}')
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

-- These change HBase. None is STRICT: a NULL argument is an error, not a call that does nothing.
CREATE FUNCTION hbase_create_table(foreign_table regclass, split_keys bytea[] DEFAULT '{}')
RETURNS void AS 'MODULE_PATHNAME', 'hbase_create_mapped_table' LANGUAGE C;

CREATE FUNCTION hbase_create_table(
  server text, table_name text, families text[], split_keys bytea[] DEFAULT '{}')
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_drop_table(server text, table_name text, if_exists boolean DEFAULT false)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_flush(server text, table_name text)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_compact(server text, table_name text)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_split(server text, table_name text, key bytea)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_enable_table(server text, table_name text)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_disable_table(server text, table_name text)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_alter_family(
  server text, table_name text, family text, settings jsonb DEFAULT '{}')
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_create_namespace(server text, name text)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_drop_namespace(server text, name text)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_increment(
  server text, table_name text, row_key bytea, family text, qualifier text, by bigint DEFAULT 1)
RETURNS bigint AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_attach_coprocessor(server text, table_name text)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_detach_coprocessor(server text, table_name text)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

-- These three are for the foreign table's owner.
CREATE FUNCTION hbase_create_index(foreign_table regclass, name text, columns text[])
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_drop_index(foreign_table regclass, name text)
RETURNS void AS 'MODULE_PATHNAME' LANGUAGE C;

CREATE FUNCTION hbase_verify_index(foreign_table regclass, name text, repair boolean DEFAULT false)
RETURNS TABLE (row_key bytea, problem text) AS 'MODULE_PATHNAME' LANGUAGE C ROWS 10;

REVOKE EXECUTE ON FUNCTION
  hbase_create_table(regclass, bytea[]),
  hbase_create_table(text, text, text[], bytea[]),
  hbase_drop_table(text, text, boolean),
  hbase_flush(text, text),
  hbase_compact(text, text),
  hbase_split(text, text, bytea),
  hbase_enable_table(text, text),
  hbase_disable_table(text, text),
  hbase_alter_family(text, text, text, jsonb),
  hbase_create_namespace(text, text),
  hbase_drop_namespace(text, text),
  hbase_increment(text, text, bytea, text, text, bigint),
  hbase_attach_coprocessor(text, text),
  hbase_detach_coprocessor(text, text),
  hbase_create_index(regclass, text, text[]),
  hbase_drop_index(regclass, text),
  hbase_verify_index(regclass, text, boolean)
FROM PUBLIC;

COMMENT ON FOREIGN DATA WRAPPER hbase_fdw IS 'Reads and writes HBase tables';
COMMENT ON EVENT TRIGGER hbase_fdw_after_ddl
IS 'Checks a changed foreign table, and keeps what is renamed on its cells';
COMMENT ON EVENT TRIGGER hbase_fdw_before_ddl
IS 'Keeps other roles from undoing a superuser''s user mappings';
COMMENT ON AGGREGATE hbase_fdw_merge(VARIADIC "any")
IS 'For the planner alone: finishes an aggregate that regions start';
COMMENT ON AGGREGATE median(double precision) IS 'The middle value';
COMMENT ON AGGREGATE median(interval) IS 'The middle value';
COMMENT ON FUNCTION hbase_fdw_handler IS 'The handler of hbase_fdw';
COMMENT ON FUNCTION hbase_fdw_validator IS 'Checks the options of hbase_fdw';
COMMENT ON FUNCTION hbase_fdw_merge_step IS 'A part of hbase_fdw_merge';
COMMENT ON FUNCTION hbase_fdw_merge_result IS 'A part of hbase_fdw_merge';
COMMENT ON FUNCTION hbase_fdw_median(double precision[]) IS 'A part of median';
COMMENT ON FUNCTION hbase_fdw_median(interval[]) IS 'A part of median';
COMMENT ON FUNCTION hbase_fdw_after_ddl IS 'A part of the event trigger of that name';
COMMENT ON FUNCTION hbase_fdw_before_ddl IS 'A part of the event trigger of that name';
COMMENT ON FUNCTION hbase_check IS 'Tests a server''s settings, and says what to change';
COMMENT ON FUNCTION hbase_check_table IS 'Tests a definition against a sample of its rows';
COMMENT ON FUNCTION hbase_status IS 'Lists masters and region servers';
COMMENT ON FUNCTION hbase_statistics IS 'Lists each region server''s counters';
COMMENT ON FUNCTION hbase_connections IS 'Lists this session''s connections';
COMMENT ON FUNCTION hbase_disconnect IS 'Closes this session''s connections to a server';
COMMENT ON FUNCTION hbase_namespaces IS 'Lists HBase''s namespaces';
COMMENT ON FUNCTION hbase_tables IS 'Lists HBase''s tables';
COMMENT ON FUNCTION hbase_regions IS 'Lists a table''s regions';
COMMENT ON FUNCTION hbase_families IS 'Lists a table''s families and their settings';
COMMENT ON FUNCTION hbase_indexes IS 'Lists a table''s indexes and their states';
COMMENT ON FUNCTION hbase_import_hive IS 'Defines a foreign table from Hive''s mapping';
COMMENT ON FUNCTION hbase_create_table(regclass, bytea[])
IS 'Creates the table that a foreign table maps';
COMMENT ON FUNCTION hbase_create_table(text, text, text[], bytea[]) IS 'Creates a table by name';
COMMENT ON FUNCTION hbase_drop_table IS 'Drops a table, with its indexes';
COMMENT ON FUNCTION hbase_flush IS 'Writes a table''s memstores to files';
COMMENT ON FUNCTION hbase_compact IS 'Runs a major compaction';
COMMENT ON FUNCTION hbase_split IS 'Splits a region at a key';
COMMENT ON FUNCTION hbase_enable_table IS 'Enables a table';
COMMENT ON FUNCTION hbase_disable_table IS 'Disables a table';
COMMENT ON FUNCTION hbase_alter_family IS 'Adds or changes a family';
COMMENT ON FUNCTION hbase_create_namespace IS 'Creates a namespace';
COMMENT ON FUNCTION hbase_drop_namespace IS 'Drops an empty namespace';
COMMENT ON FUNCTION hbase_increment IS 'Adds to a counter, and returns its value';
COMMENT ON FUNCTION hbase_attach_coprocessor
IS 'Attaches the server''s jar to a table, or upgrades it';
COMMENT ON FUNCTION hbase_detach_coprocessor IS 'Removes the jar from a table';
COMMENT ON FUNCTION hbase_create_index IS 'Builds a secondary index';
COMMENT ON FUNCTION hbase_drop_index IS 'Drops a secondary index';
COMMENT ON FUNCTION hbase_verify_index IS 'Compares an index with its table, and can repair it';
