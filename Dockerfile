FROM python:3.11-slim

# LightGBM needs OpenMP's library.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*

WORKDIR /source
# The packages come before the source, so that a change to the source does not install them again.
# With --no-deps nothing is installed that is not pinned, and pip check fails if a pin is lacking.
COPY requirements.txt requirements-extras.txt ./
RUN grep --invert-match '^-e' requirements.txt > pins.txt \
    && pip install --no-cache-dir --no-deps -r pins.txt -r requirements-extras.txt
COPY . .
RUN pip install --no-cache-dir --no-deps --no-build-isolation . && pip check

RUN useradd --create-home isgen && mkdir /data && chown isgen /data
USER isgen
WORKDIR /home/isgen
# The installed package is not this user's to write, so compiled kernels go with the data.
ENV ISGEN_HOME=/data NUMBA_CACHE_DIR=/data/kernels
VOLUME /data

EXPOSE 8050
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8050/healthz', timeout=10)"]
CMD ["isgen", "serve", "--host", "0.0.0.0", "--no-browser"]
