#!/usr/bin/env bash
# A Neo4j server for the tests: its jars from Maven Central, in "$CLAWVAULT_PARTS/neo4j/lib".
set -euo pipefail

version=5.26.0
home="${CLAWVAULT_PARTS:?Set CLAWVAULT_PARTS to the folder for test programs}/neo4j"

if ! command -v java >/dev/null || ! command -v mvn >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends openjdk-17-jre-headless maven
fi
[ -f "$home/installed-$version" ] && exit 0

rm -rf "$home"
mkdir -p "$home"
cat >"$home/pom.xml" <<POM
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>clawvault</groupId>
  <artifactId>test-server</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>$version</version>
    </dependency>
  </dependencies>
</project>
POM
mvn --batch-mode --quiet --file "$home/pom.xml" \
    org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies \
    -DincludeScope=runtime -DoutputDirectory="$home/lib"
touch "$home/installed-$version"
