-- Conditions on leading key parts narrow the read. "read" counts the rows inside the ranges.
CREATE TABLE heap.events AS
SELECT shop, timestamptz '1970-01-01 00:00+00' + step * interval '1 day' AS at, serial::bigint, shop * step AS value
FROM generate_series(-5, 5) shop, generate_series(-5, 4) step, generate_series(1, 3) serial;
CALL mirror('events', $$family 'd', encoding 'binary', row_key '{shop}{at}{serial}'$$, ARRAY[int4send(2), int4send(-3)]);
SET TimeZone = 'UTC';
EXPLAIN (COSTS OFF) SELECT * FROM events WHERE shop = 1 AND at >= '1970-01-02' AND value > 0;
EXPLAIN (COSTS OFF) SELECT * FROM events WHERE shop IN (1, 2) AND at = '1970-01-02' AND serial = 3;
\pset format unaligned
\pset tuples_only on

SELECT compare('SELECT * FROM events WHERE ' || trim(condition)) FROM string_to_table($$shop = -1
  shop < 2
  -4 >= shop
  shop BETWEEN -1 AND 1
  shop IN (-5, 5, 99, NULL)
  shop = 4294967297
  shop > -4294967297
  shop < -4 OR shop = 3
  shop = 1 AND at < '1970-01-01'
  shop = 1 AND at > '1969-12-30 23:59:59.9995' AND at <= '1970-01-02 00:00:00.0005'
  shop = 1 AND at = '1970-01-02 00:00:00.0005'
  shop = 1 AND at BETWEEN '-infinity' AND 'infinity'
  shop = 1 AND at >= date '1970-01-04'
  shop = 1 AND at > now() - interval '1000 years'
  (shop = 1 AND at = '1970-01-01') OR (shop = -2 AND at > '1970-01-04')
  shop IN (1, -1) AND at = '1970-01-01' AND serial IN (1, 2, 7) AND value >= 0
  shop = (SELECT 2)
  shop = 1 OR value = 20
  serial = 1$$, E'\n') condition;
SELECT compare($$
  SELECT sum(value) FROM events WHERE shop IN (1, -1) AND at = '1970-01-03' AND serial = 1
  SELECT n, (SELECT value FROM events WHERE shop = n AND at = '1970-01-03' AND serial = 1) FROM generate_series(4, 7) n
  SELECT count(*) FROM sales WHERE id = ANY (ARRAY(SELECT generate_series(1, 40000, 2)))
$$);

-- Delimited text does not sort as its parts do: "a" < "a1", yet "a|x" > "a1|x".
CREATE TABLE heap.visits AS
SELECT name COLLATE "C", day, number
FROM unnest('{"",a,a1,a~,ab,B,b,é,"a b"}'::text[]) name, unnest('{0999-12-31,2024-02-29}'::date[]) day,
     unnest('{-3,9,10}'::int[]) number;
CALL mirror('visits', $$family 'd', row_key 'v#{name}|{day}{number}'$$, '{v#a1}');
SELECT compare('SELECT * FROM visits WHERE ' || trim(condition)) FROM string_to_table($$name = 'a'
  name = ''
  name = 'a|0999'
  name < 'a1'
  name <= 'ab' AND name > 'a'
  name >= 'b'
  name LIKE 'a%'
  name LIKE 'a_'
  name < 'b' COLLATE "en-x-icu"
  name = 'a' AND day > '1000-01-01'
  name = 'a' AND day < 'infinity' AND day > '0044-03-15 BC'
  name = 'a' AND day = '2024-02-29' AND number IN (-3, 10)
  name = 'a' AND day = '2024-02-29' AND number < 10$$, E'\n') condition;

-- Leading text keeps each foreign table to its own rows.
CREATE FOREIGN TABLE tokens (token uuid, country char(2), note text)
SERVER hbase OPTIONS (table_name 'regress_visits', family 'd', row_key 't#{country}{token}');
CREATE TABLE heap.tokens AS SELECT DISTINCT token, country, 'x' AS note FROM heap.sales WHERE token IS NOT NULL AND country IS NOT NULL;
INSERT INTO tokens TABLE heap.tokens;
SELECT compare($$
  SELECT count(*) FROM visits
  SELECT * FROM tokens WHERE country = 'X'
  SELECT * FROM tokens WHERE country = 'DE' AND token > 'e0000000-0000-0000-0000-000000000000'
  SELECT * FROM tokens WHERE country LIKE 'X %'
$$);
