{{- $data := dict }}
{{- range include "agent-center.secrets" . | fromJson }}
{{- if .value }}{{ $_ := set $data .ref.key (b64enc .value) }}{{ end }}
{{- end }}
{{- if $data }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "agent-center.metadata" (list . "") | nindent 2 }}
type: Opaque
data:
  {{- toYaml $data | nindent 2 }}
{{- end }}
