-- source 'family': a family, or a qualifier prefix, as jsonb.
SET client_min_messages = warning;
SELECT FROM hbase_drop_table('hbase', 'regress_maps', if_exists => true);
RESET client_min_messages;
SELECT FROM hbase_create_table('hbase', 'regress_maps', '{d,n}', '{p50}');
CREATE FOREIGN TABLE map_cells (row_key text, family text, qualifier text, version bigint, value bytea)
  SERVER hbase OPTIONS (table_name 'regress_maps', layout 'cells');
CREATE TABLE heap.map_cells AS
SELECT 'p' || id AS row_key, 'd' AS family, name AS qualifier, id * 10 + position AS version, id % (position + 2) AS number
FROM generate_series(1, 90) id, unnest('{color,size,tag_a,tag_b,Größe}'::text[]) WITH ORDINALITY names (name, position)
WHERE id % (position + 1) <> 0
UNION ALL
SELECT 'p' || id, 'n', name, id, id % 4 - 1 FROM generate_series(1, 90, 2) id, unnest('{views,likes}'::text[]) name;
INSERT INTO map_cells SELECT row_key, family, qualifier, version,
  CASE family WHEN 'd' THEN convert_to('v' || number, 'UTF8') ELSE int8send(number) END FROM heap.map_cells;
SELECT FROM hbase_flush('native', 'regress_maps');

CREATE FOREIGN TABLE products (
  id text,
  attributes jsonb OPTIONS (source 'family'),
  tags jsonb OPTIONS (source 'family', qualifier_prefix 'tag_', strip_prefix 'true'),
  counters jsonb OPTIONS (source 'family', family 'n', value_type 'bigint', encoding 'binary'),
  size_written bigint OPTIONS (source 'timestamp', qualifier 'size'),
  last_written bigint OPTIONS (source 'timestamp'))
  SERVER hbase OPTIONS (table_name 'regress_maps', family 'd');
CREATE TABLE heap.products AS
SELECT row_key AS id,
  coalesce(jsonb_object_agg(qualifier, 'v' || number) FILTER (WHERE family = 'd'), '{}') AS attributes,
  coalesce(jsonb_object_agg(substr(qualifier, 5), 'v' || number) FILTER (WHERE qualifier LIKE 'tag\_%'), '{}') AS tags,
  coalesce(jsonb_object_agg(qualifier, number) FILTER (WHERE family = 'n'), '{}') AS counters,
  max(version) FILTER (WHERE qualifier = 'size') AS size_written, max(version) AS last_written
FROM heap.map_cells GROUP BY 1;

SELECT compare($$
  SELECT * FROM products
  SELECT * FROM products WHERE id = 'p7'
  SELECT id, attributes->>'color', tags->'a' FROM products WHERE attributes->>'size' = 'v1'
  SELECT id, attributes FROM products WHERE attributes ? 'Größe' AND NOT tags ? 'b'
  SELECT id FROM products WHERE attributes ?| '{color,none}' OR tags ?& '{a,b}'
  SELECT id FROM products WHERE attributes ?| '{}' OR NOT tags ?& '{}'
  SELECT id FROM products WHERE attributes @> '{"color": "v1", "size": "v1"}'
  SELECT id FROM products WHERE NOT attributes @> '{"color": "v1"}'
  SELECT id FROM products WHERE counters @> '{"views": 2.0}'
  SELECT id FROM products WHERE counters @> '{"views": "2"}' OR attributes @> '{"color": null}' OR tags @> '[]'
  SELECT count(*) FROM products WHERE counters @> '{}' AND attributes->>'_row' IS NULL
  SELECT attributes->>'color', count(*), sum((counters->>'views')::bigint) FROM products GROUP BY 1
  SELECT id FROM products ORDER BY (counters->>'likes')::int DESC NULLS LAST, id COLLATE "C" LIMIT 5
  SELECT id FROM products WHERE attributes ? 'color' AND attributes - 'color' = '{}'
  SELECT id, key FROM products, jsonb_object_keys(attributes) key WHERE attributes->>'color' = 'v2'
  SELECT id, (SELECT count(*) FROM jsonb_each(attributes)), attributes->>'size' FROM products
  SELECT tags->>'a', other FROM products, LATERAL (SELECT tags UNION ALL SELECT counters) u (other)
  SELECT a.attributes->>'color', b.attributes FROM products a JOIN products b ON a.id = b.id
  SELECT products, tags->>'a' FROM products
  SELECT max(last_written), count(size_written) FROM products WHERE last_written > 300
$$);

-- Only the named cells are fetched: a query succeeds although another cell is not text.
INSERT INTO map_cells VALUES ('p1', 'd', 'photo', NULL, '\xff00');
SELECT attributes->>'color' FROM products WHERE id = 'p1';
SELECT count(*) FROM products WHERE attributes ? 'color';
SELECT attributes FROM products WHERE id = 'p1';
SELECT count(*) FROM products WHERE attributes ? 'photo';

-- hbase_fdw.as_of, in milliseconds or as a time.
SET hbase_fdw.as_of = '73';
SELECT id, attributes, size_written, last_written FROM products WHERE id = 'p7';
SELECT count(*), (SELECT count(DISTINCT row_key) FROM heap.map_cells WHERE version <= 73) AS expected FROM products;
SET hbase_fdw.as_of = '1970-01-01 01:00:00.0729+01';
SELECT id, attributes, size_written, last_written FROM products WHERE id LIKE 'p7%' AND attributes ? 'color';
SET hbase_fdw.as_of = '20240131';
SET hbase_fdw.as_of = 'last week';
SET hbase_fdw.as_of = '1969-12-31';
RESET hbase_fdw.as_of;

-- INSERT writes a cell for each key. A row with none gets a marker, which the map does not show.
INSERT INTO products VALUES
  ('q1', '{"size": "L", "tag_x": "1", "gone": null}', '{"x": "1", "y": "2"}', '{"views": 7}', 500, 400),
  ('q2', '{}', NULL, NULL, NULL, 600);
SELECT * FROM map_cells WHERE row_key LIKE 'q%' ORDER BY 1, 2, 3;
SELECT * FROM products WHERE id LIKE 'q%' ORDER BY 1;
INSERT INTO products (id, attributes) VALUES ('q3', '[1]');
INSERT INTO products (id, attributes) VALUES ('q3', '{"size": 5}');
INSERT INTO products (id, attributes) VALUES ('q3', '{"_row": "x"}');
INSERT INTO products (id, counters) VALUES ('q3', '{"views": 1.5}');
INSERT INTO products (id, attributes, tags) VALUES ('q3', '{"tag_x": "1"}', '{"x": "2"}');
INSERT INTO products (id, size_written) VALUES ('q3', 5);

-- Every type of value comes back as it went in.
CREATE FUNCTION round_trip(type text, value jsonb, OUT stored bytea, OUT read_back jsonb) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('CREATE FOREIGN TABLE boxed (id text, map jsonb OPTIONS (source %L, value_type %L))
                  SERVER hbase OPTIONS (table_name %L, family %L)', 'family', type, 'regress_maps', 'n');
  INSERT INTO boxed VALUES (type || value, jsonb_build_object('k', value));
  SELECT c.value INTO stored FROM map_cells c WHERE row_key = type || round_trip.value;
  SELECT map->'k' INTO read_back FROM boxed WHERE id = type || value;
  DROP FOREIGN TABLE boxed;
END $$;
SELECT type, value, encode(stored, 'escape') AS stored, read_back = value AS is_same
FROM (VALUES ('bytea', '"\\x00ff"'::jsonb), ('boolean', 'true'), ('numeric', '1.50'), ('double precision', '1e30'),
             ('real', '"NaN"'), ('date', '"2024-01-31"'), ('jsonb', '{"a": [1, null]}'), ('jsonb', 'null'),
             ('jsonb', '"x"')) cases (type, value), round_trip(type, value);

SELECT round_trip('real', '16777217');

-- A renamed timestamp column still means the newest cell.
ALTER FOREIGN TABLE products RENAME last_written TO size;
SELECT size FROM products WHERE id = 'q2';

CREATE FOREIGN TABLE bad (id int, map text OPTIONS (source 'family')) SERVER hbase OPTIONS (family 'd');
CREATE FOREIGN TABLE bad (id int, map jsonb OPTIONS (qualifier_prefix 'x')) SERVER hbase OPTIONS (family 'd');
CREATE FOREIGN TABLE bad (id int, at text OPTIONS (source 'timestamp')) SERVER hbase OPTIONS (family 'd');
