# A dealer behind Caddy, on https. docs/internet.md has the steps.
name: cutcard

services:
  dealer:
    build: { context: ., target: dealer }
    environment:
      CUTCARD_PUBLIC_URL: https://${CUTCARD_DOMAIN:?write CUTCARD_DOMAIN=your.host.name in the file .env}
      CUTCARD_CREATE_KEY: ${CUTCARD_CREATE_KEY:-}
      CUTCARD_METRICS_KEY: ${CUTCARD_METRICS_KEY:-}
      CUTCARD_ADMIN_KEY: ${CUTCARD_ADMIN_KEY:-}
      # The proxy connects from a private IPv4 address. No port of the dealer is published, so nobody else can.
      CUTCARD_TRUST_PROXY: 10.0.0.0/8 172.16.0.0/12 192.168.0.0/16
    volumes: ["tables:/var/lib/cutcard"]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  proxy:
    build: { context: ., target: proxy }
    environment:
      CUTCARD_DOMAIN: ${CUTCARD_DOMAIN}
      CUTCARD_UPSTREAM: dealer:8765
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes: ["certificates:/var/lib/cutcard-proxy"]
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    depends_on: [dealer]
    restart: unless-stopped

networks:
  # Without IPv6 here, Docker passes IPv6 visitors on from its own address, and they would all share one's limits.
  default: { enable_ipv6: true }

volumes:
  tables:
  certificates:
