-- As version 1.0.0 took it. hbase.json has what that version stored for these rows, and for
-- hbase_create_index('stored', 'by_label', '{label, price}'). Never change either file.
CREATE FOREIGN TABLE stored (
  id int, at timestamptz(3), label text, price numeric(12,2),
  weight float8 OPTIONS (encoding 'ordered', descending 'true'),
  is_new boolean OPTIONS (encoding 'text', qualifier 'new\x00'),
  day date OPTIONS (encoding 'phoenix', stored_as 'DATE'),
  code bigint OPTIONS (encoding 'hive'),
  extras jsonb OPTIONS (source 'family', family 'x')
) SERVER hbase OPTIONS (
  table_name 'TABLE_NAME', family 'd', encoding 'binary', row_key '{mod(id, 4)}{id}{reverse_long(at)}');

CREATE TABLE expected (LIKE stored);
INSERT INTO expected VALUES
  (1, '2024-02-29 12:00:00.125+00', 'Größe', 19.90, -0.5, true, '2024-03-01', 7, '{"a": "1", "b": "2"}'),
  (2, '1999-12-31 23:59:59+00', '', NULL, 1e300, false, '1969-07-20', -7, '{"c": ""}'),
  (7, '2030-01-01 00:00:00+00', repeat('long ', 60), -1.00, NULL, NULL, NULL, NULL, '{}'),
  (8, '2030-01-01 00:00:00+00', NULL, NULL, NULL, NULL, NULL, NULL, '{}');
