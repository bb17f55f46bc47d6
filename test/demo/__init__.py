"""Shows one GROUP BY running inside HBase's regions."""
