-- Rows are grouped below joins, so that only groups travel.
CREATE TABLE public.sizes (small int, name text, weight numeric);
INSERT INTO sizes VALUES (-2, 'tiny', 0.5), (1, 'one', 1), (1, 'uno', 2), (2, 'two', NULL), (9, 'none', 3), (NULL, 'null', 4);
CREATE TABLE public.countries (country char(2) COLLATE "C" PRIMARY KEY, continent text);
INSERT INTO countries VALUES ('US', 'America'), ('DE', 'Europe'), ('FR', 'Europe');
CREATE TABLE public.wanted AS SELECT id * 7 AS id FROM generate_series(-5, 40) id UNION ALL VALUES (7), (NULL);
ANALYZE sizes, countries, wanted;
EXPLAIN (COSTS OFF) SELECT continent, sum(price) FROM sales JOIN countries USING (country) GROUP BY 1;
\pset format unaligned
\pset tuples_only on

SELECT compare($$
  SELECT name, count(*), sum(price), avg(medium), min(day) FROM sales JOIN sizes USING (small) GROUP BY 1
  SELECT name, date_trunc('year', instant), count(*), sum(price) FROM sales LEFT JOIN sizes USING (small) GROUP BY 1, 2 ORDER BY 4, 3, 2, 1
  SELECT name, count(*), count(id), sum(coalesce(price, 1)), max(medium) FROM sizes LEFT JOIN sales USING (small) GROUP BY 1
  SELECT coalesce(status, 'none'), count(*) FILTER (WHERE flag IS NULL) FROM sizes FULL JOIN sales USING (small) GROUP BY 1
  SELECT name, continent, count(DISTINCT status), sum(price) FROM sales JOIN sizes USING (small) JOIN countries USING (country) GROUP BY ROLLUP (1, 2)
  SELECT flag, sum(price * weight), sum(weight), max(name), count(*) FROM sales JOIN sizes ON sales.small < sizes.small GROUP BY 1
  SELECT status, sum(price) FROM sales WHERE small IN (SELECT small FROM sizes) GROUP BY 1
  SELECT count(*) FROM sales s WHERE NOT EXISTS (SELECT FROM sizes WHERE small = s.small)
  SELECT name FROM sizes z WHERE EXISTS (SELECT FROM sales WHERE small = z.small AND flag)
  SELECT count(*) FROM sizes z WHERE NOT EXISTS (SELECT FROM sales WHERE small = z.small AND status ~ 'a')
  SELECT DISTINCT continent, flag FROM sales JOIN countries USING (country)
  SELECT flag, sum(price) FROM sales JOIN (SELECT small FROM sales GROUP BY 1 ORDER BY sum(price), 1 LIMIT 2) top USING (small) GROUP BY 1
  SELECT name, sum(doubled) FROM sizes LEFT JOIN (SELECT small, coalesce(price, 0) * 2 AS doubled FROM sales) s USING (small) GROUP BY 1
  SELECT small, sum(medium) FROM sales JOIN countries USING (country) WHERE small = medium / 1000 GROUP BY 1
  SELECT a.flag, sum(b.price) FROM sales a JOIN sales b ON a.small = b.small AND a.token = b.token GROUP BY 1
  SELECT n, (SELECT sum(price * n) FROM sales JOIN sizes USING (small) WHERE weight > n) FROM generate_series(0, 2) n
$$);

-- A key can be made NULL by an outer join, and again by a grouping set.
SELECT compare($$
  SELECT coalesce(medium, 1) / 2000, count(DISTINCT abs(medium)), sum(price) FROM sizes LEFT JOIN sales USING (small) GROUP BY ROLLUP (1) ORDER BY 1, 2, 3
  SELECT name, coalesce(medium, 1) > 0, count(*) FROM sizes FULL JOIN sales USING (small) GROUP BY CUBE (1, 2) HAVING (coalesce(medium, 1) > 0) IS NOT FALSE
  SELECT continent, abs(medium), sum(price), rank() OVER (ORDER BY abs(medium)) FROM countries LEFT JOIN (sizes LEFT JOIN sales USING (small)) USING (country) GROUP BY 1, ROLLUP (2)
  SELECT continent, medium + 1, string_agg(DISTINCT upper(status), ',' ORDER BY upper(status)) FROM sizes LEFT JOIN sales USING (small) LEFT JOIN countries USING (country) GROUP BY 1, 2
$$);

-- Windows over such groups: several, and one that a condition ends early.
SELECT compare($$
  SELECT name, sum(sum(price)) OVER (ORDER BY name), rank() OVER (ORDER BY count(*)), max(count(*)) OVER (PARTITION BY length(name)) FROM sales JOIN sizes USING (small) GROUP BY 1
  SELECT to_hex(medium), sum(count(*)) OVER (), sum(count(*)) OVER (ORDER BY to_hex(medium)) FROM sales GROUP BY 1
  SELECT abs(medium), sum(abs(medium)) OVER (), max(abs(medium)) OVER (ORDER BY abs(medium)) FROM sales JOIN sizes USING (small) GROUP BY 1
  SELECT * FROM (SELECT name, count(sum(price)) OVER (ORDER BY name) c FROM sales JOIN sizes USING (small) GROUP BY 1) x WHERE c <= 2
  SELECT * FROM (SELECT abs(medium) m, count(abs(medium)) OVER (ORDER BY abs(medium)) c FROM sales JOIN sizes USING (small) GROUP BY 1) x WHERE c <= 2
$$);

-- A row that the join drops raises no error.
SELECT compare($$
  SELECT name, sum(100 / sales.small) FROM sales JOIN sizes USING (small) GROUP BY 1
  SELECT medium / sales.small, count(*) FROM sales JOIN sizes USING (small) GROUP BY 1
  SELECT name, sum(100 / sales.small) FROM sales LEFT JOIN sizes USING (small) GROUP BY 1
$$);

-- A join on the key looks rows up, and a list of keys goes in batches.
CREATE TABLE heap.large AS SELECT id / 10 AS account, id % 10 AS entry, id AS value FROM generate_series(0, 3999) id;
CALL mirror('large', $$family 'd', encoding 'binary', row_key '{account}{entry}'$$, ARRAY[int4send(200)]);
-- A small table is cheaper to read whole, so this one is planned as a large one.
ALTER FOREIGN TABLE large ALTER account SET (n_distinct = -0.1);
ANALYZE large, heap.large;
UPDATE pg_class SET reltuples = 1e6 WHERE oid = 'large'::regclass;
EXPLAIN (COSTS OFF) SELECT name, value FROM sizes LEFT JOIN large ON account = small AND entry = 3 WHERE name = 'two';
EXPLAIN (COSTS OFF) SELECT value FROM large WHERE account IN (SELECT id FROM wanted);
SELECT compare($$
  SELECT name, value FROM sizes JOIN large ON account = small AND entry = 3 WHERE name = 'two'
  SELECT name, value FROM sizes LEFT JOIN large ON account = small + 1 AND value % 2 = weight WHERE name = 'one'
  SELECT name, sum(value) FROM sizes JOIN large ON account BETWEEN small AND small + 2 WHERE name = 'two' GROUP BY 1
  SELECT value FROM large WHERE account IN (SELECT id FROM wanted)
  SELECT value FROM large WHERE entry = 1 AND account IN (SELECT DISTINCT id::bigint FROM wanted) AND to_hex(value) ~ '7'
  SELECT entry, count(*) FROM large WHERE account IN (SELECT id + 1 FROM wanted) GROUP BY 1
  SELECT value FROM large WHERE account IN (SELECT id FROM wanted WHERE id > 9999)
  SELECT n, ARRAY(SELECT value FROM large WHERE entry = 0 AND account IN (SELECT id FROM wanted WHERE id % 50 = n) ORDER BY 1) FROM generate_series(0, 3) n
$$);

CREATE TABLE public.found (value int);
SELECT scan->>'Key Ranges' FROM scans('INSERT INTO found SELECT value FROM large WHERE account IN (SELECT id FROM wanted)', 'COSTS') scan;

-- The right to run an aggregate is needed below a join too.
BEGIN;
CREATE ROLE regress_joiner IN ROLE pg_read_all_data;
REVOKE EXECUTE ON FUNCTION sum(numeric) FROM PUBLIC;
SET ROLE regress_joiner;
SELECT sum(price) FROM sales JOIN sizes USING (small);
ROLLBACK;

-- More keys than one batch holds, from a subquery, a parameter and a literal list.
CREATE FUNCTION public.many() RETURNS SETOF int ROWS 10 STABLE LANGUAGE plpgsql
AS 'BEGIN RETURN QUERY SELECT generate_series(-20000, 20000, 2) UNION ALL VALUES (4), (6); END';
SELECT scan->>'HBase Operation', scan->>'Rows Read', outcome(query, 'remote') = outcome(query, 'heap')
FROM unnest(ARRAY['IN (SELECT * FROM many())', '= ANY (ARRAY(SELECT generate_series(1, 100000)))',
                  (SELECT format('IN (%s)', string_agg(n::text, ',')) FROM generate_series(-50000, 149999, 2) n)]) keys,
     concat('SELECT value FROM large WHERE entry = 5 AND account ', keys) query, scans(query, 'ANALYZE') scan;
