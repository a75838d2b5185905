"""A Neo4j server, through the official driver."""

import logging
import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from clawvault.errors import Conflict, InvalidInput, Unavailable, VaultError
from clawvault.graph.cypher import sandbox, syntax
from clawvault.graph.cypher.projection import PRIVATE_PREFIX
from clawvault.graph.cypher.rows import Rows, time_text
from clawvault.settings.cypher import NEO4J_DATABASE, NEO4J_URI, NEO4J_USER
from clawvault.store import Store

if TYPE_CHECKING:
    import neo4j

_CONNECT_SECONDS = 3
_RETRY_SECONDS = 5
_BEFORE_KEYS, _AFTER_KEYS = "[_cv_name IN ", f" WHERE NOT _cv_name STARTS WITH '{PRIVATE_PREFIX}']"


class Server:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._driver: neo4j.Driver | None = None
        self._has_answered = False

    def read(self, query: str, parameters: Mapping[str, Any], seconds: float) -> Rows:
        """A user's query. The server itself refuses a write in a session for reading."""
        with self._session("READ", seconds) as session, session.begin_transaction(timeout=seconds) as transaction:
            result = transaction.run(_without_bookkeeping(syntax.parse(query)), dict(parameters))
            names, rows, size = result.keys(), [], 0
            columns = tuple(name.replace(_BEFORE_KEYS, "").replace(_AFTER_KEYS, "") for name in names)
            for record in result:
                rows.append(dict(zip(columns, (plain(value, time_text) for value in record), strict=True)))
                size += len(str(rows[-1]))
                if size > sandbox.RESULT_BYTES:
                    raise sandbox.too_large()
            return Rows(columns, rows)

    def run(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        """One of our own statements, as one transaction. It runs again after a deadlock or a change of leader."""
        with self._session("WRITE") as session:
            if not self._has_answered:
                session.run("RETURN 1").consume()  # So that a server that is down is not waited for.
                self._has_answered = True
            return session.execute_write(lambda transaction: [*map(dict, transaction.run(query, parameters))])

    def close(self) -> None:
        driver, self._driver, self._has_answered = self._driver, None, False
        if driver is not None:
            driver.close()

    @contextmanager
    def _session(self, access: str, seconds: float = 0) -> Iterator["neo4j.Session"]:
        try:
            from neo4j import exceptions
        except ImportError:
            raise Unavailable("The Neo4j driver is not installed.", 'Run: pip install "clawvault[neo4j]"') from None
        config = self._store.config
        uri = os.environ.get("NEO4J_URI") or config.get(NEO4J_URI)
        database = os.environ.get("NEO4J_DATABASE") or config.get(NEO4J_DATABASE)
        try:
            self._driver = self._driver or self._connect(uri)
            with self._driver.session(database=database or None, default_access_mode=access) as session:
                yield session
        except exceptions.Neo4jError as error:
            raise _explain(error.code or "", (error.message or "").partition("\n")[0].rstrip("."), seconds) from None
        except exceptions.ConfigurationError as error:
            raise Unavailable(f"Neo4j at {uri} is too old: {error}", "Use Neo4j 5 or later.") from None
        except (exceptions.DriverError, OSError):
            self.close()
            raise Unavailable(
                f"Neo4j does not answer at {uri}.", "Start it, or set NEO4J_URI. The next push catches up."
            ) from None

    def _connect(self, uri: str) -> "neo4j.Driver":
        import neo4j

        # The driver logs each retry and each of the server's hints. A server before 5.7 cannot be asked for none.
        if not (log := logging.getLogger("neo4j")).handlers:
            log.addHandler(logging.NullHandler())
        user = os.environ.get("NEO4J_USER") or os.environ.get("NEO4J_USERNAME") or self._store.config.get(NEO4J_USER)
        password = os.environ.get("NEO4J_PASSWORD")
        try:
            return neo4j.GraphDatabase.driver(
                uri,
                auth=(user, password) if password else None,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=2 * _CONNECT_SECONDS,
                liveness_check_timeout=1,
                telemetry_disabled=True,
                max_transaction_retry_time=_RETRY_SECONDS,
            )
        except (neo4j.exceptions.ConfigurationError, ValueError):
            # The address is not repeated, since it may hold a password.
            raise InvalidInput(
                "Neo4j's address cannot be used.",
                "Write it like bolt://localhost:7687, with the login in NEO4J_USER and NEO4J_PASSWORD.",
            ) from None


def _without_bookkeeping(parts: syntax.Parts) -> str:
    """Return a query in which `keys()` leaves out the properties that the mirror keeps for itself."""
    texts: list[str] = []
    for position, part in enumerate(parts):
        text = part.text + (_without_bookkeeping(part.inside) + syntax.source([part.closing]) if part.closing else "")
        texts.append(part.gap + text)
        if part.text == "(" and syntax.word_at(parts, position - 1).strip("`") == "KEYS":
            name = parts[position - 1]
            texts[-2:] = [f"{name.gap}{_BEFORE_KEYS}{name.text}{texts[-1]}{_AFTER_KEYS}"]
    return "".join(texts)


def _explain(code: str, message: str, seconds: float) -> VaultError:
    if ".Security." in code:
        return Unavailable(f"Neo4j refused the login: {message}.", "Check NEO4J_USER and NEO4J_PASSWORD.")
    if "TransactionTimedOut" in code and seconds:
        return sandbox.too_slow(seconds)
    if "ConstraintValidationFailed" in code:
        return Conflict(f"A constraint on the server is in the way: {message}.", "Drop it, or rename the note.")
    if ".Statement." in code or ".Procedure." in code:  # A function such as date() fails as a procedure.
        return InvalidInput(f"The query failed: {message}.", "See `vault query --help` for examples.")
    return Unavailable(f"Neo4j failed: {message}.", "Check the server, and try again.")


def plain(value: Any, time: Callable[[str], str] = str) -> Any:
    """A driver's value in the form that the embedded engine gives, without the mirror's bookkeeping."""
    if value is None or isinstance(value, str | int | float):
        return value
    from neo4j import graph

    if isinstance(value, graph.Node):
        return {"labels": sorted(value.labels), "properties": plain(dict(value), time)}
    if isinstance(value, graph.Relationship):
        return {"type": value.type, "properties": plain(dict(value), time)}
    if isinstance(value, graph.Path):
        return {"nodes": plain(value.nodes, time), "relationships": plain(value.relationships, time)}
    if isinstance(value, dict):
        return {key: plain(item, time) for key, item in value.items() if not key.startswith(PRIVATE_PREFIX)}
    if hasattr(value, "iso_format"):
        return time(value.iso_format())
    return [plain(item, time) for item in value] if isinstance(value, list | tuple | bytes) else str(value)
