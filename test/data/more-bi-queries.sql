-- name: orders-by-hour-of-day (Metabase)
SELECT CAST(extract(hour from "orders"."created_at") AS integer) AS "created_at", COUNT(*) AS "count"
FROM "orders"
WHERE ("orders"."is_gift" = FALSE) AND ("orders"."price" BETWEEN 10 AND 250)
GROUP BY CAST(extract(hour from "orders"."created_at") AS integer)
ORDER BY CAST(extract(hour from "orders"."created_at") AS integer) ASC;

-- name: day-of-week-from-monday (Metabase)
SELECT COALESCE(NULLIF(((CAST(extract(dow from "orders"."created_at") AS integer) + 1) + 6) % 7, 0), 7) AS "created_at",
       "orders"."country" AS "country", AVG("orders"."price") AS "avg", STDDEV_POP("orders"."quantity") AS "stddev"
FROM "orders"
WHERE ("orders"."country" IS NOT NULL) AND (("orders"."country" <> '') OR ("orders"."country" IS NULL))
GROUP BY COALESCE(NULLIF(((CAST(extract(dow from "orders"."created_at") AS integer) + 1) + 6) % 7, 0), 7), "orders"."country"
ORDER BY 1 ASC, "orders"."country" ASC;

-- name: cumulative-sum-by-month (Metabase)
SELECT "source"."created_at" AS "created_at",
       SUM(SUM("source"."price")) OVER (ORDER BY "source"."created_at" ASC ROWS UNBOUNDED PRECEDING) AS "sum",
       LAG(COUNT(*), 1) OVER (ORDER BY "source"."created_at" ASC) AS "Previous month"
FROM (SELECT DATE_TRUNC('month', "orders"."created_at") AS "created_at", "orders"."price" AS "price"
      FROM "orders"
      WHERE ("orders"."status" = 'paid') OR ("orders"."status" = 'shipped')) AS "source"
GROUP BY "source"."created_at"
ORDER BY "source"."created_at" ASC;

-- name: regex-extract-custom-column (Metabase)
SELECT "source"."First word" AS "First word", COUNT(*) AS "count", MAX("source"."quantity") AS "max"
FROM (SELECT "orders"."quantity" AS "quantity", "orders"."shop_id" AS "shop_id", substring("orders"."note" FROM '^\w+') AS "First word"
      FROM "orders") AS "source"
WHERE "source"."shop_id" = 9
GROUP BY "source"."First word"
ORDER BY "count" DESC, "source"."First word" ASC;

-- name: days-to-ship-distribution (Metabase)
SELECT "source"."Days to ship" AS "Days to ship", COUNT(*) AS "count"
FROM (SELECT CAST(extract(day from (DATE_TRUNC('day', CAST("orders"."ship_date" AS timestamp))
                                    - DATE_TRUNC('day', CAST("orders"."created_at" AS timestamp)))) AS integer) AS "Days to ship"
      FROM "orders"
      WHERE "orders"."ship_date" IS NOT NULL) AS "source"
GROUP BY "source"."Days to ship"
ORDER BY "source"."Days to ship" ASC;

-- name: average-of-daily-counts (Metabase)
SELECT DATE_TRUNC('quarter', "source"."created_at") AS "created_at", AVG("source"."count") AS "avg", MAX("source"."sum") AS "max"
FROM (SELECT CAST("orders"."created_at" AS date) AS "created_at", COUNT(*) AS "count",
             SUM(CASE WHEN "orders"."discount" > 0.25 THEN "orders"."price" ELSE 0.0 END) AS "sum"
      FROM "orders"
      GROUP BY CAST("orders"."created_at" AS date)) AS "source"
WHERE "source"."count" > 3
GROUP BY DATE_TRUNC('quarter', "source"."created_at")
ORDER BY DATE_TRUNC('quarter', "source"."created_at") ASC;

-- name: drill-through-to-rows (Metabase)
SELECT "orders"."shop_id" AS "shop_id", "orders"."created_at" AS "created_at", "orders"."order_id" AS "order_id",
       "orders"."price" AS "price", "orders"."note" AS "note", "Shops"."name" AS "Shops__name"
FROM "orders"
LEFT JOIN "shops" AS "Shops" ON "orders"."shop_id" = "Shops"."shop_id"
WHERE ("orders"."created_at" >= timestamp with time zone '2024-11-03 00:00:00.000-04:00')
  AND ("orders"."created_at" < timestamp with time zone '2024-11-10 00:00:00.000-05:00')
  AND ("orders"."status" = 'returned')
ORDER BY "orders"."order_id" ASC
LIMIT 2000;

-- name: concatenated-segment-label (Metabase)
SELECT "source"."Segment" AS "Segment", SUM("source"."quantity") AS "sum", VAR_POP("source"."price") AS "var"
FROM (SELECT "orders"."quantity" AS "quantity", "orders"."price" AS "price",
             CONCAT(UPPER("orders"."status"), ' / ', COALESCE("orders"."country", 'unknown')) AS "Segment"
      FROM "orders") AS "source"
GROUP BY "source"."Segment"
ORDER BY "source"."Segment" ASC;

-- name: big-number-with-trend (Superset)
SELECT DATE_TRUNC('day', ship_date) AS ship_date, SUM(price * quantity * (1 - COALESCE(discount, 0))::numeric) AS "Net revenue"
FROM orders
WHERE ship_date >= TO_DATE('2025-01-01', 'YYYY-MM-DD') AND ship_date < TO_DATE('2025-04-01', 'YYYY-MM-DD')
  AND ((quantity > 0))
GROUP BY DATE_TRUNC('day', ship_date)
ORDER BY 1
LIMIT 50000;

-- name: heatmap-of-weekday-and-hour (Superset)
SELECT TO_CHAR(created_at, 'Dy') AS "Weekday", EXTRACT(HOUR FROM created_at) AS "Hour", COUNT(*) AS count
FROM orders
WHERE created_at >= TO_TIMESTAMP('2023-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US')
  AND created_at < TO_TIMESTAMP('2024-01-01 00:00:00.000000', 'YYYY-MM-DD HH24:MI:SS.US')
GROUP BY TO_CHAR(created_at, 'Dy'), EXTRACT(HOUR FROM created_at)
ORDER BY count DESC, 1, 2
LIMIT 10000;

-- name: table-with-ratio-metrics (Superset)
SELECT country AS country, is_gift AS is_gift,
       SUM(CASE WHEN status = 'returned' THEN 1 ELSE 0 END) * 100.0 / NULLIF(COUNT(*), 0) AS "Return rate",
       COUNT(DISTINCT shop_id) AS "COUNT_DISTINCT(shop_id)", AVG(discount) AS "AVG(discount)"
FROM orders
WHERE (country NOT IN ('CN', 'BR')) AND price IS NOT NULL
GROUP BY country, is_gift
HAVING (SUM(price) > 1000)
ORDER BY "Return rate" DESC, 1, 2
LIMIT 1000;

-- name: saturday-ending-weeks (Superset)
SELECT DATE_TRUNC('week', created_at + INTERVAL '1 day') + INTERVAL '5 day' AS created_at, region AS region, sum(quantity) AS "SUM(quantity)"
FROM (SELECT o.created_at, o.quantity, o.status, s.region FROM orders o JOIN shops s USING (shop_id)) AS virtual_table
WHERE region IN ('north', 'online') AND status != 'new'
GROUP BY DATE_TRUNC('week', created_at + INTERVAL '1 day') + INTERVAL '5 day', region
ORDER BY "SUM(quantity)" DESC, 1, 2
LIMIT 10000;

