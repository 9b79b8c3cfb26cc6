# One image for servers and workers. From the top of the checkout:
#   docker build --file deploy/Dockerfile --tag steadyhand .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry --mount=type=cache,target=/source/target \
    cargo build --locked --release --package steadyhand \
    && cp target/release/steadyhand /usr/local/bin/

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates chromium curl fonts-liberation tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home steadyhand
COPY --from=build /usr/local/bin/steadyhand /usr/local/bin/
USER 10001
WORKDIR /home/steadyhand
EXPOSE 8730
# tini passes SIGTERM on, and reaps what a browser leaves.
ENTRYPOINT ["tini", "--", "steadyhand"]
CMD ["serve", "--listen", "0.0.0.0:8730"]
