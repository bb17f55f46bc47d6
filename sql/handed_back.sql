-- What a region cannot answer exactly, PostgreSQL does, with its own errors and only where a heap table would.
\pset format unaligned
\pset tuples_only on
SELECT compare($$
  SELECT sum(medium * 1000000) FROM sales
  SELECT sum(medium * 1000000) FROM sales WHERE medium BETWEEN -2000 AND 2000
  SELECT sum(medium * 1000000) FILTER (WHERE medium BETWEEN -2000 AND 2000) FROM sales
  SELECT count(*) FROM sales WHERE 10 / small > 1
  SELECT count(*) FROM sales WHERE small <> 0 AND 10 / small > 1
  SELECT count(*) FROM sales WHERE CASE WHEN small = 0 THEN false ELSE 10 / small > 1 END
  SELECT large * large, count(*) FROM sales GROUP BY 1
  SELECT max(price / small) FROM sales
  SELECT max(price::numeric(3,1)) FROM sales
  SELECT max(large::int) FROM sales
  SELECT max(double * 1e308 * 10) FROM sales
  SELECT avg(double * 1e200) FROM sales
  SELECT id FROM sales ORDER BY 100 / small LIMIT 1
  SELECT count(*) FROM sales WHERE status LIKE 'p\'
$$);

-- A constant that fails matters only to the rows that reach it.
CREATE FUNCTION public.zero() RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RETURN 0; END';
SELECT compare($$
  SELECT sum(CASE WHEN small > 99 THEN 1 / zero() ELSE small END) FROM sales
  SELECT sum(CASE WHEN small > 3 THEN 1 / zero() ELSE small END) FROM sales
  SELECT count(*) FROM sales WHERE price < 'NaN'
$$);

-- Values at the edges meet the others' states in one Finalize.
CREATE TABLE heap.extremes (id int, whole bigint, exact numeric, inexact float8, day date, instant timestamptz);
INSERT INTO heap.extremes VALUES
  (1, 9223372036854775807, 'NaN', 'NaN', 'infinity', 'infinity'),
  (2, 9223372036854775807, 'Infinity', 'Infinity', '-infinity', '-infinity'),
  (3, -9223372036854775808, '-Infinity', '-Infinity', '0044-03-15 BC', '0044-03-15 12:00+00 BC'),
  (4, 1, 1e400, 1e308, '12024-01-01', '294276-12-31 23:59:59.999999+00'),
  (5, 2, 1e-400, '-0', '2024-01-01', '2024-01-01 00:00:00.000001+00'),
  (6, 3, 1.50, 0, '2024-01-02', '1969-12-31 23:59:59.5+00'),
  (7, NULL, NULL, NULL, NULL, NULL);
CALL mirror('extremes', $$family 'd'$$, '{4}');
SELECT compare($$
  SELECT * FROM extremes
  SELECT sum(whole), avg(whole), stddev(whole) FROM extremes
  SELECT sum(exact), avg(exact), min(exact), max(exact), stddev(exact) FROM extremes
  SELECT sum(exact), avg(exact), min(exact), max(exact), stddev(exact) FROM extremes WHERE id > 3
  SELECT sum(inexact), min(inexact), max(inexact) FROM extremes
  SELECT count(*) FROM extremes GROUP BY inexact
  SELECT id FROM extremes WHERE inexact > 1e300
  SELECT id FROM extremes ORDER BY exact DESC LIMIT 3
  SELECT min(day), max(day), min(instant), max(instant) FROM extremes
  SELECT date_trunc('year', instant), count(*) FROM extremes GROUP BY 1
  SELECT max(whole + 1) FROM extremes
  SELECT max(-whole) FROM extremes
$$);
