# The team set-up; see docs/deployment.md. It needs POSTGRES_PASSWORD, in the environment or in a .env file.

x-visionq: &visionq
  build:
    context: .
    args:
      EXTRAS: ${VISIONQ_EXTRAS:-parquet,s3}
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  logging: { driver: local } # Unlike the default, it rotates.
  volumes: ["data:/data"]
  env_file: [{ path: .env, required: false }] # Other settings, and providers' API keys.
  environment:
    DATABASE_URL: postgres://visionq@postgres/visionq
    # Apart from the address, where some characters would need escaping.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Choose a database password, and set POSTGRES_PASSWORD to it}
    REDIS_URL: redis://redis/0
    VISIONQ_URL: ${VISIONQ_URL:-http://127.0.0.1:${VISIONQ_PORT:-8000}}
    VISIONQ_LOG_LEVEL: ${VISIONQ_LOG_LEVEL:-info}
    # In .env, the first two say where the port is published. Inside, they never change.
    VISIONQ_HOST: 0.0.0.0
    VISIONQ_PORT: "8000"
    VISIONQ_DATA_DIR: /data

x-worker: &worker
  <<: *visionq
  depends_on:
    web: { condition: service_healthy } # The web service migrates the database.
  healthcheck:
    test: ["CMD", "visionq", "worker", "--check"]
    interval: 60s
    start_period: 30s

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
      start_period: 10m # An upgrade's migrations may take a while.

  worker:
    <<: *worker
    command: ["worker", "--queue", "default"]

  model-worker:
    <<: *worker
    command: ["worker", "--queue", "models"]

  training-worker:
    <<: *worker
    command: ["worker", "--queue", "training"]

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
