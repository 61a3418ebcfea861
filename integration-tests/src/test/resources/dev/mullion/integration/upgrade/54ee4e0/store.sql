CREATE VIEW worth (shop, total) AS SELECT shop, SUM(price * qty) FROM db.sales GROUP BY shop;
CREATE VIEW regions AS SELECT s.region, w.total FROM views.worth w JOIN db.shops s ON s.id = w.shop;
CREATE VIEW running AS ROLLING SUM(qty) OVER 2 ROWS SORT t PER shop AS pair (db.sales);
CREATE VIEW pairs AS SELECT id, pair FROM views.running WHERE shop = 1;
PUBLISH VIEW regions TO ALL;
PUBLISH VIEW pairs TO ana;

CREATE ROLLUP hourly AS
  SELECT time_bucket('1 hour', t) AS bucket, count(*) AS sales, sum(qty) AS qty, sum(price) AS total,
         avg(price) AS mean, sum(price * qty) / sum(qty) AS weighted
  FROM db.sales GROUP BY 1;
CREATE ROLLUP daily AS
  SELECT time_bucket('1 day', bucket) AS bucket, sum(total) AS total, sum(total) / sum(qty) AS ratio
  FROM rollups.hourly GROUP BY 1;
CREATE ROLLUP regional WITH (lookback = '1 day') AS
  SELECT CAST(s.t AS DATE) AS bucket, p.region, sum(s.qty) AS qty
  FROM db.sales s JOIN db.shops p ON p.id = s.shop GROUP BY 1, 2;
CREATE ROLLUP watched WITH (detect = 'triggers') AS
  SELECT time_bucket('1 day', t) AS bucket, sum(n) AS n FROM db.readings GROUP BY 1;
CREATE ROLLUP frozen WITH (freeze_after = '30 days', detect = 'triggers') AS
  SELECT time_bucket('1 day', t) AS bucket, sum(n) AS n, avg(n) AS mean FROM db.visits GROUP BY 1;
CREATE ROLLUP cold WITH (freeze_after = '30 days') AS
  SELECT time_bucket('1 day', t) AS bucket, max(n) AS most FROM db.visits GROUP BY 1;

CREATE CONTINUOUS QUERY fares WITH (poll = '50 milliseconds') AS
  INSERT INTO local.fares
  WITH added AS (SELECT t, fare FROM APPENDS(TABLE db.rides))
  SELECT window_end, count(*) AS rides, sum(fare) AS total, avg(fare) AS mean
  FROM TUMBLE(TABLE added, 't', INTERVAL 1 HOUR) GROUP BY window_end;
