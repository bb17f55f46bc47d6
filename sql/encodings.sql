-- What each option reads and writes. The session's settings must not matter, so they are odd.
\pset format unaligned
\pset tuples_only on
SET client_min_messages = error;
SET DateStyle = 'German, DMY';
SET IntervalStyle = sql_standard;
SET TimeZone = 'Pacific/Chatham';
CREATE TYPE public.colour AS ENUM ('red', 'green', '蓝');
CREATE FOREIGN TABLE stored_bytes (id int, v bytea) SERVER hbase OPTIONS (table_name 'regress_encodings', family 'd');
SELECT hbase_drop_table('hbase', 'regress_encodings', if_exists => true);
SELECT hbase_create_table('stored_bytes');

CREATE FUNCTION pg_temp.shown(value anyelement) RETURNS text LANGUAGE sql
SET DateStyle = ISO SET IntervalStyle = postgres SET TimeZone = UTC AS $$ SELECT coalesce(value::text, 'NULL') $$;

-- A line is `column | < cell`, which is read both here and in the regions, or `column | > value`,
-- which is written and read back.
CREATE FUNCTION pg_temp.try(script text) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
  part text[];
  answer text;
  pushed text;
  detail text;
  hint text;
BEGIN
  FOR part IN SELECT regexp_matches(script, '^ *(.*?) \| ([<>]) (.*)$', 'gn') LOOP
    EXECUTE format($f$CREATE FOREIGN TABLE typed_cell (id int, v %s) SERVER hbase OPTIONS (table_name 'regress_encodings', family 'd')$f$,
                   regexp_replace(part[1], ', (.*)', ' OPTIONS (\1)'));
    BEGIN
      EXECUTE format('INSERT INTO %I VALUES (1, %L)', CASE part[2] WHEN '<' THEN 'stored_bytes' ELSE 'typed_cell' END, part[3]);
      SET hbase_fdw.pushdown = off;
      SELECT pg_temp.shown(v) INTO answer FROM typed_cell;
      RESET hbase_fdw.pushdown;
      IF part[1] !~ '^json\M' THEN
        SELECT pg_temp.shown(v) INTO pushed FROM (SELECT v FROM typed_cell GROUP BY v) g;
        IF pushed <> answer THEN answer := format('WRONG: %s here, but %s in the regions', answer, pushed); END IF;
      END IF;
      IF part[2] = '>' THEN
        SELECT format('%s is %s', CASE WHEN encode(v, 'escape') ~ '^[ -[^-~]*$' THEN quote_literal(encode(v, 'escape')) ELSE v::text END, answer)
        INTO answer FROM stored_bytes;
      END IF;
    EXCEPTION WHEN data_exception THEN
      GET STACKED DIAGNOSTICS detail = PG_EXCEPTION_DETAIL, hint = PG_EXCEPTION_HINT;
      answer := format(E'%s: %s\n    %s', SQLSTATE, regexp_replace(detail, '^.*?": ', ''), hint);
    END;
    DROP FOREIGN TABLE typed_cell;
    RETURN NEXT format(E'%s %s %s\n    %s', VARIADIC part || answer);
  END LOOP;
END $$;