-- name: series-limit-by-prequery (Superset)
SELECT DATE_TRUNC('year', created_at) AS __timestamp, status AS status, country AS country, min(price) AS "MIN(price)", max(price) AS "MAX(price)"
FROM orders
WHERE (status = 'shipped' AND country = 'US' OR status = 'paid' AND country = 'US' OR status = 'shipped' AND country = 'DE'
       OR status IS NULL AND country = 'US')
GROUP BY status, country, DATE_TRUNC('year', created_at)
ORDER BY 1, 2, 3
LIMIT 10000;

-- name: histogram-in-sql-lab (Superset)
SELECT width_bucket(price, 0, 500, 20) AS bucket, count(*) AS frequency, round(avg(quantity), 2) AS units,
       corr(price, quantity) IS NOT NULL AS has_correlation
FROM orders
WHERE price > 0
GROUP BY 1
ORDER BY 1
LIMIT 1001;

-- name: raw-records-second-page (Superset)
SELECT order_id AS order_id, created_at AS created_at, note AS note, price AS price
FROM orders
WHERE note ILIKE 'note 12%' AND shop_id <= 25
ORDER BY price DESC, order_id ASC
LIMIT 20 OFFSET 20;

-- name: binned-series-with-date-bin (Grafana)
SELECT date_bin('6 hours', created_at, TIMESTAMPTZ '2000-01-01 00:00:00+00') AS "time", country AS metric, sum(price) AS value
FROM orders
WHERE created_at BETWEEN '2025-03-01T00:00:00Z' AND '2025-04-01T00:00:00Z' AND country IN ('US','GB','JP')
GROUP BY 1, 2
ORDER BY 1, 2;

-- name: stat-panel-of-totals (Grafana)
SELECT count(*) AS "Orders", count(DISTINCT country) AS "Countries", sum(price)::float AS "Sales",
       extract(epoch from max(created_at)) * 1000 AS "Last order", bool_or(is_gift) AS "Any gift"
FROM orders
WHERE created_at >= '2025-06-01T00:00:00Z' AND created_at <= '2025-08-31T23:59:59Z' AND ('All' = 'All' OR status = 'All');

-- name: latency-style-percentiles (Grafana)
SELECT floor(extract(epoch from created_at)/604800)*604800 AS "time",
       percentile_cont(0.5) WITHIN GROUP (ORDER BY quantity) AS "p50",
       percentile_cont(0.95) WITHIN GROUP (ORDER BY quantity) AS "p95"
FROM orders
WHERE created_at BETWEEN '2024-01-01T00:00:00Z' AND '2024-12-31T23:59:59Z'
GROUP BY 1
ORDER BY 1;

-- name: series-with-gaps-filled (Grafana)
WITH days AS (SELECT generate_series('2024-03-01T00:00:00Z'::timestamptz, '2024-03-31T00:00:00Z'::timestamptz, '1 day')::date AS day),
     sales AS (SELECT created_at::date AS day, count(*) AS n
               FROM orders
               WHERE shop_id = 33 AND created_at BETWEEN '2024-03-01T00:00:00Z' AND '2024-03-31T00:00:00Z'
               GROUP BY 1)
SELECT days.day AS "time", coalesce(sales.n, 0) AS "orders"
FROM days LEFT JOIN sales USING (day)
ORDER BY 1;

-- name: chained-variable-with-regex (Grafana)
SELECT DISTINCT status
FROM orders
WHERE country ~ '^(DE|FR|ES)$' AND shop_id::text IN ('1','2','3') AND status IS NOT NULL
ORDER BY 1;

-- name: bar-gauge-of-top-shops (Grafana)
SELECT s.name AS metric, sum(o.price * o.quantity) AS value
FROM orders o
JOIN shops s ON s.shop_id = o.shop_id
WHERE o.created_at BETWEEN '2025-10-01T00:00:00Z' AND '2025-12-01T00:00:00Z' AND s.region IN ('east','west')
GROUP BY s.name
ORDER BY value DESC NULLS LAST, metric
LIMIT 10;

-- name: annotations-for-large-returns (Grafana)
SELECT extract(epoch from created_at) AS "time", 'Return of ' || price AS text, country AS tags
FROM orders
WHERE created_at BETWEEN '2024-05-01T00:00:00Z' AND '2024-09-01T00:00:00Z' AND status = 'returned' AND abs(quantity) * price > 3000
ORDER BY created_at, order_id
LIMIT 100;

-- name: bins-of-a-measure (Tableau)
SELECT CAST(FLOOR(("orders"."price" / 25.5)) AS BIGINT) AS "Price (bin)", COUNT("orders"."price") AS "cnt:price:ok"
FROM "orders" "orders"
WHERE (NOT ("orders"."price" IS NULL))
GROUP BY 1;

-- name: month-year-as-integer (Tableau)
SELECT ((CAST(TRUNC(EXTRACT(YEAR FROM "orders"."ship_date")) AS INTEGER) * 100) + CAST(TRUNC(EXTRACT(MONTH FROM "orders"."ship_date")) AS INTEGER)) AS "my:ship_date:ok",
       (CASE WHEN ("orders"."country" IN ('DE', 'ES', 'FR', 'GB')) THEN 'Europe' WHEN ("orders"."country" IN ('CN', 'IN', 'JP')) THEN 'Asia'
             ELSE "orders"."country" END) AS "Country (group)",
       AVG(CAST("orders"."quantity" AS DOUBLE PRECISION)) AS "avg:quantity:ok"
FROM "orders" "orders"
GROUP BY 1, 2;

-- name: fiscal-year-from-april (Tableau)
SELECT CAST(TRUNC(EXTRACT(YEAR FROM ("orders"."created_at" + 9 * INTERVAL '1 MONTH'))) AS INTEGER) AS "yr:created_at:ok",
       CAST(FLOOR((7 + EXTRACT(DOY FROM "orders"."created_at") - 1 + EXTRACT(DOW FROM DATE_TRUNC('YEAR', "orders"."created_at"))) / 7) AS INTEGER) AS "wk:created_at:ok",
       SUM(COALESCE("orders"."price", 0)) AS "sum:Calculation_1:ok"
FROM "orders" "orders"
GROUP BY 1, 2;

-- name: share-of-a-table-scoped-total (Tableau)
SELECT "t0"."status" AS "status", ("t0"."sum_price" / NULLIF("t1"."__measure__0", 0)) AS "usr:share:ok"
FROM (SELECT CAST("orders"."status" AS TEXT) AS "status", SUM("orders"."price") AS "sum_price" FROM "orders" "orders" GROUP BY 1) "t0"
CROSS JOIN (SELECT SUM("orders"."price") AS "__measure__0" FROM "orders" "orders" HAVING (COUNT(1) > 0)) "t1";

-- name: split-and-wildcard-filter (Tableau)
SELECT LTRIM(RTRIM(SPLIT_PART(CAST("orders"."note" AS TEXT), ' ', 1))) AS "Note - Split 1",
       (CASE WHEN "orders"."is_gift" THEN 1 WHEN NOT "orders"."is_gift" THEN 0 ELSE NULL END) AS "is_gift",
       COUNT(1) AS "cnt:orders:ok", MIN(LENGTH("orders"."note")) AS "min:length:ok"
FROM "orders" "orders"
WHERE (SUBSTR(CAST(UPPER("orders"."status") AS TEXT), 1, LENGTH('SH')) = 'SH')
GROUP BY 1, 2;

-- name: relationship-with-null-safe-keys (Tableau)
SELECT "t0"."region" AS "region", SUM("orders"."quantity") AS "sum:quantity:ok", MAX("orders"."ship_date") AS "max:ship_date:ok"
FROM "orders" "orders"
INNER JOIN (SELECT "shops"."shop_id" AS "shop_id", CAST("shops"."region" AS TEXT) AS "region" FROM "shops" "shops" GROUP BY 1, 2) "t0"
        ON ("orders"."shop_id" IS NOT DISTINCT FROM "t0"."shop_id")
WHERE (("orders"."discount" >= 0.099999999999999006) AND ("orders"."discount" <= 0.40000000000000402))
GROUP BY 1;

-- name: average-order-age-in-hours (Tableau)
SELECT CAST("orders"."country" AS TEXT) AS "country",
       AVG((CAST("orders"."ship_date" AS DATE) - CAST("orders"."created_at" AS DATE)) * 24
           - CAST(EXTRACT(HOUR FROM "orders"."created_at") AS INTEGER)) AS "avg:Hours to ship:ok",
       SUM(POWER("orders"."quantity", 2)) AS "sum:Squared:ok", SUM(SIGN("orders"."quantity")) AS "sum:Sign:ok"
FROM "orders" "orders"
GROUP BY 1;

-- name: card-of-one-measure (Power BI)
select sum("rows"."price") as "a0", count("rows"."price") as "a1", min("rows"."ship_date") as "a2"
from (select "_"."price", "_"."ship_date"
      from "orders" "_"
      where ("_"."country" = 'US' and "_"."country" is not null) and (not "_"."is_gift" or "_"."is_gift" is null)) "rows";

-- name: matrix-by-year-and-month (Power BI)
select "_"."Year", "_"."Month", "_"."a0"
from (select "rows"."Year" as "Year", "rows"."Month" as "Month", avg(cast("rows"."quantity" as double precision)) as "a0"
      from (select cast(date_part('year', "_"."created_at") as integer) as "Year",
                   cast(date_part('month', "_"."created_at") as integer) as "Month", "_"."quantity" as "quantity"
            from "orders" "_") "rows"
      group by "Year", "Month") "_"
where not "_"."a0" is null
order by "_"."Year", "_"."Month"
limit 1000001;

-- name: top-n-visual-filter (Power BI)
select "rows"."shop_id" as "shop_id", "rows"."status" as "status", count(1) as "a0"
from (select "$Outer"."shop_id", "$Outer"."status"
      from "orders" "$Outer"
      where exists (select 1
                    from (select "shop_id" from "shops" where "region" = 'south' order by "name" limit 3) "$Inner"
                    where "$Outer"."shop_id" = "$Inner"."shop_id" or "$Outer"."shop_id" is null and "$Inner"."shop_id" is null)) "rows"
group by "shop_id", "status"
order by "shop_id", "status"
limit 1000001;

-- name: replaced-values-and-conditional-column (Power BI)
select "rows"."Status" as "Status", "rows"."Size" as "Size", sum("rows"."discount") as "a0"
from (select replace("_"."status", 'new', 'open') as "Status", "_"."discount" as "discount",
             case when "_"."quantity" >= 7 then 'Large' when "_"."quantity" >= 3 then 'Medium' else 'Small' end as "Size"
      from "orders" "_"
      where position('N' in case when "_"."note" is not null then "_"."note" else '' end) = 1) "rows"
group by "Status", "Size"
order by "Status", "Size"
limit 1000001;

-- name: incremental-refresh-partition (Power BI)
select "_"."shop_id", "_"."order_id", "_"."created_at", "_"."customer_id", "_"."price"
from "orders" "_"
where "_"."created_at" >= timestamp '2025-11-02 00:00:00' and "_"."created_at" < timestamp '2025-11-03 00:00:00';

-- name: slicer-pairs-as-row-filter (Power BI)
select "rows"."region" as "region", count(distinct("rows"."ship_date")) as "a0", max("rows"."price") as "a1"
from (select "$Inner"."region", "$Outer"."ship_date", "$Outer"."price", "$Outer"."country", "$Outer"."status"
      from "orders" "$Outer"
      inner join "shops" "$Inner" on ("$Outer"."shop_id" = "$Inner"."shop_id")) "rows"
where ("rows"."country", "rows"."status") in (('US', 'paid'), ('DE', 'shipped'), ('JP', 'new'))
group by "region"
order by "region"
limit 1000001;

