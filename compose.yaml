# ISGEN_TOKEN=... POSTGRES_PASSWORD=... docker compose up --build --scale worker=4
x-isgen: &isgen
  build: .
  init: true
  restart: unless-stopped
  environment:
    ISGEN_DATABASE_URL: postgresql://isgen@postgres/isgen
    ISGEN_REDIS_URL: redis://redis:6379/0
    ISGEN_TOKEN: ${ISGEN_TOKEN:?Set ISGEN_TOKEN to a long random secret}
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web:
    <<: *isgen
    command: [isgen, serve, --host, 0.0.0.0, --workers, "0", --no-browser]
    # isgen speaks plain HTTP, so other machines reach it only if ISGEN_PUBLISH_ON names another address.
    ports: ["${ISGEN_PUBLISH_ON:-127.0.0.1}:8050:8050"]

  worker:
    <<: *isgen
    command: [isgen, worker]
    healthcheck: { disable: true }
    deploy: { replicas: 2 }

  # It holds only wake-up messages and cached figures, so it needs no volume.
  redis:
    image: redis:7-alpine
    command: [redis-server, --save, ""]
    restart: unless-stopped

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: isgen
      POSTGRES_PASSWORD: *password
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, isgen]
      interval: 2s
      retries: 30

volumes:
  database:
