FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends ninja-build pkg-config g++ libxml2-dev \
    libmd4c-dev libmd4c-html0-dev libre2-dev
COPY . $SRC/lockstep
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/lockstep
