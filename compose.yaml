# Put TIEOUT_API_KEY, POSTGRES_PASSWORD and REDIS_PASSWORD in .env, each from `openssl rand -hex 24`
# (the passwords go into URLs, so use letters and digits). Then: docker compose up --build --scale worker=2
name: tieout

x-checks: &checks
  interval: 15s
  timeout: 10s
  retries: 5
  start_period: 60s

x-tieout: &tieout
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-backend: &backend
  <<: *tieout
  environment:
    TIEOUT_API_KEY: &key ${TIEOUT_API_KEY:?Set TIEOUT_API_KEY in .env}
    TIEOUT_DATABASE_URL: postgresql://tieout:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres:5432/tieout
    TIEOUT_REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@redis:6379/0
    # These are passed on only where they are set.
    TIEOUT_SEC_CONTACT:
    TIEOUT_NEWSAPI_KEY:
    TIEOUT_CACHE_MB:
    TIEOUT_OUTPUT_MB:
    TIEOUT_JOBS:
    TIEOUT_RATE_LIMIT:
    TIEOUT_EMBEDDINGS:
    TIEOUT_TOOL_TIMEOUT:
    LLM_PROVIDER:
    LLM_API_KEY:
    OPENAI_API_KEY:
    ANTHROPIC_API_KEY:
    GEMINI_API_KEY:
    GOOGLE_API_KEY:
    TIEOUT_OPENAI_MODEL:
    TIEOUT_OPENAI_URL:
    TIEOUT_ANTHROPIC_MODEL:
    TIEOUT_ANTHROPIC_URL:
    TIEOUT_GEMINI_MODEL:
    TIEOUT_GEMINI_URL:
    TIEOUT_LOCAL_MODEL:
    TIEOUT_LOCAL_URL:
    TIEOUT_MODEL_TIMEOUT:
    TIEOUT_MODEL_EFFORT:
    TIEOUT_MODEL_WRITES:
    TIEOUT_JUDGE:
    CRITIC_ENABLED:
    OTEL_EXPORTER_OTLP_ENDPOINT:
    OTEL_EXPORTER_OTLP_HEADERS:
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

services:
  api:
    <<: *backend
    command: [tieout, serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - |
          import os, urllib.request as web
          key = {"Authorization": "Bearer " + os.environ["TIEOUT_API_KEY"]}
          web.urlopen(web.Request("http://127.0.0.1:8000/health", headers=key), timeout=8)

  app:
    <<: *tieout
    command: [tieout, ui, --api, "http://api:8000", --host, 0.0.0.0, --port, "8501"]
    environment:
      TIEOUT_API_KEY: *key
    ports: ["127.0.0.1:8501:8501"]
    depends_on:
      api: { condition: service_healthy }
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8501/_stcore/health", timeout=8)

  worker:
    <<: *backend
    command: [tieout, worker]
    stop_grace_period: 1m
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - import os, redis; redis.from_url(os.environ["TIEOUT_REDIS_URL"], socket_timeout=8).ping()

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: tieout
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *checks
      # Over TCP, because the server that sets up a first database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tieout]

  redis:
    image: redis:7.2-bookworm
    restart: unless-stopped
    # When it is full it drops only keys that expire, such as cached downloads, and never the queue.
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
      - --maxmemory
      - 512mb
      - --maxmemory-policy
      - volatile-lru
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    healthcheck:
      <<: *checks
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

volumes:
  postgres:
