-- Queries in PostgreSQL's style, one to a line. One that is to be refused ends in "-- refused: " and a part of the message.

-- Recursion
WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i+1 FROM n WHERE i<100) SELECT sum(i) FROM n
WITH RECURSIVE f(a,b) AS (SELECT 0::bigint,1::bigint UNION ALL SELECT b,a+b FROM f WHERE b<1000) SELECT a FROM f ORDER BY 1
WITH RECURSIVE t AS (SELECT id,name::text path FROM employees WHERE manager_id IS NULL UNION ALL SELECT e.id,t.path||' > '||e.name FROM employees e JOIN t ON e.manager_id=t.id) SELECT * FROM t ORDER BY id
WITH RECURSIVE up AS (SELECT id,manager_id FROM employees WHERE id=97 UNION SELECT e.id,e.manager_id FROM employees e,up WHERE e.id=up.manager_id) SELECT id FROM up ORDER BY 1
WITH RECURSIVE t AS (SELECT id,ARRAY[id] p FROM employees WHERE id=1 UNION ALL SELECT e.id,p||e.id FROM t JOIN employees e ON e.manager_id=t.id WHERE NOT e.id=ANY(p)) SELECT id,p FROM t ORDER BY p
WITH RECURSIVE t AS (SELECT id FROM employees WHERE id=1 UNION ALL SELECT e.id FROM employees e JOIN t ON e.manager_id=t.id) SEARCH DEPTH FIRST BY id SET o SELECT id FROM t ORDER BY o
WITH RECURSIVE t AS (SELECT id FROM employees WHERE id=2 UNION ALL SELECT e.id FROM employees e JOIN t ON e.manager_id=t.id) SEARCH BREADTH FIRST BY id SET o SELECT id FROM t ORDER BY o
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT (n*2)%7 FROM t) CYCLE n SET looped USING p SELECT n,looped FROM t ORDER BY 1,2
WITH RECURSIVE t(n) AS (SELECT 1 UNION SELECT (n*3)%11 FROM t) SELECT n FROM t ORDER BY 1
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM t) SELECT n FROM t LIMIT 7
WITH RECURSIVE d(day) AS (SELECT date '2026-03-01' UNION ALL SELECT day+1 FROM d WHERE day<'2026-03-10') SELECT day,count(o.id) FROM d LEFT JOIN orders o ON o.created_at::date=day GROUP BY 1 ORDER BY 1
WITH RECURSIVE b(m,v) AS (SELECT 1,1000::numeric UNION ALL SELECT m+1,round(v*1.05,2) FROM b WHERE m<12) SELECT * FROM b ORDER BY 1
WITH RECURSIVE r AS (SELECT id root,id,salary FROM employees WHERE id<4 UNION ALL SELECT root,e.id,e.salary FROM r JOIN employees e ON e.manager_id=r.id) SELECT root,count(*),sum(salary) FROM r GROUP BY 1 ORDER BY 1
WITH RECURSIVE plain AS (SELECT 3 k), t(n) AS (SELECT k FROM plain UNION ALL SELECT n-1 FROM t WHERE n>0) SELECT array_agg(n ORDER BY n) FROM t
SELECT id,(WITH RECURSIVE up(m) AS (SELECT e.manager_id UNION ALL SELECT x.manager_id FROM employees x JOIN up ON x.id=up.m) SELECT count(m) FROM up) depth FROM employees e WHERE id%25=0 ORDER BY 1

-- LATERAL and functions that give rows
SELECT u.n,o.id FROM users u,LATERAL (SELECT id FROM orders WHERE user_id=u.id ORDER BY amount DESC,id LIMIT 3) o WHERE u.n<6 ORDER BY 1,2
SELECT u.n,s.* FROM users u LEFT JOIN LATERAL (SELECT count(*) c,max(amount) top FROM orders o WHERE o.user_id=u.id) s ON true WHERE n>1895 AND n<1905 ORDER BY 1
SELECT id,gross,gross*0.3 tax FROM employees,LATERAL (SELECT salary*12 gross) g WHERE id<22 ORDER BY 1
SELECT id,k,v FROM employees CROSS JOIN LATERAL (VALUES ('hired',hired),('born',born)) x(k,v) WHERE id<4 ORDER BY 1,2
SELECT e.id,r.id FROM employees e LEFT JOIN LATERAL (SELECT id FROM employees x WHERE x.manager_id=e.id) r ON r.id%2=0 WHERE e.id BETWEEN 30 AND 36 ORDER BY 1,2
SELECT id,m::date FROM subs,generate_series(date_trunc('month',started),coalesce(ended,'2026-06-30'),interval '1 month') m WHERE id<8 ORDER BY 1,2
SELECT id,generate_series(1,id) FROM employees WHERE id<4 ORDER BY 1,2
SELECT generate_series(1,3),generate_series(10,50,10) ORDER BY 2
SELECT * FROM generate_series(10,1,-3) WITH ORDINALITY ORDER BY 2
SELECT x FROM generate_series(0.5,2,0.25) x ORDER BY 1
SELECT count(*) FROM generate_series((SELECT min(started) FROM subs),(SELECT max(started) FROM subs),'1 week')
SELECT generate_series(timestamp '2026-01-31',timestamp '2026-05-31','1 month') ORDER BY 1
SELECT unnest(tags) tag,count(*) FROM users GROUP BY 1 ORDER BY 1
SELECT n,s,i FROM users,unnest(scores) WITH ORDINALITY t(s,i) WHERE n<4 ORDER BY 1,3
SELECT * FROM unnest(ARRAY[1,2,3],ARRAY['a','b']) t(x,y) ORDER BY 1
SELECT n,t FROM users LEFT JOIN unnest(tags) t ON true WHERE n<6 ORDER BY 1,2
SELECT i->>'sku' sku,sum((i->>'qty')::int*(i->>'price')::numeric) FROM orders,jsonb_array_elements(items) i GROUP BY 1 ORDER BY 1
SELECT jsonb_array_elements_text(attrs->'devices') d,count(*) FROM users GROUP BY 1 ORDER BY 1
SELECT e.key,e.value FROM users,jsonb_each_text(attrs) e WHERE n=3 ORDER BY 1
SELECT DISTINCT jsonb_object_keys(attrs) FROM users ORDER BY 1
SELECT w,count(*) FROM users,regexp_split_to_table(name,'\s+') w WHERE w !~ '^\d' GROUP BY 1 ORDER BY 1
SELECT unnest(string_to_array('a,b,,c',',')) ORDER BY 1
SELECT (regexp_matches('a1 b22 c333','([a-z])(\d+)','g'))[2] ORDER BY 1
SELECT i,scores[i] FROM users,generate_subscripts(scores,1) i WHERE n=10 ORDER BY 1
SELECT x.sku,x.qty FROM orders,jsonb_to_recordset(items) x(sku text,qty int) WHERE id=7 ORDER BY 1,2 -- refused: JSONB_TO_RECORDSET is not supported

-- Shapes of queries
SELECT DISTINCT ON (dept) dept,name,salary FROM employees ORDER BY dept,salary DESC,id
SELECT DISTINCT ON (sym,date_trunc('hour',t)) sym,t,price FROM ticks ORDER BY sym,date_trunc('hour',t),t DESC
SELECT DISTINCT ON (1) currency,day,rate FROM fx ORDER BY 1,2 DESC LIMIT 3
SELECT count(*),sum(amount) FROM (SELECT DISTINCT ON (user_id) * FROM orders ORDER BY user_id,created_at) f WHERE status='paid'
SELECT dept FROM employees ORDER BY dept OFFSET 30 ROWS FETCH NEXT 5 ROWS WITH TIES
SELECT id,salary FROM employees ORDER BY salary DESC,id LIMIT 8
SELECT id,rank() OVER (ORDER BY salary DESC) FROM employees ORDER BY 1 LIMIT 21
SELECT e.*,count(r.id) FROM employees e LEFT JOIN employees r ON r.manager_id=e.id GROUP BY e.id ORDER BY e.id LIMIT 5
SELECT count(*) FROM users u LEFT JOIN (orders o JOIN tickets t ON t.user_id=o.user_id) ON o.user_id=u.id
SELECT j.currency,count(j.rate) FROM (fx JOIN (SELECT DISTINCT currency FROM orders) c USING (currency)) j GROUP BY 1 ORDER BY 1
SELECT count(*) FROM employees a JOIN employees b JOIN employees c ON c.manager_id=b.id ON b.manager_id=a.id
SELECT dept,(SELECT count(*) FROM employees x WHERE x.salary>avg(e.salary)) FROM employees e GROUP BY dept ORDER BY 1
SELECT dept FROM employees e GROUP BY dept HAVING EXISTS (SELECT 1 FROM subs WHERE id=count(e.id)*15) ORDER BY 1
SELECT count(*) FROM orders WHERE (currency,id)>('JPY',19000)
SELECT id FROM employees WHERE (dept,manager_id) IN (('eng',1),('ops',2)) ORDER BY 1
SELECT id FROM employees WHERE (dept,salary) IN (SELECT dept,max(salary) FROM employees GROUP BY 1) ORDER BY 1
SELECT count(DISTINCT (dept,manager_id)),count(*) FILTER (WHERE (manager_id,salary) IS NOT NULL) FROM employees
SELECT count(*) FROM subs WHERE (started,ended) OVERLAPS (date '2026-03-01',date '2026-04-01')
SELECT (timestamp '2026-01-01',interval '2 days') OVERLAPS (timestamp '2026-01-03',interval '1 day')
SELECT name FROM users ORDER BY name COLLATE "C" DESC LIMIT 3
SELECT count(*) FROM employees TABLESAMPLE BERNOULLI (100)
SELECT count(*) BETWEEN 1500 AND 2500 FROM orders TABLESAMPLE BERNOULLI (10)
SELECT dept,extract(year FROM hired) y,count(*),grouping(dept) FROM employees GROUP BY ROLLUP (dept,y) ORDER BY 1,2
SELECT currency,status,sum(amount) FROM orders GROUP BY GROUPING SETS ((currency),(status),()) ORDER BY 1,2
TABLE pairs
VALUES (1,'one'),(2,'two') ORDER BY 1 DESC
SELECT ARRAY(SELECT id FROM employees r WHERE r.manager_id=e.id ORDER BY id DESC) FROM employees e WHERE id IN (1,33,50) ORDER BY id
WITH m AS MATERIALIZED (SELECT dept,avg(salary) a FROM employees GROUP BY 1) SELECT count(*) FROM employees NATURAL JOIN m WHERE salary>a
SELECT Id,Name AS FullName,dept AS "Dept",(salary),1+1,'x'::text,CASE WHEN true THEN 1 END,coalesce(id,0),ARRAY[1],EXISTS (SELECT 1) FROM Employees WHERE ID=1
SELECT id FROM employees WHERE salary>ALL (SELECT salary FROM employees WHERE dept='eng' AND salary IS NOT NULL) ORDER BY 1
SELECT dept FROM employees EXCEPT ALL SELECT dept FROM employees WHERE id>4 ORDER BY 1
SELECT id FROM employees WHERE id BETWEEN SYMMETRIC 5 AND 2 AND salary NOTNULL ORDER BY id LIMIT ALL

