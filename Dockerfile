FROM python:3.11-slim

COPY . /tmp/source
RUN pip install --no-cache-dir --constraint /tmp/source/constraints.txt "/tmp/source[serve]" \
    && rm -r /tmp/source \
    && useradd --uid 1000 --home-dir /data --create-home chartproof

# The models, the caches and a chartproof.toml all live in this folder, and outlast the container.
USER chartproof
WORKDIR /data
VOLUME /data

EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health', timeout=5)"]

# On this address the server refuses to start until CHARTPROOF_SERVER_KEY is set.
ENTRYPOINT ["chartproof", "serve", "--host", "0.0.0.0"]