-- Text is read as PostgreSQL reads it, unless a setting or the clock would decide.
SELECT pg_temp.try($$
  int | <  42
  float8 | < 1.0E10
  boolean | < TRUE
  timestamptz | < 2024-01-31T10:00:00Z
  timestamptz | < 2024-01-31 10:00
  date | < Jan 31, 2024
  date | < 03/04/2024
  date | < 13/04/2024
  timestamptz | < 03/04/2024 10:00 America/Juneau
  date | < 04-Mar-05
  date | < today
  time | < now
  time(1) | < 1:02:03.46 PM
  interval | < -1 2:00:00
  interval | < PT1H30M
  interval | > 1 year 2 days 03:00:00
  interval day | < 2 days 3 hours
  colour | > 蓝
  colour | < blue
  json | > {"b": 1,  "a": 2}
  jsonb, encoding 'ordered' | > {"b":1}
  jsonb | < {"b":
  jsonb | < "\\u0000"
$$);

-- stored_as, width and descending
SELECT pg_temp.try($$
  int, encoding 'binary', stored_as 'int8' | > -2
  int, encoding 'binary', stored_as 'int8' | > 128
  int, encoding 'binary', stored_as 'int64' | < \x0000000100000000
  numeric(5,2), encoding 'binary', stored_as 'float64' | < \x3ff8000000000000
  timestamptz, encoding 'binary', stored_as 'epoch_micros' | > 2023-11-14 22:13:20.000001+00
  timestamptz, encoding 'binary', stored_as 'epoch_seconds', width '4' | > 2023-11-14 22:13:20+00
  timestamptz, stored_as 'epoch_millis' | > 2023-11-14 22:13:20.123+00
  timestamptz, stored_as 'epoch_seconds' | > 2023-11-14 22:13:20.123+00
  int, encoding 'binary', descending 'true' | > 1
  int, width '6' | > -42
  int, width '2' | > 100
  text, width '4' | > ab
  text, width '4' | < abc
  numeric, encoding 'ordered' | > -Infinity
  numeric(5,2), encoding 'ordered' | < \x23
  numeric, encoding 'binary' | > NaN
  time, encoding 'phoenix' | > 01:00:00.5
  char(3), encoding 'phoenix' | > a
  uuid, encoding 'phoenix', stored_as 'VARCHAR' | > A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11
$$);

-- Phoenix's arrays
SELECT pg_temp.try($$
  int[], encoding 'phoenix' | > {1,-1}
  text[], encoding 'phoenix' | > {a,NULL,NULL,b}
  text[], encoding 'phoenix', descending 'true' | > {a,NULL,b}
  numeric(3,1)[], encoding 'phoenix', stored_as 'DECIMAL ARRAY' | > {1.25,0}
  int[], encoding 'phoenix' | > {1,NULL}
  int[], encoding 'phoenix' | > {{1},{2}}
  int[], encoding 'phoenix' | < \x800000
$$);

-- format
SELECT pg_temp.try($$
  date, format 'DD/MM/YYYY' | < 03/04/2024
  date, format 'MM/DD/YYYY' | < 3/4/2024
  date, format 'MM/DD/YYYY' | < 02/30/2024
  date, format 'YYYYMMDD' | < 20240131x
  date, format 'YYYY-MM-DD' | < 2024-01
  date, format 'YYYY-MM-DD' | < 2024-00-00
  date, format 'YYYY年MM月DD日' | > 2024-01-31
  date, format 'YYYY年MM月DD日', charset 'GBK' | > 2024-01-31
  date, format 'Dy DD Mon YYYY' | > 2024-01-31
  date, format 'Dy DD Mon YYYY' | < Mon 31 Jan 2024
  date, format 'YYYYMM' | > 2024-01-31
  date, format 'YYMMDD' | > 1924-01-31
  date, format 'YYYYMMDD' | > infinity
  date, format 'YYYYMMDD' | > 0044-03-15 BC
  timestamp, encoding 'binary', format 'YYYYMMDDHH24MISSMS' | > 2024-01-31 10:20:30.04
  timestamp, format 'YYYYMMDDHH24MISS' | > 2024-01-31 10:20:30.04
  timestamp(0), format 'YYYY-MM-DD"T"HH24:MI:SS.US' | < 2024-01-31T23:59:59.500000
  timestamptz, format 'DD/Mon/YYYY:HH24:MI:SS TZHTZM' | < 31/Jan/2024:23:00:00 -0700
  timestamptz, format 'YYYY-MM-DD HH24:MI TZH:TZM', time_zone 'Asia/Kolkata' | > 2024-01-31 00:00+00
  timestamptz, format 'DD/Mon/YYYY:HH24:MI:SS TZHTZM' | < 31/Jan/2024:10:00:00
  timestamptz, format 'DD/Mon/YYYY:HH24:MI:SS TZHTZM' | < 31/Jan/2024:10:00:00 +08
  timestamptz, format 'DD/Mon/YYYY:HH24:MI:SS TZHTZM' | < 31/Jan/2024:10:00:00 +0800 junk
  timestamptz, format 'DD/Mon/YYYY:HH24:MI:SS TZHTZM' | < 00/Jan/2024:10:00:00 +0800
  timestamptz, format 'DD/Mon/YYYY:HH24:MI:SS TZHTZM' | < 1/FEB/2024:1:00:00 +0530
  timestamptz, format 'DD/Mon/YYYY:HH24:MI:SS TZHTZM' | < 31/Jan/2024:10:00:00 -0000
  timestamptz, format 'TZH YYYY-MM-DD"T"HH24' | < -03 2024-01-31T23
  timestamp, format 'YYYYMMDDHH24MISS' | < 20240131
  timestamp, format 'YYYY-MM-DD HH24:MI:SS.MS' | < 2024-1-31 10:00:07.5
  date, format 'YYYYMMDD' | < 2024111
  date, format 'YYYY-MM-DD' | < 2024-01-31 0
  date, format 'Month FMDDth, YYYY' | < may 3RD, 2024
  time, format 'HH24MI' | > 13:05
  time, format 'HH12:MI AM' | > 13:05
$$);

-- time_zone
SELECT pg_temp.try($$
  timestamptz, time_zone 'Asia/Shanghai' | < 2024-01-31 08:00
  timestamptz, time_zone '+08:00' | < 2024-01-31 08:00
  timestamptz, time_zone 'Asia/Shanghai' | < 2024-01-31T08:00Z
  timestamptz, time_zone 'America/New_York' | < 2024-03-10 02:30:00
  timestamptz, time_zone 'America/New_York' | > 2024-11-03 05:30+00
  timestamptz, time_zone 'America/New_York' | > 2024-11-03 06:30+00
  timestamptz, time_zone 'America/New_York', format 'YYYYMMDDHH24MI' | > 2024-11-03 05:30+00
  timestamptz, time_zone 'America/New_York', format 'YYYYMMDDHH24MI' | > 2024-11-03 06:30+00
  timestamptz, time_zone 'America/New_York', encoding 'hive' | > 2024-07-01 12:00+00
  date, time_zone 'Asia/Shanghai', stored_as 'epoch_seconds' | > 2023-11-15
  date, time_zone 'Asia/Shanghai', stored_as 'epoch_seconds' | > 9999-12-31
  date, time_zone 'Asia/Shanghai', stored_as 'epoch_seconds' | < 1700000000
$$);

-- charset
SELECT pg_temp.try($$
  text, charset 'GBK' | > 加急a
  char(3), charset 'GBK' | < \xbcd3bcb1
  text, charset 'GBK' | < \xbcd3bc
  text, charset 'GBK' | > 😀
  text, charset 'GB18030' | > 😀
  text, charset 'latin1' | > Größe
  text, charset 'WIN1252' | < \x81
  text, charset 'SJIS' | > ¥
  colour, charset 'GBK' | > 蓝
  jsonb, charset 'GBK' | > ["蓝"]
$$);

-- Hive, beyond the vectors
SELECT pg_temp.try($$
  int, encoding 'hive' | < .
  smallint, encoding 'hive' | < 32768
  real, encoding 'hive' | < 1e39
  float8, encoding 'hive' | < 0x1p3
  float8, encoding 'hive' | > 0.0001
  float8, encoding 'hive' | > 1234567
  numeric, encoding 'hive' | < NaN
  numeric, encoding 'hive' | > NaN
  numeric, encoding 'hive' | > -99999999999999999999999999999999999999
  numeric, encoding 'hive' | > 100000000000000000000000000000000000000
  numeric, encoding 'hive' | > 0.1111111111111111111111111111111111111100
  numeric, encoding 'hive' | > 1.11111111111111111111111111111111111111
  date, encoding 'hive' | < 2023-02-30
  date, encoding 'hive' | > infinity
  timestamp, encoding 'hive' | < 2023-11-14 24:00:00
  timestamp, encoding 'hive' | < 2023-11-14 1:2:3.123456789
  timestamp, encoding 'hive' | < 2023-11-14
  timestamp, encoding 'hive', format 'YYYYMMDDHH24' | < 2023111422
  timestamp, encoding 'hive', format 'YYYYMMDDHH24' | < 2023-11-14 22:00:00
  timestamp, encoding 'hive', format 'YYYYMMDDHH24' | < soon
  interval, encoding 'hive' | > -1 day -02:00:00
  interval, encoding 'hive' | > 14 months
  interval, encoding 'hive' | > 1 month 1 day
  text, encoding 'hive' | > \N
$$);

-- A number is no date, whatever surrounds it.
SELECT pg_temp.try($$
  date | <  1700000101
  timestamptz | < \x313730303030303130310a
  timestamptz | < "1700000101"
  date | <  20240131
$$);
-- The regions hand such cells back: a condition would hide one that they took for a date.
CREATE FOREIGN TABLE numbered (id int, day date OPTIONS (qualifier 'v'), instant timestamptz OPTIONS (qualifier 'v'))
  SERVER hbase OPTIONS (table_name 'regress_encodings', family 'd');
\set VERBOSITY terse
INSERT INTO stored_bytes VALUES (1, ' 1700000101');
SELECT count(*) FROM numbered WHERE day < '2000-01-01';
INSERT INTO stored_bytes VALUES (1, E'1700000101\n');
SELECT count(*) FROM numbered WHERE instant < '2000-01-01';
\set VERBOSITY default
DROP FOREIGN TABLE numbered;

-- The hint names the options under which the bytes would decode.
SELECT pg_temp.try($$
  int | < \x0000002a
  int | < \x8000002a
  int | < \x2b8000002a
  int | < \x000000000000002a
  int | < \x0000010000000000
  int | < \\N
  bigint, encoding 'binary' | < 42
  bigint, encoding 'binary' | < \x0000002a
  numeric, encoding 'binary' | < \xc202182e
  timestamptz | < 1700000101
  timestamptz | < 20240131102030
  timestamptz | < \x0000018bcfe5687b
  timestamptz, encoding 'binary' | < \x8000018bcfe5687b0006f540
  text | < \xbcd3bcb1
  text | < \x34616200
  text | < \x00ff
$$);

-- A scan goes on after JSON that nests too deep for the stack.
INSERT INTO stored_bytes VALUES (1, repeat('[', 100000)::bytea), (2, '[]');
CREATE FOREIGN TABLE deep_json (id int, v jsonb) SERVER hbase OPTIONS (table_name 'regress_encodings', family 'd', on_error 'set_null');
SELECT * FROM deep_json;
SELECT hbase_drop_table('hbase', 'regress_encodings');
DROP FOREIGN TABLE stored_bytes, deep_json;