-- Windows and aggregates
SELECT max(r),max(k) FROM (SELECT row_number() OVER () r,rank() OVER (PARTITION BY dept) k FROM employees) x
SELECT id,lag(id,-2) OVER w,lead(id,id%3,0) OVER w,nth_value(id,id%4+1) OVER w FROM employees WINDOW w AS (ORDER BY id) ORDER BY 1
SELECT id,sum(id) OVER (ORDER BY id ROWS BETWEEN 1+1 PRECEDING AND (SELECT 3) FOLLOWING) FROM employees ORDER BY 1
SELECT id,count(*) OVER (ORDER BY hired RANGE 5*interval '10 days' PRECEDING) FROM employees ORDER BY 1
SELECT id,sum(salary) OVER (ORDER BY dept GROUPS 1 PRECEDING EXCLUDE TIES) FROM employees ORDER BY 1
SELECT id,percent_rank() OVER w,cume_dist() OVER w,ntile(7) OVER w FROM employees WINDOW w AS (ORDER BY salary DESC,id) ORDER BY 1
SELECT id,array_agg(salary) OVER (ORDER BY id ROWS 1 PRECEDING),string_agg(name,'/') OVER (ORDER BY id ROWS 1 PRECEDING) FROM employees WHERE id BETWEEN 18 AND 22 ORDER BY 1
SELECT m,round(100*(s-lag(s) OVER (ORDER BY m))/lag(s) OVER (ORDER BY m),1) FROM (SELECT date_trunc('month',created_at) m,sum(amount) s FROM orders GROUP BY 1) x ORDER BY 1
SELECT array_agg(salary ORDER BY salary DESC) FROM employees WHERE id BETWEEN 19 AND 21
SELECT string_agg(DISTINCT dept,', ' ORDER BY dept DESC),sum(id ORDER BY name),array_agg(DISTINCT dept) FROM employees
SELECT percentile_disc(ARRAY[0,0.25,0.9,1]) WITHIN GROUP (ORDER BY salary) FROM employees
SELECT dept,percentile_cont(ARRAY[0.5,0.95]) WITHIN GROUP (ORDER BY salary DESC) FROM employees GROUP BY 1 ORDER BY 1
SELECT percentile_disc(0.3) WITHIN GROUP (ORDER BY hired DESC),percentile_disc(0.5) WITHIN GROUP (ORDER BY name) FILTER (WHERE id>50) FROM employees
SELECT priority,percentile_cont(0.9) WITHIN GROUP (ORDER BY time_spent),avg(closed-opened),max(closed-opened) FROM tickets GROUP BY 1 ORDER BY 1
SELECT sym,mode() WITHIN GROUP (ORDER BY qty DESC) FROM ticks GROUP BY 1 ORDER BY 1
SELECT regr_slope(salary,id),regr_intercept(salary,id),regr_r2(salary,id),regr_count(salary,id) FROM employees
SELECT sym,regr_avgx(price,qty),regr_avgy(price,qty),regr_sxx(price,qty),regr_syy(price,qty),regr_sxy(price,qty),corr(price,qty),covar_samp(price,qty) FROM ticks GROUP BY 1 ORDER BY 1
SELECT rank(55000) WITHIN GROUP (ORDER BY salary),dense_rank('ops') WITHIN GROUP (ORDER BY dept),percent_rank(55000) WITHIN GROUP (ORDER BY salary DESC),cume_dist('ops',5) WITHIN GROUP (ORDER BY dept,id) FROM employees
SELECT dept,json_agg(json_build_object('id',id,'pay',salary) ORDER BY id) FROM employees WHERE id BETWEEN 17 AND 22 GROUP BY 1 ORDER BY 1
SELECT jsonb_object_agg(dept,c) FROM (SELECT dept,count(*) c FROM employees GROUP BY 1) x
SELECT json_agg(x ORDER BY id) FROM (SELECT id,name,hired FROM employees WHERE id<3) x
SELECT json_agg(id),array_agg(id),string_agg(name,','),bool_and(id>0),mode() WITHIN GROUP (ORDER BY id) FROM employees WHERE id<0
SELECT every(salary>50000),bool_or(salary IS NULL),bit_or(id),bit_and(id),round(stddev(salary),2),round(var_pop(id),3) FROM employees

