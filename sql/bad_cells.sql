-- Bytes that do not decode fail the queries that need them, and say where they are.
CREATE FOREIGN TABLE raw (key bytea, a bytea, b bytea) SERVER hbase OPTIONS (table_name 'regress_raw', family 'd');
SET client_min_messages = warning;
SELECT hbase_drop_table('hbase', 'regress_raw', if_exists => true);
SELECT hbase_create_table('raw');
INSERT INTO raw VALUES ('1', int4send(10), ' +42 '), ('2', 'ten', '\xff'), ('3', int4send(30), '03/04/2024');
CREATE FOREIGN TABLE typed (id int, a int OPTIONS (encoding 'binary'), b int)
SERVER hbase OPTIONS (table_name 'regress_raw', family 'd');

SELECT sum(a) FROM typed;
\echo :LAST_ERROR_SQLSTATE
SELECT id FROM typed WHERE a > 0;
SELECT id, a FROM typed ORDER BY id LIMIT 1;
SELECT b FROM typed WHERE id = 2;
SELECT b FROM typed WHERE id = 3;
\echo :LAST_ERROR_SQLSTATE
SELECT count(*), sum(id) FROM typed;
SELECT sum(a) FROM typed WHERE id <> 2;
SELECT b FROM typed WHERE id % 3 = 1;
SET hbase_fdw.pushdown = off;
SELECT sum(a) FROM typed;
SELECT sum(a) FROM typed WHERE id <> 2;
RESET hbase_fdw.pushdown;

-- Behind a barrier, or without the right to read the whole table, the error shows no data.
CREATE VIEW guarded WITH (security_barrier) AS SELECT * FROM typed;
SELECT sum(a) FROM guarded;
DROP VIEW guarded;
CREATE ROLE regress_reader;
GRANT USAGE ON SCHEMA remote TO regress_reader;
GRANT SELECT (a) ON typed TO regress_reader;
SET ROLE regress_reader;
SELECT sum(a) FROM typed;
RESET ROLE;
DROP OWNED BY regress_reader;
DROP ROLE regress_reader;

-- The order of day and month is never guessed.
ALTER FOREIGN TABLE typed ALTER b TYPE date;
SELECT b FROM typed WHERE id = 3;
ALTER FOREIGN TABLE typed ALTER b TYPE varchar(5);
SELECT b FROM typed WHERE id = 3;

-- A key has one spelling, or a search for it would miss rows.
INSERT INTO raw VALUES ('007', NULL, NULL);
SELECT max(id) FROM typed;
ALTER FOREIGN TABLE typed OPTIONS (ADD row_key '{id}|{b}');
SELECT max(id) FROM typed;

-- Text as people write it reads as PostgreSQL reads it, in UTC unless it names a zone.
\pset format unaligned
\pset tuples_only on
CREATE TABLE heap.typed_in (id int, whole text, exact text, inexact text, flag text, day text, instant text, token text);
INSERT INTO heap.typed_in VALUES
  (1, '42', '1.005', '1.0E10', 'true', '2024-02-29', '2024-02-29T10:00:00Z', 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'),
  (2, ' +7 ', '1e2', '-Infinity', 'TRUE', '2024/3/1', '2024-02-29 10:00:00.1239', 'A0EEBC999C0B4EF8BB6D6BB9BD380A11'),
  (3, '-007', '.5', ' 1.5', 'no', '20240301', '2024-02-29T10:00+05:45', NULL),
  (4, '0', '-0.001', 'nan', '0', 'March 2, 2024', 'Thu Feb 29 10:00:00 UTC 2024', NULL);
CALL mirror('typed_in', $$family 'd'$$);
SET TimeZone = 'UTC';
SELECT format('ALTER TABLE %s.typed_in ALTER %s TYPE %s %s', schema, name, type,
              CASE schema WHEN 'heap' THEN format('USING %s::%s', name, type) END)
FROM unnest('{heap,remote}'::text[]) schema,
     (VALUES ('whole', 'int'), ('exact', 'numeric(6,2)'), ('inexact', 'real'), ('flag', 'boolean'), ('day', 'date'),
             ('instant', 'timestamptz(3)'), ('token', 'uuid')) columns(name, type) \gexec
SET TimeZone = 'Asia/Tokyo';
SET DateStyle = 'SQL, DMY';
SELECT compare($$
  SELECT * FROM typed_in
  SELECT whole, exact, inexact, flag, day, instant, token FROM typed_in GROUP BY 1, 2, 3, 4, 5, 6, 7
$$);
