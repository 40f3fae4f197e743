# cp .env.example .env, fill it in, then: docker compose up --build --wait
name: agent-center

x-container: &container
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging:
    driver: local

x-service: &service
  <<: *container
  build: .
  read_only: true
  cap_drop: [ALL]
  stop_grace_period: 60s
  env_file:
    - path: .env
      required: false
  healthcheck:
    test:
      - CMD
      - node
      - -e
      - "fetch('http://127.0.0.1:' + process.env.PORT + '/readyz').then((r) => process.exit(r.ok ? 0 : 1))"
    interval: 10s
    start_period: 60s
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-settings: &settings
  HOST: 0.0.0.0
  PORT: 8765
  METRICS_PORT: 9464
  PUBLIC_URL: &public-url ${PUBLIC_URL:-http://localhost}
  TRUST_PROXY: ${TRUST_PROXY:-1}
  INGEST_URL: http://ingest:8765
  API_URL: http://api:8765
  # Passwords stay out of the addresses, where they would need escaping.
  DATABASE_URL: postgresql://agent_center@postgres:5432/agent_center
  DATABASE_PASSWORD: &database-password ${DATABASE_PASSWORD:?Set it in .env. See .env.example}
  REDIS_URL: redis://redis:6379
  REDIS_PASSWORD: &redis-password ${REDIS_PASSWORD:?Set it in .env. See .env.example}
  # An empty setting is unset: this keeps from a service what .env would give it.
  ADMIN_PASSWORD: ''
  OIDC_CLIENT_SECRET: ''

services:
  ingest:
    <<: *service
    command: [serve, --service, ingest]
    environment: *settings

  worker:
    <<: *service
    command: [serve, --service, worker]
    environment: *settings

  api:
    <<: *service
    command: [serve, --service, api]
    environment:
      <<: *settings
      ADMIN_PASSWORD: ${ADMIN_PASSWORD:?Set it in .env. See .env.example}
      OIDC_CLIENT_SECRET: ${OIDC_CLIENT_SECRET:-}

  mcp-gateway:
    <<: *service
    command: [serve, --service, mcp-gateway]
    environment:
      <<: *settings
      DATABASE_URL: ''
      DATABASE_PASSWORD: ''
      REDIS_URL: ''
      REDIS_PASSWORD: ''
    depends_on:
      ingest: { condition: service_healthy }

  postgres:
    <<: *container
    image: postgres:18
    command: [postgres, -c, random_page_cost=1.1]
    environment:
      POSTGRES_USER: agent_center
      POSTGRES_DB: agent_center
      POSTGRES_PASSWORD: *database-password
    shm_size: 256mb
    stop_grace_period: 60s
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, which the server that sets up a new database does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=agent_center]
      interval: 5s
      start_period: 60s

  redis:
    <<: *container
    image: redis:8
    # A post that was answered 202 is only here: every write goes to disk, and nothing is evicted.
    command:
      - redis-server
      - --appendonly
      - 'yes'
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --maxmemory
      - ${REDIS_MAXMEMORY:-256mb}
      - --save
      - ''
      - --requirepass
      - *redis-password
    environment:
      REDISCLI_AUTH: *redis-password
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, -e, ping]
      interval: 5s
      start_period: 60s

  caddy:
    <<: *container
    image: caddy:2
    entrypoint: [sh, /etc/caddy/with-public-url.sh]
    command: [caddy, run, --config, /etc/caddy/Caddyfile]
    environment:
      PUBLIC_URL: *public-url
      SITE_ADDRESS: ${SITE_ADDRESS:-}
    ports:
      - ${HTTP_PORT:-80}:80
      - ${HTTPS_PORT:-443}:443
    volumes:
      - ./deploy/compose:/etc/caddy:ro,z
      - caddy:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:2019/config/']
      interval: 10s
    depends_on:
      ingest: { condition: service_healthy }
      api: { condition: service_healthy }
      mcp-gateway: { condition: service_healthy }

volumes:
  postgres:
  redis:
  caddy:
