{{- with .Values.serviceMonitor }}
{{- if .enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "postrider.name" $ }}
  labels: {{ toJson (merge (include "postrider.labels" $ | fromYaml) .labels) }}
spec:
  selector:
    matchLabels: {{- include "postrider.labels" $ | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .interval }}
      authorization:
        credentials:
          name: {{ required "serviceMonitor.keySecret.name is required" .keySecret.name | quote }}
          key: {{ .keySecret.key | quote }}
{{- end }}
{{- end }}
