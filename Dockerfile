FROM python:3.11-slim

ENV PYTHONUNBUFFERED=1 VISIONQ_DATA_DIR=/data VISIONQ_HOST=0.0.0.0

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && useradd --create-home visionq \
    && install --directory --owner visionq --mode 700 /data

USER visionq
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["visionq"]
CMD ["serve"]
