# From the repository's root: docker build -f deploy/Dockerfile -t naze .
FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
# No compiler is needed: unidic-lite is data, and the rest come as wheels.
RUN python -m venv /opt/naze \
    && /opt/naze/bin/pip install --no-cache-dir --constraint constraints.txt '.[opensearch]'

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home --home-dir /data naze \
    && install -d -o naze -g naze -m 700 /data
COPY --from=build /opt/naze /opt/naze
# Erasing rewrites the store through a temporary copy, which belongs on the same volume.
ENV PATH=/opt/naze/bin:$PATH NAZE_DATA=/data SQLITE_TMPDIR=/data MPLCONFIGDIR=/tmp/matplotlib
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 3000); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["naze"]
CMD ["serve"]
