FROM python:3.11-slim

# Add `ml` for local models and training. It makes the image several gigabytes larger.
ARG EXTRAS=parquet,s3
ENV PYTHONUNBUFFERED=1 VISIONQ_DATA_DIR=/data VISIONQ_HOST=0.0.0.0 HF_HOME=/data/models

RUN --mount=target=/source,rw \
    pip install --no-cache-dir --constraint /source/constraints.txt "/source[$EXTRAS]"
RUN useradd --create-home --uid 1000 visionq && install --directory --owner visionq --mode 700 /data

USER visionq
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["visionq"]
CMD ["serve"]
