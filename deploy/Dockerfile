FROM python:3.11-slim

# For the health checks.
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY requirements.txt ./
RUN pip install --no-cache-dir -r requirements.txt
COPY pyproject.toml README.md ./
COPY arena arena
COPY agents agents
COPY tournament tournament
COPY nightpact nightpact
RUN pip install --no-cache-dir --no-deps .

RUN useradd --uid 10001 --create-home nightpact
USER 10001
WORKDIR /home/nightpact
ENV PYTHONUNBUFFERED=1
CMD ["nightpact"]
