import type uPlot from 'uplot'
import { isTotal } from '../metrics.js'
import { scaleOf, type ChartData, type ChartLine } from './chart-data.js'
import { strings } from './strings.js'

export const LANE_HEIGHT = 16
const MOST_LANES = 3
const LONGEST_LABEL = 44

const xOf = (plot: uPlot, step: number) => plot.valToPos(plot.data[0][step] ?? 0, 'x', true)

export function laneCount({ steps }: ChartData): number {
  return Math.min(MOST_LANES, steps.filter(({ arrivals }) => arrivals.length > 0).length)
}

/** Shades a line's 95% interval. A point with no neighbour gets a bar. */
export function drawInterval(plot: uPlot, line: ChartLine, color: string): void {
  const { ctx, bbox } = plot
  const yOf = (value: number) => plot.valToPos(value, scaleOf(line), true)
  const edges = line.points.map((point, step) => {
    if (!point || point.low === null || point.high === null) return undefined
    return { x: xOf(plot, step), low: yOf(point.low), high: yOf(point.high) }
  })
  const band = new Path2D()
  for (const [step, edge] of edges.entries()) {
    const next = edges[step + 1]
    if (edge && next) {
      band.moveTo(edge.x, edge.low)
      band.lineTo(edge.x, edge.high)
      band.lineTo(next.x, next.high)
      band.lineTo(next.x, next.low)
    } else if (edge && !edges[step - 1]) {
      band.rect(
        edge.x - 4 * devicePixelRatio,
        edge.high,
        8 * devicePixelRatio,
        edge.low - edge.high,
      )
    }
  }
  ctx.save()
  ctx.beginPath()
  ctx.rect(bbox.left, bbox.top, bbox.width, bbox.height)
  ctx.clip()
  ctx.globalAlpha = 0.14
  ctx.fillStyle = color
  ctx.fill(band)
  ctx.restore()
}

/** A total that is still growing is no fall: it stands apart from its line, as a hollow point. */
export function drawPartial(plot: uPlot, { steps, lines }: ChartData, colors: string[]): void {
  const { ctx } = plot
  const step = steps.findIndex(({ partial }) => partial)
  ctx.save()
  ctx.setLineDash([])
  ctx.lineWidth = 1.5 * devicePixelRatio
  for (const [index, line] of lines.entries()) {
    const value = line.points[step]?.value ?? null
    if (value === null || !isTotal(line.metric)) continue
    const y = plot.valToPos(value, scaleOf(line), true)
    ctx.strokeStyle = colors[index] ?? ''
    ctx.beginPath()
    ctx.arc(xOf(plot, step), y, 3.5 * devicePixelRatio, 0, 2 * Math.PI)
    ctx.stroke()
  }
  ctx.restore()
}

function labelOf([first = '', ...others]: string[]): string {
  const short = first.length > LONGEST_LABEL ? `${first.slice(0, LONGEST_LABEL)}…` : first
  return others.length > 0 ? strings.andMore(short, others.length) : short
}

/** A rule at each step in which something first appeared, named above it where there is room. */
export function drawMarkers(plot: uPlot, data: ChartData, color: string, font: string): void {
  const { ctx, bbox } = plot
  const scale = devicePixelRatio
  const laneEnds = Array.from({ length: laneCount(data) }, () => -Infinity)
  ctx.save()
  ctx.font = `${11 * scale}px ${font}`
  ctx.textAlign = 'left'
  ctx.textBaseline = 'top'
  ctx.fillStyle = ctx.strokeStyle = color
  ctx.lineWidth = scale
  ctx.setLineDash([2 * scale, 3 * scale])
  for (const [step, { arrivals }] of data.steps.entries()) {
    if (arrivals.length === 0) continue
    const x = Math.round(xOf(plot, step)) + 0.5
    const label = labelOf(arrivals)
    const width = ctx.measureText(label).width + 10 * scale
    const start = x + width > ctx.canvas.width ? x - width : x
    const lane = laneEnds.findIndex((end) => end <= start)
    const top = lane < 0 ? bbox.top : (2 + lane * LANE_HEIGHT) * scale
    ctx.beginPath()
    ctx.moveTo(x, top)
    ctx.lineTo(x, bbox.top + bbox.height)
    ctx.stroke()
    if (lane < 0) continue
    ctx.fillText(label, start + 5 * scale, top)
    laneEnds[lane] = start + width
  }
  ctx.restore()
}