-- name: dates-in-a-converted-zone (Looker)
SELECT (DATE((orders."created_at") AT TIME ZONE 'Europe/Berlin')) AS "orders.created_date",
       COUNT(*) AS "orders.count",
       COALESCE(SUM(CASE WHEN (UPPER(orders."country") = UPPER('de')) THEN orders."price" ELSE NULL END), 0) AS "orders.domestic_sales"
FROM orders AS orders
WHERE (((orders."created_at") >= ((SELECT (DATE_TRUNC('day', TIMESTAMP '2025-04-15 12:00:00') + (-29 || ' day')::INTERVAL) AT TIME ZONE 'Europe/Berlin'))
  AND (orders."created_at") < ((SELECT (DATE_TRUNC('day', TIMESTAMP '2025-04-15 12:00:00') + (1 || ' day')::INTERVAL) AT TIME ZONE 'Europe/Berlin'))))
GROUP BY 1
ORDER BY 1 DESC
FETCH NEXT 500 ROWS ONLY;

-- name: weekday-name-and-index (Looker)
SELECT (MOD(EXTRACT(DOW FROM orders."created_at")::integer - 1 + 7, 7)) AS "orders.created_day_of_week_index",
       (TRIM(TO_CHAR(orders."created_at", 'Day'))) AS "orders.created_day_of_week",
       AVG(orders."price") AS "orders.average_price"
FROM orders AS orders
WHERE (orders."status") NOT LIKE 'ret%' OR (orders."status") IS NULL
GROUP BY 1, 2
ORDER BY 1
FETCH NEXT 500 ROWS ONLY;

-- name: derived-table-of-customer-facts (Looker)
WITH customer_facts AS (SELECT customer_id, COUNT(*) AS lifetime_orders, SUM(price) AS lifetime_value,
                               MAX(created_at) - MIN(created_at) AS tenure
                        FROM orders
                        GROUP BY 1)
SELECT CASE WHEN customer_facts.lifetime_orders < 5 THEN '0' WHEN customer_facts.lifetime_orders < 12 THEN '1' ELSE '2' END AS "customer_facts.tier__sort_",
       COUNT(*) AS "customer_facts.count", AVG(customer_facts.lifetime_value) AS "customer_facts.average_value",
       MAX(customer_facts.tenure) AS "customer_facts.longest_tenure"
FROM customer_facts
GROUP BY 1
ORDER BY 1
FETCH NEXT 500 ROWS ONLY;

-- name: list-measure-with-totals (Looker)
SELECT (TO_CHAR(DATE_TRUNC('quarter', orders."created_at"), 'YYYY-"Q"Q')) AS "orders.created_quarter",
       ARRAY_TO_STRING(ARRAY_AGG(DISTINCT orders."status" ORDER BY orders."status"), '|RECORD|') AS "orders.status_list",
       COUNT(DISTINCT CASE WHEN orders."is_gift" THEN orders."shop_id" ELSE NULL END) AS "orders.gift_shops"
FROM orders AS orders
WHERE (orders."quantity") > 8
GROUP BY (DATE_TRUNC('quarter', orders."created_at"))
ORDER BY 1
FETCH NEXT 500 ROWS ONLY;

-- name: subtotals-over-a-join (Looker)
SELECT shops."region" AS "shops.region", orders."status" AS "orders.status",
       GROUPING(shops."region", orders."status") AS "grouping",
       COUNT(*) AS "orders.count", COALESCE(SUM(GREATEST(orders."quantity", 0) * orders."price"), 0) AS "orders.gross"
FROM orders AS orders
LEFT JOIN shops AS shops ON orders."shop_id" = shops."shop_id"
WHERE (EXTRACT(YEAR FROM orders."created_at")::integer) = 2025
GROUP BY ROLLUP (1, 2)
ORDER BY 3, 1, 2
FETCH NEXT 500 ROWS ONLY;
