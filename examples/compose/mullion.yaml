# Inside its container Mullion must listen on every interface; docker-compose.yml publishes it on loopback only.
server: {host: 0.0.0.0, allow_unauthenticated_remote: true}
data_dir: /var/lib/mullion
limits: {memory: 1GB}
sources:
  pg: {url: "jdbc:postgresql://postgres/market", user: mullion, password: "${DB_PASSWORD}"}
  my: {url: "jdbc:mysql://mysql/market", user: mullion, password: "${DB_PASSWORD}"}
  docs: {url: "mongodb://mongo/market"}

  # With the profile sqlserver:
  # mssql:
  #   url: "jdbc:sqlserver://sqlserver;databaseName=market;trustServerCertificate=true"
  #   user: sa
  #   password: "${DB_PASSWORD}"

  # With the profile db2, and IBM's driver in drivers/:
  # db2: {url: "jdbc:db2://db2:50000/market", user: db2inst1, password: "${DB_PASSWORD}"}
