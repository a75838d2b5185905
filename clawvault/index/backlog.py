"""Which passages still lack a vector."""

from clawvault.index.database import Database


def switch_to(database: Database, model: str) -> None:
    """Make the backlog that of `model`. Another model's vectors are kept, for a switch back."""
    if database.value("SELECT model FROM backlog_model") != model:
        with database.transaction() as connection:
            connection.execute("UPDATE backlog_model SET model = ?", (model,))
            connection.execute("DELETE FROM backlog")
            connection.execute(
                "INSERT OR IGNORE INTO backlog (digest) SELECT digest FROM passages WHERE NOT EXISTS"
                " (SELECT 1 FROM vectors WHERE vectors.digest = passages.digest AND model = ?) ORDER BY key",
                (model,),
            )


def size(database: Database) -> int:
    """How many different texts wait."""
    return int(database.value("SELECT count(*) FROM backlog"))


def has_progress(database: Database, model: str) -> bool:
    return bool(database.value("SELECT 1 FROM vectors WHERE model = ? LIMIT 1", (model,)))


def passages_waiting(database: Database) -> int:
    return int(database.value("SELECT count(*) FROM backlog CROSS JOIN passages USING (digest)"))


def take(database: Database, most: int) -> list[tuple[int, str, str, str]]:
    """Return the digest, label, lead and text of some that wait, the last indexed first.

    So what was just said does not wait for an import, and neighbours, which a search reads together, share a page.
    """
    return database.rows(
        "SELECT backlog.digest, label, lead, text FROM backlog CROSS JOIN passages"
        " ON passages.key = (SELECT key FROM passages WHERE digest = backlog.digest LIMIT 1)"
        " ORDER BY place DESC LIMIT ?",
        (most,),
    )
