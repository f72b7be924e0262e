import { css, html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import type { JudgeDetail } from '../../../server/contract/judges.js'
import { api } from '../../platform/api.js'
import { navigate } from '../../platform/router.js'
import { hasRole } from '../../platform/session.js'
import { createPrompt } from '../access/prompt.js'
import { announceChange, section } from '../access/section.js'
import { createSubmission, textOf } from '../access/submission.js'
import { tracesAddress } from '../traces/addresses.js'
import { calibrationView, categoryField, disagreementView } from './calibration.js'
import { judgeAddress, judgeName, judgePath, type Judging } from './judge-data.js'
import './judge-prompt.js'
import { liveSwitch } from './live-switch.js'
import { strings } from './strings.js'
import { judgeStyles } from './styles.js'

/** A score under 0.5 is a failure, and the filter's bound is included. */
const HIGHEST_FAILING_SCORE = 0.499

@customElement('tb-judge')
export class JudgeView extends LitElement {
  static override styles = [
    judgeStyles,
    css`
      :host {
        max-width: 1080px;
      }
      header {
        padding-bottom: 16px;
        border-bottom: 1px solid var(--border);
      }
      header .row.wrap {
        gap: 8px 16px;
      }
      :host(:first-child) section:first-of-type {
        padding-top: 24px;
      }
      :host(:last-child) section:last-of-type {
        border-bottom: 1px solid var(--border);
      }
      .interval {
        display: block;
        width: 100%;
        height: 12px;
        margin: 8px 0;
        overflow: visible;
      }
      line {
        stroke: color-mix(in srgb, var(--accent) 45%, var(--bg));
        stroke-width: 6;
      }
      .rate {
        stroke: var(--accent);
        stroke-width: 2;
      }
      .track {
        stroke: var(--bg-hover);
      }
      dl {
        display: grid;
        grid-template-columns: 90px minmax(0, 1fr);
        gap: 4px 12px;
        margin: 0;
      }
      dt {
        color: var(--text-muted);
      }
      dd {
        margin: 0;
        overflow-wrap: anywhere;
      }
    `,
  ]

  @property({ attribute: false }) judge!: JudgeDetail
  @property({ attribute: false }) judging!: Judging
  private prompt = createPrompt(this)
  private calibrating = createSubmission(this, async (fields) => {
    const categoryId = textOf(fields, 'categoryId') || undefined
    await api.post(`${judgePath(this.judge.id)}/calibration`, { categoryId })
    announceChange(this)
  })

  private confirmRemoval = () =>
    this.prompt.confirm(strings.remove, strings.removeText, strings.remove, async () => {
      await api.delete(judgePath(this.judge.id))
      navigate(judgeAddress(), { replace: true })
    })

  private header() {
    const { judge } = this
    const failed = tracesAddress({ score: judge.scoreName, scoreTo: HIGHEST_FAILING_SCORE })
    const mayRemove = judge.kind === 'category' && hasRole('lead')
    return html`<header>
      <a class="small" href=${judgeAddress()}>${strings.back}</a>
      <div class="row wrap">
        <h2 class="figure spacer">${judgeName(judge)}</h2>
        <a href=${failed}>${strings.seeLow}</a>
        <label class="row">${liveSwitch(this, judge)}${strings.live}</label>
        ${mayRemove ? html`<button class="ghost" @click=${this.confirmRemoval}>${strings.remove}</button>` : nothing}
      </div>
    </header>`
  }

  private calibrationForm() {
    const { kind, calibration } = this.judge
    const { categories, model, settings } = this.judging
    if (model === null || !settings.enabled)
      return html`<p class="hint">${strings.needsJudging}</p>`
    if (categories.length === 0) return html`<p class="hint">${strings.needsCategory}</p>`
    const button = calibration
      ? this.calibrating.button(strings.calibrateAgain, calibration.current ? '' : 'primary')
      : this.calibrating.button(strings.calibrate)
    return html`<form class="row wrap" @submit=${this.calibrating.submit}>
        ${kind === 'category' ? nothing : categoryField(strings.against, categories, calibration?.categoryId)}
        <div class="row">${button}<span class="hint">${strings.costs}</span></div>
      </form>
      ${this.calibrating.notice()}`
  }

  private disagreements() {
    const { calibration, disagreements } = this.judge
    if (!calibration?.truePositiveRate && !calibration?.trueNegativeRate) return nothing
    const content =
      disagreements.length > 0
        ? disagreements.map(disagreementView)
        : html`<p class="none">${strings.noDisagreements}</p>`
    return section(strings.disagreements, strings.disagreementsText, content)
  }

  override render() {
    const { calibration } = this.judge
    const measured = calibration
      ? calibrationView(calibration, this.judging.categories)
      : html`<p class="none">${strings.neverMeasured}</p>`
    const form = hasRole('lead') ? this.calibrationForm() : nothing
    return html`${this.header()}
      ${section(strings.calibration, strings.calibrationText, [measured, form])}
      ${this.disagreements()} ${this.prompt.render()}
      <tb-judge-prompt .judge=${this.judge}></tb-judge-prompt>`
  }
}
