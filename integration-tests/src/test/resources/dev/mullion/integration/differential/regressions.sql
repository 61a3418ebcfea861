-- a subquery in PARTITION BY
SELECT COUNT(*) OVER (PARTITION BY (SELECT MAX(id) FROM db.facts), EXISTS (SELECT 1 FROM db.facts f WHERE f.g = o.id)
  ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) FROM db.others o
=> 3; 3; 3; 4; 4; 4; 4

-- IGNORE NULLS in another call's argument
SELECT ABS(LAG(i) IGNORE NULLS OVER (ORDER BY id)) FROM db.others WHERE id BETWEEN 2 AND 5
=> null; 2; 2; 3

-- a key of GROUP BY among the operands of || and AND
SELECT (s || 'y') || (s || 'y'), (b AND g = 1) AND COUNT(*) = 1 FROM db.others WHERE id = 1 GROUP BY s || 'y', b AND g = 1
=> ayay, true

-- a window key that could raise an error
SELECT COUNT(*) OVER (PARTITION BY d - d ORDER BY d - d) FROM db.others WHERE id IN (1, 3, 4)
=> 2; 2; 1

-- an outer column beside a subquery's aggregates, under a window
SELECT id, RANK() OVER (ORDER BY id) FROM db.others WHERE g < ANY (SELECT m FROM db.others WHERE m < 2)
=> 1, 1; 2, 2; 7, 3

-- sums of what can only be NULL
SELECT AVG(f) FILTER (WHERE CAST(NULL AS DOUBLE) > f), SUM(CAST(NULL AS INTEGER)) FILTER (WHERE m > 0) FROM db.facts
=> null, null

-- a checked sum in each group
SELECT SUM(w) FROM db.others WHERE g IN (1, 2) GROUP BY g
=> 3.5000000000; 3.0000000000

-- a day that the Julian calendar skips
SELECT d FROM db.others WHERE id = 5
=> 1582-10-10

-- an error before the first row
SELECT n / g FROM db.others
=> DIVISION_BY_ZERO

-- an average of 28 whole digits, beside another window
SELECT MAX(tag) OVER (ORDER BY id), AVG(w) OVER (ORDER BY code) FROM db.facts WHERE id IN (1, 11)
=> x, -4999999999999999999999999999.9999999999; y, -9999999999999999999999999999.9999999999

-- a subquery over outer values that differ only in case
SELECT tag, (SELECT MIN(id) FROM db.facts i WHERE i.tag = o.tag) FROM db.facts o WHERE id <= 3
=> x, 1; X, 2; x, 1

-- a RANGE bound below the least BIGINT
SELECT COUNT(*) OVER (ORDER BY n DESC RANGE BETWEEN 1 PRECEDING AND 1 PRECEDING) FROM db.facts WHERE id IN (7, 12, 13)
=> 0; 1; 0

-- the least integers as products and quotients
SELECT i * 1, i / 1, n / 1, n / 2 * 2, n - 0 FROM db.facts WHERE id = 7
=> -2147483648, -2147483648, -9223372036854775808, -9223372036854775808, -9223372036854775808

-- the least BIGINT taken from zero
SELECT 0 - n FROM db.facts WHERE id = 7
=> OVERFLOW

-- a frame before the only row
SELECT SUM(i) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 PRECEDING) FROM db.facts WHERE id = 1
=> null

-- a frame after the only row
SELECT COUNT(*) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND 2 FOLLOWING) FROM db.facts WHERE id = 1
=> 0

-- a second row where there is only one
SELECT NTH_VALUE(s, 2) OVER (ORDER BY id), LAG(s) OVER (ORDER BY id), LEAD(s) OVER (ORDER BY id) FROM db.facts WHERE id = 1
=> null, null, null

-- the fields of a date are signed
SELECT EXTRACT(YEAR FROM ts) - 3000, EXTRACT(MONTH FROM ts) - 13 < 0, EXTRACT(DAY FROM ts) - 32 < 0,
  EXTRACT(QUARTER FROM ts) - 5 < 0, EXTRACT(HOUR FROM ts) - 24 < 0, EXTRACT(MINUTE FROM ts) - 60 < 0
  FROM db.facts WHERE EXTRACT(YEAR FROM ts) = 1969
=> -1031, true, true, true, true, true

-- a value that is the same in every row is NULL on a padded row, for a filter above the join too
SELECT COUNT(*), COUNT(o.least) FROM db.facts f
  LEFT JOIN (SELECT id, (SELECT MIN(ts) FROM db.facts) AS least FROM db.others WHERE id <= 2) o ON f.id = o.id
  WHERE NOT (o.least = TIMESTAMP '2024-03-01 00:00:00')
=> 2, 2

-- a constant that no 32-bit column can hold matches no row of one
SELECT COUNT(*) FROM db.others WHERE g = CAST(-9223372036854775808 AS BIGINT)
=> 0

-- nor does it through a join
SELECT COUNT(*) FROM db.others o JOIN db.facts f ON o.g = f.n WHERE f.n = 5000000000
=> 0

-- a list may hold values that its 32-bit column cannot
SELECT id FROM db.facts WHERE id IN (1, 5000000000, -9223372036854775808)
=> 1

-- a sum of what can only be NULL, named in a derived table
SELECT SUM(SAFE_DIVIDE(1.005, CAST(NULL AS INTEGER))) FILTER (WHERE COUNT(f) > 4) OVER (PARTITION BY COUNT(f)) FROM db.others
=> null

-- a branch that is not taken cannot fail, though another holds an aggregate
SELECT i, CASE WHEN MIN(m) > 1 THEN 8 / i ELSE -1 END FROM db.others WHERE id IN (1, 5) GROUP BY i
=> 7, 1; 0, -1

-- nor though another holds a window
SELECT id, CASE WHEN MIN(m) OVER (PARTITION BY id) > 1 THEN 8 / i ELSE -1 END FROM db.others WHERE id IN (1, 5)
=> 1, 1; 5, -1

-- a number too large for the decimal that it is joined to does not match that type's largest
SELECT COUNT(b.id) FROM db.facts a LEFT JOIN db.facts b ON b.i = a.m WHERE a.id > 7
=> 1

-- nor is it found among such decimals
SELECT COUNT(*) FROM db.facts WHERE m IN (SELECT i FROM db.facts)
=> 1

-- nor does it match where NULLs do
SELECT COUNT(*) FROM db.facts a JOIN db.facts b ON b.i IS NOT DISTINCT FROM a.m
=> 5

-- a subquery in an outer join's condition does not repeat the padded rows
SELECT COUNT(*) FROM db.others o RIGHT JOIN db.facts f
ON o.tag IN (SELECT g.tag FROM db.facts g WHERE g.ts IS NOT DISTINCT FROM TIMESTAMP '2024-01-31 00:00:00' AND f.m = g.m)
=> 14

-- DISTINCT, with an order of its own, over an argument that could fail
SELECT STRING_AGG(DISTINCT SUBSTRING(tag FROM 0 FOR 2)) FROM db.others
=> X,x,y,z

-- and in a window
SELECT DISTINCT STRING_AGG(DISTINCT SUBSTRING(tag FROM 0 FOR 2)) OVER () FROM db.others WHERE tag = 'y'
=> y

-- a condition on a derived table's EXISTS
SELECT COUNT(o.id) FROM (SELECT d, EXISTS (SELECT id FROM db.facts) AS e FROM db.facts) f
LEFT JOIN db.others o ON f.d = o.d WHERE f.e
=> 6

-- a month is not 30 days, side by side
SELECT ts + INTERVAL '1 month', ts + INTERVAL '30 days' FROM db.others WHERE id = 1
=> 2024-02-29T00:00, 2024-03-01T00:00

-- nor as the two ends of a frame
SELECT MAX(n) FROM (SELECT COUNT(*) OVER (ORDER BY d RANGE BETWEEN INTERVAL '1 month' FOLLOWING AND INTERVAL '30 days' FOLLOWING) AS n
FROM db.others WHERE id IN (1, 3, 6)) w
=> 2

-- nor in two frames
SELECT COUNT(*) OVER (ORDER BY d RANGE INTERVAL '1 month' PRECEDING), COUNT(*) OVER (ORDER BY d RANGE INTERVAL '30 days' PRECEDING)
FROM db.others WHERE id IN (1, 6)
=> 1, 1; 1, 2

-- a limit over a comparison with rows written in the query
SELECT id FROM db.others WHERE id < ANY (SELECT * FROM (VALUES (1), (2))) LIMIT 5
=> 1

-- a limit over a difference by keys
SELECT COUNT(*) FROM (SELECT mail FROM db.typed EXCEPT SELECT mail FROM db.typed WHERE id > 2) q LIMIT 1
=> 1

-- two orders beside a window with no keys
SELECT COUNT(g) OVER (), RANK() OVER (PARTITION BY tag ORDER BY digits), ROW_NUMBER() OVER (ORDER BY id) FROM db.facts WHERE id IN (1, 3)
=> 2, 2, 1; 2, 1, 2

-- a remainder of decimals that have no type in common
SELECT huge % tiny FROM db.typed WHERE id = 1
=> 0.000000000000000000

-- zoned times on both sides of a comparison
SELECT COUNT(*) FROM (SELECT tz FROM db.typed UNION SELECT tz FROM db.typed) q WHERE tz IS NULL
=> 1

-- NOT IN over a correlated subquery that has a guard, and a NULL for one outer row only
SELECT id FROM db.typed o WHERE id IN (2, 4) AND f NOT IN (SELECT f FROM db.typed i WHERE CASE WHEN i.id < 0 THEN 3.0 / huge ELSE tiny END < 3 AND i.id = o.id + 1)
=> 4

-- a grouping above a filter above a join with no rows on one side
SELECT SUM(a.n) FROM (SELECT * FROM db.facts WHERE FALSE) a FULL JOIN db.others b ON a.g = b.g WHERE a.s IS NULL GROUP BY a.g
=> null

-- a NULL replacement for what is not there
SELECT REPLACE(code, s, digits) FROM db.facts WHERE id = 10
=> null

-- one subquery in the select list and in a filter above a window
SELECT id >= ANY (SELECT id FROM db.others), COUNT(m) OVER () FROM db.others QUALIFY id >= ANY (SELECT id FROM db.others) AND m >= COUNT(m) OVER ()
=> true, 6
