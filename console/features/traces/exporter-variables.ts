/** What points an OpenTelemetry exporter at this server, as lines for a shell. */
export function exporterVariables(secretKey = 'sk_…'): string {
  return [
    `export OTEL_EXPORTER_OTLP_ENDPOINT=${location.origin}`,
    'export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf',
    `export OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer%20${secretKey}"`,
  ].join('\n')
}
