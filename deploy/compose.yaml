# Two replicas and a pool's workers on one computer. Run ./prepare first; README.md has the rest.
name: steadyhand

x-steadyhand: &steadyhand
  build: { context: .., dockerfile: deploy/Dockerfile }
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  shm_size: 1gb

x-bucket-keys: &bucket-keys
  AWS_ACCESS_KEY_ID: steadyhand
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?run ./prepare first}

x-settings: &settings
  <<: *bucket-keys
  AWS_ALLOW_HTTP: "true"
  AWS_ENDPOINT_URL_S3: http://seaweedfs:8333
  AWS_REGION: us-east-1
  STEADYHAND_CA_FILE: /run/secrets/certificate
  STEADYHAND_DATABASE_URL: postgres://steadyhand:${POSTGRES_PASSWORD:?}@postgres/steadyhand?sslmode=disable
  STEADYHAND_MASTER_KEY: ${MASTER_KEY:?}
  STEADYHAND_S3_URL: s3://steadyhand
  STEADYHAND_TEMPORAL_URL: http://temporal:7233

x-replica: &replica
  <<: *steadyhand
  command: serve --listen 0.0.0.0:8730 --tls-cert /run/secrets/certificate --tls-key /run/secrets/key
  secrets: [certificate, key]
  networks: [default, stores]
  stop_grace_period: 2m
  depends_on:
    postgres: { condition: service_healthy }
    seaweedfs: { condition: service_healthy }
    temporal: { condition: service_healthy }
  healthcheck:
    test: curl --fail --silent --cacert /run/secrets/certificate https://localhost:8730/readyz
    interval: 5s
    start_period: 1m

services:
  server-1:
    <<: *replica
    ports: ["127.0.0.1:8730:8730"]
    environment:
      <<: *settings
      STEADYHAND_PEER_URL: https://server-1:8730

  server-2:
    <<: *replica
    ports: ["127.0.0.1:8731:8730"]
    environment:
      <<: *settings
      STEADYHAND_PEER_URL: https://server-2:8730

  # It has the pool's token and the certificate, and no way to the stores.
  worker:
    <<: *steadyhand
    profiles: [workers]
    command: worker --server https://server-1:8730 --server https://server-2:8730
    secrets: [certificate]
    environment:
      STEADYHAND_CA_FILE: /run/secrets/certificate
      STEADYHAND_WORKER_TOKEN: ${WORKER_TOKEN:-}
    # On SIGTERM it finishes the row in hand.
    stop_grace_period: 15m
    deploy: { replicas: 4 }

  postgres:
    image: postgres:18
    restart: unless-stopped
    networks: [stores]
    volumes: [postgres:/var/lib/postgresql]
    environment:
      POSTGRES_USER: steadyhand
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username steadyhand
      interval: 5s
      start_period: 1m

  # Only its S3 port asks for a key, so the others stay on its own loopback.
  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    networks: [stores]
    volumes: [seaweedfs:/data]
    environment: *bucket-keys
    command: >-
      server -dir=/data -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false
      -s3 -s3.ip.bind=0.0.0.0 -s3.port.iceberg=0
    healthcheck:
      # The first check makes the bucket.
      test: >-
        curl --fail --silent http://127.0.0.1:8888/buckets/steadyhand/
        || curl --fail --silent --request POST http://127.0.0.1:8888/buckets/steadyhand/
      interval: 5s
      start_period: 1m

  # Temporal's development server: one process and one file.
  temporal:
    image: temporalio/temporal:1.7.0
    restart: unless-stopped
    networks: [stores]
    volumes: [temporal:/home/temporal]
    command: >-
      server start-dev --headless --ip 0.0.0.0 --db-filename /home/temporal/temporal.db
      --sqlite-pragma journal_mode=WAL
      --dynamic-config-value frontend.enableServerVersionCheck=false
      --dynamic-config-value matching.numTaskqueueReadPartitions=1
      --dynamic-config-value matching.numTaskqueueWritePartitions=1
    healthcheck:
      test: temporal operator namespace describe --namespace default --address 127.0.0.1:7233
      interval: 5s
      start_period: 1m

networks:
  stores: { internal: true }

volumes:
  postgres:
  seaweedfs:
  temporal:

secrets:
  certificate: { file: private/certificate.pem }
  key: { file: private/key.pem }
