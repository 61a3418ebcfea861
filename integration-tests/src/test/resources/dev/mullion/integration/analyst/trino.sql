-- Queries in Trino's style, one to a line. One that is to be refused ends in "-- refused: " and a part of the message.

-- Times
SELECT id,date_diff('year',born,hired),date_diff('month',born,hired),date_diff('week',hired,born),date_diff('day',born,hired) FROM employees ORDER BY 1
SELECT date_diff('hour',timestamp '2026-01-01 10:59',timestamp '2026-01-01 12:01'),date_diff('day',timestamp '2026-01-01 23:00',timestamp '2026-01-02 01:00'),date_diff('month',date '2026-01-31',date '2026-02-28')
SELECT date_add('month',1,hired),date_add('day',-id,hired),date_add('quarter',2,hired),hired+interval '1' month,hired-interval '2' day FROM employees WHERE id<5 ORDER BY id
SELECT day_of_week(hired),dow(hired),extract(dow FROM hired),extract(day_of_week FROM hired),count(*) FROM employees GROUP BY 1,2,3,4 ORDER BY 1
SELECT year(hired),quarter(hired),month(hired),week(hired),day(hired),day_of_year(hired),year_of_week(hired),last_day_of_month(hired) FROM employees WHERE id BETWEEN 18 AND 22 ORDER BY id
SELECT date_trunc('week',hired),date_trunc('quarter',hired),count(*) FROM employees GROUP BY 1,2 ORDER BY 1,2
SELECT format_datetime(ts,'yyyy-MM-dd EEE'),count(*) FROM events GROUP BY 1 ORDER BY 1
SELECT date_format(t,'%Y-%m-%d %H:%i:%s'),date_format(t,'%W %M %e %p'),date_format(t,'%x-%v %j') FROM ticks ORDER BY t LIMIT 2
SELECT date_parse('2026/03/05 14:07','%Y/%m/%d %H:%i'),parse_datetime('05.03.2026','dd.MM.yyyy'),date('2026-03-05'),from_iso8601_date('2026-03-05')
SELECT from_iso8601_timestamp('2026-03-05T10:15:30Z'),to_unixtime(from_iso8601_timestamp('2026-03-05T10:15:30.5+02:00'))
SELECT hour(ts AT TIME ZONE 'America/New_York'),count(*) FROM events GROUP BY 1 ORDER BY 1
SELECT date(ts AT TIME ZONE 'Asia/Tokyo'),count(*) FROM events GROUP BY 1 ORDER BY 1
SELECT date_trunc('day',ts AT TIME ZONE 'Europe/Berlin'),count(*) FROM events GROUP BY 1 ORDER BY 1
SELECT CAST(timestamp '2026-07-01 12:00' AT TIME ZONE '+05:30' AS timestamp),hour(timestamp '2026-07-01 12:00 Europe/Paris'),timezone_hour(timestamp '2026-07-01 12:00 Europe/Paris')
SELECT from_unixtime(1767225600),hour(from_unixtime(1767225600,'Asia/Tokyo')),to_unixtime(timestamp '2026-01-01 00:00:01.5'),to_iso8601(date '2026-01-02')
SELECT hour(at_timezone(t,'America/Chicago')),format_datetime(with_timezone(timestamp '2026-01-01 08:00','Asia/Tokyo'),'HH:mm ZZ'),minute(t),second(t),millisecond(t) FROM ticks ORDER BY t LIMIT 2
SELECT date '2026-03-01'-date '2026-02-01',timestamp '2026-03-01 12:00'-timestamp '2026-02-27 10:30',to_milliseconds(interval '90' second),to_milliseconds(parse_duration('2h'))
SELECT d,count(id) FROM UNNEST(sequence(date '2026-01-01',date '2026-01-10')) t(d) LEFT JOIN subs ON started=d GROUP BY 1 ORDER BY 1
SELECT sequence(date '2026-01-31',date '2026-04-30',interval '1' month)
SELECT count(*) FROM events WHERE ts>=timestamp '2026-04-01 00:00 UTC'-interval '3' day AND date(ts)<date '2026-04-02'

-- Text
SELECT substr('abcdef',-2),substr('abcdef',-4,2),substr('abc',0),substring('abc',5),substring('abcdef' FROM 2 FOR 2)
SELECT regexp_replace('x y','(\w) (\w)','$2 $1'),regexp_replace('a1b22','\d'),regexp_replace('a.b','\.','\$'),regexp_replace('a1b2','\d','#')
SELECT regexp_extract(url,'/p/(\d+)',1),regexp_extract(url,'nothing'),count(*) FROM events GROUP BY 1,2 ORDER BY 1
SELECT regexp_extract_all('a1 b22','\d+'),regexp_extract_all('a1 b22','([a-z])(\d+)',1),regexp_split('a, b,c',',\s*'),regexp_like('abc','b'),regexp_count('banana','an'),regexp_position('banana','n')
SELECT split('a,b,,c',','),split('a,b,c',',',2),split_part('a,b',',',3),split(name,' ')[1] FROM users WHERE n=1
SELECT split_to_map('a=1&b=2','&','=')['b'],strpos('banana','an',2),position('n' IN 'banana'),starts_with('abc','ab'),length('é')
SELECT concat('a',NULL),concat_ws('-','a',NULL,'b'),concat_ws(',',ARRAY['x','y']),'a'||'b',reverse('abc'),replace('banana','a'),replace('ab','','-')
SELECT lpad('7',3,'0'),rpad('abc',2,'x'),trim('  a '),ltrim('xxa','x'),trim(TRAILING '0' FROM '100'),upper('é'),chr(233),codepoint('é'),translate('abc','ab','X')
SELECT levenshtein_distance('kitten','sitting'),hamming_distance('abc','abd')
SELECT format('%s earns %,.2f',name,CAST(salary AS double)),format('%05d|%-4s|%.1f%%',id,dept,12.34e0) FROM employees WHERE id=7
SELECT to_hex(md5(to_utf8('a'))),to_hex(sha256(to_utf8('a'))),to_base64(to_utf8('hi')),from_utf8(from_base64('aGk=')),from_utf8(from_hex('6869'))
SELECT url_extract_host(url),url_extract_path(url),url_extract_parameter(url,'utm_source'),url_extract_protocol(url),url_extract_query(url),url_extract_port(url),url_extract_fragment(url) FROM events WHERE id=5
SELECT url_encode('a b&é'),url_decode('a+b%26%C3%A9')
SELECT 'a_' LIKE 'a\_','a_' LIKE 'a!_' ESCAPE '!',count(*) FROM users WHERE lower(name) LIKE 'zo%'
SELECT CAST(id AS varchar),CAST(salary AS varchar),CAST(hired AS varchar),CAST(true AS varchar),CAST('abcdef' AS varchar(2)) FROM employees WHERE id=1

-- Numbers and conditions
SELECT greatest(1,NULL),least(2,3,1),greatest('a','b'),if(1>2,'y'),if(1<2,'y','n'),nullif(1,1),coalesce(NULL,2)
SELECT try(1/0),try(CAST('x' AS integer)),try_cast('12' AS bigint),try_cast('2026-13-01' AS date),coalesce(try(id/(id-1)),-1) FROM employees WHERE id<3 ORDER BY id
SELECT 1e0/0,is_nan(0e0/0),is_infinite(-1e0/0),is_finite(1e0),is_nan(sqrt(-1)),7/2,-7%3,mod(7.5,2)
SELECT round(2.5e0),round(1.005,2),round(1234,-2),truncate(-1.7),ceiling(1.2),floor(-1.2),sign(-3),abs(-2.50),CAST(2.5 AS integer),CAST(2.5e0 AS integer)
SELECT power(2,10),pow(2,0.5),log(2,8),log2(8),log10(1000),ln(e()),cbrt(27),exp(1),pi()
SELECT width_bucket(price,90,112,4),count(*) FROM ticks GROUP BY 1 ORDER BY 1
SELECT to_base(255,16),from_base('ff',16),bitwise_and(12,10),bitwise_or(12,10),bitwise_xor(12,10),bitwise_not(5),bitwise_left_shift(1,4)
SELECT dept,100.0*count(salary)/count(*),round(100e0*count(salary)/count(*),2),sum(salary)/count(*) FROM employees GROUP BY 1 ORDER BY 1
SELECT dept,avg(salary),avg(id),sum(id),stddev(id),variance(id) FROM employees GROUP BY 1 ORDER BY 1
SELECT CAST(count(salary) AS double)/count(*),CAST(sum(salary) AS decimal(12,1)),1.00/3,2/3.000 FROM employees

-- Arrays and maps
SELECT contains(tags,'vip'),count(*) FROM users GROUP BY 1 ORDER BY 1
SELECT element_at(scores,1),element_at(scores,-1),element_at(scores,9),scores[2],cardinality(tags) FROM users WHERE n BETWEEN 10 AND 13 ORDER BY n
SELECT transform(scores,x->x*n),filter(scores,x->x>3),any_match(scores,x->x=0),all_match(scores,x->x>1),none_match(scores,x->x>9) FROM users WHERE n BETWEEN 10 AND 14 ORDER BY n
SELECT reduce(scores,0,(s,x)->s+x,s->s),zip_with(scores,ARRAY[1,2],(a,b)->a*b) FROM users WHERE n BETWEEN 10 AND 12 ORDER BY n
SELECT transform(filter(split('a,,b',','),x->x<>''),x->upper(x)),transform(ARRAY[1,2],x->transform(ARRAY[10,20],y->x+y))
SELECT array_join(tags,'|'),array_sort(tags),array_distinct(scores),array_max(scores),array_min(scores),reverse(scores) FROM users WHERE n<5 ORDER BY n
SELECT array_intersect(ARRAY[1,2,3],ARRAY[2,5]),array_union(ARRAY[1,2],ARRAY[2,3]),array_except(ARRAY[1,2,1],ARRAY[2]),arrays_overlap(ARRAY[1,NULL],ARRAY[2])
SELECT array_position(ARRAY[5,6],6),array_position(ARRAY[5],7),array_remove(ARRAY[1,2,1],1),slice(ARRAY[1,2,3,4],2,2),slice(ARRAY[1,2,3],-2,5),flatten(ARRAY[ARRAY[1],ARRAY[2,3]]),repeat('a',2)
SELECT ARRAY[1]||ARRAY[2],ARRAY[1]||2,concat(ARRAY[1],ARRAY[2]),sequence(3,1),sequence(1,10,4),contains(ARRAY[1,NULL],2)
SELECT n,tag FROM users CROSS JOIN UNNEST(tags) AS t(tag) WHERE n<6 ORDER BY 1,2
SELECT n,s,i FROM users CROSS JOIN UNNEST(scores) WITH ORDINALITY AS t(s,i) WHERE n=12 ORDER BY i
SELECT n,tag FROM users LEFT JOIN UNNEST(tags) AS t(tag) ON true WHERE n<5 ORDER BY 1,2
SELECT id,k,v FROM employees CROSS JOIN UNNEST(ARRAY['a','b'],ARRAY[id,id*2,0]) t(k,v) WHERE id=3 ORDER BY v
SELECT k,v FROM UNNEST(map(ARRAY['a','b'],ARRAY[1,2])) t(k,v) ORDER BY 1
SELECT a,b FROM UNNEST(ARRAY[ROW(1,'x'),ROW(2,'y')]) t(a,b) ORDER BY 1
SELECT id,i FROM employees CROSS JOIN UNNEST(sequence(1,id)) t(i) WHERE id<4 ORDER BY 1,2
SELECT m['a'],element_at(m,'z'),cardinality(m),array_sort(map_keys(m)),array_sort(map_values(m)) FROM (SELECT map(ARRAY['a','b'],ARRAY[1,2]) m)
SELECT map_filter(m,(k,v)->v>1),transform_values(m,(k,v)->v*10),transform_keys(m,(k,v)->upper(k)),map_concat(m,map(ARRAY['b'],ARRAY[9])) FROM (SELECT map_from_entries(ARRAY[('a',1),('b',2)]) m)
SELECT r.a,r.b,r[1] FROM (SELECT CAST(ROW(id,name) AS ROW(a bigint,b varchar)) r FROM employees WHERE id=2)

-- JSON
SELECT json_extract_scalar(attrs,'$.utm.source'),count(*) FROM users GROUP BY 1 ORDER BY 1
SELECT json_extract(attrs,'$.devices'),json_extract_scalar(attrs,'$.devices[1]'),json_extract_scalar(attrs,'$.utm'),json_array_length(json_extract(attrs,'$.devices')),json_size(attrs,'$') FROM users WHERE n=1
SELECT avg(CAST(json_extract_scalar(props,'$.ms') AS integer)),max(CAST(json_extract(props,'$.ms') AS bigint)) FROM events
SELECT d,count(*) FROM users CROSS JOIN UNNEST(CAST(json_extract(attrs,'$.devices') AS array(varchar))) t(d) GROUP BY 1 ORDER BY 1
SELECT CAST(json_parse('{"a":1,"b":2}') AS map(varchar,integer)),CAST(JSON '"x"' AS varchar),CAST('x' AS json),CAST(ARRAY[1,2] AS json),json_format(JSON '{"b": 1, "a": [true]}')
SELECT json_array_contains('[1,2]',2),json_extract_scalar('not json','$.a'),json_extract_scalar('{"a b":1}','$["a b"]'),is_json_scalar('1'),json_format(CAST(map(ARRAY['k'],ARRAY[1]) AS json))
SELECT json_value('{"a":{"b":5}}','lax $.a.b'),json_exists('{"a":1}','lax $.z'),json_query('{"a":[1]}','lax $.a')

-- Aggregates and windows
SELECT dept,max_by(name,salary),min_by(name,hired),max_by(id,salary,2),max(id,3),min(id,2) FROM employees GROUP BY 1 ORDER BY 1
SELECT approx_distinct(dept),count_if(salary>60000),arbitrary(1),any_value(2),bool_and(id>0),geometric_mean(id) FROM employees
SELECT approx_percentile(id,0.5),approx_percentile(id,ARRAY[0.1,0.9]) FROM employees WHERE id<=5
SELECT map_agg(dept,c) FROM (SELECT dept,count(*) c FROM employees GROUP BY 1)
SELECT histogram(dept),multimap_agg(dept,1)['eng'][1],bitwise_or_agg(id) FROM employees
SELECT array_agg(salary ORDER BY id),array_agg(DISTINCT dept ORDER BY dept),array_agg(id ORDER BY salary DESC) FILTER (WHERE id<>19) FROM employees WHERE id BETWEEN 18 AND 21
SELECT dept,listagg(name,',') WITHIN GROUP (ORDER BY id DESC) FROM employees WHERE id<10 GROUP BY dept ORDER BY dept
SELECT corr(salary,id),regr_slope(salary,id),regr_intercept(salary,id),covar_pop(salary,id) FROM (SELECT CAST(salary AS double) salary,id FROM employees)
SELECT round(skewness(qty),6),round(kurtosis(qty),6) FROM ticks -- refused: unknown function skewness
SELECT id,salary FROM employees ORDER BY salary DESC,id LIMIT 3
SELECT id,lag(salary) IGNORE NULLS OVER (ORDER BY id),last_value(salary) IGNORE NULLS OVER (ORDER BY id),lead(id,id%2) OVER (ORDER BY id) FROM employees WHERE id BETWEEN 18 AND 22 ORDER BY 1
SELECT id,sum(id) OVER (ORDER BY id ROWS BETWEEN id%3 PRECEDING AND CURRENT ROW) FROM employees WHERE id<10 ORDER BY 1
SELECT id,count(*) OVER (ORDER BY hired RANGE BETWEEN interval '40' day PRECEDING AND CURRENT ROW),avg(salary) OVER (ORDER BY id ROWS 2 PRECEDING) FROM employees WHERE id<9 ORDER BY 1
SELECT max(r) FROM (SELECT row_number() OVER (PARTITION BY dept) r FROM employees)
SELECT dept,year(hired),count(*),grouping(dept) FROM employees GROUP BY 1,2 HAVING count(*)>6 ORDER BY 1,2
SELECT dept,manager_id,sum(id),grouping(dept,manager_id) FROM employees WHERE id<7 GROUP BY CUBE (dept,manager_id) ORDER BY 4,1,2

