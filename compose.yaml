# A database, two scrapyd nodes and the console, which is at http://127.0.0.1:8600/. To run a job:
#
#   export PGPASSWORD=... FOCUSED_TOKEN=...
#   docker compose up --build --detach
#   docker compose exec console scrapy launch edu node1:6800 node2:6800 -a seeds=seeds/edu.txt \
#          -s FOCUSED_STORE=postgresql://focused@database/focused
#   docker compose exec -T console scrapy export jobs/edu -O -:jsonl > items.jsonl
#
# After changing the seeds or the code, repeat `up` and `launch`. The image has no browser for rendering.

x-password: &password ${PGPASSWORD:?set PGPASSWORD to a password for the database}

# scrapyd runs any code that it is sent, so a node's port is not published.
x-node: &node
  build: .
  init: true
  restart: unless-stopped
  environment:
    PGPASSWORD: *password
    SCRAPYD_BIND_ADDRESS: 0.0.0.0
  depends_on:
    database:
      condition: service_healthy
  healthcheck:
    test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 6800), 5)"]
    interval: 5s
    retries: 12

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: focused
      POSTGRES_DB: focused
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets the database up at first listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=focused]
      interval: 5s
      retries: 12

  node1:
    <<: *node
    volumes:
      - node1:/home/focused/jobs

  node2:
    <<: *node
    volumes:
      - node2:/home/focused/jobs

  console:
    build: .
    init: true
    restart: unless-stopped
    command: [scrapy, serve, --host, 0.0.0.0, --port, "8600"]
    environment:
      PGPASSWORD: *password
      FOCUSED_TOKEN: ${FOCUSED_TOKEN:?set FOCUSED_TOKEN to a secret for the console}
    ports:
      - 127.0.0.1:8600:8600
    volumes:
      - console:/home/focused/jobs
    depends_on:
      node1:
        condition: service_healthy
      node2:
        condition: service_healthy

volumes:
  database:
  node1:
  node2:
  console:
