import uPlot from 'uplot'
import { language } from '../../../platform/i18n.js'
import { formatValue, isRate, isTotal, scoreOf } from '../metrics.js'
import { scaleOf, type ChartData } from './chart-data.js'
import { drawInterval, drawMarkers, drawPartial, LANE_HEIGHT, laneCount } from './plot-drawing.js'

const DAY_SECONDS = 86_400
const DAY_TICKS = [1, 2, 3, 7, 14, 30, 60, 90].map((days) => days * DAY_SECONDS)
const HOUR_TICKS = [1, 2, 3, 6, 12].map((hours) => hours * 3600)
/** The wide interval of one thin step must not flatten the line. */
const MOST_HEADROOM = 1.4

const dayTick = new Intl.DateTimeFormat(language, { month: 'short', day: 'numeric' })
const hourTick = new Intl.DateTimeFormat(language, { hour: 'numeric' })

/** A canvas cannot read `var()` or `light-dark()`, so the element works the colour out. */
function resolvedColor(element: HTMLElement, color: string): string {
  element.style.color = color
  return getComputedStyle(element).color
}

function timeTick(seconds: number): string {
  const time = new Date(seconds * 1000)
  return (time.getHours() === 0 ? dayTick : hourTick).format(time)
}

function valueTick(metric: string, value: number): string {
  if (!isRate(metric)) return formatValue(metric, value)
  return value.toLocaleString(language, { style: 'percent', maximumFractionDigits: 3 })
}

function valueRange({ metric, lines }: ChartData): uPlot.Range.MinMax {
  const points = lines.flatMap((line) => (line.apart ? [] : line.points))
  const values = points.flatMap((point) => point?.value ?? [])
  const highs = points.flatMap((point) => point?.high ?? [])
  if (scoreOf(metric) !== undefined) {
    const lows = points.flatMap((point) => point?.low ?? [])
    return uPlot.rangeNum(Math.min(...values, ...lows), Math.max(...values, ...highs), 0.1, true)
  }
  const largest = Math.max(...values)
  const top = 1.05 * Math.min(Math.max(largest, ...highs), largest * MOST_HEADROOM)
  return [0, isRate(metric) ? Math.min(top || 0.01, 1) : top || 1]
}

/** Round ticks up to at least `least`, which cut a second axis of 0 to 100% just as roundly. */
function sharedTicks(least: number) {
  const power = 10 ** Math.floor(Math.log10(least / 5))
  const tops = [1, 2, 2.5, 5, 10].flatMap((step) =>
    [4, 5].map((parts) => ({ parts, top: parts * step * power })),
  )
  const { parts, top } = tops.find((option) => option.top >= least) ?? { parts: 5, top: least }
  const shares = Array.from({ length: parts + 1 }, (_, part) => part / parts)
  return { top, shares, values: shares.map((share) => share * top) }
}

export function plotColumns({ steps, lines }: ChartData): uPlot.AlignedData {
  const times = steps.map(({ from }) => Date.parse(from) / 1000)
  const values = lines.map(({ metric, points }) =>
    points.map((point, step) => {
      const standsApart = steps[step]?.partial && isTotal(metric)
      return standsApart ? null : (point?.value ?? null)
    }),
  )
  return [times, ...values]
}

/** `shadedLine` says whose interval is drawn: several at once could not be told apart. */
export function plotOptions(
  data: ChartData,
  frame: HTMLElement,
  shadedLine: () => number,
): uPlot.Options {
  const { fontFamily } = getComputedStyle(frame)
  const colors = data.lines.map(({ color }) => resolvedColor(frame, color))
  const border = resolvedColor(frame, 'var(--border)')
  const muted = resolvedColor(frame, 'var(--text-muted)')
  const axis = { stroke: muted, font: `11px ${fontFamily}`, ticks: { show: false } }
  const margin = data.steps.length > 1 ? 0 : DAY_SECONDS
  const apartColor = colors[data.lines.findIndex(({ apart }) => apart)]
  const range = valueRange(data)
  const shared = apartColor ? sharedTicks(range[1] ?? 1) : undefined
  const apartAxis: uPlot.Axis = {
    ...axis,
    scale: 'apart',
    side: 1,
    size: 46,
    splits: shared?.shares,
    stroke: apartColor,
    grid: { show: false },
    values: (_, shares) => shares.map((share) => valueTick('canary', share)),
  }

  function drawBehindLines(plot: uPlot) {
    const line = data.lines[shadedLine()]
    if (line) drawInterval(plot, line, colors[shadedLine()] ?? muted)
    drawMarkers(plot, data, muted, fontFamily)
  }

  return {
    width: frame.clientWidth,
    height: frame.clientHeight,
    padding: [10 + laneCount(data) * LANE_HEIGHT, apartColor ? 0 : 22, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { range: (_, first, last) => [first - margin, last + margin] },
      y: { range: shared ? [0, shared.top] : range },
      apart: { range: [0, 1] },
    },
    axes: [
      {
        ...axis,
        size: 30,
        gap: 9,
        space: 64,
        grid: { show: false },
        incrs: data.step === 'hour' ? [...HOUR_TICKS, ...DAY_TICKS] : DAY_TICKS,
        values: (_, ticks) => ticks.map(timeTick),
      },
      {
        ...axis,
        size: isRate(data.metric) ? 46 : 60,
        space: 40,
        ...(shared && { splits: shared.values }),
        grid: { stroke: border, width: 1 },
        values: (_, ticks) => ticks.map((tick) => valueTick(data.metric, tick)),
      },
      ...(apartColor ? [apartAxis] : []),
    ],
    series: [
      {},
      ...data.lines.map((line, index) => ({
        scale: scaleOf(line),
        spanGaps: Boolean(line.apart),
        stroke: colors[index],
        width: index === 0 ? 2.25 : 1.5,
        dash: line.dashed ? [5 * devicePixelRatio, 4 * devicePixelRatio] : [],
        // Without its dot, a point between two gaps would not show.
        points: { show: true, size: data.steps.length > 45 ? 3 : 5, fill: colors[index] },
      })),
    ],
    hooks: { drawAxes: [drawBehindLines], draw: [(plot) => drawPartial(plot, data, colors)] },
  }
}
