# A start for /etc/mullion/mullion.yaml, under systemd or in a container. See docs/operate/deployment.md.

# To be reached from another machine, or from outside a container, make the host 0.0.0.0, and add users and tls.
server: {host: 127.0.0.1, port: 8765, drain_timeout: 30s}

data_dir: /var/lib/mullion

# /tmp is often in memory, which would defeat spilling.
limits: {memory: 2GB, spill_dir: /var/tmp}

sources:
  # pg: {url: "jdbc:postgresql://db/shop", user: app, password: "${PG_PASSWORD}"}

# users:
#   ops: {password_hash: "${OPS_HASH}", admin: true}