-- Numbers
SELECT width_bucket(amount,0,500,10),count(*) FROM orders GROUP BY 1 ORDER BY 1
SELECT width_bucket(id,ARRAY[10,50,90]),count(*) FROM employees GROUP BY 1 ORDER BY 1
SELECT round(2.5::float8),round(3.5::float8),round(2.5),round(-2.5),2.5::float8::int,2.5::int
SELECT floor(id/7),ceil(id/7.0),trunc(id/7.0,2),floor(id)/2 FROM employees WHERE id IN (5,11) ORDER BY id
SELECT 2^10,-2^2,7%(-3),div(7,2),mod(-7,2),gcd(12,18),lcm(4,6),factorial(10)
SELECT log(1000),log(2,8),ln(10::float8),exp(1::float8),cbrt(27),sqrt(2::float8),power(2,0.5::float8),sign(-4.2)
SELECT 12&10,12|10,12#10,~5,1<<4,256>>2,to_hex(255) -- refused: prefix operator ~
SELECT degrees(pi()),radians(90),atan2(1,2),sin(1),cot(1),tanh(0.5)
SELECT to_char(1234.5,'9,999.99'),to_char(-12,'S000'),to_char(0.5,'0.00'),to_char(0.5,'9.99'),to_char(123456,'999')
SELECT to_char(salary,'FM$999,999.00'),to_char(id,'FM000'),to_char(-salary,'99999.9MI'),to_char(-id,'999PR'),to_char(id*1.5,'FM990.0%') FROM employees WHERE id IN (1,20,99) ORDER BY id
SELECT to_char(1234567.891,'FM9G999G999D99'),to_char(3,'9th'),to_char(12.0,'FM99.99')
SELECT to_number('1,234.50','9,999.99'),' 12 '::int,'1e3'::float8,true::int,3::boolean,'yes'::boolean
SELECT round(avg(amount)::numeric,2),round(sum(amount)/nullif(count(*),0),4),greatest(1,NULL,3),least(NULL,2.5) FROM orders
SELECT round(1234.567,-2),round(15,-1),abs(-3.20),num_nulls(1,NULL,NULL),num_nonnulls(1,NULL)
SELECT round(100.0*count(*) FILTER (WHERE status='paid')/count(*),1)||'%' FROM orders

-- Text
SELECT concat(name,'-',salary,NULL,id),concat_ws('|',name,salary,dept) FROM employees WHERE id IN (19,20) ORDER BY id
SELECT concat(true,1.50,date '2026-01-02'),'n='||5,true::text,1.5::float8::text,100::float8::text
SELECT 'a_b' LIKE 'a\_b','axb' LIKE 'a\_b','a\b' LIKE 'a\\b','50%' LIKE '50!%' ESCAPE '!','a\b' LIKE 'a\b' ESCAPE ''
SELECT count(*) FROM users WHERE name ILIKE ANY (ARRAY['ana%','ÉMILE 1%'])
SELECT count(*) FROM users WHERE name NOT LIKE ALL (ARRAY['A%','%1']) AND name ~~* '%E%'
SELECT count(*) FROM events WHERE url SIMILAR TO '%/p/(1|2)[0-9]\?%'
SELECT substring(url FROM 'utm_source=(\w+)'),count(*) FROM events GROUP BY 1 ORDER BY 1
SELECT substring('abc123def' FROM '\d+'),substring('abc' FROM 'x'),substring('abcdef' FROM 2 FOR 3),substr('abcdef',-1,4),substring('abcdef' FOR 2)
SELECT regexp_replace('a1b22','\d','#'),regexp_replace('a1b22','\d','#','g'),regexp_replace('Ab','a','x','i'),regexp_replace('x y','(\w) (\w)','\2 \1 $1 \&')
SELECT regexp_match('k=v','(\w)=(\w)'),regexp_match('k','x'),regexp_split_to_array('a, b,c',',\s*'),(regexp_match('abcd','a|ab|abc'))[1]
SELECT regexp_count('banana','an'),regexp_like('Banana','^b','i'),regexp_substr('a1b22','\d+',1,2),regexp_instr('a1b22','\d+',3)
SELECT count(*) FILTER (WHERE name ~ '^[[:upper:]]'),count(*) FILTER (WHERE name ~* '^ZOË'),count(*) FILTER (WHERE name !~ '\m1\d\M') FROM users
SELECT initcap('hELLO wORLD-of o''sql'),reverse('abc'),repeat('ab',3),left('abcde',-2),right('abcde',-2),translate('abc','ab','X')
SELECT lpad(id::text,5,'0'),rpad(name,3),btrim('xxaxx','x'),ltrim('  a '),trim(LEADING '0' FROM '007'),trim(BOTH FROM ' a ') FROM employees WHERE id=42
SELECT position('@' IN email),strpos(name,'z'),starts_with(name,'ben'),char_length(name),octet_length(name),upper(name) FROM users WHERE n<4 ORDER BY n
SELECT split_part('a/b/c','/',-1),split_part('a/b','/',5),overlay('abcdef' PLACING 'XX' FROM 2 FOR 3),ascii('é'),chr(8364),replace('aaa','a','')
SELECT format('%s has %s%%',name,id),format('%L %I %5s|%-5s|',dept,'My Col','a','b'),format('%2$s %1$s',1,2) FROM employees WHERE id=1
SELECT quote_literal('it''s'),quote_ident('select'),quote_nullable(NULL::text),md5('a'),encode('abc'::bytea,'base64'),encode(sha256('a'),'hex'),convert_from(decode('6869','hex'),'UTF8')
SELECT E'a\tb\n',$$it's$$,$x$a$$b$x$,'a\nb',length(E'\\'),U&'\00e9'
SELECT 'abcdef'::varchar(3),CAST(12345 AS varchar(10)),'abc'::char,host(ip) FROM users WHERE n=1
SELECT string_to_array('a b',NULL),string_to_array('a,,b',',',''),array_to_string(ARRAY[1,NULL,3],'-'),array_to_string(ARRAY[1,NULL,3],'-','?')

-- Times
SELECT id,age(hired,born),extract(year FROM age(date '2026-12-31',born)) FROM employees WHERE id<12 ORDER BY 1
SELECT age(timestamp '2026-03-01 01:00',timestamp '2025-01-31 05:30'),age(date '2020-01-01',date '2026-02-15')
SELECT date_bin('15 minutes',t,timestamptz '2026-01-01') b,count(*) FROM ticks GROUP BY 1 ORDER BY 1
SELECT make_interval(days=>id,hours=>2),make_interval(1,2,3),make_interval(secs=>90.5) FROM employees WHERE id=3
SELECT make_date(2026,2,28),make_time(8,5,3.5),make_timestamp(2026,1,2,3,4,5),make_timestamptz(2026,7,1,12,0,0,'Europe/Berlin')
SELECT to_char(created_at,'YYYY-MM'),count(*) FROM orders GROUP BY 1 ORDER BY 1
SELECT to_char(hired,'Dy, DD Mon YYYY'),to_char(hired,'Month|Day|'),to_char(hired,'FMMonth FMDDth'),to_char(hired,'IYYY-"W"IW'),to_char(hired,'"Q"Q DDD WW W D') FROM employees WHERE id<9 ORDER BY id
SELECT to_char(opened,'HH12:MI:SS AM'),to_char(opened,'YYYY-MM-DD"T"HH24:MI:SS.MS'),to_char(closed-opened,'HH24:MI') FROM tickets WHERE id IN (1,13,24) ORDER BY id
SELECT to_date('05/03/2026','DD/MM/YYYY'),to_timestamp('2026-03-05 14:07','YYYY-MM-DD HH24:MI'),to_timestamp(1767225600.5),to_date('202603','YYYYMM')
SELECT extract(dow FROM created_at) d,extract(isodow FROM created_at),count(*) FROM orders GROUP BY 1,2 ORDER BY 1
SELECT date_part('hour',ts)/5,count(*) FROM events GROUP BY 1 ORDER BY 1
SELECT extract(month FROM hired)/5,extract(quarter FROM hired),extract(week FROM hired),extract(doy FROM hired),extract(decade FROM hired),extract(century FROM hired) FROM employees WHERE id=9
SELECT extract(second FROM t),extract(milliseconds FROM t),extract(epoch FROM t) FROM ticks ORDER BY t LIMIT 2
SELECT round(avg(extract(epoch FROM closed-opened))/3600,2),sum(extract(day FROM closed-opened)),sum(extract(hour FROM closed-opened)) FROM tickets
SELECT closed-opened,justify_hours(interval '50 hours'),justify_days(interval '65 days'),justify_interval(interval '1 mon -1 hour') FROM tickets WHERE id=69
SELECT hired+interval '1 month',hired+7,hired-born,(date_trunc('month',hired)+interval '1 month - 1 day')::date FROM employees WHERE id<4 ORDER BY id
SELECT date_trunc('quarter',hired),date_trunc('year',hired::timestamp),date_trunc('day',timestamptz '2026-03-08 03:00+00','America/New_York') FROM employees WHERE id=30
SELECT opened AT TIME ZONE 'Asia/Kolkata',opened AT TIME ZONE '+03',opened AT TIME ZONE 'UTC+2',opened AT TIME ZONE 'CET',timezone('EST',opened) FROM tickets WHERE id=1
SELECT timestamp '2026-07-01 12:00' AT TIME ZONE 'CET',timestamp '2026-07-01 12:00' AT TIME ZONE 'UTC' AT TIME ZONE 'Europe/Paris','2026-07-01 12:00 PST'::timestamptz
SELECT (id||' days')::interval,interval '1.5 hours',interval '1 day'/3,-interval '1 year 2 mons',interval '90' minute,'P1DT2H'::interval FROM employees WHERE id=4
SELECT count(*) FROM events WHERE ts::time BETWEEN '09:00' AND '17:00' AND date(ts)='2026-03-25'
SELECT current_date-1='yesterday'::date,now()::date=current_date,age(current_date)=interval '0',localtimestamp::date=current_date
SELECT opened::text,opened::date::text,(closed-opened)::text,opened::timestamp::text FROM tickets WHERE id=30
SELECT date '2026-01-02'+time '03:04',timestamp '2026-01-01 10:00:00.678'::timestamp(0),isfinite(date '2026-01-01'),time '10:00'-time '08:30'
SELECT count(*) FROM tickets WHERE closed>opened+sla

