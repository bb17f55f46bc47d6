-- Salted, reversed and self-delimiting keys. SQL computes each key here, apart from the wrapper.
SET client_min_messages = warning;
SELECT FROM hbase_drop_table('hbase', 'regress_key_idioms', if_exists => true);
RESET client_min_messages;
SELECT FROM hbase_create_table('hbase', 'regress_key_idioms',
  ARRAY(SELECT name || suffix
        FROM unnest('{hashed,modded,modded_text,by_cell,digests,scattered,phones,ordered,phoenix,old_phoenix}'::text[]) name,
             unnest('{"",_copy}'::text[]) suffix),
  ARRAY['\x03', '\x0280', '\x09', '4', 'b']::bytea[]);
SET TimeZone = 'UTC';
\pset format unaligned
\pset tuples_only on

-- Maps a heap table's rows under keys that `key` computes. Each table has a family of its own.
CREATE PROCEDURE store(name text, key text, columns text, options text) LANGUAGE plpgsql AS $$
DECLARE
  suffix text;
  definition text := 'CREATE FOREIGN TABLE %I (%s) SERVER hbase OPTIONS (table_name ''regress_key_idioms'', family %L, %s)';
BEGIN
  FOREACH suffix IN ARRAY '{"",_copy}'::text[] LOOP
    EXECUTE format(definition, name || suffix || '_raw', 'key bytea, value int', name || suffix, 'encoding ''text''');
    EXECUTE format(definition, name || suffix, columns || ', value int OPTIONS (encoding ''text'')', name || suffix, options);
  END LOOP;
  EXECUTE format('INSERT INTO %I SELECT %s, value FROM heap.%I', name || '_raw', key, name);
  -- A small table is cheaper to read whole, so these are planned as large ones.
  UPDATE pg_class SET reltuples = 1e6 WHERE oid = name::regclass;
END $$;

-- Whether INSERT writes the keys that SQL computed.
CREATE FUNCTION writes_same_keys(name text, OUT same boolean) LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('INSERT INTO %I SELECT * FROM heap.%I', name || '_copy', name);
  EXECUTE format('SELECT ARRAY(SELECT t FROM (SELECT * FROM %I) t ORDER BY key)::text = ARRAY(SELECT t FROM (SELECT * FROM %I) t ORDER BY key)::text',
                 name || '_raw', name || '_copy_raw') INTO same;
END $$;

-- As compare, for queries that must need no Sort.
CREATE FUNCTION compare_in_order(script text) RETURNS SETOF text LANGUAGE sql
SET enable_sort = off SET enable_incremental_sort = off AS $$
  SELECT CASE WHEN line = query THEN line ELSE format('    %s,%s', coalesce(scan->>'Key Order', 'SORTED'), substr(line, 4)) END
  FROM string_to_table(trim(script, E' \n'), E'\n') written, trim(written) query, scans(query, 'COSTS') scan, compare(query) line
$$;

CREATE FUNCTION byte(number bigint) RETURNS bytea RETURN substr(int8send(number), 8);
CREATE FUNCTION inverted(bytes bytea) RETURNS bytea
RETURN (SELECT string_agg(byte(255 - get_byte(bytes, i)), '' ORDER BY i) FROM generate_series(0, length(bytes) - 1) i);
CREATE FUNCTION utf8(words text) RETURNS bytea RETURN convert_to(words, 'UTF8');
CREATE FUNCTION millis(at timestamptz) RETURNS bigint RETURN extract(epoch FROM at) * 1000;

-- A hash of the user, and the newest event first.
CREATE TABLE heap.hashed AS
SELECT ('user' || n) COLLATE "C" AS name, timestamptz '2024-01-01' + step * interval '1 h' AS at, n * step AS value
FROM generate_series(1, 40) n, generate_series(1, 10) step;
CALL store('hashed', $$utf8(left(md5(name), 4) || '_' || name || '|') || int8send(9223372036854775807 - millis(at))$$,
           'name text COLLATE "C", at timestamptz(3)',
           $$encoding 'binary', row_key '{md5_hex(name, 4)}_{name}|{reverse_long(at)}'$$);
SELECT writes_same_keys('hashed');
SELECT compare($$
  SELECT * FROM hashed
  SELECT * FROM hashed WHERE name = 'user7' AND at = '2024-01-01 03:00'
  SELECT * FROM hashed WHERE name IN ('user7', 'user8', 'nobody') AND at > '2024-01-01 07:00'
  SELECT * FROM hashed WHERE name > 'user38'
  SELECT name, min(at), max(at) FROM hashed GROUP BY name
$$);
SELECT compare_in_order($$
  SELECT * FROM hashed WHERE name = 'user7' ORDER BY at DESC LIMIT 3
  SELECT * FROM hashed WHERE name = 'user7' ORDER BY at LIMIT 3
  SELECT name FROM hashed ORDER BY name
$$);

-- Sixteen buckets, and numbers of both signs.
CREATE TABLE heap.modded AS SELECT id, line::smallint, id * line AS value FROM generate_series(-300, 699) id, generate_series(1, 3) line;
CALL store('modded', 'byte((id % 16 + 16) % 16) || int4send(id) || int2send(line)', 'id int, line smallint',
           $$encoding 'binary', row_key '{mod(id, 16)}{id}{line}'$$);
SELECT writes_same_keys('modded');
SELECT FROM hbase_flush('native', 'regress_key_idioms');
EXPLAIN (COSTS OFF) SELECT * FROM modded WHERE id = -7 AND line = 2;
EXPLAIN (COSTS OFF) SELECT * FROM modded WHERE id > 5 ORDER BY id LIMIT 3;
EXPLAIN (COSTS OFF) SELECT * FROM modded WHERE line = 2;
SELECT compare($$
  SELECT * FROM modded WHERE id = -7 AND line = 2
  SELECT * FROM modded WHERE id IN (-17, 0, 16, 5000) AND line IN (1, 3)
  SELECT * FROM modded WHERE id BETWEEN -20 AND 19
  SELECT * FROM modded WHERE id = 3 OR id > 690
  SELECT * FROM modded WHERE line = 2
  SELECT * FROM modded WHERE id IN (SELECT n * 7 FROM generate_series(-5, 5) n)
  SELECT n, value FROM generate_series(1, 5) n JOIN modded ON id = n * 100
  SELECT min(id), max(id), count(*) FROM modded WHERE id < 100
  SELECT min(id), max(id) FROM modded
$$);
SELECT compare_in_order($$
  SELECT id FROM modded ORDER BY id
  SELECT * FROM modded ORDER BY id, line
  SELECT id FROM modded WHERE id > -50 ORDER BY id DESC
  SELECT id FROM modded WHERE id > 5 ORDER BY id LIMIT 10
  SELECT id FROM modded WHERE id < 5 ORDER BY id DESC LIMIT 10 OFFSET 10
  SELECT * FROM modded WHERE id = 20 ORDER BY line DESC
  SELECT id FROM modded WHERE id > 5000 ORDER BY id
$$);

-- Buckets and numbers as digits.
CREATE TABLE heap.modded_text AS SELECT id, id AS value FROM generate_series(0, 499) id;
CALL store('modded_text', $$utf8(to_char(id % 12, 'FM00-') || to_char(id, 'FM000000'))$$, $$id int OPTIONS (width '6')$$,
           $$row_key '{mod_text(id, 12, 2)}-{id}'$$);
SELECT writes_same_keys('modded_text');
SELECT compare($$
  SELECT * FROM modded_text WHERE id IN (7, 100, -1, 1234567)
  SELECT * FROM modded_text WHERE id >= 95 AND id < 105
$$);

-- Salts of a column that lives in a cell.
CREATE TABLE heap.by_cell AS SELECT id, id % 50 AS value FROM generate_series(1, 400) id;
CALL store('by_cell', $$decode(left(md5(value::text), 2), 'hex') || int4send(id)$$, 'id int',
           $$encoding 'binary', row_key '{md5(value, 1)}{id}'$$);
CREATE TABLE heap.digests AS SELECT value FROM generate_series(1, 100) value;
CALL store('digests', $$decode(md5(value::text), 'hex')$$, 'unused int', $$row_key '{md5(value, 16)}'$$);
ALTER FOREIGN TABLE digests DROP unused;
ALTER FOREIGN TABLE digests_copy DROP unused;
SELECT writes_same_keys('by_cell'), writes_same_keys('digests');
SELECT compare($$
  SELECT * FROM by_cell WHERE value = 7
  SELECT * FROM by_cell WHERE value = 7 AND id = 57
  SELECT * FROM by_cell WHERE id = 57
  SELECT * FROM digests WHERE value IN (5, 50, 500)
  SELECT * FROM digests WHERE value > 98
$$);
SELECT compare_in_order($$
  SELECT * FROM by_cell WHERE value = 7 ORDER BY id DESC
  SELECT * FROM by_cell ORDER BY id
$$);
INSERT INTO by_cell VALUES (1, NULL);

-- A salt of unknown formula: one id may be in several buckets.
CREATE TABLE heap.scattered AS SELECT value % 100 AS id, value FROM generate_series(1, 250) value;
CALL store('scattered', $$utf8(to_char(value % 11, 'FM00')) || int4send(id)$$, 'id int',
           $$encoding 'binary', row_key '{any_of(00..10)}{id}'$$);
SELECT compare($$
  SELECT * FROM scattered WHERE id = 7
  SELECT * FROM scattered WHERE id BETWEEN 10 AND 12
  SELECT * FROM scattered WHERE id IN (SELECT n * 7 FROM generate_series(1, 5) n)
  SELECT DISTINCT id FROM scattered
$$);
SELECT compare_in_order('SELECT id FROM scattered ORDER BY id DESC');
INSERT INTO scattered VALUES (1, 1);

-- A reversed id. Its salt is of the id as it reads.
CREATE TABLE heap.phones AS SELECT ('é' || value * 37) COLLATE "C" AS phone, value FROM generate_series(1, 300) value;
CALL store('phones', $$utf8(left(md5(phone), 1) || reverse(phone))$$, 'phone text COLLATE "C"',
           $$row_key '{md5_hex(phone, 1)}{reverse(phone)}'$$);
SELECT writes_same_keys('phones');
SELECT compare($$
  SELECT * FROM phones WHERE phone = 'é370'
  SELECT * FROM phones WHERE phone LIKE '%70'
  SELECT * FROM phones WHERE phone LIKE 'é11%'
  SELECT * FROM phones WHERE phone > 'é9'
  SELECT min(phone), max(phone) FROM phones
$$);

-- OrderedBytes needs no delimiters, and has NULLs.
CREATE TABLE heap.ordered AS
SELECT name COLLATE "C", id, row_number() OVER ()::int AS value
FROM unnest('{"",a,a1,ab,é,NULL}'::text[]) name, unnest('{-300,-1,0,7,NULL}'::int[]) id;
CALL store('ordered', $$coalesce(inverted('\x34' || utf8(name) || '\x00'), '\xfa') || coalesce('\x2b' || int4send(id # -2147483648), '\x05')$$,
           $$name text OPTIONS (descending 'true') COLLATE "C", id int$$, $$encoding 'ordered', row_key '{name}{id}'$$);
SELECT writes_same_keys('ordered');
SELECT compare($$
  SELECT * FROM ordered WHERE name = 'a' AND id = -1
  SELECT * FROM ordered WHERE name > 'a'
  SELECT * FROM ordered WHERE name LIKE 'a%'
  SELECT * FROM ordered WHERE name IS NULL AND id < 0
  SELECT * FROM ordered WHERE id IS NULL
  SELECT name, min(id), max(id) FROM ordered GROUP BY name
  SELECT min(name), max(name) FROM ordered WHERE value > 0
$$);
SELECT compare_in_order($$
  SELECT name FROM ordered ORDER BY name
  SELECT name FROM ordered ORDER BY name DESC
  SELECT * FROM ordered ORDER BY name DESC NULLS LAST, id NULLS FIRST
  SELECT * FROM ordered ORDER BY name DESC, id
  SELECT * FROM ordered WHERE id IS NOT NULL ORDER BY name DESC, id
$$);

-- Phoenix's separators: FF after a DESC value, and none before the NULLs at the end.
CREATE FUNCTION phoenix_salted(key bytea, buckets int) RETURNS bytea LANGUAGE plpgsql AS $$
DECLARE
  hash bigint := 1;
BEGIN
  FOR i IN 0 .. length(key) - 1 LOOP
    hash := (31 * hash + (get_byte(key, i) + 128) % 256 - 128)::bit(32)::int;
  END LOOP;
  RETURN byte(abs(hash) % buckets) || key;
END $$;
CREATE TABLE heap.phoenix AS
SELECT a COLLATE "C", b COLLATE "C", c COLLATE "C", row_number() OVER ()::int AS value
FROM unnest('{a,a1,ab,é,NULL}'::text[]) a, unnest('{a,a1,ab,NULL}'::text[]) b, unnest('{x,xy,NULL}'::text[]) c
WHERE coalesce(a, b, c) IS NOT NULL;
CREATE TABLE heap.old_phoenix AS TABLE heap.phoenix;
\set columns 'a text COLLATE "C", b text OPTIONS (descending ''true'') COLLATE "C", c text COLLATE "C"'
CALL store('phoenix', $$phoenix_salted(rtrim(coalesce(utf8(a), '') || '\x00' || coalesce(inverted(utf8(b)) || '\xff', '\x00') || coalesce(utf8(c), ''), '\x00'), 5)$$,
           :'columns', $$encoding 'phoenix', row_key '{phoenix_salt(5)}{a}{b}{c}'$$);
CALL store('old_phoenix', $$rtrim(coalesce(utf8(a), '') || '\x00' || coalesce(inverted(utf8(b)), '') || '\x00' || coalesce(utf8(c), ''), '\x00')$$,
           :'columns', $$encoding 'phoenix', row_key '{a}{b}{c}', row_key_order_optimizable 'false'$$);
SELECT writes_same_keys('phoenix'), writes_same_keys('old_phoenix');
SELECT compare($$
  SELECT * FROM phoenix WHERE a = 'é' AND b = 'a' AND c IN ('x', 'xy', '')
  SELECT * FROM phoenix WHERE a = 'a'
  SELECT * FROM phoenix WHERE a > 'a' AND a <= 'ab'
  SELECT * FROM phoenix WHERE a = 'a' AND b > 'a'
  SELECT * FROM phoenix WHERE a = 'a' AND b IS NULL AND c IS NULL
  SELECT * FROM phoenix WHERE a IS NULL AND b <= 'a1'
  SELECT * FROM phoenix WHERE b IS NULL
  SELECT * FROM phoenix WHERE c = 'x'
  SELECT a, min(b), max(b) FROM phoenix GROUP BY a
  SELECT DISTINCT a, b FROM phoenix
  SELECT * FROM old_phoenix WHERE a = 'a' AND b > 'a'
  SELECT a, min(b), max(b) FROM old_phoenix GROUP BY a
$$);
SELECT compare_in_order($$
  SELECT a FROM phoenix ORDER BY a
  SELECT * FROM phoenix ORDER BY a, b DESC, c NULLS FIRST
  SELECT * FROM phoenix ORDER BY a DESC, b, c DESC NULLS LAST
  SELECT b FROM phoenix WHERE a = 'a' ORDER BY b NULLS FIRST
  SELECT b FROM old_phoenix WHERE a = 'a' ORDER BY b DESC
$$);
INSERT INTO phoenix (value) VALUES (1);

-- A key that does not decode is NULL under set_null, wherever it lies.
ALTER FOREIGN TABLE modded OPTIONS (on_error 'set_null');
INSERT INTO modded_raw VALUES ('\x0500', 1);
INSERT INTO heap.modded VALUES (NULL, NULL, 1);
SET client_min_messages = warning;
SELECT compare($$
  SELECT * FROM modded WHERE id IS NULL
  SELECT DISTINCT id FROM modded
$$);
SELECT compare_in_order('SELECT id FROM modded ORDER BY id');
RESET client_min_messages;

-- A column for the whole key may stand beside the template.
ALTER FOREIGN TABLE modded_text_copy ADD whole text OPTIONS (source 'row_key');
INSERT INTO modded_text_copy VALUES (1000, 1, '04-001000'), (1001, 1, NULL);
INSERT INTO modded_text_copy VALUES (1002, 1, '04-001000');
SELECT * FROM modded_text_copy WHERE id >= 1000 ORDER BY id;
SELECT scan->>'HBase Operation', scan->>'Rows Read'
FROM unnest(ARRAY[$$whole IN ('04-001000', '05-000005')$$, $$whole LIKE '04-%' AND id > 400$$]) condition,
     scans('SELECT * FROM modded_text_copy WHERE ' || condition, 'ANALYZE') scan;

-- A rename follows a column into functions, and keeps it in its cell.
ALTER FOREIGN TABLE by_cell RENAME value TO "the value";
ALTER FOREIGN TABLE hashed RENAME name TO login;
ALTER FOREIGN TABLE hashed RENAME at TO seen_at;
SELECT ftoptions[4] FROM pg_foreign_table WHERE ftrelid IN ('by_cell'::regclass, 'hashed'::regclass) ORDER BY 1;
SELECT * FROM by_cell WHERE "the value" = 7 AND id = 57;

-- Templates that cannot be used.
SELECT format($$CREATE FOREIGN TABLE bad (id int, name text, seen timestamptz OPTIONS (source 'timestamp')) SERVER hbase OPTIONS (family 'd', row_key %L)$$, template)
FROM unnest(ARRAY['{sha1(id, 2)}{id}', '{md5_hex(id)}{id}', '{md5_hex(id, 33)}{id}', '{mod(id, 257)}{id}',
                  '{mod_text(id, 1000, 2)}{id}', '{mod(name, 4)}{name}', '{mod(nothing, 4)}{id}', '{md5(seen, 1)}{id}',
                  '{md5(reverse(name), 1)}{id}', '{id}|{phoenix_salt(4)}', '{any_of(9..1)}{id}', '{any_of(a, bc)}{id}',
                  '{any_byte(4)}', '{id}|{reverse(ID)}', '{reverse_long(name)}']) template \gexec
