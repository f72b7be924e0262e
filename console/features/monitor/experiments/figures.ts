import { formatPoints, formatValue, isRate, metricName } from '../metrics.js'
import { strings } from './strings.js'

export function titleOf(metric: string): string {
  return metric === 'latency' || metric === 'cost' ? strings[metric] : metricName(metric)
}

export function formatMean(metric: string, value: number): string {
  return formatValue(metric === 'latency' ? 'latency_p50' : metric, value)
}

export function formatDifference(metric: string, value: number): string {
  if (metric !== 'latency' && isRate(metric)) return formatPoints(value)
  return `${value < 0 ? '-' : '+'}${formatMean(metric, Math.abs(value))}`
}
