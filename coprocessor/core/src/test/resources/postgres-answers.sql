-- Makes the cases of PostgresAnswersTest, with PostgreSQL's answers. Any number of cases will do.
--
--   psql -qX -v cases=200 -f postgres-answers.sql > postgres-answers.csv
\set ON_ERROR_STOP on
SET TimeZone = 'UTC';
DO 'BEGIN PERFORM setseed(0.5); END';

CREATE FUNCTION pg_temp.pick(choices text) RETURNS text LANGUAGE sql AS $$
  SELECT choice FROM string_to_table(choices, ' ') choice ORDER BY random() LIMIT 1
$$;

CREATE FUNCTION pg_temp.number(type text) RETURNS text LANGUAGE sql AS $$
  SELECT CASE
    WHEN random() < 0.1 THEN pg_temp.pick('0 1 -1 10000 9999')
    WHEN type LIKE 'int%' THEN trunc((random() - 0.5) * 2 ^ (random() * 8 * right(type, 1)::int))::int8::text
    WHEN type = 'float4' THEN ((random() - 0.5) * 10 ^ ((random() - 0.5) ^ 3 * 200))::float4::text
    WHEN random() < 0.2 THEN (floor(random() * 20) - 9.5)::text
    WHEN type = 'float8' THEN ((random() - 0.5) * 10 ^ (random() * 60 - 30))::text
    ELSE round((random() - 0.5)::numeric * 10 ^ floor(random() * 30 - 8)::numeric, (random() ^ 2 * 24)::int)::text
  END
$$;

-- Mostly within hours of a change of offset in one of the zones below.
CREATE FUNCTION pg_temp.time(type text) RETURNS text LANGUAGE sql AS $$
  SELECT CASE type WHEN 'date' THEN instant::date::text ELSE instant::text END
  FROM (SELECT pg_temp.pick('2018-11-04 2018-02-18 2021-11-07 2021-03-14 2011-12-30 2021-04-03 2021-01-01')::timestamp
               + random() ^ 3 * interval '40 hours' AS instant) times
$$;

CREATE FUNCTION pg_temp.answer(expression text, zone text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  result record;
BEGIN
  PERFORM set_config('TimeZone', zone, true);
  EXECUTE format('SELECT %s AS value', expression) INTO result;
  PERFORM set_config('TimeZone', 'UTC', true);
  RETURN concat(result);
EXCEPTION WHEN data_exception THEN
  RETURN '(error)';
END
$$;

CREATE TEMPORARY TABLE cases (function text, zone text, source text, target text, "left" text, "right" text, operator text);

INSERT INTO cases
SELECT split_part(operator, ':', 1), 'UTC', type, type, pg_temp.number(type), pg_temp.number(type), split_part(operator, ':', 2)
FROM (SELECT pg_temp.pick('ADD:+ SUBTRACT:- MULTIPLY:* DIVIDE:/ DIVIDE:/ DIVIDE:/ MODULO:%') AS operator,
             pg_temp.pick('numeric numeric numeric numeric int2 int4 int8 float4 float8') AS type
      FROM generate_series(1, :cases)) calls
WHERE operator <> 'MODULO:%' OR type NOT LIKE 'float%';

INSERT INTO cases
SELECT 'CAST', 'UTC', type, pg_temp.pick('numeric numeric(12,2) numeric(30,-1) int2 int4 int8 float4 float8'), pg_temp.number(type)
FROM (SELECT pg_temp.pick('numeric numeric int4 int8 float4 float8') AS type FROM generate_series(1, :cases)) calls;

INSERT INTO cases
SELECT CASE WHEN truncates THEN 'DATE_TRUNC' ELSE 'CAST' END,
       pg_temp.pick('America/Sao_Paulo America/Havana America/New_York Pacific/Apia Australia/Lord_Howe Asia/Kathmandu'),
       type,
       CASE WHEN truncates THEN type ELSE pg_temp.pick('date timestamp timestamptz timestamptz timestamptz(2)') END,
       pg_temp.time(type),
       CASE WHEN truncates THEN pg_temp.pick(
         'us Milliseconds sec m HOUR hrs day d days week mon qtr yrs decade c millenniums fortnight') END
FROM (SELECT type, type <> 'date' AND random() < 0.6 AS truncates
      FROM (SELECT pg_temp.pick('date timestamp timestamptz timestamptz') AS type FROM generate_series(1, :cases)) types
      OFFSET 0) calls;

COPY (
  SELECT function, zone, source, target, "left", "right", trim(pg_temp.answer(expression, zone), '()"')
  FROM cases,
       format('%L::%s', "left" || CASE source WHEN 'timestamptz' THEN 'Z' ELSE '' END, source) argument,
       LATERAL (SELECT CASE function
         WHEN 'CAST' THEN format('%s::%s', argument, target)
         WHEN 'DATE_TRUNC' THEN format('date_trunc(%L, %s)', "right", argument)
         ELSE format('%s %s %L::%s', argument, operator, "right", source) END) call(expression)
) TO STDOUT (FORMAT csv);
