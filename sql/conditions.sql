-- WHERE runs in the regions.
EXPLAIN (COSTS OFF) SELECT id FROM sales WHERE price * small > 100 AND (status LIKE 'p%' OR flag IS NULL);
\pset format unaligned
\pset tuples_only on

SELECT compare('SELECT id FROM sales WHERE ' || trim(condition)) FROM string_to_table($$small = 1
  small <> 1::bigint AND medium <= 2000 AND large >= 300000000000
  single < 0.5 OR double > 0.25::real
  price BETWEEN 10 AND 20.5
  loose = 2.00
  flag AND NOT small = 2
  flag IS NOT TRUE AND (small > 0) IS NOT FALSE
  flag IS UNKNOWN OR (small > 0) IS FALSE
  status IS NULL OR token IS NOT NULL
  status > 'Paid'
  label = 'a'
  country = 'X' OR country >= 'US   '
  country::text = 'X'
  blob < '\x80'
  token > '80000000-0000-0000-0000-000000000000'
  day >= '2024-01-31' AND local_time < '2024-03-10 12:00'
  day < timestamp '2024-01-01 00:00:01' AND instant > date '2024-01-01'
  day > instant OR local_time = instant
  instant < 'infinity' AND day > '-infinity'
  small IN (1, 2, NULL)
  small NOT IN (1, 2)
  small NOT IN (1, NULL)
  NOT (small = ANY ('{}'::int[]))
  (small = ANY (NULL::int[])) IS NULL
  label IN ('a', 'B') AND country IN ('X ', 'DE') AND price IN (-20, 7.40, 34.8)
  status LIKE '%a_d' OR status LIKE '__' OR status LIKE '100\%'
  status NOT LIKE '%e%'
  status LIKE '100!%' ESCAPE '!'
  country LIKE 'X_'
  blob LIKE '\xff25'
  medium / 7 % 3 = -1 AND -small < 0
  price / 3 > 11.1111111111111111 AND price % 7 < 2
  single * single + double / 3 > 1
  CASE small WHEN 1 THEN flag WHEN 2 THEN NOT flag ELSE medium > 0 END
  coalesce(small, medium, large, 0) = 0
  price::int = 7 OR double::int = 0 AND loose::numeric(3,1) = 2
  medium::float8 / 3 = single::float8 * 4000 / 3 OR price::real = 7.4::real OR double::numeric = 0.125
  flag::int + small = 1 AND small::int::boolean$$, E'\n') condition;

-- ORDER BY with LIMIT: each region sends its best rows.
\pset tuples_only off
EXPLAIN (COSTS OFF) SELECT id FROM sales WHERE flag ORDER BY price DESC NULLS LAST, id LIMIT 5;
\pset tuples_only on
SELECT compare($$
  SELECT id, status FROM sales WHERE flag ORDER BY price DESC NULLS LAST, id LIMIT 5
  SELECT id FROM sales ORDER BY status NULLS FIRST, double DESC, -id LIMIT 5 OFFSET 130
  SELECT * FROM sales ORDER BY country, token DESC, instant LIMIT (SELECT 3)
  SELECT id FROM sales ORDER BY small, id LIMIT ALL
  SELECT id FROM sales ORDER BY small, id LIMIT 0
  SELECT small FROM sales ORDER BY small FETCH FIRST 2 ROWS WITH TIES
  SELECT label, id FROM sales ORDER BY label DESC NULLS LAST, id LIMIT 3
$$);
SELECT (scan->>'Rows Sent')::int <= 5 * 4 FROM scans('SELECT id FROM sales ORDER BY price LIMIT 5', 'ANALYZE') scan;

-- Parameters and STABLE functions are evaluated at each execution.
SET plan_cache_mode = force_generic_plan;
PREPARE matching(int, text) AS
SELECT (SELECT count(*) FROM remote.sales WHERE small = $1 AND status LIKE $2 || '%'),
       (SELECT count(*) FROM heap.sales WHERE small = $1 AND status LIKE $2 || '%');
EXECUTE matching(1, 'p');
EXECUTE matching(2, '');
EXECUTE matching(NULL, 'p');
RESET plan_cache_mode;
