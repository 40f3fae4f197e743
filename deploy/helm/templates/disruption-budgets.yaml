{{- if .Values.podDisruptionBudget.enabled }}
{{- range $service, $_ := include "agent-center.services" . | fromYaml }}
{{- $this := list $ $service }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "agent-center.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: {{ $.Values.podDisruptionBudget.maxUnavailable }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "agent-center.selector" $this | nindent 6 }}
{{- end }}
{{- end }}
