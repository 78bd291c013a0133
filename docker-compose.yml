# The team set-up; see docs/running.md. It needs POSTGRES_PASSWORD, in the environment or in a .env file.

x-visionq: &visionq
  build: .
  init: true
  restart: unless-stopped
  volumes: ["data:/data"]
  environment:
    DATABASE_URL: postgres://visionq@postgres/visionq
    # Apart from the address, where some characters would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Choose a database password, and set POSTGRES_PASSWORD to it}
    REDIS_URL: redis://redis/0
    VISIONQ_URL: ${VISIONQ_URL:-http://127.0.0.1:${VISIONQ_PORT:-8000}}

x-worker: &worker
  <<: *visionq
  depends_on:
    web: { condition: service_healthy } # The web service migrates the database.

services:
  web:
    <<: *visionq
    command: ["serve", "--no-workers"]
    ports: ["${VISIONQ_HOST:-127.0.0.1}:${VISIONQ_PORT:-8000}:8000"]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck:
      test: ["CMD", "python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      start_period: 60s

  worker:
    <<: *worker
    command: ["worker", "--queue", "default"]

  model-worker:
    <<: *worker
    command: ["worker", "--queue", "models"]

  postgres:
    image: postgres:17
    restart: unless-stopped
    volumes: ["postgres:/var/lib/postgresql/data"]
    environment:
      POSTGRES_USER: visionq
      POSTGRES_PASSWORD: *password
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "visionq"]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # Messages only wake workers, so nothing in Redis needs to be kept.
    command: ["redis-server", "--save", ""]
    healthcheck:
      test: ["CMD", "redis-cli", "ping"]
      interval: 5s

volumes:
  data:
  postgres:
