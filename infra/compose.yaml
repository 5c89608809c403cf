# Postgres, and moto in place of S3 and Secrets Manager, for `make sam-local`. Both listen on loopback only.
name: factkeep

services:
  postgres:
    image: pgvector/pgvector:0.8.0-pg16
    environment: {POSTGRES_USER: factkeep, POSTGRES_PASSWORD: factkeep, POSTGRES_DB: factkeep}
    ports: ["127.0.0.1:5433:5432"]
    shm_size: 1gb  # a parallel index build needs more than Docker's 64 MB
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image first runs a temporary server that listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, factkeep]
      interval: 1s
      retries: 60

  moto:
    image: motoserver/moto:5.2.7
    environment: {MOTO_PORT: "5055"}
    ports: ["127.0.0.1:5055:5055"]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 5055))"]
      interval: 1s
      retries: 60

networks:
  default: {name: factkeep}  # SAM starts the functions' containers in it

volumes:
  postgres:
