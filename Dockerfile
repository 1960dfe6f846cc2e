FROM python:3.11-slim

WORKDIR /source
COPY . .
# LightGBM needs OpenMP's library.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
# The tested versions, but installed as a package and not as an editable checkout.
RUN grep --invert-match '^-e' requirements.txt > pins.txt \
    && pip install --no-cache-dir --constraint pins.txt '.[boosting,corpus,learners,postgres]'

RUN useradd --create-home isgen && mkdir /data && chown isgen /data
USER isgen
WORKDIR /home/isgen
# The installed package is not this user's to write, so compiled kernels go with the data.
ENV ISGEN_HOME=/data NUMBA_CACHE_DIR=/data/kernels
VOLUME /data

EXPOSE 8050
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8050/healthz', timeout=5)"]
CMD ["isgen", "serve", "--host", "0.0.0.0", "--no-browser"]
