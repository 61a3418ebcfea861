# An example that works as it is; docs/reference/config.md lists every key. Relative paths start at this file's folder.
#   bin/mullion check --config etc/mullion.yaml
#   bin/mullion run   --config etc/mullion.yaml -e 'SELECT * FROM shop.holidays'
#   bin/mullion serve --config etc/mullion.yaml

# Any other host needs users.
server: {host: 127.0.0.1, port: 8765}

# Views, rollups and continuous queries are kept here. It is made when the first one is stored.
data_dir: ../mullion-data

limits: {memory: 2GB, query_timeout: 10m, concurrent_queries: 32}

sources:
  shop: {path: ../examples/business-days/data}
  web: {path: ../examples/access-log/access.log, format: combined}
  # pg: {url: "jdbc:postgresql://localhost/shop", user: app, password: "${PG_PASSWORD}"}
  # crm: {url: "jdbc:mysql://localhost/crm", user: app, password: "${CRM_PASSWORD}"}
  # events: {url: "mongodb://localhost/events"}

# bin/mullion hash-password makes each hash.
# users:
#   ana: {password_hash: "...", sources: [shop]}
#   ops: {password_hash: "...", admin: true}
