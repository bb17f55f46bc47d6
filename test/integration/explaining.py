"""What EXPLAIN ANALYZE says of a query's foreign scan."""


def scan_node(db, query):
    nodes = [db.execute(f"EXPLAIN (ANALYZE, FORMAT JSON) {query}").fetchone()[0][0]["Plan"]]
    while (node := nodes.pop(0))["Node Type"] != "Foreign Scan":
        nodes[:0] = node.get("Plans", [])
    return node
