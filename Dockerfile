# Alpine's Rust links statically, against musl.
FROM rust:1.95-alpine3.22 AS build
# Alpine keeps only the newest version of a package, so a pinned one would soon be gone.
# hadolint ignore=DL3018
RUN apk add --no-cache musl-dev
WORKDIR /source
COPY . .
RUN cargo build --locked --release --bin kubectl-jobdoctor

# The CronJobs in deploy/ need a shell, and curl to push metrics.
FROM alpine:3.22
# hadolint ignore=DL3018
RUN apk add --no-cache curl && adduser -D -H -u 65532 jobdoctor
COPY --from=build /source/target/release/kubectl-jobdoctor /usr/local/bin/
USER 65532:65532
ENTRYPOINT ["kubectl-jobdoctor"]
