name: nightpact

x-nightpact: &nightpact
  image: nightpact
  pull_policy: never
  env_file: .env
  environment:
    DATABASE_URL: postgres://nightpact:${POSTGRES_PASSWORD:?Set it in .env}@postgres/nightpact
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set it in .env}@redis/0
    # These ports are open only to the other containers.
    GRANIAN_HOST: 0.0.0.0
    NIGHTPACT_METRICS: 0.0.0.0:9100
    # A container may have no route to the site's public address.
    NIGHTPACT_CHECK_URL: ${NIGHTPACT_CHECK_URL:-http://nginx}
  # For providers.toml. A folder, since Docker would make one in place of a missing file.
  volumes: [./config:/etc/nightpact:ro]
  init: true
  restart: unless-stopped
  logging: &logging
    driver: local
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}
  healthcheck:
    test: curl -fsS -o /dev/null http://127.0.0.1:9100/metrics
    interval: 10s
    start_period: 30s

x-worker: &worker
  <<: *nightpact
  # Long enough for a call in the air to end. Work that is cut off is only done again.
  stop_grace_period: 130s

services:
  migrate:
    <<: *nightpact
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: nightpact migrate
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck: {disable: true}

  web:
    <<: *nightpact
    # Four threads work at once. The rest are for programs that wait for a turn.
    command: env NIGHTPACT_WAITING_PROGRAMS=400 granian --interface wsgi --workers 2 --blocking-threads 512 --respawn-failed-workers tournament.wsgi:application
    healthcheck:
      test: 'curl -fsS -H "Host: $${NIGHTPACT_HOSTS%%,*}" http://127.0.0.1:$${GRANIAN_PORT:-8000}/healthz'
      interval: 10s
      start_period: 30s

  worker:
    <<: *worker
    command: nightpact worker --queue main
    deploy: {replicas: 2}

  coaching:
    <<: *worker
    command: nightpact worker --queue coaching
    # Sparring runs here, and must give way to the nights.
    cpu_shares: 102

  beat:
    <<: *nightpact
    command: nightpact beat

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: nightpact
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [database:/var/lib/postgresql/data]
    restart: unless-stopped
    logging: *logging
    healthcheck:
      # Over TCP, which is closed while a new database is being made.
      test: pg_isready -h 127.0.0.1 -U nightpact
      interval: 5s

  redis:
    image: redis:7
    # It holds nothing that the tick can't send again.
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    restart: unless-stopped
    logging: *logging
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s

  nginx:
    image: nginx:stable
    ports: ["80:80", "443:443"]
    networks: [default, edge]
    environment:
      NGINX_ENVSUBST_OUTPUT_DIR: /etc/nginx
      NIGHTPACT_HOSTS: ${NIGHTPACT_HOSTS:?Set it in .env}
      NIGHTPACT_WEB: web:8000
      NIGHTPACT_HTTP: "80"
      NIGHTPACT_HTTPS: "443"
      NIGHTPACT_CERTIFICATES: /certificates
      NIGHTPACT_CACHE: /var/cache/nginx
    volumes:
      - ./nginx.conf.template:/etc/nginx/templates/nginx.conf.template:ro
      # The image runs this after it has filled in the template.
      - ./fit-ipv6.sh:/docker-entrypoint.d/25-fit-ipv6.sh:ro
      - ./certificates:/certificates:ro
    restart: unless-stopped
    logging: *logging
    depends_on:
      # A new web container has a new address, which nginx reads only as it starts.
      web: {condition: service_healthy, restart: true}
    healthcheck:
      test: 'curl -fsS -H "Host: $${NIGHTPACT_HOSTS%%,*}" http://127.0.0.1/healthz'
      interval: 10s

networks:
  # For nginx alone. Without IPv6 on it, Docker relays IPv6 visitors from one address of its own.
  edge:
    enable_ipv6: ${NIGHTPACT_IPV6:-false}

volumes:
  database:
