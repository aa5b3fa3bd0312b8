# From the repository's root, with the tokens in .env: docker compose -f deploy/compose.yaml up -d
name: naze
services:
  naze:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: ../.env
    environment:
      NAZE_DATA: /data  # whatever .env says for use outside the container
    volumes:
      - data:/data
    restart: unless-stopped
    init: true
    stop_grace_period: 45s  # for the work in hand
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    # For HTTP mode, behind a proxy that ends TLS:
    # command: [serve, --http, --host, 0.0.0.0]
    # ports: ["127.0.0.1:3000:3000"]
volumes:
  data:
