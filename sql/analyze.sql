-- A table within the sample's size gets the statistics of its heap copy.
CREATE FOREIGN TABLE sampled (id int, small smallint, status text COLLATE "C", price numeric(12,2))
SERVER hbase OPTIONS (table_name 'regress_sales', family 'd', encoding 'binary');
CREATE FUNCTION estimated_rows(query text) RETURNS int LANGUAGE sql
RETURN (SELECT (scan->>'Plan Rows')::int FROM scans(query, 'COSTS') scan);
SELECT estimated_rows('SELECT * FROM sampled') AS whole, estimated_rows('SELECT * FROM sampled WHERE id IN (1, 2)') AS keys;
ANALYZE sampled, heap.sales;
SELECT attname, null_frac, n_distinct FROM pg_stats WHERE tablename = 'sampled'
INTERSECT SELECT attname, null_frac, n_distinct FROM pg_stats WHERE schemaname = 'heap' AND tablename = 'sales'
ORDER BY 1;
SELECT estimated_rows('SELECT * FROM sampled') AS whole, estimated_rows('SELECT * FROM sampled WHERE small = 1') AS some;

-- A smaller sample still counts every row and reaches every region, with or without the coprocessor.
ALTER FOREIGN TABLE sampled OPTIONS (ADD sample_rows '300');
ALTER FOREIGN TABLE sampled ALTER id SET STATISTICS 1000;
CREATE VIEW sample_of_ids AS
SELECT reltuples, cardinality(ids) BETWEEN 150 AND 300 AS is_sampled, ids[1] < -100 AND ids[cardinality(ids)] > 600 AS is_spread
FROM pg_class, (SELECT histogram_bounds::text::int[] AS ids FROM pg_stats WHERE tablename = 'sampled' AND attname = 'id') stats
WHERE oid = 'sampled'::regclass;
ANALYZE sampled;
TABLE sample_of_ids;
SET hbase_fdw.pushdown = off;
ANALYZE sampled;
TABLE sample_of_ids;
