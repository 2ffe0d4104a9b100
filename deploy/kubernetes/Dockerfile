# The image of both Jobs. Build it at the root of a module that has mbtrun as a tool.
# Gombat is not published, so the module also needs vendor/: see Gombat's docs/install.md.
FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY . .
RUN go tool mbtrun build --out /built ./...

# Neither Go nor the source: only the C library of the build, and sh for the merge.
FROM debian:bookworm-slim
COPY --from=build /built /built
