"""A real Neo4j on a free loopback port, for the tests and the benchmark. `.ci/parts/neo4j.sh` fetches it."""

import socket
import subprocess
import time
from pathlib import Path

import neo4j

PASSWORD = "sourdough-starter"


class Neo4jServer:
    def __init__(self, parts: Path, home: Path):
        assert (parts / "neo4j" / "lib").is_dir(), "Run .ci/parts/neo4j.sh first."
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.uri = f"bolt://127.0.0.1:{port}"
        self.env = {"NEO4J_URI": self.uri, "NEO4J_USER": "neo4j", "NEO4J_PASSWORD": PASSWORD}
        self._home = home
        self._jars = parts / "neo4j" / "lib" / "*"
        settings = {
            "server.default_listen_address": "127.0.0.1",
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f"127.0.0.1:{port}",
            "server.http.enabled": "false",
            "server.https.enabled": "false",
            "dbms.usage_report.enabled": "false",
            "server.bolt.telemetry.enabled": "false",
            "server.memory.pagecache.size": "64m",
            "db.tx_log.preallocate": "false",
        }
        (home / "conf").mkdir(parents=True)
        (home / "conf" / "neo4j.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))

    def __enter__(self):
        with open(self._home / "neo4j.log", "wb") as log:
            self._process = subprocess.Popen(
                [
                    *("java", "-Xmx512m", "-XX:+UseSerialGC", "-cp", self._jars),
                    *("org.neo4j.server.CommunityEntryPoint", f"--home-dir={self._home}"),
                    f"--config-dir={self._home / 'conf'}",
                ],
                stdout=log,
                stderr=log,
            )
        try:
            self._set_password()
            self._driver = neo4j.GraphDatabase.driver(
                self.uri, auth=("neo4j", PASSWORD), telemetry_disabled=True, notifications_min_severity="OFF"
            )
        except BaseException:
            self._stop()
            raise
        return self

    def __exit__(self, *_):
        self._driver.close()
        self._stop()

    def run(self, query, **parameters):
        with self._driver.session() as session:
            return session.run(query, parameters).data()

    def clear(self):
        self.run("MATCH (n) DETACH DELETE n")
        for rule in self.run("SHOW CONSTRAINTS YIELD name"):
            self.run(f"DROP CONSTRAINT `{rule['name']}`")

    def _set_password(self):
        logs = (self._home / "neo4j.log", self._home / "logs" / "neo4j.log")
        deadline = time.monotonic() + 400
        while "Started." not in (log := "".join(file.read_text() for file in logs if file.exists())):
            assert self._process.poll() is None and time.monotonic() < deadline, log
            time.sleep(0.2)
        with neo4j.GraphDatabase.driver(self.uri, auth=("neo4j", "neo4j"), telemetry_disabled=True) as driver:
            driver.execute_query(
                "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $new", new=PASSWORD, database_="system"
            )

    def _stop(self):
        self._process.kill()
        self._process.wait()
