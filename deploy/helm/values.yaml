# Give each secret either directly, or through the value of the same name that ends in From, which refers to a
# Secret of your own: { name: my-secret, key: password }.

image:
  # No image is published. docs/operate/deploying.md says how to build and push one.
  repository: agent-center
  # Defaults to the chart's appVersion.
  tag: ''
  # A digest such as sha256:…, which takes precedence over the tag.
  digest: ''
  pullPolicy: IfNotPresent
# For example, [{ name: my-registry }].
imagePullSecrets: []
fullnameOverride: ''
# Set this on OpenShift. It leaves the user and group ids out of every pod, the bundled stores' included.
platformAssignsIds: false

# The address that people and agents use. It gives the Ingress or HTTPRoute its host and path.
publicUrl: ''

auth:
  # It may be left out if there is single sign-on.
  adminPassword: ''
  adminPasswordFrom: {}
  # For single sign-on. Its other OIDC_ settings go under `settings`, where groups get their roles, as in
  # OIDC_READER_GROUPS: 'checkout=payments; leads=fleet_admin:payments; audit=reader:*'.
  oidcClientSecret: ''
  oidcClientSecretFrom: {}

postgres:
  # For example, postgresql://user@host:5432/database. Without it the chart runs one Postgres, meant for
  # trials.
  url: ''
  urlFrom: {}
  # The password needs no escaping, and replaces any in the url. The bundled Postgres keeps the password from
  # its first start, even if this changes.
  password: ''
  passwordFrom: {}
  # A PEM certificate. It turns on TLS, and the server is verified against it.
  ca: ''
  caFrom: {}
  bundled:
    image: postgres:18
    storage: 10Gi
    storageClass: ''
    # Fields that replace those of the pod's security context, in which the user and the groups are 999.
    securityContext: {}
    resources:
      requests: { cpu: 100m, memory: 256Mi }
      limits: { memory: 1Gi }

redis:
  # For example, redis://host:6379, or rediss:// for TLS. Without it the chart runs one Redis, meant for
  # trials.
  url: ''
  urlFrom: {}
  password: ''
  passwordFrom: {}
  # A PEM CA certificate, for a rediss:// server whose certificate is not signed by a public CA.
  ca: ''
  caFrom: {}
  # For example, [host:26379, …]. The url's host is then the name of the master: redis://mymaster.
  sentinels: []
  sentinelPassword: ''
  sentinelPasswordFrom: {}
  bundled:
    image: redis:8
    # Posts are refused once the queue takes this much. Keep it under half of the memory limit.
    maxmemory: 256mb
    storage: 2Gi
    storageClass: ''
    securityContext: {}
    resources:
      requests: { cpu: 50m, memory: 64Mi }
      limits: { memory: 768Mi }

# The mail server for e-mail destinations, and for pings to people who sign on. Only the workers get its secrets.
smtp:
  # For example, smtp://user@host:587, or smtps:// for TLS from the start.
  url: ''
  urlFrom: {}
  password: ''
  passwordFrom: {}
  # For example, Agent Center <agents@example.com>.
  from: ''
  # required, optional or 'off', in quotes. Empty is required with a login, and optional without.
  startTls: ''
  # A PEM CA certificate, for a server whose certificate is not signed by a public CA.
  ca: ''
  caFrom: {}

retention:
  # 0 keeps every card and run. The CronJob still clears out old receipts and sessions.
  days: 90
  schedule: 17 3 * * *
  timeZone: Etc/UTC
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }

# Agents may join only the fleets that are declared. A pod's fleet is its namespace, so declare those too.
requireDeclaredFleets: false

# With a volume, a CronJob backs the feed up to it. docs/operate/backup.md says how to restore from there.
backup:
  # Any source of a pod's volume, such as { persistentVolumeClaim: { claimName: backups } }.
  volume: {}
  schedule: 43 2 * * *
  timeZone: Etc/UTC
  # The number of backups to keep.
  keep: 14
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 512Mi }

# Pods in these namespaces may post with a ServiceAccount token. ['*'] is all of them.
# It gives ingest and the API the cluster-wide right to create TokenReviews.
podIdentity:
  namespaces: []
  audience: agent-center

# Labelled Jobs in these namespaces are shown as runs, and raise cards if they fail. ['*'] is all of them.
# It gives the worker the right to list and watch Jobs there.
jobWatch:
  namespaces: []
  selector: agent-center/watch=true

# Well-known secrets are taken out of what agents send. `patterns` adds formats of your own, in the syntax of RE2.
scrub:
  enabled: true
  patterns: []

# Makes the runs that come from OpenTelemetry link to your trace viewer, such as
# https://jaeger.example.com/trace/{trace_id}.
traceUrlTemplate: ''

