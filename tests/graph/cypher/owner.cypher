// One query a line, as a vault's owner might ask, written by a model before any was run. Each gives Neo4j's rows.
MATCH (t:Task) WHERE t.status IN ['open', 'in-progress', 'blocked'] RETURN t.title, coalesce(t.due, 'no date') AS due ORDER BY due, t.title
MATCH (t:Task) WHERE t.status <> 'done' AND date(t.due) < date('2027-01-20') RETURN t.title, duration.inDays(date(t.due), date('2027-01-20')).days AS late ORDER BY late DESC, t.title
MATCH (t:Task) RETURN t.title ORDER BY CASE t.priority WHEN 'critical' THEN 0 WHEN 'high' THEN 1 WHEN 'medium' THEN 2 ELSE 3 END, t.title
MATCH (p:Project)<-[:PROJECT]-(t:Task) WITH p, count(t) AS total, count(t.completed) AS done RETURN p.name, toString(round(100.0 * done / total, 1)) + '%' AS progress
MATCH (p:Project)<-[:PROJECT]-(t:Task) RETURN p.name, toString(count(t.completed)) + '/' + toString(count(t)) AS done
MATCH (t:Task {status: 'done'}) RETURN avg(duration.inSeconds(datetime(t.created), datetime(t.completed)).seconds / 3600.0) AS hours
MATCH (t:Task) WHERE t.completed IS NOT NULL RETURN date(datetime(t.completed)).week AS week, count(*) AS done ORDER BY week
MATCH (t:Task) RETURN substring(t.created, 0, 7) AS month, count(*) AS made ORDER BY month
MATCH (t:Task) RETURN datetime(t.created).dayOfWeek AS weekday, count(*) AS made ORDER BY made DESC, weekday
MATCH (t:Task) WHERE t.updated > t.created RETURN t.title, left(t.updated, 10) AS touched ORDER BY touched DESC, t.title LIMIT 5
MATCH (t:Task) WHERE NOT EXISTS { (t)-[:OWNER]->(:Person) } RETURN t.title, t.owner
MATCH (t:Task)-[:DEPENDS_ON]->(u:Task) WHERE u.status <> 'done' RETURN t.title AS waiting, collect(u.title) AS blockers
MATCH (t:Task) WHERE t.status <> 'done' AND all(s IN [(t)-[:DEPENDS_ON]->(u) | u.status] WHERE s = 'done') RETURN t.title
MATCH (t:Task)-[:PROJECT]->(p:Project) WHERE t.due > p.deadline OR t.due IS NULL RETURN p.title, t.title
MATCH (p:Project) RETURN p.title, duration.between(date('2026-12-29'), date(p.deadline)) AS left
MATCH (p:Project) WHERE any(r IN p.repositories WHERE r ENDS WITH 'labels') RETURN p.title, last(split(p.repositories[0], '/')) AS repository
MATCH (p:Project) OPTIONAL MATCH (p)<--(n) RETURN p.name, labels(n)[0] AS kind, count(DISTINCT n) AS notes ORDER BY p.name, notes DESC, kind
MATCH (p:Project) RETURN p {.title, .status, open: COUNT { (p)<-[:PROJECT]-(t:Task) WHERE t.status <> 'done' }, owner: head([(p)-[:OWNER]->(o) | o.name])} AS project
MATCH (n) WHERE n.path IS NOT NULL AND NOT (n)--() RETURN n.path ORDER BY n.path
MATCH (n) WHERE n.path IS NOT NULL AND NOT ()-[:LINKS_TO]->(n) RETURN labels(n)[0] AS kind, count(*) AS unlinked
MATCH (n)<-[:LINKS_TO]-(m) RETURN n.title, count(m) AS backlinks ORDER BY backlinks DESC, n.title LIMIT 10
MATCH (a)-[:LINKS_TO]->(b)-[:LINKS_TO]->(a) WHERE a.path < b.path RETURN a.title, b.title
MATCH (n)-[r]->(u:Unresolved) RETURN u.name, type(r), collect(n.path) AS wantedBy
MATCH (n) WHERE n.title IS NOT NULL WITH toLower(trim(n.title)) AS title, collect(n.path) AS paths WHERE size(paths) > 1 RETURN title, paths
MATCH (n) WHERE size(trim(n.content)) < 40 RETURN n.path, size(n.content) AS length
MATCH (n) WHERE n.content IS NOT NULL RETURN n.path, size(split(n.content, ' ')) AS words ORDER BY words DESC, n.path LIMIT 5
MATCH (n) WHERE n.content CONTAINS '- [ ]' RETURN n.path, size(split(n.content, '- [ ]')) - 1 AS boxes
MATCH (n) UNWIND split(n.content, '\n') AS line WITH n, trim(line) AS line WHERE line STARTS WITH '## ' RETURN n.path, substring(line, 3) AS heading
MATCH (n) WHERE n.content =~ '(?is).*\\brefunds?\\b.*' RETURN n.path
MATCH (n) WHERE n.title =~ '\\d{4}-\\d{2}-\\d{2}' RETURN n.path ORDER BY n.title DESC, n.path
MATCH (n) WHERE n.content =~ '(?s).*[\\w.]+@[\\w.]+.*' OR n.content =~ '(?s).*£\\s?\\d+.*' RETURN n.path
MATCH (n) WHERE n.title =~ '(?i)éclair.*' RETURN n.title
MATCH (n) WHERE any(word IN ['oven', 'sourdough'] WHERE toLower(n.content) CONTAINS word) RETURN n.title, n.type
MATCH (n) WITH n, size([w IN ['order', 'label', 'refund'] WHERE toLower(coalesce(n.content, '')) CONTAINS w]) AS hits WHERE hits >= 2 RETURN n.path, hits ORDER BY hits DESC, n.path
MATCH (n:Task) UNWIND keys(n) AS property RETURN property, count(*) AS used ORDER BY used DESC, property
MATCH (n:Person) RETURN n.name, size(keys(n)) AS fields
MATCH (n:Project) RETURN n.name, [k IN ['owner', 'deadline', 'client'] WHERE n[k] IS NULL] AS missing
MATCH (t:Tag)<-[:TAGGED]-(n) WITH t, count(n) AS uses WHERE uses = 1 RETURN t.name ORDER BY t.name
MATCH (a:Tag)<-[:TAGGED]-(n)-[:TAGGED]->(b:Tag) WHERE a.name < b.name RETURN a.name + ' + ' + b.name AS pair, count(n) AS together
MATCH (n) WHERE all(t IN ['web', 'food'] WHERE t IN n.tags) RETURN n.path
MATCH (n:Decision|Lesson|Fact) WHERE n.tags = [] RETURN n.title
MATCH (n) WHERE size(n.tags) > 1 RETURN n.title, reduce(s = head(n.tags), t IN tail(n.tags) | s + ', ' + t) AS tags
MATCH (l:Lesson)-[:TAGGED]->(t)<-[:TAGGED]-(o) WHERE o <> l RETURN l.title, o.title, count(t) AS shared ORDER BY shared DESC, l.title, o.title
MATCH (p:Person) WHERE 'Felix' IN p.aliases OR p.name = 'Felix' RETURN p.path
MATCH (p:Person)<--(n) RETURN p.name, max(coalesce(n.date, left(n.created, 10))) AS lastMention
MATCH (p:Person) WHERE p.name IN $names MATCH (p)<-[r]-(n) RETURN type(r) AS how, n.title ORDER BY how, n.title
MATCH (a:Person)<--(n)-->(b:Person) WHERE a.name < b.name RETURN a.name, b.name, count(DISTINCT n) AS notes
MATCH (p:Person) RETURN split(p.name, ' ')[-1] AS surname, toUpper(left(p.name, 1)) AS initial ORDER BY surname
MATCH (p:Person {name: 'Noor Haddad'})-[*1..2]-(d:Decision) RETURN DISTINCT d.title ORDER BY d.title
MATCH (p:Person)-[r:WORKS_WITH]-(q) RETURN p.name, round(avg(r.weight), 2) AS closeness, max(r.weight) - min(r.weight) AS spread
MATCH (p:Person) OPTIONAL MATCH (p)<-[:OWNER]-(t:Task) WHERE t.status <> 'done' WITH p, collect(t.title) AS open RETURN p.name, CASE size(open) WHEN 0 THEN 'free' ELSE open[0] IS NOT NULL END AS busy
MATCH (p:Person), (n) WHERE n.content CONTAINS split(p.name, ' ')[0] AND n <> p AND NOT (n)-->(p) RETURN p.name, n.path
MATCH (a:Person {name: 'Greta Lund'}), (b:Project {name: 'Allergen Labels'}) MATCH p = shortestPath((a)-[*..6]-(b)) RETURN length(p) AS steps
MATCH (d:Decision) WHERE NOT (d)-[:SUPERSEDED_BY]->() RETURN d.date, d.title ORDER BY d.date DESC, d.title
MATCH (old:Decision)-[:SUPERSEDED_BY]->(new) RETURN old.title, new.title, duration.inDays(date(old.date), date(new.date)).days AS lasted
MATCH (n:Decision|Lesson) WHERE n.date >= '2026-12-01' AND n.date < '2026-12-16' RETURN n.date AS day, collect(n.title) AS what
MATCH (n) WHERE n.date IS NOT NULL AND date(n.date) >= date('2026-12-20') - duration({weeks: 1}) RETURN n.path
MATCH (n) WHERE n.date IS NOT NULL WITH date(n.date) AS d RETURN min(d) AS first, max(d) AS last, count(DISTINCT d) AS days
MATCH (n) WHERE n.date IS NOT NULL RETURN toString(date.truncate('week', date(n.date))) AS week, count(*) AS notes ORDER BY week
UNWIND range(0, 6) AS i WITH toString(date('2026-12-09') + duration({days: i})) AS day OPTIONAL MATCH (n {date: day}) RETURN day, count(n) AS notes ORDER BY day
MATCH (n:Commitment|Task) WHERE n.due IS NOT NULL RETURN n.title + ' (due ' + n.due + ')' AS line ORDER BY n.due, line
MATCH (c:Commitment) RETURN c.title, 'due ' + toString(date(c.due).day) + '.' + toString(date(c.due).month) + '.' AS due
MATCH (t:Task) RETURN t.title, toString(datetime(t.created)) AS made ORDER BY made, t.title LIMIT 3
MATCH (t:Task) WHERE datetime(t.updated) < datetime('2026-12-29T12:00:00Z') - duration('P14D') AND t.status <> 'done' RETURN t.title
MATCH (h:Handoff) WITH h ORDER BY h.title DESC LIMIT 1 RETURN h.workingOn, h.nextSteps, h.feeling
MATCH (h:Handoff) UNWIND coalesce(h.decisions, []) AS decision RETURN h.date, decision ORDER BY h.date, decision
MATCH (h:Handoff) WITH h ORDER BY h.date WITH collect(h.date) AS days UNWIND range(1, size(days) - 1) AS i RETURN days[i] AS day, duration.inDays(date(days[i - 1]), date(days[i])).days AS gap ORDER BY day
MATCH (h:Handoff) RETURN coalesce(h.feeling, 'unsaid') AS feeling, count(*) AS times
MATCH (s:Session) RETURN s.date, s.title, s.branch ORDER BY s.date DESC
MATCH (s:Session)-[:CHANGED]->(f:File) RETURN f.path, count(s) AS sessions, max(s.date) AS last ORDER BY sessions DESC, f.path
MATCH (s:Session)-[:CHANGED]->(f:File) RETURN split(f.name, '.')[-1] AS extension, count(DISTINCT f) AS files
MATCH (a:File)<-[:CHANGED]-(s)-[:CHANGED]->(b:File) WHERE a.path < b.path RETURN a.path, b.path, count(s) AS together
MATCH (s:Session)-[:DECIDED]->(d) RETURN s.date AS date, d.name AS decided ORDER BY date, decided
MATCH (s:Session) WHERE NOT (s)-[:CHANGED]->(:File {name: 'README.md'}) RETURN s.title, EXISTS { (s)-[:DECIDED]->() } AS decided
MATCH (p:Project)<-[:PROJECT]-(s:Session) WITH p, s ORDER BY s.date DESC WITH p, collect(s)[0] AS latest RETURN p.name, latest.title, latest.date
MATCH (s:Session)-[:PROJECT]->(p)<-[:PROJECT]-(t:Task) WHERE left(t.completed, 10) = s.date RETURN s.title, t.title
MATCH (b:Backlog) RETURN coalesce(b.source, 'me') AS source, count(*) AS ideas, min(b.created) AS oldest
MATCH (t:Task) WHERE t.status = 'open' RETURN 'task' AS kind, t.title AS title UNION MATCH (b:Backlog) RETURN 'idea' AS kind, b.title AS title
CALL { MATCH (t:Task) RETURN count(t) AS tasks } CALL { MATCH (b:Backlog) RETURN count(b) AS ideas } RETURN tasks, ideas, toFloat(ideas) / tasks AS ratio
MATCH (n) WITH count(n) AS nodes MATCH ()-[r]->() RETURN nodes, count(r) AS edges, round(toFloat(count(r)) / nodes, 2) AS density
MATCH (a)-[r]->(b) RETURN labels(a)[0] AS source, type(r) AS edge, labels(b)[0] AS target, count(*) AS n ORDER BY n DESC, source, edge, target LIMIT 12
MATCH (n) WITH n, COUNT { (n)--() } AS degree RETURN degree, count(*) AS nodes ORDER BY degree
MATCH (n) WITH COUNT { (n)-->() } AS out RETURN avg(out), percentileCont(out, 0.9), max(out)
MATCH (n) WHERE n.path STARTS WITH 'ledger/' RETURN split(n.path, '/')[1] AS part, sum(size(n.content)) / 1024.0 AS kilobytes
MATCH (r:Rule) RETURN r.title, r.priority, replace(left(r.content, 60), '\n', ' ') + '...' AS start
MATCH (n) WHERE n.memoryType IS NOT NULL AND n.memoryType <> n.type RETURN n.path, n.memoryType, n.type
MATCH (i:Item) RETURN i.title, i.qty * i.price AS value ORDER BY value DESC
MATCH (i:Item) WITH sum(i.qty * i.price) AS total MATCH (i:Item) RETURN i.title, toInteger(round(100 * i.qty * i.price / total)) AS percent
MATCH (i:Item) RETURN i.title + ' costs £' + toString(i.price * 1.2) AS label
MATCH (i:Item) RETURN i.qty / 5 * 5 AS bucket, count(*) AS items ORDER BY bucket
MATCH (i:Item) WHERE i.fresh = true AND i.price <= 2 RETURN i {.title, .qty, .price} AS item
MATCH (i:Item) WITH avg(i.price) AS mean MATCH (i:Item) WHERE i.price > mean RETURN i.title, round(i.price - mean, 2) AS above
MATCH (i:Item) RETURN DISTINCT ceil(i.price) AS pounds, i.qty > 5 AS plenty
MATCH (i:Item) UNWIND i.sizes AS size RETURN size, count(*) AS items, collect(DISTINCT i.fresh) AS fresh
MATCH (t:Task) WITH t.owner AS owner, t.status AS status, count(*) AS n RETURN owner, collect({status: status, n: n}) AS counts
MATCH (t:Task) WHERE t.estimate IS NOT NULL RETURN t.title, toFloat(replace(t.estimate, 'h', '')) AS hours
MATCH (n {title: 'Use Postgres'})-[r]-(m) RETURN CASE WHEN startNode(r) = n THEN 'out' ELSE 'in' END AS direction, type(r), m.name
MATCH path = (t:Task)-[:PROJECT|OWNER*2]->(p:Person) RETURN reduce(s = '', n IN nodes(path) | s + ' > ' + n.title) AS trail
MATCH (a:Task)-[:PROJECT]->(p)<-[:PROJECT]-(b:Task) WHERE a.completed < b.created RETURN a.title, count(b) AS later ORDER BY later DESC, a.title SKIP 1 LIMIT 3
MATCH (n) WHERE n.priority IS NOT NULL RETURN labels(n)[0] AS kind, collect(DISTINCT toString(n.priority)) AS priorities
