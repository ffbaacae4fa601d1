# The image holds one static binary and no PostgreSQL, so it needs DATABASE_URL.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -o waystone ./cmd/waystone

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/waystone /src/LICENSE /src/NOTICES.md /
USER 65532:65532
ENV WAYSTONE_PORTAL_ADDR=:8082 \
    WAYSTONE_ADMIN_ADDR=:8081 \
    WAYSTONE_GAME_ADDR=:7777 \
    WAYSTONE_LOG_FORMAT=json
EXPOSE 8081/tcp 8082/tcp 7777/udp 7777/tcp
HEALTHCHECK --interval=10s --timeout=6s --start-period=60s CMD ["/waystone", "health"]
ENTRYPOINT ["/waystone"]
CMD ["serve"]
