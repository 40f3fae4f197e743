{{/* Takes the values of `postgres` or `redis`. Not empty if the chart runs that store itself. */}}
{{- define "agent-center.isBundled" -}}
{{ if not (or .url .urlFrom) }}true{{ end }}
{{- end }}

{{/*
Maps the name of each secret setting that is given to { value, ref }.
`value` is set only for secrets that are stored in the chart's own Secret.
*/}}
{{- define "agent-center.secrets" -}}
{{- $places := dict
  "ADMIN_PASSWORD" "auth.adminPassword"
  "OIDC_CLIENT_SECRET" "auth.oidcClientSecret"
  "DATABASE_URL" "postgres.url"
  "DATABASE_PASSWORD" "postgres.password"
  "DATABASE_CA_FILE" "postgres.ca"
  "REDIS_URL" "redis.url"
  "REDIS_PASSWORD" "redis.password"
  "REDIS_CA_FILE" "redis.ca"
  "REDIS_SENTINEL_PASSWORD" "redis.sentinelPassword"
  "SMTP_URL" "smtp.url"
  "SMTP_PASSWORD" "smtp.password"
  "SMTP_CA_FILE" "smtp.ca" -}}
{{- $secrets := dict -}}
{{- range $setting, $place := $places -}}
  {{- $path := split "." $place -}}
  {{- /* An upgrade with --reuse-values lacks the sections that are newer than its release. */ -}}
  {{- $section := get $.Values $path._0 | default dict -}}
  {{- $value := get $section $path._1 | default "" | trim -}}
  {{- $ref := get $section (print $path._1 "From") -}}
  {{- if and $value $ref -}}
    {{- fail (printf "Set %s or %sFrom, not both." $place $place) -}}
  {{- else if $value -}}
    {{- $own := dict "name" (include "agent-center.fullname" $) "key" (printf "%s-%s" $path._0 (kebabcase $path._1)) -}}
    {{- $_ := set $secrets $setting (dict "value" $value "ref" $own) -}}
  {{- else if $ref -}}
    {{- $_ := set $secrets $setting (dict "ref" $ref) -}}
  {{- end -}}
{{- end -}}
{{- toJson $secrets -}}
{{- end }}

{{/* Takes (list $ COMPONENT). The secrets that it needs, and no others. */}}
{{- define "agent-center.secretsOf" -}}
{{- $needs := dict
  "ingest" "^(DATABASE|REDIS)_"
  "worker" "^(DATABASE|REDIS|SMTP)_"
  "api" "^(DATABASE|REDIS|ADMIN|OIDC)_"
  "mcp-gateway" "^$"
  "prune" "^DATABASE_"
  "backup" "^(DATABASE|REDIS)_"
  "config" "^(DATABASE|ADMIN)_"
  "test" "^ADMIN_" -}}
{{- $secrets := include "agent-center.secrets" (first .) | fromJson -}}
{{- range $setting := keys $secrets -}}
  {{- if not (regexMatch (get $needs (last $)) $setting) }}{{ $_ := unset $secrets $setting }}{{ end -}}
{{- end -}}
{{- toJson $secrets -}}
{{- end }}

{{/* Takes (list $ COMPONENT). Its settings that are not secret. */}}
{{- define "agent-center.settingsOf" -}}
{{- $ := first . -}}
{{- $component := last . -}}
{{- $fullname := include "agent-center.fullname" $ -}}
{{- with $.Values -}}
RETENTION_DAYS: {{ .retention.days }}
INGEST_URL: http://{{ $fullname }}-ingest:8765
API_URL: http://{{ $fullname }}-api:8765

{{- if has $component (list "ingest" "worker" "api" "mcp-gateway") }}
HOST: 0.0.0.0
PORT: 8765
METRICS_PORT: 9464
PUBLIC_URL: {{ .publicUrl | trim | quote }}
TRUST_PROXY: {{ if or .ingress.enabled .httpRoute.enabled }}1{{ end }}
SHUTDOWN_DELAY_MS: {{ if ne $component "worker" }}{{ mul .shutdown.delaySeconds 1000 }}{{ end }}
{{- end }}

