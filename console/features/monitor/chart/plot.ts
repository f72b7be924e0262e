import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import uPlot from 'uplot'
import { subscribe } from '../../../platform/subscribe.js'
import { onThemeChange } from '../../../platform/theme.js'
import { sharedStyles } from '../../../ui/styles.js'
import { metricName } from '../metrics.js'
import { scaleOf, type ChartData, type Place } from './chart-data.js'
import { plotColumns, plotOptions } from './plot-options.js'
import { pointTip, swatchStyles } from './point-tip.js'
import { strings } from './strings.js'

const TIP_WIDTH = 284
const TIP_GAP = 14

/** Draws lines over time. A point that is clicked, or chosen by keyboard, is sent as `pick`. */
@customElement('tb-plot')
export class Plot extends LitElement {
  static override styles = [
    sharedStyles,
    swatchStyles,
    css`
      :host {
        position: relative;
        height: var(--chart-height, 260px);
      }
      .frame {
        position: absolute;
        inset: 0;
        overflow: hidden;
        border-radius: var(--radius);
        cursor: pointer;
      }
      canvas {
        width: 100%;
        height: 100%;
      }
      /* uPlot's layers lie over its canvas. */
      .u-wrap > div,
      .dot,
      .tip {
        position: absolute;
        pointer-events: none;
      }
      .dot {
        width: 12px;
        height: 12px;
        border: 2px solid var(--bg-raised);
        border-radius: 50%;
        translate: -50% -50%;
      }
      .tip {
        z-index: 2;
        top: 8px;
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 2px;
        width: ${TIP_WIDTH}px;
        padding: 8px 10px;
        border: 1px solid var(--border);
        border-radius: var(--radius);
        background: var(--bg-raised);
        box-shadow: var(--shadow);
        font-size: 12px;
      }
      .value {
        min-width: 44px;
        white-space: nowrap;
      }
      .row .muted {
        flex: none;
      }
      .chosen {
        font-weight: 600;
      }
      .detail {
        padding-inline-start: 22px;
      }
      .arrival {
        color: var(--accent);
      }
    `,
  ]

  @property({ attribute: false }) data!: ChartData
  @state() private place?: Place
  @query('.frame') private frame!: HTMLElement
  private plot?: uPlot

  constructor() {
    super()
    subscribe(this, () => onThemeChange(() => this.draw()))
    subscribe(this, () => {
      const resizing = new ResizeObserver(() => this.draw())
      resizing.observe(this)
      return () => {
        resizing.disconnect()
        this.plot?.destroy()
      }
    })
  }

  private draw() {
    if (!this.hasUpdated || !this.isConnected) return
    this.plot?.destroy()
    const options = plotOptions(this.data, this.frame, () => this.place?.line ?? 0)
    this.plot = new uPlot(options, plotColumns(this.data), this.frame)
    // It lays itself out in a microtask, and the tip is placed by that layout.
    queueMicrotask(() => this.requestUpdate())
  }

  override updated(changed: PropertyValues) {
    if (changed.has('data')) this.draw()
    else if (changed.has('place')) this.plot?.redraw(false)
  }

  /** Every point that has a value, by step and then by line. */
  private places(): Place[] {
    const { steps, lines } = this.data
    const all = steps.flatMap((_step, step) => lines.map((_line, line) => ({ step, line })))
    return all.filter((place) => this.valueAt(place) !== null)
  }

  private valueAt({ line, step }: Place): number | null {
    return this.data.lines[line]?.points[step]?.value ?? null
  }

  private positionOf(place: Place) {
    const { plot } = this
    const time = plot?.data[0][place.step]
    const value = this.valueAt(place)
    if (!plot || time === undefined || value === null) return undefined
    return {
      x: plot.valToPos(time, 'x', true) / devicePixelRatio,
      y: plot.valToPos(value, scaleOf(this.data.lines[place.line]), true) / devicePixelRatio,
    }
  }

  private pointAt({ clientX, clientY }: MouseEvent) {
    const { left, top } = this.getBoundingClientRect()
    const distances = this.places().map((place) => {
      const { x = Infinity, y = Infinity } = this.positionOf(place) ?? {}
      return { place, across: Math.abs(left + x - clientX), down: Math.abs(top + y - clientY) }
    })
    const [nearest] = distances.toSorted((a, b) => a.across - b.across || a.down - b.down)
    this.place = nearest?.place
  }

  private pick() {
    if (this.place) this.dispatchEvent(new CustomEvent<Place>('pick', { detail: this.place }))
  }

  private pressed(event: KeyboardEvent) {
    const places = this.places()
    const { line, step } = this.place ?? { line: 0, step: this.data.steps.length }
    const along = places.filter((place) => place.line === line)
    const across = places.filter((place) => place.step === step)
    const targets = new Map([
      ['ArrowLeft', along.findLast((place) => place.step < step)],
      ['ArrowRight', along.find((place) => place.step > step)],
      ['ArrowUp', across.findLast((place) => place.line < line)],
      ['ArrowDown', across.find((place) => place.line > line)],
      ['Home', along.at(0)],
      ['End', along.at(-1)],
    ])
    if (event.key === 'Escape') this.place = undefined
    else if (event.key === 'Enter') this.pick()
    else if (targets.has(event.key))
      this.place = targets.get(event.key) ?? this.place ?? along.at(-1)
    else return
    event.preventDefault()
  }

  private focused() {
    if (!this.frame.matches(':focus-visible')) return
    this.place ??= this.places().findLast(({ line }) => line === 0)
  }

  private clicked(event: MouseEvent) {
    this.pointAt(event)
    this.pick()
  }

  private tip(place: Place) {
    const position = this.positionOf(place)
    if (!position) return nothing
    const { x, y } = position
    const beside = x > this.clientWidth / 2 ? x - TIP_GAP - TIP_WIDTH : x + TIP_GAP
    const side = `left: ${Math.max(0, Math.min(beside, this.clientWidth - TIP_WIDTH))}px`
    const dot = `left: ${x}px; top: ${y}px; background: ${this.data.lines[place.line]?.color}`
    return html`<i class="dot" .style=${dot}></i>
      <div class="tip" .style=${side}>${pointTip(this.data, place)}</div>`
  }

  override render() {
    return html`<div
        class="frame"
        role="application"
        tabindex="0"
        aria-label=${strings.chart(metricName(this.data.metric))}
        aria-description=${strings.keys}
        @pointermove=${(event: PointerEvent) => this.pointAt(event)}
        @pointerleave=${() => (this.place = undefined)}
        @click=${(event: MouseEvent) => this.clicked(event)}
        @focus=${() => this.focused()}
        @blur=${() => (this.place = undefined)}
        @keydown=${(event: KeyboardEvent) => this.pressed(event)}
      ></div>
      <div role="status">${this.place && this.tip(this.place)}</div>`
  }
}
