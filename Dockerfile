FROM python:3.15-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 KIRANA_HOME=/data

# Pango and the fonts are for PDF invoices in Latin, Devanagari and Tamil.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fontconfig fonts-noto-core \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 kirana \
    && install -d -o kirana -g kirana -m 700 /data

COPY requirements.txt /src/
RUN pip install -r /src/requirements.txt
COPY . /src
RUN pip install --no-deps /src

USER kirana
WORKDIR /data
EXPOSE 8000
CMD ["kirana", "web", "--host", "0.0.0.0", "--port", "8000"]
