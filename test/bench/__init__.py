"""Times hbase_fdw beside Apache Phoenix, HBase's AggregationClient and a heap table."""