# Fleets, agents, viewers, rules and the rest, in the format of docs/operate/configuration.md. A Job applies them
# after each install and upgrade. Its source is `helm`, unless it names another.
# A whole file works too: --set-file config=agent-center.yaml.
config:
configApply:
  # Removes what an earlier `config` made and this one no longer has.
  prune: false
  # Takes over what another source manages, where that would otherwise be refused.
  takeOver: false
  # The names of Secrets of your own. `config` can refer to any of their keys as { env: KEY } or { file: KEY }.
  secrets: []
  # How long the Job waits for Postgres to be up and migrated. Keep it a minute under Helm's --timeout.
  timeoutSeconds: 240
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }

# Other settings from docs/reference/settings.md, for every pod: { RATE_LIMIT_PER_MINUTE: 1200 }.
settings: {}
# The same, from Secrets of your own: { NAME: { name: my-secret, key: value } }.
settingsFrom: {}

ingress:
  enabled: false
  className: ''
  # The certificate for an https publicUrl. Without it, the controller uses its default.
  tlsSecretName: ''
  annotations:
    # These let streams, and webhooks and traces of up to 25 MiB, through ingress-nginx. Others ignore them.
    nginx.ingress.kubernetes.io/proxy-buffering: 'off'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
    nginx.ingress.kubernetes.io/proxy-body-size: 25m

httpRoute:
  enabled: false
  # For example, [{ name: public, namespace: gateways }].
  parentRefs: []
  annotations: {}
  # 0s removes the time limit, which would cut streams off. Use '' for a Gateway that does not support
  # timeouts, such as GKE's.
  requestTimeout: 0s

# A replica uses about one core at most, so autoscalers aim at an amount of CPU, not a share of the request.
ingest:
  replicas: 2
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 8, targetCpu: 600m }
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }

# A worker often waits for Postgres with its CPU idle, so its autoscaler goes by the backlog of posts.
worker:
  replicas: 2
  autoscaling:
    enabled: false
    minReplicas: 2
    maxReplicas: 8
    # There is one worker for each this many jobs in the queue. A job holds up to about 50 posts.
    targetBacklogJobs: 50
    # The labels that pick this release's series of agent_center_backlog_jobs. Needed only without
    # metrics.serviceMonitor.
    metricLabels: {}
    keda:
      # With an address, such as http://prometheus.monitoring:9090, the chart makes a ScaledObject for KEDA.
      # Without one it makes a HorizontalPodAutoscaler, which needs an adapter for external metrics.
      prometheusUrl: ''
      # More settings of KEDA's Prometheus scaler, such as { authModes: bearer }.
      metadata: {}
      # For example, { name: my-trigger-authentication }.
      authenticationRef: {}
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }

api:
  replicas: 2
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 6, targetCpu: 600m }
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }

mcpGateway:
  replicas: 2
  autoscaling: { enabled: false, minReplicas: 2, maxReplicas: 6, targetCpu: 600m }
  resources:
    requests: { cpu: 50m, memory: 128Mi }
    limits: { memory: 512Mi }

# For every pod that runs the Agent Center image.
pods:
  labels: {}
  annotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ''
  # Mounted in each container.
  volumes: []
  volumeMounts: []
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    seccompProfile: { type: RuntimeDefault }
  # Topology spread constraints for each service. The chart adds the label selector.
  spread:
    - { topologyKey: kubernetes.io/hostname, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway }
    - { topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: ScheduleAnyway }

shutdown:
  # How long a replica keeps serving after SIGTERM, which gives proxies time to stop sending to it.
  delaySeconds: 5

podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

service:
  annotations: {}

serviceAccount:
  annotations: {}

networkPolicy:
  enabled: true
  # Who may call ingest, the API and the gateway, as NetworkPolicy peers. Empty is anyone.
  from: []
  # Who may read the metrics.
  metricsFrom:
    - namespaceSelector: {}
  # Limits the pods to DNS, each other, what is in `egressTo`, and the rules in `egress`.
  restrictEgress: false
  # Each of these that the release uses is opened to the pods that call it. `to` takes NetworkPolicy peers, and
  # empty is any address. `ports` takes numbers, and empty is those that the other values imply. Disable
  # one if a policy of your own covers it. docs/operate/helm.md has the details.
  egressTo:
    postgres: { enabled: true, to: [], ports: [] }
    redis: { enabled: true, to: [], ports: [] }
    # The API server, for podIdentity and jobWatch.
    kubernetes: { enabled: true, to: [], ports: [] }
    # HTTP_PROXY and HTTPS_PROXY.
    proxy: { enabled: true, to: [], ports: [] }
    # OIDC_ISSUER.
    signOn: { enabled: true, to: [], ports: [] }
    smtp: { enabled: true, to: [], ports: [] }
    # Destinations and push services. They stay closed until you give `to` or `ports`.
    pings: { enabled: true, to: [], ports: [] }
  # More NetworkPolicy rules, for every pod.
  egress: []

metrics:
  # These two need the Prometheus Operator.
  serviceMonitor:
    enabled: false
    labels: {}
    interval: 30s
  prometheusRule:
    enabled: false
    labels: {}
    # Alerts to leave out, by name.
    without: []
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels: { grafana_dashboard: '1' }
