-- Without the coprocessor, HBase's own filters drop rows. Those "handed back" are all that it sent.
\pset format unaligned
\pset tuples_only on
\getenv jar HBASE_FDW_JAR
ALTER SERVER hbase OPTIONS (DROP coprocessor_jar);
CREATE TABLE heap.plain_binary AS TABLE heap.sales;
CALL mirror('plain_binary', $$family 'd', encoding 'binary'$$, ARRAY[int4send(300)]);
CREATE TABLE heap.plain_text AS TABLE heap.sales;
CALL mirror('plain_text', $$family 'd'$$, '{3}');
ALTER SERVER hbase OPTIONS (ADD coprocessor_jar :'jar');

SELECT compare(format('SELECT id, status FROM %s WHERE %s', name, trim(condition)))
FROM string_to_table($$status = 'paid'
  status <> 'paid'
  status = ''
  status > 'new'
  status IN ('加急', '100%', NULL)
  status NOT IN ('new', 'Größe')
  status <> ALL ('{}')
  status LIKE 'Gr_ß%'
  status LIKE 'p\'
  status IS NULL
  status IS NOT NULL
  label = 'a '
  country = 'X'
  blob >= '\xff'
  token = md5('1')::uuid
  flag
  flag IS NOT TRUE
  NOT flag
  small < 0
  -1000 >= medium
  medium BETWEEN -1000 AND 999
  large > 99999999999
  medium = 5000000000
  single >= 1.75
  double < -0.125
  double = 0
  price > 99.19
  price <= -1.5
  loose = 3
  day >= '2024-01-31'
  instant < '2023-12-01 00:00+00'
  status = 'paid' AND small = 1
  status = 'paid' OR (small = 1 AND NOT (medium > 0 OR flag))
  lower(status) = 'paid' AND small = 1
  10 / small > 1 AND medium IN (1, 2, 3, 4, 5, 6, 7)
  small = 1 AND 10 / small > 1$$, E'\n') WITH ORDINALITY AS conditions(condition, place),
     unnest('{plain_binary, plain_text}'::text[]) name
ORDER BY place, name;

-- Many ranges go in one call. A row is found even if it has none of the cells that a query names.
SELECT compare($$
  SELECT count(*) FROM plain_binary
  SELECT count(*), count(flag), max(small) FROM plain_binary
  SELECT id, flag FROM plain_binary WHERE id BETWEEN 3 AND 9 OR id BETWEEN 295 AND 305 OR id IN (10, 12, 400) OR id < -190
  SELECT id, flag FROM plain_binary WHERE id IN (1, 2, 3, 5, 8, 5000)
  SELECT id, flag FROM plain_binary WHERE id IN (1, 2, 3, 5, 8, 5000) ORDER BY id DESC
$$);

-- The rows that a filter drops still count as read, but only RPC tells of them.
CREATE TEMP TABLE dropping AS SELECT $$
  SELECT id, status FROM plain_binary WHERE id > 700 AND status = 'paid'
  SELECT id, status FROM plain_text WHERE id > 700 AND status = 'paid'
  SELECT id FROM plain_binary WHERE (id BETWEEN 3 AND 90 OR id BETWEEN 200 AND 250) AND status = 'paid'
  SELECT id, flag FROM plain_binary WHERE id > 0 AND status = 'new' ORDER BY id DESC LIMIT 3
$$ AS script;
SELECT regexp_replace(compare(script), 'read \d+, ', '') FROM dropping;
\getenv hosts HBASE_FDW_HOSTS
BEGIN;
ALTER SERVER hbase OPTIONS (SET transport 'rpc', SET hosts :'hosts');
SELECT compare(script) FROM dropping;
-- A LIMIT ends the reading.
SELECT scan->'Rows Read', scan->'Rows Sent'
FROM unnest(ARRAY['SELECT id FROM plain_binary WHERE status = ''paid''',
                  'SELECT id FROM plain_binary WHERE status = ''none''',
                  'SELECT id FROM plain_binary WHERE status = ''paid'' LIMIT 2']) query,
     scans(query, 'ANALYZE') scan;
ROLLBACK;
SET hbase_fdw.pushdown = off;
SELECT scan->'Rows Read', scan->'Rows Sent'
FROM scans('SELECT id FROM plain_binary WHERE status = ''paid''', 'ANALYZE') scan;
ANALYZE plain_binary;
RESET hbase_fdw.pushdown;
ANALYZE plain_text;
SELECT reltuples FROM pg_class WHERE oid IN ('plain_binary'::regclass, 'plain_text'::regclass);

SELECT hbase_drop_table('hbase', 'regress_plain_binary'), hbase_drop_table('hbase', 'regress_plain_text');
