-- What cannot be pushed runs locally, and EXPLAIN says why.
CREATE COLLATION public.any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE FUNCTION public.is_lucky(int) RETURNS boolean VOLATILE LANGUAGE plpgsql AS 'BEGIN RETURN $1 % 7 = 0; END';
EXPLAIN (COSTS OFF) SELECT count(*) FROM sales WHERE is_lucky(id) AND flag;
EXPLAIN (COSTS OFF) SELECT id FROM sales WHERE label < 'b' ORDER BY id;
EXPLAIN (COSTS OFF) SELECT string_agg(status, ',') FROM sales;
\pset format unaligned
\pset tuples_only on
SELECT compare($$
  SELECT count(*) FROM sales WHERE is_lucky(id) AND flag
  SELECT id FROM sales WHERE label < 'b'
  SELECT min(label), max(label) FROM sales
  SELECT id FROM sales WHERE status = 'paid' COLLATE any_case
  SELECT count(*) FROM sales GROUP BY status COLLATE any_case
  SELECT id FROM sales WHERE small NOT IN (SELECT generate_series(0, 3)) AND flag
  SELECT id FROM sales s WHERE s::text LIKE '%Größe%US%' OR tableoid = 0
  SELECT small, count(DISTINCT status) FROM sales GROUP BY ROLLUP (1)
  SELECT DISTINCT ON (small) small, id FROM sales ORDER BY small, id
  SELECT count(*) FROM sales a JOIN sales b ON a.id = b.medium
  SELECT n, x FROM generate_series(1, 2) n LEFT JOIN LATERAL (SELECT id, id + n AS x FROM sales) s ON id = n
$$);
SELECT line FROM compare('SELECT count(*) FROM sales WHERE small' || repeat(' + small', 200) || ' > 0') line OFFSET 1;

SET hbase_fdw.pushdown = require;
SELECT count(*) FROM sales WHERE flag;
SELECT count(*) FROM sales WHERE is_lucky(id);
SELECT string_agg(status, ',') FROM sales;

-- A prepared statement follows the setting.
PREPARE total AS SELECT count(*) FROM sales WHERE id < 0;
EXPLAIN (COSTS OFF) EXECUTE total;
SET hbase_fdw.pushdown = off;
EXPLAIN (COSTS OFF) EXECUTE total;
RESET hbase_fdw.pushdown;

SET hbase_fdw.file_reader = off;
SELECT scan->>'Rows From Files', scan->>'Rows From Scanner', scan->>'Scanner Reason' FROM scans('EXECUTE total', 'ANALYZE') scan;
RESET hbase_fdw.file_reader;
SET hbase_fdw.column_cache = off;
SELECT scan->>'Rows From Files', scan->>'Rows From Scanner', scan->>'Scanner Reason' FROM scans('EXECUTE total', 'ANALYZE') scan;

-- Without the coprocessor, the same plans hand back every row.
SELECT hbase_detach_coprocessor('hbase', 'regress_sales');
EXPLAIN (COSTS OFF) EXECUTE total;
SELECT compare($$
  SELECT status, count(*), count(small), sum(small), avg(medium), sum(large), avg(price), stddev(loose) FROM sales GROUP BY 1
  SELECT flag, sum(single), avg(double), var_pop(small), min(day), bool_or(small > 1) FILTER (WHERE id > 5) FROM sales GROUP BY 1
  SELECT DISTINCT country FROM sales WHERE id > 700
  SELECT id FROM sales WHERE flag ORDER BY price, id LIMIT 3
$$);
SET hbase_fdw.pushdown = require;
\set VERBOSITY terse
EXECUTE total;
SELECT hbase_attach_coprocessor('hbase', 'regress_sales');
EXECUTE total;
