-- Regions group by the inputs of what they cannot run, and PostgreSQL runs it once for each group.
CREATE FUNCTION public.tier(numeric) RETURNS text IMMUTABLE LANGUAGE plpgsql
AS $$BEGIN RETURN CASE WHEN $1 < 0 THEN 'refund' WHEN $1 < 50 THEN 'low' ELSE 'high' END; END$$;
CREATE FUNCTION public.counted(int) RETURNS int VOLATILE LANGUAGE plpgsql AS 'BEGIN RETURN $1; END';
CREATE AGGREGATE public.sum_from_ten(int8) (SFUNC = int8pl, STYPE = int8, INITCOND = '10', COMBINEFUNC = int8pl);
CREATE AGGREGATE public.median(text) (SFUNC = array_append, STYPE = text[]);
EXPLAIN (COSTS OFF) SELECT to_char(day, 'Dy'), sum(price) FROM sales WHERE status ~ 'a' GROUP BY 1;
\pset format unaligned
\pset tuples_only on

SELECT compare($$
  SELECT to_char(day, 'YYYY-MM'), count(*), avg(price), max(small) FILTER (WHERE flag) FROM sales GROUP BY 1
  SELECT to_char(date_trunc('month', instant), 'Mon YY'), sum(large) FROM sales GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 4
  SELECT to_char(date_trunc('month', instant), 'YYYY-MM') FROM sales GROUP BY date_trunc('month', instant)
  SELECT tier(price * small) || '!', stddev(medium), avg(double) FROM sales GROUP BY tier(price * small) HAVING count(*) > 5
  SELECT flag, count(*), sum(single) FROM sales WHERE status ~ '^[pP]' AND small > 0 GROUP BY 1
  SELECT count(*), sum(price), min(day) FROM sales WHERE status ~ 'nothing'
  SELECT country, min(label), max(label), count(*) FROM sales GROUP BY 1
  SELECT count(*) FROM sales WHERE label < 'b'
  SELECT DISTINCT initcap(status), label FROM sales ORDER BY 2, 1
  SELECT current_user::text, count(*) FROM sales GROUP BY 1
  SELECT small + generate_series(1, 2), count(*) FROM sales GROUP BY 1
  SELECT sum(count(*)) OVER (ORDER BY tier(price)) FROM sales GROUP BY tier(price)
$$);

-- An input keeps its scale and its sign, and an aggregate of it counts every row.
SELECT compare($$
  SELECT scale(loose), count(*) FROM sales GROUP BY 1
  SELECT format('%s', double * (small - 1) * 0), count(*) FROM sales GROUP BY 1
  SELECT flag, sum(scale(loose)), avg(ascii(status)), count(*) FILTER (WHERE status ~ 'a'), sum(price) FROM sales GROUP BY 1
$$);

-- An error is raised only by a row that passes the local condition, or takes the branch.
SELECT compare($$
  SELECT sum(100 / small) FROM sales WHERE to_hex(small::int) <> '0'
  SELECT sum(100 / small) FROM sales WHERE to_hex(small::int) <> '1'
  SELECT CASE WHEN to_hex(small::int) <> '0' THEN medium / small END, count(*) FROM sales GROUP BY 1
$$);

-- A subquery's test stays local, and a subquery that no row reaches is not run.
SELECT compare($$
  SELECT count(*) FILTER (WHERE small IN (SELECT generate_series(1, 2))) FROM sales
  SELECT small + 1 < ANY (SELECT generate_series(1, 2)), count(*) FROM sales GROUP BY 1
  SELECT sum(CASE WHEN small > 99 THEN (SELECT 1 / count(*) FROM pg_am WHERE false) ELSE 1 END) FROM sales
  SELECT count(*) FROM sales WHERE id > -999 OR small = (SELECT generate_series(1, 2))
  SELECT id FROM sales ORDER BY coalesce(id, (SELECT generate_series(1, 2))) LIMIT 1
$$);

-- DISTINCT aggregates, subtotals and percentiles.
SELECT compare($$
  SELECT count(DISTINCT status) FROM sales
  SELECT flag, count(DISTINCT small), sum(DISTINCT price), count(*), avg(price), min(day) FROM sales GROUP BY 1
  SELECT count(DISTINCT small % 2) FILTER (WHERE flag), string_agg(DISTINCT status, ',') FROM sales
  SELECT count(DISTINCT status), count(*), sum(price), avg(small) FROM sales WHERE small = 99
  SELECT flag, country, grouping(flag, country), count(*), avg(price), count(DISTINCT small) FROM sales GROUP BY ROLLUP (1, 2)
  SELECT date_trunc('year', instant) + interval '1 day', small > 0, var_pop(medium) FROM sales GROUP BY CUBE (date_trunc('year', instant), small > 0) ORDER BY 1, 2, 3
  SELECT label, count(*) FROM sales WHERE id > 9999 GROUP BY GROUPING SETS (label, ())
  SELECT flag, percentile_cont(0.5) WITHIN GROUP (ORDER BY price), percentile_disc(ARRAY[0.1, 0.9]) WITHIN GROUP (ORDER BY status), count(*) FROM sales GROUP BY 1
  SELECT country, mode() WITHIN GROUP (ORDER BY small), median(price), sum(medium) FROM sales GROUP BY 1
$$);
SELECT bool_and(median IS NOT DISTINCT FROM percentile_cont)
FROM (SELECT median(price), percentile_cont(0.5) WITHIN GROUP (ORDER BY price) FROM heap.sales GROUP BY id / 4) medians;
SELECT median(id * interval '1 hour') FROM heap.sales WHERE id IN (1, 2, 4, 10);

-- These see the rows themselves.
SELECT compare($$
  SELECT counted(small), count(*) FROM sales GROUP BY 1
  SELECT sum_from_ten(large) FROM sales
  SELECT cardinality(median(status)) FROM sales
  SELECT cardinality(array_agg(small)), count(*) FROM sales
  SELECT count(DISTINCT s) FROM sales s
$$);
SELECT hbase_fdw_merge('avg(numeric)'::regprocedure::oid, true, '\x00'::bytea);
