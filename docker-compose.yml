# A PostgreSQL server to use in place of the embedded one:
#
#   export POSTGRES_PASSWORD=...   # one of your choosing
#   docker compose up --detach --wait
#   export CTXDB_URL=postgresql://ctxdb@127.0.0.1:5432/ctxdb PGPASSWORD=$POSTGRES_PASSWORD
services:
  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: ctxdb
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password and put it in POSTGRES_PASSWORD}
      POSTGRES_INITDB_ARGS: --encoding=UTF8 --locale=C
    # Sized for 8 GB of memory.
    command: >-
      postgres -c shared_buffers=2GB -c work_mem=128MB -c maintenance_work_mem=512MB
      -c max_wal_size=4GB -c random_page_cost=1.1 -c jit=off
    shm_size: 2gb  # parallel joins outgrow Docker's 64 MB
    ports:
      - "127.0.0.1:${POSTGRES_PORT:-5432}:5432"
    volumes:
      - data:/var/lib/postgresql
    healthcheck:
      test: pg_isready --host=127.0.0.1 --username=ctxdb
      interval: 2s
      retries: 30

volumes:
  data:
