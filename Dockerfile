FROM python:3.11-slim-bookworm AS build

WORKDIR /src
RUN python -m venv /opt/tieout
COPY pyproject.toml requirements.txt README.md LICENSE ./
COPY docs/conventions.md docs/formulas.md docs/
COPY backend backend
COPY frontend frontend
# As constraints, the pins choose versions without bringing in the tools for development.
RUN /opt/tieout/bin/pip install --no-cache-dir --constraint requirements.txt ".[team,tracing]"


FROM python:3.11-slim-bookworm

RUN useradd --uid 10001 --user-group --create-home tieout \
    && install -d -o tieout -g tieout /data
COPY --from=build /opt/tieout /opt/tieout
ENV PATH="/opt/tieout/bin:$PATH" \
    PYTHONUNBUFFERED=1 \
    TIEOUT_HOME=/data/home \
    TIEOUT_OUTPUT=/data/output
USER 10001:10001
WORKDIR /data
EXPOSE 8000 8501
CMD ["tieout", "serve", "--host", "0.0.0.0", "--port", "8000"]
