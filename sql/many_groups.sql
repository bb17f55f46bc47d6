-- A scan finalizes its own groups if they are many, or if it counts distinct values.
CREATE TABLE heap.clicks AS
SELECT id,
       nullif(id * 7919 % 1000, 3)::bigint AS visitor,
       (ARRAY['US', 'DE', '', 'Größe', 'a name of some length', NULL])[1 + id % 6] COLLATE "en-x-icu" AS country,
       (ARRAY['a', 'a ', 'b', NULL])[1 + id % 4]::char(3) AS padded,
       nullif(id % 7, 2) - 3 AS small,
       round(nullif(id % 23, 9) * 1.001, id % 4) AS loose,
       -- In the last regions, sums outgrow 64 bits, alone or once they meet.
       CASE WHEN id > 1000 THEN 5000000000000000000 + id ELSE id END AS huge,
       (id % 16) / 8.0::float8 AS double,
       date '2024-01-01' + id % 400 AS day
FROM generate_series(1, 3000) id;
CALL mirror('clicks', $$family 'd', encoding 'binary'$$, ARRAY[int4send(1000), int4send(2000)]);

EXPLAIN (VERBOSE, COSTS OFF)
SELECT visitor, sum(loose) FROM clicks GROUP BY 1 HAVING count(*) > 1 ORDER BY 2 DESC LIMIT 3;
EXPLAIN (COSTS OFF)
SELECT country, count(DISTINCT visitor), count(DISTINCT day) FILTER (WHERE small > 0), avg(small) FROM clicks GROUP BY 1;
\pset format unaligned
\pset tuples_only on

-- As compare, and says whether the scan finalized the groups, and whether it spilled some.
CREATE FUNCTION pg_temp.compare_groups(script text) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT line || CASE WHEN line ~ '^ .*rows$' THEN
    (SELECT coalesce(string_agg(CASE WHEN scan ? 'Groups Spilled' THEN ', spilled'
                                     WHEN scan ?| '{Finalize Group Key, Finalize Aggregates}' THEN ', in memory' END, ''), '')
     FROM scans(query, 'ANALYZE') scan) ELSE '' END
  FROM string_to_table(script, E'\n') query, compare(query) line
$$;

SELECT $$
  SELECT visitor, count(*), count(small), sum(small), avg(small), sum(loose), min(day), max(small), bool_or(small > 2) FROM clicks GROUP BY 1
  SELECT visitor, sum(huge), sum(huge * 1e20), sum(loose) FILTER (WHERE small = 0) FROM clicks GROUP BY 1
  SELECT visitor, sum(loose), avg(loose), stddev(small), sum(double), avg(double), max(country COLLATE "C"), min(loose)::float8 FROM clicks GROUP BY 1
  SELECT DISTINCT visitor, country, padded, day FROM clicks
  SELECT count(DISTINCT id), count(DISTINCT id * -50), count(DISTINCT country), count(DISTINCT padded), count(*) FROM clicks
  SELECT country, count(DISTINCT visitor * 40), count(DISTINCT day) FILTER (WHERE small > 0), count(visitor), avg(small) FROM clicks GROUP BY 1
  SELECT visitor, count(DISTINCT day), count(DISTINCT visitor), sum(huge) FROM clicks GROUP BY 1
  SELECT visitor % 900, count(DISTINCT lower(country)), sum(length(upper(country))::numeric), max(small) FROM clicks GROUP BY 1
  SELECT upper(country), visitor, count(*), sum(loose), avg(double) FROM clicks GROUP BY 1, 2
  SELECT visitor, sum(CASE WHEN id % 700 = 0 THEN 'NaN' ELSE loose END) FROM clicks GROUP BY 1
  SELECT n, (SELECT sum(c) FROM (SELECT count(DISTINCT id + n) c FROM clicks WHERE small <> n GROUP BY visitor) s) FROM generate_series(0, 1) n
$$ AS script \gset
SELECT pg_temp.compare_groups(:'script');
SET work_mem = '64kB';
SET hash_mem_multiplier = 1;
SELECT pg_temp.compare_groups(:'script');

-- A scan that is left early, or fails, leaves no temporary file.
SELECT count(*) FROM (SELECT DISTINCT id FROM clicks LIMIT 5) few;
SET temp_file_limit = '8kB';
\set VERBOSITY sqlstate
SELECT count(DISTINCT id * 100) FROM clicks;
\set VERBOSITY default
RESET temp_file_limit;
SELECT count(*) FROM pg_ls_tmpdir() WHERE name LIKE 'pgsql_tmp' || pg_backend_pid() || '.%';

-- Without the coprocessor, every row is handed back.
SELECT hbase_detach_coprocessor('hbase', 'regress_clicks');
SELECT pg_temp.compare_groups(:'script');
SELECT hbase_attach_coprocessor('hbase', 'regress_clicks');
RESET work_mem;
RESET hash_mem_multiplier;

