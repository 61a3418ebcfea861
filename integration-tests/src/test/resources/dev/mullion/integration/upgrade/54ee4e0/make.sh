#!/usr/bin/env bash
# Writes fixture.zip. The argument is bin/mullion of a checkout of 54ee4e0; it also needs sqlite3 and a JDK's jar.
set -euo pipefail
mullion=$(realpath "$1")
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

sqlite3 source.db <"$here/source.sql"
cat >open.yaml <<'YAML'
data_dir: .
sources:
  db: {url: "jdbc:sqlite:./source.db", writable: true, tables: {rides: {change_time: t}}}
YAML
hash=$(echo "a password for ana" | "$mullion" hash-password)
{ cat open.yaml; echo "users: {ana: {password_hash: '$hash', sources: [db.shops]}}"; } >users.yaml
"$mullion" run --config users.yaml "$here/store.sql"

# Only a server runs the continuous query.
"$mullion" serve --config open.yaml --port 18754 &
server=$!
until "$mullion" run --url http://127.0.0.1:18754 --format csv -e 'SELECT count(*) FROM local.fares' | grep -q '^2'; do
  kill -0 "$server"
  sleep 1
done
kill "$server"
wait "$server" || true

# A change that the triggers have logged and no refresh has read.
sqlite3 source.db 'UPDATE readings SET n = 16 WHERE id = 1'
jar --create --no-manifest --file "$here/fixture.zip" source.db store.duckdb*