-- Shapes of queries and dashboards
WITH RECURSIVE t(id,depth) AS (SELECT id,1 FROM employees WHERE manager_id IS NULL UNION ALL SELECT e.id,depth+1 FROM employees e JOIN t ON e.manager_id=t.id) SELECT depth,count(*) FROM t GROUP BY 1 ORDER BY 1
SELECT id,y FROM employees CROSS JOIN LATERAL (SELECT id*2 x) CROSS JOIN LATERAL (SELECT x+1 y) WHERE id<3 ORDER BY 1
SELECT id FROM employees ORDER BY id OFFSET 5 LIMIT 2
SELECT count(*) FROM (SELECT * FROM employees ORDER BY dept FETCH FIRST 2 ROWS WITH TIES)
SELECT * FROM (VALUES 1,2,3) t(x) WHERE x>ANY (VALUES 1,2) ORDER BY 1
SELECT count(*) FROM employees TABLESAMPLE SYSTEM (100) WHERE (dept,manager_id) IS DISTINCT FROM ('eng',1)
SELECT date_trunc('month',started) m,date_diff('month',started,coalesce(ended,date '2026-12-31')) age,count(*),sum(mrr) FROM subs GROUP BY 1,2 ORDER BY 1,2
SELECT sym,date_trunc('hour',t),min_by(price,t),max_by(price,t),round(sum(price*qty)/sum(qty),2) FROM ticks GROUP BY 1,2 ORDER BY 1,2
SELECT count(*),sum(if(date_diff('minute',prev,ts)>30,1,0)) FROM (SELECT ts,lag(ts) OVER (PARTITION BY user_id ORDER BY ts) prev FROM events)
SELECT path,count(*) FROM (SELECT array_join(slice(array_agg(name ORDER BY ts),1,2),'>') path FROM events GROUP BY user_id) GROUP BY 1 ORDER BY 2 DESC,1 LIMIT 5
SELECT kv['view'],element_at(kv,'refund') FROM (SELECT map_agg(name,c) kv FROM (SELECT name,count(*) c FROM events GROUP BY 1))
SELECT from_unixtime(floor(to_unixtime(t)/1800)*1800),count(*) FROM ticks GROUP BY 1 ORDER BY 1
SELECT sym,n FROM ticks MATCH_RECOGNIZE (PARTITION BY sym ORDER BY t MEASURES count(*) AS n PATTERN (up{8,}) DEFINE up AS price>prev(price)) -- refused: MATCH_RECOGNIZE is not supported

-- A zone that comes with each value
SELECT hour(from_iso8601_timestamp(z)) FROM (VALUES '2026-01-01T10:00Z','2026-01-01T11:00') v(z) ORDER BY 1
SELECT hour(from_iso8601_timestamp(z) AT TIME ZONE 'UTC') FROM (VALUES '2026-01-01T10:00+02:00','2026-01-01T10:00Z') v(z) ORDER BY 1
SELECT hour(from_iso8601_timestamp(z)) FROM (VALUES '2026-01-01T10:00+02:00','2026-01-01T10:00Z') v(z) -- refused: has an offset of its own
SELECT (1,NULL) IS NULL,(NULL,NULL) IS NULL,(1,NULL) IS NOT NULL,concat(1,ARRAY[2])
