"""What EXPLAIN ANALYZE says of a query's foreign scan."""


def scan_node(db, query):
    node = db.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {query}").fetchone()[0][0]["Plan"]
    while node["Node Type"] != "Foreign Scan":
        node = node["Plans"][0]
    return node
