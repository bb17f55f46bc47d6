-- Regions send partial states. A Finalize Aggregate merges them, or the scan if there may be many.
EXPLAIN (VERBOSE, COSTS OFF)
SELECT flag, count(*), avg(price) FILTER (WHERE small > 0) FROM sales WHERE medium > 0
GROUP BY flag HAVING sum(small) > 0 ORDER BY 2 DESC LIMIT 3;
EXPLAIN (VERBOSE, COSTS OFF)
SELECT status, count(*), avg(price) FILTER (WHERE flag) FROM sales WHERE medium > 0
GROUP BY status HAVING sum(small) > 0 ORDER BY 2 DESC LIMIT 3;
EXPLAIN (COSTS OFF) SELECT DISTINCT country, flag FROM sales;
\pset format unaligned
\pset tuples_only on

-- Every state, for every type that has it.
SELECT compare(format('SELECT flag, count(%1$s), sum(%1$s), avg(%1$s), min(%1$s), max(%1$s) FROM sales GROUP BY 1', name))
FROM unnest('{small,medium,large,single,double,price}'::text[]) name;
SELECT compare(format('SELECT flag, var_pop(%1$s), var_samp(%1$s), stddev_pop(%1$s), stddev(%1$s) FROM sales GROUP BY 1', name))
FROM unnest('{small,medium,large,price,loose}'::text[]) name;
SELECT compare($$
  SELECT sum(loose), avg(loose) FROM sales
  SELECT avg(double), stddev(double)::real, var_pop(single)::real FROM sales
  SELECT variance(double + 1e9)::real FROM sales
  SELECT min(status), max(status), min(country), max(country) FROM sales
  SELECT min(day), max(day), min(local_time), max(instant) FROM sales
  SELECT small, bool_and(flag), bool_or(flag), every(medium > -3000) FROM sales GROUP BY 1
  SELECT count(*) FILTER (WHERE flag), sum(price) FILTER (WHERE status = 'none'), count(token) FROM sales
  SELECT sum(large * 7000000), var_pop(large * 7000000) FROM sales
  SELECT sum(price * 1e30), stddev(price * 1e30) FROM sales
$$);

-- No input.
SELECT compare($$
  SELECT count(*), sum(small), avg(medium), avg(double), sum(price), min(status) FROM sales WHERE small = 99
  SELECT count(*) FROM sales WHERE small = 99 GROUP BY status
  SELECT count(*) FROM sales WHERE id = 5 AND id > 7
  SELECT count(*) FROM sales WHERE current_user = 'nobody at all'
  SELECT count(*) FROM sales WHERE small = 99 GROUP BY small
$$);

-- Keys of every type, and expressions of them.
SELECT compare(format('SELECT %s, count(*) FROM sales GROUP BY 1', name))
FROM unnest('{id,small,large,single,double,price,status,label,country,blob,token,day,local_time,instant}'::text[]) name;
SELECT compare($$
  SELECT count(*) FROM sales GROUP BY loose
  SELECT small, flag, country, sum(price * small) FROM sales GROUP BY 1, 2, 3
  SELECT CASE WHEN price < 10 THEN 'low' WHEN price < 50 THEN 'middle' END, count(*) FROM sales GROUP BY 1
  SELECT coalesce(small, 0) % 2 + 1, upper(status), max(price) - min(price) FROM sales GROUP BY coalesce(small, 0) % 2, status
  SELECT NOT (small = 1), count(*) FROM sales GROUP BY small = 1
  SELECT 'all'::text, count(*) FROM sales GROUP BY 1
  SELECT status FROM sales GROUP BY 1 HAVING avg(price) > 48 ORDER BY status DESC LIMIT 3
  SELECT small, rank() OVER (ORDER BY sum(price)) FROM sales GROUP BY 1
  SELECT DISTINCT country, small + 1, country FROM sales WHERE flag
  SELECT DISTINCT status FROM sales ORDER BY 1 NULLS FIRST LIMIT 4
$$);

-- A rescan sends the new parameters.
SELECT compare($$
  SELECT n, (SELECT sum(medium + n) FROM sales WHERE small = n) FROM generate_series(-2, 2) n
  SELECT count(*) FROM sales WHERE price > (SELECT avg(price) FROM sales)
$$);
