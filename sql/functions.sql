-- Functions and operators in the regions, row by row on edge values.
\pset format unaligned
\pset tuples_only on

-- Checks each line's expression on a table: that regions run it, that they give the heap's value for
-- every row, and that each row for which the heap raises an error raises the same one.
CREATE FUNCTION pg_temp.probe(name text, expressions text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  expression text;
  query text;
  failing int[];
  verdict text;
  refusal text;
BEGIN
  FOR expression IN SELECT trim(line) FROM string_to_table(expressions, E'\n') line WHERE trim(line) <> '' LOOP
    query := format('SELECT id, %s FROM %s WHERE id ', expression, name) || '#rows# GROUP BY 1, 2';
    failing := '{}';
    IF (outcome(replace(query, '#rows#', '> 0'), 'heap')).error IS NOT NULL THEN
      EXECUTE format($q$SELECT array_agg(id) FROM heap.%s
                        WHERE (outcome(replace($1, '#rows#', '= ' || id), 'heap')).error IS NOT NULL$q$, name)
      INTO failing USING query;
    END IF;
    SELECT trim(line) INTO verdict FROM compare(replace(query, '#rows#', format('<> ALL (%L)', failing))) line OFFSET 1;
    SELECT scan->>'Kept Local' INTO refusal
    FROM scans(format('SELECT id FROM %s WHERE (%s) IS NULL', name, expression), 'COSTS OFF') scan;
    IF refusal IS NOT NULL THEN
      verdict := regexp_replace(verdict, '^[^:]*', 'Local');
    END IF;
    RETURN NEXT concat_ws('; ', expression || '  ->  ' || verdict,
      nullif(cardinality(failing), 0) || ' errors',
      (SELECT 'WRONG for ' || string_agg(id::text, ' ') FROM unnest(failing) id, replace(query, '#rows#', '= ' || id) one
       WHERE outcome(one, 'remote') IS DISTINCT FROM outcome(one, 'heap')),
      refusal);
  END LOOP;
END $$;

-- Numbers.
CREATE TABLE heap.numbers AS
WITH edges(n, f, i) AS (VALUES
  (0.00, '-0'::float8, 0), (1, 0.5, 1), (-2.5, -2.5, -1), (2.50, 1.5, 2), (0.0007, -0.3, -2), (-149.995, 1e15 + 0.5, 7),
  (9999.9999, 1e300, 25), (3, 'NaN', 3), (1712345678.123456, 'Infinity', 2147483647),
  (-9223372036854775808, -1e-300, -2147483648), (8999999999999999.99, 10, 10),
  (123456789012345678901234567890.55, 3.25, -20), (NULL, NULL, NULL))
SELECT row_number() OVER ()::int AS id, a.n, b.n AS m, a.f, b.f AS g, a.i, b.i AS j FROM edges a, edges b;
CALL mirror('numbers', $$family 'd', encoding 'binary'$$);
SELECT pg_temp.probe('numbers', $$
  round(n)
  round(n, j % 30)
  trunc(n)
  trunc(n, j % 30)
  round(n, 300)
  floor(n) || ' ' || ceil(n) || ' ' || ceiling(-n)
  abs(n) * sign(m)
  round(f)
  trunc(f)
  floor(f)
  ceil(f)
  abs(f)
  sign(f)
  abs(i)
  abs((i % 100)::smallint) + abs(i::bigint) + abs((i % 100)::real)
  mod(i, j)
  mod(n, m)
  div(n, m)
  n / m
  floor(n / m)
  floor((n * 3 - 1e-17) / 3)
  floor((i::bigint * 4000000000 - 1) / 4000000000::numeric)
  width_bucket(n, m, 100, 7)
  width_bucket(n, -2.5, 3, j)
  width_bucket(f, g, 2, 5)
  width_bucket(f, -2.5, 10, j)
  width_bucket((id % 49)::float8, 0, 49, 49)
  width_bucket(id * 3 - 1e-17, 0, 510, 170)
  greatest(n, m, 2.5)
  least(f, g)
  greatest(i, j::bigint, NULL)
  least(i, 100 / j)
  nullif(n, m)
  nullif(i, 2::bigint)
  n::text || i::varchar || (i > j)::text
  (n::text)::numeric(30, 1)
  (n::text)::float8 + (i::text)::bigint
  (i::text)::smallint
  n IS DISTINCT FROM m
  f IS NOT DISTINCT FROM g
  2 IS NOT DISTINCT FROM i
  (i, n) < (j, 2.5)
  (i, f, n) >= (2, g, m)
  (i, 10 / j) > (2, 1)
  i > ANY ('{3, 7}')
  i <= ALL ('{3, 7, NULL}')
  n = ALL ('{2.5, 2.500}')
  f <> ANY ('{NaN}')
  i < ANY (NULL::int[])
  10 / i < ALL ('{}')
  i > ANY ('{}')
  i >= ALL (ARRAY[j, 2])
  i > ANY (string_to_array(repeat('1,2,3,', 1700) || '4', ',')::int[])
  i = ANY (ARRAY[1, 10 / j])
$$);

-- Text.
CREATE COLLATION pg_temp.caseless (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
CREATE TABLE heap.texts AS
WITH edges(t, n) AS (VALUES
  ('', 0), (' ', 1), ('a', -1), ('aa', 2), ('  Ab,aaa,,I_z@[`{ ', -2), (',', 3), ('Größe, öl', -3), ('ö加', 100),
  ('%A_', 2147483647), ('a\', -2147483648), ('-12', 5), (NULL, NULL))
SELECT row_number() OVER ()::int AS id, a.t COLLATE "en-x-icu" AS a, b.t COLLATE "en-x-icu" AS b, b.n,
       a.t::char(4) COLLATE "C" AS c, md5(b.t)::uuid AS token
FROM edges a, edges b;
CALL mirror('texts', $$family 'd', encoding 'binary'$$);
SELECT pg_temp.probe('texts', $$
  lower(a) || upper(a)
  lower(c)
  lower(a COLLATE "tr-x-icu")
  a ILIKE '%i\_Z%'
  a NOT ILIKE '%Ö%'
  a ILIKE b
  c ILIKE 'A_  '
  a ILIKE '%i%' COLLATE "tr-x-icu"
  a LIKE b
  a LIKE ANY ('{a%, %öl, NULL}')
  a NOT LIKE ALL ('{a%, %öl}')
  a NOT ILIKE ANY ('{%A%, %B%}')
  c LIKE ALL ('{}')
  c > ANY ('{a, b}')
  length(a) + 100 * char_length(c) + 10000 * character_length(b)
  octet_length(a) + 100 * octet_length(c)
  substr(a, n)
  substr(a, n, 3)
  substring(a FROM 2 FOR n)
  substring(a, -1, n % 200 + 3)
  left(a, n)
  right(a, n)
  strpos(a, b)
  position('l' IN a)
  strpos(a COLLATE pg_temp.caseless, '')
  starts_with(a, b)
  split_part(a, b, 2)
  split_part(a, b, -2)
  split_part(a, b, -1)
  split_part(a, ',', n)
  trim(a) || '|' || ltrim(a) || '|' || rtrim(a)
  btrim(a, b)
  ltrim(a, b)
  trim(TRAILING 'lö ,' FROM a)
  replace(a, b, '<ü>')
  replace(a, 'a', b)
  a || n || token || (c COLLATE "C")
  a::varchar(3)
  a::char(3)
  c::char(2)
  c::varchar
  a::bpchar = c COLLATE "C"
  n::char(3)
  a::int
  greatest(a, b COLLATE "C")
  greatest(a, b)
  nullif(a, b)
  a IS DISTINCT FROM b
  (c, n) > ('a', 1)
  (a, n) > ('a', 1)
$$);

EXPLAIN (COSTS OFF) SELECT id FROM texts WHERE a = c::text;

-- Dates, times and intervals.
CREATE TABLE heap.times AS
SELECT row_number() OVER ()::int AS id, instant, instant AT TIME ZONE 'UTC' AS clock, (instant AT TIME ZONE 'UTC')::date AS day,
       step AS n, (ARRAY[0.5, -1.37, 1 / 3.0, 29.999999, 1e-7, 0, 400])[step + 4]::float8 AS f
FROM unnest('{2024-03-10 07:00+00, 2024-11-03 05:30+00, 2018-11-04 03:00+00, 2011-12-30 10:00+00, 2024-01-31 02:30+00,
              2021-01-03 23:00+00, 2024-03-09 07:30+00, 2000-12-31 23:59+00, 1883-11-18 17:00+00,
              0001-12-31 23:00+00 BC, 0101-01-01 00:00+00 BC, 290000-01-01 00:00+00}'::timestamptz[]) around,
     generate_series(-3, 3) step, LATERAL (SELECT around + step * interval '41 min 7.013 s') times(instant);
INSERT INTO heap.times (id) VALUES (100);
CALL mirror('times', $$family 'd', encoding 'binary'$$);
SET TimeZone = 'America/New_York';
SELECT pg_temp.probe('times', $$
  date(instant)
  day + n - 1
  n + day
  day + 2140000000
  day - date '2024-01-01'
  day + interval '1 mon 1 h'
  clock - interval '1 year 1 mon -3 days 0.000001 s'
  interval '10000 years' + clock
  instant - day
  clock - timestamp '2024-03-10 06:30'
  interval '1 mon 1 day 1 s' * f
  n * interval '-7 mon 11 days'
  interval '5 mon -4 days 03:02:01' / f
  -(f * interval '1 day') + interval '1 mon' - n * interval '1 h'
  interval '100000000 years' * n
  n * interval '1 mon' < interval '720 h'
  n * interval '1 day' IN (interval '24 h', interval '-1 mon 28 days')
  greatest(n * interval '1 day', interval '25 h')
  date_bin('15 min', instant, '2001-01-01 00:07+00')
  date_bin('7 days 1 s', clock, '2030-01-01')
  date_bin(n * interval '1 h', clock, '2001-01-01')
  date_bin('1 mon', clock, '2001-01-01')
  to_timestamp(1.7e9 + f)
  to_timestamp(f * 1e11)
  floor(extract(epoch FROM instant) / 60) * 60
  extract(julian FROM day)
  extract(year FROM CASE WHEN n = 0 THEN 'infinity' ELSE clock END)
  CASE WHEN n = 0 THEN '-infinity' ELSE day END + 1 + interval '1 day'
  day < ALL ('{2024-03-10 01:00, 2025-01-01}'::timestamptz[])
  instant >= ANY ('{2024-03-10}'::date[])
  (day, n) <= (timestamp '2024-03-10', 0)
  instant AT TIME ZONE 'Nowhere/Land'
  instant AT TIME ZONE current_setting('no.such_setting', true)
  instant AT TIME ZONE interval '1 day'
  instant AT TIME ZONE 'Asia/Tokyo' AT TIME ZONE 'Europe/Paris' + interval '1 day'
  instant AT TIME ZONE ('UTC' || n)
$$);

-- Shows the most rows handed back for any of the expressions, and any line that is amiss.
CREATE FUNCTION pg_temp.summary(expressions text, OUT handed_back int, OUT amiss text[]) LANGUAGE sql AS $$
  SELECT max(substring(line FROM 'handed back (\d+)')::int),
         array_agg(line) FILTER (WHERE line !~ '->  Aggregate(, handed back \d+)?: \d+ rows(; \d+ errors)?$')
  FROM pg_temp.probe('times', expressions) line
$$;
SELECT function, input, (pg_temp.summary(string_agg(format('pg_catalog.%I(%L, %s)', function, field, input), E'\n')))::text
FROM unnest('{extract, date_part}'::text[]) function,
     unnest('{instant, clock + n * interval ''1 us'', day, interval ''1234 years 5 mon -6 days 07:08:09.1'' * f}'::text[]) input,
     unnest('{microseconds, milliseconds, second, minute, hour, day, dow, isodow, doy, week, month, quarter, year, isoyear,
              decade, century, millennium, EPOCH, timezone, timezone_hour, timezone_minute}'::text[]) field
WHERE NOT (field = 'week' AND input LIKE 'interval%')  -- an error only before PostgreSQL 18
GROUP BY 1, 2 ORDER BY 1, 2;

SELECT zone, pg_temp.summary(format($$
  instant AT TIME ZONE %1$s
  clock AT TIME ZONE %1$s
$$, zone) || CASE WHEN zone LIKE '''%' THEN format('date_trunc(''day'', instant, %s)', zone) ELSE '' END)
FROM unnest(ARRAY['''UTC''', '''america/sao_paulo''', '''Pacific/Apia''', '''PDT''', '''MSK''', '''UTC+3''', '''+05:30''',
                  '''EST5EDT,M3.2.0,M11.1.0''', 'interval ''-08:30:00.5''']) zone;

SELECT set_config('TimeZone', zone, false), pg_temp.summary($$
  instant + interval '1 day'
  instant - interval '1 mon 1 day 1 h'
  instant + n * interval '1 mon'
  date_trunc('hour', instant) + interval '15 min' * floor(extract(minute FROM instant) / 15)
  extract(dow FROM instant) + 10 * extract(hour FROM instant) + 1000 * extract(timezone_minute FROM instant)
$$)
FROM unnest('{UTC, America/New_York, America/St_Johns, America/Sao_Paulo, Asia/Kathmandu, Pacific/Apia}'::text[]) zone;
RESET TimeZone;

-- A zone may change between executions.
SET plan_cache_mode = force_generic_plan;
PREPARE mornings(text) AS
SELECT (SELECT count(*) FROM remote.times WHERE extract(hour FROM instant AT TIME ZONE $1) < 6),
       (SELECT count(*) FROM heap.times WHERE extract(hour FROM instant AT TIME ZONE $1) < 6);
EXECUTE mornings('UTC');
EXECUTE mornings('Asia/Tokyo');
EXECUTE mornings('Mars');
RESET plan_cache_mode;

-- The rewritten comparisons narrow the keys that are read.
CREATE TABLE heap.pairs AS SELECT ('k' || a) COLLATE "C" AS a, b FROM generate_series(10, 29) a, generate_series(1, 10) b;
CALL mirror('pairs', $$family 'd', encoding 'binary', row_key '{a}/{b}'$$);
SELECT compare($$
  SELECT count(*) FROM pairs WHERE a IS NOT DISTINCT FROM 'k12'
  SELECT count(*) FROM pairs WHERE (a, b) > ('k28', 7)
  SELECT count(*) FROM pairs WHERE a LIKE ANY ('{k10%, k29%}')
  SELECT count(*) FROM pairs WHERE a > ALL ('{k11, k27}')
  SELECT count(*) FROM pairs WHERE a LIKE 'k1' || b
$$);

-- Aggregates. Regressions are rounded, since their sums depend on the order of the rows.
SELECT compare($$
  SELECT flag, bit_and(small), bit_or(medium), bit_xor(large), bit_xor(id) FILTER (WHERE id > 900) FROM sales GROUP BY 1
  SELECT flag, regr_count(double, medium), round(corr(double, id)::numeric, 9), round(covar_samp(single, price)::numeric, 9) FROM sales GROUP BY 1
  SELECT round(regr_slope(price, small)::numeric, 9), round(regr_avgx(price, small)::numeric, 9), round(regr_syy(double, id)::numeric, 6) FROM sales
  SELECT corr(id, small), regr_count(id, small) FROM sales WHERE small IS NULL
  SELECT regr_count(i, 10 / j) FROM numbers WHERE i IS NULL
  SELECT g, covar_pop(f, i) = 'NaN', regr_count(f, i) FROM numbers WHERE f < 1e300 OR f > 1e300 GROUP BY 1
  SELECT flag, sum(instant - local_time), avg(instant - day), min(instant - day), max(small * interval '1 mon 1 s') FROM sales GROUP BY 1
  SELECT n, sum(instant - clock), avg(instant + interval '1 mon' - instant), avg(f * interval '1 year 1 day') FROM times GROUP BY 1
  SELECT sum(abs(id) * interval '100000 years') FROM sales
  SELECT small * interval '1 mon' + medium * interval '0.03 day', count(*) FROM sales WHERE medium = 0 GROUP BY 1
  SELECT id FROM sales ORDER BY instant - local_time DESC NULLS LAST, id LIMIT 3
$$);
