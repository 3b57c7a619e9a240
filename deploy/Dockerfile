# From the top of the repository: docker build --file deploy/Dockerfile --tag battlelog .
FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/battlelog \
    && /opt/battlelog/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin battlelog \
    && install --directory --owner battlelog --group battlelog --mode 0700 /data
COPY --from=build /opt/battlelog /opt/battlelog
ENV PATH=/opt/battlelog/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    BATTLELOG_DB=/data/battlelog.db \
    BATTLELOG_BACKUP_DIR=/data/backups
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000, timeout=8); c.request('GET', '/healthz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["battlelog"]
CMD ["serve", "--host", "0.0.0.0"]