-- Arrays
SELECT scores[1],scores[2:3],scores[9],cardinality(tags),array_upper(scores,1),array_lower(tags,1) FROM users WHERE n<5 ORDER BY n
SELECT count(*) FILTER (WHERE 'vip'=ANY(tags)),count(*) FILTER (WHERE tags && '{beta,x}'),count(*) FILTER (WHERE tags <@ ARRAY['beta']),count(*) FILTER (WHERE 3<ALL(scores)) FROM users
SELECT array_append(tags,'x'),array_prepend('x',tags),array_cat(tags,ARRAY['y']),tags||'z'::text,0||scores FROM users WHERE n<5 ORDER BY n
SELECT array_position(scores,3),array_positions(scores,3),array_remove(scores,3),array_replace(scores,3,0),trim_array(scores,1) FROM users WHERE n IN (3,10,11) ORDER BY n
SELECT array_remove(array_agg(salary ORDER BY id),NULL),'{1,2}'::int[],ARRAY[1,2]::text[],ARRAY['a b',NULL]::text FROM employees WHERE id BETWEEN 19 AND 21
SELECT n,(SELECT sum(s) FROM unnest(scores) s),(SELECT array_agg(DISTINCT s ORDER BY s) FROM unnest(scores) s) FROM users WHERE n<12 ORDER BY 1
SELECT array_fill(0,ARRAY[3]),array_ndims(ARRAY[1]),coalesce(tags,'{}'),tags='{}' FROM users WHERE n IN (2,3) ORDER BY n -- refused: unknown function array_fill

-- JSON
SELECT attrs#>>'{utm,source}',attrs#>'{devices,0}',attrs->'devices'->>-1,attrs->>'utm',attrs->>'none' FROM users WHERE n<3 ORDER BY n
SELECT count(*) FILTER (WHERE attrs ? 'age'),count(*) FILTER (WHERE attrs->'devices' ? 'web'),count(*) FILTER (WHERE attrs ?| ARRAY['x','utm']),count(*) FILTER (WHERE attrs ?& ARRAY['x','utm']) FROM users
SELECT jsonb_build_object('n',n,'tags',tags,'at',date '2026-01-01','none',NULL),jsonb_build_array(1,'a',true,NULL) FROM users WHERE n IN (3,4) ORDER BY n
SELECT jsonb_typeof(attrs->'age'),jsonb_typeof(attrs->'utm'),jsonb_array_length(attrs->'devices'),jsonb_extract_path_text(attrs,'utm','source') FROM users WHERE n=1
SELECT attrs-'utm',attrs||'{"age":1}',attrs#-'{utm,source}',attrs-ARRAY['age','devices'],(attrs->'devices')-0 FROM users WHERE n=1
SELECT jsonb_set(attrs,'{utm,medium}','"cpc"'),jsonb_strip_nulls('{"a":null,"b":[null]}'),to_jsonb(name),to_jsonb(scores) FROM users WHERE n=2
SELECT row_to_json(p) FROM pairs p ORDER BY pair
SELECT sum((attrs->'age')::int),count(*) FILTER (WHERE (attrs->>'newsletter')::boolean),percentile_cont(0.5) WITHIN GROUP (ORDER BY (attrs->>'age')::float) FROM users
SELECT attrs::text,attrs['utm']['source'] FROM users WHERE n=5
SELECT count(*) FROM orders WHERE items @> '[{"sku":"SKU-3"}]'
SELECT jsonb_path_query_first(attrs,'$.utm.source') FROM users WHERE n=1 -- refused: unknown function jsonb_path_query_first

