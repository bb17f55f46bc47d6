"""Times hbase_fdw beside Apache Phoenix, HBase's own clients and a heap table."""
