# Render has no front door that routes by path, so one process runs all four services.
# Its queue is in Postgres, and as durable as the feed.
services:
  - type: web
    name: agent-center
    runtime: docker
    plan: starter
    healthCheckPath: /readyz
    maxShutdownDelaySeconds: 60
    envVars:
      - key: ADMIN_PASSWORD
        generateValue: true
      - key: DATABASE_URL
        fromDatabase:
          name: agent-center-postgres
          property: connectionString
      - key: TRUST_PROXY
        value: '1'

databases:
  - name: agent-center-postgres
    plan: basic-256mb
    postgresMajorVersion: '18'
    databaseName: agent_center
    user: agent_center
    # Reachable only from inside Render.
    ipAllowList: []
