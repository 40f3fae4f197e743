ARG NODE_IMAGE=node:24-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts --no-audit --no-fund && npm run build

# The embedded Postgres is among the optional packages, and so is Prisma's command.
FROM ${NODE_IMAGE} AS dependencies
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --omit=optional --ignore-scripts --no-audit --no-fund

FROM ${NODE_IMAGE}
LABEL org.opencontainers.image.title="Agent Center" org.opencontainers.image.licenses="MIT"
WORKDIR /app
COPY --from=dependencies /app/node_modules node_modules
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/prisma/migrations prisma/migrations
COPY --from=build /app/dist dist
# A checkout made under a strict umask would be closed to the user below.
RUN chmod -R a+rX package.json LICENSE prisma dist && ln -s /app/dist/agent-center.js /usr/local/bin/agent-center

ENV NODE_ENV=production HOST=0.0.0.0 PORT=8765
# By number, so that Kubernetes can tell that it is not root. It owns no file here, and writes none.
USER 1000:1000
EXPOSE 8765
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:' + process.env.PORT + '/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["agent-center"]
CMD ["serve"]
