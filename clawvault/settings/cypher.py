"""Where Cypher runs. These name a server, so a vault has no say in them."""

from clawvault.settings import Setting, choice, text

ENGINE = Setting(
    "cypher.engine", "embedded", choice("embedded", "neo4j"), "Where queries and directives run.", scope="user"
)
NEO4J_URI = Setting("neo4j.uri", "bolt://localhost:7687", text, "The server, unless NEO4J_URI is set.", scope="user")
NEO4J_USER = Setting("neo4j.user", "neo4j", text, "The user, unless NEO4J_USER is set.", scope="user")
NEO4J_DATABASE = Setting(
    "neo4j.database", "", text, "The database, unless NEO4J_DATABASE is set; the user's own when empty.", scope="user"
)