{{- if and (has $component (include "agent-center.postgresClients" $ | fromJsonArray)) (include "agent-center.isBundled" .postgres) }}
DATABASE_URL: postgresql://agent_center@{{ $fullname }}-postgres:5432/agent_center
{{- end }}

{{- if has $component (include "agent-center.redisClients" $ | fromJsonArray) }}
REDIS_URL: {{ if include "agent-center.isBundled" .redis }}redis://{{ $fullname }}-redis:6379{{ end }}
REDIS_SENTINELS: {{ join "," .redis.sentinels | quote }}
{{- end }}

{{- if has $component (list "ingest" "worker" "api") }}
SCRUB_SECRETS: {{ if eq (toString (.scrub).enabled) "false" }}"false"{{ end }}
SCRUB_PATTERNS: {{ join "\n" (.scrub).patterns | quote }}
{{- end }}

{{- if eq $component "ingest" }}
TRACE_URL_TEMPLATE: {{ .traceUrlTemplate | default "" | trim | quote }}
{{- end }}

{{- if has $component (list "ingest" "worker" "api" "config") }}
REQUIRE_DECLARED_FLEETS: {{ if .requireDeclaredFleets }}"true"{{ end }}
{{- end }}

{{- if and (has $component (list "ingest" "api")) .podIdentity.namespaces }}
POD_IDENTITY_NAMESPACES: {{ join "," .podIdentity.namespaces | quote }}
POD_IDENTITY_AUDIENCE: {{ .podIdentity.audience | quote }}
{{- end }}

{{- if has $component (list "worker" "api" "config") }}
SMTP_FROM: {{ (.smtp).from | default "" | trim | quote }}
{{- end }}

{{- if eq $component "worker" }}
SMTP_STARTTLS: {{ (.smtp).startTls | default "" | quote }}
{{- /* Turn off the worker's pruning, because the CronJob does it. */}}
PRUNE_EVERY_HOURS: 0
{{- if .jobWatch.namespaces }}
JOB_WATCH_NAMESPACES: {{ join "," .jobWatch.namespaces | quote }}
JOB_WATCH_SELECTOR: {{ .jobWatch.selector | quote }}
{{- end }}
{{- end }}

{{- if eq $component "test" }}
GATEWAY_URL: http://{{ $fullname }}-mcp-gateway:8765
{{- end }}
{{- end }}
{{- end }}

{{/* Takes (list $ COMPONENT). A container's whole `env`. */}}
{{- define "agent-center.env" -}}
{{- $values := (first .).Values -}}
{{- $plain := include "agent-center.settingsOf" . | fromYaml -}}
{{- range $name, $value := $values.settings }}{{ $_ := set $plain $name $value }}{{ end -}}
{{- $refs := deepCopy $values.settingsFrom -}}
{{- range $name, $secret := include "agent-center.secretsOf" . | fromJson -}}
  {{- if hasSuffix "_FILE" $name -}}
    {{- $_ := set $plain $name (printf "/etc/agent-center/%s" (lower $name)) -}}
  {{- else -}}
    {{- $_ := set $refs $name $secret.ref -}}
  {{- end -}}
{{- end -}}

{{- $env := list -}}
{{- range $name, $value := $plain -}}
  {{- /* toJson keeps a million from becoming 1e+06, and Kubernetes would expand a lone $. */ -}}
  {{- $text := ternary (toString $value) (toJson $value) (kindIs "string" $value) | replace "$" "$$" -}}
  {{- if and $text (not (kindIs "invalid" $value)) (not (hasKey $refs $name)) -}}
    {{- $env = append $env (dict "name" $name "value" $text) -}}
  {{- end -}}
{{- end -}}
{{- range $name, $ref := $refs -}}
  {{- $env = append $env (dict "name" $name "valueFrom" (dict "secretKeyRef" $ref)) -}}
{{- end -}}
{{- toYaml $env -}}
{{- end }}
