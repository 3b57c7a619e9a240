# Copy env.example to .env beside this file, fill it in, and run `docker compose up --detach --build` here.
name: battlelog

x-logging: &logging
  driver: local  # rotates, which the default does not

services:
  battlelog:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: [serve, --host, 0.0.0.0, --workers, "2"]
    env_file: .env
    environment:
      BATTLELOG_DB: postgresql://battlelog@db/battlelog
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}  # not in the URL, where it would need escaping
      BATTLELOG_BACKUP_DIR: /data/backups  # a backup each day, in another volume than the database
      BATTLELOG_PUBLIC_URL: ${BATTLELOG_PUBLIC_URL:?Set it in .env}
      BATTLELOG_ADMIN_TOKEN: ${BATTLELOG_ADMIN_TOKEN:?Set it in .env}
      FORWARDED_ALLOW_IPS: "*"  # the proxy comes through Docker's gateway; the port is open to this host alone
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - data:/data
    depends_on:
      db:
        condition: service_healthy
    # Its health check is the image's own.
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    stop_grace_period: 30s
    restart: unless-stopped
    logging: *logging

  db:
    image: postgres:15
    environment:
      POSTGRES_USER: battlelog
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C --data-checksums  # no index depends on the C library
    volumes:
      - db:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: while it is first set up, it answers on its socket and then restarts.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, battlelog]
      interval: 5s
      timeout: 5s
      start_period: 60s
    stop_grace_period: 60s
    restart: unless-stopped
    logging: *logging

volumes:
  data:
  db:
