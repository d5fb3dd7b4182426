FROM gcr.io/oss-fuzz-base/base-builder
RUN apt-get update && apt-get install -y --no-install-recommends ninja-build
COPY . $SRC/lockstep
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/lockstep
