# Mullion in front of seeded databases, for trying it out. The passwords are public, so ports stay on loopback.
#   mvn package -DskipTests                                        the tarball that the image is made of
#   docker compose up --build                                      PostgreSQL, MySQL and MongoDB
#   docker compose --profile sqlserver --profile db2 up --build    those two as well
name: mullion

services:
  mullion:
    build: ./server
    stop_grace_period: 60s
    ports: ["127.0.0.1:8765:8765"]
    environment:
      DB_PASSWORD: &password Mullion-demo1
    volumes:
      - ./examples/compose/mullion.yaml:/etc/mullion/mullion.yaml:ro
      - ./drivers:/opt/mullion/drivers:ro
      - store:/var/lib/mullion
    depends_on:
      postgres: {condition: service_healthy}
      mysql: {condition: service_healthy}
      mongo: {condition: service_healthy}

  postgres:
    image: postgres:17
    ports: ["127.0.0.1:15432:5432"]
    environment:
      POSTGRES_DB: market
      POSTGRES_USER: mullion
      POSTGRES_PASSWORD: *password
    volumes:
      - ./examples/compose/seed/postgres.sql:/docker-entrypoint-initdb.d/seed.sql:ro
    healthcheck:
      # Over TCP, which is closed while the seed runs.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mullion, --dbname=market]
      interval: 2s
      retries: 60

  mysql:
    image: mysql:8.4
    ports: ["127.0.0.1:13306:3306"]
    environment:
      MYSQL_DATABASE: market
      MYSQL_USER: mullion
      MYSQL_PASSWORD: *password
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes:
      - ./examples/compose/seed/mysql.sql:/docker-entrypoint-initdb.d/seed.sql:ro
    healthcheck:
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 2s
      retries: 90

  mongo:
    image: mongo:8.0
    ports: ["127.0.0.1:17017:27017"]
    environment:
      MONGO_INITDB_DATABASE: market
    volumes:
      - ./examples/compose/seed/mongo.js:/docker-entrypoint-initdb.d/seed.js:ro
    healthcheck:
      # By its name: while the seed runs it listens on loopback only.
      test: [CMD, mongosh, --quiet, --host=mongo, --eval, "db.runCommand({ping: 1})"]
      interval: 2s
      retries: 60

  sqlserver:
    profiles: [sqlserver]
    image: &sqlserver mcr.microsoft.com/mssql/server:2022-latest
    ports: ["127.0.0.1:11433:1433"]
    environment:
      ACCEPT_EULA: ${ACCEPT_SQLSERVER_EULA:-N}
      MSSQL_SA_PASSWORD: *password
      SQLCMDPASSWORD: *password
    healthcheck:
      test: [CMD, /opt/mssql-tools18/bin/sqlcmd, -C, -U, sa, -Q, SELECT 1]
      interval: 5s
      retries: 60

  sqlserver-seed:
    profiles: [sqlserver]
    image: *sqlserver
    entrypoint: [/opt/mssql-tools18/bin/sqlcmd, -b, -C, -S, sqlserver, -U, sa, -i, /seed.sql]
    environment:
      SQLCMDPASSWORD: *password
    volumes:
      - ./examples/compose/seed/sqlserver.sql:/seed.sql:ro
    depends_on:
      sqlserver: {condition: service_healthy}

  db2:
    profiles: [db2]
    image: icr.io/db2_community/db2:12.1.0.0
    privileged: true # IBM's image needs it
    ports: ["127.0.0.1:15000:50000"]
    environment:
      LICENSE: ${DB2_LICENSE:-decline}
      DBNAME: market
      DB2INST1_PASSWORD: *password
    volumes:
      - ./examples/compose/seed/db2.sh:/var/custom/seed.sh

volumes:
  store:
