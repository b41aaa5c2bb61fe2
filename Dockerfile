# Two images: the dealer, which is the default, and the proxy that compose.yaml puts in front of it.

FROM caddy:2 AS proxy
ENV HOME=/var/lib/cutcard-proxy XDG_DATA_HOME=/var/lib/cutcard-proxy XDG_CONFIG_HOME=/var/lib/cutcard-proxy
RUN mkdir -m 700 /var/lib/cutcard-proxy && chown 10002:10002 /var/lib/cutcard-proxy
COPY Caddyfile /etc/caddy/Caddyfile
USER 10002:10002

FROM python:3.15-slim AS build
COPY . /source
RUN python -m venv /opt/cutcard && /opt/cutcard/bin/pip install --no-cache-dir --only-binary :all: "/source[postgres]"

FROM python:3.15-slim AS dealer
COPY --from=build /opt/cutcard /opt/cutcard
RUN mkdir -m 700 /var/lib/cutcard && chown 10001:10001 /var/lib/cutcard
ENV PATH=/opt/cutcard/bin:$PATH CUTCARD_HOST=0.0.0.0 CUTCARD_PORT=8765 CUTCARD_DATA=/var/lib/cutcard
USER 10001:10001
VOLUME /var/lib/cutcard
EXPOSE 8765
HEALTHCHECK CMD python -c "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['CUTCARD_PORT'] + '/healthz')"
ENTRYPOINT ["cutcard"]
CMD ["serve"]
