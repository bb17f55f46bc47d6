-- Every type comes back as it went in, under the text encoding too, whatever the session's formats.
CREATE TABLE heap.sales_as_text AS TABLE heap.sales;
SET DateStyle = 'German';
SET extra_float_digits = -5;
CALL mirror('sales_as_text', $$family 'd'$$, '{5}');
RESET DateStyle;
RESET extra_float_digits;
SELECT compare($$
  SELECT * FROM sales
  SELECT * FROM sales_as_text
  SELECT count(*) FROM sales_as_text GROUP BY small, medium, large, single, double, price, loose, flag, label, country, token, day, local_time, instant
$$);

CREATE FOREIGN TABLE notes (owner text, id int, body text, at timestamptz OPTIONS (family 'meta'), score numeric)
SERVER hbase OPTIONS (table_name 'regress_notes', family 'd', encoding 'binary', row_key '{owner}||{id}', batch_size '2');
SET client_min_messages = warning;
SELECT hbase_drop_table('hbase', 'regress_notes', if_exists => true);
SELECT hbase_create_table('notes');
RESET client_min_messages;
EXPLAIN (COSTS OFF) INSERT INTO notes VALUES ('ann', 1);

-- A row exists through any mapped family, or through the marker. A missing cell is NULL, an empty one is not.
INSERT INTO notes VALUES ('ann', 1, 'first', NULL, 1), ('ann', 2, '', NULL, NULL), ('bob', 1, NULL, '2024-01-01 00:00+00', NULL),
                         ('bob', 2, NULL, NULL, NULL) RETURNING owner, id;
COPY notes (owner, id, body) FROM STDIN;
cy	1	copied
cy	2	\N
cy	1	copied again
\.
INSERT INTO notes VALUES ('ann', 1, NULL, NULL, 2);
SELECT *, body IS NULL AS is_null FROM notes ORDER BY 1, 2;
SELECT count(*), count(body) FROM notes;
CREATE FOREIGN TABLE markers (key bytea, _row text) SERVER hbase OPTIONS (table_name 'regress_notes', family 'd');
SELECT * FROM markers WHERE _row IS NOT NULL ORDER BY 1;

-- What cannot be stored faithfully is refused.
INSERT INTO notes VALUES ('dee', NULL);
INSERT INTO notes VALUES ('d||ee', 1);
INSERT INTO notes VALUES ('dee|', 1);
INSERT INTO notes VALUES ('dee', 1, NULL, '2024-01-01 00:00:00.000001+00');
INSERT INTO notes VALUES ('dee', 1, NULL, 'infinity');
INSERT INTO notes VALUES ('dee', 1, NULL, NULL, 'NaN');
INSERT INTO notes VALUES (repeat('d', 40000), 1);
INSERT INTO markers VALUES ('');
ALTER FOREIGN TABLE markers ADD twin text OPTIONS (qualifier '\x5Frow');
INSERT INTO markers VALUES ('dee');
SELECT count(*) FROM notes;

-- A statement does not read its own writes, even with pages of one row.
ALTER FOREIGN TABLE notes OPTIONS (ADD fetch_size '1');
INSERT INTO notes SELECT owner || 'z', id FROM notes;
SELECT count(*) FROM notes;

CREATE FUNCTION notes_of(text) RETURNS bigint STABLE LANGUAGE plpgsql
AS 'BEGIN RETURN (SELECT count(*) FROM notes WHERE owner = $1); END';
INSERT INTO notes (owner, id, score) SELECT 'dot', id, notes_of('dot') + 0 * id FROM generate_series(1, 5) id;
SELECT count(*), max(score) FROM notes WHERE owner = 'dot';

-- AFTER triggers see the writes.
CREATE FUNCTION count_notes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE NOTICE '% notes', (SELECT count(*) FROM notes); RETURN NULL; END $$;
CREATE TRIGGER counted AFTER INSERT ON notes EXECUTE FUNCTION count_notes();
INSERT INTO notes VALUES ('eve', 1);
WITH added AS (INSERT INTO notes SELECT 'fay', id FROM notes WHERE owner = 'ann') SELECT 1;
COPY notes (owner, id) FROM STDIN;
gus	1
\.
DROP TRIGGER counted ON notes;

-- Rows are routed into a foreign partition.
CREATE TABLE all_notes (LIKE notes) PARTITION BY LIST (owner);
ALTER TABLE all_notes ATTACH PARTITION notes DEFAULT;
INSERT INTO all_notes VALUES ('hal', 1, 'routed');
COPY all_notes (owner, id) FROM STDIN;
hal	2
\.
SELECT * FROM notes WHERE owner = 'hal' ORDER BY id;
