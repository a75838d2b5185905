// One query a line, written by a model to find where the engine's dialect differs. Each gives Neo4j's rows.
MATCH (n:Café)-[:GEHÖRT_ZU]->(m {größe: 1}) RETURN n.größe
MATCH (n:`Café`)-[:`GEHÖRT_ZU`]->(m {`a b`: 1}) RETURN n.größe
MATCH (n:人物) WHERE n:人物 RETURN n
MATCH (n:Person) RETURN n.name AS 名前 ORDER BY 名前
MATCH (n:Task) OPTIONAL MATCH (n)-[:OWNER]->(o) RETURN n.id, (o:Person), NOT (o:Person), (n:Task) AND true
MATCH ()-[r]->() RETURN type(r), (r:OWNER)
MATCH ()-[r]->(b) WHERE NOT (r:OWNER) AND (b:Person OR b:Tag) RETURN count(*)
MATCH (t:Task) RETURN t.status, [t IN collect(t) | t.status] AS l
MATCH (t:Task) RETURN t.status AS status, count(*) * 2 AS n ORDER BY status DESC
MATCH (t:Task) RETURN t.status AS status, {status: t.status, count: count(*)} AS m
MATCH (t:Task) WITH t.status AS status, t RETURN status, {status: status, n: count(*)} AS m
MATCH (t:Task)-->(p:Project) RETURN p, p {.name, n: count(t)} AS x
MATCH (t:Task)-->(p:Project) WITH p, count(t) + 1 AS n MATCH (p)-[:OWNER]->(o) RETURN o.name, n
MATCH (t:Task)-->(p:Project) WITH p, count(t) + 1 AS n WHERE n > 8 AND p.name <> '' RETURN *
MATCH (t:Task)-->(p:Project) WITH p, count(t) + 1 AS n ORDER BY p.name DESC LIMIT 1 RETURN p.id, n
MATCH (t:Task)-->(p:Project) RETURN p, count(t) + 1 AS n ORDER BY p.name DESC
MATCH (t:Task)-->(p:Project) RETURN p AS q, count(t) + 1 AS n ORDER BY p.name DESC
MATCH (t:Task) RETURN DISTINCT t.status, count(*) > 1 AS many ORDER BY count(*) > 1, t.status
MATCH (t:Nope) RETURN count(*) + 1, size(collect(t)), coalesce(max(t.x), 0), round(avg(t.x), 1)
MATCH (t:Task) RETURN size(t.title) % 2 + 1 AS k, count(*) + 0 AS n ORDER BY size(t.title) % 2 + 1
MATCH (n) RETURN labels(n)[0] AS n, count(n) AS total ORDER BY count(n), toLower(n)
MATCH (t:Task) WITH t ORDER BY t.title DESC RETURN collect(t.title)[0..3] AS l ORDER BY l
MATCH (t:Task) RETURN t.id, t.tags + t.nope, t.title + t.nope, t.title + t.status, size(t.title) + size(t.id) - size(t.status)
MATCH (t:Item) RETURN t.qty - t.price + t.qty * t.price, -t.qty + t.qty, t.qty + -t.price, (t.qty) - (t.price), t.qty<-1, t.qty--1
MATCH (t:Item) WITH t.qty AS a, t.price AS b RETURN (a)-(b), (a) < (b), (a)-1, round(a), round(-b), round(a - b, 1), abs(a) + abs(b)
MATCH (t:Item) WHERE NOT 1 < t.qty < 8 RETURN t.id
MATCH (t:Item) RETURN 1 < t.qty < 8 < 9, t.qty
UNWIND [0.45, 0.1+0.35, 1.005, -1.005, 2.5, 0.0, -0.04, 123456.789, 3, null] AS x RETURN x, round(x, 1), round(x, 2), round(x)
UNWIND [['[[a]]', 'x']] AS s RETURN s[0], head(s), last(s), s[0..1], tail(s), s + '[[b]]', '[[b]]' + s, reverse(s), '[[a]]' IN s
WITH '[[a]]' AS a, '[[b]]' AS b RETURN a + b, a = b, a < b
RETURN duration('PT1.5S'), duration({seconds: -90}), duration({months: -14, days: 2}), duration({milliseconds: -500}), localdatetime('2026-01-01T10:00:00.123456'), localtime('10:00:00.1')
MATCH (t:Task) WITH t, date(t.due) AS d WHERE d > date('2027-01-10') RETURN t.id
MATCH (t:Task) WITH max(date(t.due)) AS d MATCH (u:Task) WHERE date(u.due) = d RETURN u.id
MATCH (t:Task) WITH max(date(t.due)) + duration('P0D') AS d MATCH (u:Task) WHERE date(u.due) = d RETURN u.id
MATCH (t:Task) WHERE date(t.due).year = 2027 AND toString(date(t.due)) = t.due RETURN t.id
MATCH (t:Task) WHERE date(t.due) IS NOT NULL AND date(t.due) <> null RETURN t.id
MATCH (t:Task) WHERE t.due > '2027-01-01' AND t.due < '2027-01-15T00:00' RETURN t.id
MATCH (a:Person)-[:WORKS_WITH]->(b:Person {name: a.name + a.nope}) RETURN a.id
MATCH (a:Person)-[r:WORKS_WITH {weight: 1}]->(b) RETURN a.id
MATCH (a:Person) WHERE a {.name} = {name: 'Greta Lund'} RETURN a.id
MATCH (a:Case)-[:END]->(b:End) RETURN CASE WHEN a.end THEN 1 END
MATCH (a:Person) RETURN CASE WHEN a:Person THEN CASE a.name WHEN 'Greta Lund' THEN 1 ELSE 2 END ELSE 3 END + 1 AS x, {case: 1, end: CASE WHEN true THEN 2 END}
MATCH (start:Person)-[:WORKS_WITH]->(name) WITH start, name AS title RETURN start.name, title.title
MATCH (a:Person) RETURN reduce(s = '', a IN ['x', 'y'] | s + a), [x IN [1, 2] | [x IN [x, 3] | x * 2]], [x IN [1] | {x: x}], [x IN [{a: 1}] | x {.a}], reduce(a = 0, y IN [1,2] | a + y)
MATCH (a:Person) RETURN [x IN [a] | [(x)-[:WORKS_WITH]->(y) | y.name]], [(a)<--(m) WHERE m:Task | m.id], [p = (a)-[:WORKS_WITH]->() | length(p)]
MATCH (a:Person) RETURN a.name, [(a)-[:WORKS_WITH]->(m) | [(m)-[:WORKS_WITH]->(k) | k.name]], [(a)--(q) | COUNT { (q)--() }]
MATCH (a:Person) WHERE all(a IN [1] WHERE a = 1) RETURN [x IN [a] WHERE EXISTS { MATCH (x)-->(y) WHERE y.name <> x.name } | x.id]
MATCH (p:Person) OPTIONAL MATCH (p)-[*1..2]-(t:Task) WHERE t.status = 'done' RETURN p.id, t.id
MATCH (a:Person WHERE a.name = 'Greta Lund' OR a.name = 'x')-->(b WHERE b:Person) WHERE b.name <> 'x' RETURN b.id
MATCH (a:Person) OPTIONAL MATCH (a)<--(b:Task WHERE b.status = 'done') RETURN a.id, b.id
MATCH (a:Person) WHERE EXISTS { (a)<--(b:Task) WHERE b.status = 'open' } RETURN a.id
MATCH (a:Person) WHERE EXISTS { (a)<--(b:Task {name: 'x'}) } OR EXISTS { MATCH (a)<--(b) RETURN b } RETURN a.id
MATCH (a:Person) RETURN a.id, COUNT { (a)<--(b) WHERE b.type IN ['task'] AND b.title CONTAINS 'e' }
MATCH (a:Person) RETURN a.id ORDER BY COUNT { (a)--() } DESC, a.name
MATCH (a:Task) RETURN a.title, a.status ORDER BY a.status + a.title
MATCH (a:Task) RETURN DISTINCT a.status, toFloat(size(a.status)) ORDER BY toFloat(size(a.status)), a.status
MATCH (a:Task) RETURN DISTINCT a.status AS s ORDER BY a.status DESC
MATCH (a:Task) RETURN toUpper(a.status) AS s, count(*) ORDER BY toUpper(a.status) DESC
MATCH (a:Task) RETURN a.type, a.name, count(*) ORDER BY a.type, a.name DESC
MATCH (a:Task) WITH a.status AS s, count(*) AS n ORDER BY a.status DESC LIMIT 2 RETURN s ORDER BY s
MATCH (a:Task) WITH a.status AS s, a ORDER BY s, a.id LIMIT 4 RETURN a.id ORDER BY s DESC, a.id
MATCH (a:Task) RETURN a.id AS a ORDER BY size(a), a
MATCH (a:Task)-[:PROJECT]->(p) RETURN p AS a, a.id AS i ORDER BY a.name DESC, i
MATCH (a:Task)-[:PROJECT]->(p) WITH p AS a, a.id AS i WHERE a.name = 'Online Orders' RETURN i
MATCH (a:Task)-[:PROJECT]->(p) WITH p AS a, a.id AS i ORDER BY a.name DESC, i LIMIT 2 RETURN i
MATCH (a:Person), (b:Person) WHERE elementId(a) < elementId(b) RETURN count(*)
MATCH (a:Person) WITH a, elementId(a) AS e, id(a) AS i MATCH (b), (c) WHERE elementId(b) = e AND id(c) = i RETURN a = b, a = c
MATCH (a:Person) WITH collect(a) AS l UNWIND l AS a WITH a MATCH (b:Person) RETURN count(DISTINCT a), count(DISTINCT [a, b]), sum(CASE WHEN a = b THEN 1 ELSE 0 END)
MATCH (a:Person) WITH a, head(collect(a)) AS b UNWIND [a, b] AS c RETURN count(DISTINCT c)
MATCH p = (a:Person)-[r]->(b) RETURN r IN relationships(p), a IN nodes(p), r = relationships(p)[0], p = p
MATCH (a:Person) CALL (a) { MATCH (a)<--(t) RETURN count(t) + 1 AS n } RETURN a.name, n
MATCH (a:Person) CALL { WITH a MATCH (a)<--(t:Nope) RETURN size(collect(t)) AS n } RETURN a.name, n
MATCH (a:Person) RETURN a.name AS n, count(*) + 1 AS c UNION MATCH (a:Tag) RETURN a.name AS n, 2 AS c
MATCH (a:Item) RETURN a.sizes[a.qty - a.qty], a.sizes[size(a.sizes) - 1], a['na' + 'me'], labels(a)[0], [[1]][0][0], a.sizes[-1..]
MATCH (a:Item) RETURN DISTINCT[a.fresh], a.fresh IN[true]
MATCH (a:Item) WHERE a.fresh AND NOT a.nope IS NOT NULL RETURN a.id
MATCH (a:Item) WHERE NOT a.fresh RETURN a.id
MATCH (a:Task) WHERE NOT a.tags RETURN a.id
MATCH (a:Item) RETURN percentileCont(a.qty, 0.3), stDev(DISTINCT a.qty), sum(a.nope), sum(a.qty), sum(a.price)
MATCH (a:Person)-[:WORKS_WITH]->(b) MATCH (a), (b), p = shortestPath((b)-[:WORKS_WITH*]->(a)) WHERE a.name <> 'x' RETURN length(p)
MATCH p = shortestPath((a:Person {name: 'Greta Lund'})-[*0..]-(b:Person {name: 'Greta Lund'})) RETURN length(p)
MATCH (a:Person)-[r:WORKS_WITH*1..2]->(b) WITH r LIMIT 100 MATCH (x)-[r*]->(y) RETURN x.name, y.name
MATCH (n:Person) WITH collect(n) AS l UNWIND l AS q RETURN q {.name}, q {.*} AS b, size([z IN l | z {.*}]) AS c
WITH {a: 1} AS m RETURN m {.*}
MATCH (n:Task) OPTIONAL MATCH (n)-[:OWNER]->(o) RETURN n.id, o {.*} AS a, labels(o), keys(o) IS NULL
MATCH (n:Person) WHERE (n {name: 'Greta Lund'})-[:WORKS_WITH {weight: 1.0}]->({type: 'person'}) RETURN n.id
MATCH (n:Person) WHERE EXISTS { (n {name: 'Greta Lund'}) } RETURN n.id, [p = (n {type: 'person'})-->(m {name: 'Noor Haddad'}) | m.id]
MATCH p = shortestPath((a {name: 'Greta Lund'})-[*]-(b {name: 'web'})) RETURN length(p)
MATCH (é:Person) WITH é, {größe: 1} AS m RETURN *, m['größe'], keys(m), m.größe AS ö
MATCH (t:Task) RETURN t.id, duration.inDays(datetime(t.created), datetime('2026-12-29T00:00Z')).days
UNWIND range(0, 400, 7) AS i WITH date('2024-01-31') + duration({days: i}) AS a UNWIND [date('2024-02-29'), date('2024-05-31'), date('2023-12-30')] AS b RETURN a, b, duration.between(a, b), duration.inMonths(a, b)
MATCH (t:Task) WHERE (t:Task) AND (t:Task AND t.status = 'done' OR t:Nope) RETURN t.id, (t:Nope OR t:Task), {a: t:Task}
MATCH (t:Task) RETURN DISTINCT t.status AS t ORDER BY t DESC SKIP 1 LIMIT 2
MATCH (t:Task) RETURN t.status AS t, count(*) ORDER BY count(*) DESC, t
MATCH (t:Task) RETURN t.status AS t, size(t.title) ORDER BY t DESC, `size(t.title)`
MATCH (t:Task) WITH t.status AS s, t WITH s AS s, t AS t WHERE s = 'done' RETURN t.id AS s ORDER BY s
MATCH (t:Task) WITH t, 1 AS s WITH t AS u WITH *, 2 AS s ORDER BY u.id LIMIT 2 RETURN u.id, s
MATCH (t:Task) WITH t, t.status AS s WITH t, toUpper(s) AS s ORDER BY t.id LIMIT 2 MATCH (t)-->(p) RETURN p.id, s
RETURN round(-0.5) AS v
RETURN round(1.005,2) AS v
RETURN toFloat(' 1.5') AS v
RETURN toBoolean(' true') AS v
RETURN [1]+null AS v
RETURN null+[1] AS v
RETURN reverse('[1,2]') AS v
RETURN reverse('[[a]]') AS v
RETURN 'a\bb\fc' AS v
RETURN 'a\qb' AS v
RETURN 1 = 1 = true AS v
RETURN 1 < 2 = true AS v
RETURN {id:1,name:'x'}['name'] AS v
RETURN keys({id:1}) AS v
RETURN e() AS v
RETURN toIntegerOrNull('a') AS v
RETURN toFloatOrNull('1') AS v
RETURN timestamp()>0 AS v
RETURN datetime('2026-01-31') AS v
RETURN datetime('2026-01-31T10:00') AS v
RETURN datetime('2026-01-31T10:00:00.120+02:00') AS v
RETURN datetime('2026-01-31T10:00[Europe/Oslo]') AS v
RETURN time('10:00+01:00') AS v
RETURN datetime.truncate('day',datetime('2026-05-01T10:00+02:00')) AS v
RETURN duration.between(date('2026-01-31'),date('2027-03-05')) AS v
RETURN duration.between(date('2026-01-31'),date('2027-03-05')).days AS v
RETURN duration.between(date('2026-01-31'),date('2027-03-05')).months AS v
RETURN duration.inSeconds(datetime('2026-01-01T00:00Z'),datetime('2026-01-03T01:30:00.5Z')) AS v
RETURN duration('PT1.5S') AS v
RETURN duration({days:1.5}) AS v
RETURN duration('P1D')*2 AS v
RETURN duration('P0D') AS v
UNWIND [null] AS v RETURN stDev(v)
UNWIND [duration('P1D'),duration('PT1H')] AS v RETURN v ORDER BY v
UNWIND [duration('P1D'),duration('PT1H')] AS v RETURN v ORDER BY v DESC LIMIT 2
UNWIND [duration('P1D'),duration('PT1H')] AS v RETURN min(v), max(v)
UNWIND [duration('P1D'),duration('PT1H')] AS v RETURN v, count(*)
UNWIND '[1,2]' AS v RETURN v
UNWIND [1] AS v RETURN stDev(v)
UNWIND [1,2,2] AS v RETURN sum(DISTINCT v), avg(DISTINCT v), count(*) + 1, [count(*), max(v)], {n: count(*)}, CASE WHEN count(*) > 1 THEN 'many' END, collect(v)[0], size(collect(v)), -sum(v), count(*) > 2, toString(sum(v)), coalesce(max(v), 0)
UNWIND [1,2,2] AS v RETURN 2 IN collect(v) AS a, any(x IN collect(v) WHERE x = 2) AS b, max(v) IS NULL AS c
MATCH (t:Task) RETURN t.status, count(*) AS n ORDER BY -count(*), toUpper(t.status)
MATCH (t:Task) WHERE t.tags RETURN t.id
MATCH (t:Task {nope: 1}) RETURN t.id
MATCH (t:Task) WHERE NOT (t)-->(:Person {nope: 1}) RETURN t.id
MATCH (t:Person) WITH t, t.name AS name RETURN t {name, id: 1}
MATCH (t:Person) WITH t AS z, 1 AS a RETURN *
MATCH p=(t:Person)-[r:WORKS_WITH]->() RETURN *
MATCH (a:Tag) RETURN a.name, COUNT { (a)--()--() }, COUNT { (a)-[*1..2]-() }, size([(a)-[*1..2]-(x) | x]), COUNT { (a)--(x), (a)--(y) }
MATCH (a:Task) WHERE EXISTS { MATCH (a)-->(b) RETURN b } RETURN count(*)
MATCH (a:Person) WITH collect(a) AS l RETURN size([x IN l WHERE (x)<-[:OWNER]-(:Task)]), size([x IN l WHERE x:Person]), reduce(s=0, x IN l | s + COUNT { (x)--() })
MATCH (a:Person) RETURN [a IN [1,2] | a + 1], [a IN [{name:'x'}] | a.name], any(a IN ['z'] WHERE a = 'z')
MATCH (n:Person) RETURN n.limit, n.order, n.set, n.end, n.in, n.contains, n.desc, n.when, n.key, n.index, n.all, n.null, n.on, n.by, n.case
MATCH (été:Person) RETURN été.größe, été.name AS 名前
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e RETURN x, e
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e RETURN x.name, x.id, x.label, e.weight, e.type, x['title'], e['weight']
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e RETURN x:Person, x:Task, e:WORKS_WITH, e:OWNER, labels(x), type(e)
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e RETURN properties(x), properties(e), x {.*} AS a, e {.*} AS b, x {.name} AS d
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e RETURN startNode(e).name, endNode(e).name, startNode(e) = x, labels(endNode(e))
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e RETURN x.name, COUNT { (x)--() }, EXISTS { (x)<-[:OWNER]-(:Task) }, size([(x)<--(y) | y.id]), COUNT { ()-[e]->() }
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (x)<-[:OWNER]-(y) RETURN x.name, y.id
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (y)-[:OWNER]->(x) RETURN x.name, y.id
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e OPTIONAL MATCH (y:Task)-[:OWNER]->(x) RETURN x.name, y.id
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (y)-[e]-(w) RETURN y.name, w.name
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (y:Person) WHERE y = x RETURN y.id, id(y) = id(x), elementId(x) = elementId(y)
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (x:Task) RETURN x.id
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (x {name: 'Felix Aydin'}) RETURN x.id
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH q = shortestPath((x)-[*]-(y:Tag {name: 'web'})) RETURN x.id, length(q)
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (x)-[:WORKS_WITH*1..2]->(y) RETURN x.id, y.id
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (y:Person) WHERE NOT (y)-->(x) RETURN x.id, y.id
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (y:Person) UNWIND [x, y] AS k RETURN k.name, count(*), count(DISTINCT k)
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (y:Person) UNWIND [x, y] AS k WITH DISTINCT k RETURN count(k)
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (x)-[f]-() WHERE f <> e RETURN x.name, count(f)
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e MATCH (x)-[f]-()-[e]-() RETURN x.name, count(f)
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e RETURN x.name ORDER BY e.weight DESC, x.name
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e WITH x, e WHERE x:Person AND e.weight > 0.5 RETURN x.id
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e RETURN x.id UNION MATCH (x:Person) RETURN x.id
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e RETURN x UNION MATCH (x:Person) RETURN x
MATCH p = (n:Person)-[r:WORKS_WITH]->() WITH startNode(r) AS x, coalesce(r) AS e CALL (x) { MATCH (x)<--(y) RETURN count(y) AS k } RETURN x.id, k
MATCH p = (a:Person)-[r:WORKS_WITH]->(b) RETURN [node IN nodes(p) | startNode(r).name], [name IN nodes(p) | labels(name)], [edge IN relationships(p) | endNode(edge).name]
MATCH p = (a:Person)-[r:WORKS_WITH]->(b) RETURN [x IN nodes(p) | [x IN [{name: 1}] | x.name]], [x IN [a] | size([(x)--(y) WHERE any(y IN [{name: 1}] WHERE y.name = 1) | 1])]
MATCH (t:Task) WITH t, t.status AS status RETURN status, t, t {status, n: count(*)} AS m
MATCH (t:Task) RETURN t, t:Task AND count(*) > 0 AS x
MATCH (t:Task) RETURN t.id AS k, t, [t:Task, count(*)] AS x
MATCH (t:Task) WITH t.status AS s, t.owner AS o, count(*) * 2 AS n WHERE s = 'done' OR n > 2 RETURN *
MATCH (t:Task) WITH 1 AS count, t RETURN count, count + count(t) AS x
MATCH (t:Task) WITH t ORDER BY t.id SKIP 1 WITH t.status AS t, count(*) + 0 AS n ORDER BY n DESC, t LIMIT 2 RETURN t, n ORDER BY t
MATCH (a:Person) WHERE a.name IN $names RETURN a.id UNION ALL UNWIND $names AS n RETURN n AS `a.id`
MATCH (t:Task) CALL (t) { RETURN t.status AS s ORDER BY s } RETURN s AS t ORDER BY t
MATCH (t:Task) WHERE t.title IN [t.name] AND t.status IN ['do' + 'ne'] + ['open'] RETURN t.id
MATCH (t:Task) WHERE NOT(t.status = 'done')AND(t.due IS NULL)RETURN(t.id)AS x
match (t:Task) where not t.status in ['done'] and t.title starts with 'S' return distinct t.id as x order by x desc
MATCH (t:Task) RETURN t.id, CASE WHEN t.due IS NULL THEN [] ELSE [t.due] END[0], 'a' + CASE t.status WHEN 'done' THEN 'x' END + t.id
MATCH (start:Person)-[:WORKS_WITH]->(end) RETURN start.name, end.name ORDER BY end.name
MATCH (t:Task) RETURN 1 AS k, null AS z, count(*) + 1 AS n ORDER BY k LIMIT 1
MATCH (t:Task)-->(p:Project) RETURN p AS t, t AS p, count(*) + 1 AS n ORDER BY t.name, p.id
MATCH (start:Person)-[:WORKS_WITH]->(end) RETURN CASE WHEN end.name = 'x' THEN 1 ELSE 2 END AS x
MATCH (n) WHERE n.priority IS :: INTEGER AND n.priority * 2 > 1 RETURN n.id
MATCH (n) WHERE n.priority IS :: STRING AND toUpper(n.priority) = 'HIGH' RETURN n.id
MATCH (n) WHERE (n.title CONTAINS 'clair' OR n.title ENDS WITH 'x') AND n.qty - 3 <> 0 AND 1.0 / (n.qty - 3) = 0.25 RETURN n.id
MATCH (n:Item) WHERE NOT n.qty IN [3] AND 8 / (n.qty - 3) = 2 RETURN n.id
MATCH (n) WHERE n.due =~ '\\d{4}-\\d\\d-\\d\\d' AND date(n.due) = date('2027-01-14') RETURN n.id
MATCH (n) WHERE n.created IS NULL OR n.created =~ '.{10}' AND date(n.created) = date('2027-01-14') RETURN count(n)
MATCH (n) WHERE n.type STARTS WITH 'rul' AND n.priority + 1 > 2 AND n.priority - 1 = n.priority - 1 RETURN n.id
MATCH (n) WHERE n:Rule AND -n.priority < 0 RETURN n.id
MATCH (n)-[:TAGGED]->(:Tag {name: 'food'}) WHERE toUpper(n.code) = '003' RETURN n.id
MATCH (n)-[:OWNER]->(p) WHERE toUpper(n.priority) = 'HIGH' RETURN n.id
MATCH (n) WHERE n.content IS NOT NULL WITH n, CASE WHEN rand() < 0.5 THEN 'a' ELSE 'b' END AS k WITH k, count(*) AS c RETURN count(DISTINCT k)
MATCH (n) WITH CASE WHEN rand() < 0.5 THEN 'a' ELSE 'b' END AS k, count(*) AS c RETURN count(DISTINCT k)
MATCH (i:Item) RETURN i.qty - -1, +i.qty, 2 * -i.qty, -i.qty ^ 2, 2 ^ -1, 10 - 2 - 3, 100 / 5 / 2, 2 + 3 * 4 - 1, 2 ^ 3 ^ 2, .5 + 1, 1e3 + 1
MATCH (i:Item) RETURN (i.qty + 1) * (i.price - 1), [(i.qty), (i.qty) + 1], ((i.qty)), (i).qty, (i.sizes)[0], (i.sizes + [1])[-1]
MATCH (i:Item) RETURN i.title ORDER BY i.qty * -1 SKIP 2 - 1 LIMIT 1 + 1
MATCH (i:Item) RETURN i.title ORDER BY i.title LIMIT toInteger(1.9)
MATCH (i:Item) RETURN i.title ORDER BY i.title LIMIT size($names) - 1
MATCH (i:Item) WHERE i.qty IN range(1, 5) OR i.qty IN [x IN [7] | x] OR i.code IN split('0010,b', ',') RETURN i.id
MATCH (i:Item) WHERE (i.fresh) AND NOT (NOT i.fresh) AND (i.fresh XOR false) AND coalesce(i.nope, true) RETURN i.id
MATCH (i:Item) RETURN i.fresh IS NOT NULL AND i.fresh, i.qty IS NOT :: STRING, i.qty IS NULL = false, i.title =~ '.*a' = false
MATCH (i:Item) RETURN CASE WHEN i.fresh THEN 1 WHEN i.qty > 8 THEN 2.0 END AS k, count(*) AS n
MATCH (i:Item) RETURN DISTINCT CASE WHEN i.fresh THEN 1 ELSE 1.0 END = 1 AS k, i.price * 0 AS z ORDER BY z
MATCH (i:Item) WITH DISTINCT i.fresh AS fresh, i.price > 1 AS dear ORDER BY fresh, dear DESC LIMIT 2 WHERE dear RETURN fresh
MATCH (a)-[r:WORKS_WITH]->(b) RETURN a.name, collect(DISTINCT {name: b.name, weight: r.weight}) AS l
MATCH (a)-[r]->(b:Person) RETURN DISTINCT b, r.weight
MATCH (a:Person) CALL { WITH a MATCH (a)-[r:WORKS_WITH]->(b) RETURN b, r.weight AS w UNION WITH a MATCH (a)<-[r:WORKS_WITH]-(b) RETURN b, r.weight AS w } RETURN a.name, b.name, w
MATCH (a:Person) CALL (a) { MATCH (a)-[r]->(b) RETURN b, r.weight AS w UNION MATCH (a)--(b:Person) RETURN b, 1 AS w } MATCH (b)-->(c) RETURN a.name, b.name, toFloat(w), c.name
MATCH (i:Item) RETURN i.price UNION MATCH (i:Item) RETURN i.price
RETURN 1.5 UNION RETURN 1.5
MATCH (i:Item) RETURN i.price AS p ORDER BY p LIMIT 1 UNION MATCH (i:Item) RETURN i.qty AS p
MATCH (t:Task) RETURN t.owner, max(datetime(t.created)) AS last, min(t.title) ORDER BY last DESC, t.owner
MATCH (t:Task) RETURN DISTINCT datetime(t.created) AS d ORDER BY d DESC LIMIT 3
MATCH (t:Task) WITH t, datetime(t.created) AS d ORDER BY d DESC, t.id LIMIT 2 RETURN t.id, d.year, d + duration({hours: 2}) > d
MATCH (t:Task) WITH * WHERE datetime(t.created) < datetime() RETURN count(*), max(t.created)
MATCH (t:Task) WHERE date(t.due) IN [date('2027-01-14'), date('2027-01-08')] OR date(t.due) = date() RETURN t.id
MATCH (t:Task) WHERE date('2027-01-01') <= date(t.due) < date('2027-02-01') RETURN t.id
MATCH (t:Task) WHERE datetime(t.created) + duration({days: 3}) < datetime(t.completed) RETURN t.id, duration.inDays(datetime(t.created), datetime(t.completed)) * 2
MATCH (t:Task) RETURN t.id, date({year: 2026, month: 1, day: 2}), datetime.truncate('day', datetime(t.created)).day, localdatetime(datetime(t.created)), time(datetime(t.created))
RETURN date() = date(datetime()), datetime() = datetime(), time().hour >= 0, localtime().hour >= 0, localdatetime().year > 2000, datetime(null), duration(null), date(null)
MATCH (t:Task) RETURN t.id, duration.between(date(t.due), date('2028-01-01')).years, duration.inMonths(date(t.due), date('2028-01-01')).months
MATCH (p:Person) WHERE p.name =~ '(?i).*' + split($names[0], ' ')[0] + '.*' RETURN p.id
MATCH (p:Person), (n) WHERE n.content =~ '(?s).*\\b' + split(p.name, ' ')[0] + '\\b.*' RETURN p.id, count(n)
MATCH (n) WHERE any(p IN ['\\d+-\\d+-\\d+', '(?i)use .*'] WHERE n.title =~ p) RETURN n.id
MATCH (n) WHERE n.content =~ '(?ms).*^[-*+] \\[\\w+\\|.*' RETURN n.id
MATCH (n) WHERE n.path =~ '.*\\.md$' AND n.path =~ '^(tasks|people)/[^/]+' RETURN n.id
MATCH (n:Person) RETURN keys(n), n {.name, k: size(keys(n))} ORDER BY size(keys(n)), n.name LIMIT 0
MATCH ()-[r:WORKS_WITH]->() RETURN keys(r), properties(r), size(keys(properties(r)))
MATCH (n:Person) WHERE exists((n)<-[:OWNER]-()) AND size([(n)--() | 1]) + COUNT { (n)-->() } > 1 RETURN n.id
MATCH (n:Person) RETURN COUNT { (n)--() } * 100 / 7, toString(COUNT { (n)--() }), toString(EXISTS { (n)-->() }), toString(n:Person), toInteger(n:Task)
MATCH (n:Person) WHERE n:Person:Person AND NOT n:Task:Tag RETURN n.id
MATCH (n:Person) RETURN n.`na#0me`, '#1' + n.name + '#0', {`#0`: 1}.`#0`, toUpper('#0'), 'it\'s' + "a\"b"
MATCH p = (a:Person)-[rs:WORKS_WITH*1..2]->(b) RETURN rs[0].weight, last(rs).weight, size(rs), nodes(p)[-1].name, type(head(relationships(p))), labels(last(nodes(p)))[0]
MATCH (a:Person) WITH collect({p: a, n: size(a.name)}) AS l UNWIND l AS row WITH row.p AS p, row.n * 1.5 AS n MATCH (p)-[:WORKS_WITH]->(q) RETURN p.name, n, q.name, count(*)
MATCH (a:Person) WITH a.name AS b, a.id AS desc, 1 AS count, 2 AS size, 3 AS time RETURN b, count + size * time ORDER BY b
MATCH (n:Task) RETURN n.status AS status, count(*) * 100.0 / 9 AS share ORDER BY share DESC, status
MATCH (n:Task) RETURN sum(CASE WHEN n.status = 'done' THEN 1.0 ELSE 0 END) / count(*)
MATCH (n:Item) RETURN reduce(m = {sum: 0}, s IN n.sizes | {sum: m.sum + s}).sum, [s IN n.sizes][0], [s IN n.sizes WHERE s > 1][0] + 1
MATCH (n:Item) RETURN CASE n.qty > 3 WHEN true THEN '"' ELSE 'y' END
MATCH (n:Item) RETURN CASE NOT n.fresh WHEN true THEN 1 ELSE 2 END
MATCH (n:Item) RETURN CASE true WHEN n.title = 'Éclair a' THEN '"' WHEN n.title CONTAINS 'b' THEN 'b' END
MATCH (n:Item) RETURN CASE true WHEN n.title = 'Éclair a' THEN '"' END, CASE 'Éclair a' = n.title WHEN true THEN 1 END
