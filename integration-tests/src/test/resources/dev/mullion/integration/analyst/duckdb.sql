-- Queries over small.sql with the syntax that PostgreSQL and Trino lack, one to a line.
SELECT a.id,c.k FROM a ASOF JOIN (SELECT * FROM c WHERE s<>'day') c ON a.id>=c.id ORDER BY 1
SELECT a.id,b.id FROM a ASOF LEFT JOIN b ON a.id>b.id ORDER BY 1
SELECT a.id,b.id FROM a ASOF LEFT JOIN b ON a.s=b.s AND a.id<=b.id ORDER BY 1
SELECT x.id,y.id FROM a x ASOF JOIN a y ON x.b=y.b AND y.f<x.f ORDER BY 1
SELECT * FROM (SELECT id,n FROM a) l ASOF JOIN (SELECT id,s FROM b WHERE id>0) r USING (id) ORDER BY 1
SELECT * FROM (SELECT b,n,x FROM a) PIVOT (sum(x) FOR n IN (10 AS ten,-3 AS few)) ORDER BY b
SELECT * FROM (SELECT id,s,k FROM c) PIVOT (count(*) AS c,max(k) AS m FOR s IN ('1','day')) ORDER BY id
SELECT * FROM c UNPIVOT (v FOR name IN (id,k)) ORDER BY ALL
SELECT * FROM c UNPIVOT INCLUDE NULLS (v FOR name IN (id AS 'first',k)) ORDER BY ALL
SELECT n,b IS NULL,count(*),sum(x) FROM a GROUP BY ALL ORDER BY ALL
SELECT n,s FROM a ORDER BY ALL DESC
SELECT * EXCLUDE (x,f) FROM a ORDER BY id
SELECT a.* EXCLUDE s,c.k FROM a JOIN c USING (id) ORDER BY ALL
SELECT id*2 AS twice,twice+1 AS more,more*twice FROM a ORDER BY 1
SELECT id+1 AS id,id*10 FROM a ORDER BY 1
SELECT id,n, FROM a GROUP BY id,n, ORDER BY 1
SELECT first(n ORDER BY id DESC),last(n ORDER BY id),first(x ORDER BY f),list(n ORDER BY id),arg_max(s,id),arg_min(id,x) FROM a
SELECT id,string_agg(s,'/' ORDER BY id DESC) OVER (ORDER BY id),first_value(id ORDER BY f) OVER (),list(n) OVER (ORDER BY id) FROM a ORDER BY 1
SELECT id,lag(id,-1) OVER w,lead(id,id-3,0) OVER w,sum(id) OVER (w ROWS BETWEEN id%2 PRECEDING AND id-1 FOLLOWING) FROM a WINDOW w AS (ORDER BY id) ORDER BY 1
SELECT quantile_disc(id,0.5),quantile_disc(x,[0.1,0.9]),mode(n),quantile_cont(id,[0.25,0.5]) FROM a
SELECT id,mode(n) OVER (),quantile_disc(id,0.5) OVER (ORDER BY id) FROM a ORDER BY 1
SELECT * FROM range(2,11,4) ORDER BY 1
SELECT id,r FROM a,range(id-2) t(r) ORDER BY ALL
SELECT DISTINCT ON (n) n,id FROM a ORDER BY x DESC
SELECT list_transform([1,2],v->v+id),list_filter([1,2,3],v->v<id) FROM a ORDER BY id
