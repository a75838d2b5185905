"""An agent's workspace as notes: directives, flat files, skills and the Neo4j mirror."""
