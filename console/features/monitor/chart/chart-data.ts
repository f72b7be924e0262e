import type { Base, Estimate, Line, Point, Series } from '../../../../server/contract/monitor.js'
import { formatValue, isRate, isTotal, metricName, segmentName } from '../metrics.js'
import { formatSpan, type Span } from '../periods.js'
import { strings as shared } from '../strings.js'
import { strings } from './strings.js'

/** Another measure in the same unit, drawn dashed over the same steps. */
export interface ExtraLine {
  name: string
  metric: string
  base: Base | 'cases'
  points: Point[]
  /**
   * For a share that is not of the chart's traces, and is measured only now and then. It has an
   * axis of its own, and its points open a page.
   */
  apart?: { href: string; marks: { at: string; text: string }[] }
}

export interface ChartLine extends Omit<ExtraLine, 'points'> {
  /** One for each of the chart's steps. */
  points: (Point | undefined)[]
  color: string
  dashed: boolean
  /** What narrows the chart's traces to this line's. No filter can name the rest. */
  segments?: Record<string, string>
}

interface ChartStep extends Span {
  /** What first appeared during the step. */
  arrivals: string[]
  /** The step is not over, so its total is still growing. */
  partial: boolean
}

export interface ChartData {
  metric: string
  step: Series['step']
  steps: ChartStep[]
  lines: ChartLine[]
}

/** A point, by its indexes. */
export interface Place {
  line: number
  step: number
}

const VALUE_COLORS = [
  'light-dark(#2f6fde, #74a7ff)',
  'light-dark(#d9640d, #ffa35c)',
  'light-dark(#0e8f7e, #4fd1bd)',
  'light-dark(#c2378f, #f58ccb)',
  'light-dark(#7d4fd6, #b99cff)',
  'light-dark(#8f7a00, #dcc84e)',
  'light-dark(#0d87b3, #62cdf2)',
  'light-dark(#c63a3a, #ff8c8c)',
]

const APART_COLOR = 'light-dark(#4d7c0f, #a3e635)'

export const scaleOf = (line?: ChartLine) => (line?.apart ? 'apart' : 'y')

function lookOf({ kind, value }: Line, index: number, metric: string, split: string) {
  if (kind === 'rest') return { name: strings.rest, color: 'var(--text-muted)' }
  if (!split) return { name: metricName(metric), color: 'var(--accent)', segments: {} }
  if (value === null) return { name: strings.all, color: 'var(--text)', segments: {} }
  const color = VALUE_COLORS[(index - 1) % VALUE_COLORS.length] ?? 'var(--accent)'
  return { name: value, color, segments: { [split]: value } }
}

export function chartDataOf(
  series: Series,
  metric: string,
  split: string,
  extraLines: ExtraLine[],
): ChartData {
  const marks = [
    ...series.markers.map(({ at, segment, value }) => ({
      at,
      text: strings.marker(segmentName(segment), value),
    })),
    ...extraLines.flatMap(({ apart }) => apart?.marks ?? []),
  ]
  const now = Date.now()
  const steps = (series.lines[0]?.points ?? []).map(({ from, to }) => ({
    from,
    to,
    partial: isTotal(metric) && Date.parse(from) <= now && now < Date.parse(to),
    arrivals: marks.filter(({ at }) => at >= from && at < to).map(({ text }) => text),
  }))
  function aligned(points: Point[]) {
    const byStart = new Map(points.map((point) => [point.from, point]))
    return steps.map(({ from }) => byStart.get(from))
  }
  const own = series.lines.map((line, index) => ({
    ...line,
    metric,
    base: series.base,
    dashed: false,
    ...lookOf(line, index, metric, split),
  }))

  const extra = extraLines.map((line) => ({
    ...line,
    color: line.apart ? APART_COLOR : 'var(--text-muted)',
    dashed: true,
    segments: {},
  }))
  const lines = [...own, ...extra].map((line) => ({ ...line, points: aligned(line.points) }))
  return { metric, step: series.step, steps, lines }
}

export function stepText(step: ChartStep): string {
  return step.partial ? strings.soFar(formatSpan(step)) : formatSpan(step)
}

export function valueText(metric: string, { value, withheld }: Estimate): string {
  return withheld ? shared.withheld : formatValue(metric, value)
}

export function intervalText(metric: string, { low, high }: Estimate): string {
  if (low === null || high === null) return ''
  return `${formatValue(metric, low)} – ${formatValue(metric, high)}`
}

/** The denominator: "12 of 340 answers". */
export function basisText(
  { metric, base }: Pick<ExtraLine, 'metric' | 'base'>,
  { count, hits }: Estimate,
): string {
  const counted = shared.counted[base](count)
  if (hits === null) return counted
  if (isRate(metric)) return strings.hitsOf(hits, counted)
  return hits > 0 ? strings.unknownCalls(counted, hits) : counted
}
