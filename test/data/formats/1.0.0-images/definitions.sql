-- As version 1.0.0 took it. hbase.json has what that version stored for these rows, and for the
-- indexes by_label, on the columns from label to blob, and "by é", on those from stock to id.
-- Never change either file.
CREATE FOREIGN TABLE stored (
  label text,
  amount bigint,
  is_new boolean OPTIONS (encoding 'binary'),
  day date OPTIONS (format 'DD/MM/YYYY'),
  at timestamptz OPTIONS (time_zone '+05:30'),
  ratio float8,
  token uuid OPTIONS (encoding 'binary'),
  blob bytea OPTIONS (encoding 'ordered'),
  stock int OPTIONS (encoding 'hive', if_missing '0'),
  code char(4) OPTIONS (encoding 'phoenix'),
  city text OPTIONS (charset 'LATIN1'),
  seen timestamp OPTIONS (encoding 'binary', stored_as 'epoch_seconds', width '4'),
  opens time,
  price numeric OPTIONS (encoding 'ordered', descending 'true'),
  owner text,
  id int OPTIONS (width '3')
) SERVER hbase OPTIONS (
  table_name 'TABLE_NAME', family 'd', row_key 'k#{md5_hex(owner, 2)}{reverse(owner)}|{id}');

CREATE TABLE expected (LIKE stored);
INSERT INTO expected VALUES
  ('a', -7, true, '2024-02-29', '2024-02-29 12:00:00.125+00', -0.5,
   '0f8fad5b-d9cb-469f-a165-70867728950e', '\x0001ff', 3, 'ab', 'Köln', '1999-12-31 23:59:59',
   '09:30', 19.9, 'ann', 1),
  ('b', 9007199254740993, false, '1969-07-20', '1969-07-20 20:17:40+00', 1e300,
   '00000000-0000-0000-0000-000000000000', '', 0, 'wxyz', '', '2030-01-01', '00:00', -1, 'bob', 2),
  ('c', 1, true, '2000-01-01', 'infinity', 'NaN', NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, 'é', 3),
  -- This row's entry is longer than a key may be.
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0, NULL, NULL, NULL, NULL, NULL, repeat('o', 8200), 4);
