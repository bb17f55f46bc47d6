-- layout 'cells': one row for each cell. test_cells.py has versions and very wide rows.
CREATE TABLE heap.cells AS
SELECT int4send(sensor) AS row_key, family, int2send(minute::smallint) AS qualifier,
       1000::bigint * minute + sensor AS version, int8send(sensor * minute) AS value
FROM generate_series(1, 6) sensor, unnest('{a,b}'::text[]) family, generate_series(0, sensor * 20) minute;
INSERT INTO heap.cells VALUES (int4send(1), 'b', '', 1, 'under the empty qualifier');
SET client_min_messages = warning;
SELECT FROM hbase_drop_table('hbase', 'regress_tall', if_exists => true);
RESET client_min_messages;
SELECT FROM hbase_create_table('hbase', 'regress_tall', '{a,b}', ARRAY[int4send(4)]);

-- The five usual names need no options.
CREATE FOREIGN TABLE cells (row_key bytea, family text, qualifier bytea, version bigint, value bytea)
  SERVER hbase OPTIONS (table_name 'regress_tall', layout 'cells');
INSERT INTO cells SELECT * FROM heap.cells WHERE version % 5 <> 0;
SELECT FROM hbase_flush('native', 'regress_tall');
INSERT INTO cells SELECT * FROM heap.cells WHERE version % 5 = 0;

-- A wide row as a tall, typed table.
CREATE FOREIGN TABLE measures (
  sensor int, minute smallint OPTIONS (source 'qualifier'), written timestamptz OPTIONS (source 'timestamp'),
  reading bigint OPTIONS (source 'value'))
  SERVER hbase OPTIONS (table_name 'regress_tall', layout 'cells', family 'a', encoding 'binary', row_key '{sensor}');
CREATE TABLE heap.measures AS
SELECT sensor, minute::smallint, timestamptz 'epoch' + (1000 * minute + sensor) * interval '1 ms' AS written,
       (sensor * minute)::bigint AS reading
FROM generate_series(1, 6) sensor, generate_series(0, sensor * 20) minute;

SELECT compare($$
  SELECT * FROM cells
  SELECT family, count(*), max(version) FROM cells GROUP BY 1
  SELECT * FROM cells WHERE row_key = '\x00000002'
  SELECT * FROM cells WHERE row_key IN ('\x00000002', '\x00000005') AND family = 'b'
  SELECT * FROM cells WHERE family IN ('a', 'nowhere', '') AND qualifier = '\x0007'
  SELECT * FROM cells WHERE family = 'nowhere'
  SELECT * FROM cells WHERE qualifier = '' OR qualifier > '\x0077'
  SELECT * FROM cells WHERE family = 'a' OR version < 5
  SELECT * FROM cells ORDER BY row_key DESC, version DESC, family LIMIT 3
  SELECT * FROM measures
  SELECT * FROM measures WHERE sensor = 6 AND minute BETWEEN 10 AND 19
  SELECT * FROM measures WHERE sensor = 6 AND minute IN (-1, 3, 90, 500)
  SELECT * FROM measures WHERE sensor = 6 AND written > '1970-01-01 00:01:50+00'
  SELECT * FROM measures WHERE sensor = 6 AND written <= '1970-01-01 00:00:02.006+00'
  SELECT sensor, count(*), sum(reading), max(written) FROM measures WHERE minute < 50 GROUP BY sensor
  SELECT count(*) FROM generate_series(2, 3) wanted JOIN measures ON sensor = wanted
$$);

-- Conditions narrow the read without a key too.
SELECT query, scan->'Rows Read' AS read
FROM unnest(ARRAY['SELECT * FROM cells', $$SELECT * FROM cells WHERE family = 'b'$$,
                  'SELECT * FROM measures WHERE minute = 7', 'SELECT * FROM cells WHERE version >= 119000']) query,
     scans(query, 'ANALYZE') scan;

-- The same cells through the rows layout, which shows that INSERT wrote exactly those.
CREATE FOREIGN TABLE sensors (
  sensor int, seventh bigint OPTIONS (qualifier '\x00\x07'),
  written bigint OPTIONS (source 'timestamp', qualifier '\x00\x07'))
  SERVER hbase OPTIONS (table_name 'regress_tall', family 'a', encoding 'binary');
INSERT INTO measures VALUES (9, 7, '1970-01-01 00:00:05+00', 42);
SELECT * FROM sensors WHERE sensor >= 6 ORDER BY 1;
-- With no timestamp, the region server gives its own.
INSERT INTO measures VALUES (10, 7, NULL, 1);
SELECT written > now() - interval '1 hour' AS is_recent FROM measures WHERE sensor = 10;

INSERT INTO measures VALUES (11, NULL, NULL, 1);
INSERT INTO measures VALUES (11, 1, NULL, NULL);
INSERT INTO cells VALUES ('k', 'a', 'q', -1, 'v');
INSERT INTO cells VALUES ('k', NULL, 'q', 1, 'v');
ALTER FOREIGN TABLE cells OPTIONS (family 'a');
INSERT INTO cells VALUES ('k', 'b', 'q', 1, 'v');

-- A qualifier that does not decode can be NULL too.
CREATE FOREIGN TABLE tagged (sensor int, n int OPTIONS (source 'qualifier', encoding 'ordered'))
  SERVER hbase OPTIONS (table_name 'regress_tall', layout 'cells', encoding 'binary', on_error 'set_null');
SELECT * FROM tagged WHERE sensor = 9 AND n IS NULL;

-- A renamed column keeps its meaning.
ALTER FOREIGN TABLE cells RENAME value TO content;
ALTER FOREIGN TABLE cells RENAME version TO value;
SELECT value, content FROM cells WHERE row_key = int4send(9);

CREATE FOREIGN TABLE bad (id int, reading int) SERVER hbase OPTIONS (layout 'cells');
CREATE FOREIGN TABLE bad (id int, value int OPTIONS (qualifier 'q')) SERVER hbase OPTIONS (layout 'cells');
CREATE FOREIGN TABLE bad (id int, name text OPTIONS (source 'qualifier')) SERVER hbase OPTIONS (family 'a');
CREATE FOREIGN TABLE bad (id int) SERVER hbase OPTIONS (versions '3');
CREATE FOREIGN TABLE only_values (value bytea) SERVER hbase OPTIONS (table_name 'regress_tall', layout 'cells');
SELECT count(value) FROM only_values;
INSERT INTO only_values VALUES ('v');
