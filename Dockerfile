# `make image` builds the same image without a daemon.

FROM --platform=$BUILDPLATFORM golang:1.26.8 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION=dev
RUN --mount=type=cache,target=/root/.cache/go-build hack/stage.sh "$VERSION" "$TARGETOS/$TARGETARCH" /out

FROM scratch
ARG VERSION=dev
LABEL org.opencontainers.image.licenses=Apache-2.0 \
      org.opencontainers.image.source=https://github.com/hooktrail/hooktrail \
      org.opencontainers.image.version=$VERSION
COPY --from=build /out/ /
USER 65532:65532
ENTRYPOINT ["/hooktrail"]
