-- Few rows, since sqlsmith joins many tables.
CREATE TABLE a (id int PRIMARY KEY, n bigint, x numeric(8, 2), f float8, s text, b boolean);
INSERT INTO a VALUES (1, 10, 1.50, 0.5, 'ab', true), (2, -3, NULL, -2.5, '', false), (3, NULL, -20.25, NULL, 'É b', NULL), (4, 10, 0, 100, NULL, true);
CREATE TABLE b (id int, s text, d date, t timestamp, z timestamptz, i interval);
INSERT INTO b VALUES (1, 'ab', '2026-01-31', '2026-03-08 02:30', '2026-07-01 12:00:01.5+02', '1 day'), (2, 'b', NULL, '1999-12-31 23:59:59', NULL, '-90 minutes'), (NULL, NULL, '2024-02-29', NULL, '2026-01-01', '1 month');
CREATE TABLE c (id int, k int, s text);
INSERT INTO c VALUES (1, 2, '1'), (3, 0, 'a%'), (3, NULL, 'day');
