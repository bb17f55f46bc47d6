-- The other tests keep the same rows in heap.NAME and remote.NAME, and compare the two.
\getenv hosts HBASE_FDW_HOSTS
\getenv transport HBASE_FDW_TRANSPORT
\getenv way_in HBASE_FDW_WAY_IN
\getenv jar HBASE_FDW_JAR
CREATE EXTENSION hbase_fdw;
CREATE SERVER hbase FOREIGN DATA WRAPPER hbase_fdw
OPTIONS (transport :'transport', hosts :'way_in', coprocessor_jar :'jar');
-- For what a gateway cannot do.
CREATE SERVER native FOREIGN DATA WRAPPER hbase_fdw OPTIONS (hosts :'hosts');
-- A stand-in, for a PostgreSQL that was built without ICU.
SET client_min_messages = warning;
CREATE COLLATION IF NOT EXISTS pg_catalog."en-x-icu" (locale = 'C.UTF-8');
RESET client_min_messages;
CREATE SCHEMA heap;
CREATE SCHEMA remote;
ALTER DATABASE :"DBNAME" SET search_path = remote, public;

-- Copies a heap table to HBase, with most rows in files and the rest in the memstore.
CREATE PROCEDURE public.mirror(name text, options text, split_keys bytea[] = '{}')
LANGUAGE plpgsql SET client_min_messages = warning AS $$
DECLARE
  hbase_name text := 'regress_' || name;
  columns text := (
    SELECT string_agg(format('%I %s %s', attname, format_type(atttypid, atttypmod),
                             'COLLATE ' || nullif(attcollation, 0)::regcollation), ', ' ORDER BY attnum)
    FROM pg_attribute WHERE attrelid = ('heap.' || name)::regclass AND attnum > 0);
  load text := 'INSERT INTO remote.%1$I SELECT * FROM heap.%1$I WHERE (ctid::text::point)[1]::int %% 5 %2$s 0';
BEGIN
  EXECUTE format('CREATE FOREIGN TABLE remote.%I (%s) SERVER hbase OPTIONS (table_name %L, %s)',
                 name, columns, hbase_name, options);
  PERFORM hbase_drop_table('hbase', hbase_name, if_exists => true);
  PERFORM hbase_create_table(('remote.' || name)::regclass, split_keys);
  EXECUTE format(load, name, '<>');
  PERFORM hbase_flush('native', hbase_name);
  EXECUTE format(load, name, '=');
END $$;

-- A query's rows as text, in its own order if it has one, or its error.
CREATE FUNCTION public.outcome(query text, schema text, OUT rows text[], OUT error text)
LANGUAGE plpgsql SET search_path = public AS $$
BEGIN
  PERFORM set_config('search_path', schema || ', public', true);
  EXECUTE format('SELECT ARRAY(SELECT q::text COLLATE "C" FROM (%s) q %s)', query,
                 CASE WHEN query !~ 'ORDER BY[^)]*$' THEN 'ORDER BY 1' END) INTO rows;
EXCEPTION WHEN data_exception OR feature_not_supported THEN
  error := SQLSTATE || ' ' || SQLERRM;
END $$;

CREATE FUNCTION public.scans(query text, options text) RETURNS SETOF jsonb LANGUAGE plpgsql AS $$
DECLARE
  plan jsonb;
BEGIN
  EXECUTE format('EXPLAIN (%s, FORMAT JSON) %s', options, query) INTO plan;
  RETURN QUERY SELECT jsonb_path_query(plan, 'strict $.** ? (exists(@."HBase Operation"))');
END $$;

-- For each line of a script: how it was run, and whether every way of running it gives the heap's answer.
CREATE FUNCTION public.compare(script text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  query text;
  expected record;
  actual record;
  setting text[];
  verdict text;
  how text;
BEGIN
  FOR query IN SELECT trim(line) FROM string_to_table(script, E'\n') line WHERE trim(line) <> '' LOOP
    expected := outcome(query, 'heap');
    verdict := coalesce(expected.error, cardinality(expected.rows) || ' rows');
    FOREACH setting SLICE 1 IN ARRAY ARRAY[['pushdown', 'on'], ['pushdown', 'off'], ['file_reader', 'off'], ['column_cache', 'off'], ['page_bytes', '2kB']] LOOP
      PERFORM set_config('hbase_fdw.' || setting[1], setting[2], true);
      actual := outcome(query, 'remote');
      EXECUTE 'RESET hbase_fdw.' || setting[1];
      IF actual IS DISTINCT FROM expected THEN
        verdict := format('WRONG with %s: %s, not %s', setting, left(actual::text, 300), left(expected::text, 300));
      END IF;
    END LOOP;
    SELECT string_agg(concat_ws(', ', scan->>'HBase Operation',
                                CASE WHEN scan ? 'Kept Local' THEN 'partly local' END,
                                CASE WHEN scan ? 'Key Ranges' THEN 'read ' || (scan->>'Rows Read') END,
                                'handed back ' || nullif(scan->>'Rows Handed Back', '0')), ' + ')
    INTO how FROM scans(query, 'ANALYZE ' || (expected.error IS NULL)) scan;
    RETURN NEXT query;
    RETURN NEXT format('    %s: %s', how, verdict);
  END LOOP;
END $$;

-- Ordinary values of every type, with NULLs. The floats add up exactly, in any order.
CREATE DOMAIN public.amount AS numeric(12,2);
CREATE TABLE heap.sales AS
SELECT id,
       (nullif(abs(id) % 7, 5) - 2)::smallint AS small,
       nullif(abs(id) % 11, 5) * 1000 - 3000 AS medium,
       nullif(abs(id) % 13, 6) * 100000000000 AS large,
       (nullif(abs(id) % 9, 4) / 4.0)::real AS single,
       (nullif(abs(id) % 17, 8) / 8.0 - 1)::float8 AS double,
       (nullif(abs(id) % 101, 50) * 1.37 - 20)::public.amount AS price,
       round(nullif(abs(id) % 19, 9) * 1.001, abs(id) % 4) AS loose,
       nullif(abs(id) % 3, 2) = 0 AS flag,
       (ARRAY['new', 'paid', 'Paid', '', 'Größe', '加急', '100%', NULL])[1 + abs(id) % 8] COLLATE "C" AS status,
       (ARRAY['a', 'B', 'c', 'a ', NULL])[1 + abs(id) % 5]::varchar(5) COLLATE "en-x-icu" AS label,
       (ARRAY['US', 'DE', 'X', NULL])[1 + abs(id) % 4]::char(2) COLLATE "C" AS country,
       (ARRAY['\x00', '\xff01', '', NULL])[1 + abs(id) % 4]::bytea AS blob,
       md5(nullif(abs(id) % 6, 0)::text)::uuid AS token,
       date '2023-12-25' + nullif(abs(id) % 45, 7) AS day,
       timestamp '2024-03-09' + nullif(abs(id) % 50, 7) * interval '67 min 1.5 s' AS local_time,
       timestamptz '2023-12-30 00:00+00' + nullif(id, 7) * interval '13 h 31 min 0.25 s' AS instant
FROM generate_series(-200, 799) id;
CALL mirror('sales', $$family 'd', encoding 'binary'$$, ARRAY[int4send(300), int4send(600), int4send(-100)]);