-- Dashboards
SELECT date_trunc('day',ts)::date d,count(DISTINCT user_id) dau,round(avg(count(*)) OVER (ORDER BY date_trunc('day',ts)::date ROWS 6 PRECEDING),1) FROM events GROUP BY 1 ORDER BY 1
SELECT m::date,sum(mrr) FROM generate_series(date '2026-01-01',date '2026-12-01',interval '1 month') m LEFT JOIN subs ON started<=m AND (ended IS NULL OR ended>m) GROUP BY 1 ORDER BY 1
SELECT name,count(DISTINCT user_id),round(count(DISTINCT user_id)::numeric/first_value(count(DISTINCT user_id)) OVER (ORDER BY count(*) DESC),3) FROM events GROUP BY name ORDER BY count(*) DESC
WITH s AS (SELECT user_id,ts,sum(CASE WHEN gap>interval '30 minutes' OR gap IS NULL THEN 1 ELSE 0 END) OVER (PARTITION BY user_id ORDER BY ts) k FROM (SELECT *,ts-lag(ts) OVER (PARTITION BY user_id ORDER BY ts) gap FROM events) e) SELECT count(*),max(len) FROM (SELECT max(ts)-min(ts) len FROM s GROUP BY user_id,k) x
SELECT o.currency,round(sum(amount*r.rate),2) FROM orders o JOIN LATERAL (SELECT rate FROM fx WHERE fx.currency=o.currency AND day<=o.created_at::date ORDER BY day DESC LIMIT 1) r ON true WHERE o.id<=2000 GROUP BY 1 ORDER BY 1
SELECT sym,date_bin('1 hour',t,'2026-03-02') h,(array_agg(price ORDER BY t))[1] o,max(price),min(price),(array_agg(price ORDER BY t DESC))[1] c FROM ticks GROUP BY 1,2 ORDER BY 1,2
SELECT CASE WHEN amount<100 THEN 'small' WHEN amount<400 THEN 'medium' ELSE 'large' END size,count(*),repeat('#',(count(*)/1000)::int) FROM orders GROUP BY size ORDER BY 2 DESC
SELECT plan,count(*),to_char(100.0*count(*)/sum(count(*)) OVER (),'FM990.00')||' %' FROM users GROUP BY plan ORDER BY plan
SELECT coalesce(country::text,'all'),count(*) FROM users GROUP BY CUBE (country) ORDER BY grouping(country),1
SELECT lower(split_part(email::text,'@',1)),created_at::date FROM users ORDER BY created_at DESC FETCH FIRST 3 ROWS ONLY
SELECT r,f,count(*) FROM (SELECT ntile(3) OVER (ORDER BY max(created_at),user_id) r,ntile(3) OVER (ORDER BY count(*),user_id) f FROM orders GROUP BY user_id) x GROUP BY 1,2 ORDER BY 1,2
SELECT id FROM (SELECT id,(amount-avg(amount) OVER ())/stddev(amount) OVER () z FROM orders) x WHERE z>1.725 ORDER BY 1
SELECT a.sku,b.sku,count(*) FROM (SELECT id,items->0->>'sku' sku FROM orders) a JOIN (SELECT id,items->1->>'sku' sku FROM orders) b USING (id) GROUP BY 1,2 ORDER BY 3 DESC,1,2 LIMIT 5
SELECT prev,name,count(*) FROM (SELECT name,lag(name,1,'start') OVER (PARTITION BY user_id ORDER BY ts) prev FROM events) x GROUP BY 1,2 ORDER BY 1,2
SELECT g FROM generate_series(1,110) g WHERE g NOT IN (SELECT id FROM employees) ORDER BY g DESC
SELECT count(*) FROM generate_series(date '2026-03-01',date '2026-03-31','1 day') d WHERE extract(isodow FROM d)<6
SELECT priority::text,round(100*avg((time_spent<=sla)::int),1),sum(time_spent) FROM tickets GROUP BY priority ORDER BY priority
SELECT coalesce(a.d,b.d),a.c,b.c FROM (SELECT created_at::date d,count(*) c FROM users GROUP BY 1) a FULL JOIN (SELECT started d,count(*) c FROM subs GROUP BY 1) b ON a.d=b.d ORDER BY 1
SELECT exp(sum(ln(price/100))/count(*))::numeric(10,6) FROM ticks
SELECT id,salary IS DISTINCT FROM lag(salary) OVER (ORDER BY id),(salary>52600) IS NOT TRUE FROM employees WHERE id BETWEEN 18 AND 22 ORDER BY 1
SELECT h,count(e.id) FROM generate_series(0,23) h LEFT JOIN events e ON extract(hour FROM ts AT TIME ZONE 'America/Los_Angeles')=h AND name='purchase' GROUP BY h ORDER BY h
SELECT floor(salary/5000)*5000||'-'||floor(salary/5000)*5000+4999 band,count(*) FROM employees GROUP BY 1 ORDER BY 1
SELECT count(*) FROM (SELECT user_id FROM events WHERE name='view' INTERSECT SELECT user_id FROM orders WHERE status IN ('paid','shipped')) x
SELECT u.country,json_build_object('orders',count(*),'top',max(o.amount)) FROM users u JOIN orders o ON u.id=o.user_id WHERE u.attrs->'utm'->>'source'='meta' GROUP BY 1 ORDER BY 1
SELECT dept,string_agg(name||' ('||coalesce(salary::text,'n/a')||')','; ' ORDER BY salary DESC,id) FILTER (WHERE id BETWEEN 15 AND 22) FROM employees GROUP BY dept ORDER BY dept
SELECT sym,max(1-price/peak)::numeric(8,5) FROM (SELECT sym,price,max(price) OVER (PARTITION BY sym ORDER BY t) peak FROM ticks) x GROUP BY 1 ORDER BY 1
SELECT count(*) FROM subs a JOIN subs b ON a.user_id=b.user_id AND a.id<b.id AND (a.started,coalesce(a.ended,'infinity')) OVERLAPS (b.started,coalesce(b.ended,'infinity'))
SELECT to_char(d,'Mon YY'),c FROM (SELECT date_trunc('month',opened) d,count(*) c FROM tickets GROUP BY 1) t ORDER BY d
SELECT n,(SELECT string_agg(t,'+' ORDER BY t) FROM unnest(tags) t) FROM users WHERE n<=4 ORDER BY 1

-- What stands beside something that is refused above
SELECT 12&10,12|10,12#10,1<<4,256>>2,to_hex(255),count(*) FROM users WHERE name NOT LIKE ALL (ARRAY['A%','%1'])
SELECT format('%s has %s%%',name,id),format('%L %5s|%-5s|',dept,'a','b'),format('%2$s %1$s',1,2) FROM employees WHERE id=1
SELECT quote_literal('it''s'),quote_nullable(NULL::text),md5('a'),encode('abc'::bytea,'base64'),encode(sha256('a'),'hex'),convert_from(decode('6869','hex'),'UTF8')
SELECT coalesce(tags,'{}'),tags='{}' FROM users WHERE n IN (2,3) ORDER BY n
SELECT e.id,r.* FROM employees e,LATERAL (SELECT dept,grouping(dept),count(*) FROM employees WHERE manager_id=e.id GROUP BY ROLLUP (dept)) r WHERE e.id IN (33,34) ORDER BY 1,2
SELECT e.id,r.* FROM employees e,LATERAL (SELECT dept,count(*) FROM employees WHERE manager_id=e.id GROUP BY GROUPING SETS (dept,name)) r WHERE e.id IN (33,34) ORDER BY 1,2
SELECT count(*) FROM public.employees WHERE hired::"timestamp">'2022-01-01' AND name !~~ '%1'

-- Where a quick rewrite would go wrong
SELECT dept,(SELECT array_agg(x ORDER BY x) FROM unnest(array_agg(id)) x WHERE x<9) FROM employees GROUP BY dept ORDER BY 1
SELECT id,r FROM employees e,LATERAL (SELECT rank() OVER (ORDER BY salary DESC) r FROM employees WHERE manager_id=e.id OFFSET 1) x WHERE id=6 ORDER BY 2 DESC LIMIT 1
SELECT generate_series(1,2) FROM employees GROUP BY dept ORDER BY 1
SELECT count(*),generate_series(1,count(*)::int/50) FROM employees ORDER BY 2
SELECT DISTINCT ON (unnest(tags)) n FROM users ORDER BY unnest(tags),n DESC
WITH RECURSIVE t(n,s) AS (SELECT 1,'a'::text UNION SELECT n%2+1,NULL FROM t) SELECT * FROM t ORDER BY 1,2
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL SELECT n+1 FROM t WHERE n<4) SELECT a.n,b.n FROM t a JOIN t b ON a.n=b.n+1 ORDER BY 1
WITH RECURSIVE t(n) AS (SELECT 1 UNION ALL (SELECT id FROM employees,t WHERE manager_id=n AND id IN (SELECT id FROM subs WHERE mrr>10))) SELECT count(*),max(n) FROM t
WITH RECURSIVE t(x) AS (SELECT 1::numeric UNION ALL SELECT x/2 FROM t WHERE x>0.01) SELECT sum(x) FROM t
SELECT id FROM employees WHERE id<30 ORDER BY salary DESC FETCH FIRST 1 ROW WITH TIES
SELECT count(*) FROM employees a WHERE (a.id,a.salary) NOT IN (SELECT manager_id,salary FROM employees)
SELECT date_trunc('month',opened AT TIME ZONE 'Asia/Tokyo')+interval '1 month',count(*) FROM tickets GROUP BY 1 ORDER BY 1
SELECT round(avg(id),2),avg(id)::int,sum(id)/count(*),sum(id::bigint)/count(*),5/2::float,round(sum(px_f)::numeric,0)>0 FROM employees,(SELECT 1::real px_f) r
SELECT name FROM employees ORDER BY length(name) DESC,2-1,name LIMIT 2
SELECT 1 AS a,2 AS "A",3 b FROM employees ORDER BY a,"A" LIMIT 1
SELECT count(*) FILTER (WHERE r IS NULL),count(*) FILTER (WHERE r IS NOT NULL),count(r) FROM employees e LEFT JOIN employees r ON r.manager_id=e.id
SELECT DISTINCT ON (dept) dept,generate_series(1,2) FROM employees ORDER BY dept -- refused: beside DISTINCT ON
SELECT attrs->'age'->0,attrs->'utm'->>0,attrs->'utm'->'source'->>-1,attrs->'age'->1 FROM users WHERE n=1
