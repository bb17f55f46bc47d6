-- The cache holds columns, and later writes show through it.
CREATE TABLE heap.cached AS SELECT id, id % 100 AS amount, 'group ' || id % 3 AS name FROM generate_series(1, 1000) id;
CALL mirror('cached', $$family 'd', encoding 'binary'$$);
SELECT hbase_flush('native', 'regress_cached');
CREATE FUNCTION pg_temp.sources(query text, OUT cache int, OUT files int, OUT scanner int) LANGUAGE sql AS $$
  SELECT (scan->>'Rows From Cache')::int, (scan->>'Rows From Files')::int, (scan->>'Rows From Scanner')::int
  FROM scans(query, 'ANALYZE') scan $$;
\set query 'SELECT name, sum(amount) FROM cached WHERE amount < 50 GROUP BY name'

-- With the setting off, nothing is kept.
SET hbase_fdw.column_cache = off;
SELECT * FROM pg_temp.sources(:'query');
RESET hbase_fdw.column_cache;
SELECT * FROM pg_temp.sources(:'query');
SELECT * FROM pg_temp.sources(:'query');
SELECT * FROM pg_temp.sources('SELECT max(name) FROM cached WHERE amount > 7');
SET hbase_fdw.column_cache = off;
SELECT * FROM pg_temp.sources(:'query');
RESET hbase_fdw.column_cache;

-- An overwritten row and a new one.
INSERT INTO cached VALUES (5, 49, 'moved'), (2000, 1, 'new');
UPDATE heap.cached SET amount = 49, name = 'moved' WHERE id = 5;
INSERT INTO heap.cached VALUES (2000, 1, 'new');
SELECT * FROM pg_temp.sources(:'query');
SELECT compare(:'query');

-- Another mapping of the same cells has columns of its own.
CREATE FOREIGN TABLE cached_as_bytes (id int, name bytea)
  SERVER hbase OPTIONS (table_name 'regress_cached', family 'd', encoding 'binary');
SELECT * FROM pg_temp.sources('SELECT count(*) FROM cached_as_bytes GROUP BY name');
