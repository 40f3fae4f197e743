# A plain Prometheus rule file. It expects one scrape job named agent-center, whose targets have a `component`
# label. The chart replaces that name with the name of its own job.
groups:
  - name: agent-center
    rules:
      # A replica that still waits for its database has none of these series, and so counts as down.
      - alert: AgentCenterIngestDown
        expr: absent(agent_center_messages_accepted_total{job="agent-center"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No ingest replica is up, so agents cannot post.
          description: Read the logs of ingest. A replica that starts while Postgres is away waits for it.

      - alert: AgentCenterWorkerDown
        expr: absent(agent_center_apply_delay_seconds_count{job="agent-center"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No worker is up, so posts wait in the queue.
          description: Read the logs of the worker. Nothing is lost until the backlog reaches its limit.

      - alert: AgentCenterApiDown
        expr: absent(agent_center_open_streams{job="agent-center"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No API replica is up, so nobody can read the feed.
          description: Read the logs of the API. Posting goes on, but the alerts on the backlog cannot fire.

      - alert: AgentCenterGatewayDown
        expr: absent(agent_center_refusals_total{job="agent-center", component="mcp-gateway"})
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: No MCP gateway is up, so tool calls fail.
          description: Read the logs of the gateway. Posting over HTTP goes on.

      # A gauge reads NaN while its store is unreachable, and NaN is the only value that differs from itself.
      - alert: AgentCenterQueueUnreachable
        expr: >-
          max by (job, queue) (agent_center_backlog_jobs{job="agent-center"})
          != max by (job, queue) (agent_center_backlog_jobs{job="agent-center"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The queue of {{ $labels.queue }} cannot be reached, so they are refused.
          description: Check Redis. Senders that do not retry are losing their posts.

      - alert: AgentCenterDatabaseUnreachable
        expr: >-
          max by (job) (agent_center_set_aside_messages{job="agent-center"})
          != max by (job) (agent_center_set_aside_messages{job="agent-center"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Postgres cannot be reached, so nobody can read the feed.
          description: Check Postgres. Posts wait in the queue meanwhile.

      - alert: AgentCenterBacklogOld
        expr: max by (job, queue) (agent_center_backlog_age_seconds{job="agent-center"}) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The queue of {{ $labels.queue }} is {{ $value | humanizeDuration }} behind.
          description: Look at the CPU of the workers and of Postgres. If Postgres has room, add workers.

      # A fleet is refused once it holds 80% of the limit by itself, so this has to fire well before that.
      - alert: AgentCenterBacklogNearLimit
        expr: >-
          max by (job, queue) (agent_center_backlog_jobs{job="agent-center"})
          / min by (job, queue) (agent_center_backlog_limit_jobs{job="agent-center"}) > 0.6
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The queue of {{ $labels.queue }} is at {{ $value | humanizePercentage }} of its limit.
          description: >-
            At the limit they are refused, and so are the posts of a fleet that holds 80% of it. Add workers,
            or raise the limit if Redis has the memory.

      - alert: AgentCenterApplySlow
        expr: >-
          histogram_quantile(0.9,
          sum by (job, le) (rate(agent_center_apply_delay_seconds_bucket{job="agent-center"}[5m]))) > 2.5
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Over a tenth of jobs take more than 2.5 seconds to reach the feed.
          description: Their senders are answered 202. Look at the workers' CPU, and at the disk of Postgres.

      # `for` is longer than the rate's window, so that one short burst of failures does not fire the alert.
      - alert: AgentCenterRequestsFailing
        expr: >-
          sum by (job, component)
          (rate(agent_center_refusals_total{job="agent-center", problem=~"internal|unavailable"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Requests to {{ $labels.component }} keep failing with 500 or 503.
          description: Its log has the cause. A Redis that is out of memory shows up here.

      - alert: AgentCenterMessagesSetAside
        expr: max by (job) (agent_center_set_aside_messages{job="agent-center"}) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'Messages that could not be applied: {{ $value }}.'
          description: '`agent-center queue list` says why. Replay or discard them.'

      - alert: AgentCenterTokenReviewsFailing
        expr: sum by (job) (rate(agent_center_token_reviews_total{job="agent-center", result="failed"}[5m])) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The tokens of pods cannot be checked, so their posts are refused.
          description: Check that ingest and the API can reach the API server, and may create TokenReviews.

      - alert: AgentCenterJobWatchDown
        expr: max by (job, watched_namespace) (agent_center_job_watch_up{job="agent-center"}) == 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Failed Jobs in {{ $labels.watched_namespace }} raise no cards.
          description: Check that the worker can reach the API server, and may list and watch Jobs there.