-- No input, HAVING, and errors.
SELECT pg_temp.compare_groups($$
  SELECT count(DISTINCT visitor), count(*), sum(loose), avg(double), min(day) FROM clicks WHERE small = 99
  SELECT count(DISTINCT visitor) FROM clicks WHERE small = 99 GROUP BY country
  SELECT count(DISTINCT visitor) FROM clicks HAVING count(*) = 0
  SELECT visitor + 1, 'all', sum(small) * 2 FROM clicks GROUP BY visitor, 2 HAVING sum(loose) > (SELECT avg(n) * count(visitor) FROM generate_series(1, 20) n)
  SELECT visitor FROM clicks GROUP BY 1 HAVING 10 / sum(small) + 1 + 1 > 0 AND sum(small) <> 0
  SELECT count(DISTINCT 100 / small) FILTER (WHERE small <> 0) FROM clicks
  SELECT count(DISTINCT 100 / small) FROM clicks
$$);

-- Under ORDER BY and LIMIT, groups that cannot be among the first are not finalized.
CREATE FUNCTION pg_temp.compare_top(script text) RETURNS SETOF text LANGUAGE sql AS $$
  SELECT line || CASE WHEN line ~ '^ .*rows$' THEN
    (SELECT concat(', by ' || (scan->>'Top Groups By'),
                   CASE WHEN (scan->>'Actual Rows')::numeric < 500 THEN ', few finalized' END)
     FROM scans(query, 'ANALYZE') scan) ELSE '' END
  FROM string_to_table(script, E'\n') query, compare(query) line
$$;
SELECT pg_temp.compare_top($$
  SELECT visitor, sum(loose) FROM clicks GROUP BY 1 ORDER BY 2 DESC NULLS LAST, 1 LIMIT 7
  SELECT visitor, sum(loose) FILTER (WHERE id > 100 OR visitor > 99) FROM clicks WHERE id <= 1000 GROUP BY 1 ORDER BY 2 NULLS FIRST, 1 OFFSET 60 LIMIT 9
  SELECT visitor, sum(id), count(*) FILTER (WHERE id % 91 < 9) FROM clicks GROUP BY 1 ORDER BY avg(id * small), 1 LIMIT 5
  SELECT * FROM (SELECT visitor, count(DISTINCT day), min(day) FROM clicks GROUP BY 1 ORDER BY 3 FETCH FIRST 2 ROWS WITH TIES) tied
  SELECT id * id / 7 % 1500, count(DISTINCT day), count(*) FROM clicks GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5
  SELECT id * id / 7 % 1500, count(DISTINCT day), count(small) FROM clicks GROUP BY 1 ORDER BY 3, 1 LIMIT 5
  SELECT id, sum(huge) FROM clicks GROUP BY 1 ORDER BY 2 DESC LIMIT 3
  SELECT visitor, sum(CASE WHEN id % 700 = 0 THEN 'NaN' ELSE loose END) FROM clicks GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 6
  SELECT n, ARRAY(SELECT visitor FROM clicks GROUP BY 1 ORDER BY sum(id) LIMIT n) FROM generate_series(0, 3) n
  SELECT visitor, sum(id) FROM clicks GROUP BY 1 HAVING visitor % 100 = count(*) ORDER BY 2 LIMIT 3
  SELECT visitor, sum(id), count(*) OVER () FROM clicks GROUP BY 1 ORDER BY 2 LIMIT 3
  SELECT DISTINCT sum(small) FROM clicks GROUP BY visitor ORDER BY 1 LIMIT 3
  SELECT sum(id), 1 / (sum(id) - 5700) FROM clicks GROUP BY visitor ORDER BY 1 LIMIT 3
$$);

-- Equal values with other bytes are left to an Agg node, as is GROUPING.
CREATE COLLATION public.clicks_any_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
SELECT pg_temp.compare_groups($$
  SELECT count(DISTINCT loose), count(DISTINCT visitor) FROM clicks
  SELECT count(DISTINCT visitor) FROM clicks GROUP BY loose
  SELECT count(DISTINCT double * small) FROM clicks
  SELECT count(DISTINCT CASE WHEN small > 0 THEN padded ELSE 'a' END) FROM clicks
  SELECT count(DISTINCT CASE WHEN small > 0 THEN country ELSE 'us' END COLLATE clicks_any_case) FROM clicks
  SELECT grouping(visitor), count(DISTINCT day) FROM clicks GROUP BY visitor
$$);
SET enable_hashagg = off;
SELECT pg_temp.compare_groups('SELECT country, count(DISTINCT visitor) FROM clicks GROUP BY 1');
RESET enable_hashagg;

-- The right to run an aggregate is still checked.
BEGIN;
CREATE ROLE regress_counter;
GRANT USAGE ON SCHEMA remote TO regress_counter;
GRANT SELECT ON clicks TO regress_counter;
REVOKE EXECUTE ON FUNCTION count("any") FROM PUBLIC;
SET LOCAL ROLE regress_counter;
SELECT count(DISTINCT visitor) FROM clicks;
ROLLBACK;
