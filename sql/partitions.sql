-- Old rows in HBase and recent ones in a heap are each aggregated in part, and meet in one Finalize.
CREATE TABLE heap.tiered AS TABLE heap.sales;
CREATE TABLE heap.archive AS SELECT * FROM heap.sales WHERE id < 500;
CALL mirror('archive', $$family 'd', encoding 'binary'$$, ARRAY[int4send(200)]);
CREATE TABLE tiered (LIKE heap.sales) PARTITION BY RANGE (id);
CREATE TABLE recent PARTITION OF tiered FOR VALUES FROM (500) TO (MAXVALUE);
ALTER TABLE tiered ATTACH PARTITION archive FOR VALUES FROM (MINVALUE) TO (500);
INSERT INTO tiered SELECT * FROM heap.sales WHERE id >= 500;
ANALYZE tiered;
SELECT scan->>'Kept Local' FROM scans('SELECT count(*) FROM tiered', 'COSTS') scan \g (format=unaligned tuples_only)

SET enable_partitionwise_aggregate = on;
EXPLAIN (COSTS OFF) SELECT status, avg(price) FROM tiered GROUP BY 1;
\pset format unaligned
\pset tuples_only on
SELECT compare($$
  SELECT status, count(*), avg(price), stddev(medium), sum(large), avg(double), min(day) FROM tiered GROUP BY 1
  SELECT count(*), avg(small) FILTER (WHERE flag) FROM tiered WHERE medium > 0
  SELECT extract(year FROM date_trunc('year', instant)), max(price) FROM tiered GROUP BY date_trunc('year', instant) HAVING sum(small) > 0
  SELECT country, country FROM tiered GROUP BY 1, 2
  SELECT id, sum(price) FROM tiered WHERE id % 100 = 0 GROUP BY 1
  SELECT flag, count(*) FROM tiered WHERE id < 100 GROUP BY 1
  SELECT count(DISTINCT status) FROM tiered
  SELECT id FROM tiered ORDER BY id LIMIT 5
$$);

-- The planner may drop a key that a condition fixes, and no rows still make no group.
BEGIN;
UPDATE pg_class SET reltuples = 1e7 WHERE oid = 'archive'::regclass;
SELECT compare($$
  SELECT small, flag, count(*) FROM tiered WHERE small = 1 GROUP BY 1, 2
  SELECT lower(status), count(*) FROM tiered WHERE lower(status) = 'paid' GROUP BY 1
  SELECT small + 1, medium / 1000, count(*) FROM tiered WHERE small + 1 = medium / 1000 GROUP BY 1, 2
  SELECT 'all'::text, count(*) FROM tiered WHERE small + 0 > 98 GROUP BY 1
  SELECT small, count(*) FROM archive WHERE small = 99 GROUP BY 1
  SELECT DISTINCT small FROM archive WHERE small = 99
  SELECT DISTINCT abs(small), flag FROM archive WHERE abs(small) = 1
$$);
ROLLBACK;

-- A policy on the partitioned table holds in the regions, and runs before a user's own condition.
CREATE ROLE regress_tenant;
GRANT USAGE ON SCHEMA heap, remote TO regress_tenant;
GRANT SELECT ON heap.tiered, remote.tiered TO regress_tenant;
ALTER TABLE heap.tiered ENABLE ROW LEVEL SECURITY;
ALTER TABLE remote.tiered ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON heap.tiered USING (to_hex(small::int) <> '0');
CREATE POLICY own ON remote.tiered USING (to_hex(small::int) <> '0');
SET ROLE regress_tenant;
SELECT compare($$
  SELECT small, count(*) FROM tiered GROUP BY 1
  SELECT count(*) FROM tiered WHERE 10 / small > 2
$$);
-- Nor do the counts of rows tell whether a hidden row meets that condition.
SELECT count(DISTINCT scan->>'Rows Sent')
FROM unnest('{0,99}'::int[]) guess, scans(format('SELECT id FROM tiered WHERE small * 1 = %s', guess), 'ANALYZE') scan;
RESET ROLE;
DROP OWNED BY regress_tenant;
DROP ROLE regress_tenant;

-- So does a barrier view's.
CREATE VIEW heap.visible WITH (security_barrier) AS SELECT * FROM heap.sales WHERE small <> 0;
CREATE VIEW remote.visible WITH (security_barrier) AS SELECT * FROM remote.sales WHERE small <> 0;
SELECT compare('SELECT sum(100 / small) FROM visible WHERE 10 / small > 2 AND medium > 0');
