{{- range $service, $_ := include "agent-center.services" . | fromYaml }}
{{- $this := list $ $service }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "agent-center.metadata" $this | nindent 2 }}
  {{- with $.Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  selector:
    {{- include "agent-center.selector" $this | nindent 4 }}
  ports:
    {{- if ne $service "worker" }}
    - { name: http, port: 8765, targetPort: http }
    {{- end }}
    - { name: metrics, port: 9464, targetPort: metrics }
{{- end }}
