# See docs/deploy.md. Settings come from .env, which must hold POSTGRES_PASSWORD.
name: kirana

x-kirana: &kirana
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 45s # longer than one model call
  logging:
    driver: local # rotates, so that the log cannot fill the disk
  env_file:
    - path: .env
      required: false
  environment:
    KIRANA_HOME: /data
    # The password travels apart from the URL, so that it needs no escaping.
    DATABASE_URL: postgres://kirana@postgres/kirana
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
  volumes:
    - home:/data
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-often: &often
  interval: 30s
  timeout: 20s
  retries: 3
  start_period: 60s

services:
  migrate:
    <<: *kirana
    command: kirana migrate --no-input
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *kirana
    command: kirana web --host 0.0.0.0 --port 8000
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      <<: *often
      test: [CMD, python, -c, "from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/health/database')"]

  poller:
    <<: *kirana
    command: kirana poll
    healthcheck:
      <<: *often
      test: [CMD, kirana, health, telegram]

  worker:
    <<: *kirana
    command: kirana worker --queues turns sending sweep
    deploy:
      replicas: 2
    healthcheck:
      <<: *often
      test: [CMD, kirana, health, inbox, outbox]

  documents:
    <<: *kirana
    command: kirana worker --queues documents
    healthcheck:
      <<: *often
      test: [CMD, kirana, health, documents]

  beat:
    <<: *kirana
    command: kirana beat
    healthcheck:
      <<: *often
      test: [CMD, kirana, health, beat]

  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: kirana
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: the first start runs a temporary server on the socket alone.
      test: pg_isready -h 127.0.0.1 -U kirana
      interval: 5s
      timeout: 3s
      retries: 20

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # Nothing to keep: PostgreSQL holds all pending work.
    command: [redis-server, --save, ""]
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s
      timeout: 3s
      retries: 20

volumes:
  home:
  postgres:
