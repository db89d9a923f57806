# Postrider in its production form. Copy .env.example to .env, fill in the secrets, then: docker compose up -d
name: postrider

x-long-running: &long-running
  restart: unless-stopped
  logging:
    driver: local # Rotates its files, which the default driver does not.

x-postrider: &postrider
  <<: *long-running
  build: .
  pull_policy: build # Otherwise `up` would keep the image of an older checkout.
  env_file: .env
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    MONGODB_URI: mongodb://postrider:${MONGODB_PASSWORD:?see .env.example}@mongodb:27017/postrider?authSource=admin&replicaSet=postrider
    TEMPORAL_ADDRESS: temporal:7233
    POSTRIDER_ADMIN_KEY: ${POSTRIDER_ADMIN_KEY:?see .env.example}
    POSTRIDER_ENCRYPTION_KEY: ${POSTRIDER_ENCRYPTION_KEY:?see .env.example}
    POSTRIDER_PUBLIC_URL: ${POSTRIDER_PUBLIC_URL:-http://127.0.0.1:${POSTRIDER_PORT:-8080}}
    POSTRIDER_TEMPORAL_UI_URL: ${POSTRIDER_TEMPORAL_UI_URL:-http://127.0.0.1:${TEMPORAL_UI_PORT:-8233}}
    # In .env, POSTRIDER_PORT is the port on the host.
    POSTRIDER_HOST: 0.0.0.0
    POSTRIDER_PORT: 8080
    # Only their own containers need these.
    MONGODB_PASSWORD: ""
    POSTGRES_PASSWORD: ""

x-temporal-job: &temporal-job
  image: temporalio/admin-tools:1.31.4 # Keep equal to the server's version: it carries the schema.
  restart: on-failure:5
  entrypoint: [/bin/sh]
  volumes:
    - ./deploy:/deploy:ro

services:
  api:
    <<: *postrider
    command: [node, dist/cli.js, serve, --only, api]
    stop_grace_period: 30s # Requests under way get 15 s.
    ports:
      - 127.0.0.1:${POSTRIDER_PORT:-8080}:8080
    # Not Temporal: the API accepts events while that is down.
    depends_on:
      mongodb: { condition: service_healthy }

  worker:
    <<: *postrider
    command: [node, dist/cli.js, serve, --only, worker]
    stop_grace_period: 75s # Lets the slowest request in flight finish.
    depends_on:
      mongodb: { condition: service_healthy }
      temporal-namespace: { condition: service_completed_successfully }

  mongodb:
    <<: *long-running
    image: mongo:8.0.30
    entrypoint: [/bin/sh, /deploy/mongodb-start.sh]
    environment:
      MONGO_INITDB_ROOT_USERNAME: postrider
      MONGO_INITDB_ROOT_PASSWORD: ${MONGODB_PASSWORD:?see .env.example}
      # Turns off the allocator's per-CPU caches, which crash on Linux 6.19 to 7.0.13 (SERVER-121912).
      GLIBC_TUNABLES: glibc.pthread.rseq=1
    volumes:
      - mongodb-data:/data/db
      - mongodb-key:/data/configdb
      - ./deploy:/deploy:ro
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, mongosh, --quiet, --host, mongodb, --file, /deploy/mongodb-health.js]
      interval: 10s
      timeout: 10s
      retries: 6
      start_period: 60s

  postgres:
    <<: *long-running
    image: postgres:16.15
    # Each of Temporal's four roles keeps connection pools of its own.
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?see .env.example}
    volumes:
      - postgres-data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the temporary server of the first start answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]
      interval: 5s
      timeout: 5s
      retries: 6
      start_period: 60s

  temporal-schema:
    <<: *temporal-job
    command: [/deploy/temporal-schema.sh]
    environment:
      SQL_PASSWORD: ${POSTGRES_PASSWORD:?see .env.example}
    depends_on:
      postgres: { condition: service_healthy }

  temporal:
    <<: *long-running
    image: temporalio/server:1.31.4
    environment:
      DB: postgres12 # The driver for PostgreSQL 12 and later.
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: ${POSTGRES_PASSWORD:?see .env.example}
      BIND_ON_IP: 0.0.0.0
      NUM_HISTORY_SHARDS: 128 # Cannot be changed after the first start.
      DYNAMIC_CONFIG_FILE_PATH: /deploy/temporal-dynamic-config.yaml
    volumes:
      - ./deploy:/deploy:ro
    ports:
      - 127.0.0.1:${TEMPORAL_PORT:-7233}:7233
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
      interval: 5s
      timeout: 5s
      retries: 6
      start_period: 60s
    depends_on:
      temporal-schema: { condition: service_completed_successfully }

  temporal-namespace:
    <<: *temporal-job
    command: [/deploy/temporal-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    depends_on:
      temporal: { condition: service_healthy }

  # It has no login, and whoever reaches it can pause endpoints: keep it on loopback.
  temporal-ui:
    <<: *long-running
    image: temporalio/ui:2.54.1
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_CSRF_COOKIE_INSECURE: "true" # Its buttons would otherwise need HTTPS.
    ports:
      - 127.0.0.1:${TEMPORAL_UI_PORT:-8233}:8080
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "8080"]
      interval: 10s
      timeout: 5s
      retries: 6
    depends_on:
      temporal: { condition: service_healthy }

volumes:
  mongodb-data:
  mongodb-key:
  postgres-data:
