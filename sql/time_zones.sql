-- Regions use PostgreSQL's rules for the session's zone, as it is when the statement runs.
\pset format unaligned
\pset tuples_only on
CREATE TABLE heap.moments AS
SELECT row_number() OVER ()::int AS id, around + step * interval '20 min' AS instant
FROM unnest('{2024-03-10 07:00+00, 2024-11-03 05:00+00, 2018-11-04 03:00+00, 2018-02-18 02:00+00,
              2011-12-30 10:00+00, 1999-12-31 23:00+00, 1883-11-18 17:00+00}'::timestamptz[]) around,
     generate_series(-9, 9) step;
INSERT INTO heap.moments VALUES (1001, '0001-06-01 00:00+00 BC'), (1002, '2500-07-01 00:00+00');
CALL mirror('moments', $$family 'd', encoding 'binary'$$);

CREATE FUNCTION wrong_in(zone text) RETURNS SETOF text LANGUAGE sql SET TimeZone = 'UTC' AS $$
  SELECT set_config('TimeZone', zone, true);
  SELECT line
  FROM (SELECT format('date_trunc(%L, %s)', unit, input)
        FROM unnest('{second,minute,hour,day,week,month,quarter,YEAR,decade,century}'::text[]) unit,
             unnest('{instant,instant::timestamp}'::text[]) input
        UNION ALL
        VALUES ('instant::date'), ('instant::date::timestamptz'), ('instant::timestamp::timestamptz')) keys(key),
       compare(format('SELECT %s, sum(id) FROM moments GROUP BY 1', key)) line
  WHERE line ~ '^ ' AND line !~ '^ *Aggregate(, handed back \d\d?)?: \d+ rows$'
$$;
SELECT zone, ARRAY(SELECT wrong_in(zone))
FROM unnest('{UTC,America/New_York,America/Havana,America/Sao_Paulo,Asia/Kathmandu,Pacific/Apia,UTC+3}'::text[]) zone;

SET TimeZone = 'America/New_York';
SELECT compare($$
  SELECT date_trunc('month', instant), count(*) FROM sales GROUP BY 1
  SELECT instant::date, count(*) FROM sales GROUP BY 1
  SELECT date_trunc('week', day), count(*) FROM sales GROUP BY 1
  SELECT date_trunc('fortnight', instant), count(*) FROM sales GROUP BY 1
$$);

SET plan_cache_mode = force_generic_plan;
PREPARE on_the_third AS
SELECT (SELECT sum(id) FROM remote.moments WHERE instant::date = '2024-11-03'),
       (SELECT sum(id) FROM heap.moments WHERE instant::date = '2024-11-03');
EXECUTE on_the_third;
SET TimeZone = 'Asia/Tokyo';
EXECUTE on_the_third;
