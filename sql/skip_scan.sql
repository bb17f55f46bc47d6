-- Regions seek past the rows that a query has no use for.
CREATE TABLE heap.pulses AS
SELECT sensor, timestamptz '1970-01-01 00:00+00' + step * interval '1 hour' AS at, serial::smallint,
       nullif(abs(sensor * 7 + step + serial) % 50, 49) AS value
FROM generate_series(-4, 5) sensor, generate_series(-300, 699) step, generate_series(1, 2) serial
WHERE (step >= 0 OR sensor <> 2) AND (step < 0 OR sensor <> 3);
CALL mirror('pulses', $$family 'd', encoding 'binary', row_key '{sensor}{at}{serial}'$$, ARRAY[int4send(2), int4send(-3)]);
CREATE TABLE heap.hits AS
SELECT host COLLATE "C", page COLLATE "C", date '2024-01-01' + step AS day, step % 7 AS value
FROM unnest('{"",a,a1,b}'::text[]) host, unnest('{"",p,p1,p~,q,é}'::text[]) page, generate_series(0, 399) step;
CALL mirror('hits', $$family 'd', row_key '{host}|{page}|{day}'$$);

-- Compares each query, and says whether both sources read under a twentieth of the table.
CREATE FUNCTION compare_reading(name text, script text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  query text;
  total bigint;
  most bigint;
  file_reader text;
BEGIN
  EXECUTE format('SELECT count(*) FROM heap.%I', name) INTO total;
  FOR query IN SELECT trim(line) FROM string_to_table(script, E'\n') line WHERE trim(line) <> '' LOOP
    most := 0;
    FOREACH file_reader IN ARRAY '{off,on}'::text[] LOOP
      PERFORM set_config('hbase_fdw.file_reader', file_reader, true);
      SELECT greatest(most, sum((scan->>'Rows Read')::bigint)) INTO most FROM scans(query, 'ANALYZE') scan;
    END LOOP;
    RETURN QUERY SELECT regexp_replace(line, ', read \d+', '') FROM compare(query) line;
    RETURN NEXT CASE WHEN most < total / 20 THEN '    reads few' ELSE '    reads many' END;
  END LOOP;
END $$;
SET TimeZone = 'UTC';
\pset format unaligned
\pset tuples_only on

-- Conditions on later parts. Times before 1970 are negative numbers.
SELECT compare_reading('pulses', $$
  SELECT * FROM pulses WHERE at >= '1970-01-05' AND at < '1970-01-05 06:00'
  SELECT sensor, sum(value) FROM pulses WHERE at BETWEEN '1969-12-31 22:00' AND '1970-01-01 02:00' GROUP BY 1
  SELECT * FROM pulses WHERE at > '1970-01-29 23:00' ORDER BY value, sensor, at, serial LIMIT 5
  SELECT * FROM pulses WHERE at = '1970-01-09' ORDER BY sensor DESC, at DESC, serial DESC LIMIT 15
  SELECT * FROM pulses WHERE at IN ('1969-12-25', '1970-01-20', '1999-01-01') AND serial = 2
  SELECT * FROM pulses WHERE sensor > -2 AND (at < '1969-12-19 15:00' OR at = timestamp '1970-01-03')
  SELECT count(*) FROM pulses WHERE at = '1970-01-03' OR value = 3
  SELECT count(*) FROM pulses WHERE serial = 1
$$);

-- Delimited text does not sort as its parts do: "p" < "p1", yet "p|" > "p1|".
SELECT compare_reading('hits', $$
  SELECT * FROM hits WHERE day = '2024-02-29'
  SELECT * FROM hits WHERE page = 'p' AND day > '2025-01-25'
  SELECT * FROM hits WHERE page < 'p1' AND day < '2024-01-04'
  SELECT * FROM hits WHERE page > 'p' AND page <= 'q' AND day = '2024-06-01'
  SELECT * FROM hits WHERE page LIKE 'p%' AND day = '2024-06-01'
  SELECT count(*) FROM hits WHERE page = 'none'
  SELECT DISTINCT host FROM hits
  SELECT host, min(page), max(page) FROM hits GROUP BY 1
  SELECT host, page, min(day), max(day) FROM hits GROUP BY 1, 2
$$);

-- One row that passes settles a prefix, and one more an extreme. Anything that counts reads on.
SELECT compare_reading('pulses', $$
  SELECT DISTINCT sensor FROM pulses
  SELECT sensor % 3 FROM pulses GROUP BY 1
  SELECT DISTINCT sensor FROM pulses WHERE value < 40
  SELECT DISTINCT sensor FROM pulses WHERE at < '1970-01-01'
  SELECT min(sensor), max(sensor) FROM pulses
  SELECT min(at) FROM pulses
  SELECT max(at) FROM pulses
  SELECT sensor, min(at), max(at) FROM pulses GROUP BY 1
  SELECT sensor, max(at) FROM pulses WHERE at > '1970-01-02' AND at < '1970-01-10' AND value > 2 GROUP BY 1
  SELECT sensor, max(at) FROM pulses WHERE value = 17 AND serial = 1 GROUP BY 1
  SELECT sensor, max(at) FILTER (WHERE value = 3) FROM pulses GROUP BY 1
  SELECT sensor, max(at), count(*) FROM pulses GROUP BY 1
  SELECT sensor, max(value) FROM pulses GROUP BY 1
$$);

-- No seek hides an error in an expression.
SELECT compare($$
  SELECT DISTINCT sensor FROM pulses WHERE 100 / (value - 48) < 1000
  SELECT DISTINCT sensor FROM pulses WHERE value <> 48 OR 1 / (sensor - 5) < 1000
  SELECT DISTINCT 1 / (sensor - 5) FROM pulses
  SELECT sensor, min(1 / (serial - 2)) FROM pulses GROUP BY 1
$$);
